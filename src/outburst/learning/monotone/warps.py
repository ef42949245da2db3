"""A piecewise straight change of scale for each input, whose shape the network learns."""

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.learning.compression import compressed
from outburst.learning.monotone.knots import place_knots
from outburst.predictors.ramps import FAR, Ramps

PIECES = 8
# Prior spreads of the log-slope's shapes: its level, its trend, and two waves.
SHAPE_SPREADS = np.array([0.6, 0.4, 0.25, 0.2])
# A free column's slope may change sign, so its bends are added, this many times over, not multiplied.
FREE_BEND = 1.5


class Warps:
    """Directed column ``j`` rises by ``usual[j, k] * exp(coefficients[j] @ shapes[j, :, k])`` on piece ``k``.

    The usual warp lies halfway between the column as given and its logarithm, and has unit variance. The
    outer pieces run on beyond the training range. ``slots`` places each ramp in the (columns, pieces) grid.
    """

    def __init__(self, X: Floats, directions: Ints) -> None:
        self.usual, places = np.zeros((2, X.shape[1], PIECES))
        self.free, found = (directions == 0)[:, None, None], []
        for column in np.flatnonzero(np.ptp(X, axis=0)):
            knots = place_knots(X[:, column], PIECES)[:: directions[column] or 1]
            count = len(knots) - 1
            self.usual[column, :count], places[column, :count] = _measure_pieces(knots, X[:, column])
            for k in range(count):
                limits = (0 if k else -FAR, 1 if k < count - 1 else FAR)
                found.append((column * PIECES + k, knots[k], knots[k + 1], *limits))
        slots, start, end, least, most = np.array(found).T
        self.slots = slots.astype(np.int64)
        self.ramps = Ramps(self.slots // PIECES, start, end, least, most)
        self.usual /= self.usual_values(X).std(axis=0)[:, None] + 1e-300
        shapes = [np.ones_like(places), places, np.cos(1.6 * places) - 0.3, np.sin(2.5 * places)]
        self.shapes = np.stack(shapes, axis=1) * SHAPE_SPREADS[:, None]

    def pieces(self, X: Floats) -> Floats:
        """The ramps as (columns, pieces, rows), with zeros where a column has fewer pieces."""
        values = np.zeros((self.usual.size, len(X)))
        values[self.slots] = self.ramps(X)
        return values.reshape(*self.usual.shape, len(X))

    def usual_values(self, X: Floats) -> Floats:
        """``X`` through the usual warps."""
        return (self.usual[:, None] @ self.pieces(X))[:, 0].T

    def slopes(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The rises as (columns, 1, pieces), and their derivatives as (columns, shapes, pieces)."""
        level = self.usual[:, None] * np.exp(np.clip(coefficients[:, None, :1] @ self.shapes[:, :1], -20, 20))
        bend = coefficients[:, None, 1:] @ self.shapes[:, 1:]
        rising = level * np.exp(np.clip(bend, -20, 20))
        rises = np.where(self.free, level * (1 + FREE_BEND * bend), rising)
        by_bend = np.where(self.free, level * FREE_BEND, rising) * self.shapes[:, 1:]
        return rises, np.concatenate([rises * self.shapes[:, :1], by_bend], axis=1)


def _measure_pieces(knots: Floats, x: Floats) -> tuple[Floats, Floats]:
    """Each piece's usual rise, and its place in standard deviations of the compressed column."""
    scaled = compressed(x, x)
    standard = (compressed(knots, x) - scaled.mean()) / (scaled.std() or 1.0)
    rises = np.sqrt(np.abs(np.diff(standard) * np.diff(knots) / np.ptp(x)))
    return rises, np.clip((standard[1:] + standard[:-1]) / 2, -2.5, 2.5)
