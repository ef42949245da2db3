"""The HTTP API of the daily cycle: the ledger of files that are sent, and the workspace's own book."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from datetime import date
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter
from msgspec import Meta, Struct
from starlette.responses import Response

from outburst.cycles.lines import FaceState
from outburst.cycles.matching import Outcome
from outburst.cycles.to_read import code_for, left_to_read
from outburst.errors import ConflictError, InputError, NotFoundError
from outburst.importers.regional_checks import saved_regional_checks
from outburst.language import say
from outburst.library.keywords import AlarmKeywords, SiteKeywords
from outburst.model import load_model
from outburst.records.entries import Entry
from outburst.records.faces import Face
from outburst.records.passages import ToRead
from outburst.report.html import render_page
from outburst.report.ledger_sheet import DECISION_TONES, tests_frame
from outburst.report.sheets import xlsx_bytes
from outburst.report.signing_form import warning_remark
from outburst.rules import load_rules
from outburst.rules.design import FaceDesign
from outburst.web.api import data_in
from outburst.web.book_json import (
    SavedFace,
    SavedFaces,
    SavedLedger,
    TestAnswer,
    answer_about,
    saved_faces,
    saved_lines,
)
from outburst.web.openapi import bodies, typed
from outburst.web.queries import Sent
from outburst.web.rendering import as_json, download, printable
from outburst.web.state import Form, FormOfFiles, Held, ServerState
from outburst.workflows.ledger import ledger
from outburst.workflows.ledger_json import LedgerEntry, ledger_entry
from outburst.workspace.changes import Change, Settlement
from outburst.workspace.importing import Submission, submissions
from outburst.workspace.signing import form_of_test, issued_form

Metres = Annotated[float, Meta(ge=0)]
Name = Annotated[str, Meta(max_length=100, description="Who gives this. It is kept with the record.")]
Seen = Annotated[int | None, Meta(description="The version that you saw. A later one refuses the change.")]
router = APIRouter(prefix="/api")


class LedgerQuery(AlarmKeywords, kw_only=True):
    model: str | None = None


class ImportQuery(SiteKeywords, kw_only=True):
    separate: Annotated[bool, Meta(description="A test that differs from a saved one is another test.")] = (
        False
    )
    dry_run: Annotated[bool, Meta(description="Answer as if, and save nothing.")] = False
    by: Name = ""


class CorrectionQuery(SiteKeywords, kw_only=True):
    reason: str = ""
    version: Seen = None
    by: Name = ""


class Withdrawal(Struct, forbid_unknown_fields=True):
    reason: str
    version: Seen = None
    by: Name = ""


class Settling(Struct, forbid_unknown_fields=True):
    right: Settlement
    reason: str
    by: Name = ""


class Driven(Struct, forbid_unknown_fields=True):
    """Either the ``metres`` to add, or the ``total`` since the test. A lower total needs its ``reason``.

    Metres that come twice with one ``id`` count once.
    """

    metres: Metres | None = None
    total: Metres | None = None
    reason: str = ""
    id: str = ""
    by: Name = ""


class Reading(Struct, forbid_unknown_fields=True):
    """``read`` is the code of the face's ``to_read``. An alarming text is ``harmless`` or ``happened``."""

    read: str
    harmless: tuple[str, ...] = ()
    happened: tuple[str, ...] = ()
    by: Name = ""


class SetUp(Struct, forbid_unknown_fields=True):
    """``face`` has the keys of ``[[faces]]`` in a rule file. With a ``number``, it amends that set-up."""

    face: FaceDesign
    number: int = 0
    holds_from: date | None = None
    closed: bool = False
    reason: str = ""
    version: Seen = None
    by: Name = ""


class ImportedTest(Struct):
    outcome: Outcome
    number: int


class ImportedFile(Struct):
    file: str
    simulated: bool
    tests: list[ImportedTest]
    no_longer_in_file: list[int]
    to_read: ToRead | None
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


@router.post("/ledger", openapi_extra=typed(LedgerEntry, bodies(LedgerQuery, "region")))
def ledger_of_files(state: Held, sent: FormOfFiles) -> Response:
    """Each test's decision and allowed advance, and each face's state. Nothing is saved.

    The file "region" is the JSON of a regional check.
    """
    data, query = _sources(sent, "rules", "model", "region"), sent.query(LedgerQuery)
    if query.model and "model" in sent.files:
        raise InputError(say('Give "model" once: the id of a model in the workspace, or a model file.'))
    model = state.models.get(query.model) if query.model else None
    model = load_model(sent.files["model"]) if "model" in sent.files else model
    site = query.site(load_rules(sent.files["rules"]) if "rules" in sent.files else state.rules)
    checks = saved_regional_checks(sent.files["region"], site.rules) if "region" in sent.files else ()
    return as_json(ledger_entry(ledger(data, query.reading(), site, model, query.alarm_at, checks)))


