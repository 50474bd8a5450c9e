"""Reads the days and times that people type, as those of one programme."""

import re
from datetime import date, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from daywise.programme import Appointment, Hours, Programme

MIN_WEEKDAY_LETTERS = 2  # One does not tell Saturday from Sunday.
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_APPOINTMENT = re.compile(r"\s*(?P<day>\S+)\s+(?P<span>\S+[-–]\S+)\s*(?P<title>[^@]*)(?:@(?P<room>.*))?")


def parse_day(programme: "Programme", text: str) -> date:
    """The programme's day that a date or a weekday means."""
    from daywise.formats.values.times import parse_when
    from daywise.programme import DaywiseError

    typed = text.strip().casefold()
    found = []
    if len(typed) >= MIN_WEEKDAY_LETTERS:
        found = [day for day in programme.days if f"{day:%A}".casefold().startswith(typed)]
    if not found:
        readings = {parse_when(text, day_first).day for day_first in (True, False)}
        found = [day for day in programme.days if day in readings]
    if len(found) != 1:
        days = ", ".join(f"{day} ({day:%a})" for day in programme.days)
        raise DaywiseError(f"{text!r} does not name one day of the programme: {days}")
    return found[0]


def parse_moment(programme: "Programme", text: str, days: tuple[date, ...]) -> datetime:
    """From "Saturday 14:10" or ISO 8601. The day may be left out where only one of `days` is being planned."""
    from daywise.programme import DaywiseError
    from daywise.programme.wishes import parse_time

    if _ISO_MOMENT.match(text):
        try:
            return programme.clock.instant(datetime.fromisoformat(text))
        except (ValueError, OverflowError):
            raise DaywiseError(f"{text!r} is not a date and time") from None
    typed_day, _, typed_time = text.strip().rpartition(" ")
    if not typed_day and len(days) != 1:
        raise DaywiseError(f"say on which day it is {text}, as in '{days[0]} {text}'")
    day = parse_day(programme, typed_day) if typed_day else days[0]
    return programme.clock.at(day, parse_time(typed_time))


def parse_hours(programme: "Programme", text: str) -> "Hours":
    """From "10:00-18:00", or "sun=10-15" for one day."""
    from daywise.programme import Hours
    from daywise.programme.wishes import parse_span

    day, _, span = text.rpartition("=")
    since, until = parse_span(span)
    return Hours(since, until, parse_day(programme, day) if day else None)


def parse_appointment(programme: "Programme", text: str) -> "Appointment":
    """From "Saturday 15:00-15:30 Tea@Attic", where the title and the room may be left out."""
    from daywise.programme import Appointment, DaywiseError, find_room
    from daywise.programme.wishes import parse_span

    match = _APPOINTMENT.fullmatch(text)
    if not match:
        raise DaywiseError(f"{text!r} is not an appointment such as 'Saturday 15:00-15:30 Coffee with Sam@Foyer'")
    start, end = programme.clock.span(parse_day(programme, match["day"]), *parse_span(match["span"]))
    room = find_room(programme, match["room"].strip()) if match["room"] else ""
    return Appointment(match["title"].strip() or "Appointment", start, end, room)
