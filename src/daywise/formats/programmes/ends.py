"""Guesses the ends that a programme leaves out, from what follows in each room and from the usual length."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from statistics import median_low
from typing import NamedTuple

from daywise.formats.programmes.raw import Entry

DEFAULT_LENGTH = timedelta(hours=1)  # where nothing shows the usual one
MAX_USUAL_LENGTH = timedelta(hours=2)  # a feature film; starts that are further apart have a pause between them
MAX_LENGTH = timedelta(hours=3)
# What follows in the room is the end if it comes within so many usual lengths, or within an ordinary session's.
MAX_STRETCH = 2
ORDINARY_LENGTH = timedelta(minutes=90)
MIN_ROOM_EXAMPLES = 3  # for a room to have a usual length of its own
MIN_EMPTY_SHARE = 0.1  # of entries that end as they start, for that to be the file's way to give no end


class Slot(NamedTuple):
    room: str
    opens: datetime
    closes: datetime | None


def lacking_ends(entries: Sequence[Entry]) -> set[int]:
    """The positions of the entries that have no end."""
    timed = [(k, entry) for k, entry in enumerate(entries) if not entry.all_day and not entry.length]
    lacking = {k for k, entry in timed if entry.end is None and entry.length is None}
    empty = {k for k, entry in timed if entry.end == entry.start}
    return lacking | empty if len(empty) > max(1, MIN_EMPTY_SHARE * len(entries)) else lacking


def guessed_ends(slots: Mapping[int, Slot]) -> dict[int, datetime]:
    """An end for each slot that has none."""
    following = _following(slots)
    lengths_by_room = defaultdict(list)
    for key, slot in slots.items():
        end = slot.closes or following.get(key)
        if end and timedelta() < end - slot.opens <= MAX_LENGTH:
            lengths_by_room[slot.room].append(end - slot.opens)
    overall = _usual([length for lengths in lengths_by_room.values() for length in lengths])
    usual = {room: _usual(lengths) for room, lengths in lengths_by_room.items() if len(lengths) >= MIN_ROOM_EXAMPLES}

    ends = {}
    for key, slot in slots.items():
        if slot.closes is None:
            length = usual.get(slot.room, overall)
            latest = slot.opens + min(max(MAX_STRETCH * length, ORDINARY_LENGTH), MAX_LENGTH)
            ends[key] = following[key] if key in following and following[key] <= latest else slot.opens + length
    return ends


def _usual(lengths: Sequence[timedelta]) -> timedelta:
    return min(median_low(lengths), MAX_USUAL_LENGTH) if lengths else DEFAULT_LENGTH


def _following(slots: Mapping[int, Slot]) -> dict[int, datetime]:
    """The next start in each slot's room. One with no room and nothing beside it, such as lunch, is in every room."""
    rooms_by_start = defaultdict(set)
    starts_by_room = defaultdict(list)
    for slot in sorted(slots.values(), key=lambda slot: slot.opens):
        rooms_by_start[slot.opens].add(slot.room)
        starts_by_room[slot.room].append(slot.opens)
    for_everyone = [start for start, rooms in rooms_by_start.items() if rooms == {""}]
    all_starts = list(rooms_by_start)

    following = {}
    for key, slot in slots.items():
        is_for_everyone = rooms_by_start[slot.opens] == {""}
        rivals = [all_starts] if is_for_everyone else [starts_by_room[slot.room], for_everyone]
        if start := _first_after(slot.opens, rivals):
            following[key] = start
    return following


def _first_after(moment: datetime, sorted_lists: Iterable[list[datetime]]) -> datetime | None:
    later = [starts[k] for starts in sorted_lists if (k := bisect_right(starts, moment)) < len(starts)]
    return min(later, default=None)
