"""Whether a test's holes are those that the regulation asks for, and how far ahead they reach."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from outburst.cycles.holes import hole_name
from outburst.cycles.naming import A_ROADWAY
from outburst.cycles.records import FaceTest, Hole, Note
from outburst.language import Text, say
from outburst.rules.cycle import CycleRules, FaceRules, Provision
from outburst.rules.design import FaceDesign

# Not statutory: the degrees within which a hole counts as along the heading, and beyond which a whole fan
# of holes cannot have been measured from the direction of advance.
ALONG, ASKEW = 5.0, 45.0


class HoleCoverage(NamedTuple):
    """``holes`` are as counted: to their tested depth, with angles off the direction of advance.

    With ``faults`` the test is not a whole one. With ``unknowns`` it is, but gives no ``reach``, which is the
    shortest projection. ``remarks`` only inform.
    """

    holes: tuple[Hole, ...]
    faults: tuple[Note, ...]
    unknowns: tuple[Note, ...]
    remarks: tuple[Note, ...]
    reach: float | None
    deepest: float | None


class _Drilling(NamedTuple):
    """All that a coverage depends on. Most of a ledger's tests are drilled alike."""

    holes: tuple[Hole, ...]
    kind: str | None
    face_type: str | None
    stated_holes: float | None
    seam_dip: float | None
    bearing: float | None
    length: float | None
    pattern: tuple[Hole, ...]
    rules: CycleRules


def cite(provision: Provision) -> Text:
    return say("Art. {article}", article=provision.article.split(", "))


def projection(hole: Hole) -> float | None:
    """
    >>> round(projection(Hole("1", depth=10, angle=25, dip=0)), 2)
    9.06
    """
    if hole.depth is None or hole.angle is None or hole.dip is None:
        return None
    return hole.depth * math.cos(math.radians(hole.angle)) * math.cos(math.radians(hole.dip))


def rules_for(face_type: str | None, rules: CycleRules) -> FaceRules:
    return rules.longwall if face_type == "longwall" else rules.heading


def coverage_of(test: FaceTest, design: FaceDesign, rules: CycleRules) -> HoleCoverage:
    standard = {"measures": design.measures, "effect_check": design.effect_check}.get(
        test.kind or "", design.prediction
    )
    pattern = tuple(
        Hole(hole_name(each.hole or str(number)), each.depth, each.angle, each.dip, summed_up=True)
        for number, each in enumerate(standard or (), 1)
    )
    bearing = design.bearing if test.bearing is None else test.bearing
    dips = [dip for dip in (test.seam_dip, design.seam_dip) if dip is not None]
    length = max(test.length or 0, design.length or 0) or None
    # A rule file gives a length for a longwall, whose holes a heading's three would not cover.
    unsure = test.face_type == "heading" and design.length and not A_ROADWAY.search(test.face or "")
    drilling = (
        test.holes,
        test.kind,
        None if unsure else test.face_type,
        test.stated_holes,
        min(dips, default=None),
    )
    return _coverage(_Drilling(*drilling, bearing if test.by_compass else None, length, pattern, rules))


@lru_cache(maxsize=1024)
def _coverage(drilling: _Drilling) -> HoleCoverage:
    recorded = _off_the_heading(drilling.holes, drilling.bearing)
    holes, remarks = _with_pattern(recorded, drilling.pattern), []
    if holes != recorded:
        remarks.append(
            Note(
                "standard_pattern",
                say("What is not recorded of the holes is taken from the mine's standard pattern."),
            )
        )
    if not holes or not all(hole.name for hole in holes):
        message = say(
            "The holes are not recorded. Give each hole's number, depth and angles, or the standard pattern "
            "in the rule file."
        )
        return HoleCoverage((), (Note("holes_unknown", message),), (), (), None, None)
    deepest = max((hole.depth for hole in holes if hole.depth is not None), default=None)
    faults = [*_too_few(holes, drilling), *_unsound(holes, drilling)]
    if drilling.kind != "measures":
        holes = tuple(hole._replace(depth=_counted_depth(hole, drilling)) for hole in holes)
        remarks += _shortened(recorded, holes) if not faults else []
    unknowns = list(_unprojected(holes, drilling)) or list(_badly_aimed(holes, recorded, drilling))
    reaches = [reach for hole in holes if (reach := projection(hole)) is not None]
    reach = None if faults or unknowns else min(reaches)
    return HoleCoverage(holes, tuple(faults), tuple(unknowns), tuple(remarks), reach, deepest)


