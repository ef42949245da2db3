"""The monotone score: networks and trees, weighed on rows that they did not see."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.cross_fitting import CrossFitter, Member, TrainingRows, assign_folds
from outburst.learning.monotone.members import SHARP_TREE_SETTINGS, TREE_SETTINGS, fit_networks, grow_trees
from outburst.learning.monotone.noise import design_effect, is_common, origin_of, relative_spread
from outburst.learning.monotone.teacher import taught_member
from outburst.learning.monotone.typos import MOST_GRADES, mend_inputs, wild_outcomes
from outburst.predictors.base import Predictor
from outburst.predictors.blend import Blend
from outburst.predictors.trees import constant

# The normal prior of the trees' share. It decides on a small table, and yields to a far better member.
USUAL_TREE_SHARE, TREE_SHARE_SPREAD = 0.3, 0.2
TREE_SHARES = np.linspace(0, 1, 41)
# A smaller share is not worth its time in every forecast.
LEAST_SHARE = 0.01
# A law is nearly exact if the network errs by less than this, over the cube root of the rows, as a share of
# what the mean errs by: 0.41 on 40 rows and 0.24 on 200. Its errors are then more misfit than noise.
EXACT_ERROR = 1.4
# Fewer rows cannot show that. On more rows, or more inputs, the closer fit takes long and gains little.
FEWEST_EXACT_ROWS, MOST_EXACT_ROWS, MOST_EXACT_INPUTS = 20, 500, 20


class BlendFit(NamedTuple):
    """``held_out`` is each row's estimate by models that did not see it. A constant has no ``fitter``."""

    predictor: Predictor
    held_out: Floats
    fitter: CrossFitter | None
    suspect: Mask
    altered: Mask
    left_out: Mask


def fit_blend(X: Floats, y: Floats, groups: Ints, directions: Ints, rng: np.random.Generator) -> BlendFit:
    if not np.ptp(y) or not np.ptp(X, axis=0).any():
        return _constant(y)
    mended, usable, explained = mend_inputs(X, y, directions)
    # Each fold needs another group to learn from.
    usable |= not np.ptp(groups[usable])
    fitter = CrossFitter(
        TrainingRows(mended, y, groups, explained, directions), assign_folds(groups, y, rng), usable, rng
    )
    network = fitter.fit(fit_networks)
    # A wild outcome is fitted as the most extreme credible one: if true, it is still the worst on record.
    wild = wild_outcomes(y, network.held_out) & ~explained
    tamed = y.clip(y[~wild].min(), y[~wild].max())
    if (drawn_in := usable & (tamed != y)).any():
        fitter = replace(fitter, rows=fitter.rows._replace(y=tamed))
        network = fitter.fit(fit_networks)
    members = [network, fitter.fit(partial(grow_trees, TREE_SETTINGS))]
    shares = _shares(_held_out(members)[usable], tamed[usable], groups[usable])
    if _is_nearly_exact(fitter, network):
        members, shares = _with_closer_members(fitter, members, shares, judged=usable & ~wild)
    shares[shares < LEAST_SHARE] = 0.0
    shares /= shares.sum()
    held_out = _held_out(members)
    blend = Blend(tuple(members[k].predictor for k in np.flatnonzero(shares)), shares[shares > 0])
    return BlendFit(
        blend, held_out @ shares, fitter, wild | explained | ~usable, drawn_in | explained, ~usable
    )


def _is_nearly_exact(fitter: CrossFitter, network: Member) -> bool:
    y, held_out = fitter.rows.y[fitter.usable], network.held_out[fitter.usable]
    if not FEWEST_EXACT_ROWS <= len(y) <= MOST_EXACT_ROWS or fitter.rows.X.shape[1] > MOST_EXACT_INPUTS:
        return False
    # Levels, and amounts that are often zero, follow no smooth law.
    if is_common(y).any() or len(np.unique(y)) <= MOST_GRADES:
        return False
    return bool(np.abs(held_out - y).mean() < EXACT_ERROR / np.cbrt(len(y)) * np.abs(y - y.mean()).mean())


def _with_closer_members(
    fitter: CrossFitter, members: list[Member], shares: Floats, judged: Mask
) -> tuple[list[Member], Floats]:
    """Adds sharper trees and a taught network, each only if it beats the usual blend on held-out rows.

    Both trust every outcome. Wild rows are not ``judged``: all members miss them alike, which would hide
    what a typo does to the estimates of the other rows.
    """

    def error_of(held_out: Floats) -> float:
        return float(np.mean((held_out - fitter.rows.y)[judged] ** 2)) + 1e-300

    usual_error = error_of(_held_out(members) @ shares)
    tried = [
        fitter.fit(partial(grow_trees, SHARP_TREE_SETTINGS)),
        taught_member(fitter, error_of, usual_error),
    ]
    closer = [member for member in tried if member and error_of(member.held_out) < usual_error]
    # Half the squared error earns four times the share.
    errors = np.array([usual_error, *(error_of(member.held_out) for member in closer)])
    weights = (errors.min() / errors) ** 2
    return members + closer, np.r_[weights[0] * shares, weights[1:]] / weights.sum()


def _held_out(members: list[Member]) -> Floats:
    return np.column_stack([member.held_out for member in members])


def _constant(y: Floats) -> BlendFit:
    held_out, no_row = y.mean() + (y.mean() - y) / max(len(y) - 1, 1), np.zeros(len(y), dtype=bool)
    return BlendFit(constant(float(y.mean())), held_out, None, no_row, no_row, no_row)


def _shares(held_out: Floats, y: Floats, groups: Ints) -> Floats:
    """The posterior mean of the two shares, under Laplace errors that may grow with the amount."""
    errors = held_out - y[:, None]
    errors /= relative_spread(held_out.mean(axis=1) - origin_of(y), errors.mean(axis=1))[:, None]
    candidates = np.column_stack([1 - TREE_SHARES, TREE_SHARES])
    sizes = np.array([np.abs(errors @ shares).mean() for shares in candidates])
    misfit = len(y) / design_effect(errors.mean(axis=1), groups) * np.log(sizes + 1e-300)
    misfit += ((TREE_SHARES - USUAL_TREE_SHARE) / TREE_SHARE_SPREAD) ** 2 / 2
    return np.average(candidates, axis=0, weights=np.exp(misfit.min() - misfit))
