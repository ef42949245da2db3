"""How much each row's error should count."""

import numpy as np

from outburst.arrays import Floats

# The spread of the errors grows as one of these powers of the amount, from constant to proportional.
POWERS = np.linspace(0, 1, 9)
# Added to the amount, as a share of the mean, so that an estimate near zero is not taken as exact.
LEAST_AMOUNT = 0.15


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


def student_weights(squares: Floats, variance: float, freedom: float) -> Floats:
    """The weights under which least squares fits Student's t: a wild error counts for little."""
    return (freedom + 1) / (freedom + squares / variance)


def tail_freedom(y: Floats, usual: float) -> float:
    """Degrees of freedom for ``student_weights``.

    Where one value is common, as a level or zero is, the large errors are the rare events themselves. They
    must count in full, so the errors are taken as normal.
    """
    return 1e3 if np.unique(y, return_counts=True)[1].max() > 1 + len(y) / 5 else usual


def origin_of(y: Floats) -> float:
    """The least possible amount: zero, or well under a target that takes negative values."""
    return 0.0 if y.min() >= 0 else float(y.min() - 2 * y.std())
