"""What the PINN and the back-propagation network share: scaling, inner folds, and the step to levels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.utils import check_random_state

from outburst.arrays import Floats, Ints
from outburst.learning.backpropagation import SmoothLoss, draw_starts
from outburst.learning.pinn_loss import outputs
from outburst.predictors.base import Predictor
from outburst.predictors.network import ScoreLevels, SigmoidNetwork, sigmoid
from outburst.predictors.scaling import ScaledInputs, ScaledOutput

INNER_FOLDS = 3


@dataclass(frozen=True)
class UnitTable:
    """Rows ``X`` and targets ``t`` scaled to [0, 1] (Eq. 9), and the way back."""

    X: Floats
    t: Floats
    low: Floats
    span: Floats
    target_low: float
    target_span: float

    @classmethod
    def of(cls, X: Floats, y: Floats | Ints) -> "UnitTable":
        low, span = X.min(axis=0), np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1.0)
        target = np.asarray(y, dtype=np.float64)
        target_low, target_span = float(target.min()), float(np.ptp(target))
        t = (target - target_low) / (target_span or 1)
        return cls((X - low) / span, t, low, span, target_low, target_span)

    def score(self, nodes: Floats) -> Predictor:
        """The network as a function of the columns as given."""
        network = SigmoidNetwork(nodes[:, :-2].copy(), nodes[:, -2].copy(), nodes[:, -1].copy())
        return ScaledInputs(network, self.low, self.span)

    def amount(self, nodes: Floats) -> Predictor:
        return ScaledOutput(self.score(nodes), self.target_low, self.target_span)

    def levels(self, nodes: Floats, held_out: Floats, ranks: Ints) -> Predictor:
        """Cut points are fitted to ``held_out`` scores: those of rows that a fit saw would be too sure."""
        return ScoreLevels(self.score(nodes), *fit_cut_points(held_out, ranks))


def generator(random_state: Any) -> np.random.Generator:
    """A private generator from scikit-learn's ``random_state``; ``None`` leaves the global one alone too."""
    return np.random.default_rng(
        None if random_state is None else check_random_state(random_state).randint(2**31 - 1)
    )


def held_out_scores(
    table: UnitTable, hidden: int, directions: Ints, lambda_s: float, rng: np.random.Generator
) -> Floats:
    """Each row's output from a least-squares fit to the other inner folds, which share the targets evenly."""
    count = len(table.t)
    scores = np.zeros(count)
    fold = np.argsort(np.lexsort((rng.random(count), table.t))) % INNER_FOLDS
    for left_out in (fold == number for number in range(min(INNER_FOLDS, count) if count > 1 else 0)):
        smooth = SmoothLoss(table.X[~left_out], table.t[~left_out], lambda_s)
        nodes = smooth.minimise(draw_starts(smooth.X, hidden, directions, rng), directions)
        scores[left_out] = outputs(nodes, table.X[left_out])
    return scores


def fit_cut_points(scores: Floats, ranks: Ints) -> tuple[float, Floats]:
    """Slope and cuts of an ordered logit, by maximum likelihood with the slope at least 0.

    As in Platt scaling, each level lends one row's weight to the other levels, so that a few cleanly
    separated rows cannot yield certainty. Scores without skill leave just the share of each level.
    """
    counts = np.bincount(ranks)
    if len(counts) == 1:
        return 0.0, np.empty(0)
    doubt = 1 / (counts[ranks, None] + 2)
    weights = np.where(ranks[:, None] == np.arange(len(counts)), 1 - doubt, doubt / (len(counts) - 1))

    def surprise(slope_and_steps: Floats) -> float:
        at_most = sigmoid(np.cumsum(slope_and_steps[1:]) - slope_and_steps[0] * scores[:, None])
        probabilities = np.diff(at_most, axis=1, prepend=0, append=1)
        return -float((weights * np.log(probabilities + 1e-12)).sum()) / len(ranks)

    below = np.cumsum(counts)[:-1]
    start = np.r_[0, np.diff(np.log(below / (len(ranks) - below)), prepend=0)]
    bounds = [(0, None), (None, None)] + [(1e-3, None)] * (len(counts) - 2)
    best = minimize(surprise, start, method="L-BFGS-B", bounds=bounds).x
    return float(best[0]), np.cumsum(best[1:])
