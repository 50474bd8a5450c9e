"""The reminders that a stored plan calls for. They are worked out afresh each time, so none outlives its visit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from daywise.formats.plans.ical import lead_time
from daywise.formats.plans.records import PeriodRecord, Stop
from daywise.formats.plans.stored import StoredVisit, load_plan
from daywise.programme.messages import Message, Text
from daywise.service.reminding import messages
from daywise.store import Account
from daywise.store.attendees.replanning import Change

EARLY = timedelta(seconds=30)
"""A reminder sets off this much before its time, which covers the wait for the job and for the push service."""


@dataclass(frozen=True, slots=True)
class Reminder:
    """Something to tell a device once.

    Attributes:
        subject, state: What it is about, and how that stands. A subject is told again only in another state.
        since: When it is due; None for news, which is due at once.
        until: When it has become useless.
    """

    subject: str
    state: str
    title: Message
    body: Message
    since: datetime | None
    until: datetime


def reminders(account: Account, sent: Mapping[str, str], now: datetime) -> list[Reminder]:
    """Those that have not been sent and are still of use, whether or not they are due yet."""
    if account.plan is None:
        return []
    plan = load_plan(account.plan)
    breaks = [(_start(rest), datetime.fromisoformat(rest["end"])) for rest in plan["breaks"]]

    def lead(stop: StoredVisit | PeriodRecord) -> timedelta:
        return lead_time(_start(stop), stop.get("walk", 0), account.wishes.buffer, breaks)

    found = [
        *_news(plan["visits"], account.replanning.changes, sent),
        *(_departure(visit["showing"], _slot(visit), visit, lead(visit)) for visit in plan["visits"]),
        *(_departure(f"own {own['start']}", own["room"], own, lead(own)) for own in plan["appointments"]),
    ]
    return [one for one in found if now < one.until and sent.get(one.subject) != one.state]


def _departure(name: str, state: str, stop: StoredVisit | PeriodRecord, lead: timedelta) -> Reminder:
    start = _start(stop)
    title: Message
    body: Message
    if stop.get("walk") and stop["room"]:
        title = messages.LeaveNow(stop["room"])
        body = messages.StartsAt(stop["title"], start)
    else:
        title = messages.StartsSoon(start)
        body = _in_room(Text(stop["title"]), stop["room"])
    return Reminder(f"leave {name}", state, title, body, start - lead - EARLY, start)


def _news(visits: list[StoredVisit], changes: tuple[Change, ...], sent: Mapping[str, str]) -> Iterator[Reminder]:
    """What the organiser has done to the plan since the attendee last looked."""
    planned = {visit["showing"]: visit for visit in visits}
    for change in changes:
        if was := change["was"]:
            showing = change.get("showing", change["activity"])
            yield _change(showing, change, was, planned.pop(showing, None))
    # A change that is taken back leaves no notice, but whoever was told of it has to hear that.
    for showing, visit in planned.items():
        if sent.get(subject := f"change {showing}"):
            start = _start(visit)
            yield Reminder(subject, _slot(visit), messages.IsBack(start), _whereabouts(visit), None, start)


def _change(showing: str, change: Change, was: Stop, visit: StoredVisit | None) -> Reminder:
    now = change["now"]
    start = _start(was)
    title: Message
    if change["kind"] == "cancelled":
        title = messages.IsCancelled(start)
    elif now is None:
        title = messages.NoLongerFits(start)
    elif (now["start"], now["end"], now["room"]) == (was["start"], was["end"], was["room"]):
        title = messages.IsBack(start)
    else:
        title = messages.HasMoved(start)
    state = _slot(visit) if visit else f"{title.kind} {now['start'] if now else ''}"
    body = _whereabouts(now) if now else Text(change["title"])
    return Reminder(f"change {showing}", state, title, body, None, max(start, _start(now or was)))


def _slot(visit: StoredVisit) -> str:
    """The showing's, so that a drop-in that the planner shifts by a few minutes is not announced twice."""
    return f"{visit['opens']} {visit['room']}"


def _start(stop: Stop | PeriodRecord) -> datetime:
    return datetime.fromisoformat(stop["start"])


def _whereabouts(stop: Stop) -> Message:
    return _in_room(messages.PlannedFor(stop["title"], _start(stop)), stop["room"])


def _in_room(what: Message, room: str) -> Message:
    return messages.InRoom(what, room) if room else what
