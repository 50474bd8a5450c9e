"""Keeps one server process's snapshot of the event in step with the database, from which all of it can be rebuilt."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from daywise.compiling import is_interpreting
from daywise.guide import Guide
from daywise.machine import in_background
from daywise.planning import Effort
from daywise.process import return_memory
from daywise.programme import Attendee, Programme
from daywise.programme.identity import marked_showings
from daywise.scoring import Ranker
from daywise.scoring.signals.item_features import defer_meaning, read_meaning
from daywise.service.overview import Overview
from daywise.service.search_index import SearchIndex
from daywise.service.snapshot import Snapshot
from daywise.store import Edition, Store
from daywise.store.crowds import PACKED
from daywise.store.database import trouble
from daywise.store.organisers import CONTROLS

POLL_SECONDS = 1
"""A poll is two small queries, and a room that is marked full should be known at once."""
POLL_SECONDS_AFTER_FAILURE = 5
RETIRE_SECONDS = 2
"""After a revision, until requests have let go of the last one. It has cycles, so it stays until it is collected."""
MIN_LARGE = 5000
"""Activities. From here on, three revisions in memory at once would matter."""
WARM_UP = Effort(work=0.01)
"""For a plan that only loads the solver, so that no request waits for it."""
TOPIC_COUNT = 18
"""About as many as a phone shows without scrolling."""

log = logging.getLogger(__name__)


class Event:
    """A running event. `shift` moves its clock, to rehearse one that is not on today."""

    def __init__(self, store: Store, shift: timedelta = timedelta(0)) -> None:
        self.store = store
        self.shift = shift
        self._refreshing = threading.Lock()
        self._collect_at = math.inf
        self._stamps = store.documents.stamps()
        self._snapshot = self._with_marks(self._load())

    def now(self) -> datetime:
        """To the second, on the event's clocks."""
        instant = (datetime.now(UTC) + self.shift).replace(microsecond=0)
        return self._snapshot.programme.clock.local(instant)

    def snapshot(self, revision: int = 0) -> Snapshot:
        """The current view, reloaded first if another process has already planned for a later `revision`."""
        if self._snapshot.revision < revision:
            self.refresh()
        return self._snapshot

    def refresh(self) -> None:
        """Picks up a new programme, a newly packed crowd and the organiser's marks. Requests go on with the old."""
        with self._refreshing:
            stamps = self.store.documents.stamps()
            snapshot = self._snapshot
            if self.store.programmes.revision() != snapshot.revision:
                if len(snapshot.programme.activities) >= MIN_LARGE:
                    return_memory()  # Something may have held the revision before past RETIRE_SECONDS.
                snapshot = self._load()
                self._collect_at = time.monotonic() + RETIRE_SECONDS
                log.info("Now serving revision %d of the programme.", snapshot.revision)
            elif stamps.get(PACKED) != self._stamps.get(PACKED):
                guide = self._fit(snapshot.edition)
                snapshot = replace(snapshot, guide=guide)
                log.debug("Refitted the model to %d attendees.", len(guide.crowd))
            elif stamps.get(CONTROLS.name) == self._stamps.get(CONTROLS.name):
                return
            self._snapshot = self._with_marks(snapshot)
            self._stamps = stamps

    @contextmanager
    def polling(self) -> Iterator[None]:
        """Refreshes in the background while the block runs."""
        with in_background(self._poll, "daywise-refresh") as stopped:
            # Not waited for at the end, since it may be in the middle of a download.
            threading.Thread(target=self._gain_meaning, args=(stopped,), name="daywise-meaning", daemon=True).start()
            yield

    def _poll(self, stopped: threading.Event) -> None:
        delay = POLL_SECONDS
        while not stopped.wait(delay):
            if time.monotonic() >= self._collect_at:
                self._collect_at = math.inf
                return_memory()
            delay = POLL_SECONDS_AFTER_FAILURE
            try:
                self.refresh()
            except SQLAlchemyError as error:
                log.error("The database failed: %s", trouble(error))
            except Exception:
                log.exception("Could not refresh the programme and the model; the last ones stay in use.")
            else:
                delay = POLL_SECONDS

    def _gain_meaning(self, stopped: threading.Event) -> None:
        """Reads each programme with the language model, while requests are answered by words."""
        programme = None
        while not stopped.wait(POLL_SECONDS if programme else 0):
            if programme is self._snapshot.programme:
                continue
            programme = self._snapshot.programme
            try:
                if read_meaning(programme):
                    self._refit_if_current(programme)
            except Exception:
                if not stopped.is_set():
                    log.exception("Could not read the programme for meaning. Going on by words alone.")

    def _refit_if_current(self, programme: Programme) -> None:
        with self._refreshing:
            if programme is self._snapshot.programme:
                self._snapshot = replace(self._snapshot, guide=self._fit(self._snapshot.edition))
                log.info("Interests now match by meaning too.")

    def _with_marks(self, snapshot: Snapshot) -> Snapshot:
        controls = CONTROLS.get(self.store.documents)
        full = marked_showings(snapshot.programme, controls.full)
        crowded = marked_showings(snapshot.programme, controls.crowded if controls.steering else ())
        return replace(snapshot, full=full, crowded=crowded)

    def _load(self) -> Snapshot:
        edition = self.store.programmes.current()
        defer_meaning(edition.programme)
        guide = self._fit(edition)
        return Snapshot(
            edition=edition,
            overview=Overview.of(edition.programme),
            search_index=SearchIndex(edition.programme),
            guide=guide,
            topics=tuple(guide.scorer.topics(TOPIC_COUNT)),
        )

    def _fit(self, edition: Edition) -> Guide:
        """A simulated crowd says nothing of how people pick, so the weights are not adapted to it."""
        method = partial(Ranker, adapt=not edition.simulated)
        guide = Guide(edition.programme, self.store.crowds.unpack(edition.programme), method=method)
        guide.scorer.score([Attendee()])
        if not is_interpreting():  # There would be no solver to load.
            guide.plan(Attendee(), effort=WARM_UP)
        return guide
