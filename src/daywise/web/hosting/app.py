"""Hands each request to the app of the event whose path it has, or else to the site's own pages."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request
from sqlalchemy.exc import SQLAlchemyError
from starlette.types import ASGIApp, Receive, Scope, Send

from daywise.formats.guard import guarding
from daywise.programme import DaywiseError
from daywise.service.hosting import Site
from daywise.service.hosting.site import RESERVED
from daywise.store.database import trouble
from daywise.store.sites import Listing
from daywise.web.app import THREADS, new_app
from daywise.web.hosting import access, events, front
from daywise.web.hosting.mounts import IDLE_SECONDS, Mounts
from daywise.web.limits import Limits
from daywise.web.middleware import route_path
from daywise.web.organiser.access import is_organiser

OPEN_BEFORE_PUBLISHING = ("organiser", "static")
"""An unpublished event's paths on which its organiser signs in."""
WAKING_THREADS = 40
"""Apart from the requests' own threads, so that a crowd that waits for one event to load holds up no other event."""

log = logging.getLogger(__name__)


class SiteApp:
    """The ASGI app of a site.

    An event's app gets `is_host` and `archived` in the request's state. Unless the host asks, it can fetch only public
    addresses.
    """

    def __init__(
        self,
        site: Site,
        limits: Limits = Limits(),  # noqa: B008
        shift: timedelta = timedelta(0),
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self._site = site
        self._waking = CapacityLimiter(WAKING_THREADS)
        self.mounts = Mounts(site, limits, shift, idle_seconds)
        self.pages = new_app(limits, self._lifespan, openapi_url=None, redirect_slashes=False)
        self.pages.state.site = site
        for module in (access, events, front):
            self.pages.include_router(module.router)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: ASGIApp = self.pages
        if scope["type"] == "http":
            try:
                app, scope = await self._routed(scope)
            except (SQLAlchemyError, DaywiseError) as error:
                log.error("Could not open an event: %s", trouble(error))
                scope = _with_state(scope, unavailable=True)
        with guarding(not scope.get("state", {}).get("is_host")):
            await app(scope, receive, send)

    async def _routed(self, scope: Scope) -> tuple[ASGIApp, Scope]:
        slug, slash, rest = route_path(scope).removeprefix("/").partition("/")
        listing = await self._listing(slug) if slash and slug not in RESERVED else None
        if listing is None:
            return self.pages, scope
        app = self.mounts.awake(listing) or await to_thread.run_sync(self.mounts.wake, listing, limiter=self._waking)
        token = Request(scope).cookies.get(access.COOKIE)
        is_host = bool(token) and await to_thread.run_sync(self._site.store.organisers.admits, str(token))
        inner = _with_state(scope, is_host=is_host, archived=listing.archived)
        inner |= {"app": app, "root_path": f"{scope.get('root_path', '')}/{slug}"}
        is_open = listing.published or rest.partition("/")[0] in OPEN_BEFORE_PUBLISHING
        if is_open or await to_thread.run_sync(is_organiser, Request(inner)):
            return app, inner
        return self.pages, scope

    async def _listing(self, slug: str) -> Listing | None:
        """Another process may just have added, published or reopened it, so a refusal rests on a fresh look."""
        listing = self.mounts.listings.get(slug)
        if listing and listing.live:
            return listing
        return await to_thread.run_sync(self.mounts.look_up, slug)

    @asynccontextmanager
    async def _lifespan(self, _: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = THREADS
        with self.mounts.polling():
            yield


def _with_state(scope: Scope, **state: bool) -> dict[str, object]:
    return {**scope, "state": {**scope.get("state", {}), **state}}
