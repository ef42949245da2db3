"""The layouts that a sheet seems to have: one for each grid, with the labelled cells around it."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from outburst.reading.forms.facts import QUANTITY, named_by_sheet
from outburst.reading.forms.guessing.bands import Band, find_bands
from outburst.reading.forms.guessing.blocks import blocks_in
from outburst.reading.forms.guessing.grid_marks import GridMarks
from outburst.reading.forms.guessing.hole_places import with_hole_places
from outburst.reading.forms.guessing.loose_marks import (
    Rows,
    drilling_marks,
    fact_marks,
    measure_marks,
    readings_in_words,
)
from outburst.reading.forms.guessing.panels import panels_on
from outburst.reading.forms.guessing.surroundings import LooseRow, Setting, settings_of
from outburst.reading.forms.labels import ANGLE, DEPTH, HOLE, KEYS, MEASURES, is_a_check
from outburst.reading.forms.layouts import Area, Layout, Mark, cell_name
from outburst.reading.forms.sheets import FormSheet
from outburst.reading.places import ROW


@dataclass
class Proposal:
    """A sheet that ``is_plain`` is an ordinary table. Layouts with equal ``pages`` are one form."""

    layouts: list[Layout] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    is_plain: bool = True


@dataclass
class _Grid:
    band: Band
    setting: Setting
    found: GridMarks
    strip: range
    measures: list[Mark] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)


def propose(sheet: FormSheet, expected: Collection[str] = ()) -> Proposal:
    """``expected`` are headers whose meaning the user has given."""
    panels = panels_on(sheet)
    rest = sheet.without([(row.row, column) for row in panels for column, _ in row.cells])
    bands, tail = find_bands(rest)
    grids, general = _grids(rest, bands, tail, panels, expected) if bands else ([], set())
    grids = [grid for grid in grids if grid.found.marks]
    if not any(grid.found.has_readings for grid in grids):
        if sheet.pool.several and grids and all(_lists_measures(sheet, grid) for grid in grids):
            return Proposal(_layouts(sheet, grids, general), [0] * len(grids), False)
        return _without_a_grid(sheet)
    _give_measures(sheet, grids)
    for grid in grids:
        _settle_places(sheet, grid)
    pages = [grid.setting.page + ROW * grid.strip.start for grid in grids]
    return Proposal(_layouts(sheet, grids, general), pages, _is_plain(grids) and not panels)


def loose_rows(cells: Rows, rows: Sequence[int]) -> list[LooseRow]:
    filled = ([(column, text) for column, text in enumerate(cells[row]) if text] for row in rows)
    return [LooseRow(row, cells) for row, cells in zip(rows, filled, strict=True) if cells]


def _grids(
    sheet: FormSheet, bands: list[Band], tail: list[int], panels: list[LooseRow], expected: Collection[str]
) -> tuple[list[_Grid], set[int]]:
    """The grids, and the rows that are about them all. Forms that stand side by side each have a strip."""
    blocks = [blocks_in(sheet, band, expected) for band in bands]
    gaps = [loose_rows(sheet.rows, gap) for gap in (*(band.above for band in bands), tail)]
    ends = [band.body[-1] for band in bands]
    for row in panels:
        insort(gaps[bisect_left(ends, row.row)], row, key=lambda each: each.row)
    starts = [0, *(block.left for block in max(blocks, key=len)[1:])]
    if not any(_is_repeated(row, starts) for gap in gaps for row in gap):
        starts = [0]
    strips = [range(left, right) for left, right in zip(starts, [*starts[1:], sheet.width], strict=True)]
    named = named_by_sheet(sheet.grid.origin.sheet or "")
    grids, general = [], set()
    for strip in strips:
        settings, shared = settings_of([_in_strip(gap, strip, strips[0]) for gap in gaps], ends)
        general |= {row.row for row in shared}
        for band, setting, beside in zip(bands, settings, blocks, strict=True):
            caption = (
                setting.facts[QUANTITY][0].value if QUANTITY in setting.facts else named.get(QUANTITY, "")
            )
            grids += [
                _Grid(band, setting, GridMarks(sheet, block, caption), strip)
                for block in beside
                if block.left in strip
            ]
    return sorted(grids, key=lambda grid: grid.band.body[0]), general if len(strips) == 1 else set()


def _in_strip(rows: list[LooseRow], strip: range, first: range) -> list[LooseRow]:
    """A row that is written only at the far left runs across all the strips."""
    found = [
        row
        if row.cells[-1][0] in first
        else LooseRow(row.row, [cell for cell in row.cells if cell[0] in strip])
        for row in rows
    ]
    return [row for row in found if row.cells]


def _is_repeated(row: LooseRow, starts: list[int]) -> bool:
    """Whether a row says the same kind of thing over two grids, which then are forms of their own."""
    found = {(fact.key, int(np.searchsorted(starts, fact.column, "right"))) for fact in row.facts}
    return len({key for key, _ in found}) < len(found)


def _kinds(sheet: FormSheet, grid: _Grid) -> set[str]:
    facts, named = grid.setting.facts, named_by_sheet(sheet.grid.origin.sheet or "")
    return grid.found.kinds or {facts["kind"][0].value if "kind" in facts else named.get("kind", "")}


def _lists_measures(sheet: FormSheet, grid: _Grid) -> bool:
    """Measure holes have no readings, and often a sheet of their own among the tests."""
    return HOLE in grid.found.keys and all(map(MEASURES.fullmatch, _kinds(sheet, grid)))


def _give_measures(sheet: FormSheet, grids: list[_Grid]) -> None:
    """Measures that are described on a page go with its check, or else with its first grid."""
    pages = defaultdict(list)
    for grid in grids:
        pages[grid.setting.page, grid.strip].append(grid)
    for page in pages.values():
        tested = [grid for grid in page if grid.found.has_readings]
        if tested and not any(_lists_measures(sheet, grid) for grid in page):
            rows = {row.row: row for grid in page for row in (*grid.setting.above, *grid.setting.below)}
            checks = [grid for grid in tested if any(map(is_a_check, _kinds(sheet, grid)))]
            grid = (checks or tested)[0]
            grid.measures, grid.labels = measure_marks(sheet, [rows[row] for row in sorted(rows)])


def _settle_places(sheet: FormSheet, grid: _Grid) -> None:
    found, stated = grid.found, {key for key, (fact, _) in grid.setting.facts.items() if fact.value}
    stated |= named_by_sheet(sheet.grid.origin.sheet or "").keys()
    if (marks := with_hole_places(found.marks, found.block, sheet.pool.texts, stated)) != found.marks:
        found.marks, found.block.needs_labels = marks, True


def _layouts(sheet: FormSheet, grids: list[_Grid], general: set[int]) -> list[Layout]:
    around: dict[tuple[int, range], dict[str, None]] = defaultdict(dict)
    for grid in grids:
        for row in (*grid.setting.above, *grid.setting.below):
            if row.row not in general:
                left = min(grid.strip.start, row.cells[0][0])
                area = Area(row.row, left, row.row, row.cells[-1][0])
                around[grid.setting.form, grid.strip][area.name] = None
    layouts = []
    for grid in grids:
        facts, labels = fact_marks(sheet.rows, grid.setting, grid.found.keys, grid.measures)
        if HOLE in grid.found.keys and ANGLE not in grid.found.keys:
            facts += drilling_marks([*grid.setting.above[-1:], *grid.setting.below[:1]])
        heading, body = grid.band.heading, grid.band.body
        own = [Area(rows[0], grid.strip[0], rows[-1], grid.strip[-1]).name for rows in (heading, body)]
        cells = {cell_name(*sheet.position(cell)): sheet.pool.texts[cell] or "" for cell in grid.found.labels}
        layouts.append(
            Layout(
                extent=(*own, *around[grid.setting.form, grid.strip]),
                labels=cells | labels | grid.labels,
                marks=(*grid.found.marks, *facts, *grid.measures),
            )
        )
    return layouts


def _is_plain(grids: list[_Grid]) -> bool:
    """Whether the grids are one ordinary table, perhaps with its header repeated on each page."""
    shapes = {
        (
            tuple(line.written for line in grid.found.block.columns),
            frozenset(
                (key, fact.value) for key, (fact, _) in grid.setting.facts.items() if key in (*KEYS, QUANTITY)
            ),
        )
        for grid in grids
    }
    # A plain table would take a labelled cell below its holes, as in 动力现象 | 无, for one more row.
    footed = any(row.cells[1:] for grid in grids for row in grid.setting.below)
    # Nor would it set the holes that it lists against the number stated above them.
    counted = any("hole_count" in grid.setting.facts for grid in grids)
    by_hole = any(HOLE in grid.found.keys for grid in grids)
    side_by_side = len({id(grid.band) for grid in grids}) < len(grids)
    is_plain = (
        len(shapes) == 1
        and not (side_by_side or ((footed or counted) and by_hole))
        and all(grid.found.is_plain and not grid.measures for grid in grids)
    )
    return is_plain or all(grid.found.has_only_letters for grid in grids)


def _without_a_grid(sheet: FormSheet) -> Proposal:
    """The readings may be in labelled cells, or in lines of text such as an instrument prints."""
    rows = loose_rows(sheet.rows, range(len(sheet.rows)))
    if not (forms := readings_in_words(sheet, rows)):
        return Proposal()
    lines = {row for marks, _ in forms for mark in marks if mark.runs == "down" for row in mark.area.rows}
    ends = [max(mark.area.bottom for mark in marks) for marks, _ in forms]
    # All that is on a lone form is about it, wherever its readings stand.
    ends = ends if forms[1:] else [len(sheet.rows)]
    gaps: list[list[LooseRow]] = [[] for _ in range(len(forms) + 1)]
    for row in rows:
        if row.row not in lines:
            gaps[bisect_left(ends, row.row)].append(row)
    settings, layouts = settings_of(gaps, ends)[0], []
    for (marks, labels), setting in zip(forms, settings, strict=True):
        around = [*setting.above, *setting.below]
        keys = {mark.key for mark in marks} & {HOLE, DEPTH}
        measures, of_measures = measure_marks(sheet, around)
        facts, more = fact_marks(sheet.rows, setting, keys, measures)
        own = [*lines, *(row.row for row in around), *(mark.area.top for mark in marks)]
        extent = (Area(min(own), 0, max(own), sheet.width - 1).name,)
        layouts.append(
            Layout(extent=extent, labels=labels | more | of_measures, marks=(*marks, *facts, *measures))
        )
    return Proposal(layouts, [setting.page for setting in settings], False)
