"""One change to the workspace's tests, which is worked out whole before any of it is saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from outburst.assessment.assess import Assessment
from outburst.cycles.records import FaceTest
from outburst.errors import InputError
from outburst.language import Text, say
from outburst.rules import Rulebook
from outburst.web.refusals import RefusalError
from outburst.web.register.fingerprints import fingerprints
from outburst.web.register.judgements import edition_of, packed, unpacked
from outburst.web.register.matching import Match, Outcome, match
from outburst.web.register.standing import Lineage, Snapshot
from outburst.web.register.submissions import Submission
from outburst.workspace.database import now
from outburst.workspace.face_tests import (
    SavedAdvance,
    SavedContents,
    SavedFile,
    SavedTest,
    Standing,
    TestReading,
)

LONGEST_REASON, FURTHEST = 500, 1000.0
Settlement = Literal["saved", "imported", "both"]


@dataclass(frozen=True)
class Judged:
    """A submission's tests, ready to be kept. The readings do not know their test or their file yet."""

    submission: Submission
    assessment: Assessment
    tests: list[FaceTest]
    readings: list[TestReading]


def judged(submission: Submission, rules: Rulebook) -> Judged:
    assessment, tests = submission.judge(rules)
    edition, marks = edition_of(rules), zip(fingerprints(assessment.table, tests), packed(tests), strict=True)
    readings = [TestReading(0, 0, at, edition, *mark, content) for at, (mark, content) in enumerate(marks)]
    return Judged(submission, assessment, tests, readings)


@dataclass(frozen=True)
class Imported:
    """What became of each test of one file, and its number. ``dropped`` are saved tests that it has lost."""

    name: str
    simulated: bool
    outcomes: list[tuple[Outcome, int]]
    dropped: list[int]

    def numbers(self, outcome: Outcome) -> list[int]:
        return [number for each, number in self.outcomes if each == outcome]


