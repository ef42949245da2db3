"""What calls for regional measures, and what lifts them (Art. 54, 70, 86)."""

import cmath
import math
from datetime import date

from msgspec.structs import replace

from outburst.cycles.allowance import Bound
from outburst.cycles.judging import Judgement
from outburst.cycles.naming import face_title
from outburst.cycles.states import (
    CoveredGround,
    DangerNearby,
    RegionFailed,
    RegionInDoubt,
    RegionOpen,
    State,
)
from outburst.language import say
from outburst.records.chainages import Chainage
from outburst.records.entries import Entry
from outburst.records.notices import Notice
from outburst.rules.design import FaceDesign
from outburst.rules.regional import REGIONAL


def point_at(chainage: Chainage | None, design: FaceDesign, direction: int) -> complex | None:
    """Where a chainage lies on the survey grid, as X + iY. X runs north, so a bearing is its argument."""
    if chainage is None or chainage.datum or design.start is None or design.bearing is None:
        return None
    along = (chainage.metres - design.start.chainage) * direction
    return complex(design.start.x, design.start.y) + cmath.rect(along, math.radians(design.bearing))


def point_of(entry: Entry, design: FaceDesign, direction: int) -> complex | None:
    position = entry.occasion.position
    return complex(*position) if position else point_at(entry.occasion.chainage, design, direction)


def precursors_fail_the_region(state: State, entry: Entry, judgement: Judgement) -> State:
    """Art. 70, 86: so does an outburst, or a gas pressure or content at its regional limit."""
    if judgement.regional == "owed":
        message = say(
            "The record of {test} calls for regional measures (Art. 70, 86). They stay owed until a later "
            "regional effect check that covers this face has passed.",
            test=entry.title,
        )
        return fail_the_region(
            state, Notice("regional_measures_owed", "stops", message, "70, 86"), entry.occasion.day
        )
    if judgement.regional == "unknown":
        message = say(
            "The test of {test} was held, and may have been in danger. Settle what holds it first.",
            test=entry.title,
        )
        if isinstance(state.region, RegionFailed):
            return fail_the_region(state, state.region.why, entry.occasion.day)
        doubt = RegionInDoubt(Notice("earlier_held", "holds", message), entry.occasion.day or date.max)
        return replace(state, region=doubt)
    return state


def danger_nearby_fails_the_region(state: State) -> State:
    """Art. 54, 70: the ground within 100 m fails, whichever face it belongs to."""
    if not state.dangers or isinstance(state.region, RegionFailed):
        return state
    for danger, distance in _uncleared(state):
        if distance <= REGIONAL.radius.metres + 1e-6:
            message = say(
                "The record of {test} at {face}, {distance} m away, calls for regional measures here too "
                "(Art. 54, 70).",
                test=danger.entry.title,
                face=face_title(danger.entry.occasion.face),
                distance=round(distance),
            )
            return fail_the_region(
                state, Notice("danger_nearby", "stops", message, "54, 70"), danger.entry.occasion.day
            )
    return state


def short_of_failed_ground(state: State) -> Bound | None:
    """A face that is not moving away from failed ground stops at its edge."""
    before, bounds = state.where.point_before, []
    for danger, distance in _uncleared(state):
        if before is None or abs(before - danger.point) >= distance:
            message = say(
                "The ground that failed at {face} on {test} begins {metres} m ahead (Art. 54, 70).",
                face=face_title(danger.entry.occasion.face),
                test=danger.entry.title,
                metres=round(distance - REGIONAL.radius.metres, 1),
            )
            why = Notice("failed_ground_ahead", "informs", message, "54, 70")
            bounds.append(Bound(distance - REGIONAL.radius.metres, why))
    return min(bounds, key=lambda bound: bound.metres, default=None)


def _uncleared(state: State) -> list[tuple[DangerNearby, float]]:
    """Each danger at another face, with its distance, unless a later check covers this place."""
    if state.where.point is None or not state.dangers:
        return []
    checked = [each.check.day for each in state.checks if _clears(each, state)]
    latest = max(filter(None, checked), default=None)
    return [
        (danger, abs(danger.point - state.where.point))
        for danger in state.dangers
        if not (latest and danger.entry.occasion.day and danger.entry.occasion.day < latest)
    ]


def a_regional_check_decides(state: State, ground: CoveredGround) -> State:
    """Art. 70, 86. A check lifts only what came before the day of its first point."""
    state = replace(state, checks=(*state.checks, ground))
    since = date.max if isinstance(state.region, RegionOpen) else state.region.since
    if _clears(ground, state) and (ground.check.day or date.min) > since:
        return replace(state, region=RegionOpen(state.where.distance + REGIONAL.radius.metres))
    return failed_ground_is_entered(state)


def was_dangerous(state: State) -> bool:
    """Art. 54, 70: a check lifts regional measures for its own ground, and not for the rest of the 100 m."""
    end = state.region.dangerous_to if isinstance(state.region, RegionOpen) else None
    return end is not None and state.where.distance < end


def short_of_a_failed_unit(state: State) -> Bound | None:
    """A face stops where a unit that failed begins, unless a later check covers that place."""
    here, bounds = state.where.chainage, []
    for at, ground in enumerate(state.checks):
        for stretch in ground.stretches if here and ground.check.verdict == "danger" else ():
            ends = [Chainage(end, stretch.datum) for end in (stretch.start, stretch.end) if end is not None]
            ahead = min(((end.beyond(here) or 0) * state.where.direction for end in ends), default=0)
            later = (each for each in state.checks[at:] if each.check.passed)
            if ahead > 0 and not any(all(map(each.stretch_at, ends)) for each in later):
                message = say(
                    'The unit "{unit}", which failed its check, begins {metres} m ahead (Art. 58, 70).',
                    unit=ground.check.unit,
                    metres=round(ahead, 1),
                )
                bounds.append(Bound(ahead, Notice("failed_ground_ahead", "informs", message, "58, 70")))
    return min(bounds, key=lambda bound: bound.metres, default=None)


def failed_ground_is_entered(state: State) -> State:
    """The latest check of the ground where the face stands decides it."""
    here = (each.check for each in reversed(state.checks) if each.stretch_at(state.where.chainage))
    check = next((each for each in here if each.passed or each.verdict == "danger"), None)
    if check is None or check.passed:
        return state
    message = say('The regional check of unit "{unit}" failed (Art. 58, 70).', unit=check.unit)
    return fail_the_region(
        state, Notice("regional_check_failed", "stops", message, "58, 70"), check.last_day or check.day
    )


def _clears(ground: CoveredGround, state: State) -> bool:
    check = ground.check
    return (
        check.passed and check.is_effect_check and bool(check.day and ground.stretch_at(state.where.chainage))
    )


def fail_the_region(state: State, why: Notice, day: date | None) -> State:
    """No check is known to be later than a cause without a date."""
    earlier = date.min if isinstance(state.region, RegionOpen) else state.region.since
    return replace(state, region=RegionFailed(why, max(day or date.max, earlier)))
