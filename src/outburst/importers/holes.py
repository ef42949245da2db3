"""The holes of every entry of a table, with all their readings."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.catalogue import lexicon
from outburst.cycles.holes import hole_name
from outburst.importers.row_groups import listed
from outburst.reading import Column, Table
from outburst.reading.cells import absence
from outburst.reading.grid import distinct, excerpt, matching
from outburst.reading.table import FACE_READINGS
from outburst.records.holes import Gap, Hole, Readings
from outburst.rules.cycle import statutory_cycle

_GREATEST = lexicon.pattern("holes.greatest", re.I)
_OWN_DEPTH = lexicon.pattern("holes.own_depth", re.I)
PROBE = lexicon.source("holes.probe")


def holes_of(table: Table, groups: Ints) -> list[tuple[Hole, ...]]:
    """For each group of rows, its holes in the order of the sheet."""
    names = _hole_names(table, groups)
    keys = groups * len(table) + names.rank("dense").to_numpy() - 1
    _, firsts, holes = np.unique(keys, return_index=True, return_inverse=True)
    columns = {key: table.find_all(key) for key in FACE_READINGS if table.find(key)}
    values = {key: np.fmax.reduce([each.values for each in own]) for key, own in columns.items()}
    read = np.logical_or.reduce([np.zeros(len(table), bool), *(~np.isnan(each) for each in values.values())])
    gaps, depths = _gaps(columns), _shallowest(table, "hole_depth")
    read[[row for row, _ in gaps]] = True

    has_readings = np.bincount(holes, read) > 0
    headed_greatest = any(_GREATEST.search(each.header) for own in columns.values() for each in own)
    without_depths = np.bincount(holes, ~np.isnan(depths)) == 0
    in_one_row = np.bincount(holes) == 1
    whole = headed_greatest or (in_one_row.all() and _depths_are_lengths(table))
    maxima = has_readings & (without_depths | (in_one_row & whole))
    # Unless a hole is read depth by depth, a depth is one more statement of its length.
    by_depth = (has_readings & ~maxima)[holes]
    lengths = np.fmin(_shallowest(table, "hole_length"), np.where(by_depth, np.nan, depths))
    depths = np.where(by_depth, depths, np.nan)
    skipped = by_depth & ~read & ~(depths < statutory_cycle().readings_from.value)
    gaps += [(row, Gap("", None, "", unreadable=False)) for row in np.flatnonzero(skipped).tolist()]

    found: list[Hole] = list(
        map(
            Hole,
            names.gather(firsts).to_list(),
            listed(_by_hole(lengths, holes, np.fmin)),
            listed(_widest(table, "hole_angle", holes)),
            listed(_widest(table, "hole_dip", holes)),
            _readings(values, holes, depths),
            _gaps_by_hole(gaps, holes, depths),
            maxima.tolist(),
            _named_as_probes(names.gather(firsts)).tolist(),
        )
    )
    by_group: list[list[Hole]] = [[] for _ in range(groups.max() + 1)]
    in_sheet, nothing = np.argsort(firsts), Hole()
    for at, group in zip(in_sheet.tolist(), groups[firsts[in_sheet]].tolist(), strict=True):
        if found[at] != nothing:
            by_group[group].append(found[at])
    return list(map(tuple, by_group))


def _depths_are_lengths(table: Table) -> bool:
    """Whether a table's only depth is headed as a hole's, like 孔深, and not as a sample's, like 取样深度."""
    depths = [*table.find_all("hole_depth"), *table.find_all("hole_length")]
    return len(depths) == 1 and bool(_OWN_DEPTH.search(depths[0].header))


def _hole_names(table: Table, groups: Ints) -> pl.Series:
    """Each row's hole. A blank repeats the cell above, within one test."""
    if (column := table.find("hole")) is None:
        return pl.repeat("", len(groups), eager=True)
    cells, codes = distinct(column.text)
    spelt = [hole_name(cell) if cell and not absence(cell) else None for cell in cells]
    names = pl.Series(spelt, dtype=pl.String).gather(codes)
    if names.has_nulls():
        frame = pl.DataFrame({"name": names, "group": groups})
        names = frame.select(pl.col("name").forward_fill().over("group").fill_null(""))["name"]
    return names


