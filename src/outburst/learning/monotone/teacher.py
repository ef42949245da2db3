"""A third member for nearly exact laws: a monotone network that a Gaussian process teaches.

The process follows a smooth, steep law more closely than the network does from a few rows, but nothing keeps
it monotone. So it only labels virtual rows, and a sign-constrained network learns from those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.learning.learners import spread_sample, standard_scale
from outburst.learning.monotone.cross_fitting import CrossFitter, Member, TrainingRows
from outburst.learning.monotone.gaussian_process import Kernel, most_likely_kernel
from outburst.learning.monotone.members import copy_into_network
from outburst.learning.monotone.noise import origin_of
from outburst.predictors.base import Predictor
from outburst.predictors.blend import Blend

# The search for a kernel grows with the cube of its rows, and gains little from more than these.
ROWS_TO_SEARCH = 120
VIRTUAL_ROWS = 500
# A virtual row is a real one, moved by this share of the difference between two others.
STEP = 0.5
# Virtual rows reach this share of each input's span beyond it, where the top of a steep law lies.
REACH = 0.05


@dataclass(frozen=True, eq=False)
class Teacher(Predictor):
    """A process on ``(amount - origin) ** power``. It has no kind, so no model file can hold it."""

    rows: TrainingRows
    power: float
    kernel: Kernel
    known: Ints

    @classmethod
    def searched(cls, rows: TrainingRows, power: float, known: Ints) -> "Teacher":
        """With the kernel that suits the rows ``known``."""
        sample = known[spread_sample(rows.y[known], ROWS_TO_SEARCH, seed=0)]
        X, y = _standardised(rows.X), _standardised((rows.y - origin_of(rows.y)) ** power)
        return cls(rows, power, most_likely_kernel(X[sample], y[sample]), known)

    def predict(self, X: Floats) -> Floats:
        origin, known = origin_of(self.rows.y), self.known
        target = (self.rows.y - origin) ** self.power
        (centre, spread), (mean, deviation) = standard_scale(self.rows.X), standard_scale(target)
        forecast = self.kernel.forecast(
            (self.rows.X[known] - centre) / spread, (target[known] - mean) / deviation, (X - centre) / spread
        )
        return origin + np.maximum(mean + deviation * forecast, 0.0) ** (1 / self.power)


def taught_member(fitter: CrossFitter, error_of: Callable[[Floats], float], to_beat: float) -> Member | None:
    """``None`` unless the error of a process's held-out estimates is under ``to_beat``."""
    plain = fitter.fit(partial(_try_teacher, 1.0))
    if error_of(plain.held_out) >= to_beat:
        return None
    # The square root of a steep law is gentler, and its errors are more even.
    rooted = fitter.fit(partial(_try_teacher, 0.5))
    best = min(plain, rooted, key=lambda member: error_of(member.held_out))
    assert isinstance(best.predictor, Teacher)
    return fitter.fit(partial(_teach, best.predictor))


def _try_teacher(
    power: float, rows: TrainingRows, folds: Sequence[Ints], rng: np.random.Generator
) -> tuple[Predictor, Sequence[Predictor]]:
    """All folds share one kernel. That is quick, but flatters it, so ``_teach`` measures it again."""
    teacher = Teacher.searched(rows, power, np.arange(len(rows.y)))
    return teacher, [replace(teacher, known=known) for known in folds]


def _teach(
    teacher: Teacher, rows: TrainingRows, folds: Sequence[Ints], rng: np.random.Generator
) -> tuple[Predictor, Sequence[Predictor]]:
    """A fold's model is a process that never saw the fold, plus whatever the network failed to copy."""
    X = _virtual_rows(rows.X, rng)
    network = copy_into_network(X, teacher.predict(X), rows.directions, rng)
    unseeing = [Teacher.searched(rows, teacher.power, known) for known in folds]
    return network, [Blend((each, network, teacher), np.array([1.0, 1.0, -1.0])) for each in unseeing]


def _virtual_rows(X: Floats, rng: np.random.Generator) -> Floats:
    """The real rows, and others around them whose inputs go together as theirs do."""
    start, towards, away = X[rng.integers(len(X), size=(3, VIRTUAL_ROWS))]
    margin = REACH * np.ptp(X, axis=0)
    moved = start + STEP * (towards - away)
    return np.vstack([X, moved.clip(X.min(axis=0) - margin, X.max(axis=0) + margin)])


def _standardised(values: Floats) -> Floats:
    centre, spread = standard_scale(values)
    return (values - centre) / spread
