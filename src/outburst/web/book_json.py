"""The workspace's faces and tests as the API gives them. The structures double as the schema."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.results import LineEntry, Sentences, face_fields, line_fields
from outburst.cycles.to_read import left_to_read
from outburst.records.passages import ToRead
from outburst.warning.results import WarnedFace, warning_fields
from outburst.warning.warner import Warner
from outburst.workspace.book_tables import Standing
from outburst.workspace.snapshot import Snapshot


class FormEntry(Struct):
    """A form as it was issued, for this ``version`` of its test."""

    number: int
    version: int
    metres: float
    issued_at: str


class SavedLine(LineEntry, kw_only=True, gc=False):
    """``changed`` says that all that is known now decides it otherwise than it was saved, or issued."""

    number: int
    version: int
    form: FormEntry | None
    changed: bool
    disputed: bool


class SavedFace(WarnedFace, kw_only=True, gc=False):
    """``tests`` are the numbers of its tests, the earliest first. ``declared`` is that of its set-up."""

    declared: int | None
    disputed: list[int]
    to_read: ToRead | None
    warning_reasons: list[str] | UnsetType = UNSET


class SavedFaces(Struct):
    faces: list[SavedFace]
    simulated: bool
    rules: dict[str, Any]


class SavedLedger(SavedFaces):
    tests: list[SavedLine]


class VersionEntry(Struct):
    """``owed`` and ``allowed_advance`` are as they were decided when it was saved."""

    version: int
    standing: Standing
    saved_at: str
    given_by: str
    reason: str
    owed: str | None
    allowed_advance: float | None


class RecordedAdvance(Struct):
    saved_at: str
    total: float
    note: str


class TestAnswer(Struct):
    """``test`` and ``face`` are null if it is withdrawn, or counts with another."""

    number: int
    test: SavedLine | None
    face: SavedFace | None
    versions: list[VersionEntry]
    advances: list[RecordedAdvance]
    forms: list[FormEntry]
    simulated: bool


def saved_lines(snapshot: Snapshot, lines: Sequence[LedgerLine]) -> list[SavedLine]:
    sentences, found = Sentences(), []
    for line in lines:
        lineage, form = snapshot.lineage(line.test.number), snapshot.issued_form(line.test.number)
        found.append(
            SavedLine(
                **line_fields(line, sentences),
                number=lineage.number,
                version=lineage.latest.version,
                form=form and FormEntry(form.number, form.version, form.metres, form.issued_at),
                changed=snapshot.has_changed(line),
                disputed=bool(lineage.rivals),
            )
        )
    return found


def saved_faces(faces: Sequence[FaceState], warner: Warner) -> list[SavedFace]:
    sentences, found = Sentences(), []
    for face, warning in zip(faces, warner.now(faces), strict=True):
        entry = SavedFace(
            **face_fields(face, sentences),
            **warning_fields(warning),
            tests=list(dict.fromkeys(line.test.number for line in face.lines)),
            declared=face.declared.number if face.declared else None,
            disputed=face.disputed,
            to_read=left_to_read(face.unread),
        )
        if warning.forecast:
            entry.warning_reasons = sentences.of(warning.forecast.reasons)
        found.append(entry)
    return found


def answer_about(snapshot: Snapshot, number: int, warner: Warner) -> TestAnswer:
    lineage, place = snapshot.lineage(number), snapshot.place(number)
    return TestAnswer(
        lineage.number,
        saved_lines(snapshot, [place[0].lines[place[1]]])[0] if place else None,
        saved_faces([place[0]], warner)[0] if place else None,
        [
            VersionEntry(
                each.version,
                each.standing,
                each.change.saved_at,
                each.change.given_by,
                each.reason,
                each.owed,
                each.allowed_advance,
            )
            for each in lineage.versions
        ],
        [
            RecordedAdvance(each.change.saved_at, each.record.metres, each.reason)
            for each in snapshot.totals.get(lineage.number, ())
        ],
        [
            FormEntry(each.number, each.version, each.metres, each.issued_at)
            for each in snapshot.forms.get(lineage.number, ())
        ],
        lineage.latest.record.simulated,
    )
