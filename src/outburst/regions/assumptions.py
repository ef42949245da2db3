"""What a conclusion rests on that its sheet does not say. The signers see all of it."""

from outburst.catalogue import understand
from outburst.language import Text, say
from outburst.regions.conclusion import ConcludedRegion, Unit
from outburst.regions.options import OPTIONS
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.regional import REGIONAL

AXES = {"north": say("north"), "east": say("east")}
_OF_DRAINED_GROUND = [
    say("The drainage holes are laid out as designed, and reach as far as they must (Art. 64, 71)."),
    say("The points lie where drainage is weakest, and where the kind of unit requires them (Art. 72)."),
]


def stated_by_the_user(region: ConcludedRegion) -> list[Text]:
    """The options that were given, which hold wherever the sheet is silent."""
    site = region.points.site
    lines = [_circumstance(name, value) for name, value in site.stated().items()]
    if site.seam:
        lines.append(_labelled(say("seam"), site.seam))
    lines += [_option(name, value) for name, value in region.options.stated().items()]
    for header, key in region.register.mapping.items() if region.register else ():
        known = understand(key).indicator
        meaning = known.name if known else say("not used")
        lines.append(
            _labelled(say("Register's column"), say('"{header}" as {name}', header=header, name=meaning))
        )
    return lines


def taken_for_granted(region: ConcludedRegion) -> list[Text]:
    """What nobody stated, and the program took to be so."""
    lines: list[Text] = []
    if region.register is None:
        lines.append(say("No register of outbursts was given, so none is taken into account."))
    elif not region.register.files:
        lines.append(say("No register of outbursts was given, so only the book's events are counted."))
    if region.options.x_axis is None and region.plan.seams:
        lines.append(say("X is taken to point {direction}.", direction=AXES[region.plan.x_axis]))
    stated = region.options.layout or region.points.table.find("layout")
    if not stated and any(unit.layout == "prediction" for unit in region.units):
        lines.append(say("Points that show no drainage are taken to be a regional prediction."))
    if any(unit.coverage.length and not (unit.facts.unit_length or unit.stretches) for unit in region.units):
        lines.append(say("A unit with no stated length is taken to end at its outermost points."))
    return lines


def for_the_signers(region: ConcludedRegion) -> list[Text]:
    """What the regulation requires, and neither the sheet nor the register can show."""
    lines: list[Text] = [say("The unit's boundaries lie where its points are.")]
    predictions = [unit for unit in region.units if unit.layout == "prediction"]
    if any(unit.facts.unit_depth is None for unit in predictions):
        lines.append(say("A prediction has points at its deepest and its lowest place (Art. 59)."))
    if len(predictions) < len(region.units):
        lines += _OF_DRAINED_GROUND
    if strips := [unit for unit in region.units if unit.layout == "in_seam_strip"]:
        lines += _of_in_seam_strips(strips)
    if approved_by := region.points.site.rules.approved_by:
        approval = REGIONAL.approvals.own_limits
        lines.append(
            say(
                "The mine's own limits need this approver: {post} ({cited}). The rule file names: {name}.",
                post=approval.title,
                cited=approval.cited,
                name=approved_by,
            )
        )
    return lines


def _of_in_seam_strips(strips: list[Unit]) -> list[Text]:
    ban = REGIONAL.in_seam_ban
    lines: list[Text] = [
        say(
            "An in-seam strip is not under concentrated stress, nor in a new mine's unmeasured first "
            "district, and its seam has had no outburst of over {tonnes} t ({cited}).",
            tonnes=ban.outburst_tonnes,
            cited=ban.cited,
        )
    ]
    if unshown := list({str(name): name for unit in strips for name in unit.unshown}.values()):
        lines.append(
            say(
                "These are not on the sheet, and do not forbid an in-seam strip: {names} ({cited}).",
                names=unshown,
                cited=ban.cited,
            )
        )
    return lines


def _circumstance(name: str, value: object) -> Text:
    circumstance = CIRCUMSTANCES[name]
    if isinstance(value, bool) and name != "wet":
        return _labelled(circumstance.title, say("yes") if value else say("no"))
    return _labelled(circumstance.title, _state(name, value))


def _option(name: str, value: object) -> Text:
    option = OPTIONS[name]
    if option.form == "flag":
        return option.title
    if isinstance(value, dict):
        value = [f"{face} {_ends(ends)}" for face, ends in value.items()]
    elif option.choices:
        value = choice_names(name)[str(value)]
    return _labelled(option.title, value)


def _ends(ends: str | tuple[float, float]) -> str:
    return ends if isinstance(ends, str) else f"{ends[0]:g}~{ends[1]:g}"


def choice_names(option: str) -> dict[str, Text]:
    """What each choice of an option is called on a page or a report."""
    if option == "x_axis":
        return dict(AXES)
    return {choice: _state(option, choice) for choice in OPTIONS[option].choices}


def _state(name: str, value: object) -> Text:
    return next((each.wording for each in CIRCUMSTANCES[name].states if each.value == value), None) or str(
        value
    )


def _labelled(name: Text, value: object) -> Text:
    return say("{name}: {value}", name=name, value=value)
