"""A saved model against outcomes that it has not seen."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.alarm import output_of
from outburst.assessment.assess import Assessment, apply_model
from outburst.assessment.entries import model_json, table_json
from outburst.assessment.site import Site
from outburst.assessment.warning import GREEN
from outburst.errors import InputError
from outburst.evaluation.clustered import count_groups
from outburst.evaluation.metrics import ranked_probability_scores, share_of
from outburst.evaluation.scores import scores_of
from outburst.findings import Finding
from outburst.language import Message, say
from outburst.model import Model
from outburst.model.cautions import MISS_RATE
from outburst.model.inputs import fingerprints
from outburst.model.schema import BLANKS_QUIET
from outburst.reading import ReadOptions
from outburst.sensors.series_choice import SeriesChoice
from outburst.training.grouping import group_rows
from outburst.training.promises import promise_figures
from outburst.training.targets import BLANKS_TAKEN_AS_QUIET, blank_outcomes, outcomes_of
from outburst.workflows.predict import read_for

FEWEST_ROWS = 10
# Several signs are tested, and each only at 99%, so that an unchanged mine seldom shows one.
CONFIDENCE, Z = 0.99, 2.58
TOLERATED_ERROR = 1.25


@dataclass(frozen=True)
class Scoring:
    """``drifted`` is ``None`` when the rows are too few to tell. ``signs`` say what has changed."""

    model: Model
    assessment: Assessment
    y: Floats
    estimates: Floats
    scores: dict[str, Any]
    signs: list[Message]
    drifted: bool | None
    findings: list[Finding]

    def to_json(self) -> dict[str, Any]:
        return {
            "model": model_json(self.model),
            "rows": len(self.y),
            "scores": self.scores,
            "trained_scores": self.model.card.validation.scores,
            "drifted": self.drifted,
            "reasons": [str(sign) for sign in self.signs],
            "findings": [finding.to_json() for finding in self.findings],
            "input": table_json(self.assessment.table),
            "simulated": self.assessment.simulated,
        }


def score(
    model: Model,
    data: Any,
    reading: ReadOptions | None = None,
    series: SeriesChoice | None = None,
    site: Site | None = None,
) -> Scoring:
    site = site or Site()
    table = read_for(model, data, site.reading(reading), series)
    outcomes = outcomes_of(model.card.target, table, blanks_quiet=bool(model.card.noted(BLANKS_QUIET)))
    assessment = apply_model(model, table, site, past=True)
    outlook = assessment.outlook
    assert outlook is not None
    unknown = np.isnan(outcomes)
    seen = ~unknown & np.isin(fingerprints(outlook.X, outcomes), model.card.cases.fingerprints)
    skipped = (
        (say("Rows with no outcome are skipped."), unknown),
        (say("Rows that the model was trained on are skipped."), seen),
    )
    findings = [Finding("skipped", message, table.rows[rows]) for message, rows in skipped if rows.any()]
    if model.card.noted(BLANKS_QUIET) and (blank := blank_outcomes(model.card.target, table)).any():
        findings.append(Finding(BLANKS_QUIET, BLANKS_TAKEN_AS_QUIET, table.rows[blank]))
    if unknown.all():
        raise InputError(say("{file} has no row with an outcome.", file=table.source))
    if not (new := ~unknown & ~seen).any():
        raise InputError(
            say("{file} has no row with an outcome that the model was not trained on.", file=table.source)
        )
    y, forecast = outcomes[new], outlook.forecast
    estimates = output_of(forecast)[new]
    groups = np.zeros(len(table), dtype=np.int64)
    groups[new] = group_rows([table], np.flatnonzero(new), outlook.X[new], y, model.card.target).groups
    scores = scores_of(y, estimates) | promise_figures(
        [outlook], assessment.severity, assessment.verdicts.codes, np.where(new, outcomes, np.nan), groups
    )
    covered = (forecast.lower[new] <= y) & (y <= forecast.upper[new])
    outside, green = np.asarray(outlook.outside[new].any(axis=1)), assessment.severity[new] == GREEN
    signs = _signs(model, y, groups[new], estimates, covered, outside, green)
    drifted = True if signs else None if count_groups(groups[new]) < FEWEST_ROWS else False
    return Scoring(model, assessment, y, estimates, scores, signs, drifted, findings + assessment.findings)


def _signs(
    model: Model, y: Floats, groups: Ints, estimates: Floats, covered: Mask, outside: Mask, green: Mask
) -> list[Message]:
    card, signs = model.card, []
    trained = card.validation.scores
    count, trained_count = count_groups(groups), card.validation.groups or card.provenance.rows

    def surely_above(hits: Mask, rate: float, among: Mask | slice = slice(None)) -> bool:
        share = share_of(hits[among], groups[among], CONFIDENCE)
        return count_groups(groups[among]) > 2 and bool(share["interval"][0] > rate)

    # The training figure is itself an estimate, hence the five points of slack.
    if surely_above(~covered, 1.05 - min(model.confidence, trained["coverage"])):
        signs.append(
            say("The ranges held only {held} of {count} outcomes.", held=int(covered.sum()), count=len(y))
        )
    by_level = estimates.ndim == 2
    losses = ranked_probability_scores(y.astype(np.int64), estimates) if by_level else np.abs(estimates - y)
    before = trained["rps" if by_level else "mae"]
    doubt = Z * losses.std() * np.sqrt(1 / count + 1 / trained_count)
    if count >= FEWEST_ROWS and losses.mean() > max(before + doubt, TOLERATED_ERROR * before):
        signs.append(
            say("The mean error rose from {before} to {now}.", before=before, now=float(losses.mean()))
        )
    # A new row is beyond one end of one input's range with a chance of 1 in n + 1.
    if surely_above(outside, min(1.0, 0.1 + 2 * len(card.inputs) / (trained_count + 1))):
        signs.append(
            say(
                "{count} of {rows} rows lie outside the training range.",
                count=int(outside.sum()),
                rows=len(y),
            )
        )
    if card.target.quiet and surely_above(green, MISS_RATE, events := y > 0):
        signs.append(
            say(
                "{count} of {events} outbursts were green.",
                count=int(green[events].sum()),
                events=int(events.sum()),
            )
        )
    return signs