class Draft:
    def __init__(self, before: Snapshot, submission_of: Callable[[int], Submission]) -> None:
        self.before = self._result = before
        self.change = SavedContents()
        self.submissions: dict[int, Submission] = {}
        self._submission_of, self._stale = submission_of, False

    @property
    def result(self) -> Snapshot:
        if self._stale:
            self._result = Snapshot(self.before.contents | self.change, self.before.rules)
            self._stale = False
        return self._result

    def enter(self, entry: Judged, simulated: bool = False) -> int:
        """One new test, even where another has the same place and time."""
        reading = _only(entry)
        self._refuse_copy(reading, simulated)
        return self._version(self._filed(entry)[0], None, "saved", "", simulated, entry.tests[0])

    def correct(self, number: int, entry: Judged, reason: str) -> int:
        lineage, reading = self._undisputed(number), _only(entry)
        if entry.assessment.table.simulated and not lineage.latest.simulated:
            raise InputError(say("Simulated data cannot replace a real test."))
        self._refuse_copy(reading, lineage.latest.simulated, lineage.number)
        reading, simulated = self._filed(entry)[0], lineage.latest.simulated
        return self._version(reading, lineage.number, "saved", _given(reason), simulated, entry.tests[0])

    def withdraw(self, number: int, reason: str) -> None:
        lineage = self._undisputed(number)
        if not lineage.in_force:
            raise InputError(say("This test is already withdrawn."))
        reading = self.result.contents.readings[lineage.latest.number]
        driven = max(reading.advance or 0, lineage.advances[-1].total if lineage.advances else 0)
        if driven and not unpacked(reading.judged).only_advance:
            raise InputError(
                say(
                    "{metres} m were driven after this test, and would be lost. Correct that first.",
                    metres=driven,
                )
            )
        self._repeat(reading, lineage.latest, lineage.number, "withdrawn", _given(reason))

    def settle(self, numbers: Sequence[int], right: Settlement, reason: str) -> None:
        """Of several imported versions of a test, the latest is meant."""
        known, reason = self.result, _given(reason)
        for lineage in map(known.lineage, numbers):
            if not (rivals := lineage.rivals):
                raise RefusalError(409, say("No imported version of this test waits to be settled."))
            chosen = [(rivals[-1] if right == "imported" else lineage.latest, lineage.number)]
            for version, number in [*chosen, *((rival, None) for rival in rivals if right == "both")]:
                self._repeat(known.contents.readings[version.number], version, number, "saved", reason)

    def drive(self, number: int, metres: float, note: str = "") -> None:
        """Add to the advance after a face's latest test."""
        place = self.result.place(number)
        if place is None or place[0].number(place[1].last) != self.result.lineage(number).number:
            raise RefusalError(409, say("This is no longer the face's latest test. Open the face again."))
        driven = (place[1].last.driven or 0) + _metres(metres)
        advance = self._advance(self.result.lineage(number), driven, note)
        # The ledger adds any lines of an advance report, which are in that figure already.
        counted = self.result.place_or_refuse(number)[1].last.driven or 0
        if reported := round(counted - advance.total, 3):
            advance.total, self._stale = round(advance.total - max(reported, 0), 3), True

    def set_advance(self, number: int, total: float, reason: str) -> None:
        lineage = self.result.lineage(number)
        if _metres(total) < (stated := self.result.contents.readings[lineage.latest.number].advance or 0):
            raise InputError(say("The test itself records {metres} m. Correct the test.", metres=stated))
        lowered = lineage.advances and total < lineage.advances[-1].total
        self._advance(lineage, total, _given(reason) if lowered else reason)

    def take_in(self, file: Judged, separate: bool = False) -> Imported:
        """Add what is new. With ``separate``, a test that differs from a saved one is another test."""
        known, simulated = self.result, file.assessment.table.simulated
        lineages = [each for each in known.lineages.values() if each.latest.simulated == simulated]
        matches = match([each.fingerprint for each in file.readings], lineages, known.contents.readings)
        matches = [Match("added") if separate and each.outcome == "differs" else each for each in matches]
        matches = self._with_answers(matches, file)
        news = any(each.outcome in ("added", "updated", "differs") for each in matches)
        name = file.submission.name or file.assessment.table.source
        outcomes = []
        for test, reading, (outcome, old) in zip(
            file.tests, self._filed(file) if news else file.readings, matches, strict=True
        ):
            if old is None:
                outcomes.append((outcome, self._version(reading, None, "saved", "", simulated, test)))
                continue
            outcomes.append((outcome, old.lineage))
            if outcome in ("updated", "differs"):
                standing: Standing = "saved" if outcome == "updated" else "disputed"
                reason = str(say("Imported again from {file}.", file=name))
                self._version(reading, old.lineage, standing, reason, simulated, test)
            elif (
                news and outcome == "known" and known.contents.readings[old.number].advance == reading.advance
            ):
                # The latest file has the order of all its tests, and earlier ones need not be read again.
                self.change.readings[old.number] = msgspec.structs.replace(reading, test=old.number)
        return Imported(name, simulated, outcomes, _dropped(known, lineages, file, outcomes))

    def note_decisions(self) -> None:
        """Each new version keeps the decision that it was saved with."""
        for version in self.change.tests.values():
            if place := self.result.board(version.simulated).places.get(version.number):
                line = place[0].lines[place[1]]
                version.owed, version.allowed_advance = line.owed, line.allowed_advance

    def _with_answers(self, matches: list[Match], file: Judged) -> list[Match]:
        """A held test whose very file comes back with its questions answered is updated, not disputed."""
        known, alike = self.result, dict[int, bool]()

        def answered(old: SavedTest) -> bool:
            reading = known.contents.readings[old.number]
            if reading.file not in alike:
                earlier = self.submissions.get(reading.file) or self._submission_of(reading.file)
                alike[reading.file] = earlier.unanswered() == file.submission.unanswered()
            test = unpacked(reading.judged)
            undisputed = not known.lineages[old.lineage].rivals
            return alike[reading.file] and undisputed and test.held and test.verdict != "danger"

        return [
            Match("updated", old) if old and outcome == "differs" and answered(old) else Match(outcome, old)
            for outcome, old in matches
        ]

    def _undisputed(self, number: int) -> Lineage:
        if (lineage := self.result.lineage(number)).rivals:
            raise RefusalError(409, say("An imported file gives this test differently. Settle that first."))
        return lineage

    def _refuse_copy(self, new: TestReading, simulated: bool, replaced: int | None = None) -> None:
        readings = self.result.contents.readings
        for old in (version for each in self.result.lineages.values() for version in each.in_force):
            same = old.simulated == simulated and readings[old.number].fingerprint == new.fingerprint
            if same and old.lineage != replaced:
                raise InputError(
                    say(
                        "This is already saved, as test {number}. If it was made again, give its time of "
                        "day.",
                        number=old.lineage,
                    )
                )

    def _filed(self, file: Judged) -> list[TestReading]:
        number = len(self.before.contents.files) + len(self.change.files) + 1
        self.change.files[number] = SavedFile(number, file.submission.name, len(file.tests))
        self.submissions[number] = file.submission
        return [msgspec.structs.replace(each, file=number) for each in file.readings]

    def _repeat(
        self, reading: TestReading, version: SavedTest, lineage: int | None, standing: Standing, reason: str
    ) -> None:
        self._version(reading, lineage, standing, reason, version.simulated, unpacked(reading.judged))

    def _version(
        self,
        reading: TestReading,
        lineage: int | None,
        standing: Standing,
        reason: str,
        simulated: bool,
        test: FaceTest,
    ) -> int:
        number = len(self.before.contents.tests) + len(self.change.tests) + 1
        stated = {"mine": test.mine, "seam": test.seam, "face": test.face, "date": test.date}
        stated |= {"shift": test.shift, "chainage": test.chainage and str(test.chainage)}
        heading = msgspec.json.encode(stated).decode()
        self.change.tests[number] = SavedTest(
            number,
            lineage or number,
            standing,
            now(),
            reason,
            simulated,
            reading.file,
            reading.place,
            heading,
        )
        self.change.readings[number] = msgspec.structs.replace(reading, test=number)
        self._stale = True
        return lineage or number

    def _advance(self, lineage: Lineage, total: float, note: str) -> SavedAdvance:
        number = len(self.before.contents.advances) + len(self.change.advances) + 1
        self.change.advances[number] = SavedAdvance(
            number, lineage.number, now(), round(total, 3), _short(note)
        )
        self._stale = True
        return self.change.advances[number]


