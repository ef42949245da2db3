"""Each method by its name, fitted together with the cleaning that belongs inside the fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.errors import InputError
from outburst.language import say
from outburst.learning.registry import REGISTRY
from outburst.learning.settings import settings_of
from outburst.learning.strays import trained_range
from outburst.predictors.absent_levels import AmongLevels
from outburst.predictors.forecaster import Forecaster


@dataclass(frozen=True)
class Fit:
    """The forecaster accepts rows with gaps. It has ranges only if the estimator makes its own."""

    estimator: Any
    forecaster: Forecaster


def make_estimator(
    method: str, levels: bool, directions: Ints, seed: int, settings: Mapping[str, Any] | None = None
) -> Any:
    """The estimator takes those of the directions and ``settings`` that it has a parameter for."""
    estimator = REGISTRY[method].estimator_class(levels)(random_state=seed)
    offered = {"monotonic_cst": directions.tolist(), **settings_of(method, settings or {})}
    return estimator.set_params(**{name: offered[name] for name in offered.keys() & estimator.get_params()})


def check_settings(methods: Sequence[str], settings: Mapping[str, Any]) -> None:
    """Refuse a setting that none of the methods would use."""
    for name in settings:
        if not any(_takes(method, name) for method in methods):
            raise InputError(
                say(
                    "{parameter} does not apply to: {methods}. The methods that have it are: {others}.",
                    parameter=name,
                    methods=methods,
                    others=[method for method in REGISTRY if _takes(method, name.rpartition(".")[2])],
                )
            )


def _takes(method: str, setting: str) -> bool:
    return setting.removeprefix(f"{method}.") in REGISTRY[method].estimator_class(False)().get_params()


def check_size(method: str, levels: bool, rows: int) -> None:
    """Refuse at once a table that the method cannot scale to."""
    limit = getattr(REGISTRY[method].estimator_class(levels), "max_rows", None)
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


def groups_among(groups: Ints | None, rows: Ints | slice = slice(None)) -> Ints | None:
    """The groups of ``rows`` for an estimator's ``fit``: ``None`` if there are not two to split."""
    return groups[rows] if groups is not None and np.ptp(groups[rows]) else None


def fit_method(
    method: str,
    X: Floats,
    y: Floats,
    level_count: int,
    directions: Ints,
    seed: int,
    groups: Ints | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Fit:
    """Fit on rows that may have gaps. With a ``level_count``, ``y`` holds ranks from 0; without, amounts.

    Inner folds keep each of ``groups`` whole, if there are two or more.
    """
    filled = _without_gaps(X) if np.isnan(X).any() else X
    estimator = make_estimator(method, level_count > 0, directions, seed, settings)
    estimator.fit(filled, y.astype(np.int64) if level_count else y, groups_among(groups))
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


def _without_gaps(X: Floats) -> Floats:
    # Loading scikit-learn's imputer takes longer than fitting a few hundred rows.
    from outburst.learning.cleaning import MissingValueImputer

    return MissingValueImputer(drop_above=None).fit_transform(X)
