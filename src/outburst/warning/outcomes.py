"""The book as records to learn from: each advance and each outburst, with what was known before it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.records.entries import Entry, FaceTest
from outburst.warning.inputs import Known
from outburst.warning.moments import Moment, begun_from
from outburst.warning.warner import Warner

# Ours: a test this long before an outburst says nothing of the ground that burst.
LONGEST_WAIT = timedelta(days=30)


@dataclass(frozen=True)
class Outcome:
    """What followed a test: an outburst of so many ``tonnes``, or 0 for a quiet advance."""

    warner: Warner
    face: FaceState
    line: LedgerLine
    tonnes: float

    @cached_property
    def moment(self) -> Moment:
        return self.warner.moments.of_test(self.face, self.line)

    @cached_property
    def known(self) -> Known:
        return self.warner.known(self.moment)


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
        return len({each.face for each in self.rows})

    @property
    def entered_late(self) -> int:
        return sum(each.warner.moments.entered_late(each.line) for each in self.rows)


def outcomes_of(warner: Warner, latest: int | None = None) -> Outcomes:
    """Every outburst, and the quiet advances: all of them, or only the ``latest`` so many."""
    rows: list[Outcome] = []
    left_out: list[Entry] = []
    for face in warner.ledger.faces:
        tonnes = dict.fromkeys(_advanced_on(face), 0.0)
        for outburst in (each for each in face.entries if each.circumstances.get("outburst")):
            before, doubtful = _tests_around(warner, face, outburst)
            tonnes = {line: each for line, each in tonnes.items() if each or line not in doubtful}
            if before and 0 < (thrown := outburst.worst("intensity") or 0) < math.inf:
                tonnes[before] = max(thrown, tonnes.get(before, 0))
            else:
                left_out.append(outburst)
        rows += [Outcome(warner, face, line, tonnes[line]) for line in face.lines if line in tonnes]
    if latest:
        quiet = (each.line for each in rows if not each.tonnes)
        kept = set(sorted(quiet, key=lambda line: line.test.occasion.day or date.min)[-latest:])
        rows = [each for each in rows if each.tonnes or each.line in kept]
    return Outcomes(rows, left_out)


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
