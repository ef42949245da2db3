"""A face's records taken in order: each test's decision, the advance driven on it, and the present state.

The past is decided under the terms of its own time. Where today's differ, the face is followed a second time
under those, and stands as the graver of the two leaves it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from msgspec import structs

from outburst.cycles import cycle
from outburst.cycles.allowance import (
    Bound,
    as_the_sheet_allows,
    keeping_the_lead,
    lead_to_keep,
    no_further_than,
    round_down,
)
from outburst.cycles.coverage import coverage_of
from outburst.cycles.cycle import Event
from outburst.cycles.driving import (
    Driven,
    break_in_the_record,
    driven_after,
    driven_after_danger,
    driven_before,
    overrun_of,
    overrun_threshold,
)
from outburst.cycles.judging import Judgement
from outburst.cycles.lines import FaceState, LedgerLine, words_to_read
from outburst.cycles.local_cycle import debt_of
from outburst.cycles.misdating import misdated_advance, misdated_danger
from outburst.cycles.next_reaches import next_reaches
from outburst.cycles.ordering import History
from outburst.cycles.regional import short_of_a_failed_unit, short_of_failed_ground
from outburst.cycles.states import (
    DECISIONS,
    CoveredGround,
    Judged,
    Protected,
    Ruling,
    Sighting,
    State,
    VerificationFailed,
    Verified,
    WasClear,
    Whereabouts,
)
from outburst.cycles.structures import short_of_the_structure, structures_ahead
from outburst.cycles.terms import FaceTerms, Terms
from outburst.language import say
from outburst.records.chainages import Chainage
from outburst.records.entries import Advance, Entry, FaceTest, Measures, Observation
from outburst.records.notices import Notice
from outburst.rules.design import Opening

_USED_UP = Notice(
    "test_owed", "holds", say("The allowed advance is used up. The face needs its next test (Art. 75)."), "75"
)
_UNTESTED = Ruling("test", (Notice("test_owed", "holds", say("The face has no test yet (Art. 75)."), "75"),))
_UNSETTLED = Notice(
    "disputed", "asks", say("An imported file gives one of this face's tests differently. Settle that first.")
)
_CLOSED = Ruling("test", (Notice("closed", "holds", say("The face is closed.")),))
# No prediction's holes count beyond this many metres (Art. 89, 93).
DEEPEST_PREDICTION = 10.0
JudgementOf = Callable[[Entry, Terms], Judgement]


@dataclass(frozen=True)
class FaceFile:
    """All that one face is decided on. ``issued`` has the most that any form allowed, by test."""

    history: History
    terms: FaceTerms
    outside: Sequence[Event]
    judgement_of: JudgementOf
    issued: Mapping[int, float]


def follow_face(file: FaceFile) -> FaceState:
    terms, entries = file.terms, file.history.entries
    then: dict[Entry, Terms] = {entry: terms.then(entry) for entry in entries}
    past = present = _Walk(file, then)
    ruling = past.to_the_present()
    if any(each is not terms.now for each in then.values()):
        present = _Walk(file, then | dict.fromkeys(_under_todays_terms(entries, terms), terms.now))
        ruling = graver(ruling, present.to_the_present())
        _mark_what_has_changed(past.lines, present.lines)
    chances = next_reaches(line.judgement.greatest for line in past.lines)
    for line, chance in zip(past.lines, chances, strict=True):
        line.next_reaches = chance
    driven, where = past.lines[-1].driven if past.lines else None, past.state.where
    if past.lines and 0 < ruling.advance < (past.lines[-1].now or past.lines[-1].ruling).advance:
        past.lines[-1].now = ruling
    face = FaceState(
        name=terms.declared.design.names[0] if terms.declared else _first(entries, "face"),
        mine=_first(entries, "mine"),
        declared=terms.declared,
        terms=terms.now,
        entries=list(entries),
        lines=past.lines,
        observations=past.observations,
        ruling=unless_used_up(ruling, driven),
        driven=driven,
        direction=where.direction,
        chainage=where.chainage,
        structures=structures_ahead(where, terms.now.design),
    )
    if doubt := _UNSETTLED if face.disputed else misdated_danger(face) or misdated_advance(face):
        face = held_by(face, doubt)
    if terms.declared and terms.declared.closed and face.decision in ("may_advance", "incomplete"):
        face.ruling = _CLOSED
    if (
        isinstance(present.state.verification, Verified)
        and face.owed in ("nothing", "test")
        and where.chainage
    ):
        metres = round(where.chainage.metres + where.direction * face.remaining, 3)
        face.next_verification = Chainage(metres, where.chainage.datum)
    return face


def graver(one: Ruling, other: Ruling) -> Ruling:
    order = list(DECISIONS)
    return max(one, other, key=lambda each: (order.index(each.owed), -each.advance, -(each.pending or 0)))


def unless_used_up(ruling: Ruling, driven: float | None) -> Ruling:
    if ruling.owed == "nothing" and not round_down(ruling.advance - (driven or 0)):
        return Ruling("test", (_USED_UP, *ruling.notices))
    return ruling


def held_by(face: FaceState, why: Notice) -> FaceState:
    """A copy that allows nothing, for a doubt that no single record shows."""
    if face.decision not in ("may_advance", "incomplete"):
        return face
    held, lines = Ruling("records", (why,)), list(face.lines)
    if lines and (lines[-1].owed == "nothing" or lines[-1].ruling.pending):
        lines[-1] = structs.replace(lines[-1], ruling=held)
    return replace(face, ruling=held, lines=lines, next_verification=None)


def _first(entries: Sequence[Entry], label: str) -> str | None:
    return next(filter(None, (getattr(entry.occasion, label) for entry in entries)), None)


def _under_todays_terms(entries: Sequence[Entry], terms: FaceTerms) -> Sequence[Entry]:
    """Before their first day, terms reach only the two predictions that the face stands on."""
    predictions = [
        at for at, entry in enumerate(entries) if isinstance(entry, FaceTest) and entry.kind != "effect_check"
    ]
    if terms.first_day is None or len(predictions) < 2:
        return entries
    since = [each for each in entries if (each.occasion.day or date.max) >= terms.first_day]
    return [*since, *entries[predictions[-2] :]]


def _mark_what_has_changed(past: Sequence[LedgerLine], present: Sequence[LedgerLine]) -> None:
    """A longer lead cuts only what is still to be driven. A stricter limit undermines any test."""
    for line, today in zip(past, present, strict=True):
        worse = graver(line.ruling, today.ruling) is not line.ruling
        if worse and (line is past[-1] or line.owed != today.owed):
            line.now = today.ruling


class _Walk:
    """One walk through a face's records, each under the terms that are given for it."""

    def __init__(self, file: FaceFile, terms_of: Mapping[Entry, Terms]) -> None:
        self._file, self._terms_of = file, terms_of
        self.lines: list[LedgerLine] = []
        self.observations: list[Sighting] = []
        first = next((each for each in file.history.entries if isinstance(each, FaceTest | Measures)), None)
        self.state = self._after_test = _opened(file.terms.openings, file.history, first)
        self._stopped_at: Entry | None = None

    def to_the_present(self) -> Ruling:
        """Decide every test, and say where the face stands now."""
        file = self._file
        (_, before), *cycles = _cycles(file.history.entries, [*file.terms.openings, *file.outside])
        tests = [test for test, _ in cycles if test]
        for record in before:
            self._meet(record)
        for test, (_, between), following in zip(tests, cycles, [*tests[1:], None], strict=False):
            self._follow_cycle(test, between, following)
        since = cycles[-1][1] if cycles else before
        return _present(self.state, self._after_test, self.lines, since, self.observations)

    def _follow_cycle(
        self, test: FaceTest | Measures, between: Sequence[Entry | Event], following: Entry | None
    ) -> None:
        """Decide a test, and go on to the face's next one."""
        terms, history = self._terms_of[test], self._file.history
        judgement, coverage = self._file.judgement_of(test, terms), coverage_of(test, test.kind, terms)
        record = Judged(test, judgement, coverage, test not in history.unordered)
        self.state, ruling = cycle.step(self.state, record, terms)
        self._after_test, seen = self.state, len(self.observations)
        # A test without a chainage was made where the face last stood still.
        place = test if test.occasion.chainage else self._stopped_at or test
        own = [each for each in between if isinstance(each, Entry)]
        driven = driven_after(test, place, own, following, ruling.advance or ruling.pending or 0, history)
        for each in between:
            if isinstance(each, Observation):
                self._drive_to(driven_before(place, own[: own.index(each) + 1], history), terms)
            self._meet(each)
        dangers = [each.entry for each in self.observations[seen:] if each.judgement.verdict == "danger"]
        too_late = driven_after_danger(dangers[0], own) if dangers and debt_of(self.state.stage) else 0.0
        line = _line(record, ruling, driven, too_late, self._file.issued.get(test.number, 0.0), terms)
        self.lines.append(line)
        self._drive_on(record, ruling, driven, following, terms)
        stopped = line.decision in ("measures", "regional_measures") and not driven.metres
        self._stopped_at = place if stopped else None

    def _meet(self, record: Entry | Event) -> None:
        if isinstance(record, Observation):
            terms = self._terms_of[record]
            self.observations.append(Sighting(record, self._file.judgement_of(record, terms)))
            self.state = cycle.meet(self.state, self.observations[-1], terms)
        elif not isinstance(record, Entry):
            self.state = cycle.meet(self.state, record, self._file.terms.now)

    def _drive_to(self, metres: float, terms: Terms) -> None:
        """``metres`` are from the last test."""
        done = self.state.where.distance - self._after_test.where.distance
        self.state = cycle.drive(self.state, max(round(metres - done, 6), 0), terms)

    def _drive_on(
        self, record: Judged, ruling: Ruling, driven: Driven, following: Entry | None, terms: Terms
    ) -> None:
        """Where nothing is recorded, a face that could advance is taken to have done so."""
        if driven.metres is not None or not following:
            self._drive_to(driven.metres or 0.0, terms)
        elif ruling.owed == "records" and not ruling.pending and isinstance(self.state.stage, Protected):
            self.state = cycle.drive(self.state, None, terms)
        else:
            self._drive_to(ruling.advance or ruling.pending or 0.0, terms)
        if why := break_in_the_record(record, driven):
            self.state = cycle.lose_the_previous_cycle(self.state, why)
        if driven.went_back:
            self.state = cycle.drive(self.state, None, terms)


