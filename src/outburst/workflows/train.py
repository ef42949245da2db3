"""From past records to a model, with what it earned on held-out rows."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.assess import apply_rules
from outburst.assessment.behaviour import Behaviour, ExplainedOutput, behaviour_of
from outburst.assessment.entries import model_json, table_json
from outburst.assessment.site import Site
from outburst.errors import InputError
from outburst.evaluation.parallel import run_jobs
from outburst.findings import Finding
from outburst.language import say
from outburst.learning.methods import Fit, check_settings, check_size, fit_method
from outburst.learning.registry import METHODS, REGISTRY, method_named
from outburst.learning.settings import settings_findings
from outburst.model import Model
from outburst.model.schema import Slope
from outburst.progress import Progress, silent
from outburst.reading import ReadOptions, Table
from outburst.reading.records import several
from outburst.sensors.series_choice import SeriesChoice
from outburst.training.card import card_of, method_details
from outburst.training.fit_findings import fit_findings
from outburst.training.holding_out import Holdout, folds_for, regrouped
from outburst.training.options import FitOptions
from outburst.training.questions import Ask, with_answers
from outburst.training.records import Records, gather_records, read_tables
from outburst.training.validation import hold_out, validate, with_promise_figures, with_ranges

# From here on, three folds score a model as steadily as five.
MANY_ROWS = 10_000


@dataclass(frozen=True)
class Training:
    """``held_out`` has each record's forecast by the fold that left it out."""

    model: Model
    records: Records
    held_out: Floats
    findings: list[Finding]
    site: Site

    @cached_property
    def behaviour(self) -> Behaviour:
        return behaviour_of(ExplainedOutput(self.model), self.site.rules)

    def to_json(self) -> dict[str, Any]:
        validation = self.model.card.validation
        cautions = [Finding(caution.code, caution.message) for caution in self.model.cautions]
        return {
            "model": model_json(self.model),
            "rows": len(self.records.y),
            "directions": {quantity.name: quantity.direction for quantity in self.records.inputs},
            "folds": validation.folds,
            "scores": validation.scores,
            "no_skill": validation.no_skill,
            "skilful": validation.skilful,
            "groups": validation.groups,
            "outbursts": validation.outbursts,
            "details": self.model.card.details,
            "importance": self.behaviour.to_json(self.model)["importance"],
            "inputs_kept": [quantity.name for quantity in self.model.inputs_kept],
            "questions": [question.to_json() for question in self.records.questions],
            "findings": [finding.to_json() for finding in [*cautions, *self.findings]],
            "inputs": [table_json(table) for table in self.records.tables],
            "simulated": self.records.simulated,
        }


def train(
    sources: Any,
    method: str = METHODS[0],
    fitting: FitOptions | None = None,
    reading: ReadOptions | None = None,
    site: Site | None = None,
    series: SeriesChoice | None = None,
    progress: Progress = silent,
    workers: int | None = None,
    group: str | None = None,
    ask: Ask | None = None,
) -> Training:
    """``group`` names a column whose groups are held out whole, beside those that the sheet shows.

    Without ``ask``, the questions about the outcomes stay open, and head the report.
    """
    method, fitting, site = method_named(method), fitting or FitOptions(), site or Site()
    reading = site.reading(reading)
    check_settings([method], fitting.settings)
    tables, slope = _with_slopes(read_tables(several(sources), reading), series)
    if ask:
        fitting = with_answers(tables, fitting, ask)
    records = gather_records(tables, fitting)
    return train_on(records, method, fitting, reading, site, slope, progress, workers, group)


def train_on(
    records: Records,
    method: str,
    fitting: FitOptions,
    reading: ReadOptions,
    site: Site,
    slope: Slope | None = None,
    progress: Progress = silent,
    workers: int | None = None,
    group: str | None = None,
) -> Training:
    X, y = records.X, records.y
    check_size(method, records.level_count > 0, len(y))
    holdout = Holdout(group, folds=5 if len(y) < MANY_ROWS else 3, repeats=1)
    records = regrouped(records, holdout)
    folds, unscored = folds_for(records, holdout, fitting.seed)
    if unscored:
        raise InputError(
            say("Nearly all rows are of one face or repeat each other. Add records of other faces.")
        )
    arrays = X, y, records.fitting_groups, records.level_count, records.directions
    jobs = [
        partial(_fit_rows, method, fitting, *arrays, rows)
        for rows in [np.arange(len(y)), *(fold.train for fold in folds)]
    ]
    final, *fits = run_jobs(
        jobs,
        workers if X.size >= REGISTRY[method].parallel_cells else 1,
        lambda done: progress(say("Fitting and cross-validating"), done, len(jobs)),
    )
    held = hold_out(records, folds, [fit.forecaster for fit in fits])
    forecaster = with_ranges(final.forecaster, held.estimates, y, records.groups)
    findings = records.findings + fit_findings(records, final) + settings_findings(fitting.settings)
    card = card_of(
        records,
        reading,
        method,
        fitting.seed,
        validate(records, held, forecaster),
        held_out=held.estimates,
        details=method_details(final, records),
        findings=findings,
        slope=slope,
    )
    # Each row by its own readings: a new face may come with fewer holes to catch it out.
    by_row = replace(site, by_face=False)
    verdicts = records.select(
        [apply_rules(table, by_row, past=True).verdicts.codes for table in records.tables]
    )
    model = Model.sealed(with_promise_figures(card, records, held, verdicts), forecaster)
    return Training(model, records, held.estimates, findings, site)


def _fit_rows(
    method: str,
    fitting: FitOptions,
    X: Floats,
    y: Floats,
    groups: Ints | None,
    levels: int,
    directions: Ints,
    rows: Ints,
) -> Fit:
    """The rows are copied as the job runs, so that waiting jobs share one table."""
    own = None if groups is None else groups[rows]
    return fit_method(method, X[rows], y[rows], levels, directions, fitting.seed, own, fitting.settings)


def _with_slopes(tables: list[Table], series: SeriesChoice | None) -> tuple[list[Table], Slope | None]:
    if series is None:
        return tables, None
    from outburst.sensors.table_slopes import SLOPE_UNIT, window_of, with_dynamic_slope

    filled = [with_dynamic_slope(table, series) for table in tables]
    return filled, Slope(window_minutes=window_of(series), unit=SLOPE_UNIT)
