"""What a request sees of the event."""

from collections.abc import Mapping
from dataclasses import dataclass

from daywise.guide import Guide
from daywise.programme import Programme, Showing
from daywise.service.overview import Overview
from daywise.service.search_index import SearchIndex
from daywise.store import Edition


@dataclass(frozen=True)
class Snapshot:
    """One consistent view of the event. A request takes it once and keeps it to its end.

    Attributes:
        topics: Subjects to offer as interests.
        full: Showings that the organiser has marked full.
        crowded: Showings that plans steer away from.
    """

    edition: Edition
    overview: Overview
    search_index: SearchIndex
    guide: Guide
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
        """The titles of the activities that revisions have taken away, by id."""
        return self.edition.cancelled

    def title_of(self, id: str) -> str:
        """Also of a cancelled activity."""
        if id in self.programme.index:
            return self.programme.activity(id).title
        return self.cancelled.get(id, id)
