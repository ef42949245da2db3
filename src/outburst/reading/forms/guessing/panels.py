"""Labelled values that are not laid out as a line of their own: under their labels, or beside a grid.

They are set apart first, so that they are not taken for a grid's heading or its columns.
"""

from collections.abc import Iterator

from outburst.catalogue.spelling import plain
from outburst.reading.forms.facts import facts_under
from outburst.reading.forms.guessing.surroundings import LooseRow
from outburst.reading.forms.labels import BLANK, DEPTH, FIGURE, HOLE, NAME, READING, TEST_KEYS, WORDS, key_of
from outburst.reading.forms.sheets import FormSheet

MOST_ROWS = 5000


def panels_on(sheet: FormSheet) -> list[LooseRow]:
    found = {(row.row, row.cells[0][0]): row for row in (*_under_their_labels(sheet), *_beside_a_grid(sheet))}
    return [found[place] for place in sorted(found)]


def _cells(sheet: FormSheet, row: int, left: int = 0, right: int | None = None) -> list[tuple[int, str]]:
    return [(column, text) for column, text in enumerate(sheet.rows[row][left:right], left) if text]


def _under_their_labels(sheet: FormSheet) -> Iterator[LooseRow]:
    """工作面 | 日期 | 班次 over one row of values, which no second row of values follows."""
    sorts = [*sheet.sorts, BLANK]
    for row in range(len(sheet.rows) - 1):
        names, values, after = (each.replace(BLANK, "") for each in sorts[row : row + 3])
        if names.count(NAME) < 2 or set(names) - {NAME, WORDS} or not values or {NAME, READING} & {*values}:
            continue
        labels, cells = _cells(sheet, row), _cells(sheet, row + 1)
        keys = {key_of(text) for _, text in labels}
        goes_on = FIGURE in after and not {NAME, READING} & {*after}
        if (
            keys & {*TEST_KEYS}
            and not keys & {HOLE, DEPTH}
            and not goes_on
            and dict(cells).keys() <= dict(labels).keys()
        ):
            heading, below = LooseRow(row, labels), LooseRow(row + 1, cells)
            heading.facts, below.facts = [], facts_under(dict(labels), cells)
            yield from (heading, below)


def _beside_a_grid(sheet: FormSheet) -> Iterator[LooseRow]:
    """A column of labels with their values, which an empty column parts from the readings."""
    rows = range(min(len(sheet.rows), MOST_ROWS))
    if not (named := [row for row in rows if READING in sheet.sorts[row]]):
        return
    below = range(max(named[0] - 1, 0), rows.stop)
    for gap in range(1, sheet.width - 1):
        if any(sheet.sorts[row][gap] != BLANK for row in below):
            continue
        for left, right in ((0, gap), (gap + 1, sheet.width)):
            lines = [cells for row in below if (cells := _cells(sheet, row, left, right))]
            keys = {key_of(plain(cells[0][1]).partition(":")[0]) for cells in lines}
            has_readings = any(READING in sheet.sorts[row][left:right] for row in named)
            if len(keys & {*TEST_KEYS}) > 1 and not has_readings and max(map(len, lines)) <= 3:
                beside = ((row, _cells(sheet, row, left, right)) for row in below)
                yield from (LooseRow(row, cells) for row, cells in beside if cells)
