"""The second paper's protocol, with its published order of steps beside a leak-free one."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from outburst.arrays import Floats
from outburst.errors import InputError
from outburst.evaluation.no_skill import no_skill_scores
from outburst.evaluation.parallel import run_jobs
from outburst.evaluation.scores import scores_of
from outburst.files import Source
from outburst.language import say
from outburst.papers.records import paper_folds, paper_records, records_json, simulated_sheet
from outburst.papers.stacking_orders import MODELS, Experiment, Forecasts, Protocol, Published
from outburst.progress import Progress, silent
from outburst.reading import ReadOptions
from outburst.simulation import simulate_mines
from outburst.training.options import FitOptions
from outburst.training.records import Records


@dataclass(frozen=True)
class Run:
    """The five models' forecasts of the same rows."""

    observed: Floats
    forecasts: Forecasts

    @cached_property
    def scores(self) -> dict[str, dict[str, Any]]:
        return {name: scores_of(self.observed, each) for name, each in self.forecasts.items()}


@dataclass(frozen=True)
class SecondPaper:
    """``runs`` has the chosen group's results: "published", "leak_free" and "real_only".

    ``by_group`` has every group's, for the first two. ``choices`` has each leak-free fold's group.
    """

    records: Records
    protocol: Protocol
    published: Published
    runs: dict[str, Run]
    by_group: dict[str, list[Run]]
    choices: list[int]
    no_skill: dict[str, Any]
    seed: int

    @property
    def measure(self) -> str:
        return "accuracy" if self.records.level_count else "r2"

    def headline(self, run: str) -> float | None:
        """The stack's accuracy, or for an amount its R²."""
        return self.runs[run].scores["stacking"][self.measure]

    @property
    def inflation(self) -> float | None:
        published, leak_free = self.headline("published"), self.headline("leak_free")
        return None if published is None or leak_free is None else published - leak_free

    @property
    def virtual_test_rows(self) -> int:
        return int(np.sum(self.published.test >= len(self.records.y)))

    def to_json(self) -> dict[str, Any]:
        names = [quantity.name for quantity in self.records.inputs]
        runs: dict[str, dict[str, Any]] = {
            name: {"test_rows": len(run.observed), "methods": run.scores} for name, run in self.runs.items()
        }
        for name, groups in self.by_group.items():
            runs[name]["by_group"] = [run.scores for run in groups]
        runs["published"] |= {"group": self.published.chosen + 1, "virtual_test_rows": self.virtual_test_rows}
        runs["leak_free"]["group_by_fold"] = [choice + 1 for choice in self.choices]
        groups_json = [
            {"cutoff": cutoff, "inputs": [names[column] for column in group]}
            for cutoff, group in zip(self.protocol.cutoffs, self.published.groups, strict=True)
        ]
        return {
            "paper": "stacking",
            **runs,
            "no_skill": self.no_skill,
            "inflation": {self.measure: self.inflation},
            "grades": dict(zip(names, self.published.grades.tolist(), strict=True)),
            "groups": groups_json,
        } | records_json(self.records, self.records.findings, self.seed)


def reproduce_stacking(
    source: Source | None = None,
    fitting: FitOptions | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
    protocol: Protocol | None = None,
) -> SecondPaper:
    fitting, protocol = fitting or FitOptions(), protocol or Protocol()
    if fitting.settings:
        raise InputError(
            say(
                "The second paper's protocol has fixed settings, so {parameters} cannot be set. Use compare "
                "or train.",
                parameters=list(fitting.settings),
            )
        )
    if source is None:
        cases = simulate_mines(seed=fitting.seed)
        # The paper's errors show that its target is a level.
        source = simulated_sheet({key: cases[key] for key in cases if key != "intensity" or fitting.target})
    records = paper_records(source, fitting, reading)
    X, y, levels = records.X, records.y, records.level_count
    experiment = Experiment(X, y, levels, protocol, fitting.seed, records.fitting_groups)
    folds = paper_folds(records, protocol.parts, fitting.seed)
    jobs: list[Any] = [*(partial(experiment.leak_free, fold) for fold in folds), experiment.published]
    stage = say("Running the published and the leak-free order")
    *honest, published = run_jobs(jobs, None, lambda done: progress(stage, done, len(jobs)))

    in_order = np.argsort(np.concatenate([fold.test for fold in folds]))

    def pooled(by_fold: list[Forecasts]) -> Run:
        return Run(y, {name: np.concatenate([each[name] for each in by_fold])[in_order] for name in MODELS})

    by_group = {
        "published": [Run(published.y[published.test], each) for each in published.by_group],
        "leak_free": [
            pooled([each.by_group[group] for each in honest]) for group in range(len(protocol.cutoffs))
        ],
    }
    runs = {
        "published": by_group["published"][published.chosen],
        "leak_free": pooled([each.by_group[each.chosen] for each in honest]),
        "real_only": pooled([each.real_only for each in honest]),
    }
    no_skill = no_skill_scores(y, levels, folds)
    choices = [each.chosen for each in honest]
    return SecondPaper(records, protocol, published, runs, by_group, choices, no_skill, fitting.seed)
