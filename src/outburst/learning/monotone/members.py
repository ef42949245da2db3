"""The networks and trees of the blend. A member is the mean of one model a fold, and comes with those."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.learning.learners import spread_sample
from outburst.learning.monotone.cross_fitting import TrainingRows
from outburst.learning.monotone.linked_network import LinkedNetwork
from outburst.learning.monotone.noise import Noise, is_common, origin_of
from outburst.learning.monotone.posterior import most_probable
from outburst.learning.monotone.warps import Warps
from outburst.learning.tree_export import from_xgboost
from outburst.learning.xgboost_library import train_booster
from outburst.predictors.base import Predictor
from outburst.predictors.blend import Blend
from outburst.predictors.linked_networks import GatedNetworks
from outburst.predictors.scaling import ScaledOutput

# Some ten rows for each parameter of a network on six inputs. More teach it little.
ENOUGH_ROWS = 1200
# Bounds the time and the memory of one network on a very long or wide table.
MOST_CELLS = 120_000
# The priors are in units of the target's spread, which rare events would make several times its mean.
MOST_VARIATION = 1.2
# Virtual rows have no noise, so their network can place each bend twice as finely.
PIECES_TO_COPY = 24

# Few and deep, since the network has the smooth part of the law and the trees are there for local effects.
ROUNDS = 8
# Each tree sees a share of the rows, and each split of the inputs, so that the folds' trees err differently.
TREE_SETTINGS = {"eta": 0.45, "max_depth": 5, "subsample": 0.7, "colsample_bynode": 0.6, "max_bin": 64}
# With little noise to guard against, a split may choose among all inputs, and fall midway between two rows.
SHARP_TREE_SETTINGS = {"eta": 0.45, "max_depth": 5, "subsample": 0.8, "reg_lambda": 0, "tree_method": "exact"}


def fit_networks(
    rows: TrainingRows, folds: Sequence[Ints], rng: np.random.Generator
) -> tuple[Predictor, Sequence[Predictor]]:
    """On a long table, each network learns from its own sample of the rows."""
    X, y, directions = rows.X, rows.y, rows.directions
    warps, (origin, scale, variation) = Warps(X, directions), _units(y)
    most = max(ENOUGH_ROWS, min(len(y) // len(folds), MOST_CELLS // X.shape[1]))
    # Beside a common value the large errors are the rare events themselves.
    rows, models = rows._replace(trusted=rows.trusted | is_common(y).any()), []
    for training in folds:
        sample = training[spread_sample(y[training], most, int(rng.integers(2**31)))]
        seen = rows.take(sample)
        network = LinkedNetwork(warps, seen.X, directions, variation, rng)
        noise = Noise((seen.y - origin) / scale, seen.groups, seen.trusted, variation)
        parameters = most_probable(network, noise)
        models.append(network.export(parameters, origin, scale))
    return GatedNetworks.mean(models), models


def copy_into_network(X: Floats, y: Floats, directions: Ints, rng: np.random.Generator) -> Predictor:
    """One network for outcomes that another model gave, so that every error counts alike."""
    origin, scale, variation = _units(y)
    network = LinkedNetwork(Warps(X, directions, PIECES_TO_COPY), X, directions, variation, rng)
    noise = Noise((y - origin) / scale, np.arange(len(y)), np.ones(len(y), dtype=bool), variation, even=True)
    return network.export(most_probable(network, noise), origin, scale)


def _units(y: Floats) -> tuple[float, float, float]:
    """The origin and scale that give the target a mean of 1, and its standard deviation on that scale."""
    origin = origin_of(y)
    scale = float(y.mean() - origin) or 1.0
    return origin, scale, float(np.clip(y.std() / scale, 1e-9, MOST_VARIATION))


def grow_trees(
    settings: Mapping[str, Any], rows: TrainingRows, folds: Sequence[Ints], rng: np.random.Generator
) -> tuple[Predictor, Sequence[Predictor]]:
    """A short run of monotone XGBoost for each fold."""
    # XGBoost works in float32.
    X, mean, scale = rows.X.clip(-1e38, 1e38), float(rows.y.mean()), float(rows.y.std()) or 1.0
    settings = {**settings, "monotone_constraints": tuple(rows.directions.tolist())}
    target, models = (rows.y - mean) / scale, []
    for seen in folds:
        booster = train_booster(X[seen], target[seen], ROUNDS, seed=int(rng.integers(2**31)), **settings)
        models.append(ScaledOutput(from_xgboost(booster), mean, scale))
    return Blend(tuple(models), np.full(len(models), 1 / len(models))), models
