"""The first paper's protocol: its cleaning, one 50/50 split, four models and partial dependence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from outburst.arrays import Floats, Ints
from outburst.evaluation.folds import Fold
from outburst.evaluation.metrics import amount_metrics
from outburst.evaluation.no_skill import no_skill_scores
from outburst.evaluation.violations import measure_violations
from outburst.files import Source
from outburst.findings import Finding
from outburst.language import say
from outburst.learning.cleaning import MissingValueImputer, OutlierFence
from outburst.learning.methods import check_settings, groups_among, make_estimator
from outburst.learning.settings import settings_findings
from outburst.papers.records import paper_folds, paper_records, records_json, simulated_sheet
from outburst.progress import Progress, silent
from outburst.reading import ReadOptions
from outburst.simulation import simulate_faces
from outburst.training.options import FitOptions
from outburst.training.records import Records

PAPER_ROWS = 392
METHODS = ("svm", "random-forest", "bpnn", "pinn")
CURVE_POINTS, CURVE_ROWS = 25, 200


@dataclass(frozen=True)
class Contender:
    """``predicted`` covers every record. ``curves`` holds partial dependence by input and grid point."""

    predicted: Floats
    training: dict[str, Any]
    test: dict[str, Any]
    violation_rate: float | None
    curves: Floats


@dataclass(frozen=True)
class FirstPaper:
    """``grids`` are the input values of the curves. ``network`` holds the PINN's loss terms and weights."""

    records: Records
    split: Fold
    methods: dict[str, Contender]
    no_skill: dict[str, Any]
    grids: Floats
    network: dict[str, float]
    loss_history: Floats
    findings: list[Finding]
    seed: int

    def to_json(self) -> dict[str, Any]:
        names = [quantity.name for quantity in self.records.inputs]
        return {
            "paper": "pinn",
            "training_rows": self.records.rows[self.split.train].tolist(),
            "test_rows": self.records.rows[self.split.test].tolist(),
            "methods": {
                name: each.test
                | {
                    "training": each.training,
                    "violation_rate": each.violation_rate,
                    "predictions": each.predicted[self.split.test].tolist(),
                    "partial_dependence": dict(zip(names, each.curves.tolist(), strict=True)),
                }
                for name, each in self.methods.items()
            },
            "no_skill": self.no_skill,
            "grids": dict(zip(names, self.grids.tolist(), strict=True)),
            "network": self.network,
            "loss_history": self.loss_history.tolist(),
        } | records_json(self.records, self.findings, self.seed)


def reproduce_pinn(
    source: Source | None = None,
    fitting: FitOptions | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
) -> FirstPaper:
    """The protocol is one of regression, so levels count as their ranks."""
    fitting = fitting or FitOptions()
    check_settings(METHODS, fitting.settings)
    if source is None:
        source = simulated_sheet(simulate_faces(PAPER_ROWS, fitting.seed, events_only=True))
    records = paper_records(source, fitting, reading)
    y = records.y
    split = paper_folds(records, 2, fitting.seed)[0]
    settings, groups = (
        {"start": "cold", **fitting.settings},
        groups_among(records.fitting_groups, split.train),
    )
    # Columns that are over 20% missing were already set aside, by name, when the records were gathered.
    imputer, fence, scaler = MissingValueImputer(drop_above=None), OutlierFence(clip=True), MinMaxScaler()
    cleaning = make_pipeline(imputer, fence, scaler)
    training, assessed = cleaning.fit_transform(records.X[split.train]), cleaning.transform(records.X)
    grid = np.linspace(0, np.ptp(training, axis=0), CURVE_POINTS)

    methods, estimators = {}, {}
    for done, name in enumerate(METHODS):
        progress(say("Fitting the four models"), done, len(METHODS))
        estimator = make_estimator(name, False, records.directions, fitting.seed, settings)
        estimators[name] = estimator.fit(training, y[split.train], groups)
        predict = estimators[name].predictor_.predict
        predicted = predict(assessed)
        methods[name] = Contender(
            predicted,
            amount_metrics(y[split.train], predict(training)),
            amount_metrics(y[split.test], predicted[split.test]),
            measure_violations(predict, training, records.directions, seed=fitting.seed).share,
            partial_dependence(predict, training, grid),
        )
    progress(say("Fitting the four models"), len(METHODS), len(METHODS))
    pinn = estimators["pinn"]
    return FirstPaper(
        records,
        split,
        methods,
        no_skill_scores(y, 0, [split]),
        scaler.inverse_transform(grid).T,
        pinn.losses_ | {"lambda_s": pinn.lambda_s_, "lambda_p": pinn.lambda_p_},
        pinn.loss_history_,
        records.findings + settings_findings(fitting.settings) + _clipped(records, split.train, fence),
        fitting.seed,
    )


def partial_dependence(predict: Callable[[Floats], Floats], X: Floats, grid: Floats) -> Floats:
    """The mean forecast over rows of ``X`` with one column set to a value, by column and row of ``grid``."""
    rows = X[np.linspace(0, len(X) - 1, min(len(X), CURVE_ROWS)).astype(int)]
    curves = []
    for column, values in enumerate(grid.T):
        moved = np.tile(rows, (len(values), 1))
        moved[:, column] = np.repeat(values, len(rows))
        curves.append(predict(moved).reshape(len(values), -1).mean(axis=1))
    return np.array(curves)


def _clipped(records: Records, rows: Ints, fence: OutlierFence) -> list[Finding]:
    findings = []
    for quantity, moved in zip(records.inputs, fence.outliers(records.X[rows]).T, strict=True):
        message = say(
            "{column}: as in the paper, training values beyond 1.5 IQR took the nearest value inside.",
            column=quantity.header,
        )
        findings += records.point_out("clipped", message, rows[moved], quantity.name)
    return findings
