"""Which marked cell is about which reading: the one in its row, else in its column, else on its form."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from outburst.arrays import Ints, Mask
from outburst.reading.forms.facts import date_from_boxes
from outburst.reading.forms.labels import ANGLE, DEPTH, DIP, HOLE, KEYS, LENGTH, TEST_KEYS
from outburst.reading.forms.layouts import READING_NAMES, Area, Mark
from outburst.reading.forms.sheets import NO_CELL, FormSheet
from outburst.reading.forms.values import named_values, value_in
from outburst.reading.places import ROW

COORDINATES = (*KEYS, READING_NAMES)
_STANDING = ("mine", "seam", "face", "date")
_FAR, _OUT_OF_REACH = 2**50, 2**60


@dataclass(eq=False)
class MarkedCells:
    """A mark on a sheet. ``values`` has the pool's cell for each row, or each column if it runs across."""

    mark: Mark
    area: Area
    key: str
    values: Ints

    @property
    def runs(self) -> str:
        return self.mark.runs


def value_cell(sheet: FormSheet, cell: int, mark: Mark) -> int:
    """The pool's cell for the value that a mark takes from a cell, or the cell itself if it is blank."""
    if not (text := sheet.pool.texts[cell]):
        return cell
    value = value_in(text, mark)
    return sheet.part(value, cell) if value else NO_CELL


def mark_cells(sheet: FormSheet, marks: Sequence[Mark], readings_run_across: bool) -> list[MarkedCells]:
    """The values of marks that are no readings. A blank label repeats the one before it."""
    marked = []
    for mark in marks:
        if not (area := sheet.within(mark.area)):
            continue
        if mark.key == "date" and mark.runs != "across" and (dates := _spread_dates(sheet, area, mark)):
            marked.append(dates)
        else:
            lines = {
                "down": [area._replace(bottom=area.bottom, left=at, right=at) for at in area.columns],
                "across": [area._replace(top=at, bottom=at) for at in area.rows],
                "once": [area._replace(bottom=area.top, right=area.left)],
            }[mark.runs]
            marked += [_line(sheet, structs.replace(mark, cells=line.name), line) for line in lines]
    down = [each for each in marked if each.runs == "down" and each.key in COORDINATES]
    _fill_down(sheet, down, readings_run_across)
    return marked


def _spread_dates(sheet: FormSheet, area: Area, mark: Mark) -> MarkedCells | None:
    """A date may have cells for its year, its month and its day. Blanks repeat those above."""
    texts, values = sheet.pool.texts, []
    standing: dict[int, int] = {}
    for row in area.rows[: 1 if mark.runs == "once" else None] if area.right > area.left else ():
        own = {at: cell for at in area.columns if texts[cell := sheet.cell(row, at)]}
        standing |= own
        cells = [standing[at] for at in sorted(standing)]
        if len(cells) < 2 or not own:
            values.append(next(iter(own.values()), NO_CELL))
            continue
        values.append(sheet.joined(cells, date_from_boxes([texts[cell] or "" for cell in cells])))
    return MarkedCells(mark, area, "date", np.array(values, dtype=np.int64)) if len(standing) > 1 else None


def _line(sheet: FormSheet, mark: Mark, area: Area) -> MarkedCells:
    texts, key = sheet.pool.texts, mark.key
    cells = [sheet.shown(sheet.cell(row, column)) for row, column in area.positions()]
    values = [value_cell(sheet, cell, mark) for cell in cells]
    if key in COORDINATES:
        for at, cell in enumerate(cells):
            if not texts[cell]:
                values[at] = values[at - 1] if at and mark.runs == "across" else NO_CELL
    elif key in (LENGTH, ANGLE, DIP) and mark.part == "named" and mark.runs == "down":
        # In lines of text, how a hole was drilled is said once, in the line that names it.
        for at, cell in enumerate(cells[1:], 1):
            if not values[at] and HOLE not in named_values(texts[cell] or ""):
                values[at] = values[at - 1]
    return MarkedCells(mark, area, key, np.array(values, dtype=np.int64))


