"""The page of reports, and each report as a page to print or as a workbook."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from starlette.requests import Request
from starlette.responses import Response

from outburst.report.day_analysis import day_document
from outburst.report.document import Document
from outburst.report.html import render_page
from outburst.report.outburst_cards import as_written, summary_document
from outburst.report.period import period_document
from outburst.report.workbook import document_xlsx
from outburst.web.rendering import download, printable, render
from outburst.web.state import Held
from outburst.workflows.period import Period
from outburst.workspace.cards import cards_in, outbursts_without_a_card

Ending = Literal["html", "xlsx"]
router = APIRouter(prefix="/reports")


def delivered(document: Document, ending: Ending, landscape: bool = True) -> Response:
    if ending == "html":
        return printable(render_page(document))
    return download(document_xlsx(document, landscape), f"{document.title}.xlsx")


@router.get("")
def page(request: Request, state: Held, simulated: bool = False) -> Response:
    book = state.book.snapshot()
    values = {
        "today": date.today(),
        "example": simulated,
        "is_empty": not book.ledger(simulated).faces,
        "has_example": bool(book.ledger(True).faces),
        "cards": cards_in(book, simulated)[::-1],
        "uncarded": outbursts_without_a_card(book, simulated),
        "as_written": as_written,
    }
    return render(request, "reports/page.html", 200, **values)


@router.get("/day.{ending}")
def day_analysis(state: Held, ending: Ending, day: date, simulated: bool = False) -> Response:
    return delivered(day_document(state.warner(simulated), day, simulated), ending)


@router.get("/period.{ending}")
def period_summary(state: Held, ending: Ending, first: date, last: date, simulated: bool = False) -> Response:
    ledger = state.book.snapshot().ledger(simulated)
    return delivered(period_document(ledger, Period(first, last), simulated), ending)


@router.get("/year.{ending}")
def yearly_summary(
    state: Held, ending: Ending, year: Annotated[int, Query(ge=1, le=9999)], simulated: bool = False
) -> Response:
    book, period = state.book.snapshot(), Period(date(year, 1, 1), date(year, 12, 31))
    cards = list(filter(period.holds, cards_in(book, simulated)))
    uncarded = sum(map(period.holds, outbursts_without_a_card(book, simulated)))
    return delivered(summary_document(year, cards, uncarded, simulated), ending)
