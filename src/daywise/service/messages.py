"""Why the service refuses what an attendee asks."""

from dataclasses import dataclass

from daywise.programme.messages import Message


@dataclass(frozen=True)
class SignedOut(Message, kind="service.signed-out"):
    template = "this device has no plan here"


@dataclass(frozen=True)
class ActivityNotListed(Message, kind="service.activity-not-listed"):
    template = "the programme has no such activity"


@dataclass(frozen=True)
class ActivityCancelled(Message, kind="service.activity-cancelled"):
    template = "“{title}” has been cancelled"
    title: str


@dataclass(frozen=True)
class PickLimitReached(Message, kind="service.pick-limit-reached"):
    template = "an attendee can have at most {limit} picks"
    limit: int


@dataclass(frozen=True)
class NoStarsMatched(Message, kind="service.no-stars-matched"):
    template = "nothing in this file matches the programme"


@dataclass(frozen=True)
class NothingToUndo(Message, kind="service.nothing-to-undo"):
    template = "there is nothing to undo"


@dataclass(frozen=True)
class EventNotUnderWay(Message, kind="service.event-not-under-way"):
    template = "the event is not under way"


@dataclass(frozen=True)
class VisitNotAhead(Message, kind="service.visit-not-ahead"):
    template = "that activity is not ahead in your plan"


@dataclass(frozen=True)
class TransferLinkSpent(Message, kind="service.transfer-link-spent"):
    template = "this link has been used, replaced or revoked, or has run out. Make a new one on your other device"


@dataclass(frozen=True)
class CalendarLinkRevoked(Message, kind="service.calendar-link-revoked"):
    template = "this calendar link has been revoked"


@dataclass(frozen=True)
class ShareLinkRevoked(Message, kind="service.share-link-revoked"):
    template = "this link has been revoked, or was not copied whole"


@dataclass(frozen=True)
class FriendNotFollowed(Message, kind="service.friend-not-followed"):
    template = "you do not follow all of these friends"
