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
from outburst.language import Message, Text, say
from outburst.reading.grid import Origin, SheetCells, letter_of
from outburst.reading.header_rows import Header, Row, find_header, holds_types, names_a_reading
from outburst.reading.places import Places
from outburst.reading.ragged import shifted_rows
from outburst.reading.remarks import Remark, as_sentence, layout_id
from outburst.reading.skipped import skip_rows, unexplained_totals

HEAD_ROWS = 100


class NoTableError(InputError):
    """A sheet holds nothing, or only a title or a header."""


@dataclass
class Body:
    """The data rows under their headers.

    ``shifted`` marks rows whose cells may be in the wrong columns, and ``remarks`` is all the text outside
    the rows. ``unread_sheets`` have content, and were passed over on the user's word. Where the rows come
    from forms or from several sheets, ``places`` has their cells.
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
    remarks: list[Remark] = field(default_factory=list)
    unread_sheets: list[str] = field(default_factory=list)
    places: Places | None = None
    header_row: int = 0

    def cell(self, letter: str, index: int) -> Text:
        if self.places:
            return self.places.cell(letter, index)
        return self.origin.cell(letter, int(self.rows[index]))

    def finding(
        self, kind: str, message: Message, at: Ints | Mask, header: str | None = None, letter: str = ""
    ) -> Finding:
        if self.places:
            return self.places.finding(kind, message, at, header, letter)
        return Finding(kind, message, self.rows[at], header, letter)


def lay_out(grid: SheetCells, expected: Collection[str] = ()) -> Body:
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
    body = Body(grid.origin, [], [], [], at + 1, findings, typed=grid.typed, header_row=header.first)
    several_columns = sum(map(bool, header.names)) > 1
    body.has_readings = bool(header.numeric and several_columns) or any(map(names_a_reading, header.names))
    _take_columns(grid, header, at, body)
    _take_remarks(grid, header, body)
    if grid.fields is not None:
        body.shifted = shifted_rows(grid, grid.fields, header, at)
    return body


def _top(grid: SheetCells, expected: Collection[str]) -> tuple[Header, dict[int, Row], pl.Series]:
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


def _take_columns(grid: SheetCells, header: Header, at: Ints, body: Body) -> None:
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


def _take_remarks(grid: SheetCells, header: Header, body: Body) -> None:
    skipped = {finding.kind: finding.rows - 1 for finding in body.findings}
    if grid.origin.sheet:
        body.remarks.append(Remark(grid.origin.sheet, "name", say("the sheet's name")))
    body.remarks += [Remark(text, "name", say("the header")) for text in header.unused]
    for finding, kind in (("title_rows", "title"), ("note_rows", "note")):
        for at in skipped[finding].tolist() if finding in skipped else ():
            if not holds_types(row := grid.cells.row(at)):
                cells = tuple(f"{letter_of(column)}{at + 1}" for column, text in enumerate(row) if text)
                where, spot = say("row {row}", row=at + 1), f"{layout_id(header.names)} {kind}"
                body.remarks.append(Remark(as_sentence(row), kind, where, cells=cells, spot=spot))  # type: ignore[arg-type]
    for finding in sorted({"total_rows", "maximum_rows"} & set(skipped)):
        data = np.setdiff1d(body.rows - 1, skipped[finding])
        for at, text in unexplained_totals(grid, header, skipped[finding], data):
            body.remarks.append(Remark(text, "note", say("row {row}", row=at + 1)))
    positions = {row - 1: at for at, row in enumerate(body.rows.tolist())} if grid.comments else {}
    for text, place in grid.comments:
        if place is None:
            body.remarks.append(Remark(text, "title", say("a text box or page margin")))
        else:
            where = say("the comment on {cell}", cell=f"{letter_of(place[1])}{place[0] + 1}")
            # A comment on a merged cell is about all of its rows.
            bottom = max((each.bottom for each in grid.merges if each[:2] == place), default=place[0])
            rows = [positions[row] for row in range(place[0], bottom + 1) if row in positions]
            body.remarks.append(Remark(text, "note", where, np.array(rows) if rows else None))
