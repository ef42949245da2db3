"""Which rows of a sheet are data."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from outburst.arrays import Ints, Mask
from outburst.catalogue import recognise
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.reading.cells import is_figure
from outburst.reading.grid import Grid, Origin, letter_of
from outburst.reading.header_rows import Header, Row, find_header, names_a_reading

HEAD_ROWS = 100
_TOTAL = (
    r"(?i)^(合\s*计|总\s*计|小\s*计|累\s*计|总和|平\s*均值?|均值|最[大小]值|标准差"
    r"|(grand |sub-?)?totals?|sum|average|avg\.?|mean"
    r"|maximum|minimum)\s*([(（].*[)）])?\s*[:：]?$"
)
_NOTE = (
    r"(?i)^(#\s|```|[-=_*]{5,}$|(注\d?|备\s*注|说\s*明|附注|(数据|资料)?来源|notes?|remarks?|source|signed|signature"
    r"|(制|填)表(人|日期|单位)?"
    r"|(审核|审批|复核|校核|记录|测定|负责)[人员]?|[一-鿿]{0,6}签[字名]"
    r"|总工程师|矿长|队长|技术员)\s*([:：]|$)"
    r"|(prepared|checked|approved|reviewed|exported|generated|printed|compiled) (by|on|at|from)\b"
    r"|page \d|第\s*\d+\s*页"
    r"|共\s*\d+\s*[条页行]|\(?\d+ (rows?|records?)\b|end of )"
)


class NoTableError(InputError):
    """A sheet holds nothing, or only a title or a header."""


@dataclass
class Body:
    """The data rows under their headers. ``shifted`` marks rows whose cells may be in the wrong columns."""

    origin: Origin
    headers: list[str]
    letters: list[str]
    columns: list[pl.Series]
    rows: Ints
    findings: list[Finding] = field(default_factory=list)
    shifted: Mask | None = None
    typed: bool = True
    has_readings: bool = True


def lay_out(grid: Grid, expected: Collection[str] = ()) -> Body:
    """Find the header and the data rows, and report every other row."""
    header, head, lead = _top(grid, expected)
    kept = lead.is_not_null().to_numpy().copy()
    findings = _report_top(header, np.flatnonzero(kept[: header.first]))
    kept[: header.last + 1] = False
    kept[header.last + 1 :][:1] &= not _is_underline(head.get(header.last + 1, ()), header)
    filled = kept.copy()
    top = [row for at, row in head.items() if at <= header.last]
    numberless = _without(grid, header, np.flatnonzero(kept), r"^[-+<>]?[0-9]+([.,][0-9]+)?$")
    for kind, skipped, message in (
        ("total_rows", _totals(lead, kept), say("Rows of totals or averages are skipped.")),
        ("note_rows", _notes(grid, header, lead, kept, numberless), say("Notes and signatures are skipped.")),
        (
            "repeated_header",
            _repeats(grid, header, top, lead, numberless),
            say("Repeats of the header are skipped."),
        ),
    ):
        if len(skipped := skipped[kept[skipped]]):
            kept[skipped] = False
            findings.append(Finding(kind, message, skipped + 1))
    at = np.flatnonzero(kept)
    if not len(at):
        raise NoTableError(
            say("{where} has a header, but no rows of data below it.", where=grid.origin.whole())
        )
    if len(blank := np.flatnonzero(~filled[header.last + 1 : at[-1]])):
        findings.append(Finding("blank_rows", say("Empty rows are skipped."), blank + header.last + 2))
    body = Body(grid.origin, [], [], [], at + 1, findings, typed=grid.typed)
    body.has_readings = (bool(header.numeric) and sum(map(bool, header.names)) > 1) or any(
        map(names_a_reading, header.names)
    )
    _take_columns(grid, header, at, body)
    if grid.fields is not None:
        body.shifted = _shifted(grid, grid.fields, header, at)
    return body


def _top(grid: Grid, expected: Collection[str]) -> tuple[Header, dict[int, Row], pl.Series]:
    """The header, the first filled rows, and every row's first filled cell."""
    if not grid.cells.width or (
        lead := grid.cells.select(pl.coalesce(pl.all())).to_series()
    ).null_count() == len(lead):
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


