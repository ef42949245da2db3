"""Support vector machines."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats
from outburst.predictors.base import Predictor

CELLS_AT_ONCE = 2**16


def squared_distances(X: Floats, support: Floats) -> Floats:
    """Summed column by column: a matrix product would round differently for different batches of rows."""
    distances = np.zeros((len(X), len(support)))
    with np.errstate(over="ignore"):
        for values, centres in zip(X.T, support.T, strict=True):
            distances += (values[:, None] - centres) ** 2
    return distances


@dataclass(frozen=True, eq=False)
class KernelMachine(Predictor, kind="kernel_machine"):
    """``bias + Σ weights[i] · exp(-gamma · |x - support[i]|²)``.

    For one score a level, ``weights`` has a row and ``bias`` a number for each level.
    """

    support: Floats
    weights: Floats
    bias: Floats
    gamma: float

    def __post_init__(self) -> None:
        if self.support.ndim != 2 or self.bias.ndim > 1 or not self.support.size or not self.gamma > 0:
            raise ValueError("a kernel machine needs support vectors and a positive gamma")
        if self.weights.shape != (*self.bias.shape, len(self.support)):
            raise ValueError("each support vector needs one weight for each output")

    def predict(self, X: Floats) -> Floats:
        scores = np.empty((len(X), *self.bias.shape))
        block = max(1, CELLS_AT_ONCE // len(self.support))
        for start in range(0, len(X), block):
            rows = slice(start, start + block)
            kernel = np.exp(-self.gamma * squared_distances(X[rows], self.support))
            scores[rows] = np.einsum("rs,...s->r...", kernel, self.weights)
        return scores + self.bias
