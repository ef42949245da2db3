"""The HTTP API of the daily cycle: the ledger of files that are sent, and the workspace's own."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated, Any, TypeVar

import msgspec
import polars as pl
from fastapi import APIRouter
from msgspec import UNSET, Meta, Struct, UnsetType, structs
from starlette.responses import Response

from outburst.cycles.entries import FaceEntry, LedgerEntry, LineEntry, ledger_entry
from outburst.errors import InputError
from outburst.language import say
from outburst.library.keywords import SiteKeywords
from outburst.library.ledger import LedgerKeywords
from outburst.model import load_model
from outburst.report.html import render_page
from outburst.report.ledger_sheet import DECISION_TONES, ledger_frame
from outburst.report.sheets import xlsx_bytes
from outburst.rules import load_rules
from outburst.web.api import data_in
from outburst.web.openapi import bodies, typed
from outburst.web.pages.board.standings import board_model
from outburst.web.queries import Sent
from outburst.web.refusals import RefusalError
from outburst.web.register.drafts import Draft, Settlement, judged
from outburst.web.register.matching import Outcome
from outburst.web.register.signing import form_of
from outburst.web.register.standing import Board, Snapshot
from outburst.web.register.submissions import submissions
from outburst.web.rendering import as_json, download, printable
from outburst.web.state import Form, FormOfFiles, Held, ServerState
from outburst.workflows.ledger import ledger
from outburst.workspace.face_tests import Standing

Metres = Annotated[float, Meta(ge=0)]
Entry = TypeVar("Entry", bound=Struct)
router = APIRouter(prefix="/api")


class LedgerQuery(LedgerKeywords, kw_only=True):
    model: str | None = None


class ImportQuery(SiteKeywords, kw_only=True):
    separate: Annotated[bool, Meta(description="A test that differs from a saved one is another test.")] = (
        False
    )
    dry_run: Annotated[bool, Meta(description="Answer as if, and save nothing.")] = False


class CorrectionQuery(SiteKeywords, kw_only=True):
    reason: str = ""


class Withdrawal(Struct, forbid_unknown_fields=True):
    reason: str


class Settling(Struct, forbid_unknown_fields=True):
    right: Settlement
    reason: str


class Driven(Struct, forbid_unknown_fields=True):
    """Either the ``metres`` to add, or the ``total`` since the test. A lower total needs its ``reason``."""

    metres: Metres | None = None
    total: Metres | None = None
    reason: str = ""


class SavedLine(LineEntry, kw_only=True, gc=False):
    """``changed`` says that its decision is no longer the one that it was saved with."""

    number: int
    changed: bool
    disputed: bool


class SavedFace(FaceEntry, kw_only=True, gc=False):
    """``tests`` are the numbers of its tests, the earliest first."""

    disputed: list[int]
    warning_reasons: list[str] | UnsetType = UNSET


class SavedFaces(Struct):
    faces: list[SavedFace]
    simulated: bool
    rules: dict[str, Any]


class SavedLedger(SavedFaces):
    tests: list[SavedLine]


class Version(Struct):
    """``owed`` and ``allowed_advance`` are as they were decided when it was saved."""

    standing: Standing
    saved_at: str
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
    versions: list[Version]
    advances: list[RecordedAdvance]
    simulated: bool


class ImportedTest(Struct):
    outcome: Outcome
    number: int


class ImportedFile(Struct):
    file: str
    simulated: bool
    tests: list[ImportedTest]
    no_longer_in_file: list[int]
    questions: list[dict[str, str]]


class ImportAnswer(Struct):
    files: list[ImportedFile]
    faces: list[SavedFace]
    saved: bool


def _taking(body: type) -> dict[str, Any]:
    return typed(TestAnswer, {"application/json": body})


def _giving(media_type: str) -> dict[str, Any]:
    operation = typed(None)
    operation["responses"]["200"]["content"] = {media_type: {}}
    return {"openapi_extra": operation, "response_class": Response}


@router.post("/ledger", openapi_extra=typed(LedgerEntry, bodies(LedgerQuery)))
def ledger_of_files(state: Held, sent: FormOfFiles) -> Response:
    """Each test's decision and allowed advance, and each face's state. Nothing is saved."""
    data, query = _sources(sent, "rules", "model"), sent.query(LedgerQuery)
    if query.model and "model" in sent.files:
        raise InputError(say('Give "model" once: the id of a model in the workspace, or a model file.'))
    model = state.models.get(query.model) if query.model else None
    model = load_model(sent.files["model"]) if "model" in sent.files else model
    site = query.site(load_rules(sent.files["rules"]) if "rules" in sent.files else state.rules)
    return as_json(ledger_entry(ledger(data, query.reading(), site, model, query.alarm_at)))


@router.get("/faces", openapi_extra=typed(SavedFaces))
def faces(state: Held, simulated: bool = False) -> Response:
    """The board: each face of the workspace as it stands."""
    snapshot = state.register.snapshot()
    return as_json(
        SavedFaces(_faces(state, snapshot, snapshot.board(simulated)), simulated, state.rules.to_json())
    )


@router.get("/tests", openapi_extra=typed(SavedLedger))
def tests(state: Held, simulated: bool = False) -> Response:
    """The workspace's ledger."""
    snapshot = state.register.snapshot()
    board = snapshot.board(simulated)
    found = _faces(state, snapshot, board)
    return as_json(SavedLedger(found, simulated, state.rules.to_json(), _lines(snapshot, board)))


