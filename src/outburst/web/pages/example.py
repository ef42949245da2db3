"""The simulated example: a face to look at, and sheets to start from."""

from functools import partial
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from outburst.files import Upload
from outburst.language import say
from outburst.report.sheets import csv_bytes
from outburst.web import tasks
from outburst.web.rendering import download
from outburst.web.state import Held
from outburst.workflows.demo import example_sheets
from outburst.workflows.predict import predict

router = APIRouter(prefix="/example")


@router.post("")
def prepare(state: Held, board: bool = False) -> Response:
    """The example's model is trained the first time that it is asked for, here or on its ``board``."""
    origin = "/simulated" if board else "/example"
    if state.models.example_id():
        return RedirectResponse(origin, 303)
    job = next((job for job in state.jobs.all() if job.example and job.status == "running"), None)
    if job is None:
        task = partial(tasks.example_training, Upload("past_records.csv", csv_bytes(example_sheets().past)))
        job = state.jobs.start(
            say("Training on the simulated example (the first time only)"), task, example=True
        )
    job.origin = origin
    return RedirectResponse(f"/jobs/{job.id}", 303)


@router.get("")
def face(state: Held) -> Response:
    """The face that the model finds hardest to call, since its map shows both sides."""
    if (model_id := state.models.example_id()) is None:
        return RedirectResponse("/face", 303)
    assessment = predict(state.models.get(model_id), example_sheets().new)
    table, signal = assessment.table, assessment.outlook and assessment.outlook.signal
    row = int(abs(signal.chance - 0.5).argmin()) if signal else 0
    form = {f"reading.{column.key}": column.text[row] for column in table.columns if column.kind == "number"}
    form |= {"model": model_id, "label": table.column("face").text[row], "simulated": "true"}
    return RedirectResponse(f"/face?{urlencode(form)}", 303)


@router.get("/{name}.csv")
def sheet(name: Literal["past_records", "new_faces"]) -> Response:
    sheets = example_sheets()
    return download(csv_bytes(sheets.past if name == "past_records" else sheets.new), f"{name}.csv")
