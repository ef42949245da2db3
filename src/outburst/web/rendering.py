"""Responses: pages from templates, printable reports, downloads and JSON."""

import re
from functools import cache
from typing import Any
from urllib.parse import quote
from zlib import crc32

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from outburst import __version__, catalogue
from outburst.assessment.accounting.questions import MOST_LISTED
from outburst.assessment.reasons import LONGEST_QUOTE
from outburst.catalogue.spelling import fold
from outburst.language import current_language, say, show
from outburst.learning.registry import method_title
from outburst.records.entries import KIND_NAMES
from outburst.report.wording import SIMULATED, VERDICTS, WARNINGS
from outburst.web import UPLOAD_MB
from outburst.web.controls import TITLES, meaning_name

# A report holds its own styles and no script.
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "zip": "application/zip",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())


def render(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    page = _templates().get_template(template)
    text = page.render(
        request=request, state=request.app.state.outburst, language=current_language(), **values
    )
    return HTMLResponse(text.encode(errors="replace"), status)


def printable(page: str) -> Response:
    return HTMLResponse(page.encode(errors="replace"), headers={"Content-Security-Policy": _REPORT_POLICY})


def download(content: bytes, name: str) -> Response:
    """``name`` may be a user's: it is kept to one harmless file name, and encoded."""
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name).lstrip(". ")[-150:]
    disposition = f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"
    media_type = _MEDIA_TYPES.get(name.rpartition(".")[2], "application/octet-stream")
    return Response(content, headers={"Content-Disposition": disposition}, media_type=media_type)


def as_json(value: Any, status: int = 200) -> Response:
    return Response(_ENCODER.encode(value), status, media_type="application/json")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("outburst.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        say=say,
        version=__version__,
        indicators=catalogue.INDICATORS,
        verdicts=VERDICTS,
        warnings=WARNINGS,
        simulated=SIMULATED,
        upload_mb=UPLOAD_MB,
        meaning_name=meaning_name,
        method_title=method_title,
        titles=TITLES,
        kinds=KIND_NAMES,
        most_notes=MOST_LISTED,
        longest_quote=LONGEST_QUOTE,
    )
    templates.filters.update(show=show, sentence=lambda text: str(text)[:1].upper() + str(text)[1:])
    templates.filters.update(fold=fold, digest=lambda text: crc32(text.encode(errors="replace")))
    return templates
