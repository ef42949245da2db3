"""The application: its routes, behind the guard."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from outburst import __version__
from outburst.errors import InputError
from outburst.language import current_language
from outburst.web import api, board_api, drafting, openapi, region_book
from outburst.web.guard import Guard
from outburst.web.pages import (
    board,
    example,
    face,
    face_setup,
    history,
    importing,
    live_sensors,
    models,
    region,
    region_history,
    reports,
    sensors,
    session,
    sheet,
    teaching,
    training,
)
from outburst.web.pages import workspace as workspace_page
from outburst.web.queries import refuse_unknown_options
from outburst.web.refusals import refusal
from outburst.web.sensor_feed import SensorFeed
from outburst.web.sessions import Sessions
from outburst.web.state import ServerState

_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(
    workspace: Path,
    token: str | None = None,
    rule_file: Path | None = None,
    sensor_folder: Path | None = None,
) -> FastAPI:
    """Requests that ask for no language get the current one."""
    feed = SensorFeed(sensor_folder, workspace, lambda: app.state.outburst.rules.sensors)
    # FastAPI's own documentation pages load their scripts from the network.
    app: FastAPI = FastAPI(
        title="outburst",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=feed.lifespan,
    )
    app.state.sensor_feed = feed
    app.state.outburst = ServerState.opened(workspace, token, rule_file)
    app.state.sessions = Sessions()
    app.include_router(api.router)
    app.include_router(board_api.router, dependencies=[Depends(refuse_unknown_options)])
    app.include_router(region_book.router, dependencies=[Depends(refuse_unknown_options)])
    for page in (
        face_setup,
        importing,
        board,
        face,
        sheet,
        region,
        region_history,
        reports,
        training,
        teaching,
        sensors,
        live_sensors,
        models,
        history,
        workspace_page,
        example,
        session,
        drafting,
    ):
        app.include_router(page.router, include_in_schema=False)
    app.add_api_route("/static/{name}", _static, include_in_schema=False)
    for kind in (InputError, HTTPException, MemoryError, ClientDisconnect, RequestValidationError, Exception):
        app.add_exception_handler(kind, refusal)
    app.add_middleware(Guard, language=current_language(), token=token, sessions=app.state.sessions)
    app.openapi = cache(lambda: openapi.description(app))  # type: ignore[method-assign]
    return app


async def _static(name: str) -> Response:
    if name not in _assets():
        raise HTTPException(404)
    # Windows takes media types from its registry, where that of JavaScript is often wrong.
    return Response(_assets()[name], media_type=_MEDIA_TYPES[name.rpartition(".")[2]])


@cache
def _assets() -> dict[str, bytes]:
    own = (files("outburst.web") / "static").iterdir()
    return {
        file.name: file.read_bytes() for file in [*own, files("outburst.report") / "templates" / "report.css"]
    }
