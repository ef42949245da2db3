"""Each method by its name, fitted together with the cleaning that belongs inside the fold."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.errors import InputError
from outburst.language import say
from outburst.learning.cleaning import MissingValueImputer
from outburst.learning.strays import trained_range
from outburst.predictors.absent_levels import AmongLevels
from outburst.predictors.forecaster import Forecaster

# Imported on demand, so that one method's library cannot slow or stop another.
_ESTIMATORS = {
    "monotone": ("monotone", "Monotone"),
    "pinn": ("pinn", "PINN"),
    "stacking": ("stacking", "GreyStacking"),
    "random-forest": ("baselines", "Forest"),
    "svm": ("baselines", "SwarmSVM"),
    "bpnn": ("bpnn", "BPNN"),
    "xgboost": ("baselines", "XGBoost"),
    "gbdt": ("baselines", "GBDT"),
}


@dataclass(frozen=True)
class Fit:
    """The forecaster accepts rows with gaps. It has ranges only if the estimator makes its own."""

    estimator: Any
    forecaster: Forecaster


def make_estimator(method: str, levels: bool, directions: Ints, seed: int) -> Any:
    module, stem = _ESTIMATORS[method]
    name = stem + ("Classifier" if levels else "Regressor")
    estimator = getattr(import_module(f"outburst.learning.{module}"), name)(random_state=seed)
    if "monotonic_cst" in estimator.get_params():
        estimator.set_params(monotonic_cst=directions.tolist())
    return estimator


def check_size(method: str, levels: bool, rows: int) -> None:
    """Refuse at once a table that the method cannot scale to."""
    limit = getattr(make_estimator(method, levels, np.zeros(0, dtype=np.int64), 0), "max_rows", None)
    if limit and rows > limit:
        raise InputError(
            say(
                "The {method} method takes {limit} rows at most, and there are {rows}. Choose another "
                "method.",
                method=method,
                limit=limit,
                rows=rows,
            )
        )


def fit_method(method: str, X: Floats, y: Floats, level_count: int, directions: Ints, seed: int) -> Fit:
    """Fit on rows that may have gaps. With a ``level_count``, ``y`` holds ranks from 0; without, amounts."""
    filled = MissingValueImputer(drop_above=None).fit_transform(X) if np.isnan(X).any() else X
    estimator = make_estimator(method, level_count > 0, directions, seed)
    estimator.fit(filled, y.astype(np.int64) if level_count else y)
    predictor = estimator.predictor_
    if level_count and len(estimator.levels_) < level_count:
        predictor = AmongLevels(predictor, estimator.levels_, level_count)
    own = getattr(estimator, "forecaster_", None)
    low, high = trained_range(X)
    forecaster = Forecaster(
        predictor=predictor,
        low=low,
        high=high,
        directions=directions,
        ranges=own.ranges if own else None,
        floor=0.0 if not level_count and y.min() >= 0 else None,
    )
    return Fit(estimator, forecaster)
