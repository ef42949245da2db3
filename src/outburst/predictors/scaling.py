"""Predictors that change the inputs or the output of another."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor


@dataclass(frozen=True, eq=False)
class ScaledInputs(Predictor, kind="scaled_inputs"):
    """``inner((X - offset) / scale)``."""

    inner: Predictor
    offset: Floats
    scale: Floats

    def predict(self, X: Floats) -> Floats:
        return self.inner.predict((X - self.offset) / self.scale)

    def certifies(self, directions: Ints) -> bool:
        return bool(np.all(self.scale > 0)) and self.inner.certifies(directions)


@dataclass(frozen=True, eq=False)
class ScaledOutput(Predictor, kind="scaled_output"):
    """``offset + scale * inner(X)``."""

    inner: Predictor
    offset: float
    scale: float

    def predict(self, X: Floats) -> Floats:
        return self.offset + self.scale * self.inner.predict(X)

    def certifies(self, directions: Ints) -> bool:
        return self.scale >= 0 and self.inner.certifies(directions)
