"""What the web layer itself has to say to an attendee. `wording` puts it into words."""

from dataclasses import dataclass
from datetime import date, datetime, time

from daywise.programme.messages import Message


@dataclass(frozen=True)
class RateLimited(Message, kind="web.rate-limited"):
    template = "too many requests. Try again in {seconds} s"
    seconds: int


@dataclass(frozen=True)
class BodyTooLarge(Message, kind="web.body-too-large"):
    template = "the request is larger than the limit of {kilobytes:,} KB"
    kilobytes: int


@dataclass(frozen=True)
class CrossSiteWrite(Message, kind="web.cross-site-write"):
    template = "another site may not change anything here"


@dataclass(frozen=True)
class EventArchived(Message, kind="web.event-archived"):
    template = "this event is archived. You can still read your plan and delete your data"


@dataclass(frozen=True)
class StaleVersion(Message, kind="web.stale-version"):
    template = "your plan was changed on another tab or device. Look at it and try again"


@dataclass(frozen=True)
class ConcurrentWrite(Message, kind="web.concurrent-write"):
    template = "another request changed the same thing at the same moment. Try again"


@dataclass(frozen=True)
class DatabaseUnavailable(Message, kind="web.database-unavailable"):
    template = "the server cannot use its database just now. Try again soon"


@dataclass(frozen=True)
class ServerDiskFull(Message, kind="web.server-disk-full"):
    template = "the server's disk is full, so this was not saved. Please tell the organisers"


@dataclass(frozen=True)
class ImplausibleYear(Message, kind="web.implausible-year"):
    template = "the year {year} is out of range"
    year: int


@dataclass(frozen=True)
class NoShowingAtTime(Message, kind="web.no-showing-at-time"):
    template = "“{title}” has no showing that starts at {start:%Y-%m-%d %H:%M}"
    title: str
    start: datetime


@dataclass(frozen=True)
class AppointmentTooLong(Message, kind="web.appointment-too-long"):
    template = "an appointment can last at most a day"


@dataclass(frozen=True)
class AppointmentTimesUnclear(Message, kind="web.appointment-times-unclear"):
    template = "give an appointment either a start and an end, or a day with since and until"


@dataclass(frozen=True)
class NotWallTime(Message, kind="web.not-wall-time"):
    template = "give times of day as hours and minutes, without an offset"


@dataclass(frozen=True)
class OwnShareLabel(Message, kind="web.own-share-label"):
    template = "You"


@dataclass(frozen=True)
class UnnamedFriend(Message, kind="web.unnamed-friend"):
    template = "A friend"


@dataclass(frozen=True)
class UnnamedAppointment(Message, kind="web.unnamed-appointment"):
    template = "Appointment"


@dataclass(frozen=True)
class UnnamedBreak(Message, kind="web.unnamed-break"):
    template = "Break"


@dataclass(frozen=True)
class LunchBreak(Message, kind="web.lunch"):
    template = "Lunch"


@dataclass(frozen=True)
class AppDescription(Message, kind="web.app-description"):
    template = "Learns what you like, and builds the best day that you can really walk."


@dataclass(frozen=True)
class Quoted(Message, kind="web.quoted"):
    template = "“{text}”"
    text: str


@dataclass(frozen=True)
class DayLabel(Message, kind="web.day-label"):
    template = "{day:%a %d %b}"
    day: date

    def __str__(self) -> str:
        return super().__str__().replace(" 0", " ")  # strftime has no portable way to leave out the zero


@dataclass(frozen=True)
class NightLabel(Message, kind="web.night-label"):
    template = "{day} night"
    day: Message


@dataclass(frozen=True)
class DayAndTimeLabel(Message, kind="web.day-and-time-label"):
    template = "{day} {time:%H:%M}"
    day: Message
    time: datetime


@dataclass(frozen=True)
class HoursLabel(Message, kind="web.hours-label"):
    template = "{start:%H:%M}–{end:%H:%M}"
    start: datetime
    end: datetime


@dataclass(frozen=True)
class VisitCancelled(Message, kind="web.visit-cancelled"):
    template = "cancelled. It was on {when}"
    when: Message


@dataclass(frozen=True)
class VisitRebooked(Message, kind="web.visit-rebooked"):
    template = "you now go on {when}"
    when: Message


@dataclass(frozen=True)
class VisitRetimed(Message, kind="web.visit-retimed"):
    template = "now {day} {hours}, not {before}"
    day: Message
    hours: Message
    before: Message


@dataclass(frozen=True)
class VisitDisplaced(Message, kind="web.visit-displaced"):
    template = "no longer fits your day"


@dataclass(frozen=True)
class VisitMovedOutOfReach(Message, kind="web.visit-moved-out-of-reach"):
    template = "in another room, and no longer fits your day"


@dataclass(frozen=True)
class VisitRetimedOutOfReach(Message, kind="web.visit-retimed-out-of-reach"):
    template = "at another time, and no longer fits your day"


@dataclass(frozen=True)
class RoomChanged(Message, kind="web.room-changed"):
    template = "now in {room}, not {before}"
    room: str
    before: str


@dataclass(frozen=True)
class RoomAnnounced(Message, kind="web.room-announced"):
    template = "now in {room}"
    room: str


@dataclass(frozen=True)
class RoomWithdrawn(Message, kind="web.room-withdrawn"):
    template = "now in an unknown room, not {before}"
    before: str


@dataclass(frozen=True)
class HoursEndFirst(Message, kind="web.hours-end-first"):
    template = "{since:%H:%M} to {until:%H:%M} ends before it starts"
    since: time
    until: time


@dataclass(frozen=True)
class NoSuchShowingId(Message, kind="web.no-such-showing-id"):
    template = "that showing of “{title}” is no longer in the programme"
    title: str


@dataclass(frozen=True)
class StarNotFound(Message, kind="web.star-not-found"):
    template = "“{name}” was starred, but is not in this programme"
    name: str


@dataclass(frozen=True)
class StarsNotFound(Message, kind="web.stars-not-found"):
    singular = "in all, {count} star matches nothing in this programme"
    template = "in all, {count} stars match nothing in this programme"
    count: int


@dataclass(frozen=True)
class VisitCame(Message, kind="web.visit-came"):
    template = "in: “{title}”, {when}"
    title: str
    when: Message


@dataclass(frozen=True)
class VisitWent(Message, kind="web.visit-went"):
    template = "out: “{title}”, {when}"
    title: str
    when: Message


@dataclass(frozen=True)
class VisitShifted(Message, kind="web.visit-shifted"):
    template = "moved: “{title}”, from {before} to {when}"
    title: str
    before: Message
    when: Message


@dataclass(frozen=True)
class VisitRelocated(Message, kind="web.visit-relocated"):
    template = "moved: “{title}”, from {before} to {room}"
    title: str
    before: str
    room: str


@dataclass(frozen=True)
class LikeCancelled(Message, kind="web.like-cancelled"):
    template = "cancelled"


@dataclass(frozen=True)
class VisitRestored(Message, kind="web.visit-restored"):
    template = "on again, and in your plan on {when}"
    when: Message


@dataclass(frozen=True)
class RestoredOutsidePlan(Message, kind="web.restored-outside-plan"):
    template = "on again, but not in your plan"


@dataclass(frozen=True)
class RoomReopened(Message, kind="web.room-reopened"):
    template = "no longer full: you can go after all"
