"""A regional check, from a sheet of points and any register of outbursts."""

from dataclasses import dataclass
from io import BytesIO
from typing import Annotated, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Depends
from starlette.requests import Request
from starlette.responses import Response

from outburst.errors import InputError
from outburst.files import Upload
from outburst.regions.conclusion import ConcludedRegion
from outburst.regions.entries import region_json
from outburst.report.document import Document
from outburst.report.html import render_fragment, render_page
from outburst.report.region import region_document
from outburst.report.region_dxf import dxf_bytes
from outburst.report.sheets import csv_bytes
from outburst.rules.circumstances import CIRCUMSTANCES
from outburst.rules.verdicts import VERDICTS
from outburst.web.drafting import Drafted, Opened
from outburst.web.pages.columns import answered, as_shown, on_your_word
from outburst.web.pages.history import save
from outburst.web.queries import RegionQuery
from outburst.web.rendering import download, printable, render
from outburst.web.state import Held
from outburst.workflows.demo import region_sheets

router = APIRouter(prefix="/region")


@dataclass(frozen=True)
class SentRegion:
    check: ConcludedRegion
    file: Upload
    events: Upload | None
    query: RegionQuery
    note: str

    def document(self) -> Document:
        return on_your_word(region_document(self.check), self.query)

    def inputs(self) -> Upload:
        """The verdict rests on both files, so a record keeps both."""
        if self.events is None:
            return self.file
        with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr(f"points/{self.file.name}", self.file.content)
            archive.writestr(f"events/{self.events.name}", self.events.content)
        return Upload(f"{self.file.name}.zip", buffer.getvalue())


def concluded(state: Held, sent: Drafted) -> SentRegion:
    note, file, events, model = sent.take("note"), sent.file(), sent.files.get("events"), state.model_in(sent)
    query = as_shown(state, sent, RegionQuery, file, model)
    return SentRegion(query.conclude(file, events, model, state.rules), file, events, query, note)


Concluded = Annotated[SentRegion, Depends(concluded)]


@router.get("")
def page(request: Request, draft: Opened) -> Response:
    layouts = [(state.value, state.wording) for state in CIRCUMSTANCES["layout"].states if state.value]
    return render(request, "region.html", layouts=layouts, draft=draft)


@router.post("/result")
def result(request: Request, state: Held, sent: Drafted) -> Response:
    sent.take("note")
    model = state.model_in(sent)
    found = answered(state, sent, RegionQuery, sent.file(), model)
    problems, shown, account = found.problems, None, None
    if found.table is not None and not problems:
        try:
            check = found.query.conclude(found.table, sent.files.get("events"), model, state.rules)
            shown, account = render_fragment(on_your_word(region_document(check), found.query)), check.points
        except InputError as error:
            problems = [error.message]
    # With no model named, the rows offer no explanation.
    values = {"found": found, "problems": problems, "shown": shown, "account": account, "model": None}
    return render(request, "parts/sheet_result.html", 200, **values)


@router.post("/dxf")
def drawing(region: Concluded) -> Response:
    return download(dxf_bytes(region.check), f"{region.file.name.rsplit('.', 1)[0]}.dxf")


@router.post("/report")
def report(region: Concluded) -> Response:
    return printable(render_page(region.document()))


@router.post("/save")
def save_region(request: Request, region: Concluded) -> Response:
    check, label = region.check, region.file.name
    overall = VERDICTS[max(unit.verdict for unit in check.units)], region_json(check)
    return save(
        request, check.points, region.inputs(), region.query, region.document(), label, region.note, overall
    )


@router.get("/{name}.csv")
def example(name: Literal["region_points", "region_outbursts"]) -> Response:
    return download(csv_bytes(region_sheets()[f"{name}.csv"]), f"{name}.csv")
