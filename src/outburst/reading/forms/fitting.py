"""Finding a saved layout on a sheet. It applies only while its labels are in place.

The labels must stand in their columns, and in their order. The form may begin lower down, may come again
below itself, and a part of it that runs down may have more or fewer rows than when it was taught.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import structs

from outburst.catalogue.spelling import fold
from outburst.reading.forms.layouts import Area, Layout, area_of, cell_name
from outburst.reading.grid import SheetCells, distinct


def fit_any(saved: Sequence[Layout], grid: SheetCells) -> tuple[Layout | None, list[Layout]]:
    """The saved layout that has most labels in place, and a copy of it for each form on the sheet."""
    for layout in sorted(saved, key=lambda layout: -len(layout.labels)):
        if forms := fit(layout, grid):
            return layout, forms
    return None, []


def fit(layout: Layout, grid: SheetCells) -> list[Layout]:
    taught = layout.label_rows()
    if not taught or not (found := _label_rows(layout, grid)):
        return []
    extent = [area_of(name) for name in layout.extent] + [mark.area for mark in layout.marks]
    top, bottom = (
        min(taught[0], *(area.top for area in extent)),
        max(taught[-1], *(area.bottom for area in extent)),
    )
    filled = np.flatnonzero(np.logical_or.reduce([column.is_not_null().to_numpy() for column in grid.cells]))
    starts = [rows[0] - (taught[0] - top) for rows in found]
    forms = []
    for rows, start, stop in zip(found, starts, [*starts[1:], grid.cells.height], strict=True):
        end = max(rows[-1], int(filled[max(bisect_left(filled, stop) - 1, 0)]))
        moved = _moved_rows(layout, [top - 1, *taught, bottom + 1], [start - 1, *rows, end + 1])
        if moved is None:
            return []
        forms.append(_moved(layout, moved, Area(max(start, 0), 0, end, grid.cells.width - 1)))
    return forms


def _label_rows(layout: Layout, grid: SheetCells) -> list[list[int]]:
    """For each form on the sheet, the rows in which its rows of labels stand. Half a form is no fit."""
    by_row: dict[int, set[int] | None] = defaultdict(lambda: None)
    for name, text in layout.labels.items():
        row, column = area_of(name)[:2]
        if column >= grid.cells.width or not (rows := _rows_with(grid, column, text)):
            return []
        by_row[row] = rows & (by_row[row] or rows) if by_row[row] != set() else set()
    candidates = [sorted(by_row[row] or ()) for row in sorted(by_row)]
    forms: list[list[int]] = []
    last = -1
    while candidates[0] and candidates[0][-1] > last:
        forms.append([])
        for rows in candidates:
            if (at := bisect_right(rows, last)) == len(rows):
                return []
            forms[-1].append(last := rows[at])
    return forms


def _rows_with(grid: SheetCells, column: int, text: str) -> set[int]:
    """A label that ends in a colon may be followed by its value."""
    wanted, (cells, codes) = fold(text), distinct(grid.cells.to_series(column))
    prompts = wanted.endswith(":")
    alike = [
        at
        for at, cell in enumerate(cells)
        if (fold(cell).startswith(wanted) if prompts else fold(cell) == wanted)
    ]
    return set(np.flatnonzero(np.isin(codes, alike)).tolist())


class _RowMap:
    """Where each row of the taught form is on this sheet: shifted as the last break at or above it."""

    def __init__(self) -> None:
        self.breaks: list[int] = []
        self.shifts: list[int] = []

    def shift_from(self, row: int, shift: int) -> None:
        self.breaks.append(row)
        self.shifts.append(shift)

    def __getitem__(self, row: int) -> int:
        return row + self.shifts[bisect_right(self.breaks, row) - 1]


def _moved_rows(layout: Layout, taught: list[int], found: list[int]) -> _RowMap | None:
    """Between two rows of labels, the rows gained or lost are those of the part that runs down.

    Where nothing runs down, a marked row would be anywhere, and the layout does not fit.
    """
    moved = _RowMap()
    for (above, below), (new_above, new_below) in zip(pairwise(taught), pairwise(found), strict=True):
        moved.shift_from(above, new_above - above)
        if (gained := (new_below - new_above) - (below - above)) == 0:
            continue
        between = [mark for mark in layout.marks if mark.area.top < below and mark.area.bottom > above]
        running = [mark.area for mark in between if mark.runs == "down" and above < mark.area.bottom < below]
        if running:
            longest = max(running, key=lambda area: area.bottom - area.top)
            if longest.bottom + gained < max(longest.top, above + 1):
                return None
            moved.shift_from(longest.bottom, new_below - below)
        # After the last label, rows can only have been added at the end.
        elif below != taught[-1] and any(above < mark.area.top < below for mark in between):
            return None
    return moved


def _moved(layout: Layout, rows: _RowMap, extent: Area) -> Layout:
    marks = []
    for mark in layout.marks:
        area = mark.area
        top, bottom = rows[area.top], rows[area.bottom]
        if mark.runs == "down" and area.top == area.bottom:
            top = rows[area.top - 1] + 1 if area.top - 1 >= rows.breaks[0] else top
        if 0 <= top <= bottom <= extent.bottom:
            marks.append(structs.replace(mark, cells=area._replace(top=top, bottom=bottom).name))
    labels = {
        cell_name(rows[area_of(name).top], area_of(name).left): text for name, text in layout.labels.items()
    }
    return structs.replace(layout, extent=(extent.name,), labels=labels, marks=tuple(marks))
