"""A rising, piecewise straight change of scale for each input, whose shape the network learns."""

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.learning.monotone.knots import compressed, place_knots
from outburst.predictors.ramps import FAR, Ramps

PIECES = 8
LOG_SHARE = 0.5
TAIL = 1.0
# Prior spreads of the log-slope's shapes: its level, its trend, and ever finer waves.
SHAPE_SPREADS = np.array([0.5, 0.4, 0.25])


class Warps:
    """The slope of column ``j`` over piece ``k`` is ``usual[j, k] * exp(shapes[j, k] @ coefficients[j])``.

    The usual warp lies halfway between the column as given and its logarithm, with unit variance.
    """

    def __init__(self, X: Floats, directions: Ints) -> None:
        count = X.shape[1]
        self.usual, places = np.zeros((count, PIECES)), np.zeros((count, PIECES))
        found = []
        for column, x in enumerate(X.T):
            if not np.ptp(x):
                continue
            knots = place_knots(x, PIECES)[:: directions[column] or 1]
            scale = compressed(x, x)
            standard, pieces = (compressed(knots, x) - scale.mean()) / scale.std(), len(knots) - 1
            rises = np.abs(np.diff(standard)) ** LOG_SHARE * np.abs(np.diff(knots) / np.ptp(x)) ** (
                1 - LOG_SHARE
            )
            self.usual[column, :pieces] = rises
            places[column, :pieces] = np.clip((standard[1:] + standard[:-1]) / 2, -2.5, 2.5)
            least, most = np.r_[-FAR, np.zeros(pieces - 1)], np.r_[np.ones(pieces - 1), FAR]
            found.append(np.vstack([np.full(pieces, column), knots[:-1], knots[1:], least, most]))
            found[-1] = np.vstack([found[-1], column * PIECES + np.arange(pieces)])
        column, start, end, least, most, slots = np.hstack(found)
        self.ramps, self.slots = (
            Ramps(column.astype(np.int64), start, end, least, most),
            slots.astype(np.int64),
        )
        values = self.pieces(X)
        self.usual /= (values * self.usual[:, :, None]).sum(axis=1).std(axis=1)[:, None] + 1e-300
        waves = [
            np.ones_like(places),
            places,
            np.cos(1.6 * places) - 0.3,
            np.sin(2.5 * places),
            np.cos(3.5 * places),
        ]
        self.shapes = np.stack(waves[: len(SHAPE_SPREADS)], axis=1) * SHAPE_SPREADS[:, None]

    def pieces(self, X: Floats) -> Floats:
        """The ramps as (columns, pieces, rows), with zeros where a column has fewer pieces."""
        values = np.zeros((self.usual.size, len(X)))
        values[self.slots] = self.ramps(X)
        return values.reshape(*self.usual.shape, len(X))

    def slopes(self, coefficients: Floats) -> Floats:
        """Shape (columns, 1, pieces)."""
        return self.usual[:, None] * np.exp(np.clip(coefficients[:, None] @ self.shapes, -20, 20))
