"""One round of fitting that gives both a member and its estimates of rows that it did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.evaluation.folds import deal_folds, distinct_rows
from outburst.learning.learners import group_codes
from outburst.predictors.base import Predictor
from outburst.predictors.blend import Blend

# Each fold's network is also one of the ensemble. On the guiding tables three were worse, ten no better.
FOLDS = 5
# Outcomes are cut into at most this many bands, and each band is dealt evenly among the folds.
MOST_BANDS = 50
# With fewer distinct rows than this, and than half the table, copies are different faces with equal grades.
FEW_DISTINCT = 50


class TrainingRows(NamedTuple):
    """A training table. The ``trusted`` rows count in full, however far they are from the others."""

    X: Floats
    y: Floats
    groups: Ints
    trusted: Mask
    directions: Ints

    def take(self, kept: Ints | Mask) -> "TrainingRows":
        return TrainingRows(
            self.X[kept], self.y[kept], self.groups[kept], self.trusted[kept], self.directions
        )


class Member(NamedTuple):
    predictor: Predictor
    held_out: Floats


# From the rows and each fold's training positions, to the member and its model of each fold.
FitMember = Callable[
    [TrainingRows, Sequence[Ints], np.random.Generator], tuple[Predictor, Sequence[Predictor]]
]


@dataclass(frozen=True)
class CrossFitter:
    """Only ``usable`` rows are fitted, but every row is estimated. ``folds`` has each row's fold."""

    rows: TrainingRows
    folds: Ints
    usable: Mask
    rng: np.random.Generator

    def fit(self, fit_member: FitMember) -> Member:
        X, numbers = self.rows.X, np.unique(self.folds)
        training = [np.flatnonzero(self.folds[self.usable] != number) for number in numbers]
        predictor, models = fit_member(self.rows.take(self.usable), training, self.rng)
        held_out = np.empty(len(X))
        for number, model in zip(numbers, models, strict=True):
            held_out[self.folds == number] = Blend((model,), np.ones(1)).predict(X[self.folds == number])
        return Member(predictor, held_out)


def group_numbers(X: Floats, y: Floats | Ints, groups: Any) -> Ints:
    """A number from 0 for each row, shared by the rows that are held out together.

    Without ``groups`` those are the copies of a row, unless repeats are the rule, as among a few grades.
    """
    if (stated := group_codes(X, groups)) is not None:
        return stated
    copies = distinct_rows(np.column_stack([X, y]))
    return np.arange(len(y)) if copies.max() < min(len(y) // 2, FEW_DISTINCT) else copies


def assign_folds(groups: Ints, y: Floats, rng: np.random.Generator) -> Ints:
    """Folds of whole groups that each span the target."""
    bands = np.searchsorted(np.sort(y), y) * min(max(len(y) // FOLDS, 2), MOST_BANDS) // len(y)
    folds = deal_folds(groups, bands, FOLDS, repeats=1, seed=int(rng.integers(2**31)))
    home = np.empty(len(y), dtype=np.int64)
    for number, fold in enumerate(folds):
        home[fold.test] = number
    return home
