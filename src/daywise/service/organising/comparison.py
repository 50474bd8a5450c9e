"""How a new programme differs from the running one, in the detail that an organiser checks before applying it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, islice
from typing import Literal, NamedTuple

from daywise.programme import Programme, Showing
from daywise.programme.revisions import Change, Revision, diff
from daywise.store import Store

MAX_COLLISIONS = 10
"""Those listed. A few show that something is wrong."""

Kind = Literal["added", "cancelled", "retimed", "moved", "retimed and moved"]


class Slot(NamedTuple):
    """When and where a showing is."""

    opens: datetime
    closes: datetime
    room: str


class Difference(NamedTuple):
    """A showing that changes."""

    kind: Kind
    title: str
    before: Slot | None
    after: Slot | None


class Collision(NamedTuple):
    """Two activities, by title, that are in one room at one time."""

    later: str
    earlier: str
    room: str


@dataclass(frozen=True)
class Comparison:
    """What a new programme would change.

    Attributes:
        revision: The number of the running programme that it was compared with.
        reworded: How many activities get another text or other details.
        collisions: Rooms that the change would book twice.
    """

    revision: int = 0
    differences: tuple[Difference, ...] = ()
    reworded: int = 0
    collisions: tuple[Collision, ...] = ()
    changes_anything: bool = False

    def count(self, kind: Kind) -> int:
        """A showing that is both retimed and moved counts as each."""
        return sum(kind in difference.kind for difference in self.differences)


def compare(store: Store, programme: Programme) -> Comparison:
    """Raises DaywiseError for an empty programme, or for that of another event."""
    edition = store.programmes.current()
    revision = diff(edition.programme, store.programmes.preview(programme))
    return Comparison(
        revision=edition.revision,
        differences=tuple(_differences(revision)),
        reworded=_count_reworded(revision),
        collisions=tuple(islice(_new_collisions(revision), MAX_COLLISIONS)),
        changes_anything=revision.new != revision.old,
    )


def _differences(revision: Revision) -> Iterator[Difference]:
    kinds: dict[Change, Kind] = dict.fromkeys(revision.cancelled, "cancelled")
    for change in revision.retimed:
        kinds[change] = "retimed"
    for change in revision.moved:
        kinds[change] = "retimed and moved" if change in kinds else "moved"
    for change in revision.added:
        kinds[change] = "added"
    for change, kind in kinds.items():
        yield Difference(kind, change.activity.title, _slot(change.old), _slot(change.new))


def _slot(showing: Showing | None) -> Slot | None:
    return Slot(showing.opens, showing.closes, showing.room) if showing else None


def _count_reworded(revision: Revision) -> int:
    old = revision.old
    kept = (activity for activity in revision.new.activities if activity.id in old.index)
    return sum(replace(old.activity(activity.id), showings=activity.showings) != activity for activity in kept)


def _new_collisions(revision: Revision) -> Iterator[Collision]:
    """Only in rooms that have held one thing at a time so far, unlike a hall of gaming tables."""
    shared_rooms = {collision.room for collision in _collisions(revision.old)}
    return (collision for collision in _collisions(revision.new) if collision.room not in shared_rooms)


def _collisions(programme: Programme) -> Iterator[Collision]:
    last_to_close: dict[str, tuple[datetime, str]] = {}  # by room: when, and its title
    for activity, showing in chain.from_iterable(programme.by_day.values()):
        if not showing.room or showing.drop_in or activity.filler:
            continue
        closes, title = last_to_close.get(showing.room, (showing.opens, ""))
        if showing.opens < closes:
            yield Collision(activity.title, title, showing.room)
        last_to_close[showing.room] = max((closes, title), (showing.closes, activity.title))
