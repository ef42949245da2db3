"""The workspace's models: what each earned, and taking them in and out."""

from dataclasses import replace

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.assessment.behaviour import ExplainedOutput, behaviour_of
from outburst.model import load_model
from outburst.report.document import Document
from outburst.report.html import render_fragment, render_page
from outburst.report.training import model_document
from outburst.web.rendering import printable, render
from outburst.web.state import Form, Held, ServerState

router = APIRouter(prefix="/models")


@router.get("")
def page(request: Request) -> Response:
    return render(request, "models.html")


@router.post("")
def upload(state: Held, sent: Form) -> Response:
    file = sent.file()
    model = load_model(file)
    again = "?again=true" if state.models.holds(model.id) else ""
    state.models.keep(model, sent.take("name"), unnamed=file.name.removesuffix(".json"))
    return RedirectResponse(f"/models/{model.id}{again}", 303)


@router.get("/{model_id}")
def card(request: Request, state: Held, model_id: str, again: bool = False) -> Response:
    shown, entry = render_fragment(_report(state, model_id)), state.models.entry(model_id)
    listed = entry in state.models.entries()
    return render(request, "model.html", entry=entry, shown=shown, listed=listed, again=again)


@router.get("/{model_id}/report")
def report(state: Held, model_id: str) -> Response:
    return printable(render_page(_report(state, model_id)))


@router.post("/{model_id}/name")
def rename(state: Held, sent: Form, model_id: str) -> Response:
    model = state.models.get(model_id)
    state.models.rename(model.id, sent.take("name"))
    return RedirectResponse("/models" if sent.take("on_list") else f"/models/{model.id}", 303)


@router.post("/{model_id}/retire")
def retire(state: Held, model_id: str) -> Response:
    state.models.set_listed(state.models.get(model_id).id, False)
    return RedirectResponse("/models", 303)


@router.post("/{model_id}/restore")
def restore(state: Held, model_id: str) -> Response:
    state.models.set_listed(state.models.get(model_id).id, True)
    return RedirectResponse("/models", 303)


def _report(state: ServerState, model_id: str) -> Document:
    model = state.models.get(model_id)
    document = model_document(model, behaviour_of(ExplainedOutput(model), state.rules), model.card.notes)
    return replace(document, title=state.models.entry(model_id)["name"])
