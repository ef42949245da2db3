"""Train and compare: choosing the columns, following the job, and keeping its model."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from fastapi import APIRouter
from msgspec import structs
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst import catalogue
from outburst.assessment.site import Site
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Message, Text, current_language, in_lines, say
from outburst.learning.registry import METHODS, REGISTRY, method_title
from outburst.library.boxes import listed
from outburst.model import load_model
from outburst.reading import Column, Table
from outburst.reading.assignment import IGNORE
from outburst.report.document import Document
from outburst.report.html import render_fragment, render_page
from outburst.report.portable import without_charts
from outburst.training.options import FitOptions
from outburst.training.records import MOST_MISSING, gather_records
from outburst.training.targets import choose_target
from outburst.web import tasks
from outburst.web.drafting import Drafted, DraftForm, Opened
from outburst.web.jobs import Job
from outburst.web.pages.columns import Understanding, answered
from outburst.web.pages.outcome_questions import Asked, asked_about_outcomes
from outburst.web.queries import FitQuery
from outburst.web.rendering import printable, render
from outburst.web.state import Form, Held, ServerState

router = APIRouter()


@router.get("/train")
def page(request: Request, state: Held, draft: Opened) -> Response:
    jobs = [job for job in state.jobs.all() if not job.example]
    return render(request, "train.html", draft=draft, methods=REGISTRY, jobs=jobs)


@router.post("/train/columns")
def columns(request: Request, state: Held, sent: Drafted) -> Response:
    """The columns, with the target and inputs that training would take."""
    found, asked = _understood(state, sent)
    problems, records, question = found.problems, None, None
    if found.table is not None and not problems:
        try:
            records = gather_records([found.table], found.query.fitting())
            _need_inputs(found.query)
            question = _open_question(found.table, found.query.fitting())
            problems = _unanswered(asked)
        except InputError as error:
            problems, records = [error.message], None
    state.jobs.prepare(tasks.warm_up)
    values = {"found": found, "problems": problems, "question": question, "records": records}
    response = render(request, "parts/train_columns.html", 200, asked=asked, **values)
    response.background = BackgroundTask(tasks.start_chart_engine)
    return response


def _understood(state: ServerState, sent: DraftForm) -> tuple[Understanding[FitQuery], list[Asked]]:
    """The inputs are the usual ones, with those that the user ticked and without those unticked.

    A direction stays in the draft while its column is no input, and counts again when it is one.
    """
    found = answered(state, sent, FitQuery, sent.file())
    query, unticked = found.query, sent.draft.unticked
    if found.table is None:
        return found, []
    asked: list[Asked] = []
    # Until there is a target, there is nothing to ask. Gathering the records says what is wrong.
    with suppress(InputError):
        asked, query = asked_about_outcomes(found.table, query)
    usual = [column.header for column in _usual_inputs(found.table, replace(query.fitting(), directions={}))]
    inputs = tuple(
        header
        for header in dict.fromkeys([*usual, *listed(query.columns)])
        if header != query.target and ("columns", header) not in unticked
    )
    directions = {header: sign for header, sign in query.direction.items() if header in inputs}
    methods = tuple(method for method in METHODS if ("methods", method) not in unticked)
    query = structs.replace(query, columns=inputs, direction=directions, methods=methods)
    return replace(found, query=query), asked


def _unanswered(asked: list[Asked]) -> list[Text]:
    waiting = [each.title for each in asked if each.answer is None]
    return [say("Answer the question under “{control}”.", control=title) for title in waiting]


def _need_inputs(query: FitQuery) -> None:
    if not query.columns:
        raise InputError(say("Tick at least one column as an input."))


def _usual_inputs(table: Table, fitting: FitOptions) -> list[Column]:
    """Those that the command line would take. Until the target is settled, all the recognised indicators."""
    try:
        inputs = gather_records([table], replace(fitting, columns=())).inputs
    except InputError:
        known = (column for column in table.columns if column.indicator and column.indicator.role == "input")
        return [column for column in known if np.isnan(column.values).mean() <= MOST_MISSING]
    return [table.column(quantity.name) for quantity in inputs]


def _open_question(table: Table, fitting: FitOptions) -> Message | None:
    """An outcome under an unknown header would give a model that never warns, so the user must say."""
    target = choose_target([table], fitting, [])
    column = table.column(target.name)
    if target.about_outbursts or column.ignored or (column.indicator and column.indicator.role != "context"):
        return None
    return say('Is "{column}" the size or the level of an outburst?', column=target.header)


@router.post("/train/start/{kind}")
def start(state: Held, sent: Drafted, kind: Literal["train", "compare"]) -> Response:
    (found, asked), file, site = _understood(state, sent), sent.file(), Site(state.rules)
    if found.table is None or found.problems:
        raise InputError(in_lines(found.problems))
    query = _for_the_model(found.query)
    _need_inputs(query)
    if unanswered := _unanswered(asked):
        raise InputError(in_lines(unanswered))
    if kind == "train" and (question := _open_question(found.table, query.fitting())):
        raise InputError(question)
    if kind == "compare" and not query.methods:
        raise InputError(say("Tick at least one method to compare."))
    title, task = (
        (
            say("Training {method} on {file}", method=method_title(query.method), file=file.name),
            tasks.training,
        )
        if kind == "train"
        else (say("Comparing methods on {file}", file=file.name), tasks.comparing)
    )
    job = state.jobs.start(title, partial(task, file, query, site, current_language()))
    job.draft = sent.draft.id
    return RedirectResponse(f"/jobs/{job.id}", 303)


def _for_the_model(query: FitQuery) -> FitQuery:
    """A model would set an unknown column aside in every sheet, whatever it has come to hold."""
    mapping = {
        header: key
        for header, key in query.map.items()
        if key != IGNORE
        or header in (query.target, *listed(query.columns))
        or catalogue.understand(header).known
    }
    return structs.replace(query, map=mapping)


@router.get("/jobs/{job_id}")
def job_page(request: Request, state: Held, job_id: str) -> Response:
    job = state.jobs.get(job_id)
    if job.example and job.status == "done":
        _keep(state, job, unnamed=str(say("Simulated example")))
        return RedirectResponse(job.origin or "/example", 303)
    document = job.outcome and job.outcome.report
    return render(request, "job.html", job=job, shown=document and render_fragment(without_charts(document)))


@router.get("/jobs/{job_id}/charts")
def with_charts(request: Request, state: Held, job_id: str) -> Response:
    return render(request, "parts/part.html", id="report", shown=render_fragment(_report(state, job_id)))


@router.get("/jobs/{job_id}/progress")
def progress(request: Request, state: Held, job_id: str) -> Response:
    return render(request, "parts/progress.html", job=state.jobs.get(job_id))


@router.get("/jobs/{job_id}/report")
def report(state: Held, job_id: str) -> Response:
    return printable(render_page(_report(state, job_id)))


def _report(state: ServerState, job_id: str) -> Document:
    outcome = state.jobs.get(job_id).outcome
    if not (outcome and outcome.report):
        raise HTTPException(404)
    return outcome.report


@router.post("/jobs/{job_id}/cancel")
def cancel(state: Held, job_id: str) -> Response:
    job = state.jobs.get(job_id)
    state.jobs.cancel(job)
    return RedirectResponse(f"/jobs/{job.id}", 303)


@router.post("/jobs/{job_id}/keep")
def keep_model(state: Held, sent: Form, job_id: str) -> Response:
    job = state.jobs.get(job_id)
    _keep(state, job, sent.take("name"))
    return RedirectResponse(f"/jobs/{job.id}", 303)


def _keep(state: ServerState, job: Job, name: str = "", unnamed: str = "") -> None:
    if job.status != "done" or not (job.outcome and job.outcome.model):
        raise InputError(say("This job has no model to keep."))
    model = load_model(Upload("model.json", job.outcome.model))
    job.kept_as = state.models.keep(model, name, job.example, unnamed)["id"]
