"""Moves a face's state on by one test (``step``), one event (``meet``) or one advance (``drive``).

This file says which rules meet which record, and in what order. The regulation's own rules are in
``local_cycle``, ``verification``, ``regional`` and ``structures``, each under its article.
"""

from datetime import date

from msgspec.structs import replace

from outburst.cycles import local_cycle, regional, structures, verification
from outburst.cycles.allowance import Bound, as_the_sheet_allows, no_further_than
from outburst.cycles.local_cycle import debt_of, doubt_of
from outburst.cycles.states import (
    CoveredGround,
    CycleGeology,
    DangerNearby,
    FailureInRegion,
    Judged,
    MeasuresOwed,
    NotKnown,
    NotVerified,
    Protected,
    RegionFailed,
    Ruling,
    Sighting,
    State,
    Verified,
    WasClear,
    WasInDanger,
)
from outburst.cycles.terms import Terms
from outburst.cycles.whereabouts import at_chainage, driven_on
from outburst.language import say
from outburst.records.entries import Entry, Measures
from outburst.records.notices import Notice
from outburst.rules.design import Opening

Event = Sighting | CoveredGround | DangerNearby | FailureInRegion | Opening
_UNORDERED = Notice(
    "order_unknown",
    "holds",
    say(
        "The order of this face's tests is not known. Give each its full date, and its shift or chainage; "
        "the face's set-up can list the shifts in their order."
    ),
)
_UNSETTLED = Notice(
    "undetermined", "holds", say("The test's verdict is undetermined. Settle what holds it, or test again.")
)
_KIND_UNKNOWN = Notice(
    "kind_unknown",
    "holds",
    say("The kind of test is not known. State it: prediction, verification, measures or effect check."),
)
_TEST_AGAIN = Notice(
    "test_owed",
    "holds",
    say("The regional measures have passed. The face needs its next test (Art. 73, 75)."),
)


def step(state: State, record: Judged, terms: Terms) -> tuple[State, Ruling]:
    entry, judgement = record.entry, record.judgement
    state = _arrive(state, entry, terms, record.coverage.probed)
    held = judgement.held or _is_cautioned(state, record)
    state, ruling = _by_kind(state, record, _doubts(record, held), terms)
    if ruling.owed == "nothing":
        for bound in _bounds(state, record, terms):
            ruling = no_further_than(ruling, bound)
    if held:
        state = replace(state, stage=local_cycle.a_held_record_may_hide_danger(state.stage, entry))
    state = _note_unread(regional.precursors_fail_the_region(state, entry, judgement), entry)
    if isinstance(state.region, RegionFailed):
        return state, Ruling("regional_measures", (state.region.why,), certain=record.ordered)
    return state, wait_for_reading(state, ruling if record.ordered else ruling._replace(certain=False))


def _by_kind(state: State, record: Judged, doubts: list[Notice], terms: Terms) -> tuple[State, Ruling]:
    entry, judgement = record.entry, record.judgement
    ahead = structures.structures_ahead(state.where, terms.design)
    predicting = entry.kind not in ("measures", "effect_check")
    # A prediction's holes stop short of a structure. Measures and their check may go through one.
    meets_within = (None if predicting else record.coverage.deepest) or structures.AT_THE_FACE
    met = [each for each in ahead if each.distance < meets_within]
    ground = CycleGeology() if predicting and not debt_of(state.stage) else state.ground
    state = replace(state, ground=structures.ground_shown(ground, entry, judgement, met))
    if isinstance(entry, Measures):
        return local_cycle.carry_out_measures(state, record, doubts)
    if not predicting:
        if judgement.verdict == "danger":
            return local_cycle.danger_calls_for_measures(state, entry)
        return local_cycle.check_the_effect(state, record, doubts, terms)
    if judgement.verdict == "danger" or met:
        return _prediction_in_danger(state, record, met, terms)
    return _clear_prediction(state, record, doubts, terms)


def _prediction_in_danger(
    state: State, test: Judged, met: list[structures.StructureAhead], terms: Terms
) -> tuple[State, Ruling]:
    state, ruling = local_cycle.danger_calls_for_measures(state, test.entry)
    state = replace(state, previous=WasInDanger(test.entry.title))
    if terms.design.regime == "verification" and fails_verification(test):
        state = verification.one_failure_ends_verification(state, test.entry)
    reached = map(structures.a_structure_calls_for_measures, met[:1])
    return _pair_broken(state), ruling._replace(notices=(*reached, *ruling.notices))


