"""The page on which a form is taught, and the workspace's list of layouts."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.catalogue.spelling import plain
from outburst.errors import InputError
from outburst.language import say
from outburst.reading.forms.fitting import fit
from outburst.reading.forms.layouts import MOST_MARKS, CellName, Mark, RangeName, Words, area_of, load_layout
from outburst.reading.forms.teaching import NOTHING, Selection, taught
from outburst.web.drafting import EXPIRED
from outburst.web.pages.teaching.lesson import Lesson
from outburst.web.pages.teaching.meanings import CHOICES, GROUPS
from outburst.web.pages.teaching.picture import picture_of
from outburst.web.pages.teaching.preview import preview_of
from outburst.web.refusals import RefusalError
from outburst.web.rendering import download, render
from outburst.web.state import Form, Held
from outburst.workspace.page_drafts import PageDraft

router = APIRouter()
Count = Annotated[int, Meta(ge=0, le=10**6)]


class Step(Struct, forbid_unknown_fields=True):
    """``meaning`` is said of ``cells``, or of the ``span`` of the text at the ``cursor`` and its like."""

    draft: str
    action: Literal["mark", "undo", "clear", "sheet"] = "mark"
    meaning: str = NOTHING
    cells: Annotated[tuple[RangeName, ...], Meta(max_length=MOST_MARKS)] = ()
    cursor: CellName = "A1"
    span: tuple[Count, Count] | None = None
    depths: Words = ""
    sheet: Count = 0


@router.get("/teach/start")
def start(state: Held, draft: str, page: str) -> Response:
    """The lesson gets a copy of the files, so that the page it came from stays as it was."""
    if (source := state.drafts.get(draft)) is None or not source.files_in("file"):
        raise RefusalError(404, EXPIRED)
    page = page if re.fullmatch(r"(/[a-z]+)+", page) else "/sheet"
    choices = (("back", f"{page}?draft={source.id}"), ("encoding", source.get("encoding")))
    files = [(field, file) for field, file in state.drafts.contents(source) if field == "file"]
    lesson = Lesson(state, state.drafts.start(PageDraft(choices=choices), files))
    names = [grid.origin.sheet for grid in lesson.grids]
    if source.get("sheet") in names:
        lesson.after([], names.index(source.get("sheet")))
    return RedirectResponse(f"/teach?draft={lesson.draft.id}", 303)


@router.get("/teach")
def page(request: Request, state: Held, draft: str = "") -> Response:
    return render(request, "teaching/page.html", 200, groups=GROUPS, **_shown(Lesson.opened(state, draft)))


@router.post("/teach/step")
def step(request: Request, state: Held, sent: Form) -> Response:
    asked = sent.query(Step)
    lesson = Lesson.opened(state, asked.draft)
    if asked.action == "sheet":
        lesson = lesson.after([], asked.sheet)
    elif asked.action == "undo":
        lesson = lesson.after(lesson.steps[:-1])
    else:
        lesson = lesson.with_marks(_marked(lesson, asked) if asked.action == "mark" else ())
    return render(request, "teaching/step.html", 200, **_shown(lesson))


def _marked(lesson: Lesson, asked: Step) -> tuple[Mark, ...]:
    if not asked.cells:
        raise InputError(say("Select some cells first."))
    depths = tuple(
        float(depth) for depth in re.findall(r"\d{1,2}(?:\.\d)?", plain(asked.depths)) if float(depth)
    )
    areas = [lesson.down_to_the_end(area_of(name)) for name in asked.cells]
    selection = Selection(areas, area_of(asked.cursor)[:2], asked.span, depths)
    choice = CHOICES.get(asked.meaning)
    holds, measures = (choice.holds, choice.measures) if choice else (NOTHING, False)
    return taught(lesson.sheet, lesson.marks, selection, holds, measures)


def _shown(lesson: Lesson) -> dict[str, Any]:
    layout = lesson.layout()
    table, problems = lesson.table(layout)
    forms = fit(layout, lesson.sheet.grid) or [layout]
    picture, preview = picture_of(lesson.sheet, forms), preview_of(table)
    preview.next_steps += lesson.next_steps(picture)
    return {
        "lesson": lesson,
        "picture": picture,
        "preview": preview,
        "problems": problems,
        "fitting": sum(bool(fit(layout, grid)) for grid in lesson.grids) if table else 0,
    }


@router.post("/teach/keep")
def keep(state: Held, sent: Form) -> Response:
    lesson = Lesson.opened(state, sent.take("draft"))
    origin = lesson.sheet.grid.origin
    layout = lesson.layout((sent.take("name") or origin.source.rsplit(".", 1)[0])[:100])
    if not preview_of(lesson.table(layout)[0]).count:
        raise InputError(say("Select the readings, and say which they are."))
    earlier = lesson.start[0]
    state.layouts.keep(load_layout(layout.to_upload()), earlier.id if earlier else "")
    return RedirectResponse(lesson.draft.get("back"), 303)


@router.get("/layouts/{layout_id}")
def layout_file(state: Held, layout_id: str) -> Response:
    if (layout := state.layouts.get(layout_id)) is None:
        raise RefusalError(404, say("There is no such layout in the workspace."))
    file = layout.to_upload()
    return download(file.content, file.name)


@router.post("/layouts")
def add_layout(state: Held, sent: Form) -> Response:
    state.layouts.keep(load_layout(sent.file()))
    return RedirectResponse("/workspace#layouts", 303)


@router.post("/layouts/{layout_id}/forget")
def forget_layout(state: Held, layout_id: str) -> Response:
    state.layouts.forget(layout_id)
    return RedirectResponse("/workspace#layouts", 303)
