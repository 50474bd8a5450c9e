"""The options that set the rules of a plan."""

from dataclasses import dataclass
from functools import partial
from math import isfinite
from typing import TYPE_CHECKING, Annotated, Literal

from daywise.cli.options.groups import option
from daywise.cli.options.times import parse_appointment, parse_day, parse_hours

if TYPE_CHECKING:
    from daywise.programme import Programme, Split, Wishes


_option = partial(option, panel="Your day")


@dataclass(frozen=True)
class WishOptions:
    """The attendee's own rules, as typed."""

    day: Annotated[list[str] | None, _option("DATE", "Plan only this day: a date or a weekday. Repeatable.")] = None
    hours: Annotated[list[str] | None, _option("[DAY=]10:00-18:00", "When you are there. Repeatable.")] = None
    breaks: Annotated[
        list[str] | None,
        _option("[NAME=]12:00-14:00/45", "A break of so many minutes in a window. Repeatable.", "--break"),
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
    age: Annotated[int | None, _option("YEARS", "Leave out what is for other ages.")] = None
    max_price: Annotated[float | None, _option("AMOUNT", "Leave out what costs more.")] = None
    max_total: Annotated[float | None, _option("AMOUNT", "The most to pay for the whole event.")] = None
    cohort: Annotated[str, _option("NAME", "Your team or seating, where the programme has several.")] = ""
    language: Annotated[list[str] | None, _option("CODE", "A language that you understand. Repeatable.")] = None
    prefer_unrecorded: Annotated[
        bool, _option(None, "In a clash, take what cannot be watched later.", "--prefer-unrecorded")
    ] = False
    split: Annotated[
        list[str] | None, _option("FIRST+SECOND", "Half of each of two showings will do, as a plan offers it.")
    ] = None
    fullness: Annotated[
        Literal["light", "normal", "packed"], _option("light|normal|packed", "How much to suggest.")
    ] = "normal"
    night: Annotated[float, _option("HOURS", "The night that suggestions leave; 0 for none.", min=0, max=12)] = 7
    no_meals: Annotated[bool, _option(None, "Suggestions need leave no time to eat.", "--no-meals")] = False
    fill: Annotated[bool, _option(None, "Use every slot, even where little is worth the walk.", "--fill")] = False

    def wishes(self, programme: "Programme") -> "Wishes":
        from daywise.programme import Break, Fullness, Pace, Wishes
        from daywise.programme.lookup import find_cohort

        pace = {"speed": self.pace, "per_floor": self.per_floor}
        return Wishes(
            days=tuple(sorted({parse_day(programme, text) for text in self.day or ()})),
            hours=tuple(parse_hours(programme, text) for text in self.hours or ()),
            budget=self.budget,
            start=self.start,
            end=self.end,
            breaks=tuple(map(Break.parse, self.breaks or ())),
            appointments=tuple(parse_appointment(programme, text) for text in self.appointment or ()),
            pace=Pace(**{name: value for name, value in pace.items() if value is not None}),
            buffer=self.buffer,
            leave_early=self.leave_early,
            arrive_late=self.arrive_late,
            age=self.age,
            max_price=self.max_price,
            languages=tuple(self.language or ()),
            prefer_unrecorded=self.prefer_unrecorded,
            fill=self.fill,
            cohort=self.cohort and find_cohort(programme, self.cohort),
            fullness=Fullness(self.fullness),
            max_total=self.max_total,
            night=round(60 * self.night) if isfinite(self.night) else -1,
            meals=not self.no_meals,
            splits=tuple(_parse_split(programme, text) for text in self.split or ()),
        )


def _parse_split(programme: "Programme", text: str) -> "Split":
    from daywise.programme import DaywiseError, Split

    first, _, second = text.partition("+")
    if first not in programme.showings or second not in programme.showings:
        raise DaywiseError(f"--split {text!r} does not name two showings: copy it from the offer under 'Did not fit'")
    return Split(first, second)
