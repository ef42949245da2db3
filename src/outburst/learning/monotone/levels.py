"""Ordered levels: the blend of their ranks, joined with an ordinal regression on the warped inputs."""

from typing import NamedTuple

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.learning.monotone.blend import fit_blend
from outburst.learning.monotone.warps import Warps
from outburst.learning.ordinal import calibrate_score, fit_cumulative_logit
from outburst.predictors.base import Predictor
from outburst.predictors.blend import Blend
from outburst.predictors.ordinal import OrderedLevels
from outburst.predictors.pairs import Pairs

# Priors in log-odds: the directed inputs' joint effect and its spread, then each score's share and its spread.
USUAL_EFFECT, EFFECT_SPREAD = 1.0, 2.5
USUAL_SHARE, SHARE_SPREAD = 0.5, 0.2


class LevelsFit(NamedTuple):
    """``held_out`` is each training row's log-odds, before the thresholds, by models that did not see it."""

    predictor: OrderedLevels
    held_out: Floats
    suspect_rows: Ints


def fit_levels(X: Floats, ranks: Ints, directions: Ints, rng: np.random.Generator) -> LevelsFit:
    """The blend finds the shape; the ordinal likelihood makes more of few rows and of rare levels."""
    blend = fit_blend(X, ranks.astype(np.float64), directions, rng)
    if blend.fitter is None:
        link = calibrate_score(np.zeros(len(ranks)), ranks)
        return LevelsFit(
            OrderedLevels(Blend((), np.empty(0)), link.thresholds), np.zeros(len(X)), blend.suspect_rows
        )
    ordinal = blend.fitter.fit(_fit_ordinal, ranks.astype(np.float64))
    to_odds = np.r_[calibrate_score(blend.held_out, ranks).slopes, 1.0]
    scores = np.column_stack([blend.held_out, ordinal.held_out]) * to_odds
    link = fit_cumulative_logit(scores, ranks, USUAL_SHARE, SHARE_SPREAD)
    score = Blend((blend.predictor, ordinal.predictor), link.slopes * to_odds)
    return LevelsFit(OrderedLevels(score, link.thresholds), scores @ link.slopes, blend.suspect_rows)


def _fit_ordinal(
    X: Floats, y: Floats, directions: Ints, training: Mask, rng: np.random.Generator
) -> tuple[Predictor, list[Pairs]]:
    warps, directed, each = Warps(X, directions), directions != 0, X.shape[1] ** -0.5
    warped, models = warps.usual_values(X), []
    for rows in training:
        ranks = np.unique(y[rows], return_inverse=True)[1]
        usual, spread = USUAL_EFFECT * each * directed, EFFECT_SPREAD * each
        slopes = fit_cumulative_logit(warped[rows], ranks, usual, spread, directed).slopes
        singles = (warps.usual * slopes[:, None]).ravel()[warps.slots]
        models.append(Pairs.additive(warps.ramps, -float(warped.mean(axis=0) @ slopes), singles))
    return Pairs.mean(models), models
