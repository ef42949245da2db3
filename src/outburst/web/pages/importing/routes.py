"""The import page, its preview, and the confirmation of what was saved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from msgspec import structs
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.errors import InputError, NotFoundError
from outburst.language import say
from outburst.library.keywords import SiteKeywords
from outburst.report import cycle_wording
from outburst.web.drafting import Drafted, DraftForm, Opened
from outburst.web.pages.board.standings import revision_of
from outburst.web.pages.columns import Understanding, answered
from outburst.web.pages.face_setup.declared import declared_faces
from outburst.web.pages.importing import names
from outburst.web.pages.importing.intake import take_in
from outburst.web.pages.importing.outcome import SavedImport, touched_faces
from outburst.web.pages.teaching import teaching_card
from outburst.web.rendering import render
from outburst.web.state import Held, ServerState
from outburst.workflows.ledger import findings_in
from outburst.workspace.importing import Submission, submissions

MOST_SHOWN = 30
# These go into the book with the reader's name. They are no options for reading the files.
_FOR_THE_BOOK = ("read", "happened", "reader", "later", names.FIELD)
router = APIRouter()


@router.get("/import")
def choose_files(request: Request, state: Held, draft: Opened) -> Response:
    return _render(request, "page", draft=draft, revision=revision_of(state, state.book.snapshot()))


@router.post("/import/preview")
def preview(request: Request, state: Held, sent: Drafted) -> Response:
    found = _understood(state, sent)
    problems, shown = found.problems, {"intake": None}
    try:
        if not problems:
            shown = _tried(state, sent, _read(state, sent, found.query))
    except InputError as error:
        problems = [error.message]
    teaching = None if sent.uploads()[1:] else teaching_card(state, sent, "/import", found.table)
    return _render(request, "preview", found=found, problems=problems, teaching=teaching, **shown)


def _tried(state: ServerState, sent: DraftForm, files: Sequence[Submission]) -> dict[str, Any]:
    change = state.book.trial()
    intake = take_in(change, files, sent.draft)
    return {
        "intake": intake,
        "book": change.result,
        "faces": touched_faces(change.result, intake.numbers, change.before),
        "declared": list(declared_faces(change.before)),
        "saves": bool(change.saved.versions),
        "findings": findings_in([each.assessment for each in files]),
    }


@router.post("/import/save")
def save(state: Held, sent: Drafted) -> Response:
    query = _understood(state, sent).query
    sent.confirm_shown(query)
    files = _read(state, sent, query)
    with state.book.changing(sent.draft.get("reader")) as change:
        intake = take_in(change, files, sent.draft)
        if intake.waits_for_names:
            raise InputError(say("Say first which face each new name is."))
        if intake.lacks_a_reader:
            raise InputError(say("Type the name of whoever read the words. It is printed on the form."))
    if not change.saved.versions:
        return RedirectResponse(f"/import?draft={sent.draft.id}", 303)
    return RedirectResponse(f"/import/saved?change={change.saved.stamp.number}", 303)


@router.get("/import/saved")
def confirmation(request: Request, state: Held, change: int) -> Response:
    book = state.book.snapshot()
    saved = SavedImport.of(book, change)
    if not saved.versions:
        raise NotFoundError(say("The book has no such record."))
    faces = touched_faces(book, saved.numbers)
    return _render(request, "saved", saved=saved, faces=faces, revision=revision_of(state, book))


def _understood(state: ServerState, sent: DraftForm) -> Understanding[SiteKeywords]:
    """What was confirmed on Check a sheet has no reader's name, so only its standing text counts here."""
    for name in [each for each in sent.fields if each.startswith(_FOR_THE_BOOK)]:
        del sent.fields[name]
    files = sent.uploads()
    found = answered(state, sent, SiteKeywords, files if files[1:] else files[0])
    return replace(found, query=structs.replace(found.query, read=()))


def _read(state: ServerState, sent: DraftForm, query: SiteKeywords) -> list[Submission]:
    files = submissions(sent.uploads(), query, state.book.snapshot().rules)
    if not any(each.entries for each in files):
        raise InputError(say("No test or advance was found. If the sheet has any, teach its form."))
    return files


def _render(request: Request, template: str, **values: Any) -> Response:
    return render(request, f"importing/{template}.html", cycle=cycle_wording, most=MOST_SHOWN, **values)