@router.get("/faces", openapi_extra=typed(SavedFaces))
def faces(state: Held, simulated: bool = False) -> Response:
    """The board: each face of the workspace as it stands."""
    warner = state.warner(simulated)
    found = warner.ledger
    return as_json(SavedFaces(saved_faces(found.faces, warner), simulated, found.rules.to_json()))


@router.post("/faces", openapi_extra=typed(SavedFaces, {"application/json": SetUp}))
def set_up(state: Held, sent: Form) -> Response:
    """Declare a face, or amend its set-up from a day on."""
    query = sent.query(SetUp)
    face = Face(design=query.face, holds_from=query.holds_from, closed=query.closed, number=query.number)
    with state.book.changing(query.by) as change:
        change.declare(face, query.reason, query.version)
    return faces(state)


@router.post("/tests/{number}/reading", openapi_extra=_taking(Reading))
def answer_words(state: Held, sent: Form, number: int) -> Response:
    """Say that the words which hold this test's face have been read."""
    query = sent.query(Reading)
    with state.book.changing(query.by) as change:
        unread = change.result.face_of(number).unread
        if code_for(unread) != query.read:
            raise ConflictError(say("This code is not that of the face's words. Ask for the face again."))
        harmless = []
        for entry, passage in [(one, each) for one in unread for each in one.unread]:
            if passage.text in query.happened:
                change.record_happening(entry.number, passage, query.by)
            elif passage.text in query.harmless or not passage.alarming:
                harmless.append((entry.number, passage))
        change.confirm(harmless, query.by)
    return one_test(state, number)


@router.get("/tests", openapi_extra=typed(SavedLedger))
def tests(state: Held, simulated: bool = False) -> Response:
    """The workspace's ledger."""
    snapshot = state.book.snapshot()
    found = snapshot.ledger(simulated)
    standing = saved_faces(found.faces, state.warner(simulated, snapshot))
    return as_json(
        SavedLedger(standing, simulated, found.rules.to_json(), saved_lines(snapshot, found.lines))
    )


@router.get("/tests.xlsx", **_giving("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"))
def workbook(state: Held, simulated: bool = False, face: int | None = None) -> Response:
    """The workspace's ledger as a sheet; with ``face``, the number of one of its tests, that face's alone."""
    snapshot = state.book.snapshot()
    chosen = snapshot.ledger(simulated).faces if face is None else [snapshot.place_or_refuse(face)[0]]
    lines = [line for each in chosen for line in each.lines]
    if not lines:
        raise NotFoundError(say("The workspace has no tests yet."))
    saved = saved_lines(snapshot, lines)
    reasons = [snapshot.lineage(each.number).latest.reason for each in saved]
    frame = tests_frame(saved, lines).with_columns(
        pl.Series(str(say("Test number")), [each.number for each in saved]),
        pl.Series(str(say("Form number")), [each.form and each.form.number for each in saved], pl.Int64),
        pl.Series(
            str(say("Decision changed")),
            [str(say("yes")) if each.changed else None for each in saved],
            pl.String,
        ),
        pl.Series(str(say("Reason for the correction")), reasons),
        *([pl.lit(str(say("simulated"))).alias(str(say("data")))] if lines[0].test.simulated else []),
    )
    return download(
        xlsx_bytes(frame, [DECISION_TONES[line.decision] for line in lines]), f"{say('ledger')}.xlsx"
    )


@router.post("/tests", openapi_extra=typed(ImportAnswer, bodies(ImportQuery, rules=False)))
def import_tests(state: Held, sent: FormOfFiles) -> Response:
    """Save the tests of files or rows. One that is already saved is not added again."""
    data, query = _sources(sent), sent.query(ImportQuery)
    files = submissions(data, query, state.book.snapshot().rules)
    with nullcontext(state.book.trial()) if query.dry_run else state.book.changing(query.by) as change:
        answers = _take_in(change, files, query)
    numbers = {test.number for each in answers for test in each.tests}
    touched = []
    for simulated in {each.simulated for each in answers}:
        warner = state.warner(simulated, change.result)
        touched += saved_faces([face for face in warner.ledger.faces if _has_any(face, numbers)], warner)
    return as_json(ImportAnswer(answers, touched, not query.dry_run))


