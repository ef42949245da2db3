"""The records of every sheet of every file, each read as forms or as a plain table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from outburst.findings import Finding
from outburst.language import say
from outburst.reading.forms.completing import complete
from outburst.reading.forms.extracting import Extracted, extract
from outburst.reading.forms.facts import key_by_content
from outburst.reading.forms.fitting import fit_any
from outburst.reading.forms.guessing.loose_marks import fact_marks
from outburst.reading.forms.guessing.proposing import loose_rows, propose
from outburst.reading.forms.guessing.surroundings import settings_of
from outburst.reading.forms.joining import joined
from outburst.reading.forms.labels import ANGLE, DEPTH, DIP, HOLE, LENGTH, TEST_KEYS, key_of
from outburst.reading.forms.layouts import MONTH, Layout
from outburst.reading.forms.leftovers import Leftovers
from outburst.reading.forms.pages import join_pages
from outburst.reading.forms.records import FormRecords, holds_readings, slot_of
from outburst.reading.forms.sheets import CellPool, FormSheet
from outburst.reading.forms.values import value_in
from outburst.reading.grid import SheetCells, place_of
from outburst.reading.layout import Body
from outburst.reading.places import ROW
from outburst.reading.remarks import Remark

FIRST_ROWS = 60
LAST_ROWS = 20
_PRINTED = (HOLE, DEPTH, LENGTH, ANGLE, DIP)


@dataclass
class SheetRecords:
    """``taught`` is the saved layout that the sheet was read by, if any."""

    parts: list[FormRecords]
    remarks: list[Remark]
    findings: list[Finding] = field(default_factory=list)
    is_form: bool = False
    is_blank: bool = False
    name: str = ""
    file: int = 0
    taught: Layout | None = None


def forms_on(
    grid: SheetCells, saved: Sequence[Layout], expected: Collection[str], pool: CellPool
) -> SheetRecords | None:
    """None for a plain table. A long one is known by its first rows, and not gone through cell by cell."""
    if not grid.cells.width:
        return None
    taught, layouts = fit_any(saved, grid)
    if not taught and grid.cells.height > FIRST_ROWS:
        top = replace(grid, cells=grid.cells.head(FIRST_ROWS), comments=())
        if propose(FormSheet(top, CellPool(pool.several)), expected).is_plain:
            return None
    sheet = FormSheet(grid, pool)
    if not taught:
        if (proposal := propose(sheet, expected)).is_plain:
            return None
        layouts = proposal.layouts
    if not (forms := [form for layout in layouts if (form := extract(sheet, layout)).parts]):
        return None
    is_blank = all(_is_blank(form, sheet) for form in forms)
    parts, name = [part for form in forms for part in form.parts], grid.origin.sheet or grid.origin.source
    return SheetRecords(parts, Leftovers(sheet, forms).remarks(), [], True, is_blank, name, taught=taught)


def _is_blank(form: Extracted, sheet: FormSheet) -> bool:
    """Whether a form has only what is printed on every copy: no reading, no note and no date."""
    stated_once = {slot_of(mark.holds) for mark in form.layout.marks if mark.runs == "once"} - {"date"}
    dated = any(mark.key == "date" for mark in form.layout.marks)
    printed = {*_PRINTED, *TEST_KEYS, *stated_once} - ({"date"} if dated else set())
    return not any(
        any(map(sheet.pool.texts.__getitem__, cells))
        for records in form.parts
        for slot, cells in records.fields.items()
        if slot not in printed or holds_readings(slot)
    )


def table_on(grid: SheetCells, body: Body, pool: CellPool) -> SheetRecords:
    """A plain table, with the face, the date and the like from the rows around it."""
    sheet, records = FormSheet(replace(grid, cells=grid.cells.head(0), merges=()), pool), FormRecords([])
    for header, letter, column in zip(body.headers, body.letters, body.columns, strict=True):
        start = pool.add(column.to_list(), sheet.start + (body.rows - 1) * ROW + place_of(f"{letter}1")[1])
        cells = records.homes = list(range(start, start + len(column)))
        if (
            key_of(header) == "face"
            and key_by_content(header, column.drop_nulls().head(1).to_list()) == "chainage"
        ):
            records.add("", cells, "chainage")
        else:
            records.add(header, cells)
    if records.fields.keys() & {HOLE, DEPTH}:
        _fill_down(records, pool, (*TEST_KEYS, HOLE))
    else:
        _fill_down(records, pool, ("mine", "seam", "face", "date"))
        records.tests = list(range(len(records)))
    records.shifted = [] if body.shifted is None else np.flatnonzero(body.shifted).tolist()
    taken = _add_surroundings(grid, body, sheet, records)
    remarks = [replace(each, taken=tuple(filter(each.text.__contains__, taken))) for each in body.remarks]
    if not pool.several:
        return SheetRecords([records], remarks, body.findings)
    where = grid.origin.whole()
    remarks = [
        replace(each, place=say("{place} of {where}", place=each.place, where=where)) for each in remarks
    ]
    return SheetRecords([records], remarks, [replace(each, source=where) for each in body.findings])


def _add_surroundings(grid: SheetCells, body: Body, sheet: FormSheet, records: FormRecords) -> list[str]:
    """Give every row what the labelled cells above and below the table state. Returns those values."""
    last = int(body.rows[-1])
    above, below = range(body.header_row)[-FIRST_ROWS:], range(last, grid.cells.height)[:LAST_ROWS]
    rows = {row: grid.cells.row(row) for row in (*above, *below)}
    settings, _ = settings_of([loose_rows(rows, above), loose_rows(rows, below)], [last])
    values = {}
    for mark in fact_marks(rows, settings[0], {slot for slot in records.fields if isinstance(slot, str)})[0]:
        row, column = mark.area[:2]
        if value := value_in(rows[row][column], mark):
            values[mark.key] = value
            if mark.key != MONTH:
                records.add_marked(
                    mark.holds, [sheet.pool.part(value, sheet.start + row * ROW + column)] * len(records)
                )
    complete(sheet, records, values.get(MONTH))
    return list(values.values())


class SheetCollection:
    """The sheets that have been read so far, which become one table."""

    def __init__(self, several: bool) -> None:
        self.pool = CellPool(several)
        self.sheets: list[SheetRecords] = []

    def add(self, sheets: Sequence[SheetRecords]) -> None:
        """The sheets of one file."""
        self.sheets += [replace(sheet, file=len(self.sheets)) for sheet in sheets]

    def body(self) -> Body:
        """A blank form gives no records, and whatever is written on it is about all the others."""
        filled = [sheet for sheet in self.sheets if not sheet.is_blank] or self.sheets
        blank = [sheet for sheet in self.sheets if sheet.is_blank and not filled[0].is_blank]
        remarks = [replace(each, rows=None) for sheet in blank for each in sheet.remarks]
        self.sheets, count = filled, 0
        for sheet in self.sheets:
            own = np.arange(count, count := count + sum(map(len, sheet.parts)))
            whole = own if self.sheets[1:] else None
            remarks += [
                replace(each, rows=whole if each.rows is None else own[each.rows]) for each in sheet.remarks
            ]
        for before, sheet in pairwise(self.sheets):
            if before.file == sheet.file:
                join_pages(before.parts, sheet.parts, self.pool.texts)
        body = joined(self.pool, [part for sheet in self.sheets for part in sheet.parts], remarks)
        body.findings += [finding for sheet in self.sheets for finding in sheet.findings]
        if blank:
            message = say(
                "Forms that nobody has filled in are skipped: {sheets}.",
                sheets=[sheet.name for sheet in blank],
            )
            body.findings.append(Finding("blank_forms", message))
        for name in dict.fromkeys(sheet.taught.name for sheet in filled if sheet.taught):
            body.findings.insert(0, Finding("layout", say('Read by the saved layout "{name}".', name=name)))
        if any(sheet.is_form and not sheet.taught for sheet in filled):
            message = say(
                "Read as a form: each number takes its meaning from the labels of its row and column."
            )
            body.findings.insert(0, Finding("form", message))
        return body


def _fill_down(records: FormRecords, pool: CellPool, keys: Sequence[str]) -> None:
    for cells in (records.fields[key] for key in keys if key in records.fields):
        for at in range(1, len(cells)):
            if not pool.texts[cells[at]] and pool.texts[cells[at - 1]]:
                cells[at] = cells[at - 1]
