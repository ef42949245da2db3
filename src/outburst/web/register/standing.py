"""Which version of each test stands, and the ledger of those that do."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import takewhile

import msgspec

from outburst.cycles.ledger import Ledger, keep_ledger
from outburst.cycles.naming import face_name
from outburst.cycles.progress import FaceState, LedgerLine
from outburst.cycles.records import FaceTest, Note
from outburst.language import say
from outburst.rules import Rulebook
from outburst.web.refusals import RefusalError
from outburst.web.register.judgements import unpacked
from outburst.workspace.face_tests import SavedAdvance, SavedContents, SavedTest

_DISPUTED = Note(
    "disputed", say("An imported file gives this test differently. Say which is right, on the test's page.")
)
_IN_THE_FUTURE = Note(
    "future_date", say("This test is dated after the day on which it was saved. Correct it.")
)
# A night shift may bear the next day's date.
_AHEAD = timedelta(days=1)


@dataclass
class Lineage:
    """One test: every version of it, the earliest first, and every advance recorded after it."""

    versions: list[SavedTest] = field(default_factory=list)
    advances: list[SavedAdvance] = field(default_factory=list)

    @property
    def number(self) -> int:
        return self.versions[0].number

    @property
    def latest(self) -> SavedTest:
        """The last version that somebody stood by, or its withdrawal."""
        return next(each for each in reversed(self.versions) if each.standing != "disputed")

    @property
    def rivals(self) -> list[SavedTest]:
        """Imported versions that differ from it, and are not yet settled."""
        return list(takewhile(lambda each: each.standing == "disputed", reversed(self.versions)))[::-1]

    @property
    def in_force(self) -> list[SavedTest]:
        return [each for each in (self.latest, *self.rivals) if each.standing != "withdrawn"]


def lineages_of(contents: SavedContents) -> dict[int, Lineage]:
    found: dict[int, Lineage] = defaultdict(Lineage)
    for version in contents.tests.values():
        found[version.lineage].versions.append(version)
    for advance in contents.advances.values():
        found[advance.lineage].advances.append(advance)
    return dict(found)


@dataclass(frozen=True)
class Board:
    """The ledger of the real tests, or of the simulated ones."""

    ledger: Ledger
    saved: dict[FaceTest, SavedTest]

    @cached_property
    def places(self) -> dict[int, tuple[FaceState, int]]:
        """Each version's face, and its place among the face's lines."""
        return {
            self.saved[line.test].number: (face, at)
            for face in self.ledger.faces
            for at, line in enumerate(face.lines)
        }

    def face_by_face(self) -> "Board":
        """With each face's tests together, in the order in which they were made."""
        lines = [line for face in self.ledger.faces for line in face.lines]
        return Board(replace(self.ledger, lines=lines), self.saved)

    def number(self, line: LedgerLine) -> int:
        return self.saved[line.test].lineage

    def changed(self, line: LedgerLine) -> bool:
        """Whether its decision is no longer the one that it was saved with."""
        saved = self.saved[line.test]
        return (saved.owed, saved.allowed_advance) != (line.owed, line.allowed_advance)


class Snapshot:
    """The workspace's tests at one revision. It is never changed."""

    def __init__(self, contents: SavedContents, rules: Rulebook) -> None:
        self.contents, self.rules = contents, rules
        self.lineages = lineages_of(contents)
        self._boards: dict[bool, Board] = {}

    def lineage(self, number: int) -> Lineage:
        """``number`` is that of any version."""
        if number not in self.contents.tests:
            raise RefusalError(404, say("The workspace has no test with the number {number}.", number=number))
        return self.lineages[self.contents.tests[number].lineage]

    def place(self, number: int) -> tuple[Board, FaceState, int] | None:
        """A test has none if it is withdrawn, repeats another, or is a line of the advance report."""
        lineage = self.lineage(number)
        board = self.board(lineage.latest.simulated)
        found = (board.places[each.number] for each in lineage.in_force if each.number in board.places)
        return next(((board, *place) for place in found), None)

    def place_or_refuse(self, number: int) -> tuple[Board, FaceState, int]:
        if (place := self.place(number)) is None:
            raise RefusalError(404, say("Test {number} is withdrawn, or counts with another.", number=number))
        return place

    def face_alone(self, number: int) -> Board:
        board, face, _ = self.place_or_refuse(number)
        return Board(replace(board.ledger, faces=[face], lines=face.lines), board.saved)

    def withdrawn_from(self, face: FaceState, board: Board) -> list[int]:
        simulated, name = board.saved[face.last.test].simulated, face_name(face.name or "")
        return [
            each.number
            for each in self.lineages.values()
            if not each.in_force and each.latest.simulated == simulated
            if face_name(msgspec.json.decode(each.latest.heading)["face"] or "") == name
        ]

    def board(self, simulated: bool = False) -> Board:
        simulated = bool(simulated)
        if simulated not in self._boards:
            saved = {
                self._as_it_counts(version, lineage): version
                for lineage in self.lineages.values()
                if lineage.latest.simulated == simulated
                for version in lineage.in_force
            }
            ordered = sorted(saved, key=lambda test: self._order(test, saved[test]))
            self._boards[simulated] = Board(keep_ledger(ordered, self.rules), saved)
        return self._boards[simulated]

    def _as_it_counts(self, version: SavedTest, lineage: Lineage) -> FaceTest:
        reading = self.contents.readings[version.number]
        test = unpacked(reading.judged)
        test.series = "entered" if self._entered_alone(reading.file) else f"file {reading.file}"
        if lineage.advances:
            test.advance = max(test.advance or 0, lineage.advances[-1].total)
        if test.day and test.day > datetime.fromisoformat(version.saved_at).date() + _AHEAD:
            test = test.held_by(_IN_THE_FUTURE)
        return test.held_by(_DISPUTED) if lineage.rivals else test

    def _entered_alone(self, file: int) -> bool:
        return self.contents.files[file].name is None and self.contents.files[file].test_count == 1

    def _order(self, test: FaceTest, version: SavedTest) -> tuple[int, date, int]:
        """A file's tests keep its order. Those entered one by one are one list, by date and as entered."""
        reading = self.contents.readings[version.number]
        if self._entered_alone(reading.file):
            return 0, test.day or date.max, version.lineage
        return reading.file, date.min, reading.place
