"""The marked readings of a form, one by one, with the maxima and totals among them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outburst.reading.cells import absence
from outburst.reading.forms.labels import FILLER, MARK, read_label
from outburst.reading.forms.layouts import Mark
from outburst.reading.forms.placing import value_cell
from outburst.reading.forms.sheets import NO_CELL, FormSheet, Texts, greatest_in
from outburst.reading.forms.values import listed_readings


class Reading(NamedTuple):
    """``value`` and ``depth`` are cells of the pool. Only a reading in a list brings its own depth."""

    row: int
    column: int
    value: int
    mark: Mark
    depth: int = NO_CELL


def marked_readings(sheet: FormSheet, marks: Sequence[Mark]) -> list[Reading]:
    """In the order of the sheet. A blank cell is a reading too, which nobody took."""
    found = [reading for mark in marks for reading in _readings_of(sheet, mark)]
    return sorted(found, key=lambda reading: (reading.row, reading.column))


def _readings_of(sheet: FormSheet, mark: Mark) -> Iterator[Reading]:
    if not (area := sheet.within(mark.area)):
        return
    texts, merged = sheet.pool.texts, sheet.merged
    columns = [column for column in area.columns if column in sheet.filled_columns]
    for row in filter(sheet.is_filled, area.rows):
        start = sheet.cell(row, 0)
        for column in columns:
            cell = start + column
            if not (text := texts[cell]) and (merged.get(cell, cell) - cell) % sheet.width:
                continue  # The right-hand part of a merged cell.
            value = value_cell(sheet, cell, mark) if mark.part and text and not absence(text) else cell
            if mark.depths and (listed := listed_readings(texts[value] or "", len(mark.depths))):
                for reading, depth in zip(listed, mark.depths, strict=True):
                    yield Reading(
                        row, column, sheet.part(reading, cell), mark, sheet.part(f"{depth:g}", cell)
                    )
            elif value:
                yield Reading(row, column, value, mark)


def summary_rows(
    sheet: FormSheet, readings: Sequence[Reading], first_column: int
) -> dict[int, tuple[str, int]]:
    """Rows that begin with a word such as 最大值, 合计 or 临界值: what each is, and the cell that says so.

    At the far left it is about the grids to its right too, unless their rows have labels of their own.
    """
    starts = {reading.row: reading.column for reading in reversed(readings)}
    found = {}
    for row, start in starts.items():
        sorts = sheet.sorts[row][:start]
        if FILLER in sorts or MARK in sorts:
            for column in range(first_column if sorts[first_column:].strip() else 0, start):
                if sorts[column] in (FILLER, MARK) and (
                    kind := read_label(sheet.rows[row][column] or "").summary
                ):
                    found[row] = kind, sheet.cell(row, column)
    return found


def explained_summaries(
    readings: Sequence[Reading], slots: Sequence[object], summaries: dict[int, str], texts: Texts
) -> set[int]:
    """The maxima, means and sums that the readings account for. Any other is a reading itself."""
    rows: dict[object, dict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    summing = []
    for at, (reading, slot) in enumerate(zip(readings, slots, strict=True)):
        if reading.mark.summary or reading.row in summaries:
            summing.append(at)
        elif math.isfinite(high := greatest_in(texts[reading.value])):
            beside = rows[slot][reading.row]
            beside[reading.column] = max(high, beside.get(reading.column, 0.0))
    spans = _spans(sorted({reading.row for reading in readings}), summaries)
    explained = set()
    for at in summing:
        reading, by_row = readings[at], rows[slots[at]]
        span = spans.get(reading.row) or ([reading.row] if reading.row in by_row else list(by_row))
        lines = [by_row[row] for row in span if row in by_row]
        above = [line[reading.column] for line in lines if reading.column in line]
        parts = above or [high for line in lines for high in line.values() if reading.mark.summary]
        bound = sum if "sum" in (reading.mark.summary, summaries.get(reading.row)) else max
        is_alone = not (by_row or reading.row in summaries)  # K1max with no K1 beside it.
        if not is_alone and greatest_in(texts[reading.value]) <= bound([0.0, *parts]) + 1e-9:
            explained.add(at)
    return explained if len(explained) < len(readings) else set()


def _spans(rows: list[int], summaries: dict[int, str]) -> dict[int, list[int]]:
    """The rows that each summary row sums up: those since the summary before, or all for the last one."""
    plain = [row for row in rows if row not in summaries]
    spans: dict[int, list[int]] = {}
    run: list[int] = []
    for before, row in zip([-1, *rows], rows, strict=False):
        if row in summaries:
            spans[row] = run if run and row < plain[-1] else plain
        elif before in summaries:
            run = [row]
        else:
            run.append(row)
    return spans
