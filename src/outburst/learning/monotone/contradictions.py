"""Directions that the data speak against: usually a sign or unit error."""

import numpy as np
from scipy.stats import rankdata, t

from outburst.arrays import Floats, Ints

FALSE_ALARM_RATE = 0.002


def contradicted_columns(X: Floats, y: Floats | Ints, directions: Ints) -> Ints:
    """Columns whose ranks oppose their direction both alone and with the other columns held fixed.

    Either alone is common in honest data: the first by confounding, the second among near-copies.
    """
    ranks, target = rankdata(X, axis=0) - (len(y) + 1) / 2, rankdata(y) - (len(y) + 1) / 2
    freedom = len(y) - X.shape[1] - 1
    if freedom < 1:
        return np.empty(0, dtype=np.int64)
    inverse, alone = np.linalg.pinv(ranks.T @ ranks, hermitian=True), ranks.T @ target
    slopes = inverse @ alone
    noise = np.sum((target - ranks @ slopes) ** 2) / freedom
    limit = t.isf(FALSE_ALARM_RATE, freedom) * np.sqrt(noise * np.abs(np.diag(inverse))) + 1e-9
    return np.flatnonzero((directions * slopes < -limit) & (directions * alone < 0))
