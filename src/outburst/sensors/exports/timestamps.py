"""When each row of a monitoring export was read."""

import re
from contextlib import suppress
from datetime import datetime
from functools import reduce
from operator import add

import numpy as np
import polars as pl

from outburst.arrays import Floats
from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.language import Setting, say
from outburst.reading.dates import DAY_MS, is_date, parse_times
from outburst.reading.layout import Body
from outburst.reading.numbers import parse_numbers
from outburst.sensors.exports.names import STATISTICS, Measurand, quantity_of

_TIME_WORD = re.compile(r"时间|时刻|日期|time|date|datum|zeit|epoch|elapsed|^ts?$")
_END = re.compile(r"结束|截止|终止|(?<![a-z])end")
_DURATION = re.compile(r"时长|累计|持续|duration")
_CLOCK = re.compile(r"\d{1,2} ?[:时] ?\d")
_CLOCK_ALONE = re.compile(r"([上下]午)? ?\d{1,2}[:时]\d.{0,16}")
_USUAL_YEARS = datetime(1970, 1, 1), datetime(2100, 1, 1)
_PARTS = (
    "year|yyyy|yr|年份?",
    "month|mon|月份?",
    "day|日",
    "hours?|hr|hh|小?时",
    "minutes?|min|分钟?",
    "seconds?|sec|ss|秒",
)
_ONLY_TIME = re.compile(
    r"(时间戳?|时刻|日期|time ?(stamp)?|date( ?time)?|datum|zeit|epoch|elapsed|^ts?)( ?\(.*\))?$"
)
_ELAPSED = {
    re.compile(rf"(?:(?:time|elapsed|时间|t)[ _/(]+(?:{short})|(?:\w+[ _/(]+)?(?:{long}))\)?"): ms
    for short, long, ms in (
        ("s|秒", "sec|seconds", 1e3),
        ("min|分|分钟", "minutes", 6e4),
        ("h|小时", "hours", 3.6e6),
    )
}


class Timestamps:
    """Settles on the columns once, then reads batch after batch in milliseconds, with NaN where it cannot.

    ``dated`` times count from 1970. The others are times of day, or the time elapsed.
    """

    def __init__(self, body: Body, mapped: list[int], day_first: bool | None) -> None:
        self._day_first, self._last_cell, self._last = day_first, "", np.nan
        headers = [plain(header).casefold() for header in body.headers]
        candidates = mapped or [at for at, header in enumerate(headers) if not _is_statistic(header)]
        # A five-minute record is known only at its end.
        candidates.sort(key=lambda at: not _END.search(headers[at]))
        forms: dict[str, int] = {}
        for at in candidates:
            forms.setdefault(_form(body.columns[at], bool(mapped or _names_a_time(headers[at]))), at)
        forms.pop("", None)
        elapsed = _elapsed_columns(headers, candidates)
        self._parts = [] if mapped or "moment" in forms else _usable_parts(_part_columns(headers), forms)
        self.columns = [at for at, _ in self._parts] or _whole_columns(forms)
        self._ms_a_unit = 0.0
        if not self.columns and elapsed:
            first = next(iter(elapsed))
            self.columns, self._ms_a_unit = [first], elapsed[first]
        self.dated = "day" in forms or "moment" in forms or any(mark == "-" for _, mark in self._parts)
        self.days_only = self.columns == [forms.get("day")] and not _starts_with_clock(
            body.columns[forms["day"]]
        )
        # Every column that tells a time, whether or not it times the rows.
        self.reserved = [*self.columns, *_other_times(headers, body), *elapsed, *forms.values()]

    def read(self, body: Body) -> Floats:
        cells = self._joined_parts(body) if self._parts else body.columns[self.columns[0]]
        if self._ms_a_unit:
            return np.rint(parse_numbers(cells).high * self._ms_a_unit)
        if not self.dated:
            return self._past_midnight(_milliseconds("1970-01-01 " + cells, None))
        if len(self.columns) == 2 and not self._parts:
            # A date is often written on its first row only.
            days = cells.str.replace(r"[ T]0?0:00(:00)?$", "").forward_fill()
            cells = days + " " + body.columns[self.columns[1]]
        # The last good cell goes first, so that every batch is read with the same UTC offset.
        cells = pl.concat([pl.Series([self._last_cell or None], dtype=pl.String), cells])
        times = self._parse(cells, body)
        if self._last_cell and np.isfinite(times[0]):
            times = times + (self._last - times[0])
        if len(good := np.flatnonzero(np.isfinite(times))):
            self._last_cell, self._last = cells[int(good[-1])], times[good[-1]]
        return times[1:]

    def _joined_parts(self, body: Body) -> pl.Series:
        pieces = [
            body.columns[at].str.replace(r"(\.0|[ T]0?0:00(:00)?)$", "").str.zfill(2) + mark
            for at, mark in self._parts
        ]
        return reduce(add, pieces)

    def _parse(self, cells: pl.Series, body: Body) -> Floats:
        with suppress(InputError):
            return _milliseconds(cells, self._day_first)
        if not self._last_cell:
            raise InputError(
                say(
                    '{where}: dates such as "{cell}" do not show which is the day and which the '
                    "month. Use {setting} or {second}, or write the year first.",
                    where=body.origin.whole(),
                    cell=cells.drop_nulls()[0],
                    setting=Setting("day_first"),
                    second=Setting("month_first"),
                )
            )
        # Later batches are read in the order that carries on from the last.
        ways = [_milliseconds(cells, day_first) for day_first in (True, False)]
        return min(ways, key=lambda times: np.nan_to_num(np.abs(times - self._last), nan=1e15).sum())

    def _past_midnight(self, times: Floats) -> Floats:
        if (good := np.isfinite(times)).any():
            start = times[good][0] if np.isnan(self._last) else self._last
            times[good] = np.rint(np.unwrap(np.r_[start, times[good]], period=DAY_MS)[1:])
            self._last = times[good][-1]
        return times


