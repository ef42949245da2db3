"""The result of ``ledger`` as JSON."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from outburst.assessment.entries import InputEntry, ModelEntry, model_json
from outburst.cycles.results import LineEntry, Sentences, face_fields, line_fields
from outburst.language import current_language, speaking
from outburst.records.passages import ToRead
from outburst.warning.results import WarnedFace, warning_fields
from outburst.workflows.ledger import LedgerOfFiles


class LedgerEntry(Struct, kw_only=True):
    tests: list[LineEntry]
    faces: list[WarnedFace]
    findings: list[dict[str, Any]]
    to_read: ToRead | None
    questions: list[dict[str, str]]
    set_aside: list[dict[str, str]]
    inputs: list[InputEntry]
    rules: dict[str, Any]
    simulated: bool
    model: ModelEntry | UnsetType = UNSET


def ledger_entry(result: LedgerOfFiles) -> LedgerEntry:
    # The locale is looked up once, and not for every sentence.
    with speaking(current_language()):
        sentences, assessments = Sentences(), result.assessments
        tables = {(each.table.source, each.table.sha256): each.table.sheet for each in assessments}
        return LedgerEntry(
            tests=_tests(result, sentences),
            faces=_faces(result, sentences),
            findings=[finding.to_json() for finding in result.findings],
            to_read=result.to_read,
            questions=[each.to_json() for each in result.questions],
            set_aside=[each.to_json() for each in result.set_aside],
            inputs=[InputEntry(source, sheet, sha256) for (source, sha256), sheet in tables.items()],
            rules=result.ledger.rules.to_json(),
            simulated=result.simulated,
            model=msgspec.convert(model_json(result.model), ModelEntry) if result.model else UNSET,
        )


def _tests(result: LedgerOfFiles, sentences: Sentences) -> list[LineEntry]:
    entries = []
    for line in result.ledger.lines:
        entries.append(entry := LineEntry(**line_fields(line, sentences)))
        if warning := result.warning(line):
            entry.warning = warning.colour  # type: ignore[assignment]
            entry.reasons += sentences.of(warning.reasons)
            entry.reason_codes += [each.code for each in warning.reasons]
    return entries


def _faces(result: LedgerOfFiles, sentences: Sentences) -> list[WarnedFace]:
    places = {line: at for at, line in enumerate(result.ledger.lines)}
    return [
        WarnedFace(
            **face_fields(face, sentences),
            tests=[places[line] for line in face.lines],
            **warning_fields(result.warnings[face]),
        )
        for face in result.ledger.faces
    ]
