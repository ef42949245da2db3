"""Check or predict a sheet."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends
from starlette.requests import Request
from starlette.responses import Response

from outburst.assessment.assess import Assessment, apply_rules
from outburst.errors import InputError
from outburst.files import Upload
from outburst.report.assessing import assessment_document
from outburst.report.document import Document
from outburst.report.explaining import explanation_document, full_document
from outburst.report.html import render_fragment, render_page
from outburst.report.results import result_figures, result_frame, result_tones
from outburst.report.sheets import xlsx_bytes
from outburst.web.drafting import Drafted, Opened
from outburst.web.pages.columns import Understanding, answered, as_shown, on_your_word, reading_panel
from outburst.web.pages.history import save
from outburst.web.pages.teaching import teaching_card
from outburst.web.queries import PredictQuery
from outburst.web.rendering import download, printable, render
from outburst.web.state import Held, ServerState
from outburst.workflows.explain import explain, explain_gravest

router = APIRouter()


@dataclass(frozen=True)
class Sheet:
    assessment: Assessment
    file: Upload
    query: PredictQuery
    note: str

    def document(self) -> Document:
        return on_your_word(full_document(self.assessment, explain_gravest(self.assessment)), self.query)


def assessed(state: Held, sent: Drafted) -> Sheet:
    note, file, model = sent.take("note"), sent.file(), state.model_in(sent)
    query = as_shown(state, sent, PredictQuery, file, model)
    return Sheet(state.assess(file, model, query), file, query, note)


Assessed = Annotated[Sheet, Depends(assessed)]


@router.get("/sheet")
def page(request: Request, draft: Opened) -> Response:
    return render(request, "sheet.html", draft=draft)


@router.post("/sheet/result")
def result(request: Request, state: Held, sent: Drafted) -> Response:
    sent.take("note")
    model = state.model_in(sent)
    found = answered(state, sent, PredictQuery, sent.file(), model)
    problems, shown, assessment = found.problems, None, None
    if found.table is not None and not problems:
        try:
            assessment = state.assess(found.table, model, found.query)
            shown = render_fragment(on_your_word(assessment_document(assessment), found.query))
        except InputError as error:
            problems = [error.message]
    to_read = reading_panel(state, sent, assessment or _other_questions(state, found))
    values = {"found": found, "problems": problems, "shown": shown, "to_read": to_read, "model": model}
    teaching = teaching_card(state, sent, "/sheet", found.table)
    return render(request, "parts/sheet_result.html", 200, teaching=teaching, **values)


def _other_questions(state: ServerState, found: Understanding[PredictQuery]) -> Assessment | None:
    """A sheet that is refused for one column is still asked everything else."""
    try:
        model = state.chosen_model(found.query)
        return None if found.table is None else apply_rules(found.table, found.query.site(state.rules), model)
    except InputError:
        return None


@router.post("/sheet/xlsx")
def workbook(sheet: Assessed) -> Response:
    found = sheet.assessment
    content = xlsx_bytes(result_frame(found), result_tones(found), result_figures(found))
    return download(content, f"{sheet.file.name.rsplit('.', 1)[0]}-outburst.xlsx")


@router.post("/sheet/report")
def report(sheet: Assessed) -> Response:
    return printable(render_page(sheet.document()))


@router.post("/sheet/explain")
def explanation(state: Held, sent: Drafted, row: int | None = None) -> Response:
    sent.take("row")
    sheet = assessed(state, sent)
    document = explanation_document(explain(sheet.assessment, row))
    return printable(render_page(on_your_word(document, sheet.query)))


@router.post("/sheet/save")
def save_sheet(request: Request, sheet: Assessed) -> Response:
    document = sheet.document()
    return save(request, sheet.assessment, sheet.file, sheet.query, document, sheet.file.name, sheet.note)
