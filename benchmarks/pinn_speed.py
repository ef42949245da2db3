"""The default PINN fit against a plain pycma run of Eq. 6, on simulated tables of the first paper's shape.

Usage: python benchmarks/pinn_speed.py
"""

import time

import cma
import numpy as np
from scipy.special import expit
from scipy.stats import sem
from scipy.stats.qmc import LatinHypercube
from sklearn.metrics import r2_score
from sklearn.preprocessing import MinMaxScaler

from outburst.learning.pinn import PINNRegressor
from outburst.simulation import simulate_faces

SEEDS = range(20)
FURTHER_ROWS = 5000
DIRECTIONS = {
    "ground_stress": 1,
    "firmness": -1,
    "depth": 1,
    "gas_pressure": 1,
    "gas_content": 1,
    "delta_p": 1,
}
SIGNS = np.array(list(DIRECTIONS.values()))


def plain_pycma(X, y, X_test, seed):
    """What a reader of the paper would write: from zero, σ 0.5, one candidate at a time."""
    scaler = MinMaxScaler().fit(X)
    rows, t = scaler.transform(X), (y - y.min()) / np.ptp(y)
    synthetic = LatinHypercube(6, rng=seed).random(200)

    def split(theta):
        return theta[:12].reshape(2, 6), theta[12:14], theta[14:]

    def wrong_signs(w, b, beta):
        g = expit(synthetic @ w.T + b)
        return np.sum(np.where((g * (1 - g) * beta) @ w >= 0, 1, -1) != SIGNS)

    def loss(theta):
        w, b, beta = split(theta)
        errors = expit(rows @ w.T + b) @ beta - t
        return errors @ errors + 1e-3 * (np.sum(w**2) + beta @ beta) + 0.1 * wrong_signs(w, b, beta)

    # pycma takes seed 0 for the clock.
    strategy = cma.CMAEvolutionStrategy(np.zeros(16), 0.5, {"seed": seed + 1, "verbose": -9})
    w, b, beta = split(strategy.optimize(loss).result.xbest)
    return y.min() + np.ptp(y) * (expit(scaler.transform(X_test) @ w.T + b) @ beta), wrong_signs(w, b, beta)


def default_fit(X, y, X_test, seed):
    model = PINNRegressor(monotonic_cst=SIGNS, random_state=seed).fit(X, y)
    return model.predict(X_test), model.losses_["Ep"]


def table(count, seed):
    faces = simulate_faces(count, seed, events_only=True)
    return np.column_stack([faces[key] for key in DIRECTIONS]), faces["intensity"]


def measure(fit, seed):
    """A few large events decide R² on the paper's 196 test rows, so many further rows are scored as well."""
    (X, y), (more_X, more_y) = table(392, seed), table(FURTHER_ROWS, seed + len(SEEDS))
    started = time.process_time()
    predicted, wrong_signs = fit(X[:196], y[:196], np.vstack([X[196:], more_X]), seed)
    seconds = time.process_time() - started
    return seconds, wrong_signs, r2_score(y[196:], predicted[:196]), r2_score(more_y, predicted[196:])


def main():
    plain, default = (
        np.array([measure(fit, seed) for seed in SEEDS]).T for fit in (plain_pycma, default_fit)
    )
    print(f"Simulated data: 196 rows × 6 indicators; means over {len(SEEDS)} seeds.\n")
    print(f"| Fit | CPU seconds | Largest Ep | R², 196 test rows | R², {FURTHER_ROWS} further rows |")
    print("|---|---|---|---|---|")
    for name, (seconds, wrong_signs, half, further) in (("Plain pycma", plain), ("PINNRegressor", default)):
        scores = f"{half.mean():.4f} | {further.mean():.4f}"
        print(f"| {name} | {seconds.mean():.3f} | {wrong_signs.max():.0f} | {scores} |")
    gaps = [f"{gap.mean():+.4f} ± {sem(gap):.4f}" for gap in (default - plain)[2:]]
    print(f"| Gain (± standard error) | {plain[0].sum() / default[0].sum():.1f}× | | {gaps[0]} | {gaps[1]} |")


if __name__ == "__main__":
    main()