def fails_verification(test: Judged | Sighting) -> bool:
    """A structural zone calls for measures there, and says nothing against the rest of the region."""
    return test.judgement.verdict == "danger" and not test.judgement.only_geology


def _clear_prediction(state: State, test: Judged, doubts: list[Notice], terms: Terms) -> tuple[State, Ruling]:
    if terms.design.regime != "verification":
        return local_cycle.predict(state, test, doubts, terms)
    state = verification.new_drainage_allows_verification(state)
    if why := verification.why_not_verifying(state, test, terms):
        state, ruling = local_cycle.predict(_pair_broken(state), test, doubts, terms)
        return state, ruling._replace(notices=(*ruling.notices, why))
    state, ruling = local_cycle.predict(state, test, doubts, terms, needs_previous=False)
    return verification.verify(state, test, ruling, terms)


def _bounds(state: State, record: Judged, terms: Terms) -> list[Bound | None]:
    """What else may shorten an advance that the holes allow."""
    entry = record.entry
    checked_as_disturbed = entry.kind == "effect_check" and state.ground.disturbed
    ahead = [] if checked_as_disturbed else structures.structures_ahead(state.where, terms.design)
    return [
        structures.a_great_throw_gets_no_distance(state, terms),
        structures.structures_need_a_chainage(state.where, terms.design),
        structures.short_of_the_structure(ahead),
        regional.short_of_failed_ground(state),
        regional.short_of_a_failed_unit(state),
        verification.inside_checked_ground(state, terms) if regional.was_dangerous(state) else None,
        as_the_sheet_allows(entry.stated.allowance),
        as_the_sheet_allows(entry.stated.driven) if local_cycle.states_the_lead_left(record) else None,
        None if entry.ceiling is None else _as_first_decided(entry.ceiling),
    ]


def _as_first_decided(metres: float) -> Bound:
    message = say(
        "An earlier version of the program allowed {advance} m, which stands until the test is corrected.",
        advance=metres,
    )
    return Bound(metres, Notice("earlier_version", "informs", message))


def _is_cautioned(state: State, record: Judged) -> bool:
    """A sheet that allows no advance where measures are owed only agrees with the ledger."""
    cautions = record.judgement.cautions
    if not cautions or record.entry.kind == "measures":
        return False
    owing = debt_of(state.stage) or isinstance(state.previous, WasInDanger)
    agrees = record.entry.kind != "effect_check" and (owing or record.judgement.verdict == "danger")
    return bool(cautions - {"hold.no_advance"} if agrees else cautions)


def _doubts(record: Judged, held: bool) -> list[Notice]:
    """What keeps a record from lifting anything."""
    unsettled = held or (record.judgement.lacking and record.entry.kind != "measures")
    return [
        *([_UNSETTLED] if unsettled else []),
        *record.coverage.faults,
        *([] if record.ordered else [_UNORDERED]),
        *([] if record.entry.kind else [_KIND_UNKNOWN]),
    ]


def wait_for_reading(state: State, ruling: Ruling) -> Ruling:
    """Words that nobody has read may tell of a precursor, so they hold their test and every later one."""
    if state.unread is None or ruling.owed not in ("nothing", "records"):
        return ruling
    message = say("The record of {test} has words that a person must read first.", test=state.unread.title)
    waiting = Notice("to_read", "asks", message)
    if ruling.owed == "records":
        return ruling._replace(notices=(waiting, *ruling.notices))
    return Ruling("records", (waiting, *ruling.notices), pending=ruling.advance)


def _note_unread(state: State, entry: Entry) -> State:
    return replace(state, unread=entry) if state.unread is None and entry.passages and entry.unread else state


def meet(state: State, event: Event, terms: Terms) -> State:
    """Take in a record that is no test of this face. ``standing`` then says what it has changed."""
    if isinstance(event, Sighting):
        return _observe(state, event, terms)
    if isinstance(event, CoveredGround):
        return regional.danger_nearby_fails_the_region(regional.a_regional_check_decides(state, event))
    if isinstance(event, DangerNearby):
        return regional.danger_nearby_fails_the_region(replace(state, dangers=(*state.dangers, event)))
    if isinstance(event, FailureInRegion):
        return verification.one_failure_ends_verification(state, event.entry)
    return _owe_as_opened(state, event)