def _cycles(
    entries: Sequence[Entry], events: Sequence[Event]
) -> list[tuple[FaceTest | Measures | None, list[Entry | Event]]]:
    """Each test, with the other records up to the next. The first item is what comes before any test."""
    cycles: list[tuple[FaceTest | Measures | None, list[Entry | Event]]] = [(None, [])]
    for record in _merged(entries, events):
        if isinstance(record, FaceTest | Measures):
            cycles.append((record, []))
        else:
            cycles[-1][1].append(record)
    return cycles


def _merged(entries: Sequence[Entry], events: Sequence[Event]) -> Iterator[Entry | Event]:
    waiting = sorted(events, key=_moment, reverse=True)
    for entry in entries:
        while waiting and _moment(waiting[-1]) < (entry.occasion.day or date.max, 0):
            yield waiting.pop()
        yield entry
    yield from reversed(waiting)


def _moment(event: Event) -> tuple[date, int]:
    """Openings and regional checks come before their day's entries, and news from other faces after them."""
    if isinstance(event, Opening):
        return event.date or date.min, -1
    if isinstance(event, CoveredGround):
        # A check that passes is complete with its last point. Its first may fail it.
        day = event.check.last_day if event.check.passed else None
        return day or event.check.day or (date.min if event.check.passed else date.max), -2
    return event.entry.occasion.day or date.max, 1


