"""Rows that are probably mistyped, and how they are kept from ruining the fit."""

from typing import NamedTuple

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.knots import compressed
from outburst.learning.monotone.noise import origin_of, relative_spread

# Held-out errors, in robust standard deviations: wild in any row, and wild beside a stray input.
WILD, SURPRISING = 6.0, 3.0
# A stray input lies this many spans beyond the bulk of its column.
STRAY = 0.75
FEWEST_ROWS = 10
# A target with so few values is a level, and a rare level is never taken for a typo.
MOST_GRADES = 10


class Typos(NamedTuple):
    """The suspect ``rows``, the target with wild values ``tamed``, and the rows with ``usable`` inputs."""

    rows: Ints
    tamed: Floats
    usable: Mask

    def altered(self, y: Floats) -> Ints:
        """The rows that are not fitted as they were given."""
        return np.flatnonzero(~self.usable | (self.tamed != y))


def find_typos(X: Floats, y: Floats, held_out: Floats) -> Typos:
    """Judge each row by its estimate from the other rows.

    A stray input that the target does not bear out makes its row unusable. A wild target stays in the fit,
    as the most extreme of the credible values: if it is true, it still counts as the worst event on record.
    An extreme target that its inputs foretold is not wild.
    """
    if len(y) < FEWEST_ROWS:
        return Typos(np.empty(0, dtype=np.int64), y, np.ones(len(y), dtype=bool))
    values, counts = np.unique(y, return_counts=True)
    # A common value, such as zero, is no typo, and its small errors would make every event look wild.
    judged = ~np.isin(y, values[counts > 2 + len(y) / 10])
    graded = len(values) <= min(MOST_GRADES, len(y) / 2)
    surprise = np.zeros(len(y)) if graded or judged.sum() < FEWEST_ROWS else _surprise(y, held_out, judged)
    expected = held_out >= np.quantile(held_out, 0.95)
    foretold = expected & (surprise > 0) & (y - held_out < 3 * np.abs(held_out))
    extreme = (y < np.quantile(y, 0.05)) | (y >= np.quantile(y, 0.95))
    borne_out = extreme & (foretold | (np.abs(surprise) < SURPRISING))
    misplaced = _stray_rows(X) & ~borne_out
    wild = judged & (np.abs(surprise) > WILD) & ~foretold
    credible = y[~wild]
    tamed = np.clip(y, credible.min(), credible.max())
    return Typos(np.flatnonzero(wild | misplaced), tamed, ~misplaced)


def _surprise(y: Floats, held_out: Floats, judged: Mask) -> Floats:
    """Errors in robust standard deviations for an amount of that size."""
    errors, origin = y - held_out, origin_of(y)
    tame = np.minimum(np.abs(errors), np.quantile(np.abs(errors), 0.95))
    amounts = np.minimum(held_out, y.max()) - origin
    errors = errors / relative_spread(amounts, tame)
    least = 0.02 * np.ptp(np.quantile(y[judged], [0.1, 0.9]))
    # Nine normal errors in ten lie within 1.645 standard deviations.
    return errors / (max(np.quantile(np.abs(errors[judged]), 0.9, method="lower") / 1.645, least) or np.inf)


def _stray_rows(X: Floats) -> Mask:
    """As given, a long tail would look stray; compressed, a value near zero would. A typo does both ways."""
    stray = (_far_out(X) & _far_out(np.column_stack([compressed(x, x) for x in X.T]))).any(axis=1)
    # Typos are rare. Many such rows are how the table is.
    return stray & (stray.sum() <= 1 + len(X) / 10)


def _far_out(X: Floats) -> Mask:
    low, high = np.quantile(X, 0.02, axis=0, method="higher"), np.quantile(X, 0.98, axis=0, method="lower")
    margin = np.where(high > low, STRAY * (high - low), np.inf)
    return (low - margin > X) | (high + margin < X)
