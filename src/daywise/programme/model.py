"""What an event offers: a programme of activities, each with its showings in rooms."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, timezone
from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from daywise.programme import faults
from daywise.programme.clock import Clock, pinned
from daywise.programme.errors import DaywiseError
from daywise.programme.memo import Memo
from daywise.programme.messages import Message

SUBCATEGORY = " > "
"""Joins a category's two levels, as in "Music > Jazz"."""
NO_TIME = timedelta(0)
MAX_WALK_MINUTES = 24 * 60
MAX_FLOOR_PLAN = 10_000  # metres across
ID_BYTES = 6  # short enough for a form, and long enough that two of a million showings hardly ever need a second draw
MEALS = ("breakfast", "lunch", "dinner")


class State(StrEnum):
    """Who can get into a showing."""

    OPEN = "open"
    NEEDS_BOOKING = "needs-booking"
    SOLD_OUT = "sold-out"
    BY_INVITATION = "by-invitation"
    CANCELLED = "cancelled"

    @property
    def available(self) -> bool:
        """Whether someone without a ticket or an invitation can still go."""
        return self in (State.OPEN, State.NEEDS_BOOKING)


@dataclass(frozen=True, slots=True)
class Room:
    """A place, with whatever is known of where it is and how many it seats. One that is `online` needs no walk.

    `x` and `y` are the metres from the left and the top of a floor plan.
    """

    name: str
    latitude: float | None = None
    longitude: float | None = None
    floor: int | None = None
    building: str = ""
    capacity: int | None = None
    online: bool = False
    x: float | None = None
    y: float | None = None

    def __post_init__(self) -> None:
        if (self.latitude is None) != (self.longitude is None):
            raise DaywiseError(faults.HalfAPosition(self.name))
        if not (abs(self.latitude or 0) <= 90 and abs(self.longitude or 0) <= 180):
            raise DaywiseError(faults.NotOnEarth(self.name, self.latitude or 0.0, self.longitude or 0.0))
        on_floor_plan = all(metres is not None and 0 <= metres <= MAX_FLOOR_PLAN for metres in (self.x, self.y))
        if not on_floor_plan and (self.x, self.y) != (None, None):
            raise DaywiseError(faults.NotOnEarth(self.name, self.x or 0.0, self.y or 0.0))
        if self.capacity is not None and self.capacity < 0:
            raise DaywiseError(faults.NegativeCapacity(self.name))


@dataclass(frozen=True, slots=True)
class Showing:
    """One chance to do an activity: `duration` spent in `room` ("" if unknown), inside a window.

    Attributes:
        uid: The source file's own identifier for the entry, where it has one.
        id: Daywise's name for it, unique in its programme and kept through a server's revisions. Its activity gives
            it one if it has none.
        seats: Its own limit, which goes before its room's capacity.
        price, link: Its own, where they are not its activity's.
        sitting: Showings that share this name share a room and a time, and one visit takes them all in.
        end_guessed: The source gives no end, or one that cannot be right.
        spot: Where in its room it is, such as "table 12". There is no walk between the spots of one room.
    """

    room: str
    opens: datetime
    closes: datetime
    duration: timedelta
    uid: str = ""
    id: str = ""
    state: State = State.OPEN
    seats: int | None = None
    price: float | None = None
    link: str = ""
    sitting: str = ""
    end_guessed: bool = False
    spot: str = ""

    def __post_init__(self) -> None:
        if not (isinstance(self.opens.tzinfo, timezone) and isinstance(self.closes.tzinfo, timezone)):
            object.__setattr__(self, "opens", pinned(self.opens))
            object.__setattr__(self, "closes", pinned(self.closes))
        window = self.closes - self.opens
        if window <= NO_TIME:
            raise DaywiseError(faults.ShowingEndsFirst())
        if not NO_TIME < self.duration <= window:
            raise DaywiseError(faults.DurationDoesNotFit())

    @property
    def place(self) -> str:
        """Where to go, as people are told."""
        return f"{self.room}, {self.spot}" if self.room and self.spot else self.room or self.spot

    @property
    def drop_in(self) -> bool:
        """Whether the visitor chooses when to come."""
        return self.duration < self.closes - self.opens


@dataclass(frozen=True, slots=True)
class Activity:
    """Something that a person can like. Each name of a set, a cohort or a series is "" where there is none.

    Attributes:
        price: The highest of its showings' prices.
        filler: A break, a desk or a closed room, which is never recommended.
        one_of: Names a set of alternatives of which one is enough for the event, such as one show for two seatings.
        one_a_day: Names a set of alternatives of which one is enough for a day.
        meal: One of `MEALS`. The activities of one meal are alternatives for a day too.
        cohort: Whom it is for, such as a team. Nobody is in two of a programme's cohorts.
        series, part: A part makes sense only after the series' parts with lower numbers. Parts with one number are
            ways to do the same step.
        all_parts: Its series is taken whole or not at all.
        plenary: Meant for everybody, as a keynote is.
    """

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
    max_age: int | None = None
    one_of: str = ""
    one_a_day: str = ""
    meal: str = ""
    cohort: str = ""
    series: str = ""
    part: int = 0
    all_parts: bool = False
    plenary: bool = False

    def __post_init__(self) -> None:
        if not (self.id and self.title and self.showings):
            raise DaywiseError(faults.IncompleteActivity(self.id or self.title))
        if not all(showing.id for showing in self.showings):
            object.__setattr__(self, "showings", with_ids(self.id, self.showings, set()))

    @property
    def daily_set(self) -> str:
        """The name of the alternatives for a day that it is among, whether as a meal or otherwise."""
        return self.meal or self.one_a_day

    @property
    def available(self) -> bool:
        """Whether any of its showings can still be had."""
        return any(showing.state.available for showing in self.showings)

    def price_of(self, showing: Showing) -> float | None:
        return self.price if showing.price is None else showing.price

    def link_of(self, showing: Showing) -> str:
        return showing.link or self.link


