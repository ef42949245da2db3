"""A monitoring export, replayed and drawn with its limits and events."""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response

from outburst.errors import InputError
from outburst.report.html import render_fragment, render_page
from outburst.report.watching import watch_document
from outburst.series.limits import PLACES
from outburst.web.pages.columns import sheets_of
from outburst.web.queries import ReadQuery, Sent
from outburst.web.rendering import printable, render
from outburst.web.state import Form
from outburst.workflows.watch import Watch, WatchOptions, watch

router = APIRouter(prefix="/sensors")


class WatchQuery(ReadQuery, kw_only=True):
    columns: tuple[str, ...] = ()
    place: str = "face"
    interval: float | None = None
    day_first: bool | None = None


@router.get("")
def page(request: Request) -> Response:
    return render(request, "sensors.html", places=PLACES)


@router.post("/result")
def result(request: Request, sent: Form) -> Response:
    values = {"sheets": sheets_of(sent.file()), "sheet": sent.fields.get("sheet")}
    try:
        replay = _replayed(sent)
    except InputError as error:
        return render(request, "parts/sensor_result.html", shown=None, problem=error.message, **values)
    names = [] if "columns" in sent.fields else list(replay.export.channels)
    return render(
        request,
        "parts/sensor_result.html",
        shown=render_fragment(watch_document(replay)),
        names=names,
        **values,
    )


@router.post("/report")
def report(sent: Form) -> Response:
    return printable(render_page(watch_document(_replayed(sent))))


def _replayed(sent: Sent) -> Watch:
    query = sent.query(WatchQuery)
    options = WatchOptions(query.columns, query.place, query.interval, day_first=query.day_first)
    return watch(sent.file(), options, query.reading())
