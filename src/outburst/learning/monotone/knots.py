"""Where an input's effect may bend."""

import numpy as np

from outburst.arrays import Floats


def place_knots(x: Floats, pieces: int) -> Floats:
    """Rising knots from the least value to the greatest; a constant column gets only one.

    They lie halfway between quantiles of the rows and of the distinct values, so ties cannot take them all.
    """
    distinct, shares = np.unique(x), np.linspace(0, 1, pieces + 1)
    if len(distinct) <= pieces + 1:
        return distinct
    return np.unique((np.quantile(x, shares) + np.quantile(distinct, shares)) / 2)
