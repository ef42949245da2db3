"""One saved record: a test's form to sign, its versions, and what may still be said about it."""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.errors import NotFoundError
from outburst.importers.grid import grid_of
from outburst.language import say
from outburst.records.entries import Advance, Drilling
from outburst.report.html import render_fragment
from outburst.report.signing_form import warning_remark
from outburst.web.pages.board import grids
from outburst.web.pages.board.faces import metres_in
from outburst.web.pages.board.standings import page, revision_of, standing_of
from outburst.web.rendering import download
from outburst.web.state import Form, Held
from outburst.workspace.changes import Settlement
from outburst.workspace.signing import form_of_test

MOST_VERSIONS = 6
router = APIRouter()


@router.get("/tests/{number}")
def saved_test(request: Request, state: Held, number: int, saved: bool = False) -> Response:
    snapshot = state.book.snapshot()
    lineage, place = snapshot.lineage(number), snapshot.place(number)
    record, form = lineage.latest.record, None
    face = next(
        (each for each in snapshot.ledger(record.simulated).faces if lineage.number in each.numbers), None
    )
    if place:
        warner = state.warner(lineage.latest.record.simulated, snapshot)
        remarks = [warning_remark(warner.colour_of_test(*place), warner.model.id)] if warner.model else []
        form = render_fragment(form_of_test(state.book, number, remarks))
    listed = lineage.versions[-MOST_VERSIONS:] if lineage.versions[1:] or not form else []
    return page(
        request,
        "test",
        snapshot=snapshot,
        lineage=lineage,
        is_test=isinstance(record, Drilling),
        reported=record.metres if isinstance(record, Advance) else None,
        standing=face and standing_of(state, snapshot, face),
        form=form,
        shown={each.version: grid_of(each.record) for each in listed if each.standing != "withdrawn"},
        grids=grids,
        just_saved=saved,
        example=record.simulated,
        revision=revision_of(state, snapshot),
    )


@router.get("/tests/{number}/source")
def source(state: Held, number: int) -> Response:
    """``number`` is that of one version."""
    version = state.book.snapshot().entry_versions.get(number)
    if version is None or version.file is None:
        raise NotFoundError(say("The book has no such record."))
    file = state.book.evidence(version.file)
    return download(file.content, file.name or f"test-{number}.json")


@router.post("/tests/{number}/withdraw")
def withdraw(state: Held, sent: Form, number: int) -> Response:
    with state.book.changing() as change:
        change.withdraw(number, sent.take("reason"), grids.version_seen(sent))
    return RedirectResponse(f"/tests/{number}", 303)


@router.post("/tests/{number}/advance")
def set_advance(state: Held, sent: Form, number: int) -> Response:
    with state.book.changing() as change:
        change.set_advance(number, metres_in(sent.take("total")), sent.take("reason"))
    return RedirectResponse(f"/tests/{number}", 303)


@router.post("/tests/{number}/settle/{right}")
def settle(state: Held, sent: Form, number: int, right: Settlement) -> Response:
    with state.book.changing() as change:
        change.settle([number], right, sent.take("reason"))
    return RedirectResponse(f"/tests/{number}", 303)
