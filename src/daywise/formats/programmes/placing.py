"""Puts entries on the event's clock, which gives each its booking."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from daywise.formats.messages.entries import NoTitle
from daywise.formats.messages.places import At, as_message
from daywise.formats.programmes.ends import Slot, guessed_ends, lacking_ends
from daywise.formats.programmes.guessing.drafts import Booking
from daywise.formats.programmes.raw import Entry, at_entry
from daywise.programme import Clock, DaywiseError, faults

# An all-day entry is open for at least these hours.
_USUAL_OPENING = time(9)
_USUAL_CLOSING = time(18)
Window = tuple[datetime, datetime]


def place(entries: Sequence[Entry], clock: Clock) -> tuple[list[Booking], list[At]]:
    """The usable entries in their order, each with its times; and what is wrong with the others."""
    windows = _Windows(clock)
    any_all_day = any(entry.all_day for entry in entries)
    ends = _guessed_ends(entries, windows)
    placed = {}
    skipped = []
    # All-day entries come last, because they run for as long as the rest of their day does.
    for number, entry in sorted(enumerate(entries), key=lambda numbered: numbered[1].all_day):
        try:
            opens, closes = windows.all_day(entry.start.date()) if entry.all_day else windows.timed(entry)
            closes = ends.get(number, closes)
            placed[number] = _booking(entry, opens, closes, number in ends)
        except (DaywiseError, OverflowError) as error:
            skipped.append(at_entry(entry.where, entry.title, as_message(error)))
            continue
        if any_all_day and not entry.all_day:
            windows.extend_day(opens, closes)
    return [placed[number] for number in sorted(placed)], skipped


class _Windows:
    """When entries open and close."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._instants: dict[tuple[datetime, timedelta | None], datetime] = {}
        self._hours_by_day: dict[date, Window] = {}

    def timed(self, entry: Entry) -> Window:
        opens = self._instant(entry.start)
        closes = self._instant(entry.end) if entry.end else opens
        if closes <= opens and entry.length:
            closes = self._instant(opens + entry.length)
        return opens, closes

    def all_day(self, day: date) -> Window:
        opens, closes = self._clock.span(day, _USUAL_OPENING, _USUAL_CLOSING)
        first, last = self._hours_by_day.get(day, (opens, closes))
        return min(first, opens), max(last, closes)

    def extend_day(self, opens: datetime, closes: datetime) -> None:
        """Notes that the programme runs at these times, as far as the end of their day."""
        day = self._clock.day_of(opens)
        _, day_ends = self._clock.span(day)
        first, last = self._hours_by_day.get(day, (opens, closes))
        self._hours_by_day[day] = min(first, opens), min(max(last, closes), day_ends)

    def _instant(self, moment: datetime) -> datetime:
        """Entries share few times. The offset is in the key because a zone's repeated hour compares as equal."""
        key = moment, moment.utcoffset()
        return self._instants.get(key) or self._instants.setdefault(key, self._clock.instant(moment))


def _guessed_ends(entries: Sequence[Entry], windows: _Windows) -> dict[int, datetime]:
    """By the positions of the entries that have none."""
    lacking = lacking_ends(entries)
    if not lacking:
        return {}
    slots = {}
    for number, entry in enumerate(entries):
        if not entry.all_day:
            with suppress(DaywiseError, OverflowError):  # reported when the entry is placed
                opens, closes = windows.timed(entry)
                slots[number] = Slot(entry.room.casefold(), opens, None if number in lacking else closes)
    return guessed_ends(slots)


def _booking(entry: Entry, opens: datetime, closes: datetime, end_guessed: bool) -> Booking:
    if not entry.title:
        raise DaywiseError(NoTitle())
    if closes <= opens:
        raise DaywiseError(faults.ShowingEndsFirst())
    return Booking(entry, opens, closes, end_guessed)
