"""Training inputs far from all others: a slip of the decimal point, another unit, or a lone extreme."""

import numpy as np

from outburst.arrays import Floats, Mask
from outburst.learning.compression import compressed

FEWEST_ROWS = 10
# A stray lies this many spans beyond the middle 96% of its column.
STRAY = 0.75
# Strays hide each other, so a value that is this far from all but a few others is stray too.
FAR_STRAY = 1.5


def stray_cells(X: Floats, together: int = 2) -> Mask:
    """As given, a long tail would look stray; compressed, a value near zero would. A typo does both ways."""
    if len(X) < FEWEST_ROWS:
        return np.zeros(X.shape, dtype=bool)
    scales = X, np.column_stack([compressed(x, x) for x in X.T])
    return np.logical_and(*(values != within_fences(values, together) for values in scales))


def within_fences(X: Floats, together: int = 2) -> Floats:
    """Each value, or the nearest one that would not be stray, though ``together`` strays share an end."""
    ordered, least = np.sort(X, axis=0), int(np.ceil(0.02 * (len(X) - 1)))
    for trimmed, spans in ((least, STRAY), (max(least, 2), FAR_STRAY), (max(together, 2), FAR_STRAY)):
        low, high = ordered[trimmed], ordered[-1 - trimmed]
        margin = np.where(high > low, spans * (high - low), np.inf)
        X = X.clip(low - margin, high + margin)
    return X


def trained_range(X: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, gaps and strays aside. A column of gaps has 0 for both.

    Mistyped or true, a few far values must not make every condition up to them pass for one that was seen.
    """
    low, high = np.zeros((2, X.shape[1]))
    for place, column in enumerate(X.T):
        if (x := column[~np.isnan(column), None]).size:
            credible = x[~stray_cells(x, together=len(x) // 10)][:, None]
            # The least of several strays may show only once the others are gone.
            credible = credible[~stray_cells(credible)]
            low[place], high[place] = credible.min(), credible.max()
    return low, high
