"""What every programme reader produces: the file's entries as written, and those that cannot be used."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Literal
from unicodedata import normalize

from daywise.formats.files import Location, check_showings
from daywise.formats.values.times import DateError
from daywise.programme import DaywiseError, Room, Skipped

_AMOUNT = re.compile(r"([1-9]\d{0,2}(?:[,.]\d{3}){1,2}(?!\d)|\d{1,9})(?:[.,](\d+))?(p\b)?")


@dataclass(frozen=True)
class Options:
    """What a file may leave unsaid. docs/formats.md describes each."""

    timezone: str | None = None
    zone_changes: Location | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    first_day: date | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    small_hours: Literal["as-dated", "next-day"] | None = None
    drop_in: Sequence[str] = ()
    whole: Sequence[str] = ()


@dataclass(slots=True)
class Entry:
    """One line of a programme. Times without an offset are on the event's clocks.

    Attributes:
        length: Gives the end where there is no other.
        stay: How long a visit takes, where the file says so.
        all_day: Only the dates of `start` and `end`, the last day, count.
        id: May be shared by repeats, or by accident. `uid` is meant to be this entry's alone.
        filler, drop_in: What the file says; None leaves it to a guess.
    """

    title: str
    start: datetime
    end: datetime | None = None
    length: timedelta | None = None
    stay: timedelta | None = None
    all_day: bool = False
    room: str = ""
    id: str = ""
    uid: str = ""
    description: str = ""
    categories: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    block: str = ""
    link: str = ""
    price: float | None = None
    min_age: int | None = None
    language: str = ""
    recorded: bool | None = None
    filler: bool | None = None
    drop_in: bool | None = None
    where: str = ""


@dataclass
class Draft:
    """A file's contents. `literal` marks Daywise's own table, whose ids and durations mean what they say."""

    title: str = ""
    zone: str = ""
    changes: tuple[tuple[datetime, str], ...] = ()
    day_change: time = time(5)
    literal: bool = False
    entries: list[Entry] = field(default_factory=list)
    rooms: dict[str, Room] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)

    def read(self, where: str, title: str, read: Callable[..., Entry], *parts: Any) -> Entry | None:
        """The entry that `read(*parts)` gives. If it gives none, the reason is listed as skipped."""
        try:
            entry = read(*parts)
        except DateError as error:
            raise DaywiseError(f"{where}: {error}") from None
        except DaywiseError as error:
            self.skip(where, title, error)
            return None
        entry.where = where
        return entry

    def add(self, where: str, title: str, read: Callable[..., Entry], *parts: Any) -> None:
        if entry := self.read(where, title, read, *parts):
            self.keep(entry)

    def keep(self, entry: Entry) -> None:
        """Adds the entry; if it lasts for several whole days, once for each."""
        self.entries.append(entry)
        if entry.all_day and entry.end:
            later = min((entry.end.date() - entry.start.date()).days, 366)
            self.entries += (replace(entry, start=entry.start + timedelta(k + 1)) for k in range(later))
        check_showings(len(self.entries) + len(self.skipped))

    def skip(self, where: str, title: str, reason: object) -> None:
        check_showings(len(self.skipped))
        self.skipped.append(Skipped(f"{where} ({title[:80]})" if title else where, str(reason)))


def members(value: Any) -> list[Any]:
    """The items of what should be a JSON list; a lone value counts as one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def fields(value: Any) -> dict[str, Any]:
    """What should be a JSON object; anything else has no fields."""
    return value if isinstance(value, dict) else {}


def truth(value: object) -> bool | None:
    text = str(value).strip().lower()
    if text in ("true", "yes", "y", "1", "x", "public", "wahr", "vrai"):
        return True
    return False if text in ("false", "no", "n", "0", "falsch", "faux") else None


def price_in(text: str) -> float | None:
    """The first amount in "£5", "12,50 €", "$1,200" or "free"."""
    text = normalize("NFKC", text[:200])
    if re.fullmatch(r"\d\.?\d*[eE][-+]?0?\d", text):
        return float(text)
    if not text.startswith("#") and (amount := _AMOUNT.search(text)):  # "#DIV/0!" is a spreadsheet's error
        return float(f"{re.sub('[,.]', '', amount[1])}.{amount[2] or 0}") / (100 if amount[3] else 1)
    return 0.0 if "free" in text.lower() else None


def age_in(text: str) -> int | None:
    """The least age in "18", "Teen (13+)" or "8-12"; none in "12 and under"."""
    age = re.search(r"(?<!\d)\d\d?(?!\d)", text)
    return int(age[0]) if age and not re.search(r"under(?! \d+s? )|up to|<", text.lower()) else None