def _named_as_probes(names: pl.Series) -> Mask:
    return matching(names, PROBE)


def _shallowest(table: Table, key: str) -> Floats:
    """The lower end of what each cell states."""
    low = np.fmin.reduce([np.full(len(table), np.nan), *(each.low for each in table.find_all(key))])
    return np.where(np.isinf(low), np.nan, low)


def _by_hole(values: Floats, holes: Ints, function: np.ufunc) -> Floats:
    found = np.full(holes.max() + 1, np.nan)
    function.at(found, holes, values)
    return found


def _widest(table: Table, key: str, holes: Ints) -> Floats:
    """Of the angles that a hole's cells state, the one furthest from 0."""
    if not (columns := table.find_all(key)):
        return np.full(holes.max() + 1, np.nan)
    low = _by_hole(np.fmin.reduce([each.low for each in columns]), holes, np.fmin)
    high = _by_hole(np.fmax.reduce([each.high for each in columns]), holes, np.fmax)
    widest = np.where(np.abs(low) > np.abs(high), low, high)
    return np.where(np.isinf(widest), np.nan, widest) + 0.0


def _readings(values: dict[str, Floats], holes: Ints, depths: Floats) -> list[tuple[Readings, ...]]:
    found: list[tuple[Readings, ...]] = [()] * (holes.max() + 1)
    for key, column in values.items():
        taken = np.flatnonzero(~np.isnan(column))
        # A row that repeats another is one reading. Of those without a depth, the greatest counts.
        samples = pl.DataFrame({"hole": holes[taken], "depth": depths[taken], "value": column[taken]})
        repeated = _as_the_next("hole") & _as_the_next("depth")
        repeated &= pl.col("depth").is_nan() | _as_the_next("value")
        samples = samples.sort("hole", "depth", "value").filter(~repeated)
        owners = samples["hole"].to_numpy()
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        at_depths, readings = _shared(samples["depth"].to_numpy()), _shared(samples["value"].to_numpy())
        # Most holes are sampled at the same depths, and share one tuple of them.
        patterns: dict[tuple, tuple] = {}
        spans = pairwise([*starts.tolist(), len(owners)])
        for hole, (start, stop) in zip(owners[starts].tolist(), spans, strict=True):
            pattern = at_depths[start:stop]
            found[hole] += (Readings(key, patterns.setdefault(pattern, pattern), readings[start:stop]),)
    return found


def _as_the_next(column: str) -> pl.Expr:
    return pl.col(column).eq_missing(pl.col(column).shift(-1))


def _shared(values: Floats) -> tuple:
    """As Python's numbers, with one object for each different value."""
    different = np.unique(values)
    return tuple(np.array(listed(different), dtype=object)[np.searchsorted(different, values)])


def _gaps(columns: dict[str, list[Column]]) -> list[tuple[int, Gap]]:
    """The cells that are no plain reading, by their rows: unreadable, or words such as 孔内有水."""
    found = []
    for key, column in [(name, each) for name, own in columns.items() for each in own]:
        unreadable, missing = column.unreadable | column.doubtful, np.isnan(column.high)
        worded = np.zeros(len(missing), dtype=bool)
        if not missing.all():
            rows = np.flatnonzero(missing)
            worded[rows] = matching(column.text.gather(rows), r"\p{L}")
        for row in np.flatnonzero(unreadable | worded).tolist():
            found.append((row, Gap(key, None, excerpt(column.text[row]), bool(unreadable[row]))))
    return found


def _gaps_by_hole(gaps: list[tuple[int, Gap]], holes: Ints, depths: Floats) -> list[tuple[Gap, ...]]:
    by_hole = defaultdict(list)
    for row, gap in gaps:
        by_hole[int(holes[row])].append(
            gap._replace(depth=None if np.isnan(depths[row]) else float(depths[row]))
        )
    return [tuple(by_hole[hole]) if hole in by_hole else () for hole in range(holes.max() + 1)]
