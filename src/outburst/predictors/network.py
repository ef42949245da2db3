"""The first paper's network, and the cut points that turn its score into levels."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats
from outburst.predictors.base import Predictor


def sigmoid(z: Floats) -> Floats:
    """``1 / (1 + exp(-z))``, without overflow."""
    return 1 / (1 + np.exp(np.minimum(-z, 700)))


@dataclass(frozen=True, eq=False)
class SigmoidNetwork(Predictor, kind="sigmoid_network"):
    """``o = β g(wx + b)`` (Eq. 1), with a row of ``weights`` for each hidden node."""

    weights: Floats
    biases: Floats
    output_weights: Floats

    def __post_init__(self) -> None:
        if (
            self.weights.ndim != 2
            or not self.biases.shape == self.output_weights.shape == self.weights.shape[:1]
        ):
            raise ValueError("a network needs a row of weights, a bias and an output weight for each node")

    def predict(self, X: Floats) -> Floats:
        output = np.zeros(len(X))
        for w, b, beta in zip(self.weights, self.biases, self.output_weights, strict=True):
            # A matrix product would round a row differently according to its place in the table.
            output += beta * sigmoid((np.ascontiguousarray(X) * w).sum(axis=1) + b)
        return output


@dataclass(frozen=True, eq=False)
class ScoreLevels(Predictor, kind="score_levels"):
    """``P(level > k) = g(slope · score(X) - cuts[k])``: an ordered logit on one score."""

    score: Predictor
    slope: float
    cuts: Floats

    def __post_init__(self) -> None:
        if self.cuts.ndim != 1 or np.any(np.diff(self.cuts) < 0):
            raise ValueError("cut points must ascend")

    def predict(self, X: Floats) -> Floats:
        at_most = sigmoid(self.cuts - self.slope * self.score.predict(X)[:, None])
        return np.diff(at_most, axis=1, prepend=0, append=1)
