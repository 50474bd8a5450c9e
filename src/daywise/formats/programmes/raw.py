"""What every programme reader produces: the file's entries as written, and those that cannot be used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Literal

from daywise.formats.files import Location
from daywise.formats.limits import check_showings
from daywise.formats.values.times import DateError
from daywise.programme import DaywiseError, Room, Skipped


@dataclass(frozen=True)
class ReadOptions:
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
class RawProgramme:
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
