"""Rows below the header that are not data: totals, notes and repeats of the header."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue import Meaning, lexicon, understand
from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import say
from outburst.reading.cells import absence, is_figure, parse_cell
from outburst.reading.grid import SheetCells, matching
from outburst.reading.header_rows import Header, Row, names_a_reading
from outburst.reading.remarks import LONGEST_LABEL

LONGEST_FOOTER = 100
_TOTAL = lexicon.source("rows.total")
_LIMITS = rf"(?i)^(?:{lexicon.source('text.limit')})\s*[:：]?$"
_SUM = lexicon.pattern("rows.sum", re.I)
_NAMES = ("face", "mine", "seam", "point", "hole", "id")
_NOTE = lexicon.source("rows.note")


def skip_rows(
    grid: SheetCells, header: Header, head: dict[int, Row], lead: pl.Series, kept: Mask
) -> list[Finding]:
    """Clear those rows in ``kept``, and report them. ``lead`` is each row's first filled cell."""
    top = [row for at, row in head.items() if at <= header.last]
    numberless = _without(grid, header, np.flatnonzero(kept), r"^[-+<>]?[0-9]+([.,][0-9]+)?$")
    totals, maxima = _totals(grid, header, lead, kept)
    notes = _notes(grid, header, lead, kept, numberless)
    repeats = _repeats(grid, header, top, lead, numberless)
    findings = []
    for kind, rows, message in (
        ("total_rows", totals, say("Rows of totals or averages are skipped.")),
        ("note_rows", notes, say("Notes and signatures are skipped.")),
        ("repeated_header", repeats, say("Repeats of the header are skipped.")),
    ):
        if len(skipped := rows[kept[rows]]):
            kept[skipped] = False
            findings.append(Finding(kind, message, skipped + 1))
    if len(maxima):
        message = say("A maximum that no other row reaches is kept as a reading.")
        findings.append(Finding("maximum_rows", message, maxima + 1))
    return findings


def _totals(grid: SheetCells, header: Header, lead: pl.Series, kept: Mask) -> tuple[Ints, Ints]:
    """Rows that sum up others, and apart from them the rows of maxima that no other row reaches."""
    totals = matching(lead, f"{_TOTAL}|{_LIMITS}") & kept
    at = np.flatnonzero(totals)
    maxima = at[matching(lead.gather(at), "(?i)^(最大|max)")] if len(at) else at
    others = kept & ~totals
    for column in header.numeric if len(maxima) else ():
        values = _figures(grid, column)
        totals[maxima[values[maxima] > np.fmax.reduce(values[others], initial=-np.inf)]] = False
    return np.flatnonzero(totals), at[~totals[at]]


def _figures(grid: SheetCells, column: int) -> Floats:
    text = grid.cells.to_series(column).str.replace(",", ".", literal=True)
    return text.cast(pl.Float64, strict=False).to_numpy()


def unexplained_totals(
    grid: SheetCells, header: Header, totals: Ints, data: Ints
) -> Iterator[tuple[int, str]]:
    """What each row of totals says beyond the data: words, limits, and figures that no row accounts for."""
    figures = {column: np.nan_to_num(_figures(grid, column)[data]) for column in header.numeric}
    bounds = {column: (values.max(initial=0), np.abs(values).sum()) for column, values in figures.items()}
    for place, row in zip(totals.tolist(), grid.cells[totals].iter_rows(), strict=True):
        (_, lead), *cells = [(column, cell) for column, cell in enumerate(row) if cell and not absence(cell)]
        of_limits, said = bool(re.search(_LIMITS, lead)), []
        for column, cell in cells:
            value = parse_cell(cell.replace(",", ".")) if is_figure(cell) else None
            most = bounds[column][bool(_SUM.search(lead))] if column in bounds and not of_limits else -np.inf
            if value is None or not value.high <= most * 1.001:
                said.append(f"{header.names[column]}={cell}" if column in bounds else cell)
        if said:
            yield place, f"{lead.rstrip(':：')}: " * of_limits + ", ".join(said)


