"""The OpenAPI description. Requests are described from the very structures that parse them."""

from typing import Any

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from outburst.assessment.warning import WARNINGS
from outburst.rules.verdicts import VERDICTS
from outburst.web.queries import PAIRS, CheckQuery
from outburst.web.refusals import Error

Schema = dict[str, Any]
_REFERENCE = "#/components/schemas/{name}"
_TEXT, _NUMBER, _FLAG = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
_FILE = _TEXT | {"format": "binary"}
_FORECAST = {"type": ["number", "string"], "description": "An amount, or a level's label."}


def _named(name: str) -> Schema:
    return {"$ref": _REFERENCE.format(name=name)}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _object(required: Schema, **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, "required": list(required)}


_MODEL = {
    **dict.fromkeys(("id", "method", "target", "unit"), _TEXT),
    **dict.fromkeys(("levels", "inputs"), _list(_TEXT)),
    **dict.fromkeys(("certified", "simulated"), _FLAG),
    "confidence": _NUMBER,
}
_RESULTS = {
    "Health": _object({"status": _TEXT, "version": _TEXT, "rules": _named("Rules")}),
    "Rules": _object({"edition": _TEXT, "source": _TEXT}, approved_by=_TEXT, sha256=_TEXT),
    "Row": _object(
        {
            "row": {"type": "integer", "description": "The row's number in the sheet."},
            "verdict": {"enum": list(VERDICTS)},
            **dict.fromkeys(("reasons", "reason_codes", "missing"), _list(_TEXT)),
            "criteria": _list(_object(dict.fromkeys(("id", "article", "state"), _TEXT))),
        },
        warning={"enum": list(WARNINGS)},
        prediction=_FORECAST,
        lower=_FORECAST,
        upper=_FORECAST,
        probabilities={"type": "object", "additionalProperties": _NUMBER},
        alarm_probability=_NUMBER,
    ),
    "Assessment": _object(
        {
            "rows": _list(_named("Row")),
            "findings": _list(_object({"kind": _TEXT, "message": _TEXT, "cells": _list(_TEXT)})),
            "input": _object({"name": _TEXT, "sha256": _TEXT}),
            "rules": _named("Rules"),
            "simulated": _FLAG,
        },
        model=_object(_MODEL),
    ),
    "Model": _object(_MODEL | {"name": _TEXT, "added_at": _TEXT, "rows": {"type": "integer"}}),
    "Models": _object({"models": _list(_named("Model"))}),
    "ModelFile": _object({"format": _TEXT, "version": {"type": "integer"}, "checksum": _TEXT}),
}


def answering(result: str, status: int = 200) -> Schema:
    bodies = {str(status): (result, "Done."), "default": ("Error", "Refused. The message names the cause.")}
    return {
        "parameters": [{"name": "lang", "in": "query", "schema": {"enum": ["en", "zh"]}}],
        "responses": {
            code: {"description": text, "content": {"application/json": {"schema": _named(name)}}}
            for code, (name, text) in bodies.items()
        },
    }


def assessing(query: type[CheckQuery], result: str) -> Schema:
    fields = msgspec.json.schema(query)["$defs"][query.__name__]["properties"]
    form = {name: _as_form_field(name, schema) for name, schema in fields.items() if name != "rows"}
    form["rules"] = _FILE | {"description": "The mine's own rule file."}
    if "model" in fields:
        form["model"] = _TEXT | {"description": "A model's id, or a model file."}
    example = {"rows": [{"gas_pressure": 0.8, "gas_content": 7.5}]}
    content = {
        "application/json": {"schema": _object({"rows": fields.pop("rows")}, **fields), "example": example},
        "multipart/form-data": {"schema": _object({"file": _FILE}, **form)},
    }
    return answering(result) | {"requestBody": {"required": True, "content": content}}


def model_upload() -> Schema:
    content = {"multipart/form-data": {"schema": _object({"file": _FILE}, name=_TEXT)}}
    return answering("Model", 201) | {"requestBody": {"required": True, "content": content}}


def description(app: FastAPI) -> Schema:
    whole = get_openapi(title=app.title, version=app.version, routes=app.routes)
    for operation in (operation for path in whole["paths"].values() for operation in path.values()):
        # FastAPI lists its own error shape, which is never sent.
        operation["responses"].pop("422", None)
    errors = msgspec.json.schema_components([Error], ref_template=_REFERENCE)[1]
    token = {"token": {"type": "http", "scheme": "bearer"}}
    return whole | {
        "components": {"schemas": _RESULTS | errors, "securitySchemes": token},
        "security": [{}, {"token": []}],
    }


def _as_form_field(name: str, schema: Schema) -> Schema:
    if name in PAIRS:
        return _list(_TEXT) | {"description": "NAME=VALUE, repeated as needed."}
    return next((choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"), schema)
