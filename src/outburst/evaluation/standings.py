"""From each fold's forecasts to a method's scores, and its standing among the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.evaluation.differences import SIGNIFICANCE, interval_of_loss, p_value_of_gain, significant
from outburst.evaluation.folds import Fold
from outburst.evaluation.metrics import alarm_counts, ranked_probability_scores, roc_curve
from outburst.evaluation.no_skill import beats_no_skill
from outburst.evaluation.scores import scores_of
from outburst.evaluation.violations import Violations

NO_SKILL = "no-skill"


@dataclass(frozen=True, eq=False)
class FoldResult:
    """For the fold's test rows: amounts or one probability a level, and whether an outburst is forecast."""

    estimates: Floats
    warned: Mask
    violations: Violations
    fit_seconds: float


Results = Mapping[str, Sequence[FoldResult]]


def method_scores(
    y: Floats, groups: Ints, folds: Sequence[Fold], results: Sequence[FoldResult], alarms: bool
) -> dict[str, Any]:
    """Errors are pooled over all folds. Counts come from the first repeat, so that each row counts once."""
    once = sum(fold.repeat == 0 for fold in folds)
    rows = np.concatenate([fold.test for fold in folds[:once]])
    outcomes, estimates = [y[fold.test] for fold in folds], [result.estimates for result in results]
    scores = scores_of(np.concatenate(outcomes), np.concatenate(estimates))
    counted = scores_of(y[rows], first := np.concatenate(estimates[:once]))
    scores |= {name: counted[name] for name in ("confusion", "zeros_left_out") if name in counted}
    interval = interval_of_loss(_fold_losses(y, folds, results), folds)
    if by_level := first.ndim == 2:
        scores |= {"roc_auc": _mean_area(outcomes, estimates), "rps_interval": interval}
    else:
        scores["rmse_interval"] = interval and np.sqrt(interval).tolist()
    if alarms or by_level:
        constant = not any(np.ptp(each, axis=0).any() for each in estimates)
        risk = 1 - first[:, 0] if by_level else first
        scores["roc"] = roc_curve(y[rows] > 0, np.zeros(len(rows)) if constant else risk)
    if alarms:
        warned = np.concatenate([result.warned for result in results[:once]])
        scores |= alarm_counts(y[rows] > 0, warned, groups[rows])
        scores.setdefault(
            "confusion", np.bincount(2 * (y[rows] > 0) + warned, minlength=4).reshape(2, 2).tolist()
        )
    return scores | _about_fits(results)


def _mean_area(outcomes: Sequence[Floats], estimates: Sequence[Floats]) -> float | None:
    """The AUC by fold. Pooled, a constant scores under 0.5, since it leans away from what is held out."""
    areas = [area for each in map(scores_of, outcomes, estimates) if (area := each["roc_auc"]) is not None]
    return float(np.mean(areas)) if areas else None


def _about_fits(results: Sequence[FoldResult]) -> dict[str, Any]:
    probes = [result.violations for result in results]
    violations = Violations(sum(each.count for each in probes), sum(each.pairs for each in probes))
    return {
        "violation_rate": violations.share,
        "fit_seconds": float(np.median([result.fit_seconds for result in results])),
    }


def standings(y: Floats, groups: Ints, folds: Sequence[Fold], results: Results) -> dict[str, dict[str, Any]]:
    """Every method and ``NO_SKILL``, least loss first: squared error, or the ranked probability score."""
    losses = {name: _fold_losses(y, folds, own) for name, own in results.items()}
    sizes = [len(fold.test) for fold in folds]
    best, *others = ranked = sorted(losses, key=lambda name: np.average(losses[name], weights=sizes))
    # The best was picked after looking, so the test against it is two-sided.
    behind = significant(
        {name: p_value_of_gain(losses[name] - losses[best], folds) for name in others}, SIGNIFICANCE / 2
    )
    # The first repeat has the folds of ``train``, so the two agree.
    first = [fold for fold in folds if fold.repeat == 0]
    skilful = {
        name: beats_no_skill(y, first, [each.estimates for each in own[: len(first)]], groups)
        for name, own in results.items()
    }
    # Whether no skill lags behind the best is that same question.
    behind = behind - {NO_SKILL} | ({NO_SKILL} if skilful[best] else set())
    return {name: {"beats_no_skill": skilful[name], "behind_best": name in behind} for name in ranked}


def _fold_losses(y: Floats, folds: Sequence[Fold], results: Sequence[FoldResult]) -> Floats:
    return np.array([_loss(y[fold.test], each.estimates) for fold, each in zip(folds, results, strict=True)])


def _loss(y: Floats, estimates: Floats) -> float:
    if estimates.ndim == 2:
        return float(ranked_probability_scores(y.astype(np.int64), estimates).mean())
    return float(np.mean((estimates - y) ** 2))