def _fill_down(sheet: FormSheet, columns: list[MarkedCells], readings_run_across: bool) -> None:
    """A face and a date stand until they are restated, and the other labels while a test has more rows."""
    if all(each.values.all() for each in columns):
        return
    texts = sheet.pool.texts
    columns.sort(key=lambda each: (each.area.left, COORDINATES.index(each.key)))
    standing: dict[MarkedCells, int] = defaultdict(int)
    for row in sorted({row for each in columns for row in each.area.rows}):
        here = [each for each in columns if row in each.area.rows]
        own = [int(each.values[row - each.area.top]) for each in here]
        changed = [
            bool(cell) and texts[cell] != texts[standing[each]] for each, cell in zip(here, own, strict=True)
        ]
        new_test = any(changed[at] for at, each in enumerate(here) if each.key in TEST_KEYS)
        goes_on = readings_run_across or any(each.key not in TEST_KEYS for each in here)
        for at, each in enumerate(here):
            if each.key in TEST_KEYS:
                stands = each.key in _STANDING or (goes_on and not new_test)
            else:
                stands = not any(changed[:at]) and (readings_run_across or any(own[at + 1 :]))
            standing[each] = own[at] or standing[each] * stands
            each.values[row - each.area.top] = standing[each]


class Placing:
    """The readings at ``rows`` and ``columns``, and the marks around them."""

    def __init__(self, sheet: FormSheet, marked: Sequence[MarkedCells], rows: Ints, columns: Ints) -> None:
        self.texts, self.rows, self.columns = sheet.pool.texts, rows, columns
        self._reading_rows, self._reading_columns = np.unique(rows), np.unique(columns)
        self._labels: dict[tuple[str, str], list[MarkedCells]] = defaultdict(list)
        for each in marked:
            if each.key in (*TEST_KEYS, HOLE, DEPTH):
                self._labels[each.key, each.runs].append(each)
        self.reached: set[MarkedCells] = set()

    def values(self, rivals: Sequence[MarkedCells]) -> tuple[Ints, list[MarkedCells]]:
        """Each reading's value among marks of one quantity, and the marks that a nearer one displaced."""
        found, displaced = np.zeros(len(self.rows), np.int64), []
        for runs in ("down", "across", "once"):
            if alike := [each for each in rivals if each.runs == runs]:
                values, winners = self._nearest(alike, self.rows, self.columns, checked=True)
                found = np.where(found == NO_CELL, values, found)
                won = {alike[at] for at in np.unique(winners[winners >= 0]).tolist()}
                self.reached |= won
                displaced += [each for each in alike if won and each not in won and runs != "once"]
        return found, displaced

    def _nearest(
        self, alike: Sequence[MarkedCells], rows: Ints, columns: Ints, checked: bool
    ) -> tuple[Ints, Ints]:
        values, winners = np.zeros(len(rows), np.int64), np.full(len(rows), -1)
        least = np.full(len(rows), _OUT_OF_REACH)
        for number, each in enumerate(alike):
            offsets, distances = self._reach(each, rows, columns)
            nearer = (offsets >= 0) & (offsets < len(each.values)) & (distances < least)
            if checked and each.runs != "once" and nearer.any():
                nearer[nearer] = self._agrees(each, rows[nearer], columns[nearer])
            values[nearer], winners[nearer] = each.values[offsets[nearer]], number
            least[nearer] = distances[nearer]
        return values, winners

    def _reach(self, each: MarkedCells, rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
        """Which of a mark's values each reading would take, and how far off it is. Labels come first."""
        top, left = each.area.top, each.area.left
        if each.runs == "down":
            return rows - top, _lines_between(self._reading_columns, left, columns)
        if each.runs == "across":
            return columns - left, _lines_between(self._reading_rows, top, rows)
        sideways = np.where(columns >= left, columns - left, ROW + left - columns)
        return np.zeros(len(rows), np.int64), np.where(
            rows >= top, (rows - top) * 2 * ROW + sideways, _FAR + top
        )

    def _agrees(self, each: MarkedCells, rows: Ints, columns: Ints) -> Mask:
        """A column of notes under 1号孔 is not about the readings under 2号孔."""
        agrees = np.ones(len(rows), np.bool_)
        own = (rows, np.full(len(rows), each.area.left))
        if each.runs == "across":
            own = (np.full(len(rows), each.area.top), columns)
        for (key, runs), labels in self._labels.items():
            if key != each.key and runs not in (each.runs, "once"):
                its = self._nearest(labels, *own, checked=False)[0]
                if its.any():
                    theirs = self._nearest(labels, rows, columns, checked=False)[0]
                    for at in np.flatnonzero((its != theirs) & (its > 0) & (theirs > 0)).tolist():
                        agrees[at] &= self.texts[its[at]] == self.texts[theirs[at]]
        return agrees


def _lines_between(lines: Ints, label: int, readings: Ints) -> Ints:
    """How many lines of readings lie between a label and each reading. A label after them is far off."""
    between = np.searchsorted(lines, readings) - np.searchsorted(lines, label)
    return np.where(readings >= label, between, _FAR - between)
