"""How often a forecast falls when conditions get worse."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from outburst.arrays import Floats, Ints

MARGIN = 0.25
ROUNDING = 1e-9


@dataclass(frozen=True)
class Violations:
    """Of ``pairs`` of rows that differ in one indicator, ``count`` forecast less for the worse row."""

    count: int
    pairs: int

    @property
    def share(self) -> float | None:
        return self.count / self.pairs if self.pairs else None


def measure_violations(
    predict: Callable[[Floats], Floats], X: Floats, directions: Ints, pairs: int = 1000, seed: int = 0
) -> Violations:
    """Move one directed column of a row of ``X`` to two random values, and compare the two forecasts.

    The values reach a quarter of the column's range beyond either end. Where ``predict`` gives
    probabilities of levels, a fall in any "at least this level" probability counts. Gaps take the median.

    >>> measure_violations(lambda rows: -rows[:, 0], np.eye(2), np.array([1, 0])).share
    1.0
    """
    X = np.where(np.isnan(X).all(axis=0), 0.0, X)
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    directed = np.flatnonzero((np.asarray(directions) != 0) & (high > low))
    if not len(directed):
        return Violations(0, 0)
    random = np.random.default_rng(seed)
    better = X[random.integers(len(X), size=pairs)]
    better = np.where(np.isnan(better), np.nanmedian(X, axis=0), better)
    worse = better.copy()
    columns = np.resize(directed, pairs)
    places = np.sort(random.uniform(-MARGIN, 1 + MARGIN, (2, pairs)), axis=0)
    places = np.where(np.asarray(directions)[columns] > 0, places, places[::-1])
    moved = np.arange(pairs), columns
    better[moved], worse[moved] = low[columns] + places * (high - low)[columns]
    before, after = _risks(predict(better)), _risks(predict(worse))
    falls = before - after > ROUNDING * np.abs(before).max()
    return Violations(int(falls.any(axis=1).sum()), pairs)


def _risks(forecast: Floats) -> Floats:
    return forecast[:, None] if forecast.ndim == 1 else forecast[:, ::-1].cumsum(axis=1)
