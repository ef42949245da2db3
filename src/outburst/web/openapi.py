"""The OpenAPI description, generated from the types that parse requests and build answers.

FastAPI's own parsing is not used: one route takes both JSON and a form, and must see every repeated key.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from msgspec import UNSET, Meta, Struct, defstruct

from outburst.assessment.entries import RESULT_FIELDS, ModelEntry, ResultField
from outburst.assessment.fields import ROW_FIELDS, RowField
from outburst.language import LANGUAGES
from outburst.regions.entries import RegionFields
from outburst.web.queries import PAIRS, Cell
from outburst.web.refusals import Error

File = Annotated[str, Meta(extra_json_schema={"format": "binary"})]
_Pairs = Annotated[list[str], Meta(description="NAME=VALUE, repeated as needed.")]
# Every type that a route names. They are described together, so that two of one name are kept apart.
_TYPES: list[Any] = []


def _answer_type(name: str, fields: Iterable[RowField | ResultField], *first: tuple[str, Any]) -> type:
    members = [(each.key, each.kind) if each.always else (each.key, each.kind, UNSET) for each in fields]
    return defstruct(name, [*first, *members], kw_only=True)


RowAnswer: Any = _answer_type("Row", ROW_FIELDS)
AssessmentAnswer = _answer_type("Assessment", RESULT_FIELDS, ("rows", list[RowAnswer]))
RegionAnswer = defstruct(
    "RegionResult",
    [(each.name, each.type) for each in msgspec.structs.fields(RegionFields)],
    bases=(AssessmentAnswer,),
    kw_only=True,
)


class WatchAnswer(Struct):
    events: list[dict[str, Any]]
    sensors: dict[str, dict[str, Any]]
    not_watched: dict[str, list[str]]
    questions: list[dict[str, Any]]
    findings: list[dict[str, Any]]
    limits: dict[str, Any]
    slope_unit: str
    input: dict[str, Any]
    simulated: bool


class Health(Struct):
    status: Literal["ok"]
    version: str
    rules: dict[str, Any]


class KeptModel(ModelEntry, kw_only=True):
    name: str
    added_at: str
    rows: int


class KeptModels(Struct):
    models: list[KeptModel]


class ModelUpload(Struct):
    file: File
    name: str = ""


def bodies(query: type[Struct], *files: str, rules: bool = True) -> dict[str, type]:
    """A request's options, as JSON beside ``rows`` and as a form beside ``file``."""
    names = query.__struct_fields__
    in_form: list[Any] = [("file", File), *((name, File, UNSET) for name in (*["rules"] * rules, *files))]
    in_form += [(name, _Pairs, UNSET) for name in PAIRS if name in names]
    kinds: dict[str, Any] = {
        "application/json": [("rows", list[dict[str, Cell]])],
        "multipart/form-data": in_form,
    }
    return {
        media: defstruct(f"{query.__name__}{suffix}", members, bases=(query,), kw_only=True)
        for (media, members), suffix in zip(kinds.items(), ("Json", "Form"), strict=True)
    }


def typed(answer: Any, takes: dict[str, type] | None = None, status: int = 200) -> dict[str, Any]:
    """A route's ``openapi_extra``: the type of its answer, and of each body that it takes."""
    operation: dict[str, Any] = {
        "parameters": [{"name": "lang", "in": "query", "schema": {"enum": list(LANGUAGES)}}],
        "responses": {
            str(status): _content({"application/json": answer}) | {"description": "Done."},
            "default": _content({"application/json": Error}) | {"description": "Refused, with the cause."},
        },
    }
    return operation | ({"requestBody": _content(takes) | {"required": True}} if takes else {})


def description(app: FastAPI) -> dict[str, Any]:
    whole = get_openapi(title=app.title, version=app.version, routes=app.routes)
    schemas, named = msgspec.json.schema_components(_TYPES, ref_template="#/components/schemas/{name}")
    for operation in (operation for path in whole["paths"].values() for operation in path.values()):
        # FastAPI lists its own error shape, which is never sent.
        operation["responses"].pop("422", None)
        for message in (*operation["responses"].values(), operation.get("requestBody", {})):
            for body in message.get("content", {}).values():
                if "x-type" in body:
                    body["schema"] = schemas[body.pop("x-type")]
    token = {"token": {"type": "http", "scheme": "bearer"}}
    return whole | {
        "components": {"schemas": named, "securitySchemes": token},
        "security": [{}, {"token": []}],
    }


def _content(kinds: dict[str, Any]) -> dict[str, Any]:
    """Each body holds its type's place in the list, until ``description`` puts the schema there."""
    first = len(_TYPES)
    _TYPES.extend(kinds.values())
    return {"content": {media: {"x-type": first + place} for place, media in enumerate(kinds)}}
