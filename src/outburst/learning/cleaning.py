"""The first paper's cleaning, learned from training rows alone. Its last step is ``MinMaxScaler`` (Eq. 9)."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.impute import KNNImputer
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from outburst.arrays import Floats, Mask
from outburst.errors import InputError
from outburst.language import say

# Neighbours are sought among this many training rows, so that time grows linearly with the table.
MOST_DONORS = 1000
ROWS_AT_ONCE = 2000


class _GapTolerant(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _copy_of(self, X: Any, reset: bool = False) -> Floats:
        if not reset:
            check_is_fitted(self)
        return validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan", copy=True)


class MissingValueImputer(_GapTolerant):
    """Treat each column by the share of training rows that lack it.

    Under ``median_below``, a gap gets the median. Up to ``drop_above``, it gets the mean of the
    ``n_neighbors`` nearest training rows, with distances taken on standardised columns. Above that, the
    column is dropped. With ``drop_above=None`` no column is, and one without any value becomes a constant 0.

    ``missing_rates_``, ``medians_`` and ``rules_`` ("median", "neighbours" or "drop") have an entry a column.

    >>> X = [[1, 10], [2, 20], [2.1, np.nan], [8, 80], [9, 90]]
    >>> MissingValueImputer(n_neighbors=1).fit_transform(X)[2].tolist()
    [2.1, 20.0]
    """

    def __init__(self, median_below: float = 0.05, drop_above: float | None = 0.2, n_neighbors: int = 5):
        self.median_below = median_below
        self.drop_above = drop_above
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._copy_of(X, reset=True)
        self.missing_rates_ = rates = np.isnan(X).mean(axis=0)
        dropped = rates > (1 if self.drop_above is None else self.drop_above)
        if dropped.all():
            raise InputError(
                say(
                    "Every input is missing from more than {percent}% of the rows. Fill in the gaps, or "
                    "choose fuller columns.",
                    percent=100.0 * (self.drop_above or 0),
                )
            )
        empty = rates == 1
        self.rules_ = np.select(
            [dropped, empty | (rates < self.median_below)], ["drop", "median"], "neighbours"
        )
        X[:, empty] = 0
        self.medians_ = np.nanmedian(X, axis=0)
        self.spreads_ = np.where(np.nanmax(X, axis=0) > np.nanmin(X, axis=0), np.nanstd(X, axis=0), 1.0)
        X[:, empty] = np.nan
        donors = X[np.linspace(0, len(X) - 1, min(len(X), MOST_DONORS)).astype(int)]
        self.neighbours_ = KNNImputer(n_neighbors=self.n_neighbors, keep_empty_features=True)
        self.neighbours_.set_output(transform="default").fit(self._standardise(donors))
        return self

    def transform(self, X: Any) -> Floats:
        X = self._copy_of(X)
        kept, by_neighbours = self.get_support(), np.isnan(X) & (self.rules_ == "neighbours")
        filled = np.where(np.isnan(X), self.medians_, X)[:, kept]
        needy = np.flatnonzero(by_neighbours.any(axis=1))
        for start in range(0, len(needy), ROWS_AT_ONCE):
            rows = needy[start : start + ROWS_AT_ONCE]
            found = self.neighbours_.transform(self._standardise(X[rows]))
            found = found * self.spreads_[kept] + self.medians_[kept]
            filled[rows] = np.where(by_neighbours[rows][:, kept], found, filled[rows])
        return filled

    def get_support(self) -> Mask:
        """Which columns are kept."""
        check_is_fitted(self)
        return self.rules_ != "drop"

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return super().get_feature_names_out(input_features)[self.get_support()]

    def _standardise(self, X: Floats) -> Floats:
        return ((X - self.medians_) / self.spreads_)[:, self.get_support()]


class OutlierFence(_GapTolerant):
    """Find values more than ``factor`` × IQR outside the training quartiles.

    Real extremes are the events that matter, so by default they are only flagged, by ``outliers``. With
    ``clip=True``, ``fit_transform`` moves training values to the nearest one inside, as the paper does.
    ``transform`` is for rows being assessed and never moves a value. A column whose quartiles coincide has
    no fence, since clipping would erase it.

    >>> X = [[1], [2], [3], [4], [50]]
    >>> fence = OutlierFence(clip=True)
    >>> fence.fit_transform(X).ravel().tolist(), fence.transform([[50]]).tolist()
    ([1.0, 2.0, 3.0, 4.0, 4.0], [[50.0]])
    """

    def __init__(self, factor: float = 1.5, clip: bool = False):
        self.factor = factor
        self.clip = clip

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._copy_of(X, reset=True)
        X[:, np.isnan(X).all(axis=0)] = 0
        first, third = np.nanpercentile(X, [25, 75], axis=0)
        reach = np.where(third > first, self.factor * (third - first), np.inf)
        self.lower_, self.upper_ = first - reach, third + reach
        return self

    def outliers(self, X: Any) -> Mask:
        """True for each cell beyond the fence; a gap is not an outlier."""
        return self._beyond(self._copy_of(X))

    def transform(self, X: Any) -> Floats:
        return self._copy_of(X)

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        values = self.fit(X)._copy_of(X)
        if not self.clip:
            return values
        inside = ~self._beyond(values) & ~np.isnan(values)
        lowest = values.min(axis=0, where=inside, initial=np.inf)
        return values.clip(lowest, values.max(axis=0, where=inside, initial=-np.inf))

    def _beyond(self, values: Floats) -> Mask:
        return (values < self.lower_) | (values > self.upper_)
