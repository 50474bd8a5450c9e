"""The organiser's corrections, which are laid over every revision of the programme."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any, Self

from daywise.programme import Activity, Programme, Room, Showing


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
        known, rooms = {room.name: room for room in before.rooms}, dict(self.rooms)
        for room in after:
            if room != known.get(room.name):
                old, new = asdict(known.get(room.name, Room(room.name))), asdict(room)
                changed = {key for key in new if new[key] != old[key]}
                changed |= _POSITION if changed & _POSITION else set()
                rooms[room.name] = {**rooms.get(room.name, {}), **{key: new[key] for key in sorted(changed)}}
        return replace(self, rooms=rooms)

    def over(self, programme: Programme) -> Programme:
        rooms = {room.name: room for room in programme.rooms}
        rooms |= {name: replace(rooms.get(name, Room(name)), **details) for name, details in self.rooms.items()}
        return replace(programme, rooms=tuple(rooms.values()), activities=tuple(map(self._timed, programme.activities)))

    def _timed(self, activity: Activity) -> Activity:
        if activity.id not in self.durations:
            return activity
        wanted = timedelta(minutes=self.durations[activity.id]) or timedelta.max

        def timed(showing: Showing) -> Showing:
            return replace(showing, duration=min(wanted, showing.closes - showing.opens))

        return replace(activity, showings=tuple(map(timed, activity.showings)))


_POSITION = {"latitude", "longitude"}
