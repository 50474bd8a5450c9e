"""What the API answers. Every time is ISO 8601 on the event's clocks, with its offset."""

from typing import NotRequired

from typing_extensions import TypedDict  # Pydantic reads the standard one only from Python 3.12

from daywise.formats.plans.records import Named, PlanRecord, Stop
from daywise.programme import Level, Wishes
from daywise.programme.model import State
from daywise.service.look.colours import Palette
from daywise.store.attendees.replanning import Change
from daywise.web.errors import Problem


class Entry(Stop):
    """The showing with the id `showing`. `start` and `end` are its window, of which a drop-in takes only `minutes`."""

    showing: str
    minutes: int
    drop_in: bool
    people: list[str]
    reason: str
    spot: str
    state: State
    price: float | None
    seats: int | None
    cohort: str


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
    max_age: int | None
    cohort: str
    language: str
    recorded: bool | None
    showings: list[Entry]


class ActivityPage(ActivityJson):
    similar: list[Entry]


class Occasion(TypedDict):
    room: str
    day: str
    start: str
    end: str


class PickJson(Named):
    """`next` is the showing that it names, or else the next one."""

    level: Level
    start: str | None
    daily: bool
    cancelled: bool
    showing: str
    except_days: list[str]
    next: Occasion | None


class Notice(Change):
    """A change, and in `text` the same in words."""

    text: str


class MoveJson(TypedDict):
    was: Stop
    now: Stop


class DifferenceJson(TypedDict):
    """The visits that differ between two plans. `lines` says the same in sentences."""

    came: list[Stop]
    went: list[Stop]
    moved: list[MoveJson]
    lines: list[str]


class UnplacedJson(Named):
    reason: str


class Report(DifferenceJson):
    """What a request did. `step` undoes it, and `unplaced` are its likes that are not in the plan.

    `repeated` means that it had been carried out before, and changed nothing now.
    """

    step: int | None
    unplaced: list[UnplacedJson]
    repeated: bool


class OfferJson(DifferenceJson):
    """A change that has been tried. Post `offer` to take it. `label` names what else is given up for it."""

    offer: str
    visit: Stop | None
    label: str


class Alternative(Entry, OfferJson):
    """Here, `start` and `end` are those of the visit on offer."""


class Clash(Problem):
    """Must-gos or wishes conflict. Each of `ways_out` settles that."""

    ways_out: list[OfferJson]


class StepJson(TypedDict):
    step: int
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
    history: list[StepJson]
    stand_ins: list[Stop]
    warnings: list[str]
    joint: str | None
    report: Report | None
    unmatched: NotRequired[list[str]]


class Welcome(TypedDict):
    """`token` is null unless a bearer token was asked for: browsers get a cookie instead."""

    me: Me
    token: str | None


class Preview(TypedDict):
    """What a must-go would do to the plan, or the `conflict` that rules it out, and whether a like does the same."""

    visit: Stop | None
    displaced: list[Stop]
    like_is_enough: bool
    conflict: str
    like: OfferJson | None
    must: OfferJson | None
    ways_out: list[OfferJson]


class Link(TypedDict):
    """Shown once: only a digest is stored. `qr` is a data URL of an image."""

    id: str
    token: str
    url: str
    qr: str


class Links(TypedDict):
    """How many of each are valid, and the `ids` of the valid links."""

    session: int
    calendar: int
    share: int
    transfer: int
    recovery: int
    ids: list[str]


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


class Member(TypedDict):
    name: str
    joined: bool
    you: bool


class JointPlanJson(TypedDict):
    """A proposal. `apart` are its visits that the attendee's must-gos, skips, wishes or delay rule out."""

    id: str
    proposer: str
    mine: bool
    joined: bool
    members: list[Member]
    visits: list[Stop]
    apart: list[Stop]
    offer: OfferJson | None


class RoomJson(TypedDict):
    name: str
    latitude: float | None
    longitude: float | None
    x: float | None
    y: float | None
    floor: int | None
    building: str


class DaySpan(TypedDict):
    """From when to when it is `day` at the event. A day ends in the night after it."""

    day: str
    start: str
    end: str


class FloorPlanJson(TypedDict):
    """Its size is in metres, as are the rooms' `x` and `y` from its top left."""

    picture: str
    width: float
    height: float


class LookJson(TypedDict):
    """What the organiser has chosen; empty or null where nothing. Pictures' paths are relative to the app's root."""

    palette: Palette | None
    logo: str | None
    welcome: str
    site: str
    privacy: str
    floor_plan: FloorPlanJson | None


class EventJson(TypedDict):
    """The event as a whole.

    `hours` are the earliest start and the latest end of any day. `offers` says which of `price`, `min_age` and
    `recorded` the programme states. `day_spans` covers each of the `days` and the day before it. On `deletion_day`,
    every attendee's data is deleted.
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
    cohorts: list[str]
    offers: list[str]
    deletion_day: str | None
    rooms: list[RoomJson]
    look: LookJson
