"""The cells of every sheet being read, under one numbering, so that each value keeps its place."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import chain

import numpy as np

from outburst.arrays import Ints
from outburst.reading.cells import Form, absence, parse_cell
from outburst.reading.forms.labels import BLANK, CIRCUMSTANCE, FIGURE, MARK, read_label
from outburst.reading.forms.layouts import Area, Position
from outburst.reading.grid import Origin, SheetCells
from outburst.reading.places import NOWHERE, ROW, SHEET

NO_CELL = 0
Texts = Sequence[str | None]


def greatest_in(text: str | None) -> float:
    """The most that a cell may mean: 0 for a blank, and infinity for what is not a number alone."""
    try:
        high = float(text or 0)
    except ValueError:
        cell = parse_cell(text or "")
        high = 0.0 if absence(text or "") else math.inf if cell.form is Form.UNREADABLE else cell.high
    return math.inf if math.isnan(high) else high


class CellPool:
    """``texts[cell]`` is a cell's text. Part of a cell, such as the 2 of 2号孔K1, is numbered too."""

    def __init__(self, several: bool = False) -> None:
        self.several = several
        self.origins: list[Origin] = []
        self.texts: list[str | None] = [None]
        self._places: list[Ints] = [np.array([NOWHERE])]
        self._firsts = [NO_CELL]
        self._parts: dict[tuple[str, int], int] = {}
        self.typed = False

    def open(self, origin: Origin, typed: bool) -> int:
        """Begin a sheet, and give the place of its first cell."""
        self.origins.append(origin)
        self.typed |= typed
        return (len(self.origins) - 1) * SHEET

    def add(self, texts: Iterable[str | None], places: Ints) -> int:
        first = len(self.texts)
        self.texts += texts
        self._places.append(places)
        self._firsts.append(first)
        return first

    def part(self, text: str, place: int) -> int:
        if (text, place) not in self._parts:
            self._parts[text, place] = self.add([text], np.array([place]))
        return self._parts[text, place]

    def reworded(self, cell: int, text: str) -> int:
        if text == self.texts[cell]:
            return cell
        at = bisect_right(self._firsts, cell) - 1
        return self.part(text, int(self._places[at][cell - self._firsts[at]]))

    def places(self) -> Ints:
        return np.concatenate(self._places)


class _Sorts(dict[str | None, str]):
    def __missing__(self, cell: str | None) -> str:
        plain_number = cell and cell.replace(".", "", 1).isdecimal()
        self[cell] = FIGURE if plain_number else read_label(cell).sort if cell else BLANK
        return self[cell]


class FormSheet:
    """One sheet. ``sorts`` has a string for each row, with the class of each cell."""

    def __init__(self, grid: SheetCells, pool: CellPool) -> None:
        self.grid, self.pool, self.width = grid, pool, grid.cells.width
        self.rows: list[tuple[str | None, ...]] = grid.cells.rows()
        self.start = pool.open(grid.origin, grid.typed)
        places = self.start + np.arange(len(self.rows))[:, None] * ROW + np.arange(self.width)
        self.first = pool.add(chain.from_iterable(self.rows), places.ravel())
        sort_of = _Sorts().__getitem__
        self.sorts = ["".join(map(sort_of, row)) for row in self.rows]
        self._within: dict[int, tuple[int, int]] = {}
        self.sources: dict[int, list[int]] = {}
        self.merged: dict[int, int] = {}
        for merge in grid.merges:
            if merge.top < len(self.rows) and merge.left < self.width:
                for row in range(merge.top, min(merge.bottom + 1, len(self.rows))):
                    cells = range(
                        self.cell(row, merge.left), self.cell(row, min(merge.right, self.width - 1)) + 1
                    )
                    self.merged |= dict.fromkeys(cells, self.cell(merge.top, merge.left))

    def cell(self, row: int, column: int) -> int:
        return self.first + row * self.width + column

    def within(self, area: Area) -> Area | None:
        """As much of an area as is on the sheet."""
        if area.top >= len(self.rows) or area.left >= self.width:
            return None
        return area._replace(
            bottom=min(area.bottom, len(self.rows) - 1), right=min(area.right, self.width - 1)
        )

    def without(self, positions: Sequence[Position]) -> "FormSheet":
        """The sheet as if these cells were empty."""
        if not positions:
            return self
        rest = copy(self)
        rest.rows, rest.sorts = list(self.rows), list(self.sorts)
        for row, column in positions:
            rest.rows[row] = (*rest.rows[row][:column], None, *rest.rows[row][column + 1 :])
            rest.sorts[row] = rest.sorts[row][:column] + BLANK + rest.sorts[row][column + 1 :]
        return rest

    def merge_around(self, area: Area) -> Area:
        """An area with all of each merged cell that it touches."""
        for merge in self.grid.merges:
            if (
                merge.top <= area.bottom
                and area.top <= merge.bottom
                and merge.left <= area.right
                and area.left <= merge.right
            ):
                area = Area(*map(min, area[:2], merge[:2]), *map(max, area[2:], merge[2:]))
        return area

    def is_filled(self, row: int) -> bool:
        return not self.sorts[row].isspace()

    @cached_property
    def filled_columns(self) -> set[int]:
        return {at for at, column in enumerate(self.grid.cells) if column.null_count() < len(column)}

    def whole(self, cell: int) -> int:
        """The cell that a part was taken from."""
        return self.cell(*self._within[cell]) if cell in self._within else cell

    def is_a_coordinate(self, cell: int) -> bool:
        """Whether a cell is no more than a number, or the name of a hole, a depth, a shift or a kind."""
        return read_label(self.pool.texts[cell] or "").sort in (FIGURE, MARK, CIRCUMSTANCE)

    def reworded(self, cell: int, text: str) -> int:
        """Another text for a cell, which stands for all that the cell said."""
        if (reworded := self.pool.reworded(cell, text)) != cell:
            self.sources[reworded] = self.sources.get(cell, [cell])
        return reworded

    def joined(self, cells: list[int], text: str) -> int:
        """One text for all that several cells say."""
        joined = self.pool.reworded(cells[-1], text)
        self.sources[joined] = cells
        return joined

    def position(self, cell: int) -> tuple[int, int]:
        return self._within.get(cell) or divmod(cell - self.first, self.width)

    def shown(self, cell: int) -> int:
        """The cell whose text is seen here."""
        return cell if self.pool.texts[cell] else self.merged.get(cell, cell)

    def part(self, text: str, cell: int) -> int:
        if text == self.pool.texts[cell]:
            return cell
        row, column = self.position(cell)
        self._within[part := self.pool.part(text, self.start + row * ROW + column)] = row, column
        return part
