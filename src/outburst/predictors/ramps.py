"""Straight pieces of single inputs, from which the default model is built."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.predictors.base import Part

# An open-ended ramp stops after this many of its own lengths, so that any input gives a finite forecast.
FAR = 1e6


@dataclass(frozen=True, eq=False)
class Ramps(Part, kind="ramps"):
    """Each runs from 0 at ``start`` to 1 at ``end`` of its ``column``, and is held within its limits."""

    column: Ints
    start: Floats
    end: Floats
    least: Floats
    most: Floats

    def __post_init__(self) -> None:
        if any(array.shape != (self.column.size,) for array in self._arrays) or np.any(self.column < 0):
            raise ValueError("each ramp needs a column, two ends and two limits")
        if np.any(self.start == self.end) or np.any(self.least > self.most):
            raise ValueError("a ramp has no length, or its limits are reversed")

    def __len__(self) -> int:
        return len(self.column)

    def __call__(self, X: Floats) -> Floats:
        """One row a ramp, one column a row of ``X``."""
        values = X.T[self.column]
        values -= self.start[:, None]
        values *= 1 / (self.end - self.start)[:, None]
        return values.clip(self.least[:, None], self.most[:, None], out=values)

    @property
    def _arrays(self) -> tuple[Ints, Floats, Floats, Floats, Floats]:
        return self.column, self.start, self.end, self.least, self.most

    def take(self, kept: Ints) -> "Ramps":
        return Ramps(self.column[kept], self.start[kept], self.end[kept], self.least[kept], self.most[kept])

    def follow(self, directions: Ints) -> bool:
        """Whether every ramp of a directed column rises as that column gets worse."""
        if self.column.max(initial=-1) >= len(directions):
            return False
        return bool(np.all(directions[self.column] * np.sign(self.end - self.start) >= 0))

    def directed(self, directions: Ints) -> Mask:
        return directions[self.column] != 0