def _milliseconds(cells: pl.Series, day_first: bool | None) -> Floats:
    # The commonest spelling is read in bulk.
    times = cells.str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="ms", strict=False, cache=False)
    if times.null_count() == cells.null_count() and times.is_between(*_USUAL_YEARS).all():
        return times.cast(pl.Float64).to_numpy(writable=True)
    return np.asarray((parse_times(cells, day_first) - np.datetime64(0, "ms")) / np.timedelta64(1, "ms"))


def _elapsed_columns(headers: list[str], candidates: list[int]) -> dict[int, float]:
    """Columns such as "time (s)", each with the milliseconds in its unit."""
    return {at: ms for at in candidates for unit, ms in _ELAPSED.items() if unit.fullmatch(headers[at])}


def _whole_columns(forms: dict[str, int]) -> list[int]:
    """A date beside a time of day; or else a column with both; or else whichever of the two there is."""
    apart = [forms[form] for form in ("day", "clock") if form in forms]
    return [forms["moment"]] if len(apart) < 2 and "moment" in forms else apart


def _part_columns(headers: list[str]) -> list[int | None]:
    """The columns of the year, the month and so on, down to the second."""
    return [
        next((at for at, header in enumerate(headers) if re.fullmatch(part, header)), None) for part in _PARTS
    ]


def _other_times(headers: list[str], body: Body) -> list[int]:
    """Columns that hold times or are named so. "Real-time CH4" has a word for time, but does neither."""
    found = []
    for at, (header, column) in enumerate(zip(headers, body.columns, strict=True)):
        named = _ONLY_TIME.search(header) and not _holds_readings(column, header)
        if not _DURATION.search(header) and (named or _form(column, False)):
            found.append(at)
    return found


def _starts_with_clock(column: pl.Series) -> bool:
    return any(_CLOCK.search(cell) for cell in column.drop_nulls().head(1))


def _usable_parts(parts: list[int | None], forms: dict[str, int]) -> list[tuple[int, str]]:
    """Where the year, the hour and so on have a column each: the columns, and the mark after each."""
    date, clock = ([at for at in each if at is not None] for each in (parts[:3], parts[3:]))
    split_date, split_clock = len(date) == 3, None not in parts[3:5]
    date = date if split_date else [forms["day"]] if "day" in forms else []
    clock = clock if split_clock else [forms["clock"]] if "clock" in forms else []
    if not clock or not (split_date or split_clock):
        return []
    marks = ["-", "-", " "][3 - len(date) :] + [":", ":", ""][3 - len(clock) :]
    return list(zip([*date, *clock], marks, strict=True))


def _names_a_time(header: str) -> bool:
    return bool(_TIME_WORD.search(header)) and quantity_of(header) is not Measurand.METHANE


def _holds_readings(column: pl.Series, header: str) -> bool:
    """Numbers under a header such as "CH4 real time", or "T"."""
    bare = _ONLY_TIME.fullmatch(header) and header != "t"
    return not bare and bool(column.head(30).str.contains(r"^\d{1,4}([.,]\d+)?%?$").any())


def _is_statistic(header: str) -> bool:
    """The time of the maximum, for one, is not the time of the record."""
    return any(each.search(header) for each in (*STATISTICS[:2], _DURATION)) or "最小" in header


def _form(column: pl.Series, named: bool) -> str:
    """Whether most cells are a ``moment``, a ``day`` or a ``clock``. Bare numbers must be ``named`` so."""
    cells = column.drop_nulls().head(30)
    numbers = cells.cast(pl.Float64, strict=False).drop_nulls()
    if 2 * len(numbers) > len(cells):
        if not named or numbers.min() < 2e4 or numbers.max() > 3e13:  # type: ignore[operator]
            return ""
        return "day" if numbers.max() < 3e7 and (numbers % 1 == 0).all() else "moment"  # type: ignore[operator]
    texts = [plain(cell) for cell in cells]
    if 2 * sum(bool(_CLOCK_ALONE.fullmatch(text)) for text in texts) > len(texts):
        return "clock"
    if 2 * sum(len(text) > 5 and is_date(text) for text in texts) > len(texts):
        timed = any(_CLOCK.search(text) and not re.search(r"[ T]0?0:00(:00)?$", text) for text in texts)
        return "moment" if timed else "day"
    return ""