def _dropped(
    known: Snapshot, lineages: Sequence[Lineage], file: Judged, outcomes: Sequence[tuple[Outcome, int]]
) -> list[int]:
    """Tests that an earlier file of this name had on these very days, such as one whose shift was edited."""
    found, contents = {number for _, number in outcomes}, known.contents
    days = [test.day for test in file.tests if test.day]
    readings = {
        each.number: contents.readings[each.latest.number]
        for each in lineages
        if each.number not in found and each.in_force and days and file.submission.name
    }
    tests = {
        number: unpacked(reading.judged)
        for number, reading in readings.items()
        if contents.files[reading.file].name == file.submission.name
    }
    faces, first, last = {test.face for test in file.tests}, min(days, default=None), max(days, default=None)
    return [
        number
        for number, test in tests.items()
        if test.face in faces and first and last and test.day and first <= test.day <= last
    ]


def _only(entry: Judged) -> TestReading:
    if len(entry.readings) != 1:
        raise InputError(say("Give one test here. These rows hold {count}.", count=len(entry.readings)))
    return entry.readings[0]


def _metres(metres: float) -> float:
    if not 0 <= metres <= FURTHEST:
        raise InputError(say("An advance is a number of metres from 0 to {most}.", most=FURTHEST))
    return metres


def _given(reason: str) -> str:
    if not reason.strip():
        raise InputError(say("Give the reason. It is kept with the record."))
    return _short(reason)


def _short(text: Text) -> str:
    if len(str(text)) > LONGEST_REASON:
        raise InputError(say("A reason or a note may have {limit} characters at most.", limit=LONGEST_REASON))
    return str(text).strip()
