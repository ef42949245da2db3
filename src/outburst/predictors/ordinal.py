"""Probabilities of ordered levels from one score."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor
from outburst.predictors.forecaster import exactly_each_level
from outburst.predictors.ranges import logistic


@dataclass(frozen=True, eq=False)
class OrderedLevels(Predictor, kind="ordered_levels"):
    """``P(level > k) = logistic(score(X) - thresholds[k])``.

    The logistic density is log-concave, so the most probable level rises with the score as well.
    """

    score: Predictor
    thresholds: Floats

    def __post_init__(self) -> None:
        if self.thresholds.ndim != 1 or len(self.thresholds) > 1000:
            raise ValueError("the thresholds must be one short list")

    def predict(self, X: Floats) -> Floats:
        odds = self.score.predict(X)[:, None] - np.r_[-np.inf, self.thresholds]
        return exactly_each_level(logistic(odds))

    def certifies(self, directions: Ints) -> bool:
        ordered = bool(np.all(np.diff(self.thresholds) >= 0))
        return ordered and self.score.certifies(directions)
