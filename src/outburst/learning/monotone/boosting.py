"""The member for thresholds: boosting on pairs of ramps, like shallow trees with sloping splits."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.knots import place_knots
from outburst.predictors.pairs import MOST_RAMPS, Pairs
from outburst.predictors.ramps import Ramps

PIECES = 10
# Each ramp spans this many pieces.
WIDTHS = (1, 3)
RATE = 0.2
STEPS = 250
RIDGE = 2.0
# The random shares of rows, of first ramps and of partners that one step may look at.
ROW_SHARE = 0.7
FIRST_SHARE = 0.2
SECOND_SHARE = 0.35
SIDE_SIGNS = np.array([1.0, -1.0])[:, None, None]


def boost_pairs(
    X: Floats, y: Floats, directions: Ints, training: Mask, rng: np.random.Generator
) -> tuple[Pairs, list[Pairs]]:
    """The mean of the folds' models, and each of them. They grow in step, by terms of non-negative weight."""
    ramps = _ramps(X, directions, rng)
    values = np.vstack([np.ones(len(X)), ramps(X)])
    # A term is f * g on side 0, and -(1 - f) * (1 - g) on side 1. Ramp 0 stands for "no partner".
    sides = np.stack([values, 1 - values]).astype(np.float32)
    sides[1, 0] = 1
    search = _Search(sides, training, rng)
    folds, weights = np.arange(len(training)), training / training.sum(axis=1, keepdims=True)
    residuals = y - (weights @ y)[:, None]
    chosen, heights = [], []
    for _ in range(STEPS):
        side, first, second = search.best_terms(residuals / (y.std() or 1.0))
        term = sides[side, first] * sides[side, second] * (1.0 - 2 * side[:, None])
        term -= (term * weights).sum(axis=1, keepdims=True)
        seen = term * training
        height = RATE * np.maximum((seen * residuals).sum(axis=1), 0) / ((seen * term).sum(axis=1) + RIDGE)
        residuals -= height[:, None] * term
        chosen.append((side, first - 1, second - 1))
        heights.append(height)
    terms, sizes = np.array(chosen), np.array(heights)
    models = [_collect(ramps, terms[:, :, k], sizes[:, k], X[training[k]], y[training[k]]) for k in folds]
    return Pairs.mean(models), models


class _Search:
    """Like a tree of depth two: the best ramp among a random few, then its best partner."""

    def __init__(self, sides: NDArray[np.float32], training: Mask, rng: np.random.Generator) -> None:
        self.sides, self.squares, self.rng = sides, sides**2, rng
        self.training = training.astype(np.float32)
        self.counts = self.training.sum(axis=1, keepdims=True)
        self.single_norms = np.sqrt(sides[0].var(axis=1) * self.counts + RIDGE)

    def best_terms(self, residuals: Floats) -> tuple[Ints, Ints, Ints]:
        drawn = self.training * (self.rng.random(self.training.shape, dtype=np.float32) < ROW_SHARE)
        centre = (residuals * drawn).sum(axis=1, keepdims=True) / (drawn.sum(axis=1, keepdims=True) + 1e-9)
        slopes = ((residuals - centre) * drawn).astype(np.float32)
        gains = slopes @ self.sides[0].T / self.single_norms
        luck = self.rng.random((2, *gains.shape))
        first = (gains - 1e6 * (luck[0] > FIRST_SHARE))[:, 1:].argmax(axis=1) + 1

        partner = self.sides[:, first] * self.training
        sums = np.concatenate([partner * slopes, partner], axis=1) @ self.sides.transpose(0, 2, 1)
        products, totals = sums[:, : len(first)], sums[:, len(first) :]
        scatter = partner**2 @ self.squares.transpose(0, 2, 1) - totals**2 / self.counts
        luck[1, :, 0] = 0
        gains = products * SIDE_SIGNS / np.sqrt(scatter + RIDGE) - 1e6 * (luck[1] > SECOND_SHARE)
        side, second = np.divmod(np.hstack(gains).argmax(axis=1), gains.shape[2])
        return side, first, second


def _ramps(X: Floats, directions: Ints, rng: np.random.Generator) -> Ramps:
    """Narrow and wide ramps between knots, running the stated way, or both ways on a free column."""
    found = []
    for column, direction in enumerate(directions):
        knots = place_knots(X[:, column], PIECES)
        for width in {min(width, len(knots) - 1) for width in WIDTHS} - {0}:
            for ends in zip(knots[:-width], knots[width:], strict=True):
                found += [(column, *ends[::way]) for way in ([direction] if direction else [1, -1])]
    column, start, end = np.array(found)[np.sort(rng.permutation(len(found))[:MOST_RAMPS])].T
    return Ramps(column.astype(np.int64), start, end, np.zeros(len(end)), np.ones(len(end)))


def _collect(ramps: Ramps, terms: Ints, heights: Floats, X: Floats, y: Floats) -> Pairs:
    side, first, second = terms.T
    alone, paired = second < 0, (second >= 0) & (heights > 0)
    singles = np.bincount(first, heights * alone, minlength=len(ramps))
    both, either = (heights * (side == 0))[paired], (heights * (side == 1))[paired]
    model = Pairs(ramps, 0.0, singles.astype(np.float64), first[paired], second[paired], both, either)
    return replace(model, offset=float(y.mean() - model.predict(X).mean()))
