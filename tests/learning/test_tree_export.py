import dataclasses
import json
import sys

import numpy as np
import pytest
import xgboost
from sklearn import ensemble

from outburst.errors import InputError
from outburst.learning import tree_export
from outburst.learning.xgboost_library import train_booster
from outburst.predictors.base import Predictor
from outburst.predictors.storage import from_data, to_data
from outburst.predictors.trees import Trees

random = np.random.default_rng(0)
X = random.normal(size=(120, 3)).round(1)
y = 50 + 3 * X[:, 0] - X[:, 1] + random.normal(size=120)
# Values on, between and a hair beside the thresholds.
GRID = random.integers(-60, 60, (600, 3)) / 20
ROWS = np.vstack([X, GRID, GRID + 1e-9, GRID - 1e-9, GRID * (1 + 1e-7)])


def ranks(count):
    return np.argsort(np.argsort(y)) ** 2 * count // len(y) ** 2


def reloaded(predictor):
    return from_data(json.loads(json.dumps(to_data(predictor))), Predictor)


@pytest.mark.parametrize("settings", [{}, {"tree_method": "exact", "gamma": 8}, {"gamma": 1e9}])
def test_xgboost_amounts_match_the_library(settings):
    booster = train_booster(X, y, 20, **settings)
    ours = reloaded(tree_export.from_xgboost(booster)).predict(ROWS)
    np.testing.assert_allclose(ours, booster.inplace_predict(ROWS), rtol=2e-6)


@pytest.mark.parametrize("count", [2, 4])
def test_xgboost_probabilities_match_the_library(count):
    model = xgboost.XGBClassifier(n_estimators=15).fit(X, ranks(count))
    ours = reloaded(tree_export.from_xgboost_classifier(model.get_booster())).predict(ROWS)
    np.testing.assert_allclose(ours, model.predict_proba(ROWS), atol=2e-6)


@pytest.mark.parametrize("count", [0, 2, 4])
def test_scikit_learn_trees_match_the_library(count):
    forest = ensemble.RandomForestClassifier if count else ensemble.RandomForestRegressor
    model = forest(n_estimators=9, random_state=0).fit(X, ranks(count) if count else y)
    predictor = reloaded(tree_export.from_scikit_learn(model.estimators_, 1 / 9))
    ours = predictor.predict(ROWS)
    np.testing.assert_allclose(ours, (model.predict_proba if count else model.predict)(ROWS), atol=1e-10)
    assert all(np.array_equal(predictor.predict(ROWS[[row]])[0], ours[row]) for row in range(20))


def test_the_certificate_comes_from_the_arrays():
    trees = tree_export.from_xgboost(train_booster(X, y, 40, monotone_constraints="(1,-1,0)"))
    assert trees.certifies(np.array([1, -1, 0]))
    assert not trees.certifies(np.array([1, 1, 0]))
    assert not dataclasses.replace(trees, leaves=-trees.leaves).certifies(np.array([1, 0, 0]))
    assert not tree_export.from_xgboost(train_booster(X, y, 40)).certifies(np.array([1, -1, 0]))


@pytest.mark.parametrize(
    ("roots", "left", "right"),
    [([0], [1, 0], [2, 3]), ([0], [2, 1], [3, 4]), ([0], [1, 3], [2, 9]), ([0], [1, 3], [2, -1])],
    ids=["loop", "detached loop", "beyond the end", "negative"],
)
def test_arrays_that_are_not_trees_are_refused(roots, left, right):
    with pytest.raises(ValueError, match="each"):
        Trees(np.array(roots), np.zeros(2, int), np.zeros(2), np.array(left), np.array(right), np.zeros(3), 0)


def test_a_missing_xgboost_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(InputError, match="libomp"):
        train_booster(X, y, 1)