def with_ids(activity_id: str, showings: Iterable[Showing], taken: set[str]) -> tuple[Showing, ...]:
    """The showings, with a new id for each that has none or one that is `taken`. All their ids are then taken."""
    showings = tuple(showings)
    reserved = {showing.id for showing in showings}
    named = []
    for showing in showings:
        if not showing.id or showing.id in taken:
            showing = replace(showing, id=showing_id(activity_id, showing.room, showing.opens, taken, reserved))
        taken.add(showing.id)
        named.append(showing)
    return tuple(named)


def showing_id(
    activity_id: str, room: str, opens: datetime, taken: Container[str], reserved: Container[str] = ()
) -> str:
    """A digest of what, where and when, so that the same file always gives the same ids, in whatever order."""
    source = f"{activity_id}|{room}|{opens.timestamp()}"
    while True:
        id = blake2b(source.encode(errors="replace"), digest_size=ID_BYTES).hexdigest()
        if id not in taken and id not in reserved:
            return id
        source = id


class Listed(NamedTuple):
    """A showing with the activity that it is of."""

    activity: Activity
    showing: Showing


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
        _check_unique(self.ids, faults.RepeatedActivityId)
        _check_unique([room.name for room in self.rooms], faults.RepeatedRoom)
        for (origin, target), minutes in self.travel.items():
            if not 0 <= minutes <= MAX_WALK_MINUTES:
                raise DaywiseError(faults.WalkOutOfRange(origin, target, minutes))
        showings = [showing for activity in self.activities for showing in activity.showings]
        if len({showing.id for showing in showings}) < len(showings):
            object.__setattr__(self, "activities", _with_distinct_showings(self.activities))
        object.__setattr__(self, "clock", self.clock.fitted_to(showing.opens for showing in showings))
        named = {showing.room for showing in showings}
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
    def showings(self) -> Mapping[str, Listed]:
        """Every showing with its activity, by the showing's id."""
        return {showing.id: Listed(activity, showing) for activity in self.activities for showing in activity.showings}

    @cached_property
    def by_day(self) -> Mapping[date, tuple[Listed, ...]]:
        """Every showing, in time order, under the day on which it opens."""
        found: dict[date, list[Listed]] = {}
        for listed in sorted(self.showings.values(), key=lambda listed: listed.showing.opens.timestamp()):
            found.setdefault(self.clock.day_of(listed.showing.opens), []).append(listed)
        return {day: tuple(found[day]) for day in sorted(found)}

    @property
    def days(self) -> tuple[date, ...]:
        return tuple(self.by_day)

    @cached_property
    def cohorts(self) -> tuple[str, ...]:
        return tuple(sorted({activity.cohort for activity in self.activities} - {""}))

    def activity(self, id: str) -> Activity:
        """The activity with this id, which must exist."""
        if id not in self.index:
            raise DaywiseError(faults.UnknownActivityId(id))
        return self.activities[self.index[id]]

    def on(self, day: date) -> tuple[Listed, ...]:
        """The showings of one day, which must have some."""
        if day not in self.by_day:
            raise DaywiseError(faults.NothingOnThatDay(day, self.days))
        return self.by_day[day]

    def current(self, room: str, now: datetime) -> tuple[Showing, ...]:
        """What someone at the door of a room has come for: the showings that are about to open, on, or next."""
        today = self.by_day.get(self.clock.day_of(now), ())
        ahead = [showing for _, showing in today if showing.room == room and showing.closes > now]
        if not ahead:
            raise DaywiseError(faults.NothingMoreInRoom(room))
        nearest = min(ahead, key=lambda showing: abs(showing.opens - now))
        return tuple(showing for showing in ahead if showing.opens == nearest.opens)


def _check_unique(names: Sequence[str], fault: Callable[[str], Message]) -> None:
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise DaywiseError(fault(name))


def _with_distinct_showings(activities: Iterable[Activity]) -> tuple[Activity, ...]:
    """Where a showing was copied with its id, the first keeps the id."""
    taken: set[str] = set()
    distinct = []
    for activity in activities:
        showings = with_ids(activity.id, activity.showings, taken)
        distinct.append(activity if showings == activity.showings else replace(activity, showings=showings))
    return tuple(distinct)
