"""The cycle: what each test allows, given those before it (Art. 74, 76, 84, 86, 114, 115).

Only a whole, clear test whose place in the order is known can lift anything that is owed.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from outburst.cycles.collecting import LACKING
from outburst.cycles.coverage import HoleCoverage, cite, rules_for
from outburst.cycles.records import FaceTest, Note
from outburst.language import say
from outburst.rules.cycle import CycleRules, Provision
from outburst.rules.design import FaceDesign

Decision = Literal["may_advance", "measures", "regional_measures", "incomplete"]
Owed = Literal["nothing", "test", "records", "measures", "effect_check", "regional_measures"]
DECISIONS: dict[Owed, Decision] = {
    "nothing": "may_advance",
    "test": "incomplete",
    "records": "incomplete",
    "measures": "measures",
    "effect_check": "measures",
    "regional_measures": "regional_measures",
}
_HOLES = {
    "prediction": say("prediction holes"),
    "measures": say("measure holes"),
    "effect_check": say("check holes"),
}
_DANGER = Note(
    "measures_owed", say("Carry out measures at the face, then an effect check, until one passes (Art. 76).")
)
_CHECK_OWED = Note(
    "check_owed", say("The measures must pass an effect check before the face advances (Art. 76, 112).")
)
_UNORDERED = Note(
    "order_unknown",
    say(
        "The order of this face's tests is not known. Give each its full date, and its shift or chainage; "
        "the rule file can list the shifts in their order."
    ),
)
_UNSETTLED = Note(
    "undetermined", say("The test's verdict is undetermined. Settle what holds it, or test again.")
)
_FACE_UNTESTED = Note(
    "face_untested",
    say("A face needs a test of its own: gas pressure and content do not clear it (Art. 73, 75)."),
)
_KIND_UNKNOWN = Note(
    "kind_unknown",
    say("The kind of test is not known. State it: prediction, verification, measures or effect check."),
)
_NO_PREVIOUS = Note(
    "previous_unknown",
    say(
        "The previous cycle's prediction is not recorded. Add it, or carry out measures and an effect check "
        "(Art. 84)."
    ),
)


class Ruling(NamedTuple):
    """``advance`` is in metres, and is 0 unless nothing is owed."""

    owed: Owed
    notes: tuple[Note, ...]
    advance: float = 0.0


@dataclass
class _Measures:
    """The measure holes ahead of the face. ``reach`` and ``deepest`` shrink as it advances."""

    test: FaceTest
    problems: tuple[Note, ...]
    reach: float | None
    deepest: float | None
    checked: bool = False


@dataclass
class Cycle:
    """What a face carries from one test to the next."""

    design: FaceDesign
    rules: CycleRules
    # Each debt is the note that later tests quote.
    regional_debt: Note | None = None
    debt: Note | None = None
    binding: Note | None = None
    # The last prediction, if it was in danger; and else why it cannot count as clear.
    danger_before: FaceTest | None = None
    doubt_before: Note | None = _NO_PREVIOUS
    last_prediction: FaceTest | None = None
    doubt_before_last: Note | None = _NO_PREVIOUS
    # Earlier tests that may have called for face measures, and for regional ones.
    unsettled: Note | None = None
    unsettled_region: Note | None = None
    measures: _Measures | None = None
    disturbed: bool = False
    predicted: bool = False

    def rule(self, test: FaceTest, coverage: HoleCoverage, unordered: bool) -> Ruling:
        doubts = [
            *coverage.faults,
            *([_UNORDERED] if unordered else []),
            *([] if test.kind else [_KIND_UNKNOWN]),
        ]
        # A sheet that allows no advance where measures are owed only agrees with the ledger.
        agrees = (
            test.stated_allowance == 0
            and test.kind != "effect_check"
            and any((self.debt, self.binding, self.danger_before))
        )
        held = test.held or (test.kind != "measures" and test.cautions > agrees)
        lacking = any(note.code in LACKING for note in test.notes)
        if held or (test.verdict == "undetermined" and test.kind != "measures" and (lacking or not agrees)):
            doubts.insert(0, _UNSETTLED)
        elif test.kind != "measures" and not test.face_method:
            doubts.insert(0, _FACE_UNTESTED)
        if test.regional == "passed" and not unordered:
            self.regional_debt = self.binding = self.unsettled_region = None
        if test.kind == "measures":
            ruling = self._measures(test, coverage, doubts)
        elif test.regional == "passed" and not test.greatest:
            ruling = Ruling("measures", (self.debt,)) if self.debt else Ruling("test", (_FACE_UNTESTED,))
        elif test.kind == "effect_check":
            ruling = self._effect_check(test, coverage, doubts)
        else:
            ruling = self._prediction(test, coverage, doubts)
        self._remember(test, held)
        if self.regional_debt:
            return Ruling("regional_measures", (self.regional_debt,))
        return ruling

    def drive(self, metres: float | None) -> None:
        """``None`` is an unknown distance, after which nobody knows where the measure holes end."""
        if metres is None:
            self.measures = None
        elif (measures := self.measures) and metres:
            measures.reach = measures.reach and measures.reach - metres
            measures.deepest = measures.deepest and measures.deepest - metres

    def lose_track(self, why: Note) -> None:
        """The chainage shows that the last prediction was not that of the previous cycle."""
        self.doubt_before, self.measures = why, None

    def _remember(self, test: FaceTest, held: bool) -> None:
        if test.regional == "owed":
            message = say(
                "The test of {test} calls for regional measures (Art. 70, 86). They stay owed until a "
                "regional effect check of residual gas content or pressure passes.",
                test=test.title,
            )
            self.regional_debt = Note("regional_measures_owed", message)
        if held:
            message = say(
                "The test of {test} was held, and may have been in danger. Settle what holds it first.",
                test=test.title,
            )
            self.unsettled = Note("earlier_held", message)
            self.measures = self.measures if test.kind == "measures" else None
            self.unsettled_region = self.unsettled if test.regional == "unknown" else self.unsettled_region

    def _in_danger(self, test: FaceTest) -> Ruling:
        message = say(
            "The danger found on {test} still calls for measures and an effect check that passes (Art. 76).",
            test=test.title,
        )
        self.debt, self.measures = Note("measures_owed", message), None
        return Ruling("measures", (_DANGER,))

    def _prediction(self, test: FaceTest, coverage: HoleCoverage, doubts: list[Note]) -> Ruling:
        danger_before = self.danger_before
        repeated = _same_occasion(self.last_prediction, test)
        doubt_before = self.doubt_before or (self.doubt_before_last if repeated else None)
        self.last_prediction, self.doubt_before_last, self.predicted = test, doubt_before, True
        self.disturbed = test.disturbed or (self.disturbed and bool(self.debt))
        if test.verdict == "danger":
            self.danger_before = test
            if test.kind == "verification":
                message = say(
                    "The verification of {test} failed, which binds all later work in the region to "
                    "measures (Art. 74).",
                    test=test.title,
                )
                self.binding = Note("verification_failed", message)
            return self._in_danger(test)
        self.danger_before = danger_before if doubts else None
        self.doubt_before = _previous_incomplete(test) if doubts else None
        if owed := self._owed_by_prediction(test, danger_before):
            return Ruling("effect_check" if owed == [_CHECK_OWED] else "measures", (*owed, *doubts))
        doubts += [
            *coverage.unknowns,
            *filter(None, [self.unsettled_region or self.unsettled or doubt_before]),
        ]
        if doubts or coverage.reach is None:
            return Ruling("records", tuple(doubts))
        lead = self._lead(test, "prediction_lead", test.stated_lead)
        return _allow([_keeping("prediction", coverage.reach, lead)], test, "records")

    def _owed_by_prediction(self, test: FaceTest, danger_before: FaceTest | None) -> list[Note]:
        owed = [note for note in (self.debt, self.binding) if note]
        if danger_before:
            message = say(
                "The prediction of {test} was in danger, with no complete and clear one since, so measures "
                "and an effect check are owed once more (Art. 84).",
                test=danger_before.title,
            )
            owed.insert(0, Note("previous_cycle", message))
        if owed and not self.debt:
            message = say(
                "The measures and the effect check owed on {test} are still to come (Art. 76, 84).",
                test=test.title,
            )
            self.debt, self.measures = Note("measures_owed", message), None
        return owed

    def _measures(self, test: FaceTest, coverage: HoleCoverage, doubts: list[Note]) -> Ruling:
        problems = (*doubts, *coverage.unknowns)
        found = _Measures(test, problems, None if problems else coverage.reach, coverage.deepest)
        if (earlier := self.measures) and not earlier.checked:
            # One set of measures, drilled over several shifts.
            reach = None if earlier.reach is None or found.reach is None else min(earlier.reach, found.reach)
            deepest = max(earlier.deepest or 0, found.deepest or 0) or None
            found = _Measures(
                earlier.test if earlier.problems else test, earlier.problems or problems, reach, deepest
            )
        self.measures, self.debt, self.disturbed = found, _CHECK_OWED, self.disturbed or test.disturbed
        return Ruling("effect_check", (_CHECK_OWED, *problems))

    def _effect_check(self, test: FaceTest, coverage: HoleCoverage, doubts: list[Note]) -> Ruling:
        measures, self.disturbed = self.measures, self.disturbed or test.disturbed
        if test.verdict == "danger":
            return self._in_danger(test)
        if measures is None:
            return self._check_without_measures(test, coverage, doubts)
        if coverage.deepest and measures.deepest is not None and coverage.deepest > measures.deepest + 1e-6:
            message = say(
                "The check's holes ({depth} m) go deeper than the measure holes ({measures} m ahead), which "
                "they may not (Art. 114, 115).",
                depth=coverage.deepest,
                measures=max(measures.deepest, 0.0),
            )
            doubts.append(Note("check_too_deep", message))
        doubts += filter(None, [self.unsettled_region])
        if measures.problems:
            message = say(
                "The record of the measures of {test} is incomplete. Settle it first.",
                test=measures.test.title,
            )
            doubts.append(Note("measures_incomplete", message))
        # Unrecorded angles leave the distance unknown, but the check has passed all the same.
        passed = not doubts or (
            doubts[0].code == "measures_incomplete"
            and all(each.code == "angle_unknown" for each in measures.problems)
        )
        if not passed:
            return Ruling("records", (*doubts, *coverage.unknowns))
        if not self.predicted:
            self.doubt_before = _NO_PREVIOUS
        self.debt, self.unsettled, self.predicted, measures.checked = None, None, False, True
        if coverage.reach is None or measures.reach is None:
            return Ruling("records", (*doubts, *coverage.unknowns))
        lead = self._lead(test, "measure_lead", test.stated_lead, measures.test.stated_lead)
        if self.disturbed:
            lead = max(lead, self._lead(test, "disturbed_lead"), key=lambda each: each.value)
        bounds = [
            _keeping("measures", measures.reach, lead),
            _keeping("effect_check", coverage.reach, self._lead(test, "check_lead")),
        ]
        ruling = _allow(bounds, test, "measures")
        if ruling.owed == "measures":
            self.debt = ruling.notes[0]
        return ruling

    def _check_without_measures(self, test: FaceTest, coverage: HoleCoverage, doubts: list[Note]) -> Ruling:
        """The measures may have been carried out and not written down, or not carried out."""
        message = say(
            "No measures are recorded for the effect check of {test}. Record the measure holes, or carry "
            "the measures out (Art. 76, 114).",
            test=test.title,
        )
        note = Note("measures_unrecorded", message)
        if self.debt and not doubts:
            self.debt, self.unsettled = None, note
        return Ruling("records", (note, *doubts, *coverage.unknowns))

    def _lead(self, test: FaceTest, name: str, *stated: float | None) -> Provision:
        statutory: Provision = getattr(rules_for(test.face_type, self.rules), name)
        own = max(each or 0 for each in (getattr(self.design, name), *stated))
        return Provision(own, "") if own > statutory.value else statutory


def _same_occasion(one: FaceTest | None, other: FaceTest) -> bool:
    """A test that is entered twice is not its own previous cycle."""
    if one is None or not (other.date or other.chainage):
        return False
    return (one.date, one.hour, one.shift, one.chainage) == (
        other.date,
        other.hour,
        other.shift,
        other.chainage,
    )


def _previous_incomplete(test: FaceTest) -> Note:
    message = say(
        "The previous cycle's prediction ({test}) is incomplete, so it does not count as clear. Complete "
        "it, or carry out measures and an effect check (Art. 84).",
        test=test.title,
    )
    return Note("previous_incomplete", message)


def round_down(metres: float) -> float:
    """To 0.1 m. The slack keeps 8.000 from becoming 7.9 by an error in the last binary digit."""
    return max(math.floor(metres * 10 + 1e-9) / 10, 0.0)


@lru_cache(maxsize=1024)
def _keeping(kind: str, reach: float, lead: Provision) -> tuple[float, Note]:
    message = say(
        "The {holes} reach {reach} m ahead and keep a lead of {lead} m ({cited}), which allows {advance} m.",
        holes=_HOLES[kind],
        reach=f"{reach:.2f}",
        lead=lead.value,
        cited=cite(lead) if lead.article else say("the mine's own lead"),
        advance=f"{round_down(reach - lead.value):.1f}",
    )
    return round_down(reach - lead.value), Note("lead", message)


def _allow(bounds: Iterable[tuple[float, Note]], test: FaceTest, otherwise: Owed) -> Ruling:
    lengths, notes = zip(*bounds, strict=True)
    advance = min(lengths)
    if not advance:
        short = Note(
            "no_room", say("The holes are too short to keep their lead. Drill deeper ones (Art. 76).")
        )
        return Ruling(otherwise, (short, *notes))
    if test.stated_allowance is not None and test.stated_allowance < advance:
        message = say(
            "The sheet itself allows only {advance} m, which stands.", advance=test.stated_allowance
        )
        advance, notes = round_down(test.stated_allowance), (*notes, Note("stated_allowance", message))
    return Ruling("nothing" if advance else "records", notes, advance)
