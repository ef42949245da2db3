"""From a sheet and the user's statements to the evidence that the rules judge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.accounting.account import UNSTATED, Account
from outburst.assessment.accounting.clauses import tidy
from outburst.assessment.accounting.questions import SetAside
from outburst.assessment.accounting.quoted import Limits
from outburst.assessment.accounting.stated import stated_facts
from outburst.assessment.accounting.statements import Statement
from outburst.assessment.accounting.texts import (
    Written,
    all_texts,
    circumstance_texts,
    is_modelled,
    remark_texts,
)
from outburst.assessment.faces import missing_holes, number_faces, number_holes, unmeasured_holes
from outburst.assessment.facts import Facts
from outburst.assessment.form_rows import by_sheet_row
from outburst.assessment.holds import abrupt_changes, desorbable_for_output, overruns, stopped_air
from outburst.assessment.passages import Passages
from outburst.assessment.reasons import Reason
from outburst.assessment.site import Site
from outburst.findings import Finding
from outburst.language import say
from outburst.model.labels import distinct_labels
from outburst.reading import Column, Table
from outburst.reading.places import SHEET
from outburst.reading.table import FACE_READINGS
from outburst.rules.book import R_INDEX, Rule, seam_name
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.evidence import Evidence, Reading, RowStates
from outburst.rules.verdicts import apply_rule
from outburst.rules.wording import describe, reading_name


@dataclass(frozen=True)
class SheetEvidence:
    """Each of ``reasons`` holds the pass of its rows. ``passed_over`` are the columns and sheets set aside.

    The rows of ``passages`` and ``facts`` are those of the unfolded table.
    """

    evidence: Evidence
    reasons: list[Reason]
    findings: list[Finding]
    passages: Passages
    facts: Callable[[], Facts]
    passed_over: list[SetAside]


def gather_evidence(
    table: Table,
    site: Site,
    inputs: Sequence[str] = (),
    outcomes: Mapping[str, Sequence[str]] | None = None,
    past: bool = False,
) -> SheetEvidence:
    """``inputs`` and ``outcomes`` are a model's. In ``past`` records, no note or outcome is read."""
    if table.sheet_rows:
        found = gather_evidence(table.unfolded, site, inputs, outcomes, past)
        evidence, reasons = by_sheet_row(
            table.unfolded, table.sheet_rows, site.rules, found.evidence, found.reasons
        )
        return replace(found, evidence=evidence, reasons=reasons)
    rules, findings = site.rules, [*site.rules.findings, *overruns(table)]
    faces = number_faces(table, site.by_face, findings)
    readings, residual = _readings(table, site)
    used = [column for name in (*rules.readings, *inputs) if (column := table.find(name)) is not None]
    texts = circumstance_texts(table) if past else _texts(table, site, used, outcomes or {})
    one_test = len(table) == 1 or (faces is not None and not faces.any())
    account = Account(len(table), Limits(rules, table, readings), site, one_test)
    for text in texts:
        account.enter(text)
    passages = Passages(table, faces, account, site.read)

    circumstances = _circumstances(account, site, faces) | {"seam": _seams(table, site, findings)}
    circumstances |= _flags(table, site, account, faces, circumstances, residual)
    evidence, holes = Evidence(len(table), account.readings(), circumstances), number_holes(table, faces)
    reasons = [*account.reasons(), *passages.reasons(), *_holding(table, site, evidence)]
    reasons += [] if past else _unsettled_columns(table)
    if site.r_method:
        evidence = evidence.with_r_index(holes)
    if faces is not None and holes is not None:
        reasons += unmeasured_holes(table, rules, evidence, holes) + missing_holes(table, faces, holes)
        evidence, reasons = evidence.by_face(faces), [reason.over(faces) for reason in reasons]
    return SheetEvidence(
        evidence.holding(reason.rows for reason in reasons),
        reasons,
        findings,
        passages,
        partial(stated_facts, table, texts, account),
        _passed_over(table, used, past),
    )


def _texts(
    table: Table, site: Site, inputs: Sequence[Column], outcomes: Mapping[str, Sequence[str]]
) -> list[Written]:
    elsewhere = [(remark, Statement(unread=tidy(remark.text))) for remark in site.also_to_read]
    return all_texts(table, inputs, outcomes) + remark_texts(table, elsewhere)


