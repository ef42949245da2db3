"""The member for near-exact laws: a sparse sum of inputs and of their products, fitted robustly."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.noise import student_weights, tail_freedom
from outburst.predictors.pairs import MOST_RAMPS, Pairs
from outburst.predictors.ramps import FAR, Ramps

ROUNDS = 12
FREEDOM = 4.0
MOST_RAMPS_WITH_PRODUCTS = 16


def fit_formulas(
    X: Floats, y: Floats, directions: Ints, training: Mask, rng: np.random.Generator
) -> tuple[Pairs, list[Pairs]]:
    """The mean of the folds' formulas, and each of them. Every term has a non-negative weight."""
    ramps = _ramps(X, directions)
    first, second = np.triu_indices(len(ramps) if len(ramps) <= MOST_RAMPS_WITH_PRODUCTS else 0)
    models = []
    for rows in training:
        values = ramps(X[rows])
        offset, weights = _sparse_fit(np.vstack([values, values[first] * values[second]]).T, y[rows])
        singles, both = np.split(weights, [len(ramps)])
        kept = both > 0
        models.append(Pairs(ramps, offset, singles, first[kept], second[kept], both[kept], 0 * both[kept]))
    return Pairs.mean(models), models


def _ramps(X: Floats, directions: Ints) -> Ramps:
    """Each column measured from a little beyond its best value, or from zero if that comes first."""
    found = []
    for column, (low, high) in enumerate(zip(X.min(axis=0), X.max(axis=0), strict=True)):
        margin = (high - low) / 2
        if margin and directions[column] >= 0:
            found.append((column, max(low - margin, 0.0) if low >= 0 else low - margin, high))
        if margin and directions[column] <= 0:
            found.append((column, high + margin, low))
    column, start, end = np.array(found[:MOST_RAMPS]).T
    return Ramps(column.astype(np.int64), start, end, np.zeros(len(end)), np.full(len(end), FAR))


def _sparse_fit(terms: Floats, y: Floats) -> tuple[float, Floats]:
    """Non-negative ridge, reweighted so that small terms fade and wild rows count for little."""
    unit, sizes = y.std() or 1.0, terms.std(axis=0) + 1e-6
    terms, y = terms / sizes, y / unit
    trust, weights, variance = np.ones(len(y)), np.full(len(sizes), 1 / 3), 0.1
    for _ in range(ROUNDS):
        means, level = trust @ terms / trust.sum(), trust @ y / trust.sum()
        # Each weight is solved for as a multiple of its last value, which is also its prior spread.
        spread = weights + 1e-3 * np.sqrt(variance / len(y))
        scaled = (terms - means) * spread
        weighted = scaled.T * trust
        root = cholesky(weighted @ scaled + variance * np.eye(len(sizes)), check_finite=False)
        aim = solve_triangular(root, weighted @ (y - level), trans="T", check_finite=False)
        weights = spread * nnls(root, aim, maxiter=100 * len(sizes))[0]
        squares = (y - level - (terms - means) @ weights) ** 2
        fitted = np.sum(len(y) * weights**2 > variance)
        variance = trust @ squares / max(len(y) - 1 - fitted, 1) + 1e-12 * len(y)
        trust = student_weights(squares, variance, tail_freedom(y, FREEDOM))
    weights[len(y) * weights**2 < 1e-4 * variance] = 0.0
    return float(unit * (level - means @ weights)), unit * weights / sizes