def _opened(openings: Sequence[Opening], history: History, first: FaceTest | Measures | None) -> State:
    """A clear opening is the previous cycle of the face's first test, unless the two cannot be so."""
    state = State(where=Whereabouts(history.direction or 1))
    opening = openings[-1] if openings else Opening()
    if opening.chainage is not None:
        opened_at = Chainage(opening.chainage)
        state = State(where=Whereabouts(history.direction or 1, chainage=opened_at, on_plan=opened_at))
    if opening.result != "clear" or first is None:
        return state
    day, chainage = first.occasion.day, first.occasion.chainage
    step = None if opening.chainage is None or chainage is None else abs(chainage.metres - opening.chainage)
    later = opening.date and day and (opening.date > day or (opening.date == day and step == 0))
    return state if later or (step or 0) > DEEPEST_PREDICTION else structs.replace(state, previous=WasClear())


def _line(
    record: Judged, ruling: Ruling, driven: Driven, too_late: float, issued: float, terms: Terms
) -> LedgerLine:
    """``too_late`` are the metres that were driven after a danger had been seen."""
    test, remarks, overrun = record.entry, record.coverage.remarks, 0.0
    if driven.metres:
        most = overrun_threshold(record, ruling, issued, terms)
        overrun, flagged = overrun_of(driven, most if issued else min(most, driven.surely - too_late), test)
        if too_late:
            message = say("{driven} m were driven after a danger had been seen (Art. 76).", driven=too_late)
            flagged += (Notice("driven_after_danger", "informs", message, "76"),)
        remarks += flagged
        if not flagged and ruling.owed != "nothing" and not ruling.pending and driven.metres > issued:
            message = say(
                "{driven} m were driven, and the record does not show that this was allowed.",
                driven=driven.metres,
            )
            remarks += (Notice("advance_unproven", "informs", message),)
    if ruling.owed != "records" and (test.stated.allowance or 0) > ruling.advance:
        message = say(
            "The sheet allows {stated} m, which is more than the {advance} m worked out here.",
            stated=test.stated.allowance,
            advance=ruling.advance,
        )
        remarks += (Notice("stated_too_long", "informs", message),)
    return LedgerLine(
        test=test,
        terms=terms,
        judgement=record.judgement,
        coverage=record.coverage,
        ruling=ruling,
        remarks=remarks,
        driven=driven.metres,
        overrun=overrun,
    )


