"""One saved test: its form to sign, its versions, and what may still be said about it."""

from contextlib import suppress

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.errors import InputError
from outburst.report.html import render_fragment
from outburst.web.pages.board.faces import metres_in, revision_of
from outburst.web.pages.board.grids import EntryGrid, saved_grid
from outburst.web.pages.board.standings import board_model, page, standing_of
from outburst.web.register.drafts import Settlement
from outburst.web.register.signing import form_of
from outburst.web.rendering import download
from outburst.web.state import Form, Held, ServerState
from outburst.workspace.face_tests import SavedTest

MOST_VERSIONS = 6
router = APIRouter()


@router.get("/tests/{number}")
def saved_test(request: Request, state: Held, number: int, saved: bool = False) -> Response:
    shown, snapshot, model = revision_of(state), state.register.snapshot(), board_model(state)
    lineage, place = snapshot.lineage(number), snapshot.place(number)
    form = standing = line = None
    if place:
        board, face, at = place
        standing, line = standing_of(state, snapshot, board, face, model), face.lines[at]
        with suppress(InputError):  # The line's own reasons say that its file cannot be read.
            form = render_fragment(form_of(state.register, snapshot, number, model))
    listed = lineage.versions[-MOST_VERSIONS:] if lineage.versions[1:] or not form else []
    return page(
        request,
        "test",
        lineage=lineage,
        standing=standing,
        line=line,
        form=form,
        grids={each.number: _cells(state, each) for each in listed if each.standing != "withdrawn"},
        files=snapshot.contents.files,
        just_saved=saved,
        example=bool(lineage.latest.simulated),
        revision=shown,
    )


@router.get("/tests/{number}/source")
def source(state: Held, number: int) -> Response:
    snapshot = state.register.snapshot()
    snapshot.lineage(number)
    file = state.register.submission(snapshot.contents.tests[number].file)
    return download(file.content, file.name or f"test-{number}.json")


@router.post("/tests/{number}/withdraw")
def withdraw(state: Held, sent: Form, number: int) -> Response:
    with state.register.changing() as draft:
        draft.withdraw(number, sent.take("reason"))
    return RedirectResponse(f"/tests/{number}", 303)


@router.post("/tests/{number}/advance")
def set_advance(state: Held, sent: Form, number: int) -> Response:
    with state.register.changing() as draft:
        draft.set_advance(number, metres_in(sent.take("total")), sent.take("reason"))
    return RedirectResponse(f"/tests/{number}", 303)


@router.post("/tests/{number}/settle/{right}")
def settle(state: Held, sent: Form, number: int, right: Settlement) -> Response:
    with state.register.changing() as draft:
        draft.settle([number], right, sent.take("reason"))
    return RedirectResponse(f"/tests/{number}", 303)


@router.post("/faces/{number}/settle/{right}")
def settle_face(state: Held, sent: Form, number: int, right: Settlement) -> Response:
    """Only those that the page listed, and not one that has been imported since."""
    listed = sent.take("tests").split()
    with state.register.changing() as draft:
        board, face, _ = draft.result.place_or_refuse(number)
        numbers = dict.fromkeys(map(board.number, face.lines))
        draft.settle([each for each in numbers if str(each) in listed], right, sent.take("reason"))
    return RedirectResponse(f"/faces/{number}", 303)


def _cells(state: ServerState, version: SavedTest) -> EntryGrid | None:
    try:
        return saved_grid(*state.register.reread(version))
    except InputError:
        return None
