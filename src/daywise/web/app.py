"""Puts the app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from daywise.service.event import Event
from daywise.service.hosting import HostedEvent
from daywise.web import api, organiser, pages
from daywise.web.assets import Assets
from daywise.web.errors import handle_errors
from daywise.web.languages import LanguageMiddleware
from daywise.web.limits import Limits, RateLimiter
from daywise.web.middleware import SecurityMiddleware

THREADS = 10
"""Requests that a worker runs at once. Each may hold a solver's tables, so more would cost memory and gain no speed."""
GZIP_LEVEL = 4
"""Every like is answered with a whole plan, and higher levels cost more time than they save bytes."""


def create_app(event: Event, limits: Limits = Limits(), hosted: HostedEvent | None = None) -> FastAPI:  # noqa: B008
    """The ASGI app of one event: the attendee's app, the API and the organiser's pages. `hosted`, on a site."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = THREADS
        with event.polling():
            yield

    app = FastAPI(
        title="Daywise",
        summary="Learns what an attendee likes and builds the best day that they can really walk.",
        version=version("daywise"),
        lifespan=lifespan,
        docs_url=None,  # its pages load scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # traces would record calendar tokens
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.event = event
    app.state.hosted = hosted
    app.state.attendees = RateLimiter(limits.attendee)
    app.state.sign_ups = RateLimiter(limits.sign_ups)
    app.state.guesses = RateLimiter(limits.guesses)

    @app.get("/healthz", tags=["monitoring"])
    def health() -> dict[str, str | int]:
        """200 while the database answers, else 503."""
        return {"status": "ok", "revision": event.store.programmes.revision()}

    app.include_router(api.router)
    app.include_router(organiser.router)
    app.include_router(pages.router)
    app.mount("/static/{version}", Assets())
    handle_errors(app)
    app.add_middleware(GZipMiddleware, compresslevel=GZIP_LEVEL)
    app.add_middleware(SecurityMiddleware, limits=limits)
    app.add_middleware(LanguageMiddleware)
    return app
