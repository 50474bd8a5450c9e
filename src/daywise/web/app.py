"""Puts the app together."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import Depends, FastAPI, HTTPException, Request
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import Lifespan

from daywise.service.event import Event
from daywise.service.hosting import HostedEvent
from daywise.web import api, embedding, organiser, pages
from daywise.web.assets import Assets
from daywise.web.errors import handle_errors
from daywise.web.languages import LanguageMiddleware
from daywise.web.limits import Limits, RateLimiter
from daywise.web.messages import EventArchived
from daywise.web.middleware import SAFE_METHODS, SecurityMiddleware, route_path

THREADS = 10
"""Requests that a worker runs at once, beside those that plan (`api.lanes`). More would gain no speed."""
GZIP_LEVEL = 4
"""Every like is answered with a whole plan, and higher levels cost more time than they save bytes."""
STILL_ALLOWED = re.compile(r"POST /api/sessions|DELETE /api/me(/links/\w+|/reminders)?")


def create_app(event: Event, limits: Limits = Limits(), hosted: HostedEvent | None = None) -> FastAPI:  # noqa: B008
    """The ASGI app of one event: the attendee's app, the API and the organiser's pages. `hosted`, on a site."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = THREADS
        with event.polling():
            yield

    app = new_app(
        limits,
        lifespan,
        title="Daywise",
        summary="Learns what an attendee likes and builds the best day that they can really walk.",
        version=version("daywise"),
        dependencies=[Depends(_keep_archive)] if hosted else [],
    )
    app.state.event = event
    app.state.hosted = hosted
    app.state.attendees = RateLimiter(limits.attendee)
    app.state.sign_ups = RateLimiter(limits.sign_ups)

    @app.get("/healthz", tags=["monitoring"])
    def health() -> dict[str, str | int]:
        """200 while the database answers, else 503."""
        return {"status": "ok", "revision": event.store.programmes.revision()}

    app.include_router(api.router)
    app.include_router(organiser.router)
    app.include_router(pages.router)
    app.include_router(embedding.router)
    return app


def new_app(limits: Limits, lifespan: Lifespan[FastAPI], **settings: Any) -> FastAPI:
    """An app with the static files, the errors and the middleware that an event's and a site's have in common."""
    app = FastAPI(
        lifespan=lifespan,
        docs_url=None,  # its pages load scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # traces would record calendar tokens
        generate_unique_id_function=lambda route: route.name,
        **settings,
    )
    app.state.guesses = RateLimiter(limits.guesses)
    app.mount("/static/{version}", Assets())
    handle_errors(app)
    app.add_middleware(GZipMiddleware, compresslevel=GZIP_LEVEL)
    app.add_middleware(SecurityMiddleware, limits=limits)
    app.add_middleware(LanguageMiddleware)
    return app


async def _keep_archive(request: Request) -> None:
    """At an archived event, attendees may only read, sign in, and take away what is theirs."""
    if request.method in SAFE_METHODS or not getattr(request.state, "archived", False):
        return
    path = route_path(request.scope)
    if not (path.startswith("/organiser") or STILL_ALLOWED.fullmatch(f"{request.method} {path}")):
        raise HTTPException(403, EventArchived())
