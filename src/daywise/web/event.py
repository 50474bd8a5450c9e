"""The live programme and model of one worker. All of it can be rebuilt from the database."""

import logging
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from daywise.guide import Guide
from daywise.programme import Attendee, Programme, Showing
from daywise.scoring import Ranker
from daywise.store import Edition, Store
from daywise.web.catalogue import Catalogue

POLL_SECONDS, REFIT_SECONDS, TOPICS = 2, 60, 18
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Live:
    """One consistent view of the event. A request takes it once and keeps it to its end.

    Attributes:
        full: Showings that the organiser has marked full.
        crowded: Showings that plans steer away from.
    """

    edition: Edition
    catalogue: Catalogue
    guide: Guide
    ranker: Ranker
    topics: tuple[str, ...]
    full: frozenset[Showing] = frozenset()
    crowded: frozenset[Showing] = frozenset()

    @property
    def programme(self) -> Programme:
        return self.edition.programme

    @property
    def revision(self) -> int:
        return self.edition.revision

    @property
    def cancelled(self) -> Mapping[str, str]:
        return self.edition.cancelled


class Event:
    """Follows the store. `shift` moves the clock, to rehearse an event that is not on today."""

    def __init__(self, store: Store, shift: timedelta = timedelta(0)) -> None:
        self.store, self.shift = store, shift
        self._loading = threading.Lock()
        self._live = self._load()

    def now(self) -> datetime:
        return self._live.programme.clock.local((datetime.now(UTC) + self.shift).replace(microsecond=0))

    def live(self, revision: int = 0) -> Live:
        """The current view, reloaded first if another worker has already planned for a later `revision`."""
        if self._live.revision < revision:
            self.refresh()
        return self._live

    def refresh(self, *, refit: bool = False) -> None:
        """Picks up a new programme and, with `refit`, new picks."""
        with self._loading:
            if self.store.programmes.revision() != self._live.revision:
                self._live = self._load()
            elif refit and self.store.accounts.activity() != self._fitted_to:
                guide, ranker = self._fit(self._live.programme)
                self._live = replace(self._live, guide=guide, ranker=ranker)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Refreshes in the background while the block runs."""
        stopped = threading.Event()
        thread = threading.Thread(target=self._follow, args=(stopped,), name="daywise-refresh", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()

    def _follow(self, stopped: threading.Event) -> None:
        fitted = time.monotonic()
        while not stopped.wait(POLL_SECONDS):
            due = time.monotonic() - fitted > REFIT_SECONDS
            try:
                self.refresh(refit=due)
            except Exception:
                log.exception("Could not refresh the programme and the model; the last ones stay in use.")
            if due:
                fitted = time.monotonic()

    def _load(self) -> Live:
        edition = self.store.programmes.current()
        guide, ranker = self._fit(edition.programme)
        return Live(edition, Catalogue(edition.programme), guide, ranker, tuple(ranker.topics(TOPICS)))

    def _fit(self, programme: Programme) -> tuple[Guide, Ranker]:
        activity = self.store.accounts.activity()
        guide = Guide(programme, self.store.accounts.crowd(programme))
        guide.plan(Attendee())  # fits the model and loads the solver, so that no request waits for either
        assert isinstance(guide.scorer, Ranker)
        self._fitted_to = activity
        return guide, guide.scorer
