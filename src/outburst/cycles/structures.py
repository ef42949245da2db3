"""Faults and other structures: at the face, and known to lie ahead of it (Art. 49, 76, 86, 103)."""

from typing import NamedTuple

from msgspec.structs import replace

from outburst.cycles.allowance import Bound
from outburst.cycles.judging import Judgement
from outburst.cycles.states import CycleGeology, State, Whereabouts
from outburst.cycles.terms import Terms
from outburst.language import Text, say
from outburst.records.entries import Entry
from outburst.records.notices import Notice
from outburst.rules.design import FaceDesign

# Not statutory: a structure this near, in metres, counts as at the face. It is a prediction's lead.
AT_THE_FACE = 2.0
# Not statutory: a distance of this many metres or more that stands on every row only says that none is near.
FAR_OFF = 20.0


class StructureAhead(NamedTuple):
    """``distance`` is in metres, and is 0 or less while the face is in the structure."""

    name: Text
    distance: float
    throw: float | None = None


def told_of_a_structure(where: Whereabouts, ahead: float | None) -> Whereabouts:
    """A distance that is copied down from the record before does not move the structure away."""
    still_ahead = where.structure_at is not None and where.structure_at >= where.distance
    if ahead is None or (ahead == where.structure_written and ahead < FAR_OFF and still_ahead):
        return where
    return replace(where, structure_at=where.distance + ahead, structure_written=ahead)


def structures_ahead(where: Whereabouts, design: FaceDesign) -> list[StructureAhead]:
    """Those that the set-up lists and the one that the sheets count down to, the nearest first."""
    found = []
    if where.structure_at is not None and (distance := where.structure_at - where.distance) >= -AT_THE_FACE:
        found.append(StructureAhead(say("a structure"), round(distance, 3)))
    for each in (design.structures or ()) if where.on_plan else ():
        ends = (each.chainage, each.chainage if each.end is None else each.end)
        near, far = sorted((end - where.on_plan.metres) * where.direction for end in ends)  # type: ignore[union-attr]
        if far >= -AT_THE_FACE:
            found.append(StructureAhead(each.name or say("a structure"), round(near, 3), each.throw))
    return sorted(found, key=lambda structure: structure.distance)


def structures_need_a_chainage(where: Whereabouts, design: FaceDesign) -> Bound | None:
    if where.written or not design.structures:
        return None
    message = say("The set-up lists structures by chainage, and this face's tests give none. Give it.")
    return Bound(0.0, Notice("chainage_unknown", "holds", message, "49"))


def driven_into(where: Whereabouts, metres: float, design: FaceDesign) -> Notice | None:
    """A face that has run past a structure owes the measures that it should have had there."""
    entered = (each for each in structures_ahead(where, design) if 0 <= each.distance < metres - AT_THE_FACE)
    return next(map(a_structure_calls_for_measures, entered), None)


def ground_shown(
    before: CycleGeology, entry: Entry, judgement: Judgement, met: list[StructureAhead]
) -> CycleGeology:
    """What the cycle has shown so far, with this entry and the structures that its holes meet."""
    if not (judgement.disturbed or met):
        return before
    throws = [entry.worst("fault_throw") or 0, *(each.throw or 0 for each in met)]
    return CycleGeology(disturbed=True, throw=max(before.throw, *throws))


def a_structure_calls_for_measures(structure: StructureAhead) -> Notice:
    """Art. 49, 86: a face at a fault is dangerous, whatever its readings, until measures are carried out."""
    message = say(
        "The face has reached {name}. It goes on only with measures and an effect check (Art. 49, 86).",
        name=structure.name,
    )
    return Notice("at_structure", "stops", message, "49, 86")


def short_of_the_structure(ahead: list[StructureAhead]) -> Bound | None:
    if not ahead:
        return None
    message = say(
        "The advance stops at {name}, {metres} m ahead. Beyond it the rules for a structural zone hold "
        "(Art. 49).",
        name=ahead[0].name,
        metres=ahead[0].distance,
    )
    return Bound(ahead[0].distance, Notice("structure_ahead", "informs", message, "49"))


def a_great_throw_gets_no_distance(state: State, terms: Terms) -> Bound | None:
    """Art. 103: a fault whose throw exceeds the seam's thickness is crossed as a seam is uncovered."""
    if not (throw := state.ground.throw):
        return None
    stated = [each for each in (state.where.thickness, terms.design.thickness) if each]
    if throw <= min(stated, default=terms.rules.cycle.thick_seam.value):
        return None
    if stated:
        message = say(
            "The fault's throw ({throw} m) exceeds the seam's thickness ({thickness} m). It is crossed as a "
            "seam is uncovered (Art. 103), for which the ledger gives no distance.",
            throw=throw,
            thickness=min(stated),
        )
    else:
        message = say(
            "The fault's throw ({throw} m) may exceed the seam's thickness (Art. 103). State the thickness.",
            throw=throw,
        )
    return Bound(0.0, Notice("great_throw", "holds", message, "103"))
