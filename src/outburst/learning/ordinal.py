"""From scores to probabilities of ordered levels."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from outburst.arrays import Floats, Ints, Mask

# The prior spread of a lone score's slope, in log-odds for one standard deviation of the score.
SLOPE_SPREAD = 3.5


class CumulativeLogit(NamedTuple):
    """``P(rank > k) = logistic(scores @ slopes - thresholds[k])``."""

    slopes: Floats
    thresholds: Floats
    loss: float


def calibrate_score(score: Floats, ranks: Ints) -> CumulativeLogit:
    """The model for one score on any scale, with a slope that is never negative."""
    return fit_cumulative_logit(score[:, None], ranks, 0.0, SLOPE_SPREAD / (score.std() or 1.0))


def fit_cumulative_logit(
    scores: Floats, ranks: Ints, usual: Floats | float, spread: float, rising: Mask | bool = True
) -> CumulativeLogit:
    """Slopes have a normal prior around ``usual``; the ``rising`` are never negative. Every rank occurs."""
    means, counts, width = scores.mean(axis=0), np.bincount(ranks), scores.shape[1]
    sizes = np.hypot(scores.std(axis=0), 0.1 / spread)
    standard = (scores - means) / sizes

    def loss(parameters: Floats) -> tuple[float, Floats]:
        latent, edges = standard @ parameters[:width], np.r_[-np.inf, np.cumsum(parameters[width:]), np.inf]
        above, beyond = expit(latent - edges[ranks]), expit(latent - edges[ranks + 1])
        chance, unusual = np.maximum(above - beyond, 1e-14), (parameters[:width] / sizes - usual) / spread
        up, down = above * (1 - above) / chance, beyond * (1 - beyond) / chance
        by_edge = np.bincount(ranks, up)[1:] - np.bincount(ranks, down)[:-1]
        by_slope = (down - up) @ standard + unusual / spread / sizes
        value = unusual @ unusual / 2 - np.log(chance).sum()
        return value / len(ranks), np.r_[by_slope, np.cumsum(by_edge[::-1])[::-1]] / len(ranks)

    # The first threshold, then the steps to the others, which keeps them in order.
    steps = np.diff(logit(np.cumsum(counts)[:-1] / len(ranks)), prepend=0.0)
    least = np.r_[np.where(rising, np.zeros(width), -np.inf), np.where(np.arange(len(steps)), 1e-3, -np.inf)]
    bounds = [(bound, None) for bound in least]
    best = minimize(loss, np.r_[np.zeros(width), steps], jac=True, method="L-BFGS-B", bounds=bounds)
    slopes = best.x[:width] / sizes
    return CumulativeLogit(slopes, np.cumsum(best.x[width:]) + slopes @ means, float(best.fun))
