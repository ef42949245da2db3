"""An amount read as named size classes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from outburst.arrays import Floats
from outburst.assessment.outlook import Outlook
from outburst.errors import InputError
from outburst.language import say

# Authors draw the classes differently, so a set of them always goes by name or is spelt out.
SCHEMES = {"50-100": "small,50,medium,100,large"}


@dataclass(frozen=True)
class SizeClasses:
    """Each bound is the least amount of the class after it."""

    names: tuple[str, ...]
    bounds: tuple[float, ...]

    @classmethod
    def parse(cls, text: str) -> "SizeClasses":
        parts = [part.strip() for part in SCHEMES.get(text, text).replace("，", ",").split(",")]
        try:
            names, bounds = tuple(parts[::2]), tuple(map(float, parts[1::2]))
            rising = all(low < high for low, high in pairwise((0, *bounds, np.inf)))
            if bounds and rising and all(names) and len({"none", *names}) == len(bounds) + 2:
                return cls(names, bounds)
        except ValueError:
            pass
        raise InputError(
            say("--size-classes takes 50-100, or names between rising amounts: small,50,medium,100,large.")
        )

    def probabilities(self, outlook: Outlook) -> dict[str, Floats]:
        """By class, from small to large; with ``none`` first if the model knows quiet faces."""
        ranges, estimate = outlook.model.forecaster.ranges, outlook.forecast.estimate
        if ranges is None:
            raise InputError(say("This model already forecasts levels, so it takes no size classes."))
        quiet = outlook.model.card.target.quiet
        at_least = [np.ones(len(estimate)), *([ranges.occurrence(estimate)] if quiet else [])]
        at_least += [*(ranges.at_least(estimate, bound) for bound in self.bounds), np.zeros(len(estimate))]
        shares = -np.diff(np.minimum.accumulate(at_least), axis=0) + 0.0
        return dict(zip(("none", *self.names) if quiet else self.names, shares, strict=True))
