"""A face's tests taken in order: each one's decision, the advance driven on it, and the present state."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from outburst.cycles.coverage import HoleCoverage, coverage_of, rules_for
from outburst.cycles.decisions import DECISIONS, Cycle, Decision, Owed, round_down
from outburst.cycles.ordering import FaceHistory, step_between
from outburst.cycles.records import FaceTest, Note
from outburst.language import say
from outburst.rules.cycle import CycleRules
from outburst.rules.design import FaceDesign

_USED_UP = Note("test_owed", say("The allowed advance is used up. The face needs its next test (Art. 75)."))


class LedgerLine(Struct, kw_only=True, eq=False, gc=False):
    """A test with its decision. ``driven`` is the advance after it, if anything records that."""

    test: FaceTest
    coverage: HoleCoverage
    owed: Owed
    allowed_advance: float
    cycle_notes: tuple[Note, ...]
    driven: float | None = None
    overrun: float = 0.0
    next_reaches: float = 0.0

    @property
    def decision(self) -> Decision:
        return DECISIONS[self.owed]

    @property
    def remaining(self) -> float:
        return round_down(self.allowed_advance - (self.driven or 0))

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.test.notes, *self.cycle_notes)


@dataclass
class FaceState:
    """Where a face stands now. It may be worse than its last test's decision, and is never better."""

    name: str | None
    lines: list[LedgerLine]
    owed: Owed
    notes: tuple[Note, ...]
    direction: int

    @property
    def last(self) -> LedgerLine:
        return self.lines[-1]

    @property
    def decision(self) -> Decision:
        return DECISIONS[self.owed]

    @property
    def remaining(self) -> float:
        return self.last.remaining if self.owed == "nothing" else 0.0


def follow_face(history: FaceHistory, design: FaceDesign, rules: CycleRules) -> FaceState:
    """``history`` has a test, beside any lines of the advance report."""
    cycle, lines = Cycle(design, rules), list[LedgerLine]()
    stretches, stood = _with_advances(history.tests), None
    for at, (test, reported) in enumerate(stretches):
        coverage = coverage_of(test, design, rules)
        ruling = cycle.rule(test, coverage, test in history.unordered)
        notes = ruling.notes + coverage.remarks + _stated_too_long(test, ruling.owed, ruling.advance)
        line = LedgerLine(
            test=test, coverage=coverage, owed=ruling.owed, allowed_advance=ruling.advance, cycle_notes=notes
        )
        # A test without a chainage was made where the face last stood still.
        place = test if test.chainage else stood or test
        following = stretches[at + 1][0] if at + 1 < len(stretches) else None
        steps = _steps(place, [*reported, *filter(None, [following])], history)
        _drive(line, _reported(test, reported, following), steps, cycle)
        stood = place if line.decision in ("measures", "regional_measures") and not line.driven else None
        lines.append(line)
    last = lines[-1]
    used_up = last.owed == "nothing" and not last.remaining
    notes = (_USED_UP, *last.cycle_notes) if used_up else last.cycle_notes
    name = next((line.test.face for line in lines if line.test.face), None)
    return FaceState(name, lines, "test" if used_up else last.owed, notes, history.direction or 1)


def _with_advances(records: Sequence[FaceTest]) -> list[tuple[FaceTest, list[FaceTest]]]:
    """Each test, with the lines of the advance report that follow it."""
    stretches: list[tuple[FaceTest, list[FaceTest]]] = []
    for record in records:
        if record.only_advance and stretches:
            stretches[-1][1].append(record)
        else:
            stretches.append((record, []))
    return stretches


def _reported(test: FaceTest, reports: Sequence[FaceTest], following: FaceTest | None) -> list[float]:
    """A prediction and its effect check may share a row, and then the row's advance follows the check."""
    shared = (
        following
        and following.shares_table(test)
        and (following.sheet, following.rows) == (test.sheet, test.rows)
    )
    return [each.advance for each in (*([] if shared else [test]), *reports) if each.advance is not None]


def _steps(place: FaceTest, later: Sequence[FaceTest], history: FaceHistory) -> list[float]:
    """How far ahead of ``place`` the later chainages lie."""
    steps = [step_between(place, each) for each in later if history.unordered.isdisjoint((place, each))]
    return [
        step * history.direction if history.direction else abs(step) for step in steps if step is not None
    ]


def _drive(line: LedgerLine, figures: Sequence[float], steps: Sequence[float], cycle: Cycle) -> None:
    """The advance is the greater of what is reported and what the chainages show."""
    test = line.test
    if figures or steps:
        line.driven = round(float(max(sum(figures), *steps, 0.0)), 3)
    _flag_overrun(line, cycle)
    # Where nothing is recorded, a face that could advance is taken to have done so, and any other to have
    # stood.
    unproven = line.owed == "records" and bool(cycle.measures and cycle.measures.checked)
    cycle.drive(line.driven if line.driven is not None else None if unproven else line.allowed_advance)
    ground = line.coverage.deepest or rules_for(test.face_type, cycle.rules).greatest_depth.value
    if min(steps, default=0) < 0:
        message = say(
            "The chainage goes back after the test of {test}. Check the dates and the chainages.",
            test=test.title,
        )
        cycle.lose_track(Note("chainage_back", message))
    elif (line.driven or 0) > ground:
        message = say(
            "The face was driven beyond the holes of {test}, so a cycle is not recorded. Add it, or carry "
            "out measures and an effect check (Art. 75, 84).",
            test=test.title,
        )
        cycle.lose_track(Note("cycle_missing", message))


def _flag_overrun(line: LedgerLine, cycle: Cycle) -> None:
    """After an incomplete record, only what no such test could have allowed is surely an overrun."""
    if not line.driven:
        return
    test, most = line.test, line.allowed_advance
    if line.owed == "records" and test.verdict == "below_limits":
        rules = rules_for(test.face_type, cycle.rules)
        reach = line.coverage.reach or line.coverage.deepest or rules.greatest_depth.value
        most = round_down(reach - rules.prediction_lead.value)
        most = most if test.stated_allowance is None else min(most, test.stated_allowance)
    line.overrun = max(round(line.driven - most, 3), 0.0)
    if line.overrun:
        message = say(
            "Overrun of {overrun} m: {driven} m were driven where at most {allowed} m could be (Art. 76).",
            overrun=line.overrun,
            driven=line.driven,
            allowed=most,
        )
        line.cycle_notes += (Note("overrun", message),)
    elif line.owed != "nothing":
        message = say(
            "{driven} m were driven, and the record does not show that this was allowed.", driven=line.driven
        )
        line.cycle_notes += (Note("advance_unproven", message),)


def _stated_too_long(test: FaceTest, owed: Owed, advance: float) -> tuple[Note, ...]:
    if owed == "records" or test.stated_allowance is None or test.stated_allowance <= advance:
        return ()
    message = say(
        "The sheet allows {stated} m, which is more than the {advance} m worked out here.",
        stated=test.stated_allowance,
        advance=advance,
    )
    return (Note("stated_too_long", message),)
