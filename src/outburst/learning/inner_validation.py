"""How the stack makes its choices: by the error on real rows that are held out inside ``fit``."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from outburst.arrays import Floats, Ints
from outburst.learning.baselines import ScratchXGBoost, SVMRegressor
from outburst.learning.learners import spread_sample

ROWS_TO_JUDGE = 1000


@dataclass(frozen=True, eq=False)
class Trial:
    """Rows to learn from, which may include virtual ones, and the positions of the real rows held out."""

    X: Floats
    y: Floats
    held_out: Ints


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores columns and training rows against the real ``X`` and ``y``, with levels as their ranks.

    Without an ``estimator`` it averages a short XGBoost and an SVM, which err in different ways.
    """

    X: Floats
    y: Floats
    seed: int
    estimator: Any = None

    def error(self, trials: Sequence[Trial], columns: Ints) -> float:
        """The mean squared error over the held-out rows."""
        errors = [self._forecast(trial, columns) - self.y[trial.held_out] for trial in trials]
        return float(np.mean(np.concatenate(errors) ** 2)) if trials else 0.0

    def _forecast(self, trial: Trial, columns: Ints) -> Floats:
        asked = self.X[trial.held_out][:, columns]
        if self.estimator is not None:
            return clone(self.estimator).fit(trial.X[:, columns], trial.y).predict(asked)
        rows = spread_sample(trial.y, ROWS_TO_JUDGE, self.seed)
        boosting = ScratchXGBoost(n_estimators=25, learning_rate=0.25, random_state=self.seed)
        fitted = [
            learner.learn(trial.X[rows][:, columns], trial.y[rows]) for learner in (boosting, SVMRegressor())
        ]
        return np.mean([predictor.predict(asked) for predictor in fitted], axis=0)
