"""Every tree ensemble: forests, gradient boosting and XGBoost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor

DEEPEST = 64
CELLS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class Trees(Predictor, kind="trees"):
    """``base`` plus the sum of the leaf that a row reaches in each tree.

    Nodes are numbered over all trees, splits first and leaves after them. Split ``i`` sends a row to node
    ``right[i]`` if ``X[feature[i]] > threshold[i]``, else to ``left[i]``. Inputs are rounded to float32
    first, as in training. ``leaves`` holds one number for each leaf, or one row of numbers.
    """

    roots: Ints
    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    leaves: Floats
    base: float

    def __post_init__(self) -> None:
        splits = (self.feature, self.threshold, self.left, self.right)
        if any(array.shape != (self.feature.size,) for array in splits) or np.any(self.feature < 0):
            raise ValueError("each split needs a column, a threshold and two children")
        if self.roots.ndim != 1 or self.leaves.ndim not in (1, 2):
            raise ValueError("roots and leaves have the wrong shape")
        named = np.sort(np.concatenate([self.roots, self.left, self.right]))
        if not np.array_equal(named, np.arange(len(self.feature) + len(self.leaves))):
            raise ValueError("each node must be a root or have one parent")
        if sum(map(len, self._splits_by_depth)) != len(self.feature):
            raise ValueError(f"each split must lie within {DEEPEST} steps of a root")

    @cached_property
    def _splits_by_depth(self) -> list[Ints]:
        layers: list[Ints] = []
        nodes = self.roots
        while len(splits := nodes[nodes < len(self.feature)]) and len(layers) < DEEPEST:
            layers.append(splits)
            nodes = np.concatenate([self.left[splits], self.right[splits]])
        return layers

    @cached_property
    def _steps(self) -> tuple[Ints, Floats, Ints]:
        """The arrays with each leaf as a split that leads to itself, so that all rows step together."""
        ends = len(self.feature) + np.arange(len(self.leaves))
        children = np.column_stack([np.r_[self.left, ends], np.r_[self.right, ends]]).ravel()
        return np.pad(self.feature, (0, len(ends))), np.pad(self.threshold, (0, len(ends))), children

    def predict(self, X: Floats) -> Floats:
        if self.feature.max(initial=-1) >= X.shape[1]:
            raise ValueError("a split reads a column that is not there")
        total = np.empty((len(X), *self.leaves.shape[1:]))
        block = max(1, CELLS_AT_ONCE // max(1, len(self.roots) * self.leaves[:1].size))
        for start in range(0, len(X), block):
            rows = slice(start, start + block)
            total[rows] = self.leaves[self._reached(X[rows])].sum(axis=1)
        return total + self.base

    def _reached(self, X: Floats) -> Ints:
        """The leaf for each row and tree."""
        feature, threshold, children = self._steps
        with np.errstate(over="ignore"):
            cells = X.astype(np.float32).astype(np.float64).ravel()
        row_starts = np.arange(len(X))[:, None] * X.shape[1]
        nodes = np.tile(self.roots, (len(X), 1))
        for _ in self._splits_by_depth:
            goes_right = cells.take(row_starts + feature.take(nodes)) > threshold.take(nodes)
            nodes = children.take(2 * nodes + goes_right)
        return nodes - len(self.feature)

    def certifies(self, directions: Ints) -> bool:
        """At each split on a directed column, no leaf on the better side exceeds one on the worse side."""
        if self.leaves.ndim != 1 or self.feature.max(initial=-1) >= len(directions):
            return False
        least = np.pad(self.leaves, (len(self.feature), 0))
        most = least.copy()
        for splits in reversed(self._splits_by_depth):
            least[splits] = np.minimum(least[self.left[splits]], least[self.right[splits]])
            most[splits] = np.maximum(most[self.left[splits]], most[self.right[splits]])
        direction = np.asarray(directions)[self.feature]
        rises, falls = most[self.left] <= least[self.right], least[self.left] >= most[self.right]
        return bool(rises[direction > 0].all() and falls[direction < 0].all())


def constant(output: Floats | float) -> Trees:
    """One leaf: the same number, or the same row of probabilities, for every input."""
    none = np.zeros(0, dtype=np.int64)
    return Trees(np.zeros(1, dtype=np.int64), none, np.zeros(0), none, none, np.array([output], float), 0.0)
