"""A layer of bent units whose weights carry the stated signs."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor


@dataclass(frozen=True, eq=False)
class Units(Predictor, kind="units"):
    """``offset + tanh(X @ weights + biases) @ heights``."""

    weights: Floats
    biases: Floats
    heights: Floats
    offset: float

    def predict(self, X: Floats) -> Floats:
        return self.offset + np.tanh(X @ self.weights + self.biases) @ self.heights

    def certifies(self, directions: Ints) -> bool:
        return bool(np.all(directions[:, None] * self.weights * self.heights >= 0))
