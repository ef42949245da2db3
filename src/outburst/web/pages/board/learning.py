"""Learning from the book: training on it, and whether the board's model has drifted from it."""

from functools import partial

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.assessment.site import Site
from outburst.language import current_language, say
from outburst.warning.outcomes import outcomes_of
from outburst.web import tasks
from outburst.web.rendering import download, render
from outburst.web.state import Form, Held
from outburst.workflows.learn import about_the_book, book_sheet, drift_of, lesson_of

router = APIRouter(prefix="/learn")


@router.get("")
def page(request: Request, state: Held, simulated: bool = False) -> Response:
    warner = state.warner(simulated)
    outcomes = outcomes_of(warner)
    state.jobs.prepare(tasks.warm_up)
    values = {"notes": about_the_book(outcomes), "rows": len(outcomes.rows), "model": warner.model}
    return render(request, "warning/learn.html", 200, example=simulated, **values)


@router.post("")
def start(state: Held, sent: Form, simulated: bool = False) -> Response:
    lesson = lesson_of(state.warner(simulated), sent.take("stage") == "residual", sent.files.get("file"))
    task = partial(tasks.learning, lesson, Site(state.rules), current_language())
    job = state.jobs.start(say("Training on the book"), task)
    job.origin = f"/learn?simulated={str(simulated).lower()}"
    return RedirectResponse(f"/jobs/{job.id}", 303)


@router.post("/records")
def records(state: Held, sent: Form, simulated: bool = False) -> Response:
    sheet = book_sheet(outcomes_of(state.warner(simulated)), residual=sent.take("stage") == "residual")
    return download(sheet.content, sheet.name)


@router.get("/drift")
def drift(request: Request, state: Held, simulated: bool = False, whole: bool = False) -> Response:
    """Asked for after its page, since it takes longer. Unless the ``whole`` is wanted, only drift is told."""
    warner = state.warner(simulated)
    found = warner.model and drift_of(warner.model, warner)
    return render(request, "warning/drift.html", drift=found, whole=whole, example=simulated)
