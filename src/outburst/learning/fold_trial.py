"""One method on one fold: the job that ``compare`` hands to a worker."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.errors import InputError
from outburst.evaluation.folds import Fold
from outburst.evaluation.no_skill import mean_outcome
from outburst.evaluation.standings import NO_SKILL, FoldResult
from outburst.evaluation.violations import measure_violations
from outburst.language import Message
from outburst.predictors.trees import constant

VIOLATION_PAIRS = 300


@dataclass(frozen=True, eq=False)
class FoldFitter:
    """What all methods and folds share. With a ``level_count``, ``y`` holds ranks from 0."""

    X: Floats
    y: Floats
    groups: Ints | None
    names: Sequence[str]
    level_count: int
    directions: Ints
    seed: int
    settings: Mapping[str, Any]

    def trial(self, method: Any, fold: Fold) -> FoldResult | Message:
        """The result, or the reason that the method gave for refusing these rows.

        ``method`` is a name, or a scikit-learn estimator.
        """
        X, y = self.X[fold.train], self.y[fold.train]
        try:
            estimate, seconds = self._fit(
                method, X, y, None if self.groups is None else self.groups[fold.train]
            )
        except InputError as refusal:
            return refusal.message
        estimates = estimate(self.X[fold.test])
        # Each fold is probed at other points.
        seed = self.seed + int(fold.test.sum())
        violations = measure_violations(estimate, X, self.directions, VIOLATION_PAIRS, seed)
        return FoldResult(estimates, _warned(estimates, lambda: estimate(X), y > 0), violations, seconds)

    def _fit(
        self, method: Any, X: Floats, y: Floats, groups: Ints | None
    ) -> tuple[Callable[[Floats], Floats], float]:
        # Imported in the worker, so that the process that hands out the jobs need not wait for them.
        from sklearn import config_context

        from outburst.learning.methods import check_size, fit_method
        from outburst.learning.user_estimators import fit_user_estimator

        if method == NO_SKILL or not np.ptp(y):
            return constant(mean_outcome(y, self.level_count)).predict, 0.0
        terms, started = (self.level_count, self.directions, self.seed, groups), time.perf_counter()
        if not isinstance(method, str):
            return fit_user_estimator(
                method, X, y, self.names, *terms
            ).estimate, time.perf_counter() - started
        check_size(method, self.level_count > 0, len(self.y))
        started = time.perf_counter()  # Checking the size imports the method's library.
        # The settings were checked as they were read, and checking them again for every tree is slow.
        with config_context(skip_parameter_validation=True):
            fit = fit_method(method, X, y, *terms, self.settings)
        return fit.forecaster.estimate, time.perf_counter() - started


def _warned(estimates: Floats, training_estimates: Callable[[], Floats], happened: Mask) -> Mask:
    """Where an outburst is forecast.

    For levels, where it is at least as likely as none. A mean amount is above zero nearly everywhere, so it
    has to exceed the value that flags as many training rows as had outbursts.
    """
    if estimates.ndim == 2:
        return estimates[:, 0] <= 0.5
    if np.ptp(happened.astype(np.int64)) and np.ptp(fitted := np.sort(training_estimates())):
        quiet = int(np.sum(~happened))
        return estimates > fitted[quiet - 1 : quiet + 1].mean()
    return np.full(len(estimates), happened.mean() >= 0.5)