def _present(
    state: State,
    tested: State,
    lines: Sequence[LedgerLine],
    since: Sequence[Entry | Event],
    observations: Sequence[Sighting],
) -> Ruling:
    """``tested`` is the state just after the last test, and ``since`` are the records that followed it."""
    if not lines:
        ruling = cycle.standing(state, _UNTESTED)
    else:
        last = lines[-1]
        ruling = last.ruling._replace(notices=(*last.ruling.notices, *last.remarks))
        if state.region != tested.region or not all(isinstance(each, Advance) for each in since):
            ruling = cycle.standing(state, ruling)
        for bound in _bounds_since(state, tested, last, since):
            ruling = no_further_than(ruling, bound)
    seen = [each for each in observations if each.entry in since]
    told = [notice for each in seen for notice in (*each.judgement.notices, *words_to_read(each.entry))]
    return ruling._replace(notices=(*told, *ruling.notices))


def _bounds_since(
    state: State, tested: State, last: LedgerLine, since: Sequence[Entry | Event]
) -> Iterator[Bound | None]:
    """What has been learnt since the last test cuts what is left of its advance."""
    yield from (as_the_sheet_allows(each.stated.allowance) for each in since if isinstance(each, Entry))
    if isinstance(state.verification, VerificationFailed) and isinstance(tested.verification, Verified):
        lead = lead_to_keep("prediction_lead", last.coverage, last.terms.design)
        yield Bound(
            keeping_the_lead("prediction", last.coverage.reach or 0, lead).metres, state.verification.why
        )
    at_the_test = structs.replace(
        state, where=structs.replace(tested.where, structure_at=state.where.structure_at)
    )
    if state.where.structure_at != tested.where.structure_at:
        yield short_of_the_structure(structures_ahead(at_the_test.where, last.terms.design))
    yield short_of_failed_ground(at_the_test)
    yield short_of_a_failed_unit(at_the_test)
