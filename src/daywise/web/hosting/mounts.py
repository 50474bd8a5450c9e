"""The events that one server process has awake. Each is loaded by its first request, and let go when it is idle."""

import logging
import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta

from fastapi import FastAPI
from sqlalchemy.exc import SQLAlchemyError

from daywise.machine import in_background
from daywise.process import return_memory
from daywise.service.event import POLL_SECONDS, Event
from daywise.service.hosting import HostedEvent, Site
from daywise.service.hosting.rounds import IN_USE_SECONDS
from daywise.store.database import trouble
from daywise.store.sites import Listing
from daywise.web.app import create_app
from daywise.web.limits import Limits

IDLE_SECONDS = 300

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Mount:
    app: FastAPI
    resources: ExitStack
    used: float


class Mounts:
    """`listings` is the site's list as of the last poll, so a request for an event that is awake costs no query."""

    def __init__(self, site: Site, limits: Limits, shift: timedelta, idle_seconds: float) -> None:
        self._site = site
        self._limits = limits
        self._shift = shift
        self._idle_seconds = idle_seconds
        self._awake: dict[str, _Mount] = {}
        self._waking: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._let_go_at = math.inf
        self.listings = site.listings()

    def look_up(self, slug: str) -> Listing | None:
        """As the database has it now."""
        self.listings = listings = self._site.listings()
        return listings.get(slug)

    def awake(self, listing: Listing) -> FastAPI | None:
        """The event's app, if it is loaded. Asking counts as using it."""
        if mount := self._awake.get(listing.key):
            mount.used = time.time()
        return mount.app if mount else None

    def wake(self, listing: Listing) -> FastAPI:
        """Loads the event, once however many ask at a time."""
        with self._waking[listing.key]:
            if app := self.awake(listing):
                return app
            with ExitStack() as resources:
                event = Event(resources.enter_context(closing(self._site.open(listing))), self._shift)
                resources.enter_context(event.polling())
                app = create_app(event, self._limits, HostedEvent(self._site, listing))
                self._awake[listing.key] = _Mount(app, resources.pop_all(), time.time())
            log.debug("Loaded %s.", listing.slug)
            return app

    @contextmanager
    def polling(self) -> Iterator[None]:
        """Tends the events in the background while the block runs, and then lets all go."""
        with closing(self), in_background(self._poll, "daywise-mounts"):
            yield

    def close(self) -> None:
        self._let_go(list(self._awake))

    def tend(self) -> None:
        """Tells the site which events are in use and what they are now called, and lets go of the idle and deleted."""
        awake = list(self._awake)  # before the list is read, so that none is newer than it
        self.listings = listings = self._site.listings()
        by_key = {listing.key: listing for listing in listings.values()}
        self._let_go([key for key in awake if key not in by_key or not self._report(by_key[key])])
        if time.monotonic() > self._let_go_at + POLL_SECONDS:  # By then their threads have ended.
            self._let_go_at = math.inf
            return_memory()

    def _report(self, listing: Listing) -> bool:
        """Returns whether the event is to stay awake."""
        mount = self._awake[listing.key]
        if mount.used > listing.used + IN_USE_SECONDS / 2:
            self._site.change(listing, used=mount.used)
        self._site.describe(listing, mount.app.state.event.snapshot().programme)
        return time.time() < mount.used + self._idle_seconds

    def _let_go(self, keys: list[str]) -> None:
        """A request that is still under way keeps what it needs until it ends."""
        for key in keys:
            self._awake.pop(key).resources.close()
        if keys:
            self._let_go_at = time.monotonic()
            log.debug("Let go of %d events; %d are awake.", len(keys), len(self._awake))

    def _poll(self, stopped: threading.Event) -> None:
        while not stopped.wait(POLL_SECONDS):
            try:
                self.tend()
            except SQLAlchemyError as error:
                log.error("The database failed: %s", trouble(error))
