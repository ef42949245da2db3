"""A form's table with one row for each row of its sheets, which is how results are given."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.findings import Finding
from outburst.language import say
from outburst.reading.forms.labels import ANGLE, DEPTH, HOLE, LENGTH, MEASURES_KINDS, TEST_KEYS
from outburst.reading.places import Places, SheetRows, row_numbers
from outburst.reading.table import Column, Table

_OF_A_HOLE = (HOLE, DEPTH, "hole_length", "hole_angle", "hole_dip")


def folded(long: Table) -> Table:
    """Each row has its worst readings. A hole or depth is left out where a row has several."""
    assert long.places is not None
    starts = np.sort(long.row_places(), axis=1)
    distinct = (np.diff(starts, axis=1, prepend=-1) > 0) & ~_are_stated_measures(long)[:, None]
    homes, rows = np.unique(starts[distinct], return_inverse=True)
    if len(homes) == len(rows) == len(long) and (np.diff(long.places.homes) > 0).all():
        return long
    sheet_rows = SheetRows(rows, np.nonzero(distinct)[0])
    first, columns, cells = sheet_rows.choose(np.zeros(len(long))), [], {}
    filled = between_samples(long)
    for column in filled.columns:
        chosen = sheet_rows.choose(_rank(column))
        differs = (column.text.gather(sheet_rows.records) != column.text.gather(chosen[rows])).any()
        if not (differs and column.key in _OF_A_HOLE):
            columns.append(_taken(column, chosen, sheet_rows, bool(differs)))
            cells[column.letter] = long.places.cells[column.letter][chosen]
    remarks = [
        each if each.rows is None else replace(each, rows=sheet_rows.rows_of(each.rows))
        for each in long.remarks
    ]
    places = Places(long.places.origins, homes, cells, long.places.repeats[first])
    return replace(
        long,
        rows=row_numbers(homes),
        columns=columns,
        remarks=remarks,
        findings=filled.findings,
        places=places,
        sheet_rows=sheet_rows,
        unfold=partial(replace, long),
    )


def _are_stated_measures(long: Table) -> Mask:
    """A mere count of measure holes beside a test is for the ledger, and is no row to judge."""
    stated = np.zeros(len(long), np.bool_)
    if kind := long.find("kind"):
        stated = kind.text.is_in(MEASURES_KINDS).fill_null(False).to_numpy().copy()
        for column in long.columns:
            if column.key not in (*TEST_KEYS, "hole_count", LENGTH, ANGLE):
                stated &= column.text.is_null().to_numpy()
            stated &= ~column.unreadable
    return stated & ~stated.all()


def between_samples(long: Table) -> Table:
    """K1 is sampled only at every second metre (Art. 89), so a metre without one is no gap in the hole."""
    columns, findings = list(long.columns), list(long.findings)
    for at, column in enumerate(long.columns):
        if (between := _worst_of_hole(long, column)) is not None:
            message = say(
                "{header}: at a depth with no sample, a model is given the worst of the same hole.",
                header=column.header,
            )
            columns[at] = between
            findings.append(Finding("worst_of_hole", message, column=column.header))
    return replace(long, columns=columns, findings=findings)


def _worst_of_hole(long: Table, column: Column) -> Column | None:
    if long.places is None or long.sheet_rows:
        return None
    if column.key not in ("k1", "delta_h2") or not column.text.has_nulls() or not long.find(DEPTH):
        return None
    holes = [each.text for key in (*TEST_KEYS, HOLE) for each in long.find_all(key)]
    frame = pl.DataFrame([pl.Series("#", long.places.repeats), *holes])
    valued = frame.with_columns(pl.Series("=", column.values, nan_to_null=True))
    worst = valued.select(pl.col("=").max().over(frame.columns)).to_series().to_numpy()
    return replace(column, values=np.where(column.text.is_null().to_numpy(), worst, column.values))


def _rank(column: Column) -> Floats:
    sign = -1 if column.indicator and column.indicator.direction < 0 else 1
    worst = np.nan_to_num(sign * column.values, nan=-1e300)
    return np.where(
        column.unreadable,
        np.inf,
        worst - 1e300 * (np.isnan(column.values) & column.text.is_null().to_numpy()),
    )


def _taken(column: Column, chosen: Ints, sheet_rows: SheetRows, differs: bool) -> Column:
    text = column.text.gather(chosen)
    if differs and column.kind == "text":
        frame = pl.DataFrame({"row": sheet_rows.rows, "text": column.text.gather(sheet_rows.records)})
        said = frame.group_by("row").agg(
            pl.col("text").drop_nulls().unique(maintain_order=True).str.join("; ")
        )
        text = said.sort("row")["text"].replace("", None).alias(column.header)
    return replace(
        column,
        text=text,
        values=column.values[chosen],
        low=column.low[chosen],
        high=column.high[chosen],
        unreadable=column.unreadable[chosen],
        doubtful=column.doubtful[sheet_rows.choose(column.doubtful)]
        if column.doubtful.any()
        else column.doubtful[chosen],
    )
