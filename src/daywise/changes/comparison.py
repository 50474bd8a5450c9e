"""How one live programme differs from another, in the detail that an organiser checks. Ids must be lasting."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal, NamedTuple

from daywise.changes.operations import Slot
from daywise.changes.rooms import renamed_rooms
from daywise.programme.model import Activity, Listed, Programme, Room

Kind = Literal["added", "cancelled", "retimed", "moved", "retimed and moved"]


class Difference(NamedTuple):
    """A showing that changes."""

    kind: Kind
    title: str
    before: Slot | None
    after: Slot | None


class Collision(NamedTuple):
    """Two activities, by title, that are in one room at one time. `showings` holds the ids."""

    later: str
    earlier: str
    room: str
    showings: tuple[str, str]


@dataclass(frozen=True)
class Comparison:
    """What a step changes.

    Attributes:
        reworded: The titles of the activities that get another text or other details.
        rooms: The names of the rooms whose details change.
        renamed: The new names of rooms, by the old.
        title: The event's new name, or empty.
        zones: The time zones before and after, if the clocks change.
        collisions: Rooms that the step books twice.
    """

    differences: tuple[Difference, ...] = ()
    reworded: tuple[str, ...] = ()
    rooms: tuple[str, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    zones: tuple[str, ...] = ()
    collisions: tuple[Collision, ...] = ()
    changes_anything: bool = False

    def count(self, kind: Kind) -> int:
        """A showing that is both retimed and moved counts as each."""
        return sum(kind in difference.kind for difference in self.differences)


def compare(old: Programme, new: Programme) -> Comparison:
    renamed = renamed_rooms(old, new)
    same_clocks = (old.clock.zone, old.clock.changes) == (new.clock.zone, new.clock.changes)
    return Comparison(
        differences=tuple(_differences(old, new, renamed)),
        reworded=tuple(_reworded(old, new)),
        rooms=tuple(_changed_rooms(old, new, renamed)),
        renamed=renamed,
        title="" if new.title == old.title else new.title,
        zones=() if same_clocks else (old.clock.zone, new.clock.zone),
        collisions=tuple(_new_collisions(old, new, renamed)),
        changes_anything=new != old,
    )


def _in_order(programme: Programme) -> Iterator[Listed]:
    return chain.from_iterable(programme.by_day.values())


def _differences(old: Programme, new: Programme, renamed: Mapping[str, str]) -> Iterator[Difference]:
    for activity, showing in _in_order(old):
        if showing.id not in new.showings:
            yield Difference("cancelled", activity.title, Slot.of(showing), None)
    for activity, showing in _in_order(new):
        was = old.showings.get(showing.id)
        if was is None:
            yield Difference("added", activity.title, None, Slot.of(showing))
        if was is None or was.showing == showing:
            continue
        before = Slot.of(was.showing)
        after = Slot.of(showing)
        moved = before.renamed(renamed).room != after.room
        if (before.opens, before.closes) != (after.opens, after.closes):
            yield Difference("retimed and moved" if moved else "retimed", activity.title, before, after)
        elif moved:
            yield Difference("moved", activity.title, before, after)


def _reworded(old: Programme, new: Programme) -> Iterator[str]:
    for activity in new.activities:
        if activity.id in old.index and _other_details(old.activity(activity.id), activity):
            yield activity.title


def _other_details(old: Activity, new: Activity) -> bool:
    if old == new:
        return False
    if replace(old, showings=new.showings) != new:
        return True
    in_slot = {(showing.id, Slot.of(showing)): showing for showing in old.showings}
    return any(in_slot.get((showing.id, Slot.of(showing)), showing) != showing for showing in new.showings)


def _changed_rooms(old: Programme, new: Programme, renamed: Mapping[str, str]) -> Iterator[str]:
    before = {room.name: room for room in old.rooms}
    before |= {name: replace(before[was], name=name) for was, name in renamed.items()}
    return (room.name for room in new.rooms if room != before.get(room.name, Room(room.name)))


def _new_collisions(old: Programme, new: Programme, renamed: Mapping[str, str]) -> Iterator[Collision]:
    """Only in rooms that have held one thing at a time so far, unlike a hall of gaming tables."""
    shared_rooms = {renamed.get(collision.room, collision.room) for collision in _collisions(old)}
    return (collision for collision in _collisions(new) if collision.room not in shared_rooms)


def _collisions(programme: Programme) -> Iterator[Collision]:
    last_to_close: dict[str, Listed] = {}  # by room
    for activity, showing in _in_order(programme):
        if not showing.room or showing.drop_in or activity.filler:
            continue
        last = last_to_close.get(showing.room)
        if last and showing.opens < last.showing.closes:
            yield Collision(activity.title, last.activity.title, showing.room, (showing.id, last.showing.id))
        if last is None or showing.closes > last.showing.closes:
            last_to_close[showing.room] = Listed(activity, showing)
