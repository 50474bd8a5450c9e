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
    template = "there is a new version. Apply or discard your own draft to see it"


class FeedProposed(Message, kind="feed-proposed"):
    template = "a new version was put up for your preview"


class FeedApplied(Message, kind="feed-applied"):
    template = "a new version was applied"


# Refusals


class NotAFeedAddress(Message, kind="not-a-feed-address"):
    template = "give an address that starts with https://, http:// or webcal://"


class NoLongerPending(Message, kind="no-longer-pending"):
    template = "this draft has been applied, discarded or replaced; open the preview again"


class StaleShowing(Message, kind="stale-showing"):
    template = "that showing is no longer in the programme; reload the page"


class NothingToMove(Message, kind="nothing-to-move"):
    template = "choose a showing to move"


class AlreadyThere(Message, kind="already-there"):
    template = "it is in that room at that time already; choose another room or time"


@dataclass(frozen=True)
class FarFromEvent(Message, kind="far-from-event"):
    template = "{day} is more than a week from the event's days"
    day: date


@dataclass(frozen=True)
class RoomExists(Message, kind="room-exists"):
    template = "there is a room {name!r} already"
    name: str
