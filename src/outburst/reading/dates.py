"""Dates and times as Chinese and Western systems write them.

A cell is cut into its day and its clock time. Even a million readings hold few different ones of each.
"""

import re
from contextlib import suppress
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from outburst.catalogue import lexicon
from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.language import say
from outburst.reading.grid import distinct, excerpt

Times = NDArray[np.datetime64]
DAY_MS = 86_400_000
_EXCEL_1970 = 25_569
_CLOCK_PART = r"(?:上午|下午|凌晨|早上|中午|晚上)?\s*\d{1,2}\s*[:：时点].*$"
_CLOCK = re.compile(
    r"(?P<half>\D\D)? ?(?P<hour>\d{1,2}) ?[:时点] ?"
    r"(?:(?P<minute>\d{1,2})(?:[:分](?P<second>\d{1,2}(?:[.,]\d+)?)?秒?)?)?"
    r" ?(?P<noon>[ap]\.?m\.?|上午|下午)? ?(?P<utc>z|utc|gmt)? ?"
    r"(?:(?P<sign>[-+])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?)?",
    re.ASCII,
)
_WEEKDAY = lexicon.pattern("date.weekday")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = re.compile(rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b")
_DIGITS_AND_MARKS = re.compile(r"(?:[-0-9/., 年月日号]|st|nd|rd|th)+")
_YEAR_FIRST = re.compile(r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)[日 ]?", re.ASCII)
_ORDERS = ("dmy", "mdy", "ymd")


def parse_times(text: pl.Series, day_first: bool | None = None) -> Times:
    """Times to the millisecond, NaT where blank or unreadable.

    One order of day and month must fit all the cells, unless ``day_first`` gives it. Times with different
    UTC offsets are all given in the first one.

    >>> parse_times(pl.Series(["2003年4月", "31.01.2024 8:00 PM"])).astype(str).tolist()
    ['2003-04-01T00:00:00.000', '2024-01-31T20:00:00.000']
    """
    text = text.cast(pl.String)
    ms = _counted(text.cast(pl.Float64, strict=False).to_numpy())
    if len(left := np.flatnonzero(np.isnan(ms))):
        cell = pl.first()
        cells = text.gather(left).to_frame()
        parts = cells.select(day=cell.str.replace(_CLOCK_PART, ""), clock=cell.str.extract(_CLOCK_PART, 0))
        (days, day_codes), (clocks, clock_codes) = distinct(parts["day"]), distinct(parts["clock"])
        since_midnight, offsets = np.array([_clock(clock) for clock in clocks]).T
        stated = offsets[~np.isnan(offsets)]
        since_midnight -= np.nan_to_num(offsets - (stated[0] if len(stated) else 0))
        ms[left] = _days(days, day_first)[day_codes] * DAY_MS + since_midnight[clock_codes]
    times = np.nan_to_num(ms).round().astype(np.int64).astype("datetime64[ms]")
    times[np.isnan(ms)] = np.datetime64("NaT", "ms")
    return times


def is_date(text: str) -> bool:
    """Whether a cell is a date in some order, with or without a time."""
    day = re.sub(_CLOCK_PART, "", text[:80])
    return any(not np.isnan(_day(day, order)) for order in _ORDERS)


def _counted(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Milliseconds from Excel serials, Unix times and 20240131080000; NaN from other numbers."""
    ms = np.full(len(numbers), np.nan)
    for low, high, zero, step in ((1e4, 8e4, _EXCEL_1970, DAY_MS), (3e8, 4e9, 0, 1000), (3e11, 4e12, 0, 1)):
        inside = (numbers >= low) & (numbers < high)
        ms[inside] = (numbers[inside] - zero) * step
    serial = (numbers < 8e4) & ~np.isnan(ms)
    ms[serial] = (ms[serial] / 1000).round() * 1000  # A serial written to five decimals is good to a second.
    for low, scale in ((1.9e11, 100), (1.9e13, 1)):
        if len(at := np.flatnonzero((numbers >= low) & (numbers < low * 1.16))):
            digits = pl.Series((numbers[at] * scale).astype(np.int64)).cast(pl.String)
            ms[at] = digits.str.to_datetime("%Y%m%d%H%M%S", strict=False).dt.epoch("ms").to_numpy()
    return ms


def _clock(text: str) -> tuple[float, float]:
    """Milliseconds since midnight, and those of the UTC offset if one is stated."""
    if not text:
        return 0, np.nan
    if not (match := _CLOCK.fullmatch(plain(text).casefold())):
        return np.nan, np.nan
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    second = float((match["second"] or "0").replace(",", "."))
    half = match["noon"] or match["half"] or ""
    if half and hour <= 12:
        afternoon = half.startswith(("p", "下午", "晚上")) or (half == "中午" and hour != 11)
        hour = 24 if (half, hour) == ("晚上", 12) else hour % 12 + 12 * afternoon
    if minute > 59 or second >= 61 or (hour, minute, second) > (24, 0, 0):
        return np.nan, np.nan
    offset = 0 if match["utc"] else np.nan
    if match["sign"]:
        offset = int(match["sign"] + "1") * (int(match["hours"]) * 60 + int(match["minutes"] or 0)) * 60_000
    return ((hour * 60 + minute) * 60 + second) * 1000, offset


def _days(texts: list[str], day_first: bool | None) -> NDArray[np.float64]:
    orders = _ORDERS if day_first is None else ("dmy" if day_first else "mdy",)
    readings = np.array([[_day(text, order) for text in texts] for order in orders])
    known = ~np.isnan(readings)
    complete = readings[(known == known.any(axis=0)).all(axis=1)]
    rivals = complete if len(complete) else readings
    clash = np.flatnonzero(known.any(axis=0) & (rivals != rivals[0]).any(axis=0))
    if len(clash):
        raise InputError(
            say(
                'The date "{cell}" does not show which is the day and which the month. Write the dates year '
                "first, as in 2024-01-31.",
                cell=excerpt(texts[clash[0]]),
            )
        )
    return np.asarray(rivals[0])


def _day(text: str, order: str) -> float:
    """Days since 1970, reading the numbers in ``order`` unless the cell shows its own."""
    if usual := _YEAR_FIRST.fullmatch(text):
        return _ordinal(usual.groupdict())
    text = _WEEKDAY.sub("", plain(text[:80]).casefold()).strip(" ,_-")
    month = _MONTH.search(text)
    digits = _MONTH.sub(" ", text).removesuffix("t")
    if not _DIGITS_AND_MARKS.fullmatch(digits):
        return np.nan
    parts = re.findall(r"\d+", digits)
    if month and len(parts) in (1, 2):
        year, day = parts[-1], parts[0] if len(parts) == 2 else "1"
        parts, order = [year, str(_MONTHS.index(month[1]) + 1), day], "ymd"
        if len(day) == 4:
            parts.reverse()
    elif len(parts) == 1 and len(parts[0]) in (4, 6, 8):
        parts = [part for part in (parts[0][:4], parts[0][4:6], parts[0][6:]) if part]
    if not parts or len(parts) > 3:
        return np.nan
    if len(parts[0]) == 4 or "年" in text:
        parts, order = [*parts, "1", "1"][:3], "ymd"
    elif len(parts) == 2 and len(parts[1]) == 4 and "." not in text:
        parts, order = ["1", *parts], "dmy"
    elif text.count(".") == 2 and len(parts[-1]) == 4 and order == "mdy":
        order = "dmy"  # Points are only ever written with the day first.
    return _ordinal(dict(zip(order, parts, strict=True))) if len(parts) == 3 else np.nan


def _ordinal(parts: dict[str, str]) -> float:
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if year < 69 else 1900
    with suppress(ValueError, OverflowError):
        if 1900 <= year < 2200:
            return (date(year, int(parts["m"]), int(parts["d"])) - date(1970, 1, 1)).days
    return np.nan
