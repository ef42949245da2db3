"""Gradient boosted trees (second paper, Eq. 11 to 16)."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss, HalfSquaredError
from sklearn.ensemble._gradient_boosting import _random_sample_mask
from sklearn.tree import DecisionTreeRegressor

from outburst.arrays import Floats, Ints
from outburst.learning.tree_export import from_scikit_learn
from outburst.predictors.base import Predictor
from outburst.predictors.softmax import Softmax


def boost(model: Any, X: Floats, y: Any, level_count: int) -> Predictor:
    """The very trees that scikit-learn's unfitted ``model`` would grow on these rows.

    On a few hundred rows, its own ``fit`` spends most of its time checking weights and scoring each stage.
    Its loss and its sampling are used, since a difference in the last bit would break ties another way.
    """
    rows, y = X.clip(-3e38, 3e38).astype(np.float32), y.astype(np.float64)
    loss, bases = _start(y, level_count)
    scores = np.tile(bases, (len(y), 1))
    random = np.random.RandomState(model.random_state)
    settings = {"max_depth": model.max_depth, "min_samples_leaf": model.min_samples_leaf}
    grown: list[list[Any]] = [[] for _ in bases]
    with config_context(skip_parameter_validation=True):
        for _ in range(model.n_estimators):
            drawn = np.ones(len(y), dtype=bool)
            if model.subsample < 1:
                drawn = _random_sample_mask(len(y), max(1, int(model.subsample * len(y))), random)
            residuals = -loss.gradient(y, scores).reshape(scores.shape)[drawn]
            for output, residual in enumerate(residuals.T):
                tree = DecisionTreeRegressor(random_state=random, **settings)
                nodes = tree.fit(rows[drawn], residual, check_input=False).tree_
                leaves = nodes.apply(rows)
                if level_count:
                    observed = y[drawn] == (output if level_count > 2 else 1)
                    _newton_steps(nodes.value[:, 0, 0], leaves[drawn], residual, observed, level_count)
                scores[:, output] += model.learning_rate * nodes.value[leaves, 0, 0]
                grown[output].append(tree)
    margins = [
        from_scikit_learn(trees, model.learning_rate, base) for trees, base in zip(grown, bases, strict=True)
    ]
    return Softmax(tuple(margins)) if level_count else margins[0]


def _start(y: Floats, level_count: int) -> tuple[Any, Floats]:
    """The loss, and the constant score for each output. Two levels need one output only."""
    if not level_count:
        return HalfSquaredError(), y.mean(keepdims=True)
    shares = np.bincount(y.astype(np.int64)) / len(y)
    loss = HalfMultinomialLoss(n_classes=level_count) if level_count > 2 else HalfBinomialLoss()
    return loss, loss.link.link(shares[None] if level_count > 2 else shares[1:]).ravel()


def _newton_steps(values: Floats, leaves: Ints, residual: Floats, observed: Any, level_count: int) -> None:
    """Set each leaf's value to one Newton step on the log loss of its rows."""
    chance = observed - residual
    curvature, share = chance * (1 - chance), (level_count - 1) / level_count if level_count > 2 else 1
    for leaf, count in enumerate(np.bincount(leaves).tolist()):
        if count:
            inside = leaves == leaf
            bend = curvature[inside].sum() / count
            values[leaf] = residual[inside].sum() / count * share / bend if abs(bend) >= 1e-150 else 0.0
