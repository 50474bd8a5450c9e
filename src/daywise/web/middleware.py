"""What holds for every request: limits, no writes from other sites, security headers, and a log without secrets."""

import logging
import time
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daywise.web.errors import refusal
from daywise.web.limits import Limits, RateLimiter
from daywise.web.messages import BodyTooLarge, CrossSiteWrite

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; worker-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}
"""Added to every response that does not set its own."""
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
MAX_LENGTH_DIGITS = 20
"""Past any limit already, and `int` refuses a number of thousands of digits."""

log = logging.getLogger("daywise.access")


class SecurityMiddleware:
    """Refuses what is too frequent, too large or from another site, and adds the headers to every answer."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._addresses = RateLimiter(limits.address)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        send = _with_headers_and_log(scope, send)
        max_body = self._limits.max_body(route_path(scope))
        try:
            self._admit(scope, max_body)
        except HTTPException as error:
            await refusal(error)(scope, receive, send)
        else:
            await self._app(scope, _with_size_limit(receive, max_body), send)

    def _admit(self, scope: Scope, max_body: int) -> None:
        self._addresses.take(client_address(scope))
        headers = Headers(scope=scope)
        if scope["method"] not in SAFE_METHODS and _from_another_site(headers):
            raise HTTPException(403, CrossSiteWrite())
        length = headers.get("content-length", "")
        if length.isdecimal():
            _check_size(int(length[:MAX_LENGTH_DIGITS]), max_body)


def _check_size(size: int, max_body: int) -> None:
    if size > max_body:
        raise HTTPException(413, BodyTooLarge(max_body // 1024))


def _with_size_limit(receive: Receive, max_body: int) -> Receive:
    """Counts the body as it comes, since a request need not declare its length."""
    received = 0

    async def limited() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        _check_size(received, max_body)
        return message

    return limited


def _with_headers_and_log(scope: Scope, send: Send) -> Send:
    began = time.perf_counter()
    root = scope.get("root_path", "")

    async def secured(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in HEADERS.items():
                headers.setdefault(name, value)
            _confine_cookies(headers, root)
            # The route's pattern, never the path or the query, which may hold a token or a search.
            route = getattr(scope.get("route"), "path", "-")
            milliseconds = 1000 * (time.perf_counter() - began)
            log.info("%s %s %d %.0f ms", scope["method"], route, message["status"], milliseconds)
        await send(message)

    return secured


def _confine_cookies(headers: MutableHeaders, root: str) -> None:
    """Browsers then send them to no other event, and to nothing else on the same host."""
    cookies = headers.getlist("set-cookie")
    del headers["set-cookie"]
    for cookie in cookies:
        headers.append("set-cookie", cookie.replace("; Path=/", f"; Path={root}/"))


def route_path(scope: Scope) -> str:
    """The path below the app's root."""
    return scope["path"].removeprefix(scope.get("root_path", ""))


def client_address(scope: Scope) -> str:
    """Behind a trusted proxy, Uvicorn has already put the address that it forwarded here."""
    return scope["client"][0] if scope.get("client") else ""


def _from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from. Other clients say nothing, and have nobody's cookies to ride on."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
