import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

from outburst.errors import InputError
from outburst.learning.cleaning import MissingValueImputer, OutlierFence


def with_gaps(*gaps):
    X = np.arange(100.0)[:, None] * np.ones(len(gaps))
    for column, count in enumerate(gaps):
        X[:count, column] = np.nan
    return X


@pytest.mark.parametrize("transformer", [MissingValueImputer(), OutlierFence()], ids=repr)
def test_scikit_learn_accepts(transformer):
    check_estimator(transformer, on_skip=None)


def test_each_column_gets_the_papers_rule():
    imputer = MissingValueImputer().fit(with_gaps(0, 4, 5, 20, 21))
    assert imputer.rules_.tolist() == ["median", "median", "neighbours", "neighbours", "drop"]
    first = imputer.transform(with_gaps(0, 4, 5, 20, 21))[0]
    assert first == pytest.approx(
        [0, np.median(range(4, 100)), np.mean(range(5, 10)), np.mean(range(20, 25))]
    )


def test_neighbours_do_not_depend_on_units():
    X = np.random.default_rng(0).normal(size=(60, 3))
    X[:9, 0] = np.nan
    units = [1, 1000, 0.001]
    assert MissingValueImputer().fit_transform(X * units) / units == pytest.approx(
        MissingValueImputer().fit_transform(X)
    )


def test_gaps_in_new_rows_are_filled_from_training_rows_alone():
    imputer = MissingValueImputer().fit(with_gaps(0, 0))
    assert imputer.transform([[np.nan, 1], [1e6, 1]]).tolist() == [[49.5, 1], [1e6, 1]]


def test_a_column_that_is_empty_in_a_fold_can_be_kept():
    filled = MissingValueImputer(drop_above=None).fit_transform(with_gaps(0, 100, 60))
    assert filled[0] == pytest.approx([0, 0, 62])


def test_dropping_every_column_is_refused():
    with pytest.raises(InputError, match="more than 20%"):
        MissingValueImputer().fit(with_gaps(30, 100))


def test_a_long_table_is_filled_from_near_rows():
    truth = np.linspace(0, 1, 30_000)[:, None] * [1, 2]
    X = truth.copy()
    X[::7, 1] = np.nan
    assert np.abs(MissingValueImputer().fit_transform(X) - truth).max() < 0.02


def test_names_follow_the_kept_columns():
    frame = pd.DataFrame(with_gaps(0, 50, 10), columns=["depth", "k1", "firmness"])
    steps = make_pipeline(MissingValueImputer(), OutlierFence(clip=True), MinMaxScaler())
    assert list(steps.set_output(transform="pandas").fit_transform(frame)) == ["depth", "firmness"]


def test_outliers_are_flagged_and_kept_by_default():
    X = np.array([[-40.0], [2], [3], [4], [5], [np.nan], [6], [90]])
    fence = OutlierFence()
    np.testing.assert_array_equal(fence.fit_transform(X), X)
    assert np.flatnonzero(fence.outliers(X)).tolist() == [0, 7]


def test_clipping_moves_training_values_and_never_assessed_ones():
    X = np.array([[-40.0], [2], [3], [4], [5], [np.nan], [6], [90]])
    fence = OutlierFence(clip=True)
    np.testing.assert_array_equal(fence.fit_transform(X).ravel(), [2, 2, 3, 4, 5, np.nan, 6, 6])
    np.testing.assert_array_equal(fence.transform(X), X)


def test_clipping_spares_a_grade_that_is_nearly_constant_and_an_empty_column():
    X = np.column_stack([[1.0] * 9 + [5], [np.nan] * 10])
    np.testing.assert_array_equal(OutlierFence(clip=True).fit_transform(X), X)
