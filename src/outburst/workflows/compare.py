"""Every method on identical folds, beside no skill and the statutory criteria."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.assess import apply_rules
from outburst.assessment.entries import table_json
from outburst.assessment.site import Site
from outburst.errors import InputError
from outburst.evaluation.clustered import count_groups
from outburst.evaluation.folds import Fold
from outburst.evaluation.metrics import alarm_counts
from outburst.evaluation.parallel import run_jobs
from outburst.evaluation.standings import NO_SKILL, FoldResult, Results, method_scores, standings
from outburst.findings import Finding
from outburst.language import Message, say
from outburst.learning.fold_trial import FoldFitter
from outburst.learning.registry import METHODS, method_named
from outburst.learning.settings import settings_findings
from outburst.progress import Progress, silent
from outburst.reading import ReadOptions
from outburst.reading.records import several
from outburst.rules.verdicts import DANGER, UNDETERMINED
from outburst.training.holding_out import Holdout, folds_for, regrouped
from outburst.training.options import FitOptions
from outburst.training.records import Records, gather_records, read_tables

RULES = "rules"
# These start first, so that the short jobs fill the end and no core waits.
SLOWEST = ("stacking", "monotone", "svm", "pinn")


@dataclass(frozen=True)
class MethodComparison:
    """``scores`` has each method and ``no-skill``, best first, and then ``rules`` where they apply."""

    records: Records
    holdout: Holdout
    folds: Sequence[Fold]
    results: Results
    scores: dict[str, dict[str, Any]]
    findings: list[Finding]
    site: Site
    seed: int
    entrants: Mapping[str, Any]

    @property
    def ranking(self) -> list[str]:
        """Whatever made forecasts, best first."""
        return [name for name in self.scores if name != RULES]

    @property
    def fold_numbers(self) -> list[int]:
        """Each fold's number within its repeat, from 1."""
        repeats = [fold.repeat for fold in self.folds]
        return [place - repeats.index(repeat) + 1 for place, repeat in enumerate(repeats)]

    @property
    def best(self) -> str:
        return next(iter(self.scores))

    @property
    def level_with_best(self) -> list[str]:
        """The methods that these records cannot tell from the best."""
        return [
            name for name, row in self.scores.items() if row["behind_best"] is False and name != self.best
        ]

    @property
    def repeats(self) -> int:
        return self.folds[-1].repeat + 1

    def held_out(self, method: str) -> tuple[Floats, Floats]:
        """Outcomes and their forecasts in the first repeat."""
        rows = _tested(self.folds)
        estimates = np.concatenate([each.estimates for each in self.results[method]])
        return self.records.y[rows], estimates[: len(rows)]

    def to_json(self) -> dict[str, Any]:
        target = self.records.target
        return {
            "methods": self.scores,
            "best": self.best,
            "ranked_by": "rps" if target.labels else "rmse",
            "indistinguishable_from_best": self.level_with_best,
            "target": target.name,
            "levels": list(target.labels),
            "directions": {quantity.name: quantity.direction for quantity in self.records.inputs},
            "rows": len(self.records.y),
            "groups": count_groups(self.records.groups),
            "folds": len(self.folds) // self.repeats,
            "repeats": self.repeats,
            "group": self.holdout.group,
            "time": self.holdout.time,
            "seed": self.seed,
            "questions": [question.to_json() for question in self.records.questions],
            "findings": [finding.to_json() for finding in self.findings],
            "inputs": [table_json(table) for table in self.records.tables],
            "simulated": self.records.simulated,
        }


