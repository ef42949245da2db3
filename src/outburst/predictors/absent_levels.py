"""Levels that a fold never saw."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor

MOST_LEVELS = 30


@dataclass(frozen=True, eq=False)
class AmongLevels(Predictor, kind="among_levels"):
    """Places the probabilities of the ``present`` ranks among ``count`` levels; the others get none."""

    inner: Predictor
    present: Ints
    count: int

    def __post_init__(self) -> None:
        if not 0 < self.count <= MOST_LEVELS or np.any(np.diff(self.present) <= 0) or self.present.min() < 0:
            raise ValueError("the levels must be few and in order")

    def predict(self, X: Floats) -> Floats:
        probabilities = np.zeros((len(X), self.count))
        probabilities[:, self.present] = self.inner.predict(X)
        return probabilities

    def certifies(self, directions: Ints) -> bool:
        return self.inner.certifies(directions)

    def columns_kept(self, count: int) -> Ints:
        return self.inner.columns_kept(count)
