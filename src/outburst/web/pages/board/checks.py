"""A regional check that is saved in the book: its form to sign, and its withdrawal."""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.errors import NotFoundError
from outburst.language import say
from outburst.report.html import render_fragment
from outburst.report.signing_form import regional_check_document
from outburst.web.pages.board.standings import page, revision_of
from outburst.web.state import Form, Held

router = APIRouter()


@router.get("/checks/{number}")
def saved_check(request: Request, state: Held, number: int) -> Response:
    snapshot = state.book.snapshot()
    if (lineage := snapshot.shelves["check"].get(number)) is None:
        raise NotFoundError(say("The book has no such record."))
    check = lineage.latest.record
    return page(
        request,
        "check",
        lineage=lineage,
        check=check,
        form=render_fragment(regional_check_document(check)) if lineage.in_force else None,
        example=check.simulated,
        revision=revision_of(state, snapshot),
    )


@router.post("/checks/{number}/withdraw")
def withdraw(state: Held, sent: Form, number: int) -> Response:
    with state.book.changing() as change:
        change.withdraw_check(number, sent.take("reason"))
    return RedirectResponse(f"/checks/{number}", 303)
