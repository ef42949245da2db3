"""Prediction, measures and effect check at the face (Art. 75, 76, 84, 112, 114, 115).

Only a whole, clear test whose place in the order is known can lift anything that is owed.
"""

from msgspec.structs import replace

from outburst.cycles.allowance import keeping_the_lead, lead_to_keep, within
from outburst.cycles.copies import may_coincide
from outburst.cycles.coverage import no_more_than_stated
from outburst.cycles.measures import MeasureHoles
from outburst.cycles.states import (
    NO_PREVIOUS,
    CheckOwed,
    InDoubt,
    Judged,
    MeasuresOwed,
    NotKnown,
    Predicting,
    Previous,
    Protected,
    RegionInDoubt,
    Ruling,
    Stage,
    State,
    WasClear,
    WasInDanger,
)
from outburst.cycles.terms import Terms
from outburst.language import say
from outburst.records.entries import Entry, FaceTest, Measures
from outburst.records.notices import Notice

DANGER = Notice(
    "measures_owed",
    "stops",
    say("Carry out measures at the face, then an effect check, until one passes (Art. 76)."),
    "76",
)
CHECK_OWED = Notice(
    "check_owed",
    "stops",
    say("The measures must pass an effect check before the face advances (Art. 76, 112)."),
    "76, 112",
)


def danger_calls_for_measures(state: State, entry: Entry) -> tuple[State, Ruling]:
    """Art. 76. Any measures so far have not served, so new ones are owed."""
    message = say(
        "The danger found on {test} still calls for measures and an effect check that passes (Art. 76).",
        test=entry.title,
    )
    owed = MeasuresOwed(Notice("measures_owed", "stops", message, "76"))
    return replace(state, stage=owed), Ruling("measures", (DANGER,))


def a_held_record_may_hide_danger(stage: Stage, entry: Entry) -> Stage:
    """Nothing later passes until the record is corrected, or new measures pass their check."""
    message = say(
        "The test of {test} was held, and may have been in danger. Settle what holds it first.",
        test=entry.title,
    )
    why = Notice("earlier_held", "holds", message)
    if isinstance(stage, CheckOwed):
        return stage if isinstance(entry, Measures) else MeasuresOwed(why, certain=False)
    return stage if isinstance(stage, MeasuresOwed) else InDoubt(why)


def debt_of(stage: Stage) -> Ruling | None:
    if isinstance(stage, MeasuresOwed):
        return Ruling("measures", (stage.why,), certain=stage.certain)
    if isinstance(stage, CheckOwed):
        return Ruling("effect_check", (CHECK_OWED,), certain=stage.certain)
    return None


def doubt_of(state: State) -> Notice | None:
    if isinstance(state.region, RegionInDoubt):
        return state.region.why
    return state.stage.why if isinstance(state.stage, InDoubt) else None


def predict(
    state: State, test: Judged, doubts: list[Notice], terms: Terms, needs_previous: bool = True
) -> tuple[State, Ruling]:
    """A prediction or a verification that is not in danger. ``doubts`` keep it from counting as clear."""
    assert isinstance(test.entry, FaceTest)
    previous, used = previous_cycle(state, test.entry)
    state = replace(
        state, previous=_as_the_next_previous(previous, test.entry, state.where.distance - used, doubts)
    )
    if isinstance(previous, WasInDanger):
        return _danger_is_checked_twice(state, previous, test.entry, doubts)
    if debt := debt_of(state.stage):
        return state, debt._replace(notices=(*debt.notices, *doubts))
    unknown = previous.why if needs_previous and isinstance(previous, NotKnown) else None
    doubts = [*doubts, *test.coverage.unknowns, *filter(None, [doubt_of(state) or unknown])]
    if doubts or test.coverage.reach is None:
        return state, Ruling("records", tuple(doubts))
    lead = lead_to_keep("prediction_lead", test.coverage, terms.design, _lead_asked(test))
    ruling = within([keeping_the_lead("prediction", test.coverage.reach - used, lead)], "records")
    rests_on = (previous.test,) if isinstance(previous, WasClear) and previous.test else ()
    return state, ruling._replace(rests_on=rests_on)