def _without(grid: SheetCells, header: Header, at: Ints, pattern: str) -> Ints:
    """The rows, among ``at``, in which no numeric column matches."""
    for column in header.numeric:
        if len(at):
            at = at[~matching(grid.cells.to_series(column).gather(at), pattern)]
    return at


def _notes(grid: SheetCells, header: Header, lead: pl.Series, kept: Mask, numberless: Ints) -> Ints:
    """Rows without readings that begin as notes do, and lone sentences below the table."""
    notes = set(numberless[matching(lead.gather(numberless), _NOTE)].tolist())
    last = np.flatnonzero(kept)[:0:-1][:LONGEST_FOOTER]
    labelled = [
        at for at, cell in zip(last.tolist(), lead.gather(last), strict=True) if _is_footer_label(cell)
    ]
    notes |= {at for at in labelled if _is_labelled(grid.cells.row(at), header)}
    for at in last.tolist():
        if at not in notes and not _is_sentence(grid.cells.row(at), header):
            break
        notes.add(at)
    return np.array(sorted(notes), dtype=np.int64)


def _is_footer_label(cell: str) -> bool:
    """As 动力现象 and 结论：… are. Without a colon, 工作面 or K may be a name, and K1 a row's indicator."""
    label, colon, _ = plain(cell[: LONGEST_LABEL + 1]).partition(":")
    meaning = Meaning() if re.search(r"\d", label) else understand(label)
    known = meaning.indicator
    named = len(label) > 1 and known is not None and known.role == "context" and known.key not in _NAMES
    return meaning.known and not meaning.tentative and (bool(colon) or named)


def _is_labelled(row: Row, header: Header) -> bool:
    """Whether each figure has a label of its own. Under 类型, 措施 is no label but a kind of test."""
    cells = [(at, cell) for at, cell in enumerate(row) if cell]
    above = understand(header.names[cells[0][0]]).indicator
    labels = sum(_is_footer_label(cell) for _, cell in cells)
    return sum(is_figure(cell) for _, cell in cells) <= labels and not (above and above.key == "kind")


def _is_sentence(row: Row, header: Header) -> bool:
    """Whether a row is prose. A face's name with no readings yet is data."""
    cells = [plain(cell) for cell in row if cell]
    if sum(map(bool, header.names)) < 2 or any(map(is_figure, cells)) or (row[0] is None and len(cells) < 2):
        return False
    if all(re.match(r"\D{2,20}:", cell) for cell in cells):
        return True
    long = len(cells[0].split()) > 3 or len(cells[0].encode()) > 24
    return len(cells) == 1 and long and (cells[0].endswith((".", "。")) or 0 in header.numeric)


def _repeats(grid: SheetCells, header: Header, top: list[Row], lead: pl.Series, numberless: Ints) -> Ints:
    """Rows that repeat the header or its title, as on each printed page. Another header is refused."""
    wordy = np.zeros(len(lead), np.bool_)
    wordy[_without(grid, header, numberless, r"^[-+]?\d") if header.numeric else []] = True
    starts = [next(filter(None, row)) for row in top]
    at = np.flatnonzero(wordy | lead.is_in(starts).fill_null(False).to_numpy())
    at = at[at > header.last]
    known = {_spelling(row) for row in top}
    names = {fold(name) for name in header.names if name}
    repeats = []
    for place, row in zip(at.tolist(), grid.cells[at].iter_rows(), strict=True):
        if _spelling(row) in known:
            repeats.append(place)
        elif wordy[place] and _is_header([row[column] for column in header.numeric], names):
            raise InputError(
                say(
                    "{where}, row {row}: a second table with other headers starts here. Give each table its "
                    "own sheet or file.",
                    where=grid.origin.whole(),
                    row=place + 1,
                )
            )
    return np.array(repeats, dtype=np.int64)


def _is_header(cells: Row, names: set[str]) -> bool:
    return any(map(names_a_reading, cells)) or len(names.intersection(_spelling(cells))) > 1


def _spelling(row: Row) -> tuple[str, ...]:
    return tuple(fold(cell) if cell else "" for cell in row)