def compare(
    sources: Any,
    methods: Sequence[str] | Mapping[str, Any] = (),
    fitting: FitOptions | None = None,
    reading: ReadOptions | None = None,
    site: Site | None = None,
    holdout: Holdout | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> MethodComparison:
    """With no ``methods``, all of them. One that refuses the table is left out, with a finding.

    A mapping gives each entrant a name of your own, and a method's name or a scikit-learn estimator.
    """
    fitting, site, holdout = fitting or FitOptions(), site or Site(), holdout or Holdout()
    chosen = _entrants(methods or METHODS)
    if fitting.settings:
        from outburst.learning.methods import check_settings

        check_settings([each for each in chosen.values() if isinstance(each, str)], fitting.settings)
    records = gather_records(read_tables(several(sources), site.reading(reading)), fitting)
    records = regrouped(records, holdout)
    folds, findings = folds_for(records, holdout, fitting.seed)
    fitter = FoldFitter(
        records.X,
        records.y,
        records.fitting_groups,
        [quantity.name for quantity in records.inputs],
        records.level_count,
        records.directions,
        fitting.seed,
        fitting.settings,
    )
    results, refusals = _run(fitter, chosen, folds, workers, progress)
    if len(refusals) == len(chosen):
        raise InputError(refusals[next(iter(chosen))])
    for method, reason in refusals.items():
        findings.append(
            Finding("left_out", say("{method} is left out: {reason}", method=method, reason=reason))
        )
    scores = {
        name: method_scores(records.y, records.groups, folds, results[name], records.target.quiet) | standing
        for name, standing in standings(records.y, records.groups, folds, results).items()
    }
    if rules := _rules_scores(records, site, _tested(folds)):
        scores[RULES] = dict.fromkeys(scores[NO_SKILL]) | rules
    findings = records.findings + settings_findings(fitting.settings) + findings
    return MethodComparison(records, holdout, folds, results, scores, findings, site, fitting.seed, chosen)


def _entrants(methods: Sequence[str] | Mapping[str, Any]) -> dict[str, Any]:
    named = methods if isinstance(methods, Mapping) else {method_named(name): name for name in methods}
    for name, method in named.items():
        if name in (NO_SKILL, RULES):
            raise InputError(say('The name "{name}" is kept for a baseline. Choose another.', name=name))
        if not isinstance(method, str) and (isinstance(method, type) or not hasattr(method, "get_params")):
            raise InputError(
                say(
                    '"{name}" must be a method\'s name or a scikit-learn estimator, such as Ridge().',
                    name=name,
                )
            )
    return {str(name): method_named(each) if isinstance(each, str) else each for name, each in named.items()}


def _run(
    fitter: FoldFitter,
    methods: dict[str, Any],
    folds: Sequence[Fold],
    workers: int | None,
    progress: Progress,
) -> tuple[Results, dict[str, Message]]:
    """Each method's result in each fold, and the reasons of those that refused."""
    refusals: dict[str, Message] = {}
    slow = [name for slowest in SLOWEST for name, method in methods.items() if method == slowest]
    queue = {name: methods[name] for name in [*slow, *methods]} | {NO_SKILL: NO_SKILL}
    jobs = [partial(fitter.trial, method, fold) for method in queue.values() for fold in folds]
    outcomes = iter(run_jobs(jobs, workers, lambda done: progress(say("Comparing methods"), done, len(jobs))))
    results: dict[str, list[FoldResult]] = {method: [] for method in queue}
    for method in queue:
        for _, outcome in zip(folds, outcomes, strict=False):
            if isinstance(outcome, Message):
                refusals.setdefault(method, outcome)
            else:
                results[method].append(outcome)
    # No skill comes first, so that it wins a tie.
    return {name: results[name] for name in (NO_SKILL, *methods) if name not in refusals}, refusals


def _tested(folds: Sequence[Fold]) -> Ints:
    return np.concatenate([fold.test for fold in folds if fold.repeat == 0])


def _rules_scores(records: Records, site: Site, rows: Ints) -> dict[str, Any] | None:
    """The verdict of danger as a forecast of an outburst, on the rows that the methods were scored on."""
    if not records.target.about_outbursts:
        return None
    verdicts = records.select(
        [apply_rules(table, site, past=True).verdicts.codes for table in records.tables]
    )[rows]
    if np.all(verdicts == UNDETERMINED):
        return None
    happened, warned = (records.y[rows] > 0) | (not records.target.quiet), verdicts == DANGER
    scores = alarm_counts(happened, warned, records.groups[rows])
    scores["undetermined"] = int(np.sum(verdicts == UNDETERMINED))
    if records.target.quiet and records.level_count == 2:
        scores["accuracy"] = float(np.mean(happened == warned))
    return scores
