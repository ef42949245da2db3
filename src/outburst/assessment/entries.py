"""An assessment as JSON: one entry for each data row, in the sheet's order."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET, Struct

from outburst.assessment.assess import Assessment
from outburst.assessment.cells import Cells, Rows
from outburst.assessment.fields import ROW_FIELDS
from outburst.assessment.json_parts import encoded, joined, json_object
from outburst.language import current_language, speaking
from outburst.model import Model
from outburst.reading import Table
from outburst.records.passages import ToRead

ALL = slice(None)
ENTRIES_AT_ONCE = 5000


class InputEntry(Struct):
    name: str
    sheet: str | None
    sha256: str


class ModelEntry(Struct):
    id: str
    method: str
    target: str
    unit: str
    levels: list[str]
    inputs: list[str]
    confidence: float
    certified: bool
    cautions: list[str]
    simulated: bool


class ResultField(NamedTuple):
    """A field beside ``rows``. Unless it is ``always`` there, its value may be ``UNSET``."""

    key: str
    kind: Any
    value: Callable[[Assessment], Any]
    always: bool = True


def assessment_json(assessment: Assessment) -> dict[str, Any]:
    return {"rows": row_entries(assessment)} | shared_json(assessment)


def shared_json(assessment: Assessment) -> dict[str, Any]:
    """Everything but the rows."""
    with speaking(current_language()):  # The locale is looked up once, and not for each sentence.
        return {
            field.key: value for field in RESULT_FIELDS if (value := field.value(assessment)) is not UNSET
        }


def table_json(table: Table) -> dict[str, Any]:
    return msgspec.to_builtins(InputEntry(table.source, table.sheet, table.sha256))


def model_json(model: Model) -> dict[str, Any]:
    card = model.card
    entry = ModelEntry(
        id=model.id,
        method=card.provenance.method,
        target=card.target.name,
        unit=card.target.unit,
        levels=list(card.target.labels),
        inputs=[quantity.name for quantity in card.inputs],
        confidence=model.confidence,
        certified=card.certified,
        cautions=[caution.code for caution in model.cautions],
        simulated=card.provenance.simulated,
    )
    return msgspec.to_builtins(entry)


def _alarm_at(assessment: Assessment) -> Any:
    if not (outlook := assessment.outlook):
        return UNSET
    target, threshold = outlook.model.card.target, outlook.threshold
    return (target.label(int(threshold)) if target.labels else threshold) if threshold else None


RESULT_FIELDS = (
    ResultField("findings", list[dict[str, Any]], lambda it: [finding.to_json() for finding in it.findings]),
    ResultField("to_read", ToRead | None, lambda it: msgspec.to_builtins(it.to_read)),
    ResultField("questions", list[dict[str, str]], lambda it: [each.to_json() for each in it.questions]),
    ResultField("set_aside", list[dict[str, str]], lambda it: [each.to_json() for each in it.set_aside]),
    ResultField("input", InputEntry, lambda it: table_json(it.table)),
    ResultField("rules", dict[str, Any], lambda it: it.site.rules.to_json()),
    ResultField("simulated", bool, lambda it: it.simulated),
    ResultField("model", ModelEntry, lambda it: model_json(it.outlook.model) if it.outlook else UNSET, False),
    ResultField("alarm_at", float | str | None, _alarm_at, False),
)


def row_entries(assessment: Assessment, rows: Rows = ALL) -> list[dict[str, Any]]:
    return msgspec.json.decode(f"[{_text(assessment, _cells(assessment), rows)[1:]}]")


def json_pieces(assessment: Assessment) -> Iterator[str]:
    """The text of ``assessment_json``, without holding a million entries at once.

    Its sentences are in the language of the call, whenever the pieces are taken.
    """
    cells, shared = _cells(assessment), encoded(shared_json(assessment))
    entries = (
        _text(assessment, cells, slice(start, start + ENTRIES_AT_ONCE))[0 if start else 1 :]
        for start in range(0, len(assessment.table), ENTRIES_AT_ONCE)
    )
    return chain(['{"rows":['], entries, [f"],{shared[1:]}"])


def _cells(assessment: Assessment) -> dict[str, Cells]:
    return {field.key: cells for field in ROW_FIELDS if (cells := field.cells(assessment))}


def _text(assessment: Assessment, cells: dict[str, Cells], rows: Rows) -> str:
    parts = json_object((key, each.at(rows)) for key, each in cells.items())
    return joined(parts, len(assessment.table.rows[rows]))
