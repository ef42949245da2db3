"""From one score a row to probabilities of ordered levels."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from outburst.arrays import Floats, Ints

# The prior spread of the slope, in log-odds for one standard deviation of the score.
SLOPE_SPREAD = 5.0


class CumulativeLogit(NamedTuple):
    slope: float
    thresholds: Floats
    loss: float


def fit_cumulative_logit(score: Floats, ranks: Ints) -> CumulativeLogit:
    """``P(rank > k) = logistic(slope * score - thresholds[k])`` with ``slope >= 0``; every rank occurs."""
    mean, spread = score.mean(), score.std() or 1.0
    standard, counts = (score - mean) / spread, np.bincount(ranks)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        slope, edges = parameters[0], np.r_[-np.inf, np.cumsum(parameters[1:]), np.inf]
        above, beyond = expit(slope * standard - edges[ranks]), expit(slope * standard - edges[ranks + 1])
        chance = np.maximum(above - beyond, 1e-14)
        up, down = above * (1 - above) / chance, beyond * (1 - beyond) / chance
        by_edge = np.bincount(ranks, up)[1:] - np.bincount(ranks, down)[:-1]
        by_slope = (down - up) @ standard + slope / SLOPE_SPREAD**2
        value = -np.log(chance).sum() + (slope / SLOPE_SPREAD) ** 2 / 2
        return value / len(ranks), np.r_[by_slope, np.cumsum(by_edge[::-1])[::-1]] / len(ranks)

    steps = np.diff(logit(np.cumsum(counts)[:-1] / len(ranks)), prepend=0.0)
    bounds = [(0, None), (None, None), *[(1e-3, None)] * len(steps)][: len(counts)]
    best = minimize(loss, np.r_[0.5, steps], jac=True, method="L-BFGS-B", bounds=bounds)
    slope = float(best.x[0] / spread)
    return CumulativeLogit(slope, np.cumsum(best.x[1:]) + slope * mean, float(best.fun))
