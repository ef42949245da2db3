"""A Gaussian process: Matérn 5/2 with a scale for each input, plus a linear term and noise.

The equations are those of Rasmussen and Williams, "Gaussian Processes for Machine Learning". scikit-learn's
process gives the same forecasts, but its search would add many seconds to each training.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from outburst.arrays import Floats

# The start and the bounds of each variance and scale, for standardised inputs and target. From a short scale
# and much noise, the search may end by calling everything noise.
SCALE, CURVED, STRAIGHT, NOISE = (3.0, 0.08, 3e3), (1.0, 2e-3, 1e4), (0.4, 1e-4, 150.0), (0.1, 1e-5, 3.0)
SEARCH_LIMITS = {"maxiter": 30, "ftol": 1e-4}


@dataclass(frozen=True)
class Kernel:
    """``scales`` has a length for each input. The others are the variances of the three terms."""

    scales: Floats
    curved: float
    straight: float
    noise: float

    @classmethod
    def from_logarithms(cls, logarithms: Floats) -> "Kernel":
        *scales, curved, straight, noise = np.exp(logarithms).tolist()
        return cls(np.array(scales), curved, straight, noise)

    def between(self, first: Floats, second: Floats) -> Floats:
        """The covariance of the law, without noise, between two sets of rows."""
        distance = self.distances(first, second)
        matern = (1 + distance + distance**2 / 3) * np.exp(-distance)  # Eq. 4.17
        return self.curved * matern + self.straight * _linear_term(first, second)

    def distances(self, first: Floats, second: Floats) -> Floats:
        return np.sqrt(5) * cdist(first / self.scales, second / self.scales)

    def forecast(self, X: Floats, y: Floats, asked: Floats) -> Floats:
        """The posterior mean at the rows ``asked`` (Eq. 2.25)."""
        covariance = self.between(X, X) + self.noise * np.eye(len(y))
        return self.between(asked, X) @ cho_solve(cho_factor(covariance), y)


def most_likely_kernel(X: Floats, y: Floats) -> Kernel:
    """The kernel with the greatest marginal likelihood. ``X`` and ``y`` must be standardised."""
    start, *bounds = np.log([*[SCALE] * X.shape[1], CURVED, STRAIGHT, NOISE]).T
    found = minimize(
        _misfit, start, (X, y), "L-BFGS-B", jac=True, bounds=np.transpose(bounds), options=SEARCH_LIMITS
    )
    return Kernel.from_logarithms(found.x)


def _misfit(logarithms: Floats, X: Floats, y: Floats) -> tuple[float, Floats]:
    """Minus twice the log marginal likelihood (Eq. 5.8), and its gradient (Eq. 5.9)."""
    kernel, identity = Kernel.from_logarithms(logarithms), np.eye(len(y))
    distance = kernel.distances(X, X)
    decay = kernel.curved * np.exp(-distance)
    curved, straight = (1 + distance + distance**2 / 3) * decay, kernel.straight * _linear_term(X, X)
    factor = cho_factor(curved + straight + kernel.noise * identity, check_finite=False)
    inverse = cho_solve(factor, identity, check_finite=False)
    weights = inverse @ y
    by_covariance = inverse - np.outer(weights, weights)

    # Each scale's slope sums ``by_pair`` times the squared difference of that input, over all pairs of rows.
    by_pair, scaled = by_covariance * (1 + distance) * decay, X / kernel.scales
    by_scale = 10 / 3 * (by_pair.sum(axis=0) @ scaled**2 - np.sum(scaled * (by_pair @ scaled), axis=0))
    by_variance = [np.vdot(by_covariance, term) for term in (curved, straight, kernel.noise * identity)]
    return y @ weights + 2 * np.log(factor[0].diagonal()).sum(), np.r_[by_scale, by_variance]


def _linear_term(first: Floats, second: Floats) -> Floats:
    return 1 + first @ second.T / first.shape[1]
