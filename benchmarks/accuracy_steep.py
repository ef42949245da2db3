"""Simulated laws that rise steeply at the worst conditions, with 5% of noise or less."""

import numpy as np
from accuracy_tables import ROWS, Table


def guiding_laws():
    """Scores on these chose the design."""
    (a, b, c, *_), law = _inputs(1)
    grade = np.round(11 * a) / 11
    return {
        "knee in steps": law(1 + 3 * grade + 250 * np.maximum(grade - 0.65, 0) ** 1.5, [1, 0, 0, 0, 0, 0]),
        "exponential": law(np.exp(4 * a - 2 * b), [1, -1, 0, 0], 0.03),
        "pole": law((1 + b) / (1.1 - a), [1, 1, 1, 0], 0.02),
        "hinge of a sum": law(1 + 40 * np.maximum(a + b - 1.1, 0), [1, 1, -1, 0, 0]),
        "fourth power": law(100 * (a * (0.5 + b)) ** 4 + 5 * c + 1, [1, 1, 1], 0.02),
        "late S": law(2 + 50 / (1 + np.exp(25 * (0.75 - a))) + 2 * b, [1, 1, 0, 0, 0, 0], 0.03),
    }


def second_guiding_laws():
    """These were set aside for the first design, and then guided the second."""
    (a, b, c, *_), law = _inputs(2)
    return {
        "Arrhenius": law(1e6 * np.exp(-12 / (1 + a)) * (0.5 + b), [1, 1, 0, 0, 0], 0.03),
        "two knees": law(2 + 90 * np.maximum(a - 0.7, 0) + 200 * np.maximum(b - 0.6, 0) ** 2, [1, 1, 1, 0]),
        "tangent": law(1 + np.tan(1.45 * a), [1, 0, 0, 0, 0, 0, 0, 0], 0.02),
        "load over strength": law(1 + 9 * np.maximum((1 + a) / (1 + b) - 0.9, 0) ** 2, [1, -1, 0, 1], 0.03),
        "worst of three": law(np.exp(4 * np.max([a, b, c], axis=0) ** 2), [1, 1, 1, 0]),
        "stairs": law(3.0 ** np.floor(5 * a) + 4 * b, [1, 1, 0, 0], 0.02),
    }


def set_aside_laws():
    """These did not guide the design."""
    (a, b, c, d, *_), law = _inputs(3)
    return {
        "orifice": law((0.2 + a) ** 4 * np.sqrt(0.1 + b) / (0.6 + c), [1, 1, -1, 0], 0.02),
        "crack growth": law(1 + 30 * (a * np.sqrt(0.2 + b)) ** 3.5 / (1.3 - a * b), [1, 1, 0, 0, 0], 0.03),
        "queue": law(1 / (1.08 - 0.7 * a - 0.3 * b) + c, [1, 1, 1, 0, 0, 0], 0.02),
        "two sources": law(np.exp(5 * a) + 60 * b**6 + 10 * c, [1, 1, 1, -1], 0.03),
        "soft threshold": law(1 + 6 * np.logaddexp(0, 12 * (a - 0.5 * b - 0.45)), [1, -1, 1, 0, 0]),
        "runaway": law(np.exp(np.exp(1.5 * a)) * (1 + 0.3 * np.sin(5 * b)), [1, 0, 0], 0.02),
        "stored energy": law(1 + 50 * a**3 * (0.3 + b) ** 2 + 8 * c * d, [1, 1, 1, 1, 0, 0, 0], 0.01),
        "spill": law(3 + 2 * c + 300 * np.maximum(a * (1.2 - b) - 0.45, 0) ** 1.5, [1, -1, 1, 0], 0.04),
        "buckling": law((0.5 + c) / (1 - 0.62 * a * (0.5 + b)), [1, 1, 1, 0, 0], 0.03),
        "seepage": law(1 + ((0.3 + 2 * a) ** 2 - 0.09) * np.exp(-3 * b), [1, -1, 0, 0, 0, 0]),
        "cavity": law(2 + 80 * np.maximum(a + 0.5 * c - b, 0) ** 3, [1, -1, 1, 1], 0.02),
        "late switch": law(1 + b + 40 * b * a**8 / (0.8**8 + a**8), [1, 1, 0, 0], 0.04),
    }


def _inputs(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(ROWS, 8))

    def law(truth, directions, noise=0.05):
        return Table(X[:, : len(directions)], truth * np.exp(noise * rng.normal(size=ROWS)), directions)

    return X.T, law
