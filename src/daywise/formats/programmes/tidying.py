"""Mends what exports of any format get wrong: entries that are listed twice, and one zone for a whole cruise."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from daywise.formats.messages.feeds import ListedTwice
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import Entry, RawProgramme, at_entry
from daywise.programme import Clock


def without_doubles(raw: RawProgramme) -> RawProgramme:
    """Entries with different ids stay: a convention runs one game at several tables of a hall."""
    distinct: dict[object, Entry] = {}
    doubles = []
    for entry in raw.entries:
        own_id = entry.uid if raw.literal and entry.uid else entry.id  # there, repeats share their `id`
        key = entry.title, entry.start, entry.end, entry.length, entry.room, own_id, entry.people
        if distinct.setdefault(key, entry) is not entry:
            doubles.append(at_entry(entry.where, entry.title, ListedTwice()))
    return replace(raw, entries=list(distinct.values()), skipped=raw.skipped + doubles)


def on_ships_clocks(raw: RawProgramme, options: ReadOptions) -> RawProgramme:
    """Sched knows one zone for an event, so its instants only stand for the wall-clock times that were typed."""
    zone = options.timezone or raw.zone
    if not (raw.zone_changes and zone):
        return raw
    by_sched = any(".sched.com/" in entry.link for entry in raw.entries)
    if options.ship_times == "exact" or not (options.ship_times or by_sched):
        return raw
    typed_in = ZoneInfo(Clock(zone).zone)

    def typed(moment: datetime) -> datetime:
        return moment.astimezone(typed_in).replace(tzinfo=None) if moment.tzinfo else moment

    entries = [replace(entry, start=typed(entry.start), end=entry.end and typed(entry.end)) for entry in raw.entries]
    return replace(raw, entries=entries)
