"""Small networks whose weights carry the stated signs, evaluated together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor
from outburst.predictors.ramps import Ramps


def soft_positive(t: Floats, softness: Floats | float) -> tuple[Floats, Floats]:
    """A smooth ``max(t, 0)``, namely ``(t + sqrt(t² + softness)) / 2``, and its slope."""
    root = np.sqrt(t * t + softness)
    # Both forms are equal; each is free of cancellation on its own side.
    outer = (np.abs(t) + root) / 2
    value = np.where(t > 0, outer, softness / 4 / outer)
    return value, value / root


def power_link(score: Floats, power: Floats, softness: Floats, top: Floats | float) -> tuple[Floats, Floats]:
    """``max(1 + score / power, 0) ** power``, smoothed and straight above ``top``, and its slope.

    It is a straight line at power 1 and tends to the exponential as the power grows.
    """
    capped = np.minimum(score, top)
    base, base_slope = soft_positive(1 + capped / power, softness)
    value = base**power
    slope = value / base * base_slope
    return value + slope * (score - capped), slope


@dataclass(frozen=True, eq=False)
class Networks(Predictor, kind="networks"):
    """``origin + sum(scale * power_link(score))`` over networks; arrays have one entry a network.

    With ``z = weights @ ramps(X) + biases`` and ``r = sqrt(z² + 1)``, a network's score is ``offset`` plus
    its ``heights`` times three rising shapes of each unit: convex ``z + r``, concave ``z - r``, and the
    S-shaped ``z / r``.
    """

    ramps: Ramps
    weights: Floats
    biases: Floats
    heights: Floats
    offset: Floats
    power: Floats
    softness: Floats
    top: Floats
    scale: Floats
    origin: float

    def __post_init__(self) -> None:
        count, units = self.biases.shape
        if self.weights.size != count * units * len(self.ramps) or self.heights.shape != (count, 3, units):
            raise ValueError("each unit needs a weight for each ramp, a bias and three heights")
        if any(
            link.shape != (count,) for link in (self.offset, self.power, self.softness, self.top, self.scale)
        ):
            raise ValueError("each network needs one link")
        if np.any(self.power <= 0) or np.any(self.softness <= 0):
            raise ValueError("a link's power and softness must be positive")

    @classmethod
    def mean(cls, members: Sequence["Networks"]) -> "Networks":
        """The mean of networks that share their ramps and origin."""
        names = ("weights", "biases", "heights", "offset", "power", "softness", "top", "scale")
        arrays = {name: np.concatenate([getattr(member, name) for member in members]) for name in names}
        arrays["scale"] /= len(members)
        return cls(ramps=members[0].ramps, origin=members[0].origin, **arrays)

    def predict(self, X: Floats) -> Floats:
        z = self.weights.reshape(self.biases.size, -1) @ self.ramps(X)
        z = z.reshape(*self.biases.shape, len(X)) + self.biases[:, :, None]
        root = np.sqrt(z * z + 1)
        convex, concave, s_shaped = self.heights.transpose(1, 0, 2)[:, :, None]
        score = ((convex + concave) @ z + (convex - concave) @ root + s_shaped @ (z / root))[:, 0].T
        return (
            self.origin + power_link(score + self.offset, self.power, self.softness, self.top)[0] @ self.scale
        )

    def certifies(self, directions: Ints) -> bool:
        if not self.ramps.follow(directions):
            return False
        directed = self.weights.reshape(self.biases.size, -1)[:, self.ramps.directed(directions)]
        return all(np.all(array >= 0) for array in (directed, self.heights, self.scale))
