"""What the organiser is told: how a poll of the feed ended, and why an action was refused."""

from dataclasses import dataclass
from datetime import date

from daywise.programme.messages import Message

# Outcomes of a poll


class FeedUnchanged(Message, kind="feed-unchanged"):
    template = "the file has not changed since the check before"


class FeedSameAsRunning(Message, kind="feed-same-as-running"):
    template = "the file is the same as the running programme"


class FeedHeldBack(Message, kind="feed-held-back"):
    """No poll ends so any more, but a database may hold it as the last one's outcome."""

    template = "there is a new version"


class FeedProposed(Message, kind="feed-proposed"):
    template = "a new version was put up for your preview"


class FeedApplied(Message, kind="feed-applied"):
    template = "a new version was applied"


# Refusals


class NotAFeedAddress(Message, kind="not-a-feed-address"):
    template = "give an address that starts with https://, http:// or webcal://"


class AgesReversed(Message, kind="ages-reversed"):
    template = "the lowest age is above the highest, so nobody could go"


class StaleShowing(Message, kind="stale-showing"):
    template = "that showing is no longer in the programme; reload the page"


class NothingToMove(Message, kind="nothing-to-move"):
    template = "choose a showing to move"


class AlreadyThere(Message, kind="already-there"):
    template = "it is in that room at that time already; choose another room or time"


class NeedsTitle(Message, kind="needs-title"):
    template = "give the session a title"


class EndsAsItStarts(Message, kind="ends-as-it-starts"):
    template = "the session ends at the time at which it starts; give it a later end"


@dataclass(frozen=True)
class FarFromEvent(Message, kind="far-from-event"):
    template = "{day} is more than a week from the event's days"
    day: date


@dataclass(frozen=True)
class RoomExists(Message, kind="room-exists"):
    template = "there is a room {name!r} already"
    name: str


@dataclass(frozen=True)
class RoomInUse(Message, kind="room-in-use"):
    template = "{name!r} has showings; move them first"
    name: str


# Questions


@dataclass(frozen=True)
class UnknownRooms(Message, kind="unknown-rooms"):
    template = (
        "nothing is saved yet. Names in the table that fit no room, or several ({count}): {names}. "
        "The programme has rooms such as {rooms}. Are these further places, or should the names be corrected?"
    )
    count: int
    names: str
    rooms: str


@dataclass(frozen=True)
class FarFromOtherRooms(Message, kind="far-from-other-rooms"):
    template = (
        "nothing is saved yet, since {name} would be {kilometres:,} km from the other rooms, which are near "
        "{latitude:g}, {longitude:g}. Nobody could walk there. Is a minus sign missing, or a digit wrong?"
    )
    name: str
    kilometres: int
    latitude: float
    longitude: float
