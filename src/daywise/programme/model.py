"""What an event offers: a programme of activities, each with its showings in rooms."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property

from daywise.programme.clock import Clock, pinned
from daywise.programme.errors import DaywiseError
from daywise.programme.memo import Memo

SUBCATEGORY = " > "
"""Joins a category's two levels, as in "Music > Jazz"."""


@dataclass(frozen=True, slots=True)
class Room:
    name: str
    latitude: float | None = None
    longitude: float | None = None
    floor: int | None = None
    building: str = ""
    capacity: int | None = None

    def __post_init__(self) -> None:
        if (self.latitude is None) != (self.longitude is None):
            raise DaywiseError(f"room {self.name!r} needs both a latitude and a longitude, or neither")
        if not (abs(self.latitude or 0) <= 90 and abs(self.longitude or 0) <= 180):
            raise DaywiseError(f"room {self.name!r} is not on Earth: {self.latitude}, {self.longitude}")
        if self.capacity is not None and self.capacity < 0:
            raise DaywiseError(f"room {self.name!r} has a negative capacity")


@dataclass(frozen=True, slots=True)
class Showing:
    """One chance to do an activity: `duration` spent in `room` ("" if unknown), inside a window.

    `uid` is the source file's own identifier for the entry, where it has one.
    """

    room: str
    opens: datetime
    closes: datetime
    duration: timedelta
    uid: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "opens", pinned(self.opens))
        object.__setattr__(self, "closes", pinned(self.closes))
        if self.closes <= self.opens:
            raise DaywiseError("it does not end after it starts")
        if not timedelta(0) < self.duration <= self.closes - self.opens:
            raise DaywiseError("its duration must be above zero and fit between its start and end")

    @property
    def drop_in(self) -> bool:
        """Whether the visitor chooses when to come."""
        return self.duration < self.closes - self.opens


@dataclass(frozen=True, slots=True)
class Activity:
    """Something that a person can like. A `filler` (a break, a desk, a closed room) is never recommended."""

    id: str
    title: str
    showings: tuple[Showing, ...]
    description: str = ""
    categories: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    block: str = ""
    link: str = ""
    price: float | None = None
    min_age: int | None = None
    language: str = ""
    recorded: bool | None = None
    filler: bool = False

    def __post_init__(self) -> None:
        if not (self.id and self.title and self.showings):
            raise DaywiseError(f"activity {self.id or self.title!r} needs an id, a title and a showing")


@dataclass(frozen=True, slots=True)
class Skipped:
    """An entry of the source file that could not be used."""

    where: str
    reason: str


@dataclass(frozen=True)
class Programme:
    """A whole event. Every array of scores follows the order of `activities`.

    `rooms` is completed with the rooms that only showings name. `travel` holds minutes by (from, to).
    """

    title: str
    clock: Clock
    activities: tuple[Activity, ...]
    rooms: tuple[Room, ...] = ()
    travel: Mapping[tuple[str, str], float] = field(default_factory=dict)
    skipped: tuple[Skipped, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for kind, names in (("activity id", self.ids), ("room", [room.name for room in self.rooms])):
            if len(set(names)) < len(names):
                raise DaywiseError(f"the {kind} {Counter(names).most_common(1)[0][0]!r} occurs twice")
        for (origin, target), minutes in self.travel.items():
            if not 0 <= minutes <= 24 * 60:
                raise DaywiseError(f"the walk from {origin!r} to {target!r} cannot take {minutes} minutes")
        named = {showing.room for activity in self.activities for showing in activity.showings}
        missing = sorted(named.union(*self.travel) - {room.name for room in self.rooms} - {""})
        object.__setattr__(self, "rooms", (*self.rooms, *map(Room, missing)))

    def __repr__(self) -> str:
        return f"<Programme {self.title!r}: {len(self.activities)} activities>"

    @cached_property
    def memo(self) -> Memo:
        """Where higher layers keep what they derive from this programme, such as the features of its texts."""
        return Memo()

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(activity.id for activity in self.activities)

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each activity's position, by its id."""
        return {name: position for position, name in enumerate(self.ids)}

    @cached_property
    def by_day(self) -> Mapping[date, tuple[tuple[Activity, Showing], ...]]:
        """Every showing, in time order, under the day on which it opens."""
        found: dict[date, list[tuple[Activity, Showing]]] = {}
        pairs = ((activity, showing) for activity in self.activities for showing in activity.showings)
        for activity, showing in sorted(pairs, key=lambda pair: pair[1].opens.timestamp()):
            found.setdefault(self.clock.day_of(showing.opens), []).append((activity, showing))
        return {day: tuple(found[day]) for day in sorted(found)}

    @property
    def days(self) -> tuple[date, ...]:
        return tuple(self.by_day)

    def activity(self, id: str) -> Activity:
        if id not in self.index:
            raise DaywiseError(f"the programme has no activity with the id {id!r}")
        return self.activities[self.index[id]]

    def on(self, day: date) -> tuple[tuple[Activity, Showing], ...]:
        """The showings of one day, which must have some."""
        if day not in self.by_day:
            raise DaywiseError(f"nothing is on {day}; the programme's days are {', '.join(map(str, self.days))}")
        return self.by_day[day]

    def current(self, room: str, now: datetime) -> Showing:
        """What someone at the door of a room has come for: the showing that is about to open, on, or next."""
        showings = [s for _, s in self.by_day.get(self.clock.day_of(now), ()) if s.room == room and s.closes > now]
        if not showings:
            raise DaywiseError(f"nothing more is on in {room} on that day")
        return min(showings, key=lambda showing: abs(showing.opens - now))
