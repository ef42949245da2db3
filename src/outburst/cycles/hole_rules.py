"""What the regulation asks of a test's holes: their number, depth, readings and aim (Art. 88 to 93)."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outburst.cycles.holes import DrilledHole, Holes, standard_holes
from outburst.cycles.patterns import stands_for_all
from outburst.language import Message, Text, say
from outburst.records.notices import Notice
from outburst.rules.cycle import CycleRules, FaceRules, Provision
from outburst.rules.design import StandardHole

# Not statutory: the degrees within which a hole counts as along the heading, and beyond which a whole fan
# of holes cannot have been measured from the direction of advance.
ALONG, ASKEW = 5.0, 45.0


class CoverageInputs(NamedTuple):
    """All that a coverage depends on. Most of a mine's tests are drilled alike.

    ``bearing`` is the face's, if the holes' angles are compass bearings. ``length`` is a longwall's.
    """

    holes: Holes
    probes: Holes
    kind: str | None
    face_type: str | None
    stated_count: float | None
    stated_projection: float | None
    seam_dip: float | None
    bearing: float | None
    length: float | None
    pattern: tuple[StandardHole, ...]
    rules: CycleRules

    @property
    def inclined(self) -> bool:
        return (self.seam_dip or 0) >= self.rules.inclined_from.value

    @property
    def face_rules(self) -> FaceRules:
        return self.rules.longwall if self.face_type == "longwall" else self.rules.heading


def cite(provision: Provision) -> Text:
    return say("Art. {article}", article=provision.article.split(", "))


def holes_needed(drilled: CoverageInputs, checking: bool) -> Provision | None:
    """Art. 88, 89, 93 and 113 to 115. ``None`` for a longwall of unknown length."""
    rules = drilled.rules
    if drilled.face_type == "uncovering":
        return rules.uncovering_check_holes if checking else rules.uncovering_holes
    if drilled.face_type == "longwall":
        spacing = rules.longwall_check_spacing if checking else rules.longwall_spacing
        return (
            Provision(math.ceil(drilled.length / spacing.value), spacing.article) if drilled.length else None
        )
    if checking:
        return rules.heading_check_holes
    return rules.inclined_holes if drilled.inclined else rules.heading_holes


def count_of(holes: Holes, drilled: CoverageInputs) -> float:
    """A row for the whole test says how many holes there were. Otherwise they are those that are listed."""
    summary = not drilled.holes or stands_for_all(drilled.holes)
    return drilled.stated_count if summary and drilled.stated_count is not None else len(holes)


def too_few(holes: Holes, drilled: CoverageInputs) -> Iterator[Notice]:
    """A hole that is left out may have been the shortest, or the worst."""
    count, needed = count_of(holes, drilled), holes_needed(drilled, drilled.kind == "effect_check")
    planned = max(len(drilled.pattern), drilled.stated_count or 0)
    if drilled.kind != "measures" and needed is None:
        spacing = drilled.rules.longwall_spacing
        message = say(
            "A longwall needs a hole for every {spacing} m ({cited}). Give the face's length, in the sheet "
            "or the face's set-up.",
            spacing=spacing.value,
            cited=cite(spacing),
        )
        yield Notice("length_unknown", "holds", message, spacing.article)
    elif drilled.kind != "measures" and needed and count < needed.value:
        message = say(
            "Holes recorded: {count}. At least {needed} are needed ({cited}).",
            count=count,
            needed=needed.value,
            cited=cite(needed),
        )
        yield Notice("too_few_holes", "holds", message, needed.article)
    elif count < planned:
        message = say(
            "Holes recorded: {count}, of the {planned} that the sheet or the standard pattern states.",
            count=count,
            planned=planned,
        )
        yield Notice("too_few_holes", "holds", message)
    elif gap := _missing_number([hole.name for hole in (*holes, *drilled.probes)]):
        message = say("Hole {hole} is missing. Record it, or number the holes without a gap.", hole=gap)
        yield Notice("too_few_holes", "holds", message)


def _missing_number(names: Sequence[str]) -> int | None:
    if not all(name.isdecimal() and len(name) < 6 for name in names):
        return None
    numbers = set(map(int, names))
    return next((each + 1 for each in sorted(numbers)[:-1] if each + 1 not in numbers), None)


def unsound(holes: Holes) -> Iterator[Notice]:
    if names := [hole.name for hole in holes if hole.read_twice]:
        message = say(
            "Hole {holes} has two readings at one depth. If these are two tests, give each its shift or "
            "chainage.",
            holes=names,
        )
        yield Notice("read_twice", "holds", message)
    if names := [hole.name for hole in holes if hole.depth is None]:
        message = say(
            "The depth of hole {holes} is not recorded. Give it, or the face's standard pattern.", holes=names
        )
        yield Notice("depth_unknown", "holds", message)


def _has_least_depth(drilled: CoverageInputs) -> bool:
    """An effect check has none, and an uncovering's holes go through the seam."""
    return drilled.kind != "effect_check" and drilled.face_type != "uncovering"


