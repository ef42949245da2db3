import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel

from outburst import MonotoneRegressor
from outburst.learning.monotone import blend
from outburst.learning.monotone.gaussian_process import most_likely_kernel
from outburst.predictors.forecaster import Forecaster
from outburst.predictors.storage import from_data, to_data


def steep_law(rows, seed, noise):
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(rows, 3))
    truth = 1 + 9 * np.maximum((1 + X[:, 0]) / (1 + X[:, 1]) - 0.9, 0) ** 2
    return X, truth * np.exp(noise * rng.normal(size=rows))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_process_agrees_with_scikit_learns_and_its_kernel_is_the_most_likely():
    (X, y), (new, _) = steep_law(30, 0, noise=0.1), steep_law(20, 1, noise=0)
    X, y = (X - X.mean(axis=0)) / X.std(axis=0), (y - y.mean()) / y.std()
    ours = most_likely_kernel(X, y)
    theirs = (
        ConstantKernel(ours.curved) * Matern(ours.scales, nu=2.5)
        + ConstantKernel(ours.straight / 3) * DotProduct(np.sqrt(3), "fixed")
        + WhiteKernel(ours.noise)
    )
    fixed = GaussianProcessRegressor(theirs, optimizer=None).fit(X, y)
    searched_on = GaussianProcessRegressor(theirs).fit(X, y)
    assert ours.forecast(X, y, new) == pytest.approx(fixed.predict(new), abs=1e-6)
    assert searched_on.log_marginal_likelihood_value_ < fixed.log_marginal_likelihood_value_ + 0.3


def test_a_taught_model_errs_less_on_a_steep_law_and_is_still_certified_when_stored(monkeypatch):
    (X, y), (new, truth) = steep_law(40, 0, noise=0.02), steep_law(500, 1, noise=0)
    taught = MonotoneRegressor([1, -1, 0]).fit(X, y)
    monkeypatch.setattr(blend, "taught_member", lambda *_: None)
    untaught = MonotoneRegressor([1, -1, 0]).fit(X, y)
    errors = [np.mean((model.predict(new) - truth) ** 2) for model in (taught, untaught)]
    assert errors[0] < 0.8 * errors[1]

    stored = from_data(to_data(taught.forecaster_), Forecaster)
    rng = np.random.default_rng(0)
    anywhere, worsening = rng.uniform(-2, 3, (2000, 3)), rng.uniform(size=(2000, 3)) * [1, -1, 0]
    assert stored.certified
    assert np.all(stored.estimate(anywhere + worsening) >= stored.estimate(anywhere) - 1e-9)


def test_no_process_is_tried_on_a_noisy_table(monkeypatch):
    monkeypatch.setattr(blend, "taught_member", lambda *_: pytest.fail("a process was tried"))
    assert MonotoneRegressor([1, -1, 0]).fit(*steep_law(60, 0, noise=0.5)).certified_


@pytest.mark.parametrize("slip", [0.1, 10])
def test_a_mistyped_outcome_does_not_spoil_the_closer_fit(monkeypatch, slip):
    (X, y), (new, truth) = steep_law(60, 0, noise=0.02), steep_law(500, 1, noise=0)
    y[np.argsort(y)[48]] *= slip
    closer = MonotoneRegressor([1, -1, 0]).fit(X, y)
    monkeypatch.setattr(blend, "EXACT_ERROR", 0)
    usual = MonotoneRegressor([1, -1, 0]).fit(X, y)
    errors = [np.mean((model.predict(new) - truth) ** 2) for model in (closer, usual)]
    assert errors[0] < 1.1 * errors[1]
