"""Finding a saved layout on a sheet. It applies only while its labels are in place.

The labels must stand in their columns, and in their order. The form may begin lower down, may come again
below itself, and a part of it that runs down may have more or fewer rows than when it was taught.
Tests that run across may be more, too.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile

import numpy as np
from msgspec import structs

from outburst.catalogue.spelling import fold
from outburst.findings import Finding
from outburst.language import say
from outburst.reading.forms.labels import MARK, READING, read_label
from outburst.reading.forms.layouts import Area, Layout, Mark, area_of, cell_name
from outburst.reading.grid import SheetCells, distinct, matching

_BEGINS_WITH_A_NUMBER = r"^[-+<>≤≥]?[\d.]"


def fit_any(saved: Sequence[Layout], grid: SheetCells) -> tuple[Layout | None, list[Layout]]:
    """The saved layout that has most labels in place, and a copy of it for each form on the sheet."""
    for layout in sorted(saved, key=lambda layout: -len(layout.labels)):
        if forms := fit(layout, grid):
            return layout, forms
    return None, []


def fit(layout: Layout, grid: SheetCells) -> list[Layout]:
    if not (found := _label_rows(layout, grid)):
        return []
    taught = layout.label_rows()
    top = min([taught[0], *(mark.area.top for mark in layout.marks)])
    heading = top - min((area_of(name).top for name in layout.extent), default=top)
    starts = [rows[0] - (taught[0] - top) for rows in found]
    forms: list[Layout] = []
    for rows, start, stop in zip(found, starts, [*starts[1:], grid.cells.height], strict=True):
        if (moved := _moved_rows(layout, rows, grid, stop)) is None:
            return []
        # A title between two forms may be about either. Above the first, it is about them all.
        extent = Area(max(start - heading * bool(forms), 0), 0, max(stop - 1, rows[-1]), grid.cells.width - 1)
        forms.append(_with_more_tests(_moved(layout, moved, extent), grid))
    return [] if any(_has_grown_sideways(form, grid) for form in forms) else forms


def misfit(saved: Sequence[Layout], grid: SheetCells) -> Finding:
    """Why a sheet is read untaught, though there are saved layouts."""
    missing, nearest = min(
        ((_missing_labels(layout, grid), layout) for layout in saved),
        key=lambda each: len(each[0]) / len(each[1].labels),
    )
    message = say("No saved layout fits {where}, so it is read untaught.", where=grid.origin.whole())
    if missing and 2 * len(missing) < len(nearest.labels):
        message = say(
            '{misfit} "{name}" needs "{label}" in column {letter}.',
            misfit=message,
            name=nearest.name,
            label=nearest.labels[missing[0]],
            letter=missing[0].rstrip("0123456789"),
        )
    return Finding("layout_misfit", message)


def _missing_labels(layout: Layout, grid: SheetCells) -> list[str]:
    return [name for name, text in layout.labels.items() if not _rows_with(grid, area_of(name).left, text)]


def _label_rows(layout: Layout, grid: SheetCells) -> list[list[int]]:
    """For each form on the sheet, the rows in which its rows of labels stand. Half a form is no fit."""
    by_row: dict[int, list[set[int]]] = defaultdict(list)
    for name, text in layout.labels.items():
        if not (rows := _rows_with(grid, area_of(name).left, text)):
            return []
        by_row[area_of(name).top].append(rows)
    candidates = [sorted(set.intersection(*by_row[row])) for row in sorted(by_row)]
    forms: list[list[int]] = []
    last = -1
    while candidates and candidates[0] and candidates[0][-1] > last:
        forms.append([])
        for alike in candidates:
            if (at := bisect_right(alike, last)) == len(alike):
                return []
            forms[-1].append(last := alike[at])
    return forms


def _rows_with(grid: SheetCells, column: int, text: str) -> set[int]:
    """A label that ends in a colon may be followed by its value."""
    if column >= grid.cells.width or not (wanted := fold(text)):
        return set()
    cells, codes = distinct(grid.cells.to_series(column))
    length = len(wanted) if wanted.endswith(":") else None
    alike = [at for at, cell in enumerate(cells) if fold(cell)[:length] == wanted]
    return set(np.flatnonzero(np.isin(codes, alike)).tolist())


def _with_more_tests(form: Layout, grid: SheetCells) -> Layout:
    """A card with a date over each test gains a column every cycle."""
    dates = next((mark.area for mark in form.marks if (mark.key, mark.runs) == ("date", "across")), None)
    if dates is None or dates.top >= grid.cells.height:
        return form
    after = grid.cells.row(dates.top)[dates.right + 1 :]
    gained = len(list(takewhile(lambda text: text and re.match(_BEGINS_WITH_A_NUMBER, text), after)))
    marks = (
        structs.replace(mark, cells=mark.area._replace(right=dates.right + gained).name)
        if mark.runs != "once" and mark.area.right == dates.right
        else mark
        for mark in form.marks
    )
    return structs.replace(form, marks=tuple(marks))


def _has_grown_sideways(form: Layout, grid: SheetCells) -> bool:
    """Another hole, depth or reading at the end of a heading would have its numbers left over."""
    across = [mark.area for mark in form.marks if mark.runs == "across"]
    headings = {area_of(name).top for name, text in form.labels.items() if read_label(text).sort == READING}
    for row in {*headings, *(area.top for area in across)} & {*range(grid.cells.height)}:
        for column, text in enumerate(grid.cells.row(row)):
            is_new = (
                text
                and read_label(text).sort in (READING, MARK)
                and cell_name(row, column) not in form.labels
            )
            if is_new and not any(mark.area.holds(row, column) for mark in form.marks):
                return True
    return False


class _RowShifts:
    """Where each row of the taught form is on this sheet: it is shifted as the last break at or above it."""

    def __init__(self, first: int) -> None:
        self._breaks, self._shifts = [-2], [first]

    def shift_from(self, row: int, shift: int) -> None:
        self._breaks.append(row)
        self._shifts.append(shift)

    def __getitem__(self, row: int) -> int:
        return row + self._shifts[bisect_right(self._breaks, row) - 1]


def _moved_rows(layout: Layout, found: list[int], grid: SheetCells, stop: int) -> _RowShifts | None:
    """Between two rows of labels, the rows gained or lost are those of the part that runs down.

    Where nothing runs down, a marked row could be anywhere, and the layout does not fit. After the last
    label, what runs down goes on as far as its numbers do.
    """
    taught = layout.label_rows()
    moved = _RowShifts(found[0] - taught[0])
    for (above, below), (new_above, new_below) in zip(pairwise(taught), pairwise(found), strict=True):
        if gained := (new_below - new_above) - (below - above):
            if running := _running_down(layout, above, below):
                longest = max((mark.area for mark in running), key=lambda area: len(area.rows))
                if len(longest.rows) + gained < 1:
                    return None
                moved.shift_from(longest.bottom, new_below - below)
            elif any(above < mark.area.top < below for mark in layout.marks):
                return None
        moved.shift_from(below, new_below - below)
    if running := _running_down(layout, taught[-1], 2**24):
        bottom = max(mark.area.bottom for mark in running)
        last = [mark for mark in running if mark.area.bottom == bottom]
        moved.shift_from(
            bottom, last_numbered_row(grid, last, moved[min(mark.area.top for mark in last)], stop) - bottom
        )
    return moved


def _running_down(layout: Layout, above: int, below: int) -> list[Mark]:
    return [mark for mark in layout.marks if mark.runs == "down" and above < mark.area.bottom < below]


def last_numbered_row(grid: SheetCells, marks: Sequence[Mark], start: int, stop: int) -> int:
    """The last row before ``stop`` that has a number in one of the marks' columns."""
    rows = grid.cells.slice(max(start, 0), max(stop - start, 0))
    columns = {column for mark in marks for column in mark.area.columns if column < rows.width}
    numbered = (np.flatnonzero(matching(rows.to_series(column), _BEGINS_WITH_A_NUMBER)) for column in columns)
    return start + max((int(each[-1]) for each in numbered if len(each)), default=0)


def _moved(layout: Layout, rows: _RowShifts, extent: Area) -> Layout:
    marks = []
    for mark in layout.marks:
        area = mark.area
        top, bottom = rows[area.top], rows[area.bottom]
        if mark.runs == "down" and area.top == area.bottom and area.top not in layout.label_rows():
            top = rows[area.top - 1] + 1
        if 0 <= top <= bottom <= extent.bottom:
            marks.append(structs.replace(mark, cells=area._replace(top=top, bottom=bottom).name))
    labels = {
        cell_name(rows[area_of(name).top], area_of(name).left): text for name, text in layout.labels.items()
    }
    return structs.replace(layout, extent=(extent.name,), labels=labels, marks=tuple(marks))
