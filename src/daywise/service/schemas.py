"""What the API answers. Plans are stored in this shape too, so a change to `PlanJson` needs a migration.

Every time is ISO 8601 on the event's clocks, with its offset.
"""

from typing import Literal

from typing_extensions import TypedDict  # Pydantic reads the standard one only from Python 3.12

from daywise.programme import Level, Wishes


class Problem(TypedDict):
    """Why a request was refused. `activities` names the must-gos of a conflict."""

    detail: str
    activities: list[str]


class Named(TypedDict):
    activity: str
    title: str


class Stop(Named):
    """Where someone is and when: all that a share link reveals."""

    category: str
    room: str
    day: str
    start: str
    end: str


class Entry(Stop):
    """One showing. `start` and `end` are its window, of which a drop-in takes only `minutes`."""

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


class VisitJson(Stop):
    """`opens` names the showing. `walk`, `late` and `early` are minutes."""

    opens: str
    uid: str
    drop_in: bool
    score: float
    walk: int
    late: int
    early: int
    reason: str
    steered: bool
    fallback: "VisitJson | None"


class Pause(TypedDict):
    """A break, or one of the attendee's appointments."""

    title: str
    room: str
    day: str
    start: str
    end: str


class MissedJson(Named):
    days: list[str]
    reason: str
    recorded: bool


class PlanJson(TypedDict):
    visits: list[VisitJson]
    breaks: list[Pause]
    appointments: list[Pause]
    missed: list[MissedJson]
    notes: list[str]
    score: float
    bound: float


class Change(Named):
    """What a revision of the programme did to a visit. `now` is null if the visit has left the plan."""

    kind: Literal["cancelled", "retimed", "moved", "displaced"]
    was: Stop
    now: Stop | None


class PickJson(Named):
    level: Level
    start: str | None
    daily: bool
    cancelled: bool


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
    plan: PlanJson
    changes: list[Change]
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


class EventJson(TypedDict):
    """The event as a whole.

    `hours` are the earliest start and the latest end of any day. `offers` says which of `price`, `min_age` and
    `recorded` the programme states.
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
    categories: list[str]
    topics: list[str]
    languages: list[str]
    offers: list[str]
    rooms: list[RoomJson]
