"""What is wrong with one entry, row or value. In a programme, most of these cost only that entry."""

from dataclasses import dataclass

from daywise.programme.messages import Message


class NoTitle(Message, kind="no-title"):
    template = "it has no title"


class NoDate(Message, kind="no-date"):
    template = "it has no date"


class UndatedDay(Message, kind="undated-day"):
    template = "its day has no date"


class NoTime(Message, kind="no-time"):
    template = "it has no time"


class NoStartTime(Message, kind="no-start-time"):
    template = "it has no start time"


class DateWithoutTime(Message, kind="date-without-time"):
    template = "it has a date but no start time"


class NoCalendarStart(Message, kind="no-calendar-start"):
    template = "it has no usable start (DTSTART)"


@dataclass(frozen=True)
class NotTakingPlace(Message, kind="not-taking-place"):
    template = "its state is {state!r}"
    state: str


class CancelledEntry(Message, kind="cancelled-entry"):
    template = "it is cancelled"


class ClosedThroughout(Message, kind="closed-throughout"):
    template = "it is closed on every day of the trip"


@dataclass(frozen=True)
class NotOpeningHours(Message, kind="not-opening-hours"):
    template = "{text!r} is not opening hours such as 'Mo-Fr 09:30-17:00; Sa 10:00-14:00'"
    text: str


# Recurrences


class DamagedRecurrence(Message, kind="damaged-recurrence"):
    template = "its recurrence rule is damaged"


class ImplausibleRecurrence(Message, kind="implausible-recurrence"):
    template = "its recurrence rule is not one that an event could follow"


class EndlessRecurrence(Message, kind="endless-recurrence"):
    template = "it repeats without end, and no other entry shows when the event is over"


@dataclass(frozen=True)
class TooManyRecurrences(Message, kind="too-many-recurrences"):
    template = "it repeats beyond the limit of {times:,} times or {years} years"
    times: int
    years: int


# Values


@dataclass(frozen=True)
class NotDateOrTime(Message, kind="not-date-or-time"):
    template = "{text!r} is not a date or a time"
    text: str


@dataclass(frozen=True)
class NotDateAndTime(Message, kind="not-date-and-time"):
    template = "{text!r} is not a date with a time"
    text: str


@dataclass(frozen=True)
class NotDuration(Message, kind="not-duration"):
    template = "{text!r} is not a duration"
    text: str


@dataclass(frozen=True)
class DurationTooLong(Message, kind="duration-too-long"):
    template = "a duration of {text!r} is more than a year"
    text: str


class EmptyCell(Message, kind="empty-cell"):
    template = "is empty"


@dataclass(frozen=True)
class NotNumber(Message, kind="not-number"):
    template = "{text!r} is not a number"
    text: str


@dataclass(frozen=True)
class AmbiguousNumber(Message, kind="ambiguous-number"):
    template = "{text!r} could be {as_whole} or {as_decimal}; write it in one of those ways"
    text: str
    as_whole: str
    as_decimal: str


@dataclass(frozen=True)
class NotFloor(Message, kind="not-floor"):
    template = "the floor {text!r} is not a whole number"
    text: str


@dataclass(frozen=True)
class TooManyTags(Message, kind="too-many-tags"):
    template = "the text {opening!r} has more than the limit of {limit:,} HTML tags"
    opening: str
    limit: int


# Rooms and walks


class RowWithoutRoom(Message, kind="row-without-room"):
    template = "it names no room"


@dataclass(frozen=True)
class RoomListedTwice(Message, kind="room-listed-twice"):
    template = "the room {room!r} is listed twice, with different details"
    room: str


@dataclass(frozen=True)
class WalkListedTwice(Message, kind="walk-listed-twice"):
    template = "the walk from {origin!r} to {target!r} is listed twice, with different times"
    origin: str
    target: str


@dataclass(frozen=True)
class ImpossibleWalk(Message, kind="impossible-walk"):
    template = "a walk cannot take {minutes:g} minutes"
    minutes: float
