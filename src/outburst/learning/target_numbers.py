"""A target as numbers, for the steps that take amounts and levels alike."""

from typing import Any

import numpy as np

from outburst.arrays import Floats
from outburst.learning.base import PredictorClassifier


def target_numbers(y: Any, order: Any = None) -> tuple[Floats, Any]:
    """Amounts as they are, with ``None``; text or ordered labels as ranks from 0, with the labels by rank."""
    y = np.asarray(y)
    if order is None and not (y.dtype.kind in "OUSb" and isinstance(y[0], str | bytes | bool | np.bool_)):
        return y.astype(np.float64), None
    ranker = PredictorClassifier()
    return ranker._rank_levels(y, order).astype(np.float64), ranker.levels_
