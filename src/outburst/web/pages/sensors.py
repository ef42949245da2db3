"""A monitoring export, replayed and drawn with its limits and events."""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response

from outburst.errors import InputError
from outburst.language import say
from outburst.library.boxes import listed
from outburst.library.keywords import ReadKeywords
from outburst.library.watch import WatchKeywords
from outburst.report.html import render_fragment, render_page
from outburst.report.watching import watch_document
from outburst.sensors.exports.names import UNIT_SIZES
from outburst.web.controls import SENSOR_MEANINGS
from outburst.web.drafting import Drafted, Opened
from outburst.web.pages.columns import sheets_of, understand
from outburst.web.queries import Sent
from outburst.web.rendering import printable, render
from outburst.web.state import Held, ServerState
from outburst.workflows.watch import Watch, watch

MOST_LISTED = 300
router = APIRouter(prefix="/sensors")


@router.get("")
def page(request: Request, draft: Opened) -> Response:
    return render(request, "sensors.html", draft=draft)


@router.post("/result")
def result(request: Request, state: Held, sent: Drafted) -> Response:
    file, query = sent.file(), _query(sent)
    shown, problem, replay, names = None, None, None, []
    try:
        replay = _replayed(state, sent, query)
        document, account = watch_document(replay), replay.export.account
        shown = render_fragment(document)
        names = [*account.unknown, *replay.export.channels, *account.set_aside, *account.other]
    except InputError as error:
        problem = error.message
    if problem:
        table = understand(file, ReadKeywords(sheet=query.sheet, encoding=query.encoding)).table
        names = [column.header for column in table.columns] if table else []
    # Whatever was chosen keeps its row, so that a choice which is refused can be undone.
    placed = [each.rpartition("=")[0] for each in sent.draft.getlist("place")]
    return render(
        request,
        "parts/sensor_result.html",
        sheets=sheets_of(file),
        query=query,
        shown=shown,
        problem=problem,
        replay=replay,
        names=list(dict.fromkeys([*names[:MOST_LISTED], *query.map, *query.unit, *placed])),
        meanings=SENSOR_MEANINGS.items(),
        places=state.rules.sensors.limits,
        units=[(unit, say("fraction") if unit == "fraction" else unit) for unit in UNIT_SIZES],
    )


@router.post("/report")
def report(state: Held, sent: Drafted) -> Response:
    return printable(render_page(watch_document(_replayed(state, sent, _query(sent)))))


def _query(sent: Sent) -> WatchKeywords:
    """The page's boxes take several names between commas."""
    sent.fields["column"] = listed(sent.take("sensors"))
    sent.fields["good_status"] = listed(",".join(sent.fields.pop("good_status", ())))
    return sent.query(WatchKeywords)


def _replayed(state: ServerState, sent: Sent, query: WatchKeywords) -> Watch:
    return watch(sent.file(), query.watching(state.rules), query.reading())