def too_shallow(holes: Holes, drilled: CoverageInputs) -> Iterator[Notice]:
    least = drilled.face_rules.least_depth
    names = [hole.name for hole in holes if hole.depth is not None and hole.depth < least.value]
    if names and _has_least_depth(drilled):
        message = say(
            "Hole {holes} is shallower than {depth} m ({cited}).",
            holes=names,
            depth=least.value,
            cited=cite(least),
        )
        yield Notice("too_shallow", "holds", message, least.article)


def unsampled(holes: Holes, drilled: CoverageInputs) -> Iterator[Notice]:
    least, rules = drilled.face_rules.least_depth.value, drilled.rules
    names = [
        hole.name for hole in holes if hole.tested is not None and hole.tested < min(hole.depth or 0, least)
    ]
    if not names:
        return
    if drilled.face_type == "uncovering":
        every = rules.uncovering_every
        message: Message = say(
            "Hole {holes} needs K1 or Δh2 for every {step} m of coal ({cited}).",
            holes=names,
            step=every.value,
            cited=cite(every),
        )
        yield Notice("readings_missing", "holds", message, every.article)
        return
    message = say(
        "Hole {holes} lacks readings. From {start} m it needs S every {cuttings} m, with K1 or Δh2 "
        "every {desorption} m or q every {flow} m ({cited}). If a row holds a hole's greatest readings, "
        "head it Smax.",
        holes=names,
        start=rules.readings_from.value,
        cuttings=rules.cuttings_every.value,
        desorption=rules.desorption_every.value,
        flow=rules.flow_every.value,
        cited=cite(rules.readings_from),
    )
    yield Notice("readings_missing", "holds", message, rules.readings_from.article)


def counted_depth(hole: DrilledHole, drilled: CoverageInputs) -> float | None:
    if hole.depth is None:
        return None
    greatest = drilled.face_rules.greatest_depth.value if _has_least_depth(drilled) else math.inf
    return min(hole.depth, math.inf if hole.tested is None else hole.tested, greatest)


def shortened(recorded: Holes, counted: Holes) -> Iterator[Notice]:
    for hole, kept in zip(recorded, counted, strict=False):
        if hole.name and hole.depth is not None and kept.depth != hole.depth:
            message = say(
                "Hole {hole} counts to {depth} m only: beyond that it lacks readings, or is deeper than the "
                "method allows.",
                hole=hole.name,
                depth=kept.depth,
            )
            yield Notice("hole_shortened", "informs", message)


def unprojected(holes: Holes, drilled: CoverageInputs) -> Iterator[Notice]:
    if drilled.face_type == "uncovering":
        message = say(
            "An uncovering advances by its normal distance to the seam (Art. 79), which the ledger does not "
            "work out."
        )
        yield Notice("uncovering", "holds", message, "79")
        return
    if drilled.face_type is None:
        message = say("The type of face is not known. State it: heading, longwall or uncovering.")
        yield Notice("face_type_unknown", "holds", message)
    if names := [hole.name for hole in holes if hole.angle is None or hole.dip is None]:
        message = say(
            "The angle or the dip of hole {holes} is not recorded, and is not taken as 0. Give both, or the "
            "face's standard pattern.",
            holes=names,
        )
        yield Notice("angle_unknown", "holds", message)
    angles = [abs(hole.angle) for hole in holes if hole.angle is not None]
    if angles and (max(angles) >= 90 or min(angles) > ASKEW):
        message = say(
            "The holes' angles look like compass bearings. Give the face's own bearing, or the angles off "
            "the direction of advance."
        )
        yield Notice("compass_bearings", "holds", message)


def badly_aimed(holes: Holes, recorded: Holes, drilled: CoverageInputs) -> Iterator[Notice]:
    """A heading's prediction has one hole along it, and the others to its sides (Art. 89)."""
    if drilled.face_type != "heading" or drilled.kind in ("measures", "effect_check"):
        return
    aimed = standard_holes(drilled.pattern) if all(hole.angle is None for hole in recorded) else holes
    if any(hole.depth is None for hole in aimed):
        return
    outside, needed = drilled.rules.outside_heading, holes_needed(drilled, checking=False)
    sides = sum(reach >= outside.value for reach in reach_to_each_side(aimed))
    if needed and (sides < needed.value - 1 or not any(abs(hole.angle or 0) <= ALONG for hole in aimed)):
        message = say(
            "One hole must run along the heading, and the others end at least {outside} m outside its sides "
            "({cited}). If the angles are compass bearings, give the face's own bearing.",
            outside=outside.value,
            cited=cite(outside),
        )
        yield Notice("badly_aimed", "holds", message, outside.article)


def reach_to_each_side(holes: Holes) -> tuple[float, float]:
    """How far the holes reach to either side, the lesser first. Angles are often written without signs."""
    sideways = sorted(hole.sideways for hole in holes)
    if sideways[0] < 0:
        sideways = sorted([-sideways[0], max(sideways[-1], 0)])
    lesser, greater = [0.0, *sideways][-2:]
    return lesser, greater
