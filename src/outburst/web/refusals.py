"""One shape for every error of the API, and the same error as a page."""

import re

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from outburst.errors import ConflictError, InputError, NotFoundError, UnavailableError
from outburst.language import Message, Text, say, speaking
from outburst.web.rendering import render

CODES = {
    400: "bad_request",
    401: "token_required",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "busy",
    413: "too_large",
    415: "unsupported_media_type",
    422: "input_refused",
    500: "internal_error",
    503: "workspace_unavailable",
}
_STATUSES = {NotFoundError: 404, ConflictError: 409, UnavailableError: 503}
_FROM_THE_FRAMEWORK = {
    400: say("The request is malformed."),
    404: say("There is nothing at this address."),
    405: say("This address does not take that method."),
}


class RefusalError(InputError):
    """A request that is refused with another status than 422."""

    def __init__(self, status: int, message: Message) -> None:
        super().__init__(message)
        self.status = status


class Problem(msgspec.Struct):
    status: int
    code: str
    message: str


class Error(msgspec.Struct):
    """The body of every response with a status of 400 or more."""

    error: Problem


def is_api(request: Request) -> bool:
    return re.match(r"/api(/|$)|/openapi\.json$", request.scope["path"]) is not None


async def refusal(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(error)
    with speaking(request.scope["language"]):
        if is_api(request):
            body = Error(Problem(status, CODES.get(status, CODES[400]), str(message)))
            response = Response(msgspec.json.encode(body), status, media_type="application/json")
        elif "x-fragment" in request.headers:
            response = render(request, "parts/problem.html", status, problem=message)
        else:
            response = render(
                request, "sign_in.html" if status == 401 else "error.html", status, problem=message
            )
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _status_and_message(error: Exception) -> tuple[int, Text]:
    if isinstance(error, RefusalError):
        return error.status, error.message
    if isinstance(error, InputError):
        return _STATUSES.get(type(error), 422), error.message
    if isinstance(error, HTTPException):
        return error.status_code, _FROM_THE_FRAMEWORK.get(error.status_code, _FROM_THE_FRAMEWORK[400])
    if isinstance(error, RequestValidationError | ClientDisconnect):
        return 400, _FROM_THE_FRAMEWORK[400]
    if isinstance(error, MemoryError):
        return 413, say("There is not enough memory for this input. Split it into smaller files.")
    return 500, say("The program failed, and there is no result. The window that runs it shows the cause.")
