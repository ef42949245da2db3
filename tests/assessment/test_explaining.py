from itertools import combinations
from math import comb

import numpy as np
import pytest

from outburst.assessment.contributions import contributions
from outburst.assessment.drainage import plan_drainage
from outburst.assessment.site import Site
from outburst.reading import read_records
from outburst.workflows.check import check
from outburst.workflows.explain import explain
from outburst.workflows.predict import predict

GASSY = {
    "ground_stress": 15,
    "firmness": 0.55,
    "depth": 520,
    "gas_pressure": 1.6,
    "gas_content": 11,
    "delta_p": 12,
}
PLAIN_GROUND = Site(structural_zone=False)


def test_contributions_are_the_shapley_values():
    random = np.random.default_rng(0)
    row, background = random.normal(size=4), random.normal(size=(9, 4))

    def respond(X):
        return X[:, 0] * X[:, 1] + np.exp(X[:, 2] * X[:, 0])

    def worth(taken):
        return respond(np.where(np.isin(range(4), taken), row, background)).mean()

    expected = [
        sum(
            (worth((*others, place)) - worth(others)) / (4 * comb(3, size))
            for size in range(4)
            for others in combinations(set(range(4)) - {place}, size)
        )
        for place in range(4)
    ]
    assert contributions(respond, row, background)[1] == pytest.approx(expected)


def test_sampled_orders_recover_the_terms_of_a_sum():
    weights, row = np.arange(12.0), np.linspace(1, 2, 12)
    baseline, shares = contributions(lambda X: X @ weights, row, np.zeros((3, 12)))
    assert (baseline, *shares) == pytest.approx((0, *(weights * row)))


@pytest.mark.parametrize("change", [{}, {"firmness": None}])
def test_contributions_add_up_to_the_forecast(training, change):
    result = explain(predict(training.model, [GASSY | change])).to_json()
    assert result["baseline"] + sum(result["contributions"].values()) == pytest.approx(result["prediction"])


def test_a_training_row_is_its_own_nearest_case(training, past_records):
    nearest = explain(predict(training.model, past_records), row=17).similar[0]
    assert (nearest.source, nearest.row, nearest.distance) == ("past.csv", 17, 0)
    assert nearest.outcome == training.records.y[15]


def test_statutory_targets_lie_just_under_the_limits():
    def plans(face, site):
        return {
            plan.lowered: plan.targets
            for plan in plan_drainage(check(read_records([face]), site=site), 0).plans
        }

    both = ("gas_pressure", "gas_content")
    assert plans(GASSY, PLAIN_GROUND) == {
        both[:1]: None,
        both[1:]: None,
        both: {"gas_pressure": 0.73, "gas_content": 7.99},
    }
    assert plans(GASSY, Site())[both]["gas_content"] == 5.99
    assert plans(GASSY | {"gas_content": 5}, Site())[both[:1]] == {"gas_pressure": 0.73, "gas_content": 5}


def test_each_target_meets_its_goal_and_a_little_more_gas_does_not(training):
    def meets(goal, readings):
        result = predict(training.model, [GASSY | readings], site=PLAIN_GROUND)
        signal = result.outlook.signal
        failures = [result.verdicts.codes[0] > 0, signal.reached[0], signal.within_range[0]]
        return not any(failures[: 1 + ["limits", "forecast", "range"].index(goal)])

    plans = [
        plan
        for plan in plan_drainage(predict(training.model, [GASSY], site=PLAIN_GROUND), 0).plans
        if plan.targets
    ]
    assert {"limits", "forecast"} <= {plan.goal for plan in plans}
    for plan in plans:
        assert meets(plan.goal, plan.targets)
        assert not any(
            meets(plan.goal, plan.targets | {key: plan.targets[key] + 0.02}) for key in plan.lowered
        )


def test_drainage_does_not_claim_to_clear_other_criteria(training):
    harsh = GASSY | {"ground_stress": 40, "firmness": 0.1, "depth": 1100, "delta_p": 40, "k1": 0.9}
    drainage = plan_drainage(predict(training.model, [harsh]), 0)
    assert [rule.criterion.id for rule in drainage.remaining] == ["face.k1"]
    assert [plan.targets for plan in drainage.plans if plan.goal == "range"] == [None] * 3


def test_the_risk_map_rises_with_the_gas_and_has_the_statutory_lines(training):
    risk_map = training.behaviour.risk_map
    assert np.diff(risk_map.risk, axis=0).min() >= -1e-12 and np.diff(risk_map.risk, axis=1).min() >= -1e-12
    assert {(0, 0.74), (1, 6), (1, 8)} <= {line[:2] for line in risk_map.lines}