def _lead_asked(test: Judged) -> float | None:
    """A lead that is the holes' depth less the sheet's own allowance only restates that allowance."""
    restated = _depth_less_lead(test) == test.entry.stated.allowance or states_the_lead_left(test)
    return None if restated and test.entry.stated.allowance else test.entry.stated.lead


def states_the_lead_left(test: Judged) -> bool:
    """Some ledgers give the lead that was left after driving. Those metres were lawful, and no more are."""
    stated = test.entry.stated
    return bool(stated.driven and _depth_less_lead(test) == stated.driven < (stated.allowance or 0))


def _depth_less_lead(test: Judged) -> float | None:
    lead, depth = test.entry.stated.lead, test.coverage.deepest
    return round(depth - lead, 1) if lead and depth else None


def previous_cycle(state: State, test: FaceTest) -> tuple[Previous, float]:
    """A test that is entered twice is not its own previous cycle, and its holes do not grow.

    The second value is the metres driven since it was first entered.
    """
    last = state.previous
    if not (isinstance(last, WasClear) and last.test and last.before):
        return last, 0.0
    driven = state.where.distance - last.at
    # Before any advance, a test at the same time is a repeat. After one, its readings must match too.
    again = may_coincide(last.test.occasion, test.occasion)
    if driven:
        at_one_place = bool(test.occasion.chainage) and test.occasion.chainage == last.test.occasion.chainage
        again = last.test.holes == test.holes and (again or at_one_place)
    return (last.before, driven) if again else (last, 0.0)


def _as_the_next_previous(
    previous: Previous, test: FaceTest, made_at: float, doubts: list[Notice]
) -> Previous:
    if not doubts:
        before = replace(previous, before=None) if isinstance(previous, WasClear) else previous
        return WasClear(test, before, made_at)
    if isinstance(previous, WasInDanger):
        return replace(previous, certain=False)
    message = say(
        "The previous cycle's prediction ({test}) is incomplete, so it does not count as clear. Complete "
        "it, or carry out measures and an effect check (Art. 84).",
        test=test.title,
    )
    return NotKnown(Notice("previous_incomplete", "holds", message, "84"))


def _danger_is_checked_twice(
    state: State, previous: WasInDanger, test: FaceTest, doubts: list[Notice]
) -> tuple[State, Ruling]:
    """Art. 84: a clear prediction allows no advance if the previous cycle's was in danger."""
    message = say(
        "The prediction of {test} was in danger, and two clear ones have not yet followed it, so measures "
        "and an effect check are owed once more (Art. 84).",
        test=previous.title,
    )
    once_more = Notice("previous_cycle", "stops", message, "84")
    if debt := debt_of(state.stage):
        return state, Ruling("measures", (once_more, *debt.notices, *doubts), certain=debt.certain)
    message = say(
        "The measures and the effect check owed on {test} are still to come (Art. 76, 84).", test=test.title
    )
    owed = MeasuresOwed(Notice("measures_owed", "stops", message, "76, 84"), previous.certain)
    return replace(state, stage=owed), Ruling("measures", (once_more, *doubts), certain=previous.certain)


def carry_out_measures(state: State, record: Judged, doubts: list[Notice]) -> tuple[State, Ruling]:
    """Art. 76, 112: measures call for their check. One set may be drilled over several shifts."""
    assert isinstance(record.entry, Measures)
    measures = MeasureHoles.of(record.entry, record.coverage, doubts)
    if isinstance(state.stage, CheckOwed):
        measures = state.stage.measures.continued_by(measures)
    problems = dict.fromkeys(map(id, doubts))
    faults = [each for each in measures.faults if id(each) not in problems]
    ruling = Ruling("effect_check", (CHECK_OWED, *doubts, *faults, *record.coverage.unknowns))
    return replace(state, stage=CheckOwed(measures)), ruling


