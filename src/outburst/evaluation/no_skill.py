"""The forecast that uses no input, which every method has to beat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from outburst.arrays import Floats
from outburst.evaluation.folds import Fold
from outburst.evaluation.scores import scores_of


def mean_outcome(y: Floats, level_count: int) -> Any:
    """The mean amount, or the share of each level."""
    return np.bincount(y.astype(np.int64), minlength=level_count) / len(y) if level_count else y.mean()


def no_skill_scores(y: Floats, level_count: int, folds: Sequence[Fold]) -> dict[str, Any]:
    """The scores of forecasting each fold's test rows by the mean outcome of its training rows."""
    means = [np.repeat([mean_outcome(y[fold.train], level_count)], len(fold.test), axis=0) for fold in folds]
    scores = scores_of(np.concatenate([y[fold.test] for fold in folds]), np.concatenate(means))
    # A constant ranks nothing. Only pooling the folds' different constants would make it seem to.
    return scores | {"roc_auc": 0.5} if scores.get("roc_auc") is not None else scores
