"""The first paper's baseline network: the PINN's shape, with no knowledge of directions."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from outburst.arrays import Floats
from outburst.learning.backpropagation import SmoothLoss, draw_starts
from outburst.learning.base import PredictorClassifier, PredictorRegressor
from outburst.learning.network import UnitTable, choose_decay, generator, held_out_scores


class _BPNN(BaseEstimator):
    def __init__(self, *, hidden: int = 2, lambda_s: float | Literal["auto"] = 1e-2, random_state: Any = 0):
        self.hidden = hidden
        self.lambda_s = lambda_s
        self.random_state = random_state

    def _train(self, table: UnitTable) -> tuple[Floats, Callable[[float], Floats]]:
        """The fitted nodes, and a function that gives held-out scores for a λs."""
        rng = generator(self.random_state)
        free = np.zeros(table.X.shape[1], dtype=np.int64)
        held_out = cache(partial(held_out_scores, table, self.hidden, free, seed=rng.integers(2**32)))
        self.lambda_s_ = choose_decay(table, held_out) if self.lambda_s == "auto" else self.lambda_s
        smooth = SmoothLoss(table.X, table.t, self.lambda_s_)
        return smooth.minimise(draw_starts(table.X, self.hidden, free, rng), free), held_out


class BPNNRegressor(PredictorRegressor, _BPNN):
    """``o = β g(wx + b)``, fitted to ``Er + λs Es`` by Levenberg-Marquardt back-propagation.

    Plain gradient descent stalls on small tables, which would flatter the PINN. ``lambda_s="auto"`` takes
    the weight decay with the least error on inner folds.

    >>> X = np.random.default_rng(0).random((80, 2))
    >>> y = 50 * X[:, 0] ** 2 - 20 * X[:, 1]
    >>> BPNNRegressor().fit(X, y).score(X, y) > 0.95
    True
    """

    def fit(self, X: Any, y: Any) -> Self:
        table = UnitTable.of(*validate_data(self, X, y, dtype=np.float64, y_numeric=True))
        self.predictor_ = table.amount(self._train(table)[0])
        return self


class BPNNClassifier(PredictorClassifier, _BPNN):
    """``BPNNRegressor`` on the ranks of ordered levels, with cut points as in ``PINNClassifier``."""

    def __init__(
        self,
        *,
        order: Any = None,
        hidden: int = 2,
        lambda_s: float | Literal["auto"] = 1e-2,
        random_state: Any = 0,
    ):
        super().__init__(hidden=hidden, lambda_s=lambda_s, random_state=random_state)
        self.order = order

    def fit(self, X: Any, y: Any) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        ranks = self._rank_levels(labels, self.order)
        table = UnitTable.of(rows, ranks)
        nodes, held_out = self._train(table)
        self.predictor_ = table.levels(nodes, held_out(self.lambda_s_), ranks)
        return self
