"""An assessment as JSON: one entry for each data row, in the sheet's order."""

from collections.abc import Iterable, Iterator
from typing import Any

from outburst.arrays import Floats, Mask
from outburst.assessment.assess import Assessment
from outburst.assessment.outlook import Outlook
from outburst.assessment.warning import WARNINGS
from outburst.model import Model
from outburst.reading import Table
from outburst.rules.margins import Margin
from outburst.rules.verdicts import UNDETERMINED, VERDICTS
from outburst.rules.wording import reading_unit

Entry = dict[str, Any]
Rows = slice | list[int]
ALL = slice(None)
ENTRIES_AT_ONCE = 2000


def assessment_json(assessment: Assessment) -> dict[str, Any]:
    return {"rows": row_entries(assessment)} | shared_json(assessment)


def shared_json(assessment: Assessment) -> dict[str, Any]:
    """Everything but the rows."""
    result = {
        "findings": [finding.to_json() for finding in assessment.findings],
        "input": table_json(assessment.table),
        "rules": assessment.site.rules.to_json(),
        "simulated": assessment.simulated,
    }
    if outlook := assessment.outlook:
        target, threshold = outlook.model.card.target, outlook.threshold
        alarm_at = target.label(int(threshold)) if target.labels else threshold
        result |= {"model": model_json(outlook.model), "alarm_at": alarm_at if threshold else None}
    return result


def entry_batches(assessment: Assessment) -> Iterator[list[Entry]]:
    """All the entries, without holding a million of them at once."""
    for start in range(0, len(assessment.table), ENTRIES_AT_ONCE):
        yield row_entries(assessment, slice(start, start + ENTRIES_AT_ONCE))


def table_json(table: Table) -> dict[str, Any]:
    return {"name": table.source, "sheet": table.sheet, "sha256": table.sha256}


def model_json(model: Model) -> dict[str, Any]:
    card = model.card
    return {
        "id": model.id,
        "method": card.provenance.method,
        "target": card.target.name,
        "unit": card.target.unit,
        "levels": list(card.target.labels),
        "inputs": [quantity.name for quantity in card.inputs],
        "confidence": model.confidence,
        "certified": card.certified,
        "simulated": card.provenance.simulated,
    }


def row_entries(assessment: Assessment, rows: Rows = ALL) -> list[Entry]:
    verdicts, numbers = assessment.verdicts, assessment.table.rows[rows].tolist()
    columns: dict[str, list[Any]] = {"row": numbers}
    if assessment.outlook:
        columns |= _forecasts(assessment.outlook, assessment.probabilities, rows)
    columns["verdict"] = [VERDICTS[code] for code in verdicts.codes[rows].tolist()]
    if assessment.warnings is not None:
        columns["warning"] = [WARNINGS[code] for code in assessment.warnings[rows].tolist()]
    reasons, count = assessment.reasons, len(numbers)
    columns["reasons"] = _lists([(str(reason.message), reason.rows) for reason in reasons], rows, count)
    columns["reason_codes"] = _lists([(reason.code, reason.rows) for reason in reasons], rows, count)
    columns["methods"] = _lists(verdicts.complete.items(), rows, count)
    columns["missing"] = _lists(_missing(assessment, rows).items(), ALL, count)
    columns["criteria"] = [[] for _ in numbers]
    for margin in assessment.margins:
        for place, entry in zip(
            margin.rows[rows].nonzero()[0].tolist(), _criteria(margin, rows), strict=True
        ):
            columns["criteria"][place].append(entry)
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _forecasts(outlook: Outlook, probabilities: dict[str, Floats], rows: Rows) -> dict[str, list[Any]]:
    card, forecast = outlook.model.card, outlook.forecast
    ends = {"prediction": forecast.estimate, "lower": forecast.lower, "upper": forecast.upper}
    columns = {name: values[rows].tolist() for name, values in ends.items()}
    if labels := [card.target.label(rank) for rank in range(len(card.target.labels))]:
        columns = {name: [labels[rank] for rank in ranks] for name, ranks in columns.items()}
    if probabilities:
        shares = zip(*(values[rows].tolist() for values in probabilities.values()), strict=True)
        columns["probabilities"] = [dict(zip(probabilities, row, strict=True)) for row in shares]
    if outlook.signal:
        columns["alarm_probability"] = outlook.signal.chance[rows].tolist()
    names = [quantity.name for quantity in card.inputs]
    for name, flags in (("gaps", outlook.gaps), ("outside", outlook.outside)):
        columns[name] = _lists(zip(names, flags.T, strict=True), rows, len(columns["prediction"]))
    return columns


def _missing(assessment: Assessment, rows: Rows) -> dict[str, Mask]:
    """What would settle each undetermined row."""
    verdicts, methods = assessment.verdicts, assessment.site.rules.methods
    undetermined = verdicts.codes[rows] == UNDETERMINED
    if not undetermined.any():
        return {}
    wanted = [(key, lacks[rows]) for (_, keys), lacks in verdicts.lacking.items() for key in keys]
    for each in verdicts.outcomes:
        wanted += [(name, unknown[rows] & each.open[rows]) for name, unknown in each.unknown.items()]
    for reason in assessment.reasons:
        if reason.code == "no_method":
            wanted += [(keys[0], reason.rows[rows]) for method in methods for keys in method.needs]
    missing: dict[str, Mask] = {}
    for name, lacks in wanted:
        missing[name] = missing.get(name, False) | (lacks & undetermined)
    return missing


def _lists(flags: Iterable[tuple[str, Mask]], rows: Rows, count: int) -> list[list[str]]:
    lists: list[list[str]] = [[] for _ in range(count)]
    for name, flagged in flags:
        for place in flagged[rows].nonzero()[0].tolist():
            lists[place].append(name)
    return lists


def _criteria(margin: Margin, rows: Rows) -> list[Entry]:
    rule, comparison, shown = margin.rule, margin.comparison, margin.rows[rows]
    entry: Entry = {"id": rule.criterion.id, "article": rule.criterion.article, "state": margin.state}
    if rule.approved_by:
        entry |= {"approved_by": rule.approved_by, "looser": rule.looser}
    if comparison is None:
        return [entry] * int(shown.sum())
    entry |= {"indicator": comparison.key, "unit": reading_unit(comparison.key)}
    numbers = (
        _numbers(values[rows][shown]) for values in (comparison.value, comparison.limit, comparison.margin)
    )
    return [
        entry | {"value": value, "limit": limit, "margin": room}
        for value, limit, room in zip(*numbers, strict=True)
    ]


def _numbers(values: Floats) -> list[float | None]:
    return [value if value == value else None for value in values.tolist()]