@router.get("/tests.xlsx", **_giving("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"))
def workbook(state: Held, simulated: bool = False, face: int | None = None) -> Response:
    """The workspace's ledger as a sheet; with ``face``, the number of one of its tests, that face's alone."""
    snapshot = state.register.snapshot()
    board = snapshot.board(simulated) if face is None else snapshot.face_alone(face)
    if not board.saved:
        raise RefusalError(404, say("The workspace has no tests yet."))
    board = board.face_by_face()
    lines = board.ledger.lines
    frame = ledger_frame(board.ledger).with_columns(
        pl.Series(str(say("Test number")), [board.number(line) for line in lines]),
        pl.Series(
            str(say("Decision changed")),
            [str(say("yes")) if board.changed(line) else None for line in lines],
            pl.String,
        ),
        pl.Series(str(say("Reason for the correction")), [board.saved[line.test].reason for line in lines]),
    )
    return download(
        xlsx_bytes(frame, [DECISION_TONES[line.decision] for line in lines]), f"{say('ledger')}.xlsx"
    )


@router.post("/tests", openapi_extra=typed(ImportAnswer, bodies(ImportQuery, rules=False)))
def import_tests(state: Held, sent: FormOfFiles) -> Response:
    """Save the tests of files or rows. One that is already saved is not added again."""
    data, query = _sources(sent), sent.query(ImportQuery)
    files = [judged(each, state.rules) for each in submissions(data, query)]
    with nullcontext(state.register.draft()) if query.dry_run else state.register.changing() as draft:
        imported = [draft.take_in(file, query.separate) for file in files]
    numbers = {number for each in imported for _, number in each.outcomes}
    boards = [draft.result.board(simulated) for simulated in {each.simulated for each in imported}]
    model_state = None if query.dry_run else state
    found = [
        face
        for board in boards
        for face in _faces(model_state, draft.result, board)
        if numbers & {*face.tests}
    ]
    answers = [
        ImportedFile(
            each.name,
            each.simulated,
            [ImportedTest(*outcome) for outcome in each.outcomes],
            each.dropped,
            [question.to_json() for question in file.assessment.questions],
        )
        for each, file in zip(imported, files, strict=True)
    ]
    return as_json(ImportAnswer(answers, found, not query.dry_run))