def _matching(text: pl.Series, pattern: str) -> Mask:
    return text.str.contains(pattern).fill_null(False).to_numpy()


def _totals(lead: pl.Series, kept: Mask) -> Ints:
    return np.flatnonzero(_matching(lead, _TOTAL) & kept)


def _without(grid: Grid, header: Header, at: Ints, pattern: str) -> Ints:
    """The rows, among ``at``, in which no numeric column matches."""
    for column in header.numeric:
        if len(at):
            at = at[~_matching(grid.cells.to_series(column).gather(at), pattern)]
    return at


def _notes(grid: Grid, header: Header, lead: pl.Series, kept: Mask, numberless: Ints) -> Ints:
    """Rows without readings that begin as notes do, and lone sentences below the table."""
    notes = set(numberless[_matching(lead.gather(numberless), _NOTE)].tolist())
    for at in np.flatnonzero(kept)[:0:-1][:HEAD_ROWS].tolist():
        if at not in notes and not _is_sentence(grid.cells.row(at), header):
            break
        notes.add(at)
    return np.array(sorted(notes), dtype=np.int64)


def _is_sentence(row: Row, header: Header) -> bool:
    """Whether a row is prose. A face's name with no readings yet is data."""
    cells = [plain(cell) for cell in row if cell]
    if sum(map(bool, header.names)) < 2 or any(map(is_figure, cells)) or (row[0] is None and len(cells) < 2):
        return False
    if all(re.match(r"\D{2,20}:", cell) for cell in cells):
        return True
    long = len(cells[0].split()) > 3 or len(cells[0].encode()) > 24
    return len(cells) == 1 and long and (cells[0].endswith((".", "。")) or 0 in header.numeric)


def _repeats(grid: Grid, header: Header, top: list[Row], lead: pl.Series, numberless: Ints) -> Ints:
    """Rows that repeat the header or its title, as on each printed page. Another header is refused."""
    wordy = np.zeros(len(lead), np.bool_)
    wordy[_without(grid, header, numberless, r"^[-+]?\d") if header.numeric else []] = True
    starts = [next(filter(None, row)) for row in top]
    at = np.flatnonzero(wordy | lead.is_in(starts).fill_null(False).to_numpy())
    at = at[at > header.last]
    known = {_spelling(row) for row in top}
    repeats = []
    for place, row in zip(at.tolist(), grid.cells[at].iter_rows(), strict=True):
        if _spelling(row) in known:
            repeats.append(place)
        elif wordy[place] and any(names_a_reading(row[column]) for column in header.numeric):
            raise InputError(
                say(
                    "{where}, row {row}: a second table with other headers starts here. Give each table its "
                    "own sheet or file.",
                    where=grid.origin.whole(),
                    row=place + 1,
                )
            )
    return np.array(repeats, dtype=np.int64)


def _spelling(row: Row) -> tuple[str, ...]:
    return tuple(fold(cell) if cell else "" for cell in row)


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


def _shifted(grid: Grid, fields: Ints, header: Header, at: Ints) -> Mask:
    """Lines with a separator too many or too few. Cells beyond the header's end are refused."""
    width, counts = int(fields[header.first : header.last + 1].max()), fields[at]
    if grid.cells.width > width:
        beyond = (
            grid.cells[at, width:].select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy()
        )
        if beyond.any():
            raise InputError(
                say(
                    "{where}, row {row} has {count} cells, but the header has {width}, so its readings may "
                    "be in the wrong columns. Look for a decimal comma or another separator inside "
                    "a cell.",
                    where=grid.origin.whole(),
                    row=int(at[beyond][0]) + 1,
                    count=int(counts[beyond][0]),
                    width=width,
                )
            )
    readings = [column for column, name in enumerate(header.names) if names_a_reading(name)]
    too_few = counts <= max(header.numeric + readings, default=0)
    named = max((column + 1 for column, name in enumerate(header.names) if name), default=0)
    for count in np.unique(counts[counts < named]).tolist():
        # A line may leave out its last, empty cells; but then it does not end in one.
        short = np.flatnonzero(counts == count)
        too_few[short] |= grid.cells.to_series(count - 1).gather(at[short]).is_null().to_numpy()
    return np.asarray(too_few | ((counts > width) & (counts > counts.min())))
