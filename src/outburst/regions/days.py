"""The day of each row of a sheet. It is NaT where that is not known, and then clears no ground."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.reading import Table
from outburst.reading.dates import parse_times
from outburst.reading.grid import excerpt

Days = NDArray[np.datetime64]
NO_DAY = np.datetime64("NaT", "D")


def first_days(table: Table, stated: str | None = None) -> Days:
    """Of several dates in a row, the earliest counts. ``stated`` is for the rows that have none."""
    days = np.full(len(table), NO_DAY if stated is None else _read_day(stated))
    if not (columns := table.find_all("date")):
        return days
    written = np.logical_or.reduce([column.text.is_not_null().to_numpy() for column in columns])
    try:
        earliest = np.minimum.reduce([column.times().astype("datetime64[D]") for column in columns])
    except InputError:  # ``ambiguous_dates`` says why.
        earliest = np.full(len(table), NO_DAY)
    return np.where(written, earliest, days)


def last_days(table: Table) -> Days:
    """A date given as a month or a year is read as its first day, and may be any."""
    days = last = first_days(table)
    for period in (days.astype("datetime64[M]"), days.astype("datetime64[Y]")):
        last = np.where(period == days, (period + 1).astype("datetime64[D]") - 1, last)
    return last


def names_a_day(written: str) -> bool:
    """In three parts, in eight digits, or as a spreadsheet's serial number of five.

    >>> list(map(names_a_day, ["2019年8月1日", "1 Aug 2019", "20190801", "43678", "2019-08", "Aug 2019"]))
    [True, True, True, True, False, False]
    """
    parts = re.findall(r"\d+|[A-Za-z]{3,}", written)
    return len(parts) >= 3 or any(each.isdecimal() and len(each) in (5, 8) for each in parts)


def ambiguous_dates(table: Table) -> list[Finding]:
    findings = []
    for column in table.find_all("date"):
        try:
            column.times()
        except InputError as error:
            findings.append(Finding("ambiguous_dates", error.message, column=column.header))
    return findings


def _read_day(text: str) -> np.datetime64:
    day: np.datetime64 = parse_times(pl.Series([text]))[0].astype("datetime64[D]")
    if np.isnat(day):
        raise InputError(say('"{text}" is not a date. Write it as in 2024-01-31.', text=excerpt(text)))
    return day
