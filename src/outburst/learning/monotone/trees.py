"""The member for local effects that need several conditions at once: a few deep monotone trees."""

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.tree_export import from_xgboost
from outburst.learning.xgboost_library import train_booster
from outburst.predictors.base import Predictor
from outburst.predictors.scaling import ScaledOutput

ROUNDS = 30
SETTINGS = {"eta": 0.16, "max_depth": 5, "subsample": 0.8, "max_bin": 64}
# The share of inputs that a split may choose from. On few rows the best split is often chance.
FEW_ROWS, SHARE_ON_FEW, SHARE_ON_MORE = 100, 0.5, 0.85


def grow_trees(
    X: Floats, y: Floats, directions: Ints, training: Mask, rng: np.random.Generator
) -> tuple[Predictor, list[Predictor]]:
    """The member is grown again on all rows, since the folds' trees together would be slow to evaluate."""
    # XGBoost works in float32.
    X, mean, scale = X.clip(-1e38, 1e38), float(y.mean()), float(y.std()) or 1.0
    settings = SETTINGS | {
        "monotone_constraints": tuple(directions.tolist()),
        "colsample_bynode": SHARE_ON_FEW if len(y) < FEW_ROWS else SHARE_ON_MORE,
    }

    def grow(rows: Mask | slice) -> Predictor:
        target, seed = (y[rows] - mean) / scale, int(rng.integers(2**31))
        return ScaledOutput(
            from_xgboost(train_booster(X[rows], target, ROUNDS, seed=seed, **settings)), mean, scale
        )

    return grow(slice(None)), [grow(rows) for rows in training]
