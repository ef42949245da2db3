"""What a request asks for, from JSON or a form. The names are those of the command line's options."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from starlette.datastructures import UploadFile
from starlette.requests import Request

from outburst.assessment.site import Site
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import say
from outburst.reading import ReadOptions
from outburst.rules import Rulebook
from outburst.rules.book import FaceType
from outburst.web.refusals import RefusalError
from outburst.workflows.options import METHODS, FitOptions

Rows = list[dict[str, str | int | float | bool | None]]
PAIRS, LISTS = ("map", "unit", "direction"), ("columns", "methods")
FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
# A form has four fields for each of a table's thousand columns.
MOST_FIELDS = 5000


class ReadQuery(Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelt option is refused: ignoring ``precursors`` would clear a dangerous face."""

    lang: Literal["en", "zh"] | None = None
    sheet: str | None = None
    encoding: str | None = None
    map: dict[str, str] = msgspec.field(default_factory=dict)
    unit: dict[str, str] = msgspec.field(default_factory=dict)

    def reading(self) -> ReadOptions:
        return ReadOptions(self.sheet, self.encoding, self.map, self.unit)


class CheckQuery(ReadQuery, kw_only=True):
    rows: Rows | None = None
    face_type: FaceType | None = None
    wet: bool | None = None
    structural_zone: bool | None = None
    precursors: bool = False
    seam: str | None = None
    r_method: bool = False
    by_face: bool | None = None

    def site(self, rules: Rulebook) -> Site:
        stated = (self.face_type, self.wet, self.structural_zone, self.precursors, self.seam, self.r_method)
        return Site(rules, *stated, self.by_face)


class PredictQuery(CheckQuery, kw_only=True):
    model: str | None = None
    alarm_at: str | float | None = None
    size_classes: str | None = None


class ExplainQuery(PredictQuery, kw_only=True):
    row: Annotated[int, Meta(ge=1, le=10**9)] | None = None


class FitQuery(ReadQuery, kw_only=True):
    target: str | None = None
    columns: tuple[str, ...] = ()
    direction: dict[str, str] = msgspec.field(default_factory=dict)
    order: str = ""
    no_outburst: str | None = None
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    method: str = METHODS[0]
    methods: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None

    def fitting(self) -> FitOptions:
        order = [name for item in self.order.replace("，", ",").split(",") if (name := item.strip())]
        return FitOptions(self.target, self.columns, self.direction, order, self.no_outburst, self.seed)


Query = TypeVar("Query", bound=Struct)


@dataclass
class Sent:
    """A request's fields, from its address and its body, and its files."""

    fields: dict[str, Any] = field(default_factory=dict)
    files: dict[str, Upload] = field(default_factory=dict)

    def query(self, kind: type[Query]) -> Query:
        try:
            return msgspec.convert(self.fields, kind, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(say("The request is not understood: {cause}.", cause=error)) from error

    def file(self, name: str = "file") -> Upload:
        if name not in self.files:
            raise InputError(say('Choose a file. It is sent in the form field "{name}".', name=name))
        return self.files[name]

    def take(self, name: str) -> str:
        """A field that is no option of a workflow."""
        return str(self.fields.pop(name, "")).strip()

    def add(self, items: Iterable[tuple[str, Any]]) -> None:
        """Fields of a form or an address, where a blank means "not stated"."""
        for name, value in items:
            if value == "":
                continue
            if name in PAIRS and isinstance(value, str):
                header, _, choice = value.rpartition("=")
                self.fields.setdefault(name, {})[header] = choice
            elif name in LISTS:
                self.fields.setdefault(name, []).append(value)
            else:
                self.put(name, value)

    def put(self, name: str, value: Any) -> None:
        held = self.files if isinstance(value, Upload) else self.fields
        if held.setdefault(name, value) != value and name != "lang":
            raise InputError(say('"{name}" is given more than once. Give it once.', name=name))


async def receive(request: Request) -> Sent:
    sent = Sent()
    if request.scope["query_string"]:
        sent.add(request.query_params.multi_items())
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json":
        for name, value in _decoded(await request.body()).items():
            sent.put(name, value)
    elif media_type in FORMS:
        async with request.form(max_files=10, max_fields=MOST_FIELDS) as form:
            sent.add([(name, await _content(value)) for name, value in form.multi_items()])
    else:
        raise RefusalError(415, say("Send application/json or multipart/form-data."))
    if sent.fields.get("lang") in ("en", "zh"):
        request.scope["language"] = sent.fields["lang"]
    return sent


def _decoded(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise RefusalError(400, say("The body is not a JSON object: {cause}.", cause=error)) from error


async def _content(value: str | UploadFile) -> str | Upload:
    if isinstance(value, str):
        return value
    name, content = (value.filename or "").replace("\\", "/").rpartition("/")[2], await value.read()
    # A browser sends a file field that was left empty as a file with no name.
    return Upload(name[-200:] or "file", content) if name or content else ""
