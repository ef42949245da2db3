"""From the cells of a sheet to its headers and its data rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from outburst.arrays import Ints, Mask
from outburst.catalogue import recognise
from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.reading.grid import Grid, Origin, letter_of
from outburst.reading.header_rows import Header, Row, find_header, names_a_reading
from outburst.reading.ragged import shifted_rows
from outburst.reading.skipped import skip_rows

HEAD_ROWS = 100


class NoTableError(InputError):
    """A sheet holds nothing, or only a title or a header."""


@dataclass
class Body:
    """The data rows under their headers.

    ``shifted`` marks rows whose cells may be in the wrong columns, and ``remarks`` is the text of titles and
    footnotes.
    """

    origin: Origin
    headers: list[str]
    letters: list[str]
    columns: list[pl.Series]
    rows: Ints
    findings: list[Finding] = field(default_factory=list)
    shifted: Mask | None = None
    typed: bool = True
    has_readings: bool = True
    remarks: str = ""


def lay_out(grid: Grid, expected: Collection[str] = ()) -> Body:
    """Find the header and the data rows, and report every other row."""
    header, head, lead = _top(grid, expected)
    kept = lead.is_not_null().to_numpy().copy()
    findings = _report_top(header, np.flatnonzero(kept[: header.first]))
    kept[: header.last + 1] = False
    kept[header.last + 1 :][:1] &= not _is_underline(head.get(header.last + 1, ()), header)
    filled = kept.copy()
    findings += skip_rows(grid, header, head, lead, kept)
    at = np.flatnonzero(kept)
    if not len(at):
        raise NoTableError(
            say("{where} has a header, but no rows of data below it.", where=grid.origin.whole())
        )
    if len(blank := np.flatnonzero(~filled[header.last + 1 : at[-1]])):
        findings.append(Finding("blank_rows", say("Empty rows are skipped."), blank + header.last + 2))
    body = Body(grid.origin, [], [], [], at + 1, findings, typed=grid.typed)
    several_columns = sum(map(bool, header.names)) > 1
    body.has_readings = bool(header.numeric and several_columns) or any(map(names_a_reading, header.names))
    _take_columns(grid, header, at, body)
    _take_remarks(grid, body)
    if grid.fields is not None:
        body.shifted = shifted_rows(grid, grid.fields, header, at)
    return body


def _top(grid: Grid, expected: Collection[str]) -> tuple[Header, dict[int, Row], pl.Series]:
    """The header, the first filled rows, and every row's first filled cell."""
    lead = grid.cells.select(pl.coalesce(pl.all())).to_series() if grid.cells.width else pl.Series()
    if lead.null_count() == len(lead):
        raise NoTableError(say("{where} is empty.", where=grid.origin.whole()))
    places = np.flatnonzero(lead.is_not_null().to_numpy())[:HEAD_ROWS]
    head: dict[int, Row] = dict(zip(places.tolist(), grid.cells[places].rows(), strict=True))
    merges = [merge for merge in grid.merges if merge.top <= places[-1]]
    if (header := find_header(head, merges, expected)) is None:
        raise InputError(
            say("{where} has no header. Put a row of column names above the data.", where=grid.origin.whole())
        )
    return header, head, lead


def _report_top(header: Header, titles: Ints) -> list[Finding]:
    findings = []
    if len(titles):
        findings.append(Finding("title_rows", say("Rows above the header are skipped."), titles + 1))
    if header.last > header.first:
        rows = np.arange(header.first, header.last + 1) + 1
        findings.append(Finding("joined_header", say("Several rows are read together as the header."), rows))
    return findings


def _is_underline(row: Row, header: Header) -> bool:
    """Whether the row under the header is only dashes, even where a record would have its name or number."""
    named = any((known := recognise(name)) and known.key in ("id", "face", "date") for name in header.names)
    return named and all(re.fullmatch("[-=:/]*", plain(cell or "")) for cell in row)


def _take_columns(grid: Grid, header: Header, at: Ints, body: Body) -> None:
    """Add the columns that have a header or data, with merged cells repeated in each of their rows."""
    sources: dict[int, Ints] = {}
    for merge in grid.merges:
        if header.last < merge.top < merge.bottom and merge.top < grid.cells.height:
            start, stop = np.searchsorted(at, (merge.top, merge.bottom + 1))
            if merge.left not in sources:
                sources[merge.left] = at.copy()
            sources[merge.left][start:stop] = merge.top
    together = at[-1] - at[0] + 1 == len(at)
    cells = grid.cells.slice(int(at[0]), len(at)) if together else grid.cells[at]
    for index, (name, column) in enumerate(zip(header.names, cells.get_columns(), strict=True)):
        letter = letter_of(index)
        if index in sources:
            column = grid.cells.to_series(index).gather(sources[index])
            if len(repeated := body.rows[(sources[index] != at) & column.is_not_null().to_numpy()]):
                message = say("A merged cell is repeated in each of its rows.")
                body.findings.append(Finding("merged", message, repeated, name, letter))
        if name or column.null_count() < len(column):
            body.headers.append(name)
            body.letters.append(letter)
            body.columns.append(column)


def _take_remarks(grid: Grid, body: Body) -> None:
    skipped = [
        finding.rows[:HEAD_ROWS] for finding in body.findings if finding.kind in ("title_rows", "note_rows")
    ]
    for row in np.concatenate(skipped).tolist() if skipped else ():
        remark = plain(" ".join(filter(None, grid.cells.row(row - 1)))[:1000])
        body.remarks += remark + "\n"
