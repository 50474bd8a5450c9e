"""The live programme and model of one worker. All of it can be rebuilt from the database."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlalchemy.exc import SQLAlchemyError

from daywise.guide import Guide
from daywise.programme import Attendee, Programme, Showing
from daywise.scoring import Ranker
from daywise.service.search_index import SearchIndex
from daywise.store import Edition, Store
from daywise.store.crowds import PACKED
from daywise.store.database import trouble
from daywise.store.organisers import CONTROLS, marked

POLL_SECONDS, TOPICS = 1, 18
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    """One consistent view of the event. A request takes it once and keeps it to its end.

    Attributes:
        full: Showings that the organiser has marked full.
        crowded: Showings that plans steer away from.
    """

    edition: Edition
    search_index: SearchIndex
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
        self._stamps = store.shelf.stamps()
        self._live = self._marked(self._load())

    def now(self) -> datetime:
        return self._live.programme.clock.local((datetime.now(UTC) + self.shift).replace(microsecond=0))

    def snapshot(self, revision: int = 0) -> Snapshot:
        """The current view, reloaded first if another worker has already planned for a later `revision`."""
        if self._live.revision < revision:
            self.refresh()
        return self._live

    def refresh(self, *, refit: bool = False) -> None:
        """Picks up a new programme, a newly packed crowd and the organiser's marks. Requests go on with the old.

        With `refit`, it packs the crowd itself first, which a server leaves to its keeper.
        """
        if refit:
            self.store.crowds.pack(self._live.programme)
        with self._loading:
            stamps, live = self.store.shelf.stamps(), self._live
            if self.store.programmes.revision() != live.revision:
                live = self._load()
                log.info("Now serving revision %d of the programme.", live.revision)
            elif stamps.get(PACKED) != self._stamps.get(PACKED):
                guide, ranker = self._fit(live.programme)
                live = replace(live, guide=guide, ranker=ranker)
                log.debug("Refitted the model to %d attendees.", len(guide.crowd))
            elif stamps.get(CONTROLS.name) == self._stamps.get(CONTROLS.name):
                return
            self._live, self._stamps = self._marked(live), stamps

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
        pause = POLL_SECONDS
        while not stopped.wait(pause):
            pause = 5 * POLL_SECONDS
            try:
                self.refresh()
                pause = POLL_SECONDS
            except SQLAlchemyError as error:
                log.error("The database failed: %s", trouble(error))
            except Exception:
                log.exception("Could not refresh the programme and the model; the last ones stay in use.")

    def _marked(self, live: Snapshot) -> Snapshot:
        controls = CONTROLS.get(self.store.shelf)
        crowded = marked(live.programme, controls.crowded if controls.steering else ())
        return replace(live, full=marked(live.programme, controls.full), crowded=crowded)

    def _load(self) -> Snapshot:
        edition = self.store.programmes.current()
        guide, ranker = self._fit(edition.programme)
        return Snapshot(edition, SearchIndex(edition.programme), guide, ranker, tuple(ranker.topics(TOPICS)))

    def _fit(self, programme: Programme) -> tuple[Guide, Ranker]:
        guide = Guide(programme, self.store.crowds.unpack(programme))
        guide.plan(Attendee())  # fits the model and loads the solver, so that no request waits for either
        assert isinstance(guide.scorer, Ranker)
        return guide, guide.scorer
