"""How much each row's error should count."""

import numpy as np

from outburst.arrays import Floats, Ints, Mask

# The spread of the errors grows as one of these powers of the amount, from constant to proportional.
POWERS = np.linspace(0, 1, 9)
# Added to the amount, as a share of the mean, so that an estimate near zero is not taken as exact.
LEAST_AMOUNT = 0.3
# Student's t: an error of ten standard deviations counts a tenth as much as a small one.
FREEDOM = 10.0
# A value that this share of the rows have, as a level or zero may, is no measurement with an error.
COMMON_SHARE = 0.2
# Shares of the target's variance: the noise before any fit, and the least that keeps the equations solvable.
FIRST_VARIANCE, LEAST_VARIANCE = 0.3, 1e-7
# A row that is fitted all by itself has no error left to judge it by.
MOST_LEVERAGE = 0.9


class Noise:
    """Each row's ``spreads``, by which its error is divided. ``variation`` is the target's own spread.

    Errors follow Student's t, so that a wild one counts for little, except in the ``trusted`` rows.
    They may grow with the amount, unless they are to be ``even``.
    """

    def __init__(
        self, target: Floats, groups: Ints, trusted: Mask, variation: float, even: bool = False
    ) -> None:
        self.target, self.groups, self.floor = target, groups, LEAST_VARIANCE * variation**2
        self.trusted, self.even = trusted, even
        self.variance = FIRST_VARIANCE * variation**2
        self.spreads = np.full(len(target), np.sqrt(self.variance))

    def update(self, estimates: Floats, leverage: Floats) -> None:
        """The variance follows MacKay's evidence rule. A row is judged by its error if left out."""
        errors, unfitted = self.target - estimates, 1 / (1 - MOST_LEVERAGE * np.minimum(leverage, 1))
        sizes = 1.0 if self.even else relative_spread(estimates, errors * np.sqrt(unfitted))
        squares = (errors / sizes) ** 2
        repeats = design_effect(errors / sizes, self.groups)
        spare_rows = max(len(errors) - repeats * leverage.sum(), 1)
        # The trust and the variance depend on each other, and agree after a few turns.
        for _ in range(3):
            trust = np.where(
                self.trusted, 1.0, (FREEDOM + 1) / (FREEDOM + squares * unfitted / self.variance)
            )
            self.variance = float(trust @ squares + self.floor) / spare_rows
        # The more of the rows the fit has used up, the more it would follow their noise: trust them less.
        self.spreads = sizes * np.sqrt(repeats * self.variance / trust * len(errors) / spare_rows)


def relative_spread(amounts: Floats, errors: Floats) -> Floats:
    """Each row's spread of error, with geometric mean 1, at the posterior mean power under Laplace errors.

    ``amounts`` are estimates measured from the least possible amount.
    """
    amounts = np.maximum(amounts, 0.0)
    size = np.log(amounts / (amounts.mean() or 1.0) + LEAST_AMOUNT)
    size -= size.mean()
    misfit = len(size) * np.log(np.exp(-POWERS[:, None] * size) @ np.abs(errors) + 1e-300)
    odds = np.exp(misfit.min() - misfit)
    return np.exp(odds @ POWERS / odds.sum() * size)


def design_effect(errors: Floats, groups: Ints) -> float:
    """How many rows are worth one independent row (Kish): 7 if the seven holes of each face err alike.

    >>> design_effect(np.array([1.0, 1.0, -2.0, -2.0]), np.array([0, 0, 1, 1]))
    2.0
    """
    sums = np.bincount(groups, errors)
    return max(float(sums @ sums / (errors @ errors + 1e-300)), 1.0)


def is_common(y: Floats) -> Mask:
    """The rows whose outcome many others share."""
    _, places, counts = np.unique(y, return_inverse=True, return_counts=True)
    return counts[places] > 1 + COMMON_SHARE * len(y)


def origin_of(y: Floats) -> float:
    """The least possible amount: zero, or well under a target that takes negative values."""
    return 0.0 if y.min() >= 0 else float(y.min() - 2 * y.std())
