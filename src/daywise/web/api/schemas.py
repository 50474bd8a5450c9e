"""What the API answers. Every time is ISO 8601 on the event's clocks, with its offset."""

from typing_extensions import TypedDict  # Pydantic reads the standard one only from Python 3.12

from daywise.formats.plans.records import Named, PlanRecord, Stop
from daywise.programme import Level, Wishes
from daywise.store.replanning import Change


class Entry(Stop):
    """The showing with the id `showing`. `start` and `end` are its window, of which a drop-in takes only `minutes`."""

    showing: str
    minutes: int
    drop_in: bool
    people: list[str]
    reason: str


class Listing(TypedDict):
    total: int
    entries: list[Entry]


class ActivityJson(Named):
    description: str
    categories: list[str]
    tags: list[str]
    people: list[str]
    block: str
    link: str
    price: float | None
    min_age: int | None
    language: str
    recorded: bool | None
    showings: list[Entry]


class ActivityPage(ActivityJson):
    similar: list[Entry]


class PickJson(Named):
    level: Level
    start: str | None
    daily: bool
    cancelled: bool


class Notice(Change):
    """A change, and in `text` the same in words."""

    text: str


class Me(TypedDict):
    """An attendee's whole state. `full` lists the planned activities whose room the organiser has marked full."""

    version: int
    revision: int
    now: str
    name: str
    consent: bool
    interests: list[str]
    wishes: Wishes
    picks: list[PickJson]
    plan: PlanRecord[str]
    changes: list[Notice]
    full: list[str]
    can_undo: bool


class Welcome(TypedDict):
    """`token` is null unless a bearer token was asked for: browsers get a cookie instead."""

    me: Me
    token: str | None


class Preview(TypedDict):
    """What a must-go would do to the plan, or the `conflict` that rules it out, and whether a like would do."""

    visit: Stop | None
    displaced: list[Stop]
    like_is_enough: bool
    conflict: str


class Link(TypedDict):
    """Shown once: only a digest is stored. `qr` is a data URL of an image."""

    token: str
    url: str
    qr: str


class Links(TypedDict):
    """How many of each are valid."""

    session: int
    calendar: int
    share: int


class Friend(TypedDict):
    id: int
    name: str
    visits: list[Stop]


class Joint(Stop):
    opens: str


class Together(TypedDict):
    """One plan for the group, and the share of their own best plan's score that each member keeps."""

    visits: list[Joint]
    shares: list[tuple[str, float]]


class RoomJson(TypedDict):
    name: str
    latitude: float | None
    longitude: float | None
    floor: int | None
    building: str


class DaySpan(TypedDict):
    """From when to when it is `day` at the event. A day ends in the night after it."""

    day: str
    start: str
    end: str


class EventJson(TypedDict):
    """The event as a whole.

    `hours` are the earliest start and the latest end of any day. `offers` says which of `price`, `min_age` and
    `recorded` the programme states. `day_spans` covers each of the `days` and the day before it.
    """

    uid: str
    title: str
    timezone: str
    day_change: str
    revision: int
    simulated: bool
    now: str
    starts: str
    ends: str
    hours: list[str]
    activities: int
    days: list[str]
    day_spans: list[DaySpan]
    categories: list[str]
    topics: list[str]
    languages: list[str]
    offers: list[str]
    rooms: list[RoomJson]
