"""A scale on which a long tail is short."""

import numpy as np

from outburst.arrays import Floats


def compressed(values: Floats, x: Floats) -> Floats:
    """``values`` on a scale that shortens the long tail of the column ``x``: logarithmic where it can be."""
    if x.min() >= 0 and x.any():
        return np.log(values + (0.02 if x.min() > 0 else 0.2) * np.median(x[x > 0]))
    centre = np.median(x)
    return np.arcsinh((values - centre) / (2 * np.abs(x - centre).mean() or 1.0))
