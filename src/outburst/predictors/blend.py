"""A weighted sum of predictors."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor

# Few enough for a member's arrays to stay in the processor's cache.
ROWS_AT_ONCE = 512
# Far beyond any reading, and far below overflow.
LARGEST_INPUT = 1e150


@dataclass(frozen=True, eq=False)
class Blend(Predictor, kind="blend"):
    """``sum(share * member(X))``."""

    members: tuple[Predictor, ...]
    shares: Floats

    def __post_init__(self) -> None:
        if self.shares.shape != (len(self.members),):
            raise ValueError("each member needs one share")

    def predict(self, X: Floats) -> Floats:
        total = np.zeros(len(X))
        for start in range(0, len(X), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            block = np.asfortranarray(X[rows], dtype=np.float64).clip(-LARGEST_INPUT, LARGEST_INPUT)
            for share, member in zip(self.shares, self.members, strict=True):
                total[rows] += share * member.predict(block)
        return total

    def certifies(self, directions: Ints) -> bool:
        return bool(np.all(self.shares >= 0)) and all(member.certifies(directions) for member in self.members)