def _off_the_heading(holes: tuple[Hole, ...], bearing: float | None) -> tuple[Hole, ...]:
    """No compass shows a negative bearing: with one, the angles are offsets already."""
    start = 0 if bearing is None or any((hole.angle or 0) < 0 for hole in holes) else bearing
    return tuple(
        hole if hole.angle is None else hole._replace(angle=round((hole.angle - start + 180) % 360 - 180, 6))
        for hole in holes
    )


def _with_pattern(holes: tuple[Hole, ...], pattern: tuple[Hole, ...]) -> tuple[Hole, ...]:
    """The pattern only fills blanks. A hole that it does not name takes its worst depth and angles."""
    if not pattern:
        return holes
    worst = Hole(
        "",
        min(hole.depth or 0 for hole in pattern),
        max(abs(hole.angle or 0) for hole in pattern),
        max(abs(hole.dip or 0) for hole in pattern),
    )
    if len(holes) == 1 and not holes[0].name and holes[0].summed_up:
        # One row for the whole test. What it does record holds for every hole, where that is worse.
        whole = holes[0]
        return tuple(
            hole._replace(
                depth=min(hole.depth or 0, math.inf if whole.depth is None else whole.depth),
                angle=math.copysign(max(abs(hole.angle or 0), abs(whole.angle or 0)), hole.angle or 0)
                if hole.angle
                else 0,
                dip=max(hole.dip or 0, whole.dip or 0, key=abs),
            )
            for hole in pattern
        )
    named = {hole.name: hole for hole in pattern}
    return tuple(
        hole._replace(
            **{
                part: getattr(named.get(hole.name, worst), part)
                for part in ("depth", "angle", "dip")
                if getattr(hole, part) is None
            }
        )
        for hole in holes
    )


def _holes_needed(drilling: _Drilling) -> Provision | None:
    rules, checking = drilling.rules, drilling.kind == "effect_check"
    if drilling.face_type == "uncovering":
        return rules.uncovering_check_holes if checking else rules.uncovering_holes
    if drilling.face_type == "longwall":
        spacing = rules.longwall_check_spacing if checking else rules.longwall_spacing
        return (
            Provision(math.ceil(drilling.length / spacing.value), spacing.article)
            if drilling.length
            else None
        )
    if checking:
        return rules.heading_check_holes
    return (
        rules.inclined_holes if (drilling.seam_dip or 0) >= rules.inclined_from.value else rules.heading_holes
    )


def _too_few(holes: Sequence[Hole], drilling: _Drilling) -> Iterator[Note]:
    """A hole that is left out may have been the shortest, or the worst."""
    count, needed = len(holes), _holes_needed(drilling)
    planned = max(len(drilling.pattern), drilling.stated_holes or 0)
    numbers = {int(hole.name) for hole in holes if hole.name.isdecimal() and len(hole.name) < 6}
    if drilling.kind != "measures" and needed is None:
        message = say(
            "A longwall needs a hole for every {spacing} m ({cited}). Give the face's length, in the sheet "
            "or the rule file.",
            spacing=drilling.rules.longwall_spacing.value,
            cited=cite(drilling.rules.longwall_spacing),
        )
        yield Note("length_unknown", message)
    elif drilling.kind != "measures" and needed and count < needed.value:
        message = say(
            "Holes recorded: {count}. At least {needed} are needed ({cited}).",
            count=count,
            needed=needed.value,
            cited=cite(needed),
        )
        yield Note("too_few_holes", message)
    elif count < planned:
        message = say(
            "Holes recorded: {count}, of the {planned} that the sheet or the standard pattern states.",
            count=count,
            planned=planned,
        )
        yield Note("too_few_holes", message)
    elif len(numbers) == count and (
        gap := next((n + 1 for n in sorted(numbers)[:-1] if n + 1 not in numbers), None)
    ):
        yield Note(
            "too_few_holes",
            say("Hole {hole} is missing. Record it, or number the holes without a gap.", hole=gap),
        )


