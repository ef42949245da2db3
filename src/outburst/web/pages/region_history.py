"""A regional check in the history: what is kept of it, and how it reopens as a draft."""

import json
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from outburst.errors import NotFoundError
from outburst.files import Upload
from outburst.language import say
from outburst.web.rendering import download
from outburst.web.state import Held
from outburst.workspace.page_drafts import Choice, PageDraft

# The form's field for the file in each folder of the archive.
_FIELDS = {"points": "file", "events": "events"}
router = APIRouter(prefix="/region/saved")


def as_one_file(points: Upload, register: Upload | None) -> Upload:
    """The verdict rests on both files, so a record keeps both."""
    if register is None:
        return points
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(f"points/{points.name}", points.content)
        archive.writestr(f"events/{register.name}", register.content)
    return Upload(f"{points.name}.zip", buffer.getvalue())


@router.post("/{number}")
def reopen(state: Held, number: int) -> Response:
    """It is concluded afresh, under today's rules and register. The saved report stays as it was."""
    record, region = state.history.get(number), state.history.region(number)
    files = [("file", Upload(record["input_name"], record["input"]))]
    if region["has_register"]:
        with ZipFile(BytesIO(record["input"])) as archive:
            parts = [(path.partition("/"), archive.read(path)) for path in archive.namelist()]
        files = [(_FIELDS[folder], Upload(name, content)) for (folder, _, name), content in parts]
    draft = state.drafts.start(PageDraft(choices=tuple(_choices(json.loads(record["options"])))), files)
    return RedirectResponse(f"/region?draft={draft.id}", 303)


@router.get("/{number}/dxf")
def saved_drawing(state: Held, number: int) -> Response:
    if (drawing := state.history.region(number)["drawing"]) is None:
        raise NotFoundError(say("There is no plan without the points' X and Y."))
    return download(drawing, f"record-{number}.dxf")


def _choices(options: dict[str, Any]) -> Iterator[Choice]:
    """The options as the form would have sent them."""
    for name, value in options.items():
        if name == "covers":
            yield "stretches", "\n".join(f"{face}={ends}" for face, ends in value.items())
        elif isinstance(value, dict):
            yield from ((name, f"{subject}={answer}") for subject, answer in value.items())
        elif isinstance(value, list):
            yield from ((name, each) for each in value)
        else:
            yield name, value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
