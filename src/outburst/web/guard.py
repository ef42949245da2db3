"""What every request passes first: its language is settled, and its host, origin, token and size checked."""

import re
from dataclasses import dataclass

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outburst.language import LANGUAGES, say, shown_in, speaking
from outburst.web import UPLOAD_MB
from outburst.web.controls import Page
from outburst.web.refusals import RefusalError, is_api, refusal
from outburst.web.sessions import Sessions, same_secret

TOKEN_COOKIE, LANGUAGE_COOKIE = "outburst_session", "outburst_language"
# A name such as 127.0.0.1.example.org is somebody else's, and can be pointed at this machine.
_LOOPBACK = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    b"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    # An old verdict must not come back from a cache.
    (b"cache-control", b"no-store"),
]


@dataclass(frozen=True)
class Guard:
    """Plain ASGI middleware, which costs microseconds."""

    app: ASGIApp
    language: str
    token: str | None
    sessions: Sessions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        scope["language"] = self._language(request, headers)
        send = _with_headers(send, scope)
        with speaking(scope["language"]), shown_in(None if is_api(request) else Page.at(scope["path"])):
            try:
                self._admit(request, headers)
            except RefusalError as error:
                return await (await refusal(request, error))(scope, receive, send)
            return await self.app(scope, _within_limit(receive), send)

    def _language(self, request: Request, headers: dict[str, str]) -> str:
        asked = [request.query_params.get("lang")] if request.scope["query_string"] else []
        asked += [request.cookies.get(LANGUAGE_COOKIE)] if "cookie" in headers else []
        # Browsers list their languages in order of preference.
        asked += re.findall(r"(?:^|,)\s*([a-z]+)", headers.get("accept-language", "").lower())
        return next((language for language in asked if language in LANGUAGES), self.language)

    def _admit(self, request: Request, headers: dict[str, str]) -> None:
        host = headers.get("host", "")
        if self.token is None and not _LOOPBACK.fullmatch(host):
            raise RefusalError(
                403, say("Without a token, this server answers only at localhost or 127.0.0.1.")
            )
        if request.method not in ("GET", "HEAD") and _from_elsewhere(headers, host):
            raise RefusalError(403, say("Requests from other web sites are refused."))
        if self.token is not None and not _signed_in(request, headers, self.token, self.sessions):
            raise RefusalError(401, say("This server needs its access token."))
        length = headers.get("content-length", "")
        if length.isdecimal() and float(length) > UPLOAD_MB * 2**20:
            raise _too_large()


def _from_elsewhere(headers: dict[str, str], host: str) -> bool:
    """Programs send neither header, and a browser lets no page forge them."""
    if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower()


def _signed_in(request: Request, headers: dict[str, str], token: str, sessions: Sessions) -> bool:
    path = request.scope["path"]
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    return (
        (scheme.lower() == "bearer" and same_secret(bearer.strip(), token))
        or sessions.holds(request.cookies.get(TOKEN_COOKIE, ""))
        or path in ("/sign-in", "/sign-out")
        or path.startswith(("/static/", "/language/"))
    )


def _too_large() -> RefusalError:
    return RefusalError(
        413,
        say("An upload may be {limit} MB at most. Split the file, or use the command line.", limit=UPLOAD_MB),
    )


def _within_limit(receive: Receive) -> Receive:
    """A body that is sent in chunks states no length, so it is counted as it arrives."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > UPLOAD_MB * 2**20:
            raise _too_large()
        return message

    return counted


def _with_headers(send: Send, scope: Scope) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = [*message["headers"], *_HEADERS]
            if all(name != b"content-security-policy" for name, _ in headers):
                headers.append((b"content-security-policy", _POLICY))
            if "draft" in scope:
                headers.append((b"x-draft", scope["draft"].encode()))
            message["headers"] = headers
        await send(message)

    return sending
