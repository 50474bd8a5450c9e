"""What reminders say."""

from dataclasses import dataclass
from datetime import datetime

from daywise.programme.messages import Message


@dataclass(frozen=True)
class LeaveNow(Message, kind="reminder.leave-now"):
    template = "Leave now for {room}"
    room: str


@dataclass(frozen=True)
class _AboutTime(Message):
    start: datetime


class StartsSoon(_AboutTime, kind="reminder.starts-soon"):
    template = "Next, at {start:%H:%M}"


class HasMoved(_AboutTime, kind="reminder.has-moved"):
    template = "Your {start:%H:%M} session has moved"


class IsCancelled(_AboutTime, kind="reminder.is-cancelled"):
    template = "Your {start:%H:%M} session is cancelled"


class IsBack(_AboutTime, kind="reminder.is-back"):
    template = "Your {start:%H:%M} session is back as it was"


class NoLongerFits(_AboutTime, kind="reminder.no-longer-fits"):
    template = "Your {start:%H:%M} session no longer fits your plan"


@dataclass(frozen=True)
class StartsAt(Message, kind="reminder.starts-at"):
    template = "“{title}” starts at {start:%H:%M}"
    title: str
    start: datetime


@dataclass(frozen=True)
class PlannedFor(Message, kind="reminder.planned-for"):
    template = "“{title}”: {start:%a %H:%M}"
    title: str
    start: datetime


@dataclass(frozen=True)
class InRoom(Message, kind="reminder.in-room"):
    template = "{what}, {room}"
    what: Message
    room: str


class PlanChanged(Message, kind="reminder.plan-changed"):
    template = "The programme has changed"


class SeveralChanged(Message, kind="reminder.several-changed"):
    template = "Several of your sessions are affected. Open your plan to see how."


class UnknownPushService(Message, kind="reminder.unknown-push-service"):
    template = "this browser's push service is not one that reminders are sent to"


class UnusablePushKeys(Message, kind="reminder.unusable-push-keys"):
    template = "the browser's keys for reminders are not valid"