def _passed_over(table: Table, inputs: Sequence[Column], past: bool) -> list[SetAside]:
    ignored = (
        [] if past else [each for each in table.columns if each.ignored and not is_modelled(each, inputs)]
    )
    return [
        *(SetAside("sheet", name) for name in table.unread_sheets),
        *(SetAside("column", each.header) for each in ignored if each.text.null_count() < len(table)),
    ]


def _unsettled_columns(table: Table) -> list[Reason]:
    """Those whose meaning or unit is in doubt."""
    return [
        Reason("unread", say("Column not understood: {column}.", column=column.header), column.unreadable)
        for column in table.columns
        if column.problem and not column.ignored and column.unreadable.any()
    ]


def _flags(
    table: Table,
    site: Site,
    account: Account,
    faces: Ints | None,
    circumstances: Mapping[str, RowStates],
    residual: Mask,
) -> dict[str, RowStates]:
    """The circumstances that are worked out, and that no cell states."""
    typed = _worst_on_face(account.stated.get("face_type", np.full(len(table), UNSTATED)), faces) != UNSTATED
    at_face = _on_face_sheets(table) | bool(site.face_type) | typed
    checked = circumstances["kind"].where(lambda kind: kind == "effect_check")
    residual = residual | (_stated_effect_checks(table, account, site, faces) & ~at_face)
    flags: dict[str, Any] = {
        "r_method": site.r_method or R_INDEX in account.limits.readings,
        "residual": _worst_on_face(residual.astype(np.int64), faces),
        "at_face": at_face,
        "disturbed": at_face & circumstances["structural_zone"].where(bool) & ~checked,
    }
    return {
        name: RowStates((False, True), np.zeros(len(table), np.int64) + rows) for name, rows in flags.items()
    }


