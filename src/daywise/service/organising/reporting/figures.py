"""The organiser's figures as a request sees them: the last ones, how old they are, and the settings behind them.

A request never works them out. It leaves word for the background worker, which does so in `forecasting`.
"""

import logging
import time
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from daywise.service.organising.reporting.stored_reports import ReportFolder
from daywise.store import Store
from daywise.store.documents import TRANSIENT, Document
from daywise.store.organisers import CONTROLS, Controls

MAX_EXPECTED = 10_000_000
"""The largest crowd that a forecast takes."""
MIN_FRESH_SECONDS = 60
FRESH_FACTOR = 5
"""Figures stay fresh for at least this many times as long as they took, which bounds their share of the machine."""
FIGURES = ReportFolder(f"{TRANSIENT}figures-3/")
"""The number goes up with each change of format, so that an upgrade never reads the last release's."""
SUMMARY_FILE = "summary"
_REQUEST = f"{TRANSIENT}wanted"
log = logging.getLogger(__name__)

Freshness = Literal["fresh", "updating", "outdated"]
"""While "updating" they may lack the latest picks; when "outdated" they are for another programme or crowd size."""


class RoomChange(NamedTuple):
    """A showing's id, and the room that a swap gives it."""

    showing: str
    room: str


class TableFile(NamedTuple):
    name: str
    title: str


@dataclass(frozen=True, slots=True)
class Summary:
    """What goes with a set of stored figures.

    Attributes:
        revision, expected, activity: What they were worked out from. `activity` is that of the accounts.
        made: When, in seconds since the epoch.
        took: In seconds.
        swaps: The moves of each row in the table of swaps.
    """

    revision: int = 0
    expected: int | None = None
    activity: tuple[int, ...] = ()
    made: float = 0
    took: float = 0
    failed: bool = False
    swaps: tuple[tuple[RoomChange, ...], ...] = ()
    downloads: tuple[TableFile, ...] = ()

    def answers(self, revision: int, controls: Controls) -> bool:
        """Whether the figures are for this programme and this size of crowd."""
        return self.revision == revision and self.expected == controls.expected

    @property
    def recent(self) -> bool:
        return time.time() < self.made + max(MIN_FRESH_SECONDS, FRESH_FACTOR * self.took)


SUMMARY = Document(FIGURES.prefix + SUMMARY_FILE, Summary)


def ask_for_figures(store: Store, revision: int) -> tuple[Summary, Freshness]:
    """The last figures' summary. Unless they are fresh, new ones are requested."""
    summary = SUMMARY.get(store.documents)
    current = summary.answers(revision, current_controls(store))
    if not is_requested(store):
        if current and summary.recent:
            return summary, "fresh"
        _request(store)
    return summary, "updating" if current else "outdated"


def is_requested(store: Store) -> bool:
    """Whether a page waits for new figures."""
    return store.documents.get(_REQUEST) is not None


def close_request(store: Store) -> None:
    store.documents.put({_REQUEST: None})


def current_controls(store: Store) -> Controls:
    return CONTROLS.get(store.documents)


def set_controls(store: Store, **changes: Any) -> None:
    """Sets `expected`, `steering` or both, and has the figures worked out again."""
    controls = CONTROLS.change(store.documents, lambda controls: replace(controls, **changes))
    _request(store)
    people = controls.expected or "only the known"
    log.info("The organiser expects %s people, with steering %s.", people, "on" if controls.steering else "off")


def _request(store: Store) -> None:
    store.documents.put({_REQUEST: b""})
