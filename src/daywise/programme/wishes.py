"""What an attendee asks of a plan, beyond what they like."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache
from typing import Self

from daywise.programme.clock import pinned
from daywise.programme.errors import DaywiseError
from daywise.programme.lookup import fold
from daywise.programme.walking import Pace

MAX_BREAKS = 6
MAX_APPOINTMENTS = 100
_WALL = re.compile(r"\s*(\d{1,2})(?:[:.h]?(\d\d))?\s*(?:([ap])\.?m\.?)?\s*", re.IGNORECASE)
_NAMES = {
    "de": "german deutsch", "en": "english englisch anglais", "es": "spanish espanol", "fr": "french francais",
    "it": "italian italiano", "ja": "japanese", "nl": "dutch nederlands", "pl": "polish polski",
    "pt": "portuguese portugues", "ru": "russian", "sv": "swedish svenska", "zh": "chinese",
}  # fmt: skip
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}


def parse_time(text: str) -> time:
    """A wall-clock time as people type it: 14:30, 14.30, 9, 2pm."""
    if match := _WALL.fullmatch(text):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if minute < 60 and (1 <= hour <= 12 if half else (hour, minute) <= (24, 0)):
            return time(hour % 12 + 12 * (half in "pP") if half else hour % 24, minute)
    raise DaywiseError(f"{text!r} is not a time such as 14:30")


def parse_span(text: str) -> tuple[time, time]:
    since, dash, until = text.replace("–", "-").partition("-")
    if not dash:
        raise DaywiseError(f"{text!r} is not a stretch of time such as 12:00-14:00")
    return parse_time(since), parse_time(until)


@dataclass(frozen=True, slots=True)
class Hours:
    """When the attendee is at the event: on `day`, or on every day that has no hours of its own."""

    since: time
    until: time
    day: date | None = None


@dataclass(frozen=True, slots=True)
class Break:
    """A free stretch of `minutes` inside a window, every day, on top of the walk."""

    since: time
    until: time
    minutes: int

    def __post_init__(self) -> None:
        if not 0 < self.minutes <= _minutes(self.since, self.until):
            raise DaywiseError(f"a break of {self.minutes} minutes does not fit {self.since:%H:%M}-{self.until:%H:%M}")

    def __str__(self) -> str:
        return f"{self.since:%H:%M}-{self.until:%H:%M}/{self.minutes}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "12:00-14:00/45". Without the minutes, the break fills its window."""
        window, slash, minutes = (part.strip() for part in text.partition("/"))
        since, until = parse_span(window)
        if slash and not (minutes.isdecimal() and len(minutes) < 5):
            raise DaywiseError(f"{text!r} is not a break such as 12:00-14:00/45")
        return cls(since, until, int(minutes) if slash else _minutes(since, until))


def _minutes(since: time, until: time) -> int:
    return (60 * (until.hour - since.hour) + until.minute - since.minute) % (24 * 60)


@dataclass(frozen=True, slots=True)
class Appointment:
    """The attendee's own engagement, in a room of the programme or ("") wherever they are."""

    title: str
    start: datetime
    end: datetime
    room: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", pinned(self.start))
        object.__setattr__(self, "end", pinned(self.end))
        if self.end <= self.start:
            raise DaywiseError(f"the appointment {self.title!r} does not end after it starts")


@dataclass(frozen=True, slots=True)
class Wishes:
    """The rules of one person's plan. All lengths of time are minutes.

    Attributes:
        days: The days to plan; none means all.
        budget: The most time a day spent in visits and on walks.
        start, end: The rooms in which each day starts and ends.
        buffer: Time to spare after each visit, before any walk or break.
        leave_early, arrive_late: How much of a talk may be missed to make another one fit.
        age, max_price, languages: Leave out what the programme says is beyond these.
        prefer_unrecorded: In a clash, take what cannot be watched later.
        fill: Use every slot, even where nothing is worth the walk.
    """

    days: tuple[date, ...] = ()
    hours: tuple[Hours, ...] = ()
    budget: int | None = None
    start: str = ""
    end: str = ""
    breaks: tuple[Break, ...] = ()
    appointments: tuple[Appointment, ...] = ()
    pace: Pace = Pace()  # noqa: RUF009
    buffer: int = 0
    leave_early: int = 0
    arrive_late: int = 0
    age: int | None = None
    max_price: float | None = None
    languages: tuple[str, ...] = ()
    prefer_unrecorded: bool = False
    fill: bool = False

    def __post_init__(self) -> None:
        for name in ("days", "hours", "breaks", "appointments", "languages"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        limits = {"budget": 1440, "buffer": 120, "leave_early": 60, "arrive_late": 60, "age": 150, "max_price": 10**9}
        for name, most in limits.items():
            if not 0 <= (getattr(self, name) or 0) <= most:
                raise DaywiseError(f"{name.replace('_', ' ')} must be between 0 and {most}")
        if len(self.breaks) > MAX_BREAKS or len(self.appointments) > MAX_APPOINTMENTS:
            raise DaywiseError(f"a plan takes at most {MAX_BREAKS} breaks a day and {MAX_APPOINTMENTS} appointments")

    def understands(self, language: str) -> bool:
        """Whether an activity in this language, or in one of a list such as "de, en", will do."""
        offered = _languages(language)
        return not (offered and self.languages) or bool(offered & _languages(",".join(self.languages)))


@lru_cache(1024)
def _languages(text: str) -> frozenset[str]:
    names = (re.split(r"[\W_]", fold(part))[0] for part in re.split("[,;/+&]", text))
    return frozenset(_CODES.get(name, name) for name in names if name)
