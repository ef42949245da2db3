"""From a table's text to its columns: what kind each is, and what must be settled before it is used."""

from dataclasses import replace
from typing import cast

import numpy as np
import polars as pl

from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.language import Message, in_lines, say
from outburst.reading import limits
from outburst.reading.assignment import Assignment, Choices, assign
from outburst.reading.cells import Form, Marks, absence, is_nothing, parse_cell
from outburst.reading.dates import is_date
from outburst.reading.grid import FEW, excerpt, matching
from outburst.reading.layout import Body
from outburst.reading.numbers import Scan, settle_marks
from outburst.reading.readings import AmbiguityError, Readings
from outburst.reading.remarks import Remark, layout_id
from outburst.reading.table import Column, Table

_NUMERIC = (Form.PLAIN, Form.REWRITTEN, Form.BOUND, Form.ROUGH)
_DITTO = r'(?i)^(同上|同前|[〃″"“”＂]+|\'\'|ditto|do\.|same( as above)?|as above)$'


def build_table(body: Body, choices: Choices, sha256: str, strict: bool) -> Table:
    """Read every column. With ``strict``, those that are ambiguous are refused, in one message."""
    limits.check_text(
        body.origin.whole(), max(map(len, [*body.headers, *(each.text for each in body.remarks)]))
    )
    parts = assign(body, choices)
    scans = [
        _scan(body, part, text.alias(part.header)) for part, text in zip(parts, body.columns, strict=True)
    ]
    kinds = [_kind(part, scan) for part, scan in zip(parts, scans, strict=True)]
    judged = [
        scan for part, scan in zip(parts, scans, strict=True) if part.indicator and part.indicator.judged
    ]
    numeric = [scan for scan, kind in zip(scans, kinds, strict=True) if kind == "number"]
    marks = iter(settle_marks(numeric, body.typed, judged))
    columns = []
    for part, scan, kind in zip(parts, scans, kinds, strict=True):
        try:
            columns.append(_column(body, part, scan, kind, next(marks) if kind == "number" else None))
        except AmbiguityError as error:
            columns.append(_without_numbers(part, scan.text, kind, error.message))
    if strict and (problems := problems_of(columns)):
        raise InputError(in_lines(problems))
    columns = [_worst_of_its_kind(column, columns) for column in columns]
    findings = list(body.findings)
    if body.shifted is not None and body.shifted.any():
        message = say("Rows with more or fewer cells than the header may have shifted, and are unreadable.")
        findings.append(body.finding("ragged_rows", message, body.shifted))
    findings += [finding for column in columns for finding in column.findings]
    simulated = any(
        column.text.str.contains("(?i)simulated|模拟").any() for column in columns if column.key == "source"
    )
    origin, around = body.origin, ([*body.remarks, *_asides(body, columns)], body.unread_sheets, body.places)
    return Table(origin.source, origin.sheet, sha256, body.rows, columns, findings, simulated, *around)


def _asides(body: Body, columns: list[Column]) -> list[Remark]:
    """The words that headers add in brackets, unless a remark already has their whole cell."""
    asides = dict.fromkeys(column.meaning.aside for column in columns if column.meaning.aside)
    shown = [plain(remark.text) for remark in body.remarks if remark.rows is None] if asides else []
    return [
        Remark(aside, "aside", say("the header"), spot=f"{layout_id(body.headers)} name")
        for aside in asides
        if not any(f"({aside})" in text for text in shown)
    ]


def problems_of(columns: list[Column]) -> list[Message]:
    """What must be settled before the table can be read. Two rival columns have one problem."""
    return list({str(column.problem): column.problem for column in columns if column.problem}.values())


def _scan(body: Body, part: Assignment, text: pl.Series) -> Scan:
    """The column's cells, with each ditto mark among names and notes replaced by the cell above."""
    scan = Scan(text)
    if not len(scan.left):
        return scan
    limits.check_text(body.origin.whole(), cast(int | None, text.str.len_chars().max()) or 0)
    if (
        not (part.indicator and part.indicator.role == "context")
        or not (ditto := matching(text, _DITTO)).any()
    ):
        return scan
    message = say("{header}: ditto marks repeat the cell above.", header=part.header)
    part.findings.append(body.finding("ditto", message, ditto, part.header, part.letter))
    return Scan(text.gather(np.maximum.accumulate(np.arange(len(text)) * ~ditto)))


