"""A sheet's verdicts, with a model's forecasts and warnings beside them if there is a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints
from outburst.assessment.accounting.questions import (
    MOST_LISTED,
    Question,
    SetAside,
    confirmed_as_set_aside,
    questions_about,
)
from outburst.assessment.alarm import threshold_of
from outburst.assessment.derived import Derived, derive
from outburst.assessment.facts import Facts
from outburst.assessment.gathering import SheetEvidence, gather_evidence
from outburst.assessment.nearby import Ground, around_failures, unapplied_radius
from outburst.assessment.outlook import Outlook, outlook_of
from outburst.assessment.passages import PlacedPassage
from outburst.assessment.positions import NOWHERE, positions_of
from outburst.assessment.reasons import Reason, of_measures, verdict_reasons
from outburst.assessment.seams import Seams
from outburst.assessment.site import Site
from outburst.assessment.sizes import SizeClasses
from outburst.assessment.warning import AMBER, RED, colours, reading_reasons
from outburst.errors import InputError
from outburst.findings import Finding
from outburst.language import in_lines, say
from outburst.model import Model
from outburst.model.inputs import column_for, input_values
from outburst.reading import Table
from outburst.reading.columns import problems_of
from outburst.reading.forms.folding import between_samples
from outburst.records.passages import ToRead, to_read
from outburst.rules.evidence import Evidence
from outburst.rules.margins import Margin, margins
from outburst.rules.verdicts import Verdicts, judge

# Good news comes last, so that a row's first reason is its gravest.
_RANKS = {
    "limit_reached": 0,
    "forecast_reaches": 1,
    "milder_than_training": 3,
    "below_limits": 4,
    "face_test_owed": 5,
}


@dataclass(frozen=True)
class Assessment:
    """``warnings`` is ``None`` without a model of outbursts. ``probabilities`` are by level or size class."""

    table: Table
    site: Site
    evidence: Evidence
    verdicts: Verdicts
    reasons: list[Reason]
    findings: list[Finding]
    sheet: SheetEvidence
    derived: Derived
    ground: Ground | None
    outlook: Outlook | None = None
    warnings: Ints | None = None
    probabilities: dict[str, Floats] = field(default_factory=dict)

    @property
    def simulated(self) -> bool:
        return self.table.simulated or bool(self.outlook and self.outlook.model.card.provenance.simulated)

    @property
    def severity(self) -> Ints:
        """Beside a forecast that cannot warn, no row may look green."""
        if self.warnings is None:
            return np.maximum(self.verdicts.codes, AMBER) if self.outlook else self.verdicts.codes
        return self.warnings

    @cached_property
    def passages(self) -> list[PlacedPassage]:
        """What is still to read."""
        return self._on_sheet_rows(self.sheet.passages.open)

    @cached_property
    def confirmed(self) -> list[PlacedPassage]:
        """What a person has read and called harmless."""
        return self._on_sheet_rows(self.sheet.passages.confirmed)

    def _on_sheet_rows(self, passages: list[PlacedPassage]) -> list[PlacedPassage]:
        if (sheet_rows := self.table.sheet_rows) is None:
            return passages
        return [each._replace(rows=sheet_rows.rows_of(each.rows)) for each in passages]

    @cached_property
    def to_read(self) -> ToRead | None:
        passages = self.sheet.passages
        return to_read((each.passage for each in passages.open), passages.code) if passages.open else None

    @property
    def questions(self) -> list[Question]:
        return questions_about(self.sheet.passages.open)

    @cached_property
    def set_aside(self) -> list[SetAside]:
        confirmed = confirmed_as_set_aside(self.sheet.passages.confirmed)
        return list(dict.fromkeys([*self.sheet.passed_over, *confirmed]))

    @cached_property
    def facts(self) -> Facts:
        """A form's row that holds several holes has the facts of the first."""
        facts, sheet_rows = self.sheet.facts(), self.table.sheet_rows
        return facts.taken(sheet_rows.choose(np.zeros(len(facts.lead)))) if sheet_rows else facts

    @cached_property
    def margins(self) -> list[Margin]:
        return margins(self.verdicts)

    def worst_first(self, most: int | None = None) -> Ints:
        """The ``most`` gravest rows: by warning, forecast, verdict, and the reading nearest its limit."""
        nearness = np.full(len(self.table), -np.inf)
        for each in self.margins:
            if each.comparison:
                share = -each.comparison.margin / np.abs(each.comparison.limit).clip(1e-9)
                np.fmax(nearness, share, out=nearness, where=each.rows)
        keys = [nearness, self.verdicts.codes]
        if self.outlook and self.warnings is not None:
            signal = self.outlook.signal
            keys += [*([signal.chance] if signal else []), self.outlook.forecast.estimate, self.warnings]
        ranked = pl.DataFrame({str(place): key for place, key in enumerate(reversed(keys))}, nan_to_null=True)
        # Asked in one query, Polars finds the first few without sorting the rest.
        query = ranked.lazy().with_row_index("row")
        query = query.sort(ranked.columns, descending=True, nulls_last=True, maintain_order=True)
        return query.head(most or len(ranked)).collect()["row"].to_numpy().astype(np.int64)

    def or_refuse(self) -> "Assessment":
        """Refuse a table with an ambiguous column, and ask everything else in the same message."""
        if problems := problems_of(self.table.columns):
            asked = [each.message for each in self.questions[:MOST_LISTED]]
            raise InputError(in_lines([*problems, *asked]))
        return self


