"""What the browser remembers: the language, and that the token was given."""

import re
from typing import Literal

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from outburst.language import say
from outburst.web.guard import LANGUAGE_COOKIE, TOKEN_COOKIE
from outburst.web.refusals import RefusalError
from outburst.web.sessions import same_secret
from outburst.web.state import Form, Held

YEAR = 365 * 24 * 3600
router = APIRouter()


@router.get("/language/{language}")
def choose_language(language: Literal["en", "zh"], back: str = "/") -> Response:
    response = _back_to(back)
    response.set_cookie(LANGUAGE_COOKIE, language, max_age=YEAR, httponly=True)
    return response


@router.post("/sign-in")
def sign_in(request: Request, state: Held, sent: Form) -> Response:
    back = sent.take("back")
    response = _back_to(back)
    if state.token is not None:
        if not same_secret(sent.take("token"), state.token):
            request.scope["back"] = back
            raise RefusalError(401, say("That is not the access token."))
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            TOKEN_COOKIE, request.app.state.sessions.start(), httponly=True, samesite="strict", secure=secure
        )
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    request.app.state.sessions.end(request.cookies.get(TOKEN_COOKIE, ""))
    response = RedirectResponse("/", 303)
    response.delete_cookie(TOKEN_COOKIE, httponly=True, samesite="strict")
    return response


def _back_to(address: str) -> Response:
    # A browser reads //host and /\host as another site.
    return RedirectResponse(address if re.fullmatch(r"/([a-z?][!-~]*)?", address) else "/", 303)
