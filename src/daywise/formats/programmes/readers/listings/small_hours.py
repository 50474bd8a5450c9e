"""Festivals list a 01:00 set under the evening's date. Whether a file does so shows in which evening it follows."""

import logging
from collections.abc import Hashable, Sequence
from datetime import date, time

from daywise.formats.messages.places import InFile
from daywise.formats.messages.questions import SmallHoursMoved, SmallHoursUnsure
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import Entry
from daywise.formats.values.times import DAY

EVENING = time(17)  # a room that is in use after this may well go on past midnight
log = logging.getLogger(__name__)


def on_true_dates(entries: Sequence[Entry], day_change: time, options: ReadOptions, name: str) -> Sequence[Entry]:
    """The entries of the file `name`, with those of the small hours moved if they carry the evening's date."""
    small = [entry for entry in entries if entry.start.time() < day_change]
    if not small or options.small_hours == "as-dated":
        return entries
    if options.small_hours is None:
        signs = _signs_of_evenings(entries, day_change)
        same_date = sum(_support(entry, entry.start.date(), signs) for entry in small)
        date_before = sum(_support(entry, entry.start.date() - DAY, signs) for entry in small)
        if same_date == date_before:
            log.warning(InFile(name, SmallHoursUnsure(len(small), day_change)))
        if same_date <= date_before:
            return entries
        log.warning(InFile(name, SmallHoursMoved(len(small), day_change)))
    return [_a_day_later(entry) if entry.start.time() < day_change else entry for entry in entries]


def _signs_of_evenings(entries: Sequence[Entry], day_change: time) -> set[Hashable]:
    """For each date: that the event ran, that a room ran in the evening, and when that room's acts ended."""
    evenings = [entry for entry in entries if entry.start.time() >= EVENING]
    signs: set[Hashable] = {entry.start.date() for entry in entries if entry.start.time() >= day_change}
    signs |= {(entry.start.date(), entry.room) for entry in evenings}
    signs |= {(entry.start.date(), entry.room, entry.end.time()) for entry in evenings if entry.end}
    return signs


def _support(entry: Entry, evening: date, signs: set[Hashable]) -> int:
    """How many of the three signs say that the entry continues this evening."""
    return len(signs & {evening, (evening, entry.room), (evening, entry.room, entry.start.time())})


def _a_day_later(entry: Entry) -> Entry:
    moved = entry.copy()
    moved.start += DAY
    if moved.end and moved.end.replace(tzinfo=None) <= moved.start.replace(tzinfo=None):
        moved.end += DAY
    return moved
