"""Rows that are probably mistyped, and how they are kept from ruining the fit."""

from typing import NamedTuple

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.noise import origin_of, relative_spread
from outburst.learning.strays import FEWEST_ROWS, stray_cells, within_fences

# A held-out error of this many robust standard deviations is wild.
WILD = 6.0
# Among too few events to measure errors, the largest is wild at this many times the next.
WILD_FACTOR = 6.0
# A target with so few values may be a level, and a rare level is never taken for a typo.
MOST_GRADES = 10


class Typos(NamedTuple):
    """The ``suspect`` rows, and the table to fit: ``X`` and ``y`` tamed, and only the ``usable`` rows."""

    suspect: Mask
    X: Floats
    y: Floats
    usable: Mask

    def altered(self, X: Floats, y: Floats) -> Mask:
        """The rows that are fitted, but not as they were given."""
        return self.usable & ((self.y != y) | (self.X != X).any(axis=1))


def find_typos(X: Floats, y: Floats, directions: Ints, held_out: Floats) -> Typos:
    """Judge each row by its estimate from the other rows.

    A stray input makes its row unusable, unless the row is among the worst and the stray could be why: then
    the input is only drawn in. A wild target stays in the fit, as the most extreme of the credible values:
    if it is true, it still counts as the worst event on record. One that its inputs foretold is not wild.
    """
    nowhere = np.zeros(len(y), dtype=bool)
    if len(y) < FEWEST_ROWS:
        return Typos(nowhere, X, y, ~nowhere)
    values, counts = np.unique(y, return_counts=True)
    # A common value, such as zero, is no typo, and its small errors would make every event look wild.
    judged = ~np.isin(y, values[counts > 2 + len(y) / 10])
    worst = (y >= np.quantile(y, 0.95)) & (y > values[0])
    foretold = (held_out >= np.quantile(held_out, 0.95)) & (held_out < y) & (y < held_out + 3 * abs(held_out))
    if len(values) > min(MOST_GRADES, len(y) / 2) and judged.sum() >= FEWEST_ROWS:
        wild = judged & (np.abs(_surprise(y, held_out, judged)) > WILD)
    else:
        lone = np.sum(values > 0) > 2 and counts[-1] == 1
        wild = y > WILD_FACTOR * values[-2] if lone else nowhere
    cells, fenced = stray_cells(X), within_fences(X)
    # Typos are rare. Many such rows are how the table is.
    stray = cells.any(axis=1) & (cells.any(axis=1).sum() <= 1 + len(y) / 10)
    explained = stray & worst & ~(cells & (directions * (X - fenced) < 0)).any(axis=1)
    wild = wild & ~foretold & ~explained
    tamed = np.clip(y, y[~wild].min(), y[~wild].max())
    return Typos(wild | stray, np.where(cells & explained[:, None], fenced, X), tamed, ~stray | explained)


def _surprise(y: Floats, held_out: Floats, judged: Mask) -> Floats:
    """Errors in robust standard deviations for an amount of that size."""
    errors, origin = y - held_out, origin_of(y)
    tame = np.minimum(np.abs(errors), np.quantile(np.abs(errors), 0.95))
    amounts = np.minimum(held_out, y.max()) - origin
    errors = errors / relative_spread(amounts, tame)
    least = 0.02 * np.ptp(np.quantile(y[judged], [0.1, 0.9]))
    # Nine normal errors in ten lie within 1.645 standard deviations.
    return errors / (max(np.quantile(np.abs(errors[judged]), 0.9, method="lower") / 1.645, least) or np.inf)
