"""The heavy work behind a server: packing the crowd for refits, the organiser's figures, and the followed URL.

A server runs it in a process of its own, at a low priority, so that it never holds a worker's interpreter lock.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy.exc import SQLAlchemyError

from daywise.guide import Guide
from daywise.programme import Programme
from daywise.service.organising import polling as following
from daywise.service.organising import reports
from daywise.store import Edition, Store
from daywise.store.database import trouble
from daywise.store.documents import TRANSIENT, Document

REFIT_SECONDS = 60
PAUSE, PAUSE_AFTER_FAILURE = 0.5, 10
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Packing:
    checked: float = 0
    activity: tuple[int, ...] = ()


_PACKING = Document(f"{TRANSIENT}packing", _Packing)


class BackgroundWorker:
    """What is due and what is done are in the database, so any host's keeper can take the next step."""

    def __init__(self, store: Store, refit_seconds: float = REFIT_SECONDS) -> None:
        self._store, self._refit_seconds = store, refit_seconds
        self._edition: Edition | None = None
        self._jobs: tuple[Callable[[], None], ...] = (
            lambda: following.follow(store),
            lambda: reports.update_preview(store, self._guide),
            lambda: reports.update_figures(store, self._guide),
            self._pack,
        )

    def run(self) -> None:
        """Each job has a thread, so that neither a long report nor a silent URL holds up the others."""

        def repeat(job: int) -> None:
            while True:
                time.sleep(PAUSE if self._attempt(job) else PAUSE_AFTER_FAILURE)

        for job in range(1, len(self._jobs)):
            threading.Thread(target=repeat, args=(job,), daemon=True).start()
        repeat(0)

    def step(self) -> bool:
        """Does whatever is due, once. Returns whether all went well."""
        return sum(map(self._attempt, range(len(self._jobs)))) == len(self._jobs)

    def _attempt(self, job: int) -> bool:
        try:
            with self._store.database.leading(job) as leads:
                if leads:
                    self._jobs[job]()
        except SQLAlchemyError as error:
            log.error("The database failed: %s", trouble(error))
        except Exception:
            log.exception("A background job failed, and will be tried again.")
        else:
            return True
        return False

    def _pack(self) -> None:
        last, began = _PACKING.get(self._store.documents), time.monotonic()
        if time.time() < last.checked + self._refit_seconds:
            return
        if (activity := self._store.accounts.activity()) != last.activity:
            size = self._store.crowds.pack(self._programme())
            took = time.monotonic() - began
            log.debug("Packed the picks of %d of %d attendees for a refit in %.1f s.", size, activity[0], took)
        _PACKING.put(self._store.documents, _Packing(time.time(), activity))

    def _programme(self) -> Programme:
        """The same object for as long as it is current, so that the scorer keeps what it has derived from it."""
        if self._edition is None or self._edition.revision != self._store.programmes.revision():
            self._edition = self._store.programmes.current()
        return self._edition.programme

    def _guide(self) -> Guide:
        programme = self._programme()
        return Guide(programme, self._store.accounts.crowd(programme))
