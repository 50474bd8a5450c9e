"""The options that set the rules of a plan."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

from daywise.cli.options.groups import option

if TYPE_CHECKING:
    from daywise.programme import Appointment, Hours, Programme, Wishes


_option = partial(option, panel="Your day")


@dataclass(frozen=True)
class Rules:
    day: Annotated[list[str] | None, _option("DATE", "Plan only this day: a date or a weekday. Repeatable.")] = None
    hours: Annotated[list[str] | None, _option("[DAY=]10:00-18:00", "When you are there. Repeatable.")] = None
    breaks: Annotated[
        list[str] | None, _option("12:00-14:00/45", "A break of so many minutes in a window. Repeatable.", "--break")
    ] = None
    appointment: Annotated[
        list[str] | None, _option("'DAY 15:00-15:30 TITLE[@ROOM]'", "An engagement of your own. Repeatable.")
    ] = None
    budget: Annotated[int | None, _option("MINUTES", "The most time a day in visits and on walks.")] = None
    start: Annotated[str, _option("ROOM", "Where each day starts.")] = ""
    end: Annotated[str, _option("ROOM", "Where each day ends.")] = ""
    pace: Annotated[float | None, _option("KM/H", "Your walking speed; usually 4.5.")] = None
    per_floor: Annotated[float | None, _option("MINUTES", "Time for each floor; usually 0.5.")] = None
    buffer: Annotated[int, _option("MINUTES", "Time to spare after each visit.")] = 0
    leave_early: Annotated[int, _option("MINUTES", "How much of a talk's end you would miss.")] = 0
    arrive_late: Annotated[int, _option("MINUTES", "How much of a talk's start you would miss.")] = 0
    age: Annotated[int | None, _option("YEARS", "Leave out what is for older people.")] = None
    max_price: Annotated[float | None, _option("AMOUNT", "Leave out what costs more.")] = None
    language: Annotated[list[str] | None, _option("CODE", "A language that you understand. Repeatable.")] = None
    prefer_unrecorded: Annotated[
        bool, _option(None, "In a clash, take what cannot be watched later.", "--prefer-unrecorded")
    ] = False
    fill: Annotated[bool, _option(None, "Use every slot, even where little is worth the walk.", "--fill")] = False

    def wishes(self, programme: "Programme") -> "Wishes":
        from daywise.programme import Break, Pace, Wishes

        pace = {"speed": self.pace, "per_floor": self.per_floor}
        return Wishes(
            days=tuple(sorted({find_day(programme, text) for text in self.day or ()})),
            hours=tuple(_hours(programme, text) for text in self.hours or ()),
            budget=self.budget,
            start=self.start,
            end=self.end,
            breaks=tuple(map(Break.parse, self.breaks or ())),
            appointments=tuple(_appointment(programme, text) for text in self.appointment or ()),
            pace=Pace(**{name: value for name, value in pace.items() if value is not None}),
            buffer=self.buffer,
            leave_early=self.leave_early,
            arrive_late=self.arrive_late,
            age=self.age,
            max_price=self.max_price,
            languages=tuple(self.language or ()),
            prefer_unrecorded=self.prefer_unrecorded,
            fill=self.fill,
        )


def find_day(programme: "Programme", text: str) -> date:
    """The programme's day that a date or a weekday means."""
    from daywise.formats.values.times import parse_when
    from daywise.programme import DaywiseError

    typed = text.strip().casefold()
    found = [day for day in programme.days if len(typed) > 1 and f"{day:%A}".casefold().startswith(typed)]
    found = found or [day for day in programme.days if day in (parse_when(text, True).day, parse_when(text, False).day)]
    if len(found) != 1:
        days = ", ".join(f"{day} ({day:%a})" for day in programme.days)
        raise DaywiseError(f"{text!r} does not name one day of the programme: {days}")
    return found[0]


def find_moment(programme: "Programme", text: str, days: tuple[date, ...]) -> datetime:
    """From "Saturday 14:10"; the day may be left out where only one is being planned."""
    from daywise.programme import DaywiseError
    from daywise.programme.wishes import parse_time

    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d", text):
        try:
            return programme.clock.instant(datetime.fromisoformat(text))
        except (ValueError, OverflowError):
            raise DaywiseError(f"{text!r} is not a date and time") from None
    day, _, wall = text.strip().rpartition(" ")
    if not day and len(days) != 1:
        raise DaywiseError(f"say on which day it is {text}, as in '{days[0]} {text}'")
    return programme.clock.at(find_day(programme, day) if day else days[0], parse_time(wall))


def _hours(programme: "Programme", text: str) -> "Hours":
    from daywise.programme import Hours
    from daywise.programme.wishes import parse_span

    day, _, span = text.rpartition("=")
    return Hours(*parse_span(span), find_day(programme, day) if day else None)


def _appointment(programme: "Programme", text: str) -> "Appointment":
    from daywise.programme import Appointment, DaywiseError, find_room
    from daywise.programme.wishes import parse_span

    if not (match := re.fullmatch(r"\s*(\S+)\s+(\S+[-–]\S+)\s*([^@]*)(?:@(.*))?", text)):
        raise DaywiseError(f"{text!r} is not an appointment such as 'Saturday 15:00-15:30 Coffee with Sam@Foyer'")
    day, span, title, room = match.groups("")
    start, end = programme.clock.span(find_day(programme, day), *parse_span(span))
    return Appointment(title.strip() or "Appointment", start, end, room and find_room(programme, room.strip()))
