"""The most probable parameters of a model, with the noise level learned along the way."""

from typing import Protocol

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrtri

from outburst.arrays import Floats
from outburst.learning.monotone.noise import relative_spread, student_weights, tail_freedom

MOST_STEPS = 45
FREEDOM = 10.0
# A step that gains less than this, in twice the log posterior, has converged.
SETTLED = 0.2


class Model(Protocol):
    """``size`` parameters, each with a standard normal prior, for a target whose mean is near 1."""

    size: int
    variation: float

    def estimate(self, parameters: Floats) -> Floats: ...

    def jacobian(self) -> Floats: ...


def most_probable(model: Model, target: Floats) -> Floats:
    """Levenberg–Marquardt on ``sum(precision * error²) + sum(parameter²)``.

    The rows' precisions are estimated again every third step, so the noise level sets the regularisation.
    """
    parameters, damping = np.zeros(model.size), 1.0
    estimates, variance = model.estimate(parameters), 0.3 * model.variation**2
    roots = np.full(len(target), variance**-0.5)
    for step in range(MOST_STEPS):
        slopes, errors = model.jacobian() * roots, (target - estimates) * roots
        curvature, downhill = _Curvature(slopes), slopes @ errors - parameters
        loss = errors @ errors + parameters @ parameters
        for _ in range(8):
            trial = parameters + curvature.solve(downhill, 1 + damping)
            estimates = model.estimate(trial)
            gain = loss - np.sum(((target - estimates) * roots) ** 2) - trial @ trial
            if gain > 0:
                break
            damping = 5 * damping + 0.5
        else:
            break
        parameters, damping = trial, damping / 3
        if step % 3 == 1:
            before = variance
            roots, variance = _noise(target, estimates, curvature.leverage(), variance, model.variation)
            if gain < SETTLED and abs(np.log(variance / before)) < 0.05:
                break
    return parameters


class _Curvature:
    """``slopes @ slopes.T``, worked through the rows where they are fewer (the Woodbury identity)."""

    def __init__(self, slopes: Floats) -> None:
        self.slopes, self.by_rows = slopes, slopes.shape[1] < len(slopes)
        self.gram = slopes.T @ slopes if self.by_rows else slopes @ slopes.T
        self.identity = np.eye(len(self.gram))

    def solve(self, vector: Floats, ridge: float) -> Floats:
        matrix = self.gram + ridge * self.identity
        if not self.by_rows:
            return dposv(matrix, vector)[1]
        return (vector - self.slopes @ dposv(matrix, vector @ self.slopes)[1]) / ridge

    def leverage(self) -> Floats:
        """How much of each row's estimate is its own doing."""
        whiten = dtrtri(dpotrf(self.gram + self.identity, lower=1)[0], lower=1)[0]
        return 1 - np.sum(whiten**2, axis=0) if self.by_rows else np.sum((whiten @ self.slopes) ** 2, axis=0)


def _noise(
    target: Floats, estimates: Floats, leverage: Floats, variance: float, variation: float
) -> tuple[Floats, float]:
    """The root of each row's precision, and the variance by MacKay's evidence rule."""
    errors, freedom = target - estimates, tail_freedom(target, FREEDOM)
    unshrunk = 1 / (1 - 0.9 * np.minimum(leverage, 1))
    spread = relative_spread(estimates, errors * np.sqrt(unshrunk))
    squares = (errors / spread) ** 2
    for _ in range(3):
        trust = student_weights(squares * unshrunk, variance, freedom)
        variance = float(trust @ squares + 1e-7 * variation**2) / max(len(errors) - leverage.sum(), 1)
    return np.sqrt(trust / variance) / spread, variance
