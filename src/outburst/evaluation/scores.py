"""One call for amounts and levels alike."""

from typing import Any

import numpy as np

from outburst.arrays import Floats
from outburst.evaluation.metrics import amount_metrics, level_metrics


def scores_of(y: Floats, estimates: Floats) -> dict[str, Any]:
    """``estimates`` are amounts, or one probability a level."""
    return (
        level_metrics(y.astype(np.int64), estimates) if estimates.ndim == 2 else amount_metrics(y, estimates)
    )
