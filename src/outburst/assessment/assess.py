"""A sheet's verdicts, with a model's forecasts and warnings beside them if there is a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from outburst.arrays import Floats, Ints
from outburst.assessment.alarm import threshold_of
from outburst.assessment.gathering import gather_evidence
from outburst.assessment.outlook import Outlook, look_ahead
from outburst.assessment.reasons import Reason, verdict_reasons
from outburst.assessment.site import Site
from outburst.assessment.sizes import SizeClasses
from outburst.assessment.warning import AMBER, RED, colours, reading_reasons
from outburst.findings import Finding
from outburst.language import say
from outburst.model import Model
from outburst.model.inputs import column_for, input_values
from outburst.reading import Table
from outburst.rules.evidence import Evidence
from outburst.rules.margins import Margin, margins
from outburst.rules.verdicts import Verdicts, judge

# Good news comes last, so that a row's first reason is its gravest.
_RANKS = {"limit_reached": 0, "forecast_reaches": 1, "milder_than_training": 3, "below_limits": 4}


@dataclass(frozen=True)
class Assessment:
    """``warnings`` is ``None`` without a model of outbursts. ``probabilities`` are by level or size class."""

    table: Table
    site: Site
    evidence: Evidence
    verdicts: Verdicts
    reasons: list[Reason]
    findings: list[Finding]
    outlook: Outlook | None = None
    warnings: Ints | None = None
    probabilities: dict[str, Floats] = field(default_factory=dict)

    @property
    def simulated(self) -> bool:
        return self.table.simulated or bool(self.outlook and self.outlook.model.card.provenance.simulated)

    @property
    def severity(self) -> Ints:
        return self.verdicts.codes if self.warnings is None else self.warnings

    @cached_property
    def margins(self) -> list[Margin]:
        return margins(self.verdicts)

    def worst_first(self) -> Ints:
        """Row positions with the dangerous ones first, and in sheet order within each kind."""
        return np.lexsort((-self.verdicts.codes, -self.severity))


def apply_rules(table: Table, site: Site, also_read: Sequence[str] = ()) -> Assessment:
    evidence, findings = gather_evidence(table, site)
    findings += _unchecked(table, [*site.rules.readings, *also_read])
    verdicts = judge(site.rules, evidence)
    return Assessment(table, site, evidence, verdicts, verdict_reasons(verdicts), findings + table.findings)


def apply_model(
    model: Model,
    table: Table,
    site: Site,
    alarm_at: str | float | None = None,
    sizes: SizeClasses | None = None,
) -> Assessment:
    card = model.card
    threshold = threshold_of(card.target, alarm_at)
    outlook = look_ahead(model, input_values(card.inputs, table), threshold)
    ruled = apply_rules(table, site, [quantity.name for quantity in (*card.inputs, card.target)])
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
    findings = ruled.findings + _flags(outlook, table)
    return Assessment(
        table, site, ruled.evidence, ruled.verdicts, ordered, findings, outlook, warnings, probabilities
    )


def _unchecked(table: Table, names: Sequence[str]) -> list[Finding]:
    """A misspelt header would otherwise hide a reading without a word."""
    strangers = [column for column in table.columns if column.unknown and column.kind == "number"]
    read = [table.find(name) for name in names] if strangers else []
    headers = [column.header for column in strangers if column not in read]
    message = say(
        "Not recognised, so not checked: {columns}. If one is a reading, name it with --map HEADER=KEY.",
        columns=headers,
    )
    return [Finding("unchecked", message)] if headers else []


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
                findings.append(
                    Finding(kind, message, table.rows[rows[:, place]], column.header, column.letter)
                )
    return findings