def _unsound(holes: Sequence[Hole], drilling: _Drilling) -> Iterator[Note]:
    rules = drilling.rules
    if names := [hole.name for hole in holes if hole.read_twice]:
        message = say(
            "Hole {holes} has two readings at one depth. If these are two tests, give each its shift or "
            "chainage.",
            holes=names,
        )
        yield Note("read_twice", message)
    if names := [hole.name for hole in holes if hole.depth is None]:
        message = say(
            "The depth of hole {holes} is not recorded. Give it, or the standard pattern in the rule file.",
            holes=names,
        )
        yield Note("depth_unknown", message)
    if drilling.kind == "measures":
        return
    least = rules_for(drilling.face_type, rules).least_depth
    # An effect check has no least depth, and an uncovering's holes go through the seam.
    needed = (
        least.value if drilling.kind != "effect_check" and drilling.face_type != "uncovering" else math.inf
    )
    if names := [hole.name for hole in holes if hole.depth is not None and hole.depth < needed < math.inf]:
        message = say(
            "Hole {holes} is shallower than {depth} m ({cited}).",
            holes=names,
            depth=needed,
            cited=cite(least),
        )
        yield Note("too_shallow", message)
    broken = [
        hole
        for hole in holes
        if hole.tested is not None and hole.tested < min(hole.depth or 0, needed, least.value)
    ]
    if broken and drilling.face_type == "uncovering":
        message = say(
            "Hole {holes} needs K1 or Δh2 for every {step} m of coal ({cited}).",
            holes=[hole.name for hole in broken],
            step=rules.uncovering_every.value,
            cited=cite(rules.uncovering_every),
        )
        yield Note("readings_missing", message)
    elif broken:
        message = say(
            "Hole {holes} lacks readings. From {start} m it needs S every {cuttings} m, with K1 or Δh2 "
            "every {desorption} m or q every {flow} m ({cited}). If a row holds a hole's greatest readings, "
            "head it Smax.",
            holes=[hole.name for hole in broken],
            start=rules.readings_from.value,
            cuttings=rules.cuttings_every.value,
            desorption=rules.desorption_every.value,
            flow=rules.flow_every.value,
            cited=cite(rules.readings_from),
        )
        yield Note("readings_missing", message)


def _counted_depth(hole: Hole, drilling: _Drilling) -> float | None:
    if hole.depth is None:
        return None
    greatest = rules_for(drilling.face_type, drilling.rules).greatest_depth.value
    bounded = drilling.kind != "effect_check" and drilling.face_type != "uncovering"
    return min(
        hole.depth, math.inf if hole.tested is None else hole.tested, greatest if bounded else math.inf
    )


def _shortened(recorded: Sequence[Hole], counted: Sequence[Hole]) -> Iterator[Note]:
    for hole, kept in zip(recorded, counted, strict=False):
        if hole.name and hole.depth is not None and kept.depth != hole.depth:
            message = say(
                "Hole {hole} counts to {depth} m only: beyond that it lacks readings, or is deeper than the "
                "method allows.",
                hole=hole.name,
                depth=kept.depth,
            )
            yield Note("hole_shortened", message)


def _unprojected(holes: Sequence[Hole], drilling: _Drilling) -> Iterator[Note]:
    if drilling.face_type == "uncovering":
        message = say(
            "An uncovering advances by its normal distance to the seam (Art. 79), which the ledger does not "
            "work out."
        )
        yield Note("uncovering", message)
        return
    if drilling.face_type is None:
        yield Note(
            "face_type_unknown",
            say("The type of face is not known. State it: heading, longwall or uncovering."),
        )
    if names := [hole.name for hole in holes if hole.angle is None or hole.dip is None]:
        message = say(
            "The angle or the dip of hole {holes} is not recorded, and is not taken as 0. Give both, or the "
            "standard pattern in the rule file.",
            holes=names,
        )
        yield Note("angle_unknown", message)
    angles = [abs(hole.angle) for hole in holes if hole.angle is not None]
    if angles and (max(angles) >= 90 or min(angles) > ASKEW):
        message = say(
            "The holes' angles look like compass bearings. Give the face's own bearing, or the angles off "
            "the direction of advance."
        )
        yield Note("compass_bearings", message)


def _badly_aimed(holes: Sequence[Hole], recorded: Sequence[Hole], drilling: _Drilling) -> Iterator[Note]:
    """A heading's prediction has one hole along it, and the others to its sides (Art. 89)."""
    if drilling.face_type != "heading" or drilling.kind in ("measures", "effect_check"):
        return
    aimed = drilling.pattern if all(hole.angle is None for hole in recorded) else holes
    if any(hole.depth is None for hole in aimed):
        return
    outside = drilling.rules.outside_heading
    # Even from the very wall, a hole ends no further out than this.
    sideways = [(hole.depth or 0) * math.sin(math.radians(hole.angle or 0)) for hole in aimed]
    flanks = [side for side in sideways if abs(side) >= outside.value]
    # Angles are often written without their signs.
    sides = len({side > 0 for side in flanks}) if min(sideways) < 0 else len(flanks)
    needed = _holes_needed(drilling)
    if needed and (sides < needed.value - 1 or not any(abs(hole.angle or 0) <= ALONG for hole in aimed)):
        message = say(
            "One hole must run along the heading, and the others end at least {outside} m outside its sides "
            "({cited}). If the angles are compass bearings, give the face's own bearing.",
            outside=outside.value,
            cited=cite(outside),
        )
        yield Note("badly_aimed", message)