def check_the_effect(state: State, test: Judged, doubts: list[Notice], terms: Terms) -> tuple[State, Ruling]:
    """An effect check that is not in danger (Art. 112, 114, 115)."""
    stage, coverage = state.stage, test.coverage
    if not isinstance(stage, CheckOwed | Protected):
        return _check_without_measures(state, test, doubts)
    measures = stage.measures
    doubts = [*doubts, *_deeper_than_the_measures(test, measures)]
    doubts += [state.region.why] if isinstance(state.region, RegionInDoubt) else []
    if doubts or measures.faults:
        unproven = replace(stage, certain=False) if isinstance(stage, CheckOwed) else stage
        notices = (*doubts, *_unsound_measures(measures), *coverage.unknowns)
        return replace(state, stage=unproven), Ruling("records", notices)
    # Unrecorded angles leave the distance unknown, but the check has passed all the same.
    state = replace(state, stage=Protected(measures), previous=_spent(state.previous))
    reach = measures.reach(terms.design.controlled_length)
    if coverage.reach is None or reach is None:
        return state, Ruling("records", (*_unsound_measures(measures), *coverage.unknowns))
    reach = no_more_than_stated(reach, test.entry.stated.measure_projection)
    # Beside an effect check, a lead that names no holes may be that of the measures.
    stated = [_lead_asked(test), test.entry.stated.measure_lead]
    stated += [lead for each in measures.records for lead in (each.stated.lead, each.stated.measure_lead)]
    leads = [lead_to_keep("measure_lead", coverage, terms.design, *stated)]
    leads += [lead_to_keep("disturbed_lead", coverage, terms.design)] if state.ground.disturbed else []
    bounds = [
        keeping_the_lead("measures", reach, max(leads, key=lambda lead: lead.value)),
        keeping_the_lead("effect_check", coverage.reach, lead_to_keep("check_lead", coverage, terms.design)),
    ]
    ruling = within(bounds, "measures")
    if ruling.owed == "measures":
        return replace(state, stage=MeasuresOwed(ruling.notices[0])), ruling
    notices = (*ruling.notices, measures.against_design)
    return state, ruling._replace(notices=notices, rests_on=measures.records)


def _spent(previous: Previous) -> Previous:
    """A cycle that has only an effect check has no prediction for the next one to follow."""
    if not isinstance(previous, WasClear):
        return previous
    return NO_PREVIOUS if previous.spent else replace(previous, spent=True)


def _deeper_than_the_measures(test: Judged, measures: MeasureHoles) -> list[Notice]:
    depth, ahead = test.coverage.deepest, measures.deepest
    if not depth or ahead is None or depth <= ahead + 1e-6:
        return []
    message = say(
        "The check's holes ({depth} m) go deeper than the measure holes ({measures} m ahead), which "
        "they may not (Art. 114, 115).",
        depth=depth,
        measures=max(ahead, 0.0),
    )
    return [Notice("check_too_deep", "holds", message, "114, 115")]


def _unsound_measures(measures: MeasureHoles) -> list[Notice]:
    if not (measures.faults or measures.unknowns):
        return []
    message = say(
        "The record of the measures of {test} is incomplete. Settle it first.", test=measures.records[0].title
    )
    return [Notice("measures_incomplete", "holds", message), *measures.faults, *measures.unknowns]


def _check_without_measures(state: State, test: Judged, doubts: list[Notice]) -> tuple[State, Ruling]:
    """The measures may have been carried out and not written down, or not carried out."""
    message = say(
        "No measures are recorded for the effect check of {test}. Record the measure holes or their "
        "count and depth, or carry the measures out (Art. 76, 114).",
        test=test.entry.title,
    )
    why = Notice("measures_unrecorded", "holds", message, "76, 114")
    if isinstance(state.stage, MeasuresOwed):
        state = replace(state, stage=replace(state.stage, certain=False) if doubts else InDoubt(why))
    return state, Ruling("records", (why, *doubts, *test.coverage.unknowns))


def after_driving(stage: Stage, metres: float | None) -> Stage:
    """The measure holes end that much nearer. After an unknown distance, nobody knows where they end."""
    if not isinstance(stage, CheckOwed | Protected) or metres == 0:
        return stage
    if metres is not None:
        return replace(stage, measures=stage.measures._replace(driven=stage.measures.driven + metres))
    return MeasuresOwed(CHECK_OWED, stage.certain) if isinstance(stage, CheckOwed) else Predicting()
