"""The background work of a site: all the time for events that are in use, and in turns for the idle ones."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import NoReturn

from sqlalchemy.exc import SQLAlchemyError

from daywise.process import return_memory
from daywise.service.hosting.site import Site
from daywise.service.worker import PAUSE_SECONDS, RETRY_SECONDS, BackgroundWorker
from daywise.store import Store
from daywise.store.database import trouble
from daywise.store.sites import Listing

ROUND_SECONDS = 30
"""Between an idle event's turns, which is how late a reminder of its can be."""
IN_USE_SECONDS = 120
"""After an event's last request, its organiser may still be waiting for a job."""

log = logging.getLogger(__name__)


class Rounds:
    """Gives each event a thread for the length of its turn, and keeps nothing of it between turns."""

    def __init__(self, site: Site, worker_for: Callable[[Store], BackgroundWorker]) -> None:
        self._site = site
        self._worker_for = worker_for
        self._in_use: dict[str, Listing] = {}
        self._turns: dict[str, threading.Thread] = {}
        self._began: dict[str, float] = {}
        self._described: dict[str, int] = {}
        self._tidied = time.monotonic()

    def run(self) -> NoReturn:
        while True:
            try:
                self.step()
            except (SQLAlchemyError, OSError) as error:
                log.error("The database failed: %s", trouble(error))
                time.sleep(RETRY_SECONDS)
            time.sleep(PAUSE_SECONDS)

    def step(self) -> list[threading.Thread]:
        """Starts the turns that are due, and returns them. Those of idle events are spread over a round."""
        listings = self._site.listings().values()
        self._in_use = {one.key: one for one in listings if time.time() < one.used + IN_USE_SECONDS}
        self._turns = {key: turn for key, turn in self._turns.items() if turn.is_alive()}
        waiting = [one for one in listings if one.key not in self._turns]
        busy = [one for one in waiting if one.key in self._in_use and self._waited(one) >= PAUSE_SECONDS]
        idle = [one for one in waiting if one.key not in self._in_use and self._waited(one) >= ROUND_SECONDS]
        share = math.ceil(len(listings) * PAUSE_SECONDS / ROUND_SECONDS)
        started = [self._start(one) for one in busy + sorted(idle, key=self._waited, reverse=True)[:share]]
        self._site.sweep()
        if time.monotonic() > self._tidied + ROUND_SECONDS:
            self._tidied = time.monotonic()
            return_memory()
        return started

    def _waited(self, listing: Listing) -> float:
        return time.monotonic() - self._began.get(listing.key, -math.inf)

    def _start(self, listing: Listing) -> threading.Thread:
        turn = threading.Thread(target=self._take_turn, args=(listing,), daemon=True)
        self._turns[listing.key] = turn
        self._began[listing.key] = time.monotonic()
        turn.start()
        return turn

    def _take_turn(self, listing: Listing) -> None:
        try:
            with closing(self._site.open(listing)) as store:
                self._describe(listing, store)
                self._worker_for(store).run(lambda: self._goes_on(listing), reminds=listing.live)
        except Exception as error:
            log.error("Could not do the background work of %s: %s", listing.slug, trouble(error))
            time.sleep(RETRY_SECONDS)

    def _goes_on(self, listing: Listing) -> bool:
        """Publishing or archiving ends a turn, so that the next one starts or stops the reminders."""
        latest = self._in_use.get(listing.key)
        return latest is not None and latest.live == listing.live

    def _describe(self, listing: Listing, store: Store) -> None:
        """A feed may change an event's name or days while nobody has it open."""
        revision = store.programmes.revision()
        if self._described.setdefault(listing.key, revision) != revision:
            self._site.describe(listing, store.programmes.current().programme)
            self._described[listing.key] = revision
