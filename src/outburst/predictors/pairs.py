"""Effects of single ramps and of pairs of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor
from outburst.predictors.ramps import Ramps

MOST_RAMPS = 3000


@dataclass(frozen=True, eq=False)
class Pairs(Predictor, kind="pairs"):
    """``offset + singles @ ramps(X)``, plus two terms for each pair of ramps ``f`` and ``g``.

    ``both * f * g`` rises when both conditions hold, and ``either * (f + g - f * g)`` when one does.
    """

    ramps: Ramps
    offset: float
    singles: Floats
    first: Ints
    second: Ints
    both: Floats
    either: Floats

    def __post_init__(self) -> None:
        if self.singles.shape != (len(self.ramps),) or (self.first.size and len(self.ramps) > MOST_RAMPS):
            raise ValueError(f"each ramp needs one weight, and {MOST_RAMPS} at most may form pairs")
        if any(
            array.shape != (self.first.size,) for array in (self.first, self.second, self.both, self.either)
        ):
            raise ValueError("each pair needs two ramps and two weights")
        if not np.isin(np.r_[self.first, self.second], np.arange(len(self.ramps))).all():
            raise ValueError("a pair names a ramp that is not there")

    @classmethod
    def additive(cls, ramps: Ramps, offset: float, singles: Floats) -> "Pairs":
        no_index = np.empty(0, dtype=np.int64)
        return cls(ramps, offset, singles, no_index, no_index, np.empty(0), np.empty(0))

    @classmethod
    def mean(cls, members: Sequence["Pairs"]) -> "Pairs":
        """The mean of members that share their ramps, without the ramps that none of them uses."""
        first, second, both, either = (
            np.concatenate([getattr(member, name) for member in members])
            for name in ("first", "second", "both", "either")
        )
        singles = np.mean([member.singles for member in members], axis=0)
        used = np.unique(np.r_[np.flatnonzero(singles), first, second])
        return cls(
            ramps=members[0].ramps.take(used),
            offset=float(np.mean([member.offset for member in members])),
            singles=singles[used],
            first=np.searchsorted(used, first),
            second=np.searchsorted(used, second),
            both=both / len(members),
            either=either / len(members),
        )

    @cached_property
    def _quadratic(self) -> tuple[Floats, Floats]:
        linear, square = self.singles.copy(), np.zeros((len(self.ramps), len(self.ramps)))
        np.add.at(linear, np.r_[self.first, self.second], np.tile(self.either, 2))
        np.add.at(square, (self.first, self.second), self.both - self.either)
        return linear, square

    def predict(self, X: Floats) -> Floats:
        if not self.first.size:
            return self.offset + self.singles @ self.ramps(X)
        (linear, square), values = self._quadratic, self.ramps(X)
        return self.offset + linear @ values + np.einsum("ij,ij->j", square @ values, values)

    def certifies(self, directions: Ints) -> bool:
        """``f * g`` rises with ``f`` if ``g >= 0``, and ``f + g - f * g`` if ``g <= 1``."""
        if not self.ramps.follow(directions):
            return False
        paired = np.r_[self.first, self.second]
        least, most = self.ramps.least[paired], self.ramps.most[paired]
        bounded = np.all(least >= 0) and np.all(most[np.tile(self.either, 2) != 0] <= 1)
        weights = np.r_[self.singles[self.ramps.directed(directions)], self.both, self.either]
        return bool(bounded and np.all(weights >= 0))
