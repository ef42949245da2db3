"""Saved assessments: saving, searching and exporting them."""

import json
import sqlite3
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import polars as pl
from fastapi import APIRouter, Query
from starlette.requests import Request
from starlette.responses import Response

from outburst.assessment.assess import Assessment
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import current_language, say
from outburst.library.keywords import SiteKeywords
from outburst.report.document import Document, Paragraph
from outburst.report.html import opening_in, render_page
from outburst.report.sheets import csv_bytes, xlsx_bytes
from outburst.report.wording import VERDICTS, WARNINGS
from outburst.web.rendering import download, printable, render
from outburst.web.state import Held, state_of
from outburst.workspace.database import now
from outburst.workspace.history import SavedRegion

PAGE, LONGEST_NOTE = 50, 2000
router = APIRouter()
_EXPORTED = {
    "number": say("No."),
    "saved_at": say("Saved"),
    "label": say("Face or file"),
    "days": say("Date of the tests"),
    "row_count": say("Rows"),
    "warning": say("Warning"),
    "verdict": say("Verdict"),
    "readings": say("As entered"),
    "set_aside": say("What was set aside"),
    "alarm_at": say("Alarm threshold"),
    "note": say("Note"),
    "model_id": say("Model"),
    "rule_edition": say("Rules"),
    "simulated": say("Simulated"),
    "options": say("Options"),
    "input_sha256": "SHA-256",
}


def save(
    request: Request,
    assessment: Assessment,
    source: Upload,
    query: SiteKeywords,
    document: Document,
    label: str,
    note: str,
    region: SavedRegion | None = None,
) -> Response:
    if max(len(label), len(note)) > LONGEST_NOTE:
        raise InputError(say("A name or note may have {limit} characters at most.", limit=LONGEST_NOTE))
    query = msgspec.structs.replace(
        query, read=tuple(dict.fromkeys(each.key for each in assessment.confirmed)) if query.read else ()
    )
    options = {name: value for name, value in msgspec.structs.asdict(query).items() if _stated(query, name)}
    time = now()
    stamp = Paragraph(say("Saved {time}. {note}", time=time.replace("T", " "), note=note), "note")
    report = render_page(replace(document, conclusion=[stamp, *document.conclusion]))
    number = state_of(request).history.add(assessment, source, options, report, label, note, time, region)
    return render(request, "parts/saved.html", number=number)


def _stated(query: SiteKeywords, name: str) -> bool:
    return name not in ("lang", "row") and getattr(query, name) != getattr(type(query)(), name)


def _listed(record: sqlite3.Row) -> dict[str, Any]:
    """In the current language, where the record has both."""
    worded = json.loads(record["summary"] or "{}").get(current_language(), {"set_aside": ""})
    alarm_at = json.loads(record["options"]).get("alarm_at") if record["model_id"] else None
    return dict(record) | {"days": ""} | worded | {"alarm_at": alarm_at}


@router.get("/history")
def page(
    request: Request,
    state: Held,
    q: str = "",
    verdict: str = "",
    before: Annotated[int, Query(ge=0, le=10**15)] = 0,
) -> Response:
    records = list(map(_listed, state.history.search(q, verdict, before, PAGE + 1)))
    return render(
        request, "history.html", records=records[:PAGE], more=len(records) > PAGE, q=q, verdict=verdict
    )


@router.get("/history.csv")
@router.get("/history.xlsx")
def export(request: Request, state: Held, q: str = "", verdict: str = "") -> Response:
    records = list(map(_listed, state.history.search(q, verdict)))
    columns = {
        str(title): [_worded(name, record[name]) for record in records] for name, title in _EXPORTED.items()
    }
    frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    if request.scope["path"].endswith(".csv"):
        return download(csv_bytes(frame), "history.csv")
    tones = [record["warning"] or VERDICTS[record["verdict"]].tone for record in records]
    return download(xlsx_bytes(frame, tones), "history.xlsx")


def _worded(name: str, cell: str | int | None) -> str | None:
    if cell is None:
        return None
    if name in ("warning", "verdict"):
        return str((WARNINGS | VERDICTS)[str(cell)].text)
    return str((say("yes") if cell else say("no")) if name == "simulated" else cell)


@router.get("/history/{number}")
def saved_report(state: Held, number: int) -> Response:
    return printable(opening_in(current_language(), state.history.get(number)["report"]))


@router.get("/history/{number}/input")
def saved_input(state: Held, number: int) -> Response:
    record = state.history.get(number)
    return download(record["input"], record["input_name"])


@router.get("/history/{number}/result")
def saved_result(state: Held, number: int) -> Response:
    return download(state.history.get(number)["result"].encode(), f"record-{number}.json")
