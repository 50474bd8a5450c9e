"""What the web layer itself has to say to an attendee. `wording` puts it into words."""

from dataclasses import dataclass
from datetime import datetime

from daywise.programme.messages import Message


@dataclass(frozen=True)
class RateLimited(Message, kind="rate-limited"):
    template = "too many requests. Try again in {seconds} s"
    seconds: int


@dataclass(frozen=True)
class BodyTooLarge(Message, kind="body-too-large"):
    template = "the request is larger than the limit of {kilobytes:,} KB"
    kilobytes: int


@dataclass(frozen=True)
class CrossSiteWrite(Message, kind="cross-site-write"):
    template = "another site may not change anything here"


@dataclass(frozen=True)
class StaleVersion(Message, kind="stale-version"):
    template = "your plan was changed on another tab or device. Look at it and try again"


@dataclass(frozen=True)
class ConcurrentWrite(Message, kind="concurrent-write"):
    template = "another request changed the same thing at the same moment. Try again"


@dataclass(frozen=True)
class DatabaseUnavailable(Message, kind="database-unavailable"):
    template = "the server cannot use its database just now. Try again soon"


@dataclass(frozen=True)
class ServerDiskFull(Message, kind="server-disk-full"):
    template = "the server's disk is full, so this was not saved. Please tell the organisers"


@dataclass(frozen=True)
class InvalidField(Message, kind="invalid-field"):
    template = "{field}: {cause}"
    field: str
    cause: str


@dataclass(frozen=True)
class ImplausibleYear(Message, kind="implausible-year"):
    template = "the year {year} is out of range"
    year: int


@dataclass(frozen=True)
class NoShowingAtTime(Message, kind="no-showing-at-time"):
    template = "“{title}” has no showing that starts at {start:%Y-%m-%d %H:%M}"
    title: str
    start: datetime


@dataclass(frozen=True)
class AppointmentTooLong(Message, kind="appointment-too-long"):
    template = "an appointment can last at most a day"


@dataclass(frozen=True)
class AppointmentTimesUnclear(Message, kind="appointment-times-unclear"):
    template = "give an appointment either a start and an end, or a day with since and until"


@dataclass(frozen=True)
class NotWallTime(Message, kind="not-wall-time"):
    template = "give times of day as hours and minutes, without an offset"


@dataclass(frozen=True)
class OwnShareLabel(Message, kind="own-share-label"):
    template = "You"


@dataclass(frozen=True)
class UnnamedFriend(Message, kind="unnamed-friend"):
    template = "A friend"


@dataclass(frozen=True)
class UnnamedAppointment(Message, kind="unnamed-appointment"):
    template = "Appointment"
