"""What every programme reader produces: the file's entries as written, and those that cannot be used."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, time, timedelta
from operator import attrgetter

from daywise.formats.limits import check_showings
from daywise.formats.messages.places import At
from daywise.formats.values.dates import UnsettledDatesError
from daywise.formats.values.times import DAY, MAX_DAYS
from daywise.programme import DaywiseError, Room, State
from daywise.programme.clock import USUAL_DAY_CHANGE
from daywise.programme.messages import Message


@dataclass(slots=True)
class Entry:
    """One line of a programme. Times without an offset are on the event's clocks.

    Attributes:
        length: Gives the end where there is no other.
        stay: How long a visit takes, where the file says so.
        all_day: Only the dates of `start` and `end`, the last day, count.
        id: May be shared by repeats, or by accident. `uid` is meant to be this entry's alone.
        filler, and those after it: What the file says; None leaves it to a guess.
        where: Its place in the file, for messages.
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
    state: State | None = None
    seats: int | None = None
    max_age: int | None = None
    plenary: bool | None = None
    one_of: str | None = None
    one_a_day: str | None = None
    meal: str | None = None
    cohort: str | None = None
    series: str | None = None
    part: int | None = None
    all_parts: bool | None = None
    sitting: str | None = None
    spot: str = ""
    where: str = ""

    def copy(self) -> "Entry":
        """Ten times as quick as `dataclasses.replace`, which counts where thousands of entries are copied."""
        return Entry(*_entry_values(self))


_entry_values = attrgetter(*(each.name for each in fields(Entry)))


@dataclass
class RawProgramme:
    """A file's contents. A reader fills it; after that, nothing changes it or its entries.

    Attributes:
        zone: Empty if the file names none.
        literal: Marks Daywise's own table, whose ids and durations mean what they say.
        stated: The columns of such a table. What it has a column for is not guessed, even where a cell is empty.
        rooms: Those of which the file says more than the name.
    """

    title: str = ""
    zone: str = ""
    zone_changes: tuple[tuple[datetime, str], ...] = ()
    day_change: time = USUAL_DAY_CHANGE
    literal: bool = False
    stated: frozenset[str] = frozenset()
    entries: list[Entry] = field(default_factory=list)
    rooms: dict[str, Room] = field(default_factory=dict)
    skipped: list[At] = field(default_factory=list)

    def add(self, where: str, title: str, read: Callable[[], Entry]) -> None:
        """Keeps the entry that `read` gives, or lists it as skipped."""
        if entry := self.read_or_skip(where, title, read):
            self.keep(entry)

    def read_or_skip(self, where: str, title: str, read: Callable[[], Entry]) -> Entry | None:
        """The entry that `read` gives. If it gives none, the reason is listed as skipped."""
        try:
            entry = read()
        except UnsettledDatesError as error:
            raise DaywiseError(At(where, error.message)) from None
        except DaywiseError as error:
            self.skip(where, title, error.message)
            return None
        entry.where = where
        return entry

    def keep(self, entry: Entry) -> None:
        """Adds the entry; if it lasts for several whole days, once for each."""
        self.entries.append(entry)
        if entry.all_day and entry.end:
            later_days = min((entry.end.date() - entry.start.date()).days, MAX_DAYS)
            self.entries += (replace(entry, start=entry.start + days * DAY) for days in range(1, later_days + 1))
        check_showings(len(self.entries) + len(self.skipped))

    def skip(self, where: str, title: str, reason: Message) -> None:
        check_showings(len(self.skipped))
        self.skipped.append(at_entry(where, title, reason))


def at_entry(where: str, title: str, cause: Message) -> At:
    """The message, after the place and the title of the entry that it is about."""
    return At(f"{where} ({title[:80]})" if title else where, cause)
