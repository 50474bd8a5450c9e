"""What holds for every request: limits, no writes from other sites, security headers, and a log without secrets."""

import logging
import time
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daywise.web.errors import problem
from daywise.web.limits import Buckets, Limits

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

log = logging.getLogger("daywise.access")


class Guard:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits, self._addresses = app, limits, Buckets(limits.address)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, most, received = time.perf_counter(), self._limits.body_of(scope["path"]), 0

        def check(size: int) -> None:
            if size > most:
                raise HTTPException(413, f"The request is larger than the limit of {most // 1024:,} KB.")

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                # The route's pattern, never the path or the query, which may hold a token or a search.
                route, took = getattr(scope.get("route"), "path", "-"), 1000 * (time.perf_counter() - began)
                log.info("%s %s %d %.0f ms", scope["method"], route, message["status"], took)
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._addresses.take(client_address(scope))
            if scope["method"] not in ("GET", "HEAD", "OPTIONS") and _from_another_site(headers):
                raise HTTPException(403, "Another site may not change anything here.")
            if (length := headers.get("content-length", "")).isdecimal():
                check(int(length[:20]))
        except HTTPException as refusal:
            await problem(refusal.status_code, refusal.detail, headers=refusal.headers)(scope, receive, secured)
        else:
            await self._app(scope, limited, secured)


def client_address(scope: Scope) -> str:
    return scope["client"][0] if scope.get("client") else ""


def _from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from. Other clients say nothing, and have nobody's cookies to ride on."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
