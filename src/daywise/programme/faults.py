"""What can be wrong with a programme, a pick or a wish: the messages of the model's errors."""

from dataclasses import dataclass
from datetime import date, datetime, time

from daywise.programme.messages import Message


@dataclass(frozen=True)
class TimeWithoutZone(Message, kind="time-without-zone"):
    template = "{moment:%Y-%m-%d %H:%M} has no time zone"
    moment: datetime


@dataclass(frozen=True)
class UnknownZoneName(Message, kind="unknown-zone-name"):
    template = "unknown time zone {name!r}: give a name such as Europe/Brussels"
    name: str


@dataclass(frozen=True)
class HalfAPosition(Message, kind="half-a-position"):
    template = "room {room!r} needs both a latitude and a longitude, or neither"
    room: str


@dataclass(frozen=True)
class NotOnEarth(Message, kind="not-on-earth"):
    template = "room {room!r} is not on Earth: {latitude}, {longitude}"
    room: str
    latitude: float
    longitude: float


@dataclass(frozen=True)
class NegativeCapacity(Message, kind="negative-capacity"):
    template = "room {room!r} has a negative capacity"
    room: str


@dataclass(frozen=True)
class ShowingEndsFirst(Message, kind="showing-ends-first"):
    template = "it does not end after it starts"


@dataclass(frozen=True)
class DurationDoesNotFit(Message, kind="duration-does-not-fit"):
    template = "its duration must be above zero and fit between its start and end"


@dataclass(frozen=True)
class IncompleteActivity(Message, kind="incomplete-activity"):
    template = "activity {name!r} needs an id, a title and a showing"
    name: str


@dataclass(frozen=True)
class RepeatedActivityId(Message, kind="repeated-activity-id"):
    template = "the activity id {name!r} occurs twice"
    name: str


@dataclass(frozen=True)
class RepeatedRoom(Message, kind="repeated-room"):
    template = "the room {name!r} occurs twice"
    name: str


@dataclass(frozen=True)
class WalkOutOfRange(Message, kind="walk-out-of-range"):
    template = "the walk from {origin!r} to {target!r} cannot take {minutes} minutes"
    origin: str
    target: str
    minutes: float


@dataclass(frozen=True)
class UnknownActivityId(Message, kind="unknown-activity-id"):
    template = "the programme has no activity with the id {id!r}"
    id: str


@dataclass(frozen=True)
class NothingOnThatDay(Message, kind="nothing-on-that-day"):
    template = "nothing is on {day}; the programme's days are {days}"
    day: date
    days: tuple[date, ...]


@dataclass(frozen=True)
class NothingMoreInRoom(Message, kind="nothing-more-in-room"):
    template = "nothing more is on in {room} on that day"
    room: str


@dataclass(frozen=True)
class DifferentEvents(Message, kind="different-events"):
    template = (
        "these look like different events, not a revision: {old_title!r} starts on {old_start}, "
        "{new_title!r} on {new_start}, and they share {shared} of {total} activities"
    )
    old_title: str
    old_start: date
    new_title: str
    new_start: date
    shared: int
    total: int


@dataclass(frozen=True)
class SeveralActivitiesMatch(Message, kind="several-activities-match"):
    template = "{text!r} matches more than one activity ({count}); say which:{lines}"
    text: str
    count: int
    lines: str


@dataclass(frozen=True)
class NoActivityMatches(Message, kind="no-activity-matches"):
    template = "no activity matches {text!r}; the nearest are:{lines}"
    text: str
    lines: str


@dataclass(frozen=True)
class SeveralRoomsMatch(Message, kind="several-rooms-match"):
    template = "{text!r} matches more than one room ({count}); say which:{lines}"
    text: str
    count: int
    lines: str


@dataclass(frozen=True)
class NoRoomMatches(Message, kind="no-room-matches"):
    template = "no room matches {text!r}; the nearest are:{lines}"
    text: str
    lines: str


@dataclass(frozen=True)
class UnknownPickLevel(Message, kind="unknown-pick-level"):
    template = "unknown level {level!r}: use {levels}"
    level: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class UnknownAttendeeId(Message, kind="unknown-attendee-id"):
    template = "there is no attendee {id!r}"
    id: str


@dataclass(frozen=True)
class NotATimeOfDay(Message, kind="not-a-time-of-day"):
    template = "{text!r} is not a time such as 14:30"
    text: str


@dataclass(frozen=True)
class NotATimeSpan(Message, kind="not-a-time-span"):
    template = "{text!r} is not a stretch of time such as 12:00-14:00"
    text: str


@dataclass(frozen=True)
class NotABreak(Message, kind="not-a-break"):
    template = "{text!r} is not a break such as 12:00-14:00/45"
    text: str


@dataclass(frozen=True)
class BreakExceedsWindow(Message, kind="break-exceeds-window"):
    template = "a break of {minutes} minutes does not fit {since:%H:%M}-{until:%H:%M}"
    minutes: int
    since: time
    until: time


@dataclass(frozen=True)
class AppointmentEndsFirst(Message, kind="appointment-ends-first"):
    template = "the appointment {title!r} does not end after it starts"
    title: str


@dataclass(frozen=True)
class WishOutOfRange(Message, kind="wish-out-of-range"):
    template = "{name} must be between 0 and {limit}"
    name: str
    limit: int


@dataclass(frozen=True)
class TooManyWishes(Message, kind="too-many-wishes"):
    template = "a plan takes at most {breaks} breaks a day and {appointments} appointments"
    breaks: int
    appointments: int


@dataclass(frozen=True)
class SpeedOutOfRange(Message, kind="speed-out-of-range"):
    template = "a pace of {speed} km/h is not between {slowest} and {fastest}"
    speed: float
    slowest: float
    fastest: float


@dataclass(frozen=True)
class PaceOutOfRange(Message, kind="pace-out-of-range"):
    template = "minutes per floor and per change of room must be 0 to {minutes}, and the detour 1 to {detour}"
    minutes: int
    detour: int


@dataclass(frozen=True)
class UnknownCohort(Message, kind="unknown-cohort"):
    template = "{text!r} does not name one of the programme's groups: {cohorts}"
    text: str
    cohorts: tuple[str, ...]


@dataclass(frozen=True)
class NoCohorts(Message, kind="no-cohorts"):
    template = "the programme has no teams or other groups to be in"
