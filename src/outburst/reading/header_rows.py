"""Finding the header under titles, and joining one that spans several rows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from outburst.catalogue import recognise, understand
from outburst.catalogue.headers import is_unrelated
from outburst.catalogue.indicators import UNITS
from outburst.catalogue.spelling import fold, plain, squash
from outburst.reading.cells import absence, is_figure
from outburst.reading.grid import Merge

Row = Sequence[str | None]
_SQL_TYPE = re.compile(r"(n?(var)?char|decimal|numeric|int|float|double)\(\d+(,\d+)?\)", re.I)


@dataclass(frozen=True)
class Header:
    """The header's first and last row, counted from 0, its names, and the columns with numbers below it.

    ``unused`` are its words that no name took up.
    """

    first: int
    last: int
    names: list[str]
    numeric: list[int]
    unused: Sequence[str] = ()


def find_header(rows: dict[int, Row], merges: Sequence[Merge], expected: Collection[str]) -> Header | None:
    """The header among a sheet's first filled ``rows``. ``expected`` are headers that the user named."""
    places = [at for at, row in rows.items() if not holds_types(row)]
    cells = [rows[at] for at in places]
    figures = [{at for at, cell in enumerate(row) if cell and is_figure(cell)} for row in cells]
    anchor = _likeliest(cells, figures, expected)
    if anchor is None:
        return None
    numeric = _numeric_columns(cells[anchor + 1 :], figures[anchor + 1 :])
    first = last = anchor
    while first > max(0, anchor - 2) and places[first - 1] == places[first] - 1:
        if not _heads(cells[first - 1], cells[first], figures[first - 1]):
            break
        first -= 1
    while last < min(len(cells) - 1, anchor + 2):
        tied = any(merge.top <= places[last] < places[last + 1] <= merge.bottom for merge in merges)
        if not tied and (figures[last + 1] or not _continues(cells[last], cells[last + 1], numeric)):
            break
        last += 1
    lines = [
        _spread(places[at], cells[at], cells[at + 1 : last + 1], merges) for at in range(first, last + 1)
    ]
    names = [joined_name(parts) for parts in zip(*lines, strict=True)]
    unused = [
        part
        for name, parts in zip(names, zip(*lines, strict=True), strict=True)
        for part in parts
        if part and squash(part) not in squash(name) and not _is_unit(part)
    ]
    numeric = _numeric_columns(cells[last + 1 :], figures[last + 1 :])
    return Header(places[first], places[last], names, numeric, list(dict.fromkeys(unused)))


def holds_types(row: Row) -> bool:
    """Whether a row is a database's name for its table, and then its column types."""
    cells = [cell for cell in row if cell]
    return any(map(_SQL_TYPE.fullmatch, cells)) and all(
        re.fullmatch(r"[\w(),]+", cell, re.A) for cell in cells
    )


def names_a_reading(cell: str | None) -> bool:
    """Whether a cell is beyond doubt the header of an indicator."""
    meaning = understand(cell or "")
    return bool(meaning.candidates) or bool(
        meaning.indicator and meaning.indicator.role == "input" and not meaning.tentative
    )


def _words(row: Row) -> set[int]:
    return {
        at
        for at, cell in enumerate(row)
        if cell and not is_figure(cell) and (cell == "#" or not absence(cell))
    }


def _numeric_columns(rows: Sequence[Row], figures: Sequence[set[int]]) -> list[int]:
    return [
        at
        for at in sorted(set().union(*figures))
        if 2 * sum(at in found for found in figures)
        >= sum(bool(row[at] and not absence(row[at] or "")) for row in rows) - 1
    ]


def _likeliest(rows: Sequence[Row], figures: Sequence[set[int]], expected: Collection[str]) -> int | None:
    """The row, above any data, with most known headers and most words over columns of numbers."""
    width = max((sum(cell is not None for cell in row) for row in rows), default=0)
    best, best_merit, covered = None, 0.0, 0
    for at, row in enumerate(rows):
        words = _words(row)
        texts = [row[column] or "" for column in words]
        labels = sum(plain(text).endswith(":") for text in texts)
        readings = sum(names_a_reading(text) or fold(text) in expected for text in texts)
        known = sum(recognise(text) is not None for text in texts)
        if figures[at] and not (readings or labels) and 2 * (len(words) + len(figures[at])) > width:
            if best is not None and 2 * covered > width:
                break
            if len(figures[at]) >= len(words):
                continue
        over_numbers = len(words & set().union(*figures[at + 1 : at + 9]))
        merit = 2 * readings + known + over_numbers + len(words) / 4 - len(figures[at]) - labels
        if words and (best is None or merit > best_merit):
            best, best_merit, covered = at, merit, len(words) + len(figures[at])
    data_above = best is not None and any(len(found) == width > 1 for found in figures[:best])
    return None if data_above and not any(map(names_a_reading, rows[best or 0])) else best


def _is_unit(cell: str) -> bool:
    return squash(cell) in UNITS


def _heads(upper: Row, lower: Row, figures: set[int]) -> bool:
    """Whether ``upper`` is the top of a header, and not a title."""
    words = _words(upper)
    if figures or not words or any(":" in plain(upper[at] or "") for at in words):
        return False
    units = any(_is_unit(lower[at] or "") for at in words)
    repeats = len(set(filter(None, lower))) < len(_words(lower))
    return (
        units
        or (len(words) > 1 and repeats)
        or (len(words) > 1 and any(lower[at] is None or names_a_reading(upper[at]) for at in words))
    )


def _continues(upper: Row, lower: Row, numeric: list[int]) -> bool:
    """Whether ``lower``, which has no numbers, holds units or subheadings, and is not a garbled data row."""
    words = _words(lower)
    if any(_is_unit(lower[at] or "") or names_a_reading(lower[at]) for at in words):
        return [fold(cell or "") for cell in upper] != [fold(cell or "") for cell in lower]
    bracketed = bool(words) and all(re.fullmatch(r"\(.*\)", plain(lower[at] or "")) for at in words)
    symbols = any(upper[at] and understand(lower[at] or "").tentative for at in words if at in numeric)
    return (
        bracketed or (symbols and len(words) > 1) or any(upper[at] is None and at in numeric for at in words)
    )


def _spread(place: int, row: Row, below: Sequence[Row], merges: Sequence[Merge]) -> list[str | None]:
    """A header row with each group's name over all of its columns."""
    spread = list(row)
    for merge in merges:
        if merge.top == place and merge.left < len(row):
            for at in range(merge.left, min(merge.right + 1, len(row))):
                spread[at] = row[merge.left]
    if below and not merges:
        for at in range(1, len(row)):
            if row[at] is None and below[0][at] and below[0][at - 1]:
                spread[at] = spread[at - 1]
    return spread


def joined_name(parts: Sequence[str | None]) -> str:
    """One name from a column's header cells, without a group's name that only hides the indicator."""
    texts = [" ".join(part.split()) for part in dict.fromkeys(parts) if part]
    texts = texts[:1] + [
        f"({text})" if _is_unit(text) and text[0] not in "([（/" else text
        for text in texts[1:]
        if not absence(text)
        and not (_is_unit(text) and squash(text) == squash(understand(texts[0]).unit or ""))
    ]
    for start in range(len(texts)):
        name = " ".join(texts[start:])
        if understand(name).indicator or understand(name).background or is_unrelated(texts[start]):
            return name
        if names_a_reading(texts[start]):
            break
    return " ".join(texts)
