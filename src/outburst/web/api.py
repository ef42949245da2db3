"""The HTTP API. Each answer is the JSON of the command of the same name."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from outburst import __version__
from outburst.assessment.assess import Assessment
from outburst.assessment.entries import ENTRIES_AT_ONCE, json_pieces
from outburst.errors import InputError
from outburst.language import say, speaking
from outburst.library.keywords import SiteKeywords
from outburst.library.watch import WatchKeywords
from outburst.model import load_model
from outburst.regions.entries import region_json
from outburst.rules import Rulebook, load_rules
from outburst.web.openapi import (
    AssessmentAnswer,
    Health,
    KeptModel,
    KeptModels,
    ModelUpload,
    RegionAnswer,
    RowAnswer,
    WatchAnswer,
    bodies,
    typed,
)
from outburst.web.queries import ExplainQuery, PredictQuery, RegionQuery, Sent, receive
from outburst.web.rendering import as_json, download
from outburst.web.state import Form, Held, ServerState, state_of
from outburst.workflows.check import check
from outburst.workflows.explain import explain
from outburst.workflows.predict import predict
from outburst.workflows.watch import watch

# A few rows take less time than handing them to a thread would.
SMALL_BYTES = 2048
WithModel = TypeVar("WithModel", bound=PredictQuery)
router = APIRouter(prefix="/api")


@router.post("/predict", openapi_extra=typed(AssessmentAnswer, bodies(PredictQuery)))
async def predict_rows(request: Request) -> Response:
    """A model's forecast for each row, with the statutory verdict and the warning."""
    return await _answer(request, lambda state, sent: _streamed(_predicted(state, sent, PredictQuery)[0]))


@router.post("/check", openapi_extra=typed(AssessmentAnswer, bodies(SiteKeywords)))
async def check_rows(request: Request) -> Response:
    """The statutory verdict for each row. Needs no model."""
    return await _answer(request, _checked)


@router.post("/explain", openapi_extra=typed(RowAnswer, bodies(ExplainQuery)))
async def explain_row(request: Request) -> Response:
    """One row's contributions, similar past cases and drainage target; by default, the gravest row's."""
    return await _answer(request, _explained, slow=True)


@router.post("/region", openapi_extra=typed(RegionAnswer, bodies(RegionQuery, "events")))
async def conclude_region(request: Request) -> Response:
    """Each unit of a regional prediction or effect check. The file "events" is the register of outbursts."""
    return await _answer(request, _concluded, slow=True)


@router.post("/watch", openapi_extra=typed(WatchAnswer, bodies(WatchKeywords)))
async def watch_export(request: Request) -> Response:
    """A monitoring export replayed: its events, each sensor's state, and what is not watched."""
    return await _answer(request, _watched, slow=True)


@router.get("/health", openapi_extra=typed(Health))
async def health(request: Request) -> Response:
    """The program's version, and the rules in force."""
    return as_json({"status": "ok", "version": __version__, "rules": state_of(request).rules.to_json()})


@router.get("/sensors", openapi_extra=typed(dict[str, Any]))
def list_sensors(request: Request, state: Held) -> Response:
    """The followed "folder", any "problem" in reading it, and how each of the "sensors" stands now."""
    feed = request.app.state.sensor_feed
    return as_json(
        {
            "folder": str(feed.folder) if feed.folder else None,
            "problem": str(feed.problem) if feed.problem else None,
            "files_to_read": feed.unread,
            "questions": [question.to_json() for question in list(feed.questions)],
            "sensors": [standing.to_json() for standing in state.sensors.standings()],
        }
    )


@router.get("/models", openapi_extra=typed(KeptModels))
def list_models(state: Held) -> Response:
    """The models in the workspace, the newest first."""
    return as_json({"models": state.models.entries()})


@router.post(
    "/models", status_code=201, openapi_extra=typed(KeptModel, {"multipart/form-data": ModelUpload}, 201)
)
def add_model(state: Held, sent: Form) -> Response:
    """Check a model file and keep it. Sending it again lists it again, under any new ``name``."""
    _refuse_other_files(sent)
    file = sent.file()
    return as_json(
        state.models.keep(load_model(file), sent.take("name"), unnamed=file.name.removesuffix(".json")), 201
    )


@router.get("/models/{model_id}", openapi_extra=typed(dict[str, Any]))
def get_model(state: Held, model_id: str) -> Response:
    """The model file, which the command line reads too."""
    model = state.models.get(model_id)
    return download(model.content, f"{state.models.entry(model.id)['name']}.json")


async def _answer(
    request: Request, work: Callable[[ServerState, Sent], Response], slow: bool = False
) -> Response:
    state, sent = state_of(request), await receive(request)

    def answer() -> Response:
        with speaking(request.scope["language"]):
            return work(state, sent)

    length, model = request.headers.get("content-length", ""), sent.fields.get("model")
    small = not sent.files and length.isdecimal() and int(length) <= SMALL_BYTES
    if small and not slow and (model is None or state.models.at_hand(str(model))):
        return answer()
    return await run_in_threadpool(answer)


def _checked(state: ServerState, sent: Sent) -> Response:
    data, query = data_in(sent, "rules"), sent.query(SiteKeywords)
    return _streamed(check(data, query.reading(), query.site(_rules(state, sent))))


def _concluded(state: ServerState, sent: Sent) -> Response:
    data, query = data_in(sent, "rules", "events"), sent.query(RegionQuery)
    model = state.models.get(query.model) if query.model else None
    return as_json(region_json(query.conclude(data, sent.files.get("events"), model, _rules(state, sent))))


def _watched(state: ServerState, sent: Sent) -> Response:
    data, query = data_in(sent, "rules"), sent.query(WatchKeywords)
    return as_json(watch(data, query.watching(_rules(state, sent)), query.reading()).to_json())


def _explained(state: ServerState, sent: Sent) -> Response:
    assessment, query = _predicted(state, sent, ExplainQuery)
    return as_json(explain(assessment, query.row).to_json())


def _predicted(state: ServerState, sent: Sent, kind: type[WithModel]) -> tuple[Assessment, WithModel]:
    data, query = data_in(sent, "rules", "model"), sent.query(kind)
    if bool(query.model) == ("model" in sent.files):
        raise InputError(say('Give "model" once: the id of a model in the workspace, or a model file.'))
    model = state.chosen_model(query) or load_model(sent.file("model"))
    site = query.site(_rules(state, sent))
    return predict(model, data, query.reading(), site, query.alarm_at, query.size_classes), query


def _streamed(assessment: Assessment) -> Response:
    """A long answer is sent while it is still being encoded."""
    pieces = json_pieces(assessment)
    if len(assessment.table) > ENTRIES_AT_ONCE:
        return StreamingResponse(pieces, media_type="application/json")
    return Response("".join(pieces), media_type="application/json")


def data_in(sent: Sent, *other_files: str) -> Any:
    _refuse_other_files(sent, *other_files)
    if ((rows := sent.rows()) is not None) == ("file" in sent.files):
        raise InputError(say('Send either a file in the form field "file", or JSON with "rows".'))
    return sent.files.get("file", rows)


def _refuse_other_files(sent: Sent, *taken: str) -> None:
    if strange := sorted(set(sent.files) - {"file", *taken}):
        raise InputError(say('"{name}" is not a file that this request takes.', name=strange[0]))


def _rules(state: ServerState, sent: Sent) -> Rulebook:
    return load_rules(sent.files["rules"]) if "rules" in sent.files else state.rules
