"""Writes a plan as iCalendar."""

import re
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5

from icalendar import Calendar, Event

from daywise.programme import Plan, Programme, Visit

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")


def calendar(plan: Plan, programme: Programme) -> bytes:
    """The plan's visits and appointments.

    A visit's UID depends on its activity and day alone, so a calendar that follows the plan moves an entry when its
    time or room changes, and does not add a second one.
    """
    result, stamp = Calendar(), datetime.now(UTC)
    result.add("prodid", "-//Daywise//Plan//EN")
    result.add("version", "2.0")
    result.add("x-wr-calname", _CONTROL.sub(" ", f"My plan: {' '.join(programme.title.split())}"))

    def add(key: str, start: datetime, end: datetime, **texts: str) -> None:
        event = Event()
        event.add("uid", str(uuid5(NAMESPACE_URL, f"daywise:{key}")))
        for name, instant in {"dtstamp": stamp, "dtstart": start, "dtend": end}.items():
            event.add(name, instant.astimezone(UTC))
        for name, text in texts.items():
            if text:
                event.add(name, _CONTROL.sub(" ", text))
        result.add_component(event)

    for visit in plan.visits:
        activity = visit.activity
        link = activity.link if re.fullmatch(r"https?://\S+", activity.link) else ""
        texts = {"summary": activity.title, "location": visit.room, "description": _description(visit), "url": link}
        add(f"{activity.id}:{visit.day}", visit.start, visit.end, **texts)
    for own in plan.appointments:
        add(f"own:{own.title}:{own.start.astimezone(UTC)}", own.start, own.end, summary=own.title, location=own.room)
    return result.to_ical()


def _description(visit: Visit) -> str:
    other = visit.fallback
    lines = [
        visit.reason and f"Why: {visit.reason}",
        visit.walk and f"Walk: {visit.walk} min",
        visit.late and f"You arrive {visit.late} min late.",
        visit.early and f"You leave {visit.early} min early.",
        other and f"Fallback: {other.activity.title}, {other.start:%H:%M} {other.room}",
        visit.activity.description and f"\n{visit.activity.description}",
    ]
    return "\n".join(line for line in lines if isinstance(line, str) and line).strip()
