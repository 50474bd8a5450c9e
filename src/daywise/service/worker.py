"""The heavy work behind a server: polling the feed, the organiser's reports, packing the crowd, and reminders.

A server runs it in a process of its own, at a low priority, so that it never holds a web worker's interpreter lock.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy.exc import SQLAlchemyError

from daywise.guide import Guide
from daywise.process import return_memory
from daywise.programme import Programme
from daywise.service.organising.polling import poll_feed
from daywise.service.organising.reporting.forecasting import update_figures
from daywise.service.organising.reporting.previews import update_preview
from daywise.service.reminding.sending import ReminderSender, Wording, in_english
from daywise.store import Edition, Store
from daywise.store.database import trouble
from daywise.store.documents import TRANSIENT, Document
from daywise.store.retention import delete_if_due

REFIT_SECONDS = 60
PAUSE_SECONDS = 0.5
"""Between looks at whether a job is due. An organiser may be waiting for it."""
RETRY_SECONDS = 10
"""After a failure, so that a database that is down does not flood the log."""
HEAVY_SECONDS = 0.5
"""A job that computes for so long may leave a programme and its model as garbage."""
log = logging.getLogger(__name__)


class _Job(NamedTuple):
    """`run` does whatever is due. Only the host that holds the database's lock of this number runs it."""

    lock: int
    run: Callable[[], None]


@dataclass(frozen=True, slots=True)
class _Packing:
    """When the crowd was last looked at, and the accounts' activity then."""

    checked: float = 0
    activity: tuple[int, ...] = ()


_PACKING = Document(f"{TRANSIENT}packing", _Packing)


class BackgroundWorker:
    """Runs the jobs. What is due and what is done are in the database, so any host can take the next step."""

    def __init__(
        self,
        store: Store,
        refit_seconds: float = REFIT_SECONDS,
        shift: timedelta = timedelta(0),
        word: Wording = in_english,
    ) -> None:
        self._store = store
        self._refit_seconds = refit_seconds
        self._edition: Edition | None = None
        self.remind = ReminderSender(store, word, shift).send_due
        self._jobs = (
            _Job(0, lambda: poll_feed(store)),
            _Job(1, lambda: update_preview(store, self._fit_guide)),
            _Job(2, lambda: update_figures(store, self._fit_guide, datetime.now(UTC) + shift)),
            _Job(3, self._pack_crowd),
            _Job(5, self.remind),
            _Job(4, self._keep_retention),
        )

    def run(self, goes_on: Callable[[], bool] = lambda: True, *, reminds: bool = True) -> None:
        """Runs every job once, and again for as long as it `goes_on`. Unless it `reminds`, no reminder is sent.

        Each job has a thread, so that neither a long report nor a silent URL holds up the others.
        """
        jobs = [job for job in self._jobs if reminds or job.run is not self.remind]
        threads = [threading.Thread(target=self._repeat, args=(job, goes_on), daemon=True) for job in jobs]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def step(self) -> bool:
        """Does whatever is due, once. Returns whether all went well."""
        succeeded = [self._attempt(job) for job in self._jobs]
        return all(succeeded)

    def _repeat(self, job: _Job, goes_on: Callable[[], bool]) -> None:
        while True:
            began = time.thread_time()
            succeeded = self._attempt(job)
            if time.thread_time() - began > HEAVY_SECONDS:
                return_memory()
            if not goes_on():
                return
            time.sleep(PAUSE_SECONDS if succeeded else RETRY_SECONDS)

    def _attempt(self, job: _Job) -> bool:
        try:
            with self._store.database.leading(job.lock) as leads:
                if leads:
                    job.run()
        except SQLAlchemyError as error:
            log.error("The database failed: %s", trouble(error))
            return False
        except Exception:
            log.exception("A background job failed, and will be tried again.")
            return False
        return True

    def _keep_retention(self) -> None:
        if count := delete_if_due(self._store.database):
            log.info("Deleted the data of %d attendees, on the date that the organiser set.", count)

    def _pack_crowd(self) -> None:
        """Stores a new sample of the picks, from which each web worker refits its model."""
        last = _PACKING.get(self._store.documents)
        if time.time() < last.checked + self._refit_seconds:
            return
        began = time.monotonic()
        activity = self._store.accounts.activity()
        if activity != last.activity:
            packed = self._store.crowds.pack(self._programme())
            took = time.monotonic() - began
            log.debug("Packed the picks of %d of %d attendees for a refit in %.1f s.", packed, activity[0], took)
        _PACKING.put(self._store.documents, _Packing(time.time(), activity))

    def _programme(self) -> Programme:
        """The same object for as long as it is current, so that the scorer keeps what it has derived from it."""
        if self._edition is None or self._edition.revision != self._store.programmes.revision():
            self._edition = self._store.programmes.current()
        return self._edition.programme

    def _fit_guide(self) -> Guide:
        programme = self._programme()
        return Guide(programme, self._store.accounts.crowd(programme))
