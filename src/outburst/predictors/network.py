"""The first paper's network."""

from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats
from outburst.predictors.base import Predictor
from outburst.predictors.ranges import logistic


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
            output += beta * logistic((np.ascontiguousarray(X) * w).sum(axis=1) + b)
        return output
