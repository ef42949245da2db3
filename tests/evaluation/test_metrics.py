import json

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from outburst.evaluation.metrics import alarm_counts, amount_metrics, level_metrics
from outburst.evaluation.violations import measure_violations


def test_amount_scores_match_scikit_learn():
    y, estimate = np.random.default_rng(0).uniform(1, 9, (2, 50))
    y[:3] = 0
    scores = amount_metrics(y, estimate)
    assert scores["r2"] == pytest.approx(metrics.r2_score(y, estimate))
    assert scores["rmse"] == pytest.approx(metrics.root_mean_squared_error(y, estimate))
    assert scores["mae"] == pytest.approx(metrics.mean_absolute_error(y, estimate))
    assert scores["mape"] == pytest.approx(metrics.mean_absolute_percentage_error(y[3:], estimate[3:]))
    assert scores["zeros_left_out"] == 3


def test_level_scores_match_scikit_learn():
    random = np.random.default_rng(0)
    ranks, probabilities = random.integers(3, size=60), random.multinomial(7, [0.3, 0.3, 0.4], 60) / 7
    scores = level_metrics(ranks, probabilities)
    assert scores["roc_auc"] == pytest.approx(metrics.roc_auc_score(ranks, probabilities, multi_class="ovr"))
    assert scores["confusion"] == metrics.confusion_matrix(ranks, probabilities.argmax(axis=1)).tolist()
    assert level_metrics(np.array([0, 0]), np.eye(3)[[1, 2]])["rps"] == 0.75


def test_alarm_intervals_match_scipy():
    counts = alarm_counts(np.arange(30) < 8, np.arange(30) < 11)
    for name, count, of in [("missed", 0, 8), ("false_alarms", 3, 22)]:
        assert (counts[name]["count"], counts[name]["of"]) == (count, of)
        assert counts[name]["interval"] == pytest.approx(binomtest(count, of).proportion_ci(method="wilson"))


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_undefined_scores_are_none(rows):
    zeros = np.zeros(rows)
    scores = amount_metrics(zeros, zeros + 1) | level_metrics(zeros, np.ones((rows, 1)))
    assert [scores[name] for name in ("r2", "mape", "roc_auc")] == [None] * 3
    json.dumps(scores | alarm_counts(zeros, zeros), allow_nan=False)


def test_violations_are_counted_in_the_offending_column_only():
    X = np.random.default_rng(0).normal(size=(30, 3))
    X[0, 0] = np.nan
    directions = np.array([[1, -1, 0], [1, 1, 0], [0, 0, 0]])
    shares = [measure_violations(lambda rows: rows @ [1, -1, 1], X, signs).share for signs in directions]
    assert shares == [0, 0.5, None]


def test_a_fall_in_any_cumulative_probability_is_a_violation():
    def spreading(rows):  # The expected rank stays 1, while "at least level 1" falls.
        tail = 0.25 + 0.1 * rows
        return np.hstack([tail, 1 - 2 * tail, tail])

    assert measure_violations(spreading, np.array([[0.0], [1.0]]), np.array([1])).share == 1