def _take_in(change: Change, files: Sequence[Submission], query: ImportQuery) -> list[ImportedFile]:
    """The files' words have the code that ``ledger`` gives them, whatever the book has already confirmed."""
    imported = [change.take_in(file.entries, file.evidence, query.separate) for file in files]
    code = code_for(entry for file in files for entry in file.entries if entry.passages)

    def counted(outcomes: Sequence[tuple[Outcome, int]]) -> list[Entry]:
        numbers = (number for outcome, number in outcomes if outcome != "superseded")
        return [entry for number in numbers for entry in change.result.counted(number)]

    if code in query.site().read:
        shown = {each.text for file in files for entry in file.entries for each in entry.passages}
        saved = [entry for each in imported for entry in counted(each.outcomes)]
        plain = ((entry.number, each) for entry in saved for each in entry.unread if not each.alarming)
        change.confirm((pair for pair in plain if pair[1].text in shown), query.by)
    return [
        ImportedFile(
            file.assessment.table.source,
            file.assessment.table.simulated,
            [ImportedTest(*outcome) for outcome in each.outcomes],
            each.dropped,
            left_to_read(counted(each.outcomes), code),
            [question.to_json() for question in file.assessment.questions],
        )
        for each, file in zip(imported, files, strict=True)
    ]


def _has_any(face: FaceState, numbers: set[int]) -> bool:
    return not numbers.isdisjoint(face.numbers)


@router.get("/tests/{number}", openapi_extra=typed(TestAnswer))
def one_test(state: Held, number: int) -> Response:
    """A test with its versions and forms, and its face as it stands."""
    snapshot = state.book.snapshot()
    warner = state.warner(snapshot.lineage(number).latest.record.simulated, snapshot)
    return as_json(answer_about(snapshot, number, warner))


@router.get("/tests/{number}/form", **_giving("text/html"))
def form(state: Held, number: int) -> Response:
    """The form to sign, as one page that needs no other file."""
    snapshot = state.book.snapshot()
    face, at = snapshot.place_or_refuse(number)
    warner = state.warner(face.lines[at].test.simulated, snapshot)
    remarks = [warning_remark(warner.colour_of_test(face, at), warner.model.id)] if warner.model else []
    return printable(render_page(form_of_test(state.book, number, remarks)))


@router.get("/forms/{number}", **_giving("text/html"))
def form_as_issued(state: Held, number: int) -> Response:
    """Any form that was ever issued, by its own number."""
    return printable(render_page(issued_form(state.book, number)))


@router.post(
    "/tests/{number}/correction", openapi_extra=typed(TestAnswer, bodies(CorrectionQuery, rules=False))
)
def correct(state: Held, sent: Form, number: int) -> Response:
    """A new version of the test, whole, with the reason. The old one is kept."""
    data, query = data_in(sent), sent.query(CorrectionQuery)
    ((_, entries, evidence),) = submissions([data], query, state.book.snapshot().rules)
    if len(entries) != 1:
        raise InputError(say("Give one test here. These rows hold {count}.", count=len(entries)))
    return _changed(
        state,
        number,
        query.by,
        lambda change: change.correct(number, entries[0], query.reason, query.version, evidence),
    )


@router.post("/tests/{number}/withdrawal", openapi_extra=_taking(Withdrawal))
def withdraw(state: Held, sent: Form, number: int) -> Response:
    """Take a test that was never made out of the ledger. Its record is kept."""
    query = sent.query(Withdrawal)
    return _changed(
        state, number, query.by, lambda change: change.withdraw(number, query.reason, query.version)
    )


@router.post("/tests/{number}/settlement", openapi_extra=_taking(Settling))
def settle(state: Held, sent: Form, number: int) -> Response:
    """Say which is right, where an imported test differs from the saved one."""
    query = sent.query(Settling)
    return _changed(
        state, number, query.by, lambda change: change.settle([number], query.right, query.reason)
    )


@router.post("/tests/{number}/advance", openapi_extra=_taking(Driven))
def drive(state: Held, sent: Form, number: int) -> Response:
    """Record the advance after a test. ``metres`` are taken only for a face's latest test."""
    query = sent.query(Driven)

    def record(change: Change) -> None:
        if query.metres is not None and query.total is None:
            change.drive(number, query.metres, query.reason, query.id)
        elif query.total is not None and query.metres is None:
            change.set_advance(number, query.total, query.reason)
        else:
            raise InputError(say('Give either "metres" or "total".'))

    return _changed(state, number, query.by, record)


def _changed(state: ServerState, number: int, by: str, make: Callable[[Change], object]) -> Response:
    with state.book.changing(by) as change:
        make(change)
    return one_test(state, number)


def _sources(sent: Sent, *other_files: str) -> list[Any]:
    data = data_in(sent, *other_files)
    return sent.several or [data]
