"""Assess a face: a form whose verdict follows every keystroke."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends
from msgspec import structs
from starlette.requests import Request
from starlette.responses import Response

from outburst import catalogue
from outburst.assessment.assess import Assessment
from outburst.assessment.drainage import plan_drainage
from outburst.assessment.site import Site
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Message, Text, in_lines, say
from outburst.model import Model
from outburst.reading import read_records
from outburst.records.entries import KIND_NAMES
from outburst.report.document import Document
from outburst.report.face import entered_name, face_document, outlook_document, verdict_document
from outburst.report.html import render_fragment, render_page
from outburst.report.sheets import xlsx_bytes
from outburst.rules import Rulebook
from outburst.rules.wording import describe_states
from outburst.web.pages.columns import sent_query
from outburst.web.pages.history import save
from outburst.web.queries import PredictQuery
from outburst.web.rendering import printable, render
from outburst.web.state import Form, Held
from outburst.workflows.explain import explain_gravest

router = APIRouter()
_GROUPS = (
    (say("Region"), ("gas_pressure", "gas_content")),
    (say("Working face"), ("k1", "delta_h2", "cuttings", "borehole_flow")),
    (say("Coal"), ("firmness", "delta_p", "destruction_type")),
)


@dataclass(frozen=True)
class Field:
    """``name`` is a catalogue key, or the header of a column that a model or a rule file reads."""

    name: str
    for_model: bool
    labels: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """Browsers alter quotes and line breaks in a field's name, and a header may hold them."""
        return self.name if self.indicator else self.name.encode().hex()

    @property
    def indicator(self) -> catalogue.Indicator | None:
        return catalogue.INDICATORS.get(self.name)

    @property
    def title(self) -> str:
        return str(self.indicator.name) if self.indicator else self.name


def form_fields(rules: Rulebook, model: Model | None) -> list[tuple[Text, list[Field]]]:
    inputs = {quantity.name: quantity.labels for quantity in model.card.inputs} if model else {}
    grouped = [name for _, names in _GROUPS for name in names]
    others = [name for name in dict.fromkeys([*inputs, *rules.readings]) if name not in grouped]
    groups = [_GROUPS[0], (say("Other readings"), others), *_GROUPS[1:]]
    return [
        (title, [Field(name, name in inputs, inputs.get(name, ())) for name in names])
        for title, names in groups
        if names
    ]


@dataclass(frozen=True)
class AssessedFace:
    assessment: Assessment
    query: PredictQuery
    note: str
    blank: bool

    def doubts(self) -> list[Message]:
        """What a sheet would be asked about, in the terms of a form."""
        return [
            say(
                '{name}: "{value}" is in doubt. Choose its unit from the list beside it, and write any '
                "decimals after a point.",
                name=entered_name(column),
                value=column.text[0],
            )
            for column in self.assessment.table.columns
            if column.problem
        ]


def entered(state: Held, sent: Form) -> AssessedFace:
    """The form as a table of one row, so that it is read and judged exactly as a sheet is."""
    label, note, simulated = sent.take("label"), sent.take("note"), sent.take("simulated")
    model = state.models.get(str(sent.fields["model"])) if "model" in sent.fields else None
    cells, own = dict[str, str](), dict[str, str]()
    for field in (field for _, fields in form_fields(state.rules, model) for field in fields):
        value, unit = sent.take(f"reading.{field.id}"), sent.take(f"unit.{field.id}")
        if value or field.for_model:
            cells[f"{field.title} ({unit})" if unit else field.title] = value
            own |= {} if field.indicator else {field.title: "ignore"}
    query = structs.replace(sent_query(sent, PredictQuery), map=own, unit={})
    blank = not any(cells.values()) and not query.precursors
    words = {"face": label, "notes": note, "source": simulated and say("simulated")}
    for key, cell in (words | _circumstance_cells(query.site(state.rules))).items():
        if cell or key == "face":
            cells[str(catalogue.INDICATORS[key].name)] = str(cell)
    table = read_records([cells], label or str(say("This face")), mapping=own, strict=False)
    return AssessedFace(state.assess(table, model, query), query, note, blank)


def _circumstance_cells(site: Site) -> dict[str, Text | None]:
    """By catalogue key. As cells, they reach whoever checks the saved input."""
    answers = {True: say("yes"), False: say("no"), None: None}
    return {
        "face_type": site.face_type and describe_states({"face_type": (site.face_type,)})[0],
        "sample": None if site.wet is None else describe_states({"wet": site.wet})[0],
        "structural_zone": answers[site.structural_zone],
        "precursors": answers[site.precursors or None],
        "kind": site.kind and KIND_NAMES[site.kind],
        "seam": site.seam,
    }


Entered = Annotated[AssessedFace, Depends(entered)]


@router.get("/face")
def page(request: Request, state: Held, model: str = "") -> Response:
    chosen = state.models.get(model) if model else None
    return render(request, "face.html", groups=form_fields(state.rules, chosen), model=chosen)


@router.post("/face/verdict")
def verdict(request: Request, face: Entered) -> Response:
    shown = None if face.blank else render_fragment(verdict_document(face.assessment))
    return render(request, "parts/face_verdict.html", shown=shown, face=face)


@router.post("/face/outlook")
def outlook(request: Request, face: Entered) -> Response:
    shown = "" if face.blank or face.doubts() else render_fragment(_outlook(face), "outlook")
    return render(request, "parts/part.html", id="outlook", shown=shown)


@router.post("/face/report")
def report(face: Entered) -> Response:
    return printable(render_page(face_document(_filed(face)[0], _outlook(face))))


@router.post("/face/save")
def save_face(request: Request, face: Entered) -> Response:
    assessment, file = _filed(face)
    document = face_document(assessment, _outlook(face))
    return save(request, assessment, file, face.query, document, assessment.table.source, face.note)


def _filed(face: AssessedFace) -> tuple[Assessment, Upload]:
    """The form as a sheet that gets this verdict with no option, and the assessment under its hash.

    A workbook keeps text as text. A note that was set aside is left out of it, and stays in the record.
    """
    if doubts := face.doubts():
        raise InputError(in_lines(doubts))
    table = face.assessment.table
    aside = {each.subject for each in face.assessment.set_aside}
    cells = {column.header: column.text for column in table.columns if column.text[0] not in aside}
    figures = [column.header for column in table.columns if column.indicator and column.kind == "number"]
    file = Upload("face.xlsx", xlsx_bytes(pl.DataFrame(cells), figures=figures))
    return replace(face.assessment, table=replace(table, sha256=sha256(file.content).hexdigest())), file


def _outlook(face: AssessedFace) -> Document:
    explanation = explain_gravest(face.assessment)
    drainage = explanation.drainage if explanation else plan_drainage(face.assessment, 0)
    return outlook_document(face.assessment, explanation, drainage)