def _observe(state: State, sighting: Sighting, terms: Terms) -> State:
    """Whatever would have stopped or cautioned a test stops the face, and a passed check with it."""
    entry, judgement = sighting
    state = _note_unread(_arrive(state, entry, terms), entry)
    crossing = isinstance(state.stage, Protected) and state.ground.disturbed
    state = replace(state, ground=structures.ground_shown(state.ground, entry, judgement, []))
    if crossing and judgement.only_geology and not structures.a_great_throw_gets_no_distance(state, terms):
        return state  # The check was made for this ground, and kept the longer lead.
    if judgement.verdict == "danger" or judgement.cautions:
        state, _ = local_cycle.danger_calls_for_measures(_pair_broken(state), entry)
    if judgement.held:
        state = replace(state, stage=local_cycle.a_held_record_may_hide_danger(state.stage, entry))
    return regional.precursors_fail_the_region(state, entry, judgement)


def _owe_as_opened(state: State, opening: Opening) -> State:
    """An opening can only add to what is owed. ``progress`` takes a clear one as the previous cycle."""
    title = opening.date.isoformat() if opening.date else say("the opening")
    if opening.result == "danger":
        state = replace(state, previous=WasInDanger(title))
    if opening.owed != "nothing":
        message = say("The face's opening states that measures are owed (Art. 76).")
        state = replace(state, stage=MeasuresOwed(Notice("measures_owed", "stops", message, "76")))
    if opening.owed == "regional_measures":
        message = say("The face's opening states that regional measures are owed (Art. 86).")
        why = Notice("regional_measures_owed", "stops", message, "86")
        state = regional.fail_the_region(state, why, opening.date or date.min)
    return state


def standing(state: State, last: Ruling) -> Ruling:
    """Where a face stands after its ``last`` test, given what it has met since."""
    if isinstance(state.region, RegionFailed):
        return Ruling("regional_measures", (state.region.why,))
    if debt := debt_of(state.stage):
        return debt
    if doubt := doubt_of(state):
        return Ruling("records", (doubt,))
    if last.owed == "regional_measures":
        return Ruling("test", (_TEST_AGAIN,))
    return wait_for_reading(state, last) if last.owed == "nothing" else last


def _arrive(state: State, entry: Entry, terms: Terms, probed: float | None = None) -> State:
    """Take the face's place, and what lies ahead of it, from an entry."""
    occasion = entry.occasion
    where = at_chainage(state.where, occasion.chainage)
    where = structures.told_of_a_structure(where, entry.stated.structure_ahead)
    point = complex(*occasion.position) if occasion.position else None
    where = replace(
        where,
        probed_to=max(where.distance + probed, where.probed_to or 0) if probed else where.probed_to,
        thickness=entry.worst("thickness", -1) or where.thickness,
    )
    return _stand_at(replace(state, where=where), point, terms)


def drive(state: State, metres: float | None, terms: Terms) -> State:
    """``None`` is an unknown distance, after which nobody knows what still lies ahead."""
    where, stage = state.where, local_cycle.after_driving(state.stage, metres)
    if metres is None:
        return _pair_broken(replace(state, stage=stage, where=replace(where, probed_to=None)))
    if not metres:
        return state
    crossing = isinstance(stage, Protected) and state.ground.disturbed
    if not (crossing or debt_of(stage)) and (why := structures.driven_into(where, metres, terms.design)):
        stage = MeasuresOwed(why)
    return _stand_at(replace(state, stage=stage, where=driven_on(where, metres)), None, terms)


def _stand_at(state: State, point: complex | None, terms: Terms) -> State:
    where = state.where
    point = regional.point_at(where.on_plan, terms.design, where.direction) if point is None else point
    if point is not None and point != where.point:
        state = replace(state, where=replace(where, point=point, point_before=where.point))
    state = regional.failed_ground_is_entered(state) if state.checks else state
    return regional.danger_nearby_fails_the_region(state)


def lose_the_previous_cycle(state: State, why: Notice) -> State:
    """The chainage shows that the last prediction was not that of the previous cycle."""
    previous = NotKnown(why) if isinstance(state.previous, WasClear | NotKnown) else state.previous
    return replace(state, previous=previous, stage=local_cycle.after_driving(state.stage, None))


def _pair_broken(state: State) -> State:
    return replace(state, verification=NotVerified()) if isinstance(state.verification, Verified) else state
