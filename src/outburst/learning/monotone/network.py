"""The member for smooth laws: a sum of convex, concave and S-shaped units."""

from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.learning.monotone.linked import WEIGHT_SOFTNESS, LinkedNetwork
from outburst.learning.monotone.warps import Warps
from outburst.predictors.networks import Networks, soft_positive

# The prior spread of the units' joint height, in units of the target's.
HEIGHT_SPREAD = 0.7


class Network(LinkedNetwork):
    units = join_size = 6
    linear_spread, weight_spread, bias_spread = 0.7, 1.3, 0.7

    def __init__(self, warps: Warps, X: Floats, directions: Ints, variation: float, rng: np.random.Generator):
        super().__init__(warps, X, directions, variation, rng)
        # The three shapes take turns.
        self.mix = np.diag([0.5, 0.5, 1.0])[:, (np.arange(self.units) + rng.integers(3)) % 3]
        self.mix *= HEIGHT_SPREAD / np.sqrt(self.units)
        convex, concave, self.s_shaped = self.mix[:, :, None]
        self.straight, self.bent = convex + concave, convex - concave

    def _join(self, parameters: Floats) -> Floats:
        self.heights, self.height_slopes = soft_positive(parameters, WEIGHT_SOFTNESS)
        self.root = np.sqrt(self.z * self.z + 1)
        self.shaped = self.straight * self.z + self.bent * self.root + self.s_shaped * self.z / self.root
        return self.heights @ self.shaped

    def _join_slopes(self) -> tuple[Floats, Floats]:
        bends = (self.bent * self.z + self.s_shaped / self.root**2) / self.root
        return self.heights[:, None] * (self.straight + bends), self.shaped * self.height_slopes[:, None]

    def _predictor(self, weights: Floats, biases: Floats, **link: Any) -> Networks:
        # Equal convex and concave heights make the straight unit.
        heights = self.variation * np.column_stack([[0.5, 0.5, 0.0], self.mix * self.heights])
        return Networks(weights=weights[None], biases=biases[None], heights=heights[None], **link)