def _on_face_sheets(table: Table) -> Mask:
    """A sheet with a column for the face's own readings is about faces, whatever is filled in."""
    columns = [column for key in FACE_READINGS for column in table.find_all(key)]
    if table.places is None or not columns:
        return np.full(len(table), bool(columns))
    sheets = table.places.homes // SHEET
    return np.isin(sheets, np.concatenate([table.places.cells[column.letter] // SHEET for column in columns]))


def _stated_effect_checks(table: Table, account: Account, site: Site, faces: Ints | None) -> Mask:
    """The rows whose own cell, or else the user, says that their plain P or W was taken after drainage."""
    kinds = CIRCUMSTANCES["kind"].values
    columns = [column for key in ("gas_pressure", "gas_content") for column in table.find_all(key)]
    plain = bool(columns) and not any(each.meaning.original or each.meaning.residual for each in columns)
    cells = _worst_on_face(account.stated.get("kind", np.full(len(table), UNSTATED)), faces)
    by_option = site.stated().get("kind") == "effect_check"
    return np.where(cells == UNSTATED, by_option, cells == kinds.index("effect_check")) & plain


def _readings(table: Table, site: Site) -> tuple[dict[str, Reading], Mask]:
    """Each reading, and the rows measured after drainage. There, what was measured before it is history."""
    found = {name: table.find_all(name) for name in (*site.rules.readings, R_INDEX)}
    drained = {
        name: reading
        for name, columns in found.items()
        if (reading := _worst([column for column in columns if column.meaning.residual]))
    }
    residual = np.logical_or.reduce(
        [np.zeros(len(table), bool), *(~np.isnan(each.high) for each in drained.values())]
    )
    readings = {}
    for name, columns in found.items():
        before = [column for column in columns if not column.meaning.residual]
        reading, after = _worst(before), drained.get(name)
        if reading and drained:
            # A plain 瓦斯压力 beside a residual content may be residual too.
            stale = (
                residual
                if all(column.meaning.original for column in before)
                else after.measured
                if after
                else np.False_
            )
            reading = Reading(*np.where(stale, np.nan, [reading.low, reading.high]), reading.unsure & ~stale)  # type: ignore[call-arg]
        if either := reading.or_worse(after) if reading else after:
            readings[name] = either
    return readings, residual


def _worst(columns: Sequence[Column]) -> Reading | None:
    worst = None
    for column in columns:
        low, high = _finite(column.low, column.high), _finite(column.high, column.low)
        # A column whose header or unit is unsettled holds readings that nobody has compared with a limit.
        worst = Reading(
            low, high, column.unreadable | column.doubtful | (column.problem is not None)
        ).or_worse(worst)
    return worst


def _finite(end: Floats, other_end: Floats) -> Floats:
    """A bound such as >10 has only one finite end, which stands for both."""
    unbounded = np.isinf(end)
    return np.where(unbounded, other_end, end) if unbounded.any() else end


def _circumstances(account: Account, site: Site, faces: Ints | None) -> dict[str, RowStates]:
    """A cell comes first, then an option, then a mention. A mention of the worst state outweighs them all."""
    unstated, given, count = np.asarray(UNSTATED), site.stated(), account.count
    found: dict[str, RowStates] = {}
    for name, circumstance in CIRCUMSTANCES.items():
        values, default = circumstance.values, circumstance.default
        if not (name in ("face_type", "precursors") or name in account.stated or name in account.mentioned):
            found[name] = RowStates(values, _on_every_row(values.index(given.get(name, default)), count))
            continue
        if name == "face_type":
            # The wet limits are for uncovering only, so a wet sample is no ground to assume a heading.
            otherwise = np.where(found["wet"].where(bool), values.index(None), values.index(default))
        else:
            otherwise = np.asarray(values.index(default))
        cells, mention = (
            _worst_on_face(each[name], faces) if name in each else unstated
            for each in (account.stated, account.mentioned)
        )
        option = values.index(given[name]) if name in given else UNSTATED
        codes = otherwise
        for said in (mention, np.asarray(option), cells):
            codes = np.where(said == UNSTATED, codes, said)
        worst = (mention == len(values) - 1) | (name == "precursors" and site.precursors)
        found[name] = RowStates(values, np.broadcast_to(np.where(worst, len(values) - 1, codes), count))
    return found


@lru_cache(maxsize=64)
def _on_every_row(code: int, count: int) -> Ints:
    """A read-only view of one number, which takes no memory for each row."""
    return np.broadcast_to(code, count)


def _worst_on_face(codes: Ints, faces: Ints | None) -> Ints:
    if faces is None:
        return codes
    worst = np.full(faces.max() + 1, UNSTATED)
    np.maximum.at(worst, faces, codes)
    return worst[faces]


def _holding(table: Table, site: Site, evidence: Evidence) -> list[Reason]:
    reasons = []
    for criterion in site.rules.holding:
        readings = {
            key: reading for key, _, _ in criterion.limits() if (reading := _worst(table.find_all(key)))
        }
        if readings:
            outcome = apply_rule(Rule(criterion), replace(evidence, readings=readings))
            message = say("No pass while this holds: {criterion}.", criterion=describe(criterion))
            unreadable = np.logical_or.reduce([each.unsure for each in readings.values()]) & ~outcome.met
            reasons.append(Reason("caution", message, outcome.met | (outcome.open & ~unreadable)))
            message = say("No pass until {name} can be read.", name=list(map(reading_name, readings)))
            reasons.append(Reason("caution", message, outcome.open & unreadable))
    reasons += [*abrupt_changes(table, evidence), *desorbable_for_output(table), *stopped_air(table)]
    return [reason for reason in reasons if reason.rows.any()]


def _seams(table: Table, site: Site, findings: list[Finding]) -> RowStates:
    """A seam that the rules do not know is unknown: it may be another spelling of one that they do."""
    known, columns = site.rules.seams, table.find_all("seam")
    labels, places = (
        distinct_labels(columns[0]) if known and columns else ([], np.zeros(len(table), dtype=np.int64))
    )
    names = [label and seam_name(label) for label in (*labels, site.seam)]
    if (
        known
        and (others := RowStates(tuple(names), places).where(lambda seam: seam not in (None, *known))).any()
    ):
        message = say(
            "The mine's rules know the seams {seams}, and these rows' seam is none of them. If it is "
            'another, add it to "seams" in the rule file.',
            seams=sorted(known),
        )
        findings.append(table.finding("other_seam", message, others))
    return RowStates(tuple(name if name in known else None for name in names), places)
