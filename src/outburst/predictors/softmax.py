"""From one score a level to probabilities."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats
from outburst.predictors.base import Predictor


@dataclass(frozen=True, eq=False)
class Softmax(Predictor, kind="softmax"):
    """``exp(score) / Σ exp(scores)``, over the outputs of all ``scores`` side by side.

    A single score is the log-odds of the higher of two levels.
    """

    scores: tuple[Predictor, ...]

    def predict(self, X: Floats) -> Floats:
        scores = np.column_stack([score.predict(X) for score in self.scores])
        if scores.shape[1] == 1:
            scores = np.pad(scores, ((0, 0), (1, 0)))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)
