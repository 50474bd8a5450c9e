"""What an attendee asks of a plan, beyond what they like."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from enum import StrEnum
from functools import lru_cache
from typing import Self

from daywise.programme import faults
from daywise.programme.clock import pinned
from daywise.programme.errors import DaywiseError
from daywise.programme.lookup import fold
from daywise.programme.walking import Pace

MINUTES_A_DAY = 24 * 60
MAX_BREAKS = 6  # a day; the solver has to try orders of those whose windows overlap
MAX_APPOINTMENTS = 100
MAX_MINUTE_DIGITS = 4
MAX_BREAK_NAME = 100
_LIMITS = {
    "budget": MINUTES_A_DAY,
    "buffer": 120,
    "leave_early": 60,
    "arrive_late": 60,
    "age": 150,
    "max_price": 10**9,
    "max_total": 10**9,
    "night": 12 * 60,
}
"""Beyond these, a wish is a slip of the finger."""
_WALL_TIME = re.compile(r"\s*(\d{1,2})(?:[:.h]?(\d\d))?\s*(?:([ap])\.?m\.?)?\s*", re.IGNORECASE)
_LANGUAGE_NAMES = {
    "de": "german deutsch", "en": "english englisch anglais", "es": "spanish espanol", "fr": "french francais",
    "cs": "czech cestina", "da": "danish dansk", "fi": "finnish suomi", "no": "norwegian norsk",
    "it": "italian italiano", "ja": "japanese", "nl": "dutch nederlands", "pl": "polish polski",
    "pt": "portuguese portugues", "ru": "russian", "sv": "swedish svenska", "zh": "chinese",
}  # fmt: skip
_WORD_START = re.compile("(?<=[a-z])(?=[A-Z][a-z])")
_LANGUAGE_SEPARATOR = re.compile(r"[,;/+&]|\s(?:or|and|oder|und|ou|et)\s")
_NO_LANGUAGE = re.compile(r"language[- ]?(?:free|neutral|independent)|no language|non[- ]?verbal|^(?:any|none|zxx)$")
_LANGUAGE_CODES = {name: code for code, names in _LANGUAGE_NAMES.items() for name in names.split()}


def parse_time(text: str) -> time:
    """A wall-clock time as people type it: 14:30, 14.30, 9, 2pm."""
    if match := _WALL_TIME.fullmatch(text):
        hour = int(match[1])
        minute = int(match[2] or 0)
        half = (match[3] or "").lower()
        if minute < 60 and half and 1 <= hour <= 12:
            return time(hour % 12 + (12 if half == "p" else 0), minute)
        if minute < 60 and not half and (hour, minute) <= (24, 0):
            return time(hour % 24, minute)
    raise DaywiseError(faults.NotATimeOfDay(text))


def parse_span(text: str) -> tuple[time, time]:
    """The two wall-clock times of "12:00-14:00"."""
    since, dash, until = text.replace("–", "-").partition("-")
    if not dash:
        raise DaywiseError(faults.NotATimeSpan(text))
    return parse_time(since), parse_time(until)


@dataclass(frozen=True, slots=True)
class Hours:
    """When the attendee is at the event: on `day`, or on every day that has no hours of its own."""

    since: time
    until: time
    day: date | None = None


@dataclass(frozen=True, slots=True)
class Break:
    """A free stretch of `minutes` inside a window, on top of the walk, on every day but `except_days`."""

    since: time
    until: time
    minutes: int
    name: str = ""
    except_days: tuple[date, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", " ".join(self.name.split())[:MAX_BREAK_NAME])
        object.__setattr__(self, "except_days", tuple(self.except_days))
        if not 0 < self.minutes <= _minutes(self.since, self.until):
            raise DaywiseError(faults.BreakExceedsWindow(self.minutes, self.since, self.until))

    def __str__(self) -> str:
        return f"{self.since:%H:%M}-{self.until:%H:%M}/{self.minutes}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "12:00-14:00/45" or "Lunch=12:00-14:00/45". Without the minutes, the break fills its window."""
        name, _, times = text.rpartition("=")
        window, slash, minutes = (part.strip() for part in times.partition("/"))
        since, until = parse_span(window)
        if slash and not (minutes.isdecimal() and len(minutes) <= MAX_MINUTE_DIGITS):
            raise DaywiseError(faults.NotABreak(text))
        return cls(since, until, int(minutes) if slash else _minutes(since, until), name)


def _minutes(since: time, until: time) -> int:
    """From one wall-clock time to the next `until`, which may be after midnight."""
    return (60 * (until.hour - since.hour) + until.minute - since.minute) % MINUTES_A_DAY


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
            raise DaywiseError(faults.AppointmentEndsFirst(self.title))


@dataclass(frozen=True, slots=True)
class Split:
    """Settles a clash: the start of one showing and the end of another will do. Both are named by their ids."""

    first: str
    second: str


class Fullness(StrEnum):
    """How much is suggested around the attendee's own picks."""

    LIGHT = "light"
    NORMAL = "normal"
    PACKED = "packed"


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
        fill: Use every slot, even where nothing is worth the walk. It overrides `fullness`, `night` and `meals`.
        cohort: Which of the programme's cohorts the attendee is in, if they have said.
        max_total: The most to pay for all visits of the event together.
        night, meals: How long a night suggestions leave, and whether they leave time for lunch and dinner.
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
    cohort: str = ""
    fullness: Fullness = Fullness.NORMAL
    max_total: float | None = None
    night: int = 7 * 60
    meals: bool = True
    splits: tuple[Split, ...] = ()

    def __post_init__(self) -> None:
        for name in ("days", "hours", "breaks", "appointments", "languages", "splits"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        object.__setattr__(self, "fullness", Fullness(self.fullness))
        for name, limit in _LIMITS.items():
            if not 0 <= (getattr(self, name) or 0) <= limit:
                raise DaywiseError(faults.WishOutOfRange(name.replace("_", " "), limit))
        if len(self.breaks) > MAX_BREAKS or len(self.appointments) > MAX_APPOINTMENTS:
            raise DaywiseError(faults.TooManyWishes(MAX_BREAKS, MAX_APPOINTMENTS))

    def understands(self, language: str) -> bool:
        """Whether an activity in this language, or in one of a list such as "de, en", will do."""
        offered = _languages(language)
        return not (offered and self.languages) or bool(offered & _languages(",".join(self.languages)))


@lru_cache(1024)
def _languages(text: str) -> frozenset[str]:
    """The codes of a list of languages, such as "de-CH, English" or "frenchOrDutch". None if it needs none."""
    words = fold(_WORD_START.sub(" ", text))
    if _NO_LANGUAGE.search(words):
        return frozenset()
    names = (re.split(r"[\W_]", part.strip())[0] for part in _LANGUAGE_SEPARATOR.split(words))
    return frozenset(_LANGUAGE_CODES.get(name, name) for name in names if name)
