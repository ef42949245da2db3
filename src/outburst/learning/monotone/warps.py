"""A piecewise straight change of scale for each input, whose shape the network learns."""

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.learning.compression import compressed
from outburst.predictors.ramps import FAR, Ramps

# Enough to place a knee within about a twelfth of the rows. Each piece adds a parameter to every input.
PIECES = 12
# Prior spreads of the logarithm of a warp's slope: its level, which is how much the input matters; its steady
# change along the input; and its jump at one knot.
LEVEL_SPREAD, TREND_SPREAD, JUMP_SPREAD = 1.0, 0.4, 0.15
# A bend is ``c + HEAVY_TAIL * c³`` for a normal ``c``: most are slight, but a sharp knee stays within reach.
HEAVY_TAIL = 0.3
# A free column's slope may change sign, so its bends are added, this many times over, not multiplied.
FREE_BEND = 1.5
# Keeps a wild trial step from overflowing. No fitted slope comes near it.
LARGEST_EXPONENT = 20.0
# In standard deviations. A long tail's last piece would otherwise swing wildly with the trend.
FARTHEST_PLACE = 2.5


class Warps:
    """On piece ``k``, directed column ``j`` rises by ``usual[j, k] * exp(level + bends @ shapes[j, :, k])``.

    The usual warp lies halfway between the column as given and its logarithm, and has unit variance. The
    outer pieces run on beyond the training range. ``slots`` places each ramp in the (columns, pieces) grid.
    """

    def __init__(self, X: Floats, directions: Ints, pieces: int = PIECES) -> None:
        self.usual, places = np.zeros((2, X.shape[1], pieces))
        self.free, found = (directions == 0)[:, None, None], []
        for column in np.flatnonzero(np.ptp(X, axis=0)):
            knots = _place_knots(X[:, column], pieces)[:: directions[column] or 1]
            count = len(knots) - 1
            self.usual[column, :count], places[column, :count] = _measure_pieces(knots, X[:, column])
            for k in range(count):
                limits = (0 if k else -FAR, 1 if k < count - 1 else FAR)
                found.append((column * pieces + k, knots[k], knots[k + 1], *limits))
        slots, start, end, least, most = np.array(found).T
        self.slots = slots.astype(np.int64)
        self.ramps = Ramps(self.slots // pieces, start, end, least, most)
        self.usual /= self.usual_values(X).std(axis=0)[:, None] + 1e-300
        # A jump steepens the pieces past its knot and eases those before it, so that the level stays.
        used = self.usual[:, None] > 0
        past = np.triu(np.ones((pieces - 1, pieces)), 1) * used
        jumps = past - past.sum(axis=2, keepdims=True) / np.maximum(used.sum(axis=2, keepdims=True), 1)
        self.shapes = np.concatenate([TREND_SPREAD * places[:, None], JUMP_SPREAD * jumps], axis=1)
        self.parameters_each = 1 + self.shapes.shape[1]

    def pieces(self, X: Floats) -> Floats:
        """The ramps as (columns, pieces, rows), with zeros where a column has fewer pieces."""
        values = np.zeros((self.usual.size, len(X)))
        values[self.slots] = self.ramps(X)
        return values.reshape(*self.usual.shape, len(X))

    def usual_values(self, X: Floats) -> Floats:
        """``X`` through the usual warps."""
        return (self.usual[:, None] @ self.pieces(X))[:, 0].T

    def rises(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The rises as (columns, 1, pieces), and their derivatives as (columns, parameters, pieces).

        ``parameters`` has a row for each column: its level, then its bends.
        """
        level = self.usual[:, None] * _exp(LEVEL_SPREAD * parameters[:, :1, None])
        bends = parameters[:, None, 1:]
        stretch = HEAVY_TAIL * bends * bends
        bend = (bends * (1 + stretch)) @ self.shapes
        rising = level * _exp(bend)
        rises = np.where(self.free, level * (1 + FREE_BEND * bend), rising)
        by_bend = np.where(self.free, level * FREE_BEND, rising) * self.shapes
        return rises, np.concatenate(
            [LEVEL_SPREAD * rises, by_bend * (1 + 3 * stretch).swapaxes(1, 2)], axis=1
        )


def _exp(exponent: Floats) -> Floats:
    return np.exp(np.minimum(exponent, LARGEST_EXPONENT))


def _place_knots(x: Floats, pieces: int) -> Floats:
    """Halfway between quantiles of the rows and of the distinct values, so that ties cannot take them all."""
    distinct, shares = np.unique(x), np.linspace(0, 1, pieces + 1)
    if len(distinct) <= pieces + 1:
        return distinct
    return np.unique((np.quantile(x, shares) + np.quantile(distinct, shares)) / 2)


def _measure_pieces(knots: Floats, x: Floats) -> tuple[Floats, Floats]:
    """Each piece's usual rise, and its place in standard deviations of the compressed column."""
    scaled = compressed(x, x)
    standard = (compressed(knots, x) - scaled.mean()) / (scaled.std() or 1.0)
    rises = np.sqrt(np.abs(np.diff(standard) * np.diff(knots) / np.ptp(x)))
    return rises, np.clip((standard[1:] + standard[:-1]) / 2, -FARTHEST_PLACE, FARTHEST_PLACE)
