"""The monotone score: three differently biased members, cross-fitted and weighed on held-out rows.

Each member is the mean of its five fold models, so one round of fitting gives the model, the members'
shares and the errors that calibrate the ranges.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import nnls

from outburst.arrays import Floats, Ints, Mask
from outburst.evaluation.folds import distinct_rows, make_folds
from outburst.learning.monotone.boosting import boost_pairs
from outburst.learning.monotone.formula import fit_formulas
from outburst.learning.monotone.network import fit_networks
from outburst.learning.monotone.noise import origin_of, relative_spread, student_weights
from outburst.learning.monotone.typos import find_typos
from outburst.predictors.base import Predictor
from outburst.predictors.blend import Blend
from outburst.predictors.pairs import Pairs
from outburst.predictors.ramps import Ramps

FOLDS = 5
# The shares of the network, the boosted pairs and the formula, and how many rows that belief is worth.
USUAL_SHARES = np.array([0.62, 0.33, 0.05])
BELIEF = 10.0
FREEDOM = 5.0
# Each fold model draws its own rows from a larger table. More would cost time and teach it little.
MOST_ROWS = 20_000
MOST_CELLS = 250_000


class BlendFit(NamedTuple):
    """``held_out`` is each training row's estimate by models that did not see it."""

    predictor: Predictor
    held_out: Floats
    suspect_rows: Ints


class _Member(NamedTuple):
    predictor: Predictor
    held_out: Floats


def fit_blend(X: Floats, y: Floats, directions: Ints, rng: np.random.Generator) -> BlendFit:
    if not np.ptp(y) or not np.ptp(X, axis=0).any():
        return _constant(y)
    folds = _assign_folds(X, y, rng)
    network = _cross_fit(fit_networks, X, y, directions, folds, np.ones(len(y), dtype=bool), rng)
    typos = find_typos(X, y, network.held_out)
    data = (X, typos.tamed, directions, folds, typos.usable, rng)
    if typos.need_refit(y):
        network = _cross_fit(fit_networks, *data)
    members = [network, _cross_fit(boost_pairs, *data), _cross_fit(fit_formulas, *data)]
    held_out = np.column_stack([member.held_out for member in members])
    shares = _shares(held_out[typos.usable], typos.tamed[typos.usable])
    blend = Blend(tuple(members[k].predictor for k in np.flatnonzero(shares)), shares[shares > 0])
    suspects = np.union1d(typos.rows, find_typos(X, y, held_out @ shares).rows)
    return BlendFit(blend, held_out @ shares, suspects)


def _constant(y: Floats) -> BlendFit:
    nothing, no_index = np.empty(0), np.empty(0, dtype=np.int64)
    ramps = Ramps(no_index, nothing, nothing, nothing, nothing)
    mean = Pairs(ramps, float(y.mean()), nothing, no_index, no_index, nothing, nothing)
    return BlendFit(mean, y.mean() + (y.mean() - y) / (len(y) - 1), no_index)


def _assign_folds(X: Floats, y: Floats, rng: np.random.Generator) -> Ints:
    """Folds that each span the target. Copies of a row stay together, unless repeats are the rule."""
    rows = np.column_stack([X, y])
    if distinct_rows(rows).max() < min(len(y) // 2, 50):
        rows = np.arange(len(y), dtype=np.float64)[:, None]
    bands = np.searchsorted(np.sort(y), y) * min(max(len(y) // FOLDS, 2), 50) // len(y)
    home = np.empty(len(y), dtype=np.int64)
    for number, fold in enumerate(
        make_folds(rows, bands, levels=True, folds=FOLDS, seed=rng.integers(2**31))
    ):
        home[fold.test] = number
    return home


def _cross_fit(
    fit: Callable[..., list[Any]],
    X: Floats,
    y: Floats,
    directions: Ints,
    folds: Ints,
    usable: Mask,
    rng: np.random.Generator,
) -> _Member:
    training = (folds != np.unique(folds)[:, None])[:, usable]
    keep = min(MOST_ROWS, MOST_CELLS // X.shape[1]) / training.sum(axis=1).max()
    if keep < 1:
        training &= rng.random(training.shape) < keep
    models, held_out = fit(X[usable], y[usable], directions, training, rng), np.empty(len(y))
    for number, model in enumerate(models):
        held_out[folds == number] = Blend((model,), np.ones(1)).predict(X[folds == number])
    return _Member(type(models[0]).mean(models), held_out)


def _shares(held_out: Floats, y: Floats) -> Floats:
    """Robust least squares over non-negative shares that sum to 1, drawn towards the usual ones.

    The pull is in units of the remaining error, so a member that is nearly exact can take every share.
    """
    errors, pull = (held_out - y[:, None]) / (y.std() or 1.0), np.diag(np.sqrt(BELIEF / USUAL_SHARES))
    errors /= relative_spread(np.median(held_out, axis=1) - origin_of(y), errors @ USUAL_SHARES)[:, None]
    # The loss can have a minimum near each member as well as near the usual shares.
    starts = np.vstack([USUAL_SHARES, np.eye(len(pull))])
    sizes = np.abs(errors @ starts.T).mean(axis=0) + 1e-10
    best = np.argmin(2 * len(y) * np.log(sizes) + np.sum(((starts - USUAL_SHARES) @ pull) ** 2, axis=1) / 4)
    shares, variance = starts[best], sizes[best] ** 2
    for _ in range(12):
        squares = (errors @ shares) ** 2
        trust = student_weights(squares, variance, FREEDOM)
        variance = np.mean(trust * squares) + 1e-20
        # On shares that sum to 1 the whole loss is |rows @ shares|², whose minimum this solves up to scale.
        rows = np.vstack([errors * np.sqrt(trust / variance)[:, None], pull - pull @ USUAL_SHARES[:, None]])
        shares = nnls(np.vstack([rows / np.sqrt(len(y)), np.ones(3)]), np.r_[np.zeros(len(rows)), 1.0])[0]
        shares /= shares.sum()
    return shares
