import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outburst.errors import InputError
from outburst.evaluation.folds import make_folds


def rows_of(X, positions):
    return {str(row + 0.0) for row in X[positions]}


@given(st.integers(0, 999), st.sampled_from([None, "groups", "times"]), st.booleans())
def test_a_test_row_never_has_a_copy_in_training(seed, by, levels):
    random = np.random.default_rng(seed)
    X = random.choice([0.0, -0.0, 1, 2, 3, 4, 5, np.nan, -np.nan], (40, 3))
    X[20:24] = X[:4]
    labels = random.integers(20, size=40)
    folds = make_folds(X, labels % 3, levels=levels, repeats=2, seed=seed, **({by: labels} if by else {}))
    for fold in folds:
        assert len(fold.train) and len(fold.test)
        assert not rows_of(X, fold.train) & rows_of(X, fold.test)
        if by == "groups":
            assert not set(labels[fold.train]) & set(labels[fold.test])
        if by == "times":
            assert labels[fold.train].max() < labels[fold.test].min()
    if by != "times":
        assert sorted(np.concatenate([fold.test for fold in folds if fold.repeat == 0])) == list(range(40))


def test_levels_are_spread_evenly_and_repeats_differ():
    y = np.repeat([0, 1, 2], [34, 5, 1])
    folds = make_folds(np.arange(40.0)[:, None], y, levels=True, repeats=2)
    assert [(len(fold.test), np.sum(y[fold.test] == 1)) for fold in folds] == [(8, 1)] * 10
    assert len({tuple(fold.test) for fold in folds}) == 10


def test_few_rows_give_fewer_folds_and_no_repeat():
    assert len(make_folds(np.eye(3), [0, 1, 2], levels=True, repeats=4)) == 3


@pytest.mark.parametrize(
    ("X", "options"),
    [
        (np.ones((4, 2)), {}),
        (np.ones((0, 2)), {}),
        (np.eye(4), {"groups": list("aaaa")}),
        (np.eye(4), {"times": [1, 1, 1, 1]}),
        (np.eye(4), {"times": [1, 2, np.nan, 3]}),
        (np.eye(4), {"folds": 1}),
    ],
)
def test_impossible_folds_are_refused(X, options):
    with pytest.raises(InputError):
        make_folds(X, np.arange(len(X)), levels=False, **options)
