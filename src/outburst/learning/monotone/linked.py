"""What both networks share: learned warps, sign-constrained units, and a learned link."""

from typing import Any, ClassVar

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.noise import origin_of
from outburst.learning.monotone.posterior import most_probable
from outburst.learning.monotone.warps import Warps
from outburst.predictors.networks import LinkedNetworks, power_link, soft_positive

WEIGHT_SOFTNESS = 0.3
# The log-normal prior of the link's power.
USUAL_POWER, POWER_SPREAD = 1.5, 0.7
LINK_SOFTNESS = 0.03


class LinkedNetwork:
    """Maps parameters, each with a standard normal prior, to the training rows' estimates.

    Unit 0 is straight, and a subclass joins the others. Their priors are centred on random draws, so that
    units stay distinct and the networks of different folds spread as draws from the posterior would.
    """

    units: ClassVar[int]
    join_size: ClassVar[int]
    # Prior spreads, in units of the target's: the straight unit's weights, the others', and their biases.
    linear_spread: ClassVar[float]
    weight_spread: ClassVar[float]
    bias_spread: ClassVar[float]

    def __init__(self, warps: Warps, X: Floats, directions: Ints, variation: float, rng: np.random.Generator):
        count, pieces, units = X.shape[1], warps.pieces(X), self.units
        self.warps, self.variation, self.directed = warps, variation, directions != 0
        self.means = pieces.mean(axis=2)
        self.pieces = pieces - self.means[:, :, None]
        self.ends = np.cumsum([2, count * warps.shapes.shape[1], (units + 1) * count, units]).tolist()
        self.size = self.ends[-1] + self.join_size
        self.anchors = np.vstack([np.zeros(count), rng.normal(size=(units, count))])
        self.bias_anchors = self.bias_spread * rng.normal(size=units)
        self.spreads = np.r_[self.linear_spread, np.full(units, self.weight_spread)][:, None] / np.sqrt(count)

    @classmethod
    def fit_folds(
        cls, X: Floats, y: Floats, directions: Ints, training: Mask, rng: np.random.Generator
    ) -> tuple[LinkedNetworks, list[LinkedNetworks]]:
        """The mean of the folds' networks, and each of them."""
        warps, origin = Warps(X, directions), origin_of(y)
        scale = float(y.mean() - origin) or 1.0
        models = []
        for rows in training:
            network = cls(warps, X[rows], directions, float(np.clip(y.std() / scale, 1e-9, 1.2)), rng)
            models.append(network.export(most_probable(network, (y[rows] - origin) / scale), origin, scale))
        return models[0].mean(models), models

    def estimate(self, parameters: Floats) -> Floats:
        """The estimates. The intermediate values are kept for ``jacobian`` and ``export``."""
        a, b, c, d = self.ends
        self.slopes, self.slope_changes = self.warps.slopes(parameters[a:b].reshape(len(self.pieces), -1))
        self.warped = (self.slopes @ self.pieces)[:, 0]
        raw = parameters[b:c].reshape(self.units + 1, -1) + self.anchors
        positive, positive_slopes = soft_positive(raw, WEIGHT_SOFTNESS)
        self.weights = np.where(self.directed, positive, raw) * self.spreads
        self.weight_slopes = np.where(self.directed, positive_slopes, 1.0) * self.spreads
        self.biases = parameters[c:d] + self.bias_anchors
        sums = self.weights @ self.warped
        self.z = sums[1:] + self.biases[:, None]
        self.joined = self._join(parameters[d:])
        self.offset = 2 * parameters[0] - self.joined.mean()
        self.score = self.variation * (self.offset + sums[0] + self.joined)
        self.power = USUAL_POWER * np.exp(np.clip(POWER_SPREAD * parameters[1], -2.5, 2.5))
        self.softness = LINK_SOFTNESS * (self.variation / self.power) ** 2
        self.value, self.link_slope = power_link(self.score, self.power, self.softness, np.inf)
        return self.value

    def jacobian(self) -> Floats:
        """The slopes of the last estimates, one row a parameter."""
        rows, (by_unit, by_join) = len(self.score), self._join_slopes()
        by_sum = np.vstack([np.ones(rows), by_unit])
        by_shape = self.slope_changes @ self.pieces * (self.weights.T @ by_sum)[:, None]
        by_weight = by_sum[:, None] * self.warped * self.weight_slopes[:, :, None]
        slopes = np.vstack(
            [np.zeros((2, rows)), by_shape.reshape(-1, rows), by_weight.reshape(-1, rows), by_unit, by_join]
        )
        slopes -= slopes.mean(axis=1, keepdims=True)
        slopes[0] = 2
        slopes *= self.variation * self.link_slope
        slopes[1] = POWER_SPREAD * (self.value * np.log(self.value + 1e-300) - self.link_slope * self.score)
        return slopes

    def export(self, parameters: Floats, origin: float, scale: float) -> LinkedNetworks:
        self.estimate(parameters)
        weights = (self.weights[:, :, None] * self.slopes[:, 0]).reshape(self.units + 1, -1)
        return self._predictor(
            weights[:, self.warps.slots],
            np.r_[0.0, self.biases] - weights @ self.means.ravel(),
            ramps=self.warps.ramps,
            offset=np.array([self.variation * self.offset]),
            power=np.array([self.power]),
            softness=np.array([self.softness]),
            top=np.array([self.score.max()]),
            scale=np.array([scale]),
            origin=origin,
        )

    def _join(self, parameters: Floats) -> Floats:
        """One value a row, which rises with each of the units ``z``."""
        raise NotImplementedError

    def _join_slopes(self) -> tuple[Floats, Floats]:
        """The slopes of the last join by each unit, and by each of its own parameters."""
        raise NotImplementedError

    def _predictor(self, weights: Floats, biases: Floats, **link: Any) -> LinkedNetworks:
        """The network whose units, the straight one first, have these weights on the ramps."""
        raise NotImplementedError
