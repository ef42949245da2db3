"""The member for smooth laws: learned warps, a few sign-constrained units and a learned link."""

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.noise import origin_of
from outburst.learning.monotone.posterior import most_probable
from outburst.learning.monotone.warps import Warps
from outburst.predictors.networks import Networks, power_link, soft_positive

UNITS = 6
WEIGHT_SOFTNESS = 0.3
# Prior spreads, in units of the target's: the straight unit's weights, the others', and the units' heights.
LINEAR_SPREAD = 0.7
WEIGHT_SPREAD = 1.3
HEIGHT_SPREAD = 0.7
# The log-normal prior of the link's power.
USUAL_POWER, POWER_SPREAD = 1.5, 0.7
LINK_SOFTNESS = 0.03


def fit_networks(
    X: Floats, y: Floats, directions: Ints, training: Mask, rng: np.random.Generator
) -> tuple[Networks, list[Networks]]:
    """The mean of the folds' networks, and each of them."""
    warps, origin = Warps(X, directions), origin_of(y)
    scale = float(y.mean() - origin) or 1.0
    models = []
    for rows in training:
        target = (y[rows] - origin) / scale
        network = _Network(warps, X[rows], directions, float(np.clip(y.std() / scale, 1e-9, 1.2)), rng)
        models.append(network.export(most_probable(network, target), origin, scale))
    return Networks.mean(models), models


class _Network:
    """Maps parameters, each with a standard normal prior, to the training rows' estimates.

    Unit 0 is straight. Each other unit's prior is centred on a random draw, so that units stay distinct and
    the networks of different folds spread as draws from the posterior would.
    """

    def __init__(self, warps: Warps, X: Floats, directions: Ints, variation: float, rng: np.random.Generator):
        count, pieces = X.shape[1], warps.pieces(X)
        self.warps, self.variation, self.directed = warps, variation, directions != 0
        self.means = pieces.mean(axis=2)
        self.pieces = pieces - self.means[:, :, None]
        self.ends = np.cumsum([2, count * warps.shapes.shape[1], (UNITS + 1) * count, UNITS, UNITS]).tolist()
        self.size = self.ends[-1]
        self.anchors = np.vstack([np.zeros(count), rng.normal(size=(UNITS, count))])
        self.bias_anchors = 0.7 * rng.normal(size=UNITS)
        self.spreads = np.r_[LINEAR_SPREAD, np.full(UNITS, WEIGHT_SPREAD)][:, None] / np.sqrt(count)
        # Convex, concave and S-shaped units take turns.
        self.mix = np.diag([0.5, 0.5, 1.0])[:, (np.arange(UNITS) + rng.integers(3)) % 3]
        self.mix *= HEIGHT_SPREAD / np.sqrt(UNITS)
        convex, concave, self.s_shaped = self.mix[:, :, None]
        self.straight, self.bent = convex + concave, convex - concave

    def estimate(self, parameters: Floats) -> Floats:
        """The estimates. The intermediate values are kept for ``jacobian`` and ``export``."""
        a, b, c, d, _ = self.ends
        self.slopes, self.slope_changes = self.warps.slopes(parameters[a:b].reshape(len(self.pieces), -1))
        self.warped = (self.slopes @ self.pieces)[:, 0]
        raw = parameters[b:c].reshape(UNITS + 1, -1) + self.anchors
        positive, positive_slopes = soft_positive(raw, WEIGHT_SOFTNESS)
        self.weights = np.where(self.directed, positive, raw) * self.spreads
        self.weight_slopes = np.where(self.directed, positive_slopes, 1.0) * self.spreads
        self.biases = parameters[c:d] + self.bias_anchors
        self.heights, self.height_slopes = soft_positive(parameters[d:], WEIGHT_SOFTNESS)
        sums = self.weights @ self.warped
        self.z = z = sums[1:] + self.biases[:, None]
        self.root = root = np.sqrt(z * z + 1)
        self.units = self.straight * z + self.bent * root + self.s_shaped * z / root
        raised = self.heights @ self.units
        self.offset = 2 * parameters[0] - raised.mean()
        self.score = self.variation * (self.offset + sums[0] + raised)
        self.power = USUAL_POWER * np.exp(np.clip(POWER_SPREAD * parameters[1], -2.5, 2.5))
        self.softness = LINK_SOFTNESS * (self.variation / self.power) ** 2
        self.value, self.link_slope = power_link(self.score, self.power, self.softness, np.inf)
        return self.value

    def jacobian(self) -> Floats:
        """The slopes of the last estimates, one row a parameter."""
        rows = len(self.score)
        by_sum = self.heights[:, None] * (
            self.straight + (self.bent * self.z + self.s_shaped / self.root**2) / self.root
        )
        by_sum = np.vstack([np.ones(rows), by_sum])
        by_shape = self.slope_changes @ self.pieces * (self.weights.T @ by_sum)[:, None]
        by_weight = by_sum[:, None] * self.warped * self.weight_slopes[:, :, None]
        by_height = self.units * self.height_slopes[:, None]
        parts = [
            np.zeros((2, rows)),
            by_shape.reshape(-1, rows),
            by_weight.reshape(-1, rows),
            by_sum[1:],
            by_height,
        ]
        slopes = np.vstack(parts)
        slopes -= slopes.mean(axis=1, keepdims=True)
        slopes[0] = 2
        slopes *= self.variation * self.link_slope
        slopes[1] = POWER_SPREAD * (self.value * np.log(self.value + 1e-300) - self.link_slope * self.score)
        return slopes

    def export(self, parameters: Floats, origin: float, scale: float) -> Networks:
        self.estimate(parameters)
        weights = (self.weights[:, :, None] * self.slopes[:, 0]).reshape(UNITS + 1, -1)
        # Equal convex and concave heights make the straight unit.
        heights = np.column_stack([[0.5, 0.5, 0.0], self.mix * self.heights])
        return Networks(
            ramps=self.warps.ramps,
            weights=weights[None, :, self.warps.slots],
            biases=(np.r_[0.0, self.biases] - weights @ self.means.ravel())[None],
            heights=self.variation * heights[None],
            offset=np.array([self.variation * self.offset]),
            power=np.array([self.power]),
            softness=np.array([self.softness]),
            top=np.array([self.score.max()]),
            scale=np.array([scale]),
            origin=origin,
        )