def _worst_of_its_kind(column: Column, columns: list[Column]) -> Column:
    """The first of several columns of one reading stands for them all, for the rules and for a model."""
    known, residual = column.indicator, column.meaning.residual
    alike = [each for each in columns if each.indicator is known and each.meaning.residual == residual]
    if not (known and known.judged and alike[1:]) or column is not alike[0]:
        return column
    unreadable = np.logical_or.reduce([each.unreadable for each in alike])
    worst = (np.fmin if known.direction < 0 else np.fmax).reduce([each.values for each in alike])
    return replace(
        column,
        kind="number",
        values=np.where(unreadable, np.nan, worst),
        low=np.fmin.reduce([each.low for each in alike]),
        high=np.fmax.reduce([each.high for each in alike]),
        unreadable=unreadable,
        doubtful=np.logical_or.reduce([each.doubtful for each in alike]),
    )


def _column(body: Body, part: Assignment, scan: Scan, kind: str, marks: Marks | None) -> Column:
    if part.problem and kind != "empty":
        raise AmbiguityError(say("{where}: {problem}", where=body.origin.whole(), problem=part.problem))
    if kind != "number":
        return _without_numbers(part, scan.text, kind)
    if marks is None:
        at = int(scan.two_ways(",.")[0])
        raise AmbiguityError(
            say(
                '{place}: the mark in "{cell}" may separate decimals or thousands, and the other cells do '
                "not show which. Write the numbers with a decimal point and no thousands separator.",
                place=body.cell(part.letter, at),
                cell=excerpt(scan.text[at]),
            )
        )
    if part.indicator and part.indicator.whole:
        marks = Marks()  # "3,4" is two grades.
    _report_marks(body, part, scan, marks)
    return Readings(part, scan.text, scan.parse(part.indicator, marks), body).column()


def _report_marks(body: Body, part: Assignment, scan: Scan, marks: Marks) -> None:
    if marks.decimal == "," and scan.has_commas:
        part.note("decimal_comma", say("{header}: commas are read as decimal marks.", header=part.header))
    if scan.has_commas or marks.decimal == ",":
        grouping = "." if marks.decimal == "," else ","
        if len(at := scan.two_ways(grouping)):
            message = say(
                '{header}: "{mark}" is read as a thousands separator.', header=part.header, mark=grouping
            )
            part.findings.append(body.finding("thousands", message, at, part.header, part.letter))


def _without_numbers(part: Assignment, text: pl.Series, kind: str, problem: Message | None = None) -> Column:
    nothing, never = np.broadcast_to(np.nan, len(text)), np.zeros(len(text), np.bool_)
    unreadable = text.is_not_null().to_numpy() if problem else never
    return Column(
        header=part.header,
        letter=part.letter,
        indicator=part.indicator,
        unit=part.unit or part.meaning.foreign_unit or (part.indicator.unit if part.indicator else ""),
        kind=kind,
        text=text,
        values=nothing,
        low=nothing,
        high=nothing,
        unreadable=unreadable,
        doubtful=never,
        findings=part.findings,
        problem=problem,
        ignored=part.ignored,
        meaning=part.meaning,
    )


def _kind(part: Assignment, scan: Scan) -> str:
    """What most of a column's cells are, unless its indicator leaves no choice."""
    form = part.indicator.form if part.indicator else "either"
    if form == "number" or (form == "either" and not len(scan.left)):
        return "number"
    if scan.text.null_count() == len(scan.text):
        return "empty"
    if form == "text":
        return "text"
    written = scan.text if len(scan.text) <= FEW else scan.text.drop_nulls()
    sample = written if len(written) <= FEW else written.gather_every(len(written) // FEW + 1)
    cells = [cell for cell in sample.to_list() if cell and not absence(cell)]
    if not cells:
        return "number" if len(scan.left) < len(scan.text) else "empty"
    if form == "date":
        serials = np.count_nonzero(scan.plain >= 10_000)
        if 2 * serials > len(written) or 2 * sum(map(is_date, cells)) >= len(cells):
            return "date"
    elif 2 * sum(
        len(cell) > 5 and not cell.replace(".", "", 1).isdigit() and is_date(cell) for cell in cells
    ) > len(cells):
        return "date"
    cells = [cell for cell in cells if not is_nothing(cell)]
    numbers = sum(
        any(parse_cell(cell, part.indicator, Marks(mark)).form in _NUMERIC for mark in ".,") for cell in cells
    )
    return "number" if numbers and 2 * numbers >= len(cells) else "text"
