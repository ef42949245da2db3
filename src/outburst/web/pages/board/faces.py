"""The board of faces, and one face's page."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from outburst.catalogue.spelling import fold, plain
from outburst.errors import InputError
from outburst.language import say
from outburst.report.document import Document
from outburst.report.html import render_fragment
from outburst.report.ledger import strip_figure
from outburst.web.pages.board.example import add_simulated_faces
from outburst.web.pages.board.standings import active_and_idle, board_model, by_tone, page, standing_of
from outburst.web.rendering import render
from outburst.web.state import Form, Held, ServerState
from outburst.workspace.database import now

MOST_FACES, TESTS_A_PAGE = 200, 50
router = APIRouter()


@router.get("/")
def real_board(request: Request, state: Held, find: str = "") -> Response:
    # In version 0.1 this was the address of Assess a face, which kept its values in the query.
    if request.query_params.keys() - {"lang", "find"}:
        return RedirectResponse(f"/face?{request.url.query}", 307)
    return _board(request, state, False, find)


@router.get("/simulated")
def example_board(request: Request, state: Held, find: str = "") -> Response:
    return _board(request, state, True, find)


@router.post("/simulated")
def add_example(state: Held) -> Response:
    with state.register.changing() as draft:
        if not draft.result.board(simulated=True).saved:
            add_simulated_faces(draft)
    return RedirectResponse("/simulated", 303)


@router.get("/board/revision")
def revision(state: Held) -> Response:
    return PlainTextResponse(revision_of(state))


@router.post("/board/model")
def choose_model(state: Held, sent: Form) -> Response:
    chosen = sent.take("model")
    state.register.store.choose_model(state.models.get(chosen).id if chosen else None)
    return RedirectResponse("/simulated" if sent.take("simulated") else "/", 303)


@router.get("/faces/{number}")
def face_page(
    request: Request, state: Held, number: int, skip: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Response:
    shown, snapshot = revision_of(state), state.register.snapshot()
    board, face, _ = snapshot.place_or_refuse(number)
    lines = face.lines[::-1][skip : skip + TESTS_A_PAGE]
    values: dict[str, object] = {
        "lines": lines,
        "skip": skip,
        "step": TESTS_A_PAGE,
        "lineages": snapshot.lineages,
    }
    values["withdrawn"] = snapshot.withdrawn_from(face, board)
    standing = standing_of(state, snapshot, board, face, board_model(state))
    example = bool(snapshot.lineage(number).latest.simulated)
    return page(request, "face", standing=standing, board=board, example=example, revision=shown, **values)


@router.get("/faces/{number}/chart")
def chart(request: Request, state: Held, number: int) -> Response:
    face = state.register.snapshot().place_or_refuse(number)[1]
    shown = render_fragment(Document("", [strip_figure(face)], []))
    return render(request, "parts/part.html", id="chart", shown=shown)


@router.post("/faces/{number}/advance")
def drive(state: Held, sent: Form, number: int) -> Response:
    with state.register.changing() as draft:
        draft.drive(number, metres_in(sent.take("metres")), sent.take("note"))
    return RedirectResponse(f"/faces/{number}", 303)


def revision_of(state: ServerState) -> str:
    """A page that shows a face's state is out of date once this changes."""
    return f"{state.register.store.revision()} {state.register.store.model_id()} {state.register.opened_at}"


def metres_in(typed: str) -> float:
    try:
        return float(plain(typed).replace("。", ".").removesuffix("m").removesuffix("米"))
    except ValueError:
        raise InputError(say("Give the advance as a number of metres, such as 2.4.")) from None


def _board(request: Request, state: ServerState, simulated: bool, find: str) -> Response:
    shown, snapshot, model = revision_of(state), state.register.snapshot(), board_model(state)
    board = snapshot.board(simulated)
    faces = [face for face in board.ledger.faces if fold(find) in fold(face.name or "")]
    active, idle = active_and_idle(faces)
    standings = [standing_of(state, snapshot, board, face, model) for face in active[:MOST_FACES]]
    return page(
        request,
        "board",
        board=board,
        example=simulated,
        standings=by_tone(standings),
        active=active,
        idle=idle[:MOST_FACES],
        more=len(active[MOST_FACES:]) + len(idle[MOST_FACES:]),
        model=model,
        find=find,
        shown_at=now()[:16].replace("T", " "),
        revision=shown,
    )