@router.get("/tests/{number}", openapi_extra=typed(TestAnswer))
def one_test(state: Held, number: int) -> Response:
    """A test with its versions, and its face as it stands."""
    snapshot = state.register.snapshot()
    lineage, line, face = snapshot.lineage(number), None, None
    if snapshot.place(number):
        board = snapshot.face_alone(number)
        line = next(each for each in _lines(snapshot, board) if each.number == lineage.number)
        (face,) = _faces(state, snapshot, board)
    versions = msgspec.convert(lineage.versions, list[Version], from_attributes=True)
    advances = msgspec.convert(lineage.advances, list[RecordedAdvance], from_attributes=True)
    return as_json(TestAnswer(lineage.number, line, face, versions, advances, bool(lineage.latest.simulated)))


@router.get("/tests/{number}/form", **_giving("text/html"))
def form(state: Held, number: int) -> Response:
    """The form to sign, as one page that needs no other file."""
    return printable(
        render_page(form_of(state.register, state.register.snapshot(), number, board_model(state)))
    )


@router.post(
    "/tests/{number}/correction", openapi_extra=typed(TestAnswer, bodies(CorrectionQuery, rules=False))
)
def correct(state: Held, sent: Form, number: int) -> Response:
    """A new version of the test, whole, with the reason. The old one is kept."""
    data, query = data_in(sent), sent.query(CorrectionQuery)
    entry = judged(submissions([data], query)[0], state.rules)
    return _changed(state, number, lambda draft: draft.correct(number, entry, query.reason))


@router.post("/tests/{number}/withdrawal", openapi_extra=_taking(Withdrawal))
def withdraw(state: Held, sent: Form, number: int) -> Response:
    """Take a test that was never made out of the ledger. Its record is kept."""
    return _changed(state, number, lambda draft: draft.withdraw(number, sent.query(Withdrawal).reason))


@router.post("/tests/{number}/settlement", openapi_extra=_taking(Settling))
def settle(state: Held, sent: Form, number: int) -> Response:
    """Say which is right, where an imported test differs from the saved one."""
    query = sent.query(Settling)
    return _changed(state, number, lambda draft: draft.settle([number], query.right, query.reason))


@router.post("/tests/{number}/advance", openapi_extra=_taking(Driven))
def drive(state: Held, sent: Form, number: int) -> Response:
    """Record the advance after a test. ``metres`` are taken only for a face's latest test."""
    query = sent.query(Driven)
    if (query.metres is None) == (query.total is None):
        raise InputError(say('Give either "metres" or "total".'))
    record = Draft.drive if query.total is None else Draft.set_advance
    return _changed(
        state, number, lambda draft: record(draft, number, query.metres or query.total or 0, query.reason)
    )


def _changed(state: ServerState, number: int, change: Callable[[Draft], object]) -> Response:
    with state.register.changing() as draft:
        change(draft)
    return one_test(state, number)


def _sources(sent: Sent, *other_files: str) -> list[Any]:
    data = data_in(sent, *other_files)
    return sent.several or [data]


def _extended(entry: Struct, kind: type[Entry], **more: Any) -> Entry:
    return kind(**(structs.asdict(entry) | more))


def _lines(snapshot: Snapshot, board: Board) -> list[SavedLine]:
    return [
        _extended(
            entry,
            SavedLine,
            number=board.number(line),
            changed=board.changed(line),
            disputed=bool(snapshot.lineages[board.number(line)].rivals),
        )
        for line, entry in zip(board.ledger.lines, ledger_entry(board.ledger).tests, strict=True)
    ]


def _faces(state: ServerState | None, snapshot: Snapshot, board: Board) -> list[SavedFace]:
    """Without ``state`` there is no model's warning: it is worked out from saved files."""
    model, found = state and board_model(state), []
    for face, entry in zip(board.ledger.faces, ledger_entry(board.ledger).faces, strict=True):
        numbers = list(dict.fromkeys(map(board.number, face.lines)))
        more: dict[str, Any] = {
            "tests": numbers,
            "disputed": [n for n in numbers if snapshot.lineages[n].rivals],
        }
        if state and model:
            colour, reasons = state.register.warning(board.saved[face.last.test], face.last.test, model)
            more |= {"warning": colour, "warning_reasons": list(map(str, reasons))}
        found.append(_extended(entry, SavedFace, **more))
    return found
