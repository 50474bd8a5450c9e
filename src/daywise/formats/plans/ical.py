"""Writes a plan as iCalendar."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from icalendar import Alarm, Calendar, Event, vDuration

from daywise.formats.plans import entries
from daywise.formats.plans.records import web_link
from daywise.programme import Plan, Programme, Visit
from daywise.programme.messages import Message, Text

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")  # which RFC 5545 allows in no text


REFRESH = timedelta(minutes=15)
"""How often a subscriber is asked to look again. Many calendars do so only every few hours, whatever is asked."""
NOTICE_WITHOUT_WALK = timedelta(minutes=5)


class Issue(NamedTuple):
    """Which version of a stored plan a calendar shows, and when that was saved."""

    sequence: int
    modified: datetime


def lead_time(start: datetime, walk: int, buffer: int, breaks: Iterable[tuple[datetime, datetime]]) -> timedelta:
    """How long before its start to leave for a visit, by the minutes to walk and to spare.

    The walk comes before any break that leaves no time for it.
    """
    if not walk:
        return max(NOTICE_WITHOUT_WALK, timedelta(minutes=buffer))
    arrival = start
    for begins, ends in sorted(breaks, reverse=True):
        if arrival - timedelta(minutes=walk) < ends <= arrival:
            arrival = begins
    return start - arrival + timedelta(minutes=walk + buffer)


def calendar(
    plan: Plan,
    programme: Programme,
    issue: Issue | None = None,
    *,
    buffer: int = 0,
    say: Callable[[Message], str] = str,
) -> bytes:
    """The plan's visits and appointments, each with an alarm. With an `issue`, it is a feed to subscribe to.

    A visit's UID depends on its activity and day alone, so a calendar that follows the plan moves an entry when its
    time or room changes, and does not add a second one.
    """
    result = Calendar()
    result.add("prodid", "-//Daywise//Plan//EN")
    result.add("version", "2.0")
    result.add("x-wr-calname", _CONTROL.sub(" ", say(entries.CalendarName(" ".join(programme.title.split())))))
    breaks = [(rest.start, rest.end) for rest in plan.breaks]
    for visit in plan.visits:
        event = _event(
            f"{visit.activity.id}:{visit.day}",
            visit.start,
            visit.end,
            lead_time(visit.start, visit.walk, buffer, breaks),
            summary=visit.activity.title,
            location=visit.showing.place,
            description="\n".join(map(say, _description(visit))).strip(),
            url=web_link(visit.activity),
        )
        result.add_component(event)
    for own in plan.appointments:
        key = f"own:{own.title}:{own.start.astimezone(UTC)}"
        lead = lead_time(own.start, plan.appointment_walks.get(own, 0), buffer, breaks)
        result.add_component(_event(key, own.start, own.end, lead, summary=own.title, location=own.room))
    if issue:
        result.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
        result.add("x-published-ttl", vDuration(REFRESH))
        for component in result.subcomponents:
            component.add("sequence", issue.sequence)
            component.add("last-modified", issue.modified)
    return result.to_ical()


def _event(key: str, start: datetime, end: datetime, lead: timedelta, **texts: str) -> Event:
    event = Event()
    event.add("uid", str(uuid5(NAMESPACE_URL, f"daywise:{key}")))
    event.add("dtstamp", datetime.now(UTC))
    event.add("dtstart", start.astimezone(UTC))
    event.add("dtend", end.astimezone(UTC))
    for name, text in texts.items():
        if text:
            event.add(name, _CONTROL.sub(" ", text))
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", event.get("summary", ""))
    alarm.add("trigger", -lead)
    event.add_component(alarm)
    return event


def _description(visit: Visit) -> list[Message]:
    lines: list[Message] = []
    if visit.reason:
        lines.append(entries.Why(visit.reason))
    if visit.walk:
        lines.append(entries.Walk(visit.walk))
    if visit.late:
        lines.append(entries.Late(visit.late))
    if visit.early:
        lines.append(entries.Early(visit.early))
    if fallback := visit.fallback:
        lines.append(entries.Fallback(fallback.activity.title, fallback.start, fallback.room))
    if visit.activity.description:
        lines.append(Text(f"\n{visit.activity.description}"))
    return lines
