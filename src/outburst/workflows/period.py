"""What was done at each face between two days, counted from the ledger."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from outburst.cycles.evidence import greatest_readings
from outburst.cycles.ledger import Ledger
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.errors import InputError
from outburst.language import say
from outburst.records.entries import Advance, Entry, FaceTest
from outburst.rules.verdicts import ROUNDING


class Period(NamedTuple):
    """Both days are in it."""

    first: date
    last: date

    def holds(self, entry: Entry) -> bool:
        return entry.occasion.day is not None and self.first <= entry.occasion.day <= self.last


@dataclass(frozen=True)
class FaceTally:
    """``kinds`` counts tests and sets of measures. ``greatest`` has each indicator's greatest reading.

    A cycle is ``driven`` if any advance is recorded after its test, and ``kept`` its lead if that advance was
    allowed. ``least_lead`` is the least ground that was left ahead within a test's holes, in the local cycle.
    """

    face: FaceState
    lines: list[LedgerLine]
    kinds: Counter[str | None]
    greatest: dict[str, float]
    exceedances: int
    precursors: int
    outbursts: int
    metres: float
    driven: int
    kept: int
    least_lead: float | None
    overruns: list[float]
    active: bool

    @property
    def tests(self) -> int:
        return self.kinds.total() - self.kinds["measures"]


def tallies(ledger: Ledger, period: Period) -> list[FaceTally]:
    """A closed face is left out unless something was recorded there in the period."""
    if period.first > period.last:
        raise InputError(say("The period ends before it begins."))
    counted = (_tally(face, period, ledger.book.issued) for face in ledger.faces)
    return [each for each in counted if each.active or not (each.face.declared and each.face.declared.closed)]


def undated(faces: list[FaceState]) -> int:
    """The entries that belong to no period."""
    return sum(entry.occasion.day is None for face in faces for entry in face.entries)


def _tally(face: FaceState, period: Period, issued: Mapping[int, float]) -> FaceTally:
    entries = [entry for entry in face.entries if period.holds(entry)]
    lines = [line for line in face.lines if period.holds(line.test)]
    greatest: dict[str, float] = {}
    for line in lines:
        for key, value in greatest_readings(line.test).items():
            greatest[key] = max(value, greatest.get(key, value))
    driven = [line for line in lines if line.driven]
    return FaceTally(
        face=face,
        lines=lines,
        kinds=Counter(line.test.kind for line in _each_once(lines)),
        greatest=greatest,
        exceedances=len(_each_once([line for line in lines if _reaches_a_limit(line)])),
        precursors=_telling_of(entries, "precursors"),
        outbursts=_telling_of(entries, "outburst"),
        metres=round(sum(metres for entry, metres in _advances(face) if period.holds(entry)), 3),
        driven=len(driven),
        kept=sum(_was_allowed(line, issued.get(line.test.number, 0.0)) for line in driven),
        least_lead=min(_leads_left(driven), default=None),
        overruns=[line.overrun for line in lines if line.overrun],
        active=bool(entries),
    )


def _each_once(lines: list[LedgerLine]) -> list[LedgerLine]:
    """A test that a file gives differently has a line for each version until that is settled."""
    return list({line.test.number or line.test: line for line in lines}.values())


def _was_allowed(line: LedgerLine, issued: float) -> bool:
    """A form that was issued stands, whatever has become known since."""
    return not line.overrun and (line.driven or 0) <= max(line.allowed_advance, issued) + ROUNDING


def _reaches_a_limit(line: LedgerLine) -> bool:
    readings = line.judgement.greatest.values()
    return isinstance(line.test, FaceTest) and any(value >= limit - ROUNDING for value, limit in readings)


def _telling_of(entries: list[Entry], circumstance: str) -> int:
    """The answer that an entry's words happened is one event with that entry."""
    told = (entry for entry in entries if entry.circumstances.get(circumstance))
    return len({getattr(entry, "about", None) or entry.number or entry for entry in told})


def _advances(face: FaceState) -> Iterator[tuple[Entry, float]]:
    """Lines of an advance report count on their own days. The rest of a cycle's counts on its test's."""
    driven = {line.test: line.driven or 0.0 for line in face.lines}
    reported = 0.0
    for entry in reversed(face.entries):
        if isinstance(entry, Advance):
            reported += entry.metres
            yield entry, entry.metres
        elif entry in driven:
            yield entry, max(driven[entry] - reported, 0.0)
            reported = 0.0


def _leads_left(driven: list[LedgerLine]) -> Iterator[float]:
    """A face that is only verified goes beyond its holes by right (Art. 73)."""
    for line in driven:
        reach, metres = line.coverage.reach, line.driven or 0
        if reach is not None and isinstance(line.test, FaceTest) and line.allowed_advance <= reach:
            yield round(reach - metres, 2)
