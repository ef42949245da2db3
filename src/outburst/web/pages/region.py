"""A regional check, from a sheet of points and any register of outbursts."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from starlette.requests import Request
from starlette.responses import Response

from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.files import Upload
from outburst.importers.regional_checks import faces_named, unknown_faces
from outburst.language import in_lines, shown_in
from outburst.reading.grid import excerpt
from outburst.records.regional_checks import RegionalCheck
from outburst.regions.assumptions import choice_names
from outburst.regions.conclusion import ConcludedRegion
from outburst.regions.entries import region_json
from outburst.regions.options import OPTIONS
from outburst.report.cycle_wording import OWED
from outburst.report.document import Document
from outburst.report.html import render_fragment, render_page
from outburst.report.region import region_document
from outburst.report.region_dxf import dxf_bytes
from outburst.report.sheets import csv_bytes
from outburst.rules.verdicts import VERDICTS
from outburst.web.drafting import Drafted, DraftForm, Opened
from outburst.web.pages.columns import answered, on_your_word, reading_panel
from outburst.web.pages.history import save
from outburst.web.pages.region_history import as_one_file
from outburst.web.pages.register_columns import register_columns
from outburst.web.queries import RegionQuery
from outburst.web.region_book import conclude_with_the_book, save_units
from outburst.web.rendering import download, printable, render
from outburst.web.state import Held, ServerState
from outburst.workflows.demo import region_sheets
from outburst.workspace.history import SavedRegion

MOST_CHECKS = 50
router = APIRouter(prefix="/region")


@dataclass(frozen=True)
class SentRegion:
    region: ConcludedRegion
    file: Upload
    register: Upload | None
    query: RegionQuery
    note: str

    def document(self) -> Document:
        return on_your_word(region_document(self.region), self.query)


def _take_stretches(sent: DraftForm) -> None:
    """The box has a stretch on each line. The face ends at an equals sign, or else at the first space."""
    for line in filter(None, map(plain, sent.take("stretches").splitlines())):
        sent.add([("covers", line if "=" in line else line.replace(" ", "=", 1))])


def concluded(state: Held, sent: Drafted) -> SentRegion:
    _take_stretches(sent)
    note, model = sent.take("note"), state.model_in(sent)
    file, register = sent.file(), sent.files.get("events")
    found = answered(state, sent, RegionQuery, file, model)
    sent.confirm_shown(found.query)
    if found.table is None or found.problems:
        raise InputError(in_lines(found.problems))
    region = conclude_with_the_book(state, found.query, found.table, register, model)
    return SentRegion(region, file, register, found.query, note)


Concluded = Annotated[SentRegion, Depends(concluded)]


@router.get("")
def page(request: Request, state: Held, draft: Opened) -> Response:
    values = {"columns": register_columns(state, draft, "events"), "checks": _in_the_book(state)}
    return render(
        request, "region.html", 200, draft=draft, options=OPTIONS, choice_names=choice_names, **values
    )


def _in_the_book(state: ServerState) -> list[tuple[RegionalCheck, list[str]]]:
    """The latest checks, each with the names in it that are no face's."""
    book = state.book.snapshot()
    checks = [check for simulated in (False, True) for check in book.in_force("check", simulated)]
    latest = sorted(checks, key=lambda check: -check.number)[:MOST_CHECKS]
    return [(check, unknown_faces(check, book.ledger(check.simulated))) for check in latest]


@router.post("/result")
def result(request: Request, state: Held, sent: Drafted) -> Response:
    sent.take("note")
    _take_stretches(sent)
    model = state.model_in(sent)
    found = answered(state, sent, RegionQuery, sent.file(), model)
    problems, shown, account = found.problems, None, None
    if found.table is not None and not problems:
        try:
            region = conclude_with_the_book(state, found.query, found.table, sent.files.get("events"), model)
            shown = render_fragment(on_your_word(region_document(region), found.query))
            account = region.points
        except InputError as error:
            problems = [error.message]
    to_read = reading_panel(state, sent, account)
    # With no model named, the rows offer no explanation.
    values = {"found": found, "problems": problems, "shown": shown, "to_read": to_read, "model": None}
    return render(request, "parts/sheet_result.html", 200, teaching=None, **values)


@router.post("/dxf")
def drawing(sent: Concluded) -> Response:
    return download(dxf_bytes(sent.region), f"{sent.file.name.rsplit('.', 1)[0]}.dxf")


@router.post("/report")
def report(sent: Concluded) -> Response:
    return printable(render_page(sent.document()))


@router.post("/save")
def save_to_history(request: Request, sent: Concluded) -> Response:
    region = sent.region
    units = list(dict.fromkeys(unit.name for unit in region.units if unit.name))
    faces = [stretch.face for unit in region.units for stretch in unit.stretches]
    with shown_in(None):
        result = region_json(region)
    kept = SavedRegion(
        verdict=VERDICTS[max(unit.verdict for unit in region.units)],
        result=result,
        names=units + faces,
        has_register=sent.register is not None,
        drawing=dxf_bytes(region) if region.plan.seams else None,
    )
    label = " · ".join(filter(None, [excerpt(", ".join(units), 120), sent.file.name]))
    inputs = as_one_file(sent.file, sent.register)
    return save(request, region.points, inputs, sent.query, sent.document(), label, sent.note, kept)


@router.post("/book")
def save_to_the_book(request: Request, state: Held, sent: Concluded) -> Response:
    """The report and its files go to the history, as the evidence for the book's record."""
    saved = save_units(state, sent.region)
    save_to_history(request, sent)
    book = state.book.snapshot()
    checks = [book.shelves["check"][number].latest.record for number in saved.numbers]
    ledger = book.ledger(sent.region.points.simulated)
    named = {name: faces for check in checks for name, faces in faces_named(check, ledger).items()}
    values = {
        "faces": list(dict.fromkeys(face for faces in named.values() for face in faces)),
        "strangers": [name for name, faces in named.items() if not faces],
        "checks": _in_the_book(state),
    }
    return render(request, "parts/region_saved.html", 200, saved=saved, owed=OWED, **values)


@router.get("/{name}.csv")
def example(name: Literal["region_points", "region_outbursts"]) -> Response:
    return download(csv_bytes(region_sheets()[f"{name}.csv"]), f"{name}.csv")
