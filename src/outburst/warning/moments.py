"""A face at a moment, with only what was known of it by then.

A test that was saved on time is taken with the book as it then stood, so no later record can change its
forecast. One that was entered long afterwards had no such book, and is taken with the records that are
dated before it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from outburst.cycles.ledger import Book
from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.naming import face_name
from outburst.cycles.shifts import shift_hour
from outburst.cycles.terms import design_for
from outburst.records.chainages import Chainage
from outburst.records.entries import Entry, FaceTest, Occasion
from outburst.records.regional_checks import RegionalCheck
from outburst.rules.design import FaceDesign, Geology

DAY, SHIFT = timedelta(days=1), timedelta(hours=8)
# A test counts as saved on time up to this long after its day.
ON_TIME = timedelta(days=2)
_LAST_DAY = date.max - 2 * DAY


class Saving(NamedTuple):
    """One version of a record, with the number and time of its change. A withdrawal has no ``record``."""

    record: Any
    change: int
    at: datetime


@dataclass(frozen=True)
class Savings:
    """The versions of a workspace's records, by their numbers, the earliest first. Files have none."""

    first_of: Callable[[int], Saving | None] = lambda number: None
    faces: Mapping[int, Sequence[Saving]] = field(default_factory=dict)
    checks: Mapping[int, Sequence[Saving]] = field(default_factory=dict)


class Moment(NamedTuple):
    """``at`` is ``None`` for a test that has no date and was never saved: nothing is known to precede it."""

    face: FaceState
    at: datetime | None
    chainage: Chainage | None
    test: Entry | None
    geology: Sequence[Geology]
    checks: Sequence[RegionalCheck]
    sensors: Sequence[str]


class Moments:
    def __init__(self, book: Book, savings: Savings) -> None:
        self._book, self._savings = book, savings

    def present(self, face: FaceState, now: datetime) -> Moment:
        design, line = face.terms.design, latest_test(face.lines)
        test = line.test if line else None
        return Moment(
            face, now, face.chainage, test, design.geology or (), self._book.checks, design.sensors or ()
        )

    def of_test(self, face: FaceState, line: LedgerLine) -> Moment:
        saved = self._savings.first_of(line.test.number)
        on_time = saved if saved and _is_on_time(saved) else None
        test = on_time.record if on_time else line.test
        at = _earliest(over_by(test.occasion, face.terms.design), saved and saved.at)
        change = on_time.change if on_time else None
        versions = _until(self._savings.faces.get(face.declared.number, ()), change) if face.declared else []
        design = face.terms.design
        if on_time:
            declared = versions[-1].record if versions else None
            design = design_for(face_name(face.name or ""), line.terms.rules.faces, declared)
        geology = [each for each in design.geology or () if _by(at, each.date, _first_saved(each, versions))]
        return Moment(
            face,
            at,
            test.occasion.chainage,
            test,
            geology,
            list(self._checks(at, change)),
            design.sensors or (),
        )

    def entered_late(self, line: LedgerLine) -> bool:
        saved = self._savings.first_of(line.test.number)
        return bool(saved and not _is_on_time(saved))

    def _checks(self, at: datetime | None, change: int | None) -> Iterator[RegionalCheck]:
        saved = (known[-1] for each in self._savings.checks.values() if (known := _until(each, change)))
        pairs = [(each.record, each.at) for each in saved if each.record]
        for check, saved_at in (
            pairs if self._savings.checks else ((each, None) for each in self._book.checks)
        ):
            if _by(at, check.last_day or check.day, saved_at):
                yield check


def latest_test(lines: Sequence[LedgerLine]) -> LedgerLine | None:
    """Measures have no readings."""
    return next((line for line in reversed(lines) if isinstance(line.test, FaceTest)), None)


def begun_from(occasion: Occasion) -> datetime | None:
    """The earliest that something can have happened: at its hour, or else as its day began."""
    if occasion.day is None:
        return None
    return datetime.combine(min(occasion.day, _LAST_DAY), time()) + timedelta(hours=occasion.hour or 0)


def over_by(occasion: Occasion, design: FaceDesign) -> datetime | None:
    """The latest that it can have happened: at its hour, or else as its shift or its day ended."""
    begun = begun_from(occasion)
    if begun is None or occasion.hour is not None:
        return begun
    # A mine that orders its shifts in its own way may not keep the usual hours either.
    hour = None if design.shifts else shift_hour(occasion.shift or "")
    return begun + (DAY if hour is None else timedelta(hours=hour) + SHIFT)


def end_of(day: date) -> datetime:
    return datetime.combine(min(day, _LAST_DAY), time()) + DAY


def _is_on_time(saved: Saving) -> bool:
    day = saved.record.occasion.day
    return day is None or saved.at.date() - day <= ON_TIME


def _until(versions: Sequence[Saving], change: int | None) -> list[Saving]:
    return [each for each in versions if change is None or each.change <= change]


def _first_saved(geology: Geology, versions: Sequence[Saving]) -> datetime | None:
    return next((each.at for each in versions if geology in (each.record.design.geology or ())), None)


def _by(at: datetime | None, day: date | None, saved_at: datetime | None) -> bool:
    """A record is known once its own day is over, or once it is saved."""
    known = _earliest(end_of(day) if day else None, saved_at)
    return bool(at and known and known <= at)


def _earliest(*moments: datetime | None) -> datetime | None:
    return min(filter(None, moments), default=None)
