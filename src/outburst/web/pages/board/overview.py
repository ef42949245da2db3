"""The board: every face as it stands, the gravest first."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from outburst.catalogue.spelling import fold
from outburst.report.ledger import gravest_first
from outburst.web.pages.board.example import add_simulated_faces
from outburst.web.pages.board.standings import TONES, is_closed, page, revision_of, standings_of
from outburst.web.state import Form, Held, ServerState
from outburst.workspace.database import now

MOST_FACES, CHANGES_A_PAGE = 200, 100
Skip = Annotated[int, Query(ge=0, le=10**9)]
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
    with state.book.changing() as change:
        if not change.result.ledger(simulated=True).faces:
            add_simulated_faces(change)
    return RedirectResponse("/simulated", 303)


@router.get("/board/revision")
def revision(state: Held) -> Response:
    return PlainTextResponse(revision_of(state, state.book.snapshot()))


@router.post("/board/model")
def choose_model(state: Held, sent: Form) -> Response:
    chosen = sent.take("model")
    state.models.choose(state.models.get(chosen).id if chosen else None)
    return RedirectResponse("/simulated" if sent.take("simulated") else "/", 303)


@router.get("/board/upgrade")
def changed_by_upgrade(request: Request, state: Held, skip: Skip = 0) -> Response:
    snapshot, changes = state.book.snapshot(), state.book.changed_by_upgrade()[::-1]
    shown = [
        (each, snapshot.lineage(each["test"]).latest.record) for each in changes[skip : skip + CHANGES_A_PAGE]
    ]
    return page(request, "upgrade", changes=shown, count=len(changes), skip=skip, step=CHANGES_A_PAGE)


def _board(request: Request, state: ServerState, simulated: bool, find: str) -> Response:
    """Only the mine can take a face off the board, by closing it."""
    snapshot = state.book.snapshot()
    ledger = snapshot.ledger(simulated)
    faces = gravest_first([face for face in ledger.faces if fold(find) in fold(face.name or "")])
    working, closed = [each for each in faces if not is_closed(each)], list(filter(is_closed, faces))
    # The revision comes first, so that an alarm between the two is not taken as shown.
    shown, warner = revision_of(state, snapshot), state.warner(simulated, snapshot)
    standings = standings_of(warner, snapshot, working[:MOST_FACES])
    return page(
        request,
        "board",
        ledger=ledger,
        example=simulated,
        standings=sorted(standings, key=lambda each: TONES.index(each.tone)),
        working=working,
        closed=closed[:MOST_FACES],
        more=len(working[MOST_FACES:]) + len(closed[MOST_FACES:]),
        upgraded=0 if simulated else len(state.book.changed_by_upgrade()),
        model=warner.model,
        find=find,
        shown_at=now()[:16].replace("T", " "),
        revision=shown,
    )