def apply_rules(table: Table, site: Site, model: Model | None = None, past: bool = False) -> Assessment:
    """``past`` records are judged as they stood before their outcome: by readings and circumstances alone."""
    inputs, outcomes = [], {}
    if model:
        target = model.card.target
        inputs = [
            quantity.name for quantity in (*model.card.inputs, *([] if target.about_outbursts else [target]))
        ]
        if target.about_outbursts and (column := table.find(target.name)) is not None:
            outcomes[column.header] = ["0", *target.labels[: target.quiet]]
    found = gather_evidence(table, site, inputs, outcomes, past)
    derived = derive(table, site, found.evidence)
    holding, findings = found.reasons + derived.reasons, found.findings + derived.findings
    evidence = found.evidence.holding(reason.rows for reason in derived.reasons)
    verdicts = judge(site.rules, evidence)
    if ground := None if past else _ground(table, site, evidence, verdicts, inputs):
        evidence, holding = ground.added_to(evidence), ground.reasons + holding
        verdicts = judge(site.rules, evidence)
    elif not past:
        findings += unapplied_radius(table, evidence, verdicts)
    reasons = verdict_reasons(verdicts, evidence.circumstances["at_face"].where(bool), holding)
    reasons = of_measures(reasons, evidence.circumstances["kind"].where(lambda kind: kind == "measures"))
    return Assessment(
        table, site, evidence, verdicts, reasons, findings + table.findings, found, derived, ground
    )


def _ground(
    table: Table, site: Site, evidence: Evidence, verdicts: Verdicts, inputs: Sequence[str]
) -> Ground | None:
    places = positions_of(table, [column for name in inputs for column in table.find_all(name)])
    if places is None and site.survey is None:
        return None
    places = np.full(len(table), NOWHERE) if places is None else places
    ground = around_failures(table, places, Seams.of(table, site.seam, site.rules.seams), evidence, verdicts)
    return site.survey(table, evidence, ground) if site.survey else ground


def apply_model(
    model: Model,
    table: Table,
    site: Site,
    alarm_at: str | float | None = None,
    sizes: SizeClasses | None = None,
    past: bool = False,
) -> Assessment:
    card = model.card
    threshold = threshold_of(card, alarm_at)
    ruled = apply_rules(table, site, model, past)
    sampled = between_samples(table)
    outlook = outlook_of(model, input_values(card.inputs, sampled), threshold)
    reasons = outlook.reasons + reading_reasons(table, [quantity.name for quantity in card.inputs])
    warnings = None
    if card.target.about_outbursts:
        own = colours(ruled.verdicts.codes, reasons)
        warnings = np.sum([ruled.evidence.anywhere_on_face(own >= colour) for colour in (AMBER, RED)], axis=0)
        if (raised := warnings > own).any():
            reasons.append(Reason("same_face", say("Another row of the same face has this warning."), raised))
    probabilities = sizes.probabilities(outlook) if sizes else {}
    if outlook.forecast.probabilities is not None:
        probabilities = dict(zip(card.target.labels, outlook.forecast.probabilities.T, strict=True))
    ordered = sorted(ruled.reasons + reasons, key=lambda reason: _RANKS.get(reason.code, 2))
    findings = ruled.findings + sampled.findings[len(table.findings) :] + _flags(outlook, table)
    return replace(
        ruled,
        reasons=ordered,
        findings=findings,
        outlook=outlook,
        warnings=warnings,
        probabilities=probabilities,
    )


def _flags(outlook: Outlook, table: Table) -> list[Finding]:
    findings = []
    for place in np.flatnonzero((outlook.gaps | outlook.outside).any(axis=0)):
        column = column_for(outlook.model.card.inputs[place], table)
        for kind, rows, message in (
            (
                "gap",
                outlook.gaps,
                say("{column}: gaps are assessed at the worst trained value.", column=column.header),
            ),
            (
                "outside_range",
                outlook.outside,
                say("{column}: outside the training range.", column=column.header),
            ),
        ):
            if rows[:, place].any():
                findings.append(table.finding(kind, message, rows[:, place], column))
    return findings
