"""The organiser's details of rooms and lengths of visits, which are laid over every version of the programme."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any, Self

from daywise.programme.model import Activity, Programme, Room

_POSITIONS = ({"latitude", "longitude"}, {"x", "y"})


@dataclass(frozen=True, slots=True)
class Edits:
    """What the organiser has changed.

    Attributes:
        rooms: By room, only the details that were changed, so that a revision can still change the others.
        durations: By activity id, the minutes that a visit takes; 0 for the whole window.
    """

    rooms: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    durations: Mapping[str, int] = field(default_factory=dict)

    def with_rooms(self, before: Programme, after: Iterable[Room]) -> Self:
        """These edits, and whatever these rooms have that differs from the programme `before`."""
        known = {room.name: room for room in before.rooms}
        rooms = dict(self.rooms)
        for room in after:
            if room != known.get(room.name):
                old = known.get(room.name, Room(room.name))
                rooms[room.name] = {**rooms.get(room.name, {}), **_changed_details(old, room)}
        return replace(self, rooms=rooms)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With each room's details under its new name. Those that were set under the new name go first."""
        rooms = {name: details for name, details in self.rooms.items() if name not in names}
        for old, new in names.items():
            if old in self.rooms:
                rooms[new] = {**self.rooms[old], **rooms.get(new, {})}
        return replace(self, rooms=rooms)

    def without_room(self, name: str) -> Self:
        return replace(self, rooms={other: details for other, details in self.rooms.items() if other != name})

    def over(self, programme: Programme) -> Programme:
        """The programme with these edits."""
        rooms = {room.name: room for room in programme.rooms}
        for name, details in self.rooms.items():
            rooms[name] = replace(rooms.get(name, Room(name)), **details)
        activities = tuple(self._with_duration(activity) for activity in programme.activities)
        return replace(programme, rooms=tuple(rooms.values()), activities=activities)

    def _with_duration(self, activity: Activity) -> Activity:
        if activity.id not in self.durations:
            return activity
        wanted = timedelta(minutes=self.durations[activity.id]) or timedelta.max
        showings = (replace(one, duration=min(wanted, one.closes - one.opens)) for one in activity.showings)
        return replace(activity, showings=tuple(showings))


def _changed_details(old: Room, new: Room) -> dict[str, Any]:
    """The two halves of a position change together, since half of one is none."""
    changed = {name for name, value in asdict(new).items() if value != getattr(old, name)}
    for position in _POSITIONS:
        if changed & position:
            changed |= position
    return {name: getattr(new, name) for name in sorted(changed)}
