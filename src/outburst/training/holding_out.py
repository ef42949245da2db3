"""From the user's choice of how to hold rows out to the folds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from outburst.arrays import Ints
from outburst.errors import InputError
from outburst.evaluation.clustered import count_groups
from outburst.evaluation.folds import Fold, deal_folds, distinct_rows, forward_in_time, linked
from outburst.findings import Finding
from outburst.language import say
from outburst.model.labels import folded
from outburst.reading import Column
from outburst.training.grouping import FEWEST_FACES, Grouping, group_rows
from outburst.training.records import Records

FEWEST_TO_FIT = 4


@dataclass(frozen=True)
class Holdout:
    """``group`` or ``time`` names a column. Left out, ``repeats`` falls from 3 to 1 as the table grows."""

    group: str | None = None
    time: str | None = None
    folds: int = 5
    repeats: int | None = None


def regrouped(records: Records, holdout: Holdout) -> Records:
    """The user's groups are the independent ones, if they are enough to calibrate on. A few mines are not."""
    if not holdout.group:
        return records
    stated = _groups(records, holdout.group)
    grouping = group_rows(records.tables, records.kept, records.X, records.y, records.target, stated)
    if count_groups(groups := linked(grouping.groups, stated)) >= FEWEST_FACES:
        grouping = Grouping(grouping.tests, groups, 0)
    return replace(records, stated_grouping=grouping)


def folds_for(records: Records, holdout: Holdout, seed: int) -> tuple[list[Fold], list[Finding]]:
    """Folds that split no face, test or repeated row, and the finding on any rows that none can score."""
    rows = len(records.y)
    if holdout.group and holdout.time:
        raise InputError(say("Hold rows out by group or by time, not both."))
    if holdout.time:
        # A face's later rounds may be forecast from its earlier ones, as they will be in use.
        units = _with_equal_inputs(records, records.grouping.tests)
        folds = forward_in_time(units, _times(records, holdout.time), holdout.folds)
    else:
        units = _units(records, holdout.group)
        strata = records.y if records.level_count else (records.y > 0) & records.target.quiet
        repeats = holdout.repeats or (3 if rows <= 200 else 2 if rows <= 1000 else 1)
        folds = deal_folds(units, strata, holdout.folds, repeats, seed)
    folds = [fold for fold in folds if len(fold.train) >= FEWEST_TO_FIT]
    if not folds:
        raise InputError(
            say("No fold leaves {count} rows to learn from. Add more records.", count=FEWEST_TO_FIT)
        )
    untested = np.setdiff1d(np.arange(rows), np.concatenate([fold.test for fold in folds]))
    message = say("These rows are only learned from: too few rows precede them, or they repeat earlier ones.")
    if not holdout.time:
        message = say("These rows are only learned from: without them, too few rows are left.")
    return folds, records.point_out("not_scored", message, untested)


def _units(records: Records, name: str | None) -> Ints:
    """The rows that are held out together. The column ``name`` may state groups, such as mines.

    Stated groups are joined if they share a face or a whole record, but not for sharing a reading.
    """
    if not name:
        return _with_equal_inputs(records, records.groups)
    stated = _groups(records, name)
    units = linked(records.groups, stated)
    if count_groups(units) == 1 < count_groups(stated):
        raise InputError(
            say(
                "The groups of {column} cannot be held out apart: they all share faces or repeated records. "
                "Choose a column that keeps each face whole, or remove the repeats.",
                column=name,
            )
        )
    return units


def _with_equal_inputs(records: Records, units: Ints) -> Ints:
    """Rows with equal inputs join their units, unless readings are so coarse that it would chain them all."""
    copies = distinct_rows(records.X)
    joined = linked(units, copies)
    return joined if 2 * count_groups(joined) > min(count_groups(units), count_groups(copies)) else units


def _groups(records: Records, name: str) -> Ints:
    """A number for each record. Names that differ only in case, width or spacing are one group."""
    labels = records.select(
        [table.column(name).labels().fill_null("").to_numpy() for table in records.tables]
    )
    _refuse_gaps(records, name, labels == "")
    return np.unique([folded(label) for label in labels], return_inverse=True)[1]


def _times(records: Records, name: str) -> Any:
    moments = records.select([_moments(table.column(name)) for table in records.tables])
    _refuse_gaps(records, name, moments != moments)
    return moments


def _moments(column: Column) -> Any:
    """Dates, or numbers such as a shift's."""
    return column.values if column.kind == "number" else column.times()


def _refuse_gaps(records: Records, name: str, gaps: Any) -> None:
    message = say("Rows are held out by {column}, so it must be readable in every row.", column=name)
    for finding in records.point_out("gap", message, gaps, name):
        raise InputError(say("{finding}. Fill them in, or remove those rows.", finding=finding))
