"""Learners that feed another."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor

ROWS_AT_ONCE = 2**14


@dataclass(frozen=True, eq=False)
class Stack(Predictor, kind="stack"):
    """``upper`` applied to the outputs of all ``lower`` side by side, which see only ``columns``."""

    columns: Ints
    lower: tuple[Predictor, ...]
    upper: Predictor

    def __post_init__(self) -> None:
        if self.columns.ndim != 1 or np.any(np.diff(self.columns, prepend=-1) <= 0) or not self.lower:
            raise ValueError("a stack needs lower learners and its columns in order")

    def predict(self, X: Floats) -> Floats:
        blocks = (rows[:, self.columns] for rows in np.array_split(X, len(X) // ROWS_AT_ONCE + 1))
        forecasts = (np.column_stack([learner.predict(rows) for learner in self.lower]) for rows in blocks)
        return np.concatenate([self.upper.predict(forecast) for forecast in forecasts])

    def columns_kept(self, count: int) -> Ints:
        return self.columns
