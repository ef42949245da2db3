"""The simulated example: a face to look at, and sheets to start from."""

from functools import partial
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from outburst.files import Upload
from outburst.language import say
from outburst.reading import read_records
from outburst.report.sheets import csv_bytes
from outburst.web import tasks
from outburst.web.rendering import download
from outburst.web.state import Held
from outburst.workflows.demo import example_sheets

router = APIRouter(prefix="/example")


@router.post("")
def prepare(state: Held) -> Response:
    """The example's model is trained the first time that it is asked for."""
    if state.models.example_id():
        return RedirectResponse("/example", 303)
    job = next((job for job in state.jobs.all() if job.example and job.status == "running"), None)
    if job is None:
        task = partial(tasks.example_training, Upload("past_records.csv", csv_bytes(example_sheets().past)))
        job = state.jobs.start(
            say("Training on the simulated example (the first time only)"), task, example=True
        )
    return RedirectResponse(f"/jobs/{job.id}", 303)


@router.get("")
def face(state: Held) -> Response:
    table = read_records(example_sheets().new.head(1))
    form = {f"reading.{column.key}": column.text[0] for column in table.columns if column.kind == "number"}
    form |= {
        "model": state.models.example_id() or "",
        "label": table.column("face").text[0],
        "simulated": "true",
    }
    return RedirectResponse(f"/?{urlencode(form)}", 303)


@router.get("/{name}.csv")
def sheet(name: Literal["past_records", "new_faces"]) -> Response:
    sheets = example_sheets()
    return download(csv_bytes(sheets.past if name == "past_records" else sheets.new), f"{name}.csv")
