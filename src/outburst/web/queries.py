"""What a request asks for, from JSON or a form. The names are those of the command line's options."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from inspect import signature
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from starlette.datastructures import UploadFile
from starlette.requests import Request

from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import LANGUAGES, say
from outburst.learning.registry import METHODS
from outburst.library.keywords import PredictKeywords, TrainKeywords, parse
from outburst.library.region import RegionKeywords
from outburst.reading.forms.layouts import Layout, load_layout
from outburst.reading.records import RepeatingRecord
from outburst.web.controls import OPTIONS
from outburst.web.refusals import RefusalError

Cell = str | int | float | bool | None
PAIRS = tuple(name for name, option in OPTIONS.items() if option.form == "pairs")
LISTS = ("methods", *(name for name, option in OPTIONS.items() if option.form in ("list", "names")))
FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
# A form has four fields for each of a table's thousand columns.
MOST_FIELDS, MOST_FILES = 5000, 400


class PredictQuery(PredictKeywords, kw_only=True):
    model: str | None = None


class RegionQuery(RegionKeywords, kw_only=True):
    model: str | None = None


class ExplainQuery(PredictQuery, kw_only=True):
    row: Annotated[int, Meta(ge=1, le=10**9)] | None = None


class FitQuery(TrainKeywords, kw_only=True):
    method: str = METHODS[0]
    methods: tuple[str, ...] = ()
    time: str | None = None


Query = TypeVar("Query", bound=Struct)


@dataclass
class Sent:
    """A request's fields, from its address and its body, and its files.

    Where a route takes ``several`` files as ``file``, they are all listed there.
    """

    fields: dict[str, Any] = field(default_factory=dict)
    files: dict[str, Upload] = field(default_factory=dict)
    several: list[Upload] | None = None
    kept_layouts: Callable[[], list[Layout]] = list

    def query(self, kind: type[Query]) -> Query:
        """A file is read by the workspace's layouts too, after any that the request brings."""
        if self.files and "form" in kind.__struct_fields__ and (kept := self.kept_layouts()):
            return parse(kind, self.fields | {"form": [*self.fields.get("form", ()), *kept]})
        return parse(kind, self.fields)

    def rows(self) -> list[dict[str, Cell] | RepeatingRecord] | None:
        """The records of a JSON body, which are then no longer among the fields."""
        rows = self.fields.pop("rows", None)
        if rows is not None and not (isinstance(rows, list) and all(map(_is_record, rows))):
            raise InputError(say('"rows" must be a list of objects whose values are numbers or text.'))
        return rows

    def file(self, name: str = "file") -> Upload:
        if name not in self.files:
            raise InputError(say('Choose a file. It is sent in the form field "{name}".', name=name))
        if name == "file" and len(self.several or ()) > 1:
            raise InputError(say('"{name}" is given more than once. Give it once.', name=name))
        return self.files[name]

    def uploads(self) -> list[Upload]:
        return self.several or [self.file()]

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
                _put_once(self.fields.setdefault(name, {}), header, choice)
            elif name in LISTS:
                self.fields.setdefault(name, []).append(value)
            else:
                self.put(name, value)

    def put(self, name: str, value: Any) -> None:
        if name in PAIRS and isinstance(value, RepeatingRecord):
            value = _merged(value)
        if name == "form":
            self.fields.setdefault(name, []).extend(_layouts(value))
        elif name == "file" and isinstance(value, Upload) and self.several is not None:
            self.several.append(value)
            self.files.setdefault(name, value)
        elif name != "lang" or name not in self.fields:
            _put_once(self.files if isinstance(value, Upload) else self.fields, name, value)


async def receive(request: Request) -> Sent:
    return await _received(request, Sent())


async def receive_several(request: Request) -> Sent:
    return await _received(request, Sent(several=[]))


async def refuse_unknown_options(request: Request) -> None:
    """A GET route's options are its function's parameters. A misspelt one must not be ignored."""
    if request.method != "GET" or not request.scope["query_string"]:
        return
    parameters = signature(request.scope["endpoint"]).parameters
    known = [name for name in parameters if name not in ("request", "state", *request.path_params)] + ["lang"]
    if unknown := [name for name in request.query_params if name not in known]:
        raise InputError(
            say('There is no option "{name}" here. Choose from: {options}.', name=unknown[0], options=known)
        )


async def form_items(request: Request) -> list[tuple[str, str | Upload]]:
    async with request.form(max_files=MOST_FILES, max_fields=MOST_FIELDS) as form:
        return [(name, await _content(value)) for name, value in form.multi_items()]


async def _received(request: Request, sent: Sent) -> Sent:
    sent.kept_layouts = request.app.state.outburst.layouts.all
    if request.scope["query_string"]:
        sent.add(request.query_params.multi_items())
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json":
        for name, value in _decoded(await request.body()).items():
            sent.put(name, value)
    elif media_type in FORMS:
        sent.add(await form_items(request))
    else:
        raise RefusalError(415, say("Send application/json or multipart/form-data."))
    language = sent.fields.pop("lang", None) or request.scope["language"]
    if language not in LANGUAGES:
        raise InputError(say("An option is not understood: {cause}.", cause=f"lang={language}"))
    request.scope["language"] = language
    return sent


def _layouts(value: Any) -> list[Layout]:
    """A file, its text or its JSON. Nothing that a request sends is taken for a path."""
    if isinstance(value, list) and not isinstance(value, RepeatingRecord):
        return [layout for each in value for layout in _layouts(each)]
    text = value.encode(errors="replace") if isinstance(value, str) else None
    return [
        load_layout(
            value if isinstance(value, Upload) else Upload("form", text or json.dumps(value).encode())
        )
    ]


def _put_once(held: dict[str, Any], name: str, value: Any) -> None:
    if held.setdefault(name, value) != value:
        raise InputError(say('"{name}" is given more than once. Give it once.', name=name))


def _merged(pairs: RepeatingRecord) -> dict[str, Any]:
    held: dict[str, Any] = {}
    for name, value in pairs:
        _put_once(held, name, value)
    return held


def _is_record(row: Any) -> bool:
    return isinstance(row, dict | RepeatingRecord) and all(isinstance(cell, Cell) for _, cell in row.items())


def _decoded(body: bytes) -> dict[str, Any] | RepeatingRecord:
    """msgspec refuses what is no JSON, such as NaN; only the standard library can keep a repeated key."""
    try:
        msgspec.json.decode(body, type=dict[str, Any])
        return json.loads(body, object_pairs_hook=_object)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise RefusalError(400, say("The body is not a JSON object: {cause}.", cause=error)) from error


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any] | RepeatingRecord:
    return found if len(found := dict(pairs)) == len(pairs) else RepeatingRecord(pairs)


async def _content(value: str | UploadFile) -> str | Upload:
    if isinstance(value, str):
        return value
    name, content = (value.filename or "").replace("\\", "/").rpartition("/")[2], await value.read()
    # A browser sends a file field that was left empty as a file with no name.
    return Upload(name[-200:] or "file", content) if name or content else ""
