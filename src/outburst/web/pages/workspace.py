"""The workspace itself: the answers that it keeps, and its backup and restore."""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.web.rendering import download, render
from outburst.web.state import Form, Held
from outburst.workspace import backups
from outburst.workspace.answers import AnswerKind

router = APIRouter(prefix="/workspace")


@router.get("")
def page(request: Request) -> Response:
    return render(request, "workspace.html", replaced=None)


@router.post("/forget")
def forget_all(state: Held) -> Response:
    state.answers.forget_all()
    return RedirectResponse("/workspace", 303)


@router.post("/forget/{kind}")
def forget(state: Held, sent: Form, kind: AnswerKind) -> Response:
    """A unit goes with its column's meaning."""
    subject = sent.take("subject")
    state.answers.forget(kind, [subject])
    if kind == "map":
        state.answers.forget("unit", [subject])
    return RedirectResponse("/workspace", 303)


@router.get("/backup")
def backup(state: Held) -> Response:
    file = backups.backup(state.database)
    return download(file.content, file.name)


@router.post("/restore")
def restore(request: Request, state: Held, sent: Form) -> Response:
    replaced = backups.restore(state.database, sent.file())
    request.app.state.outburst = state.reopened()
    return render(request, "workspace.html", replaced=replaced)
