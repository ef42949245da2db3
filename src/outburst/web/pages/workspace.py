"""The workspace itself: the answers that it keeps, and its backup and restore."""

from typing import get_args

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.catalogue.spelling import fold
from outburst.web.rendering import download, render
from outburst.web.state import Form, Held
from outburst.workspace import backups
from outburst.workspace.answers import AnswerKind

router = APIRouter(prefix="/workspace")


@router.get("")
def page(request: Request, state: Held, replaced: str = "") -> Response:
    """After a restore, ``replaced`` names the backup of what was there before."""
    kept = {each.name for each in state.database.path.parent.glob("before-restore-*.zip")}
    return render(request, "workspace.html", replaced=replaced if replaced in kept else None)


@router.post("/forget")
def forget_all(state: Held) -> Response:
    state.answers.forget_all()
    state.drafts.take_back(lambda choice: choice[0] in get_args(AnswerKind))
    return RedirectResponse("/workspace", 303)


@router.post("/forget/read")
def forget_text(state: Held, sent: Form) -> Response:
    state.answers.forget_read([str(sent.fields.get("key", ""))])
    return RedirectResponse("/workspace", 303)


@router.post("/forget/{kind}")
def forget(state: Held, sent: Form, kind: AnswerKind) -> Response:
    """A unit goes with its column's meaning."""
    subject = sent.take("subject")
    kinds: list[AnswerKind] = ["map", "unit"] if kind == "map" else [kind]
    for each in kinds:
        state.answers.forget(each, [subject])
    state.drafts.take_back(
        lambda choice: choice[0] in kinds and fold(choice[1].rpartition("=")[0]) == fold(subject)
    )
    return RedirectResponse("/workspace", 303)


@router.get("/backup")
def backup(state: Held) -> Response:
    file = backups.backup(state.database)
    return download(file.content, file.name)


@router.post("/restore")
def restore(request: Request, state: Held, sent: Form) -> Response:
    replaced = backups.restore(state.database, sent.file())
    request.app.state.outburst = state.reopened()
    # A reload must not send the backup again.
    return RedirectResponse(f"/workspace?replaced={replaced}", 303)
