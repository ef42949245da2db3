"""A table's rows, gathered into those of one entry each."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.assess import Assessment
from outburst.reading import Column, Table
from outburst.reading.table import FACE_READINGS

_OF_A_TEST = (*FACE_READINGS, "hole", "hole_depth", "hole_length", "hole_count", "kind")


class RowGroups:
    """``of_row`` numbers each row's group, in the sheet's order. Each method gives a value for each group.

    A line of an advance report is a group by itself, whatever labels it shares with the rows around it.
    """

    def __init__(self, assessment: Assessment) -> None:
        self.table, tests = assessment.table, assessment.evidence.faces
        rows = np.arange(len(self.table))
        reported = ~np.isnan(assessment.facts.advance)
        if reported.any():
            reported &= ~_filled_in(self.table, _OF_A_TEST)
        numbers = rows if tests is None else np.where(reported, len(rows) + rows, tests)
        _, first, groups = np.unique(numbers, return_index=True, return_inverse=True)
        self.first, self.of_row = np.sort(first), np.argsort(np.argsort(first))[groups]
        self.only_advance: Mask = reported[self.first]
        self._order = np.argsort(self.of_row, kind="stable")
        self._starts = np.flatnonzero(np.diff(self.of_row[self._order], prepend=-1))

    def __len__(self) -> int:
        return len(self.first)

    def reduced(self, values: Any, function: np.ufunc) -> Any:
        return function.reduceat(values[self._order], self._starts)

    def numbers(self, values: Floats, cautious: np.ufunc) -> list[float | None]:
        return listed(self.reduced(values, cautious))

    def column_numbers(self, key: str, cautious: np.ufunc) -> list[float | None]:
        columns = self.table.find_all(key)
        if not columns:
            return [None] * len(self)
        return self.numbers(cautious.reduce([np.abs(each.values) for each in columns]), cautious)

    def distinct(self, values: Iterable[Ints]) -> list[tuple[int, ...]]:
        """The different values that each group's rows have in any of these arrays, in rising order."""
        pairs = np.sort(np.concatenate([self.of_row * 2**32 + each for each in values]))
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        found, starts = tuple((pairs % 2**32).tolist()), np.flatnonzero(np.diff(pairs // 2**32, prepend=-1))
        return [found[start:stop] for start, stop in pairwise([*starts.tolist(), len(found)])]

    def labels(self, key: str, filled: bool = False) -> list[str | None]:
        """With ``filled``, a blank repeats the cell above, as it does where rows are gathered into tests."""
        columns = [self.cells(each, filled).to_list() for each in self.table.find_all(key)]
        if len(columns) < 2:
            return columns[0] if columns else [None] * len(self)
        return [" ".join(dict.fromkeys(filter(None, parts))) or None for parts in zip(*columns, strict=True)]

    def cells(self, column: Column, filled: bool) -> pl.Series:
        """Of each group's first row."""
        own = replace(column, text=column.text.gather(self.first)).labels()
        if filled and not self.table.places and own.has_nulls():
            return column.labels().forward_fill().gather(self.first)
        return own

    def texts(self, cells: pl.Series) -> list[str]:
        """The first that any of a group's rows has."""
        if cells.null_count() == len(cells):
            return [""] * len(self)
        rows = np.where(cells.is_null().to_numpy(), len(cells), np.arange(len(cells)))
        return pl.concat([cells, pl.Series([""])]).gather(self.reduced(rows, np.minimum)).to_list()


def listed(values: Floats) -> list[float | None]:
    return pl.Series(values, nan_to_null=True).to_list()


def _filled_in(table: Table, keys: Iterable[str]) -> Mask:
    cells = (each.labels().is_not_null().to_numpy() for key in keys for each in table.find_all(key))
    return np.logical_or.reduce([np.zeros(len(table), dtype=bool), *cells])
