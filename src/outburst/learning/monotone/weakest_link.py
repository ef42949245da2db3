"""The member for amounts that need several conditions at once, and that the least of them holds back.

No sum of sign-constrained units can take that shape.
"""

from typing import Any

import numpy as np

from outburst.arrays import Floats
from outburst.learning.monotone.linked import LinkedNetwork
from outburst.predictors.networks import WeakestLinks, soft_least

# The log-normal prior of the width over which one unit takes over from another, in the target's spreads.
USUAL_ROUNDING, ROUNDING_SPREAD = 0.3, 0.7


class WeakestLink(LinkedNetwork):
    units, join_size = 5, 1
    linear_spread, weight_spread, bias_spread = 0.4, 1.6, 0.3

    def _join(self, parameters: Floats) -> Floats:
        self.rounding = USUAL_ROUNDING * np.exp(np.clip(ROUNDING_SPREAD * parameters[0], -4, 3))
        least, self.shares = soft_least(self.z, self.rounding)
        return least

    def _join_slopes(self) -> tuple[Floats, Floats]:
        # Euler's theorem: the join scales with the units and the rounding together.
        return self.shares, ROUNDING_SPREAD * (self.joined - np.sum(self.shares * self.z, axis=0))

    def _predictor(self, weights: Floats, biases: Floats, **link: Any) -> WeakestLinks:
        # To add the straight unit to the least unit is to add it to each.
        return WeakestLinks(
            weights=self.variation * (weights[1:] + weights[0])[None],
            biases=self.variation * (biases[1:] + biases[0])[None],
            rounding=np.array([self.variation * self.rounding]),
            **link,
        )
