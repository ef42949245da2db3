"""The book as records to learn from: each advance and each outburst, with what was known before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.records.entries import Entry, FaceTest
from outburst.warning.inputs import Known
from outburst.warning.moments import Moment, begun_from
from outburst.warning.warner import Warner

# Ours: a test this long before an outburst says nothing of the ground that burst.
LONGEST_WAIT = timedelta(days=30)


class Outcome(NamedTuple):
    """What followed a ``moment``: an outburst of so many ``tonnes``, or 0 for a quiet advance."""

    moment: Moment
    known: Known
    tonnes: float


@dataclass(frozen=True)
class Outcomes:
    """``left_out`` are the outbursts that have no tonnage, or that no test is known to have come before."""

    rows: list[Outcome]
    left_out: list[Entry]

    @property
    def outbursts(self) -> int:
        return sum(each.tonnes > 0 for each in self.rows)

    @property
    def faces(self) -> int:
        return len({each.moment.face for each in self.rows})

    @property
    def entered_late(self) -> int:
        return sum(each.moment.entered_late for each in self.rows)


def outcomes_of(warner: Warner, latest: int | None = None) -> Outcomes:
    """Every outburst, and the quiet advances: all of them, or only the ``latest`` so many."""
    quiet: list[tuple[FaceState, LedgerLine]] = []
    found: list[tuple[Moment, float]] = []
    left_out: list[Entry] = []
    for face in warner.ledger.faces:
        sizes: dict[LedgerLine, float] = {}
        in_doubt: set[LedgerLine] = set()
        for outburst in (each for each in face.entries if each.circumstances.get("outburst")):
            before, doubtful = _tests_around(warner, face, outburst)
            in_doubt.update(doubtful)
            tonnes = outburst.worst("intensity")
            if before and tonnes and tonnes < float("inf"):
                sizes[before] = max(tonnes, sizes.get(before, 0))
            else:
                left_out.append(outburst)
        found += [(warner.moments.of_test(face, line), tonnes) for line, tonnes in sizes.items()]
        quiet += [(face, line) for line in _advanced_on(face) if line not in in_doubt]
    if latest:
        quiet = sorted(quiet, key=lambda pair: pair[1].test.occasion.day or date.min)[-latest:]
    found += [(warner.moments.of_test(face, line), 0.0) for face, line in quiet]
    places = {face: place for place, face in enumerate(warner.ledger.faces)}
    found.sort(key=lambda pair: (places[pair[0].face], pair[0].at or datetime.min))
    return Outcomes([Outcome(moment, warner.known(moment), tonnes) for moment, tonnes in found], left_out)


def _advanced_on(face: FaceState) -> Iterator[LedgerLine]:
    """The tests after which the face moved on to another. The latest has no outcome yet."""
    for line, _ in pairwise(face.lines):
        went_on = line.driven if line.driven is not None else line.allowed_advance
        if went_on and isinstance(line.test, FaceTest):
            yield line


def _tests_around(
    warner: Warner, face: FaceState, outburst: Entry
) -> tuple[LedgerLine | None, list[LedgerLine]]:
    """The last test that surely came before an outburst, and all the tests that it may have followed."""
    begun, day = begun_from(outburst.occasion), outburst.occasion.day
    tests = [line for line in face.lines if isinstance(line.test, FaceTest)]
    if begun is None or day is None:
        return None, tests
    doubtful: list[LedgerLine] = []
    for line in reversed(tests):
        if (line.test.occasion.day or day) <= day:
            doubtful.append(line)
            at = warner.moments.of_test(face, line).at
            if at and at <= begun and line.test is not outburst:
                recent = begun - at <= LONGEST_WAIT
                return line if recent else None, doubtful
    return None, doubtful
