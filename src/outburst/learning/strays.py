"""Training inputs far from all others: a slip of the decimal point, another unit, or a lone extreme."""

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.learning.compression import compressed

FEWEST_ROWS = 10
# A stray lies this many spans beyond the middle 96% of its column.
STRAY = 0.75
# In a short column two strays hide each other, so one that is this far from all but two values is stray too.
FAR_STRAY = 1.5


def stray_cells(X: Floats) -> Mask:
    """As given, a long tail would look stray; compressed, a value near zero would. A typo does both ways."""
    if len(X) < FEWEST_ROWS:
        return np.zeros(X.shape, dtype=bool)
    scales = X, np.column_stack([compressed(x, x) for x in X.T])
    return np.logical_and(*(values != within_fences(values) for values in scales))


def within_fences(X: Floats) -> Floats:
    """Each value, or the nearest one that would not be stray."""
    ordered, least = np.sort(X, axis=0), int(np.ceil(0.02 * (len(X) - 1)))
    for trimmed, spans in ((least, STRAY), (max(least, 2), FAR_STRAY)):
        low, high = ordered[trimmed], ordered[-1 - trimmed]
        margin = np.where(high > low, spans * (high - low), np.inf)
        X = X.clip(low - margin, high + margin)
    return X


def trained_range(X: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, strays aside.

    Mistyped or true, a lone value must not make every condition up to it pass for one that was seen.
    """
    credible = np.where(stray_cells(X), np.nan, X)
    return np.nanmin(credible, axis=0), np.nanmax(credible, axis=0)
