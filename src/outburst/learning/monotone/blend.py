"""The monotone score, with an estimate of each training row by a fit that did not see it."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from outburst.arrays import Floats, Ints
from outburst.predictors.base import Predictor
from outburst.predictors.scaling import ScaledInputs
from outburst.predictors.units import Units


class BlendFit(NamedTuple):
    predictor: Predictor
    held_out: Floats
    suspect_rows: Ints


def fit_blend(X: Floats, y: Floats, directions: Ints, rng: np.random.Generator) -> BlendFit:
    offset, scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)
    weights = rng.normal(size=(X.shape[1], 100)) * (rng.random((X.shape[1], 100)) < 2 / X.shape[1]) / 2
    weights = np.where(directions[:, None] == 0, weights, np.abs(weights) * directions[:, None])
    biases = rng.normal(size=100)
    basis = np.tanh((X - offset) / scale @ weights + biases)
    centred = basis - basis.mean(axis=0)
    root = np.linalg.cholesky(centred.T @ centred + 0.3 * np.eye(100))
    heights = nnls(root.T, np.linalg.solve(root, centred.T @ y))[0]
    units = Units(weights, biases, heights, float(y.mean() - basis.mean(axis=0) @ heights))
    leverage = (np.linalg.solve(root, centred.T) ** 2).sum(axis=0) + 1 / (len(y) + 1)
    errors = (y - y.mean() - centred @ heights) / np.maximum(1 - leverage, 0.05)
    suspect = np.flatnonzero(np.abs(errors) > 6 * errors.std())
    return BlendFit(ScaledInputs(units, offset, scale), y - errors, suspect)
