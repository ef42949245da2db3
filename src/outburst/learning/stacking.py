"""The second paper's method: virtual rows, grey relational selection and a stack, all inside ``fit``."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from outburst.arrays import Floats, Ints
from outburst.evaluation.no_skill import mean_outcome
from outburst.learning import baselines
from outburst.learning.directions import MonotonicCst, resolve_directions
from outburst.learning.grey import grade_columns, nested_groups
from outburst.learning.inner_validation import Judge, Trial
from outburst.learning.learners import (
    AmountLearner,
    Learner,
    LevelLearner,
    draw_seed,
    inner_folds,
    spread_sample,
    unknown_choice,
)
from outburst.learning.virtual_samples import DRAWINGS, VirtualSampler
from outburst.predictors.base import Predictor
from outburst.predictors.stack import Stack
from outburst.predictors.trees import constant

# Each is fitted once for every inner fold, so boosting takes fewer and longer steps than it does alone.
LOWER_LEARNERS: dict[str, Callable[..., Learner]] = {
    "xgboost": partial(baselines.XGBoost, n_estimators=40, learning_rate=0.25),
    "svm": baselines.SVM,
    "gbdt": partial(baselines.GBDT, n_estimators=40, learning_rate=0.15),
    "random-forest": baselines.Forest,
}
ROWS_FOR_THE_SVM = 2000
# Virtual rows are a remedy for small tables, and their cost grows with the square of the columns.
LARGEST_TO_ENLARGE = (1000, 40)
NO_ROWS = np.zeros(0, dtype=np.int64)


@dataclass(kw_only=True, eq=False, repr=False)
class _GreyStacking(Learner):
    drawing: str = "auto"
    virtual_ratio: float = 1.0
    cutoffs: Sequence[float] | None = None
    scaling: str = "zscore"
    rho: float = 0.5
    lower: Sequence[str] = ("xgboost", "svm", "gbdt")
    cv: int = 5
    monotonic_cst: MonotonicCst = None

    def fit(self, X: Any, y: Any) -> Self:
        count = validate_data(self, X, dtype=np.float64).shape[1]
        self.directions_ = resolve_directions(self.monotonic_cst, self, y)
        if self.drawing not in (drawings := ("auto", "none", *DRAWINGS)):
            raise unknown_choice("drawing", self.drawing, drawings)
        if not self.lower or not set(self.lower) <= set(LOWER_LEARNERS):
            raise unknown_choice("lower", self.lower, LOWER_LEARNERS)
        # What remains if the rows leave nothing to choose.
        self.drawing_, self.grades_, self.columns_ = "none", np.ones(count), np.arange(count)
        self.drawing_errors_: dict[str, float] = {}
        self.groups_, self.group_errors_ = [self.columns_], np.zeros(1)
        return super().fit(X, y)  # type: ignore[misc]

    def _learn(self, X: Floats, y: Any, level_count: int) -> Predictor:
        seed = draw_seed(self.random_state)
        folds = inner_folds(X, y, level_count > 0, self.cv, seed)
        if not folds:
            return constant(mean_outcome(y, level_count))
        judge = Judge(X, y.astype(np.float64), seed)
        # Each fold has its own generator, so no virtual row helps to predict the real row behind it.
        drawn = [self._enlarge(judge, fold.train, fold.test, self._drawings(X)) for fold in folds]
        self._choose_drawing(judge, drawn)
        trials = [trial[self.drawing_] for trial in drawn]
        whole = self._enlarge(judge, np.arange(len(X)), NO_ROWS, [self.drawing_])[self.drawing_]
        self._choose_columns(judge, trials, whole, level_count > 0)

        # Steps 7 and 8: the forest learns from out-of-fold forecasts of real rows.
        forecasts = np.vstack([self._held_out_forecasts(X, trial, level_count, seed) for trial in trials])
        outcomes = y[np.concatenate([trial.held_out for trial in trials])]
        forest = baselines.Forest(min_samples_leaf=int(np.clip(len(X) // 20, 1, 5)), random_state=seed)
        lower = self._learn_lower(whole, level_count, seed)
        return Stack(self.columns_, lower, forest.learn(forecasts, outcomes, level_count))

    def _drawings(self, X: Floats) -> list[str]:
        if self.drawing != "auto":
            return [self.drawing]
        return ["none", *DRAWINGS] if np.all(np.less_equal(X.shape, LARGEST_TO_ENLARGE)) else ["none"]

    def _enlarge(self, real: Judge, rows: Ints, held_out: Ints, drawings: list[str]) -> dict[str, Trial]:
        """Steps 1 to 3: the real ``rows`` with virtual ones, for each way of drawing."""
        X, y = real.X[rows], real.y[rows]
        trials = {"none": Trial(X, y, held_out)} if "none" in drawings else {}
        if virtual := [drawing for drawing in drawings if drawing != "none"]:
            sampler = VirtualSampler(ratio=self.virtual_ratio, random_state=real.seed).fit(X, y)
            for drawing in virtual:
                more_X, more_y = sampler.sample(drawing=drawing)
                trials[drawing] = Trial(np.vstack([X, more_X]), np.r_[y, more_y], held_out)
        return trials

    def _choose_drawing(self, judge: Judge, drawn: list[dict[str, Trial]]) -> None:
        self.drawing_errors_ = {
            drawing: judge.error([trial[drawing] for trial in drawn], self.columns_) for drawing in drawn[0]
        }
        self.drawing_ = min(self.drawing_errors_, key=self.drawing_errors_.__getitem__)

    def _choose_columns(self, judge: Judge, trials: list[Trial], whole: Trial, levels: bool) -> None:
        """Steps 4 to 6."""
        self.grades_ = grade_columns(whole.X, whole.y + levels, self.directions_, self.scaling, self.rho)
        self.groups_ = nested_groups(self.grades_, self.cutoffs, np.ptp(judge.X, axis=0) > 0)
        with_all = self.drawing_errors_[self.drawing_]
        self.group_errors_ = np.array(
            [
                with_all if len(group) == len(self.grades_) else judge.error(trials, group)
                for group in self.groups_
            ]
        )
        self.columns_ = self.groups_[self.group_errors_.argmin()]

    def _held_out_forecasts(self, X: Floats, trial: Trial, level_count: int, seed: int) -> Floats:
        asked = X[trial.held_out][:, self.columns_]
        return np.column_stack(
            [lower.predict(asked) for lower in self._learn_lower(trial, level_count, seed)]
        )

    def _learn_lower(self, trial: Trial, level_count: int, seed: int) -> tuple[Predictor, ...]:
        X, fitted = trial.X[:, self.columns_], []
        for name in self.lower:
            rows = spread_sample(trial.y, ROWS_FOR_THE_SVM if name == "svm" else len(X), seed)
            fitted.append(LOWER_LEARNERS[name](random_state=seed).learn(X[rows], trial.y[rows], level_count))
        return tuple(fitted)


@dataclass(kw_only=True, eq=False, repr=False)
class GreyStackingRegressor(_GreyStacking, AmountLearner):
    """XGBoost, SVM and GBDT below a random forest, on the indicators that grey relation selects.

    Parameters
    ----------
    drawing
        How virtual rows are drawn: ``"rows"``, ``"columns"`` (see ``VirtualSampler``) or ``"none"``.
        ``"auto"`` lets inner validation choose, on tables of up to 1,000 rows and 40 columns.
    virtual_ratio
        Virtual rows for each real one.
    cutoffs
        Grades that form the nested groups, such as ``PAPER_CUTOFFS``. ``[0]`` keeps every column that
        varies. By default the groups are the best fifth of the columns, the best two fifths, and so on.
    scaling, rho
        As for ``grey_relational_grades``.
    lower
        The lower learners. Add ``"random-forest"`` for the reading of the paper's section 3.
    cv
        Inner folds, for the choices and for the forecasts that the forest learns from.
    monotonic_cst
        Turns decreasing indicators round before grading. It does not constrain the forecast.

    After ``fit``: ``drawing_`` and ``drawing_errors_``; ``grades_``, ``groups_`` and ``group_errors_``; and
    ``columns_``, the positions of the selected columns.

    >>> X = np.random.default_rng(0).normal(size=(60, 5))
    >>> GreyStackingRegressor().fit(X, 10 - X[:, 3]).columns_.tolist()
    [3]
    """


@dataclass(kw_only=True, eq=False, repr=False)
class GreyStackingClassifier(_GreyStacking, LevelLearner):
    """``GreyStackingRegressor`` for levels: the forest learns from the lower learners' probabilities.

    ``order`` lists the labels from low to high. Generator and selection see each level as its rank.
    """
