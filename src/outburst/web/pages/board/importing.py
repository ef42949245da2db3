"""Import workbooks: what they would add is shown first, and nothing is saved until the engineer says so."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.assessment.assess import apply_rules
from outburst.cycles.ledger import Ledger, keep_ledger
from outburst.cycles.progress import FaceState
from outburst.errors import InputError
from outburst.files import Upload
from outburst.findings import Finding
from outburst.library.keywords import SiteKeywords
from outburst.report.ledger import gravest_first
from outburst.web.drafting import Drafted, Opened
from outburst.web.pages.board.standings import page
from outburst.web.pages.columns import answered, as_shown
from outburst.web.register.drafts import Draft, Imported, Judged, judged
from outburst.web.register.submissions import submissions
from outburst.web.state import Held, ServerState

MOST_SHOWN = 30
router = APIRouter()


@dataclass(frozen=True)
class ImportPreview:
    """``faces`` are those that the files touch, as they would then stand."""

    files: list[Imported]
    faces: list[FaceState]
    account: Ledger

    @property
    def findings(self) -> list[Finding]:
        return [each for each in self.account.findings if each.kind != "questions"]

    def count(self, *outcomes: str) -> int:
        return sum(outcome in outcomes for file in self.files for outcome, _ in file.outcomes)


@router.get("/import")
def choose_files(request: Request, draft: Opened) -> Response:
    return page(request, "import", draft=draft)


@router.post("/import/preview")
def preview(request: Request, state: Held, sent: Drafted) -> Response:
    files = sent.uploads()
    found = answered(state, sent, SiteKeywords, files if files[1:] else files[0])
    problems, shown, account = found.problems, None, None
    try:
        if found.table is not None and not problems:
            shown = _preview(state, _judged(state, files, found.query))
        elif found.table is not None:
            account = apply_rules(found.table, found.query.site(state.rules))
    except InputError as error:
        problems = problems or [error.message]
    values = {"found": found, "problems": problems, "shown": shown, "most": MOST_SHOWN}
    return page(request, "import_preview", account=shown.account if shown else account, **values)


@router.post("/import/save")
def save(state: Held, sent: Drafted) -> Response:
    uploads = sent.uploads()
    files = _judged(
        state, uploads, as_shown(state, sent, SiteKeywords, uploads if uploads[1:] else uploads[0])
    )
    with state.register.changing() as draft:
        imported = [draft.take_in(file) for file in files]
    return RedirectResponse("/simulated" if all(each.simulated for each in imported) else "/", 303)


def _judged(state: ServerState, files: Sequence[Upload], keywords: SiteKeywords) -> list[Judged]:
    return [judged(each, state.rules) for each in submissions(files, keywords)]


def _preview(state: ServerState, files: Sequence[Judged]) -> ImportPreview:
    draft = state.register.draft()
    imported = [draft.take_in(file) for file in files]
    account = keep_ledger([], state.rules, [file.assessment for file in files])
    return ImportPreview(imported, _touched(draft, imported), account)


def _touched(draft: Draft, imported: Sequence[Imported]) -> list[FaceState]:
    places = (draft.result.place(number) for file in imported for _, number in file.outcomes)
    return gravest_first(list({id(place[1]): place[1] for place in places if place}.values()))
