"""Tells apart the parts of a file that run at the same times: they are in different rooms, or on different days."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from daywise.formats.programmes.layouts.cells import Record
from daywise.formats.programmes.layouts.labels import has_day, order_of

Hours = dict[str, tuple[timedelta, timedelta]]  # each room's first and last start


@dataclass
class Part:
    """The sessions of one block, by their places in the file. `label` is its nearest caption that is no day."""

    records: Sequence[tuple[str, Record]]
    headings: Mapping[str, str]
    label: str = ""

    @property
    def sessions(self) -> list[Record]:
        return [record for _, record in self.records]


def name_rooms(parts: Sequence[Part]) -> None:
    """Takes captions for rooms where a day's parts have none and run side by side, or one's caption is its room."""
    days = defaultdict(list)
    for part in parts:
        if part.label and all(session["room"] in ("", part.label) for session in part.sessions):
            days[min((session["date"] for session in part.sessions), default="")].append(part)
    for day in days.values():
        are_distinct = len({part.label for part in day}) == len(day)
        has_room = any(session["room"] for part in day for session in part.sessions)
        overlap = any(_overlaps(two.sessions, _hours(one.sessions)) for one, two in pairwise(day))
        if are_distinct and (has_room or overlap):
            for part in day:
                for session in part.sessions:
                    session["room"] = part.label


def number_days(parts: Sequence[Part]) -> int:
    """Where no day is named, a part that needs the same rooms at the same times is the next. Returns their number."""
    if any(session["date"] or has_day(session["start"]) for part in parts for session in part.sessions):
        return 1
    day = 1
    taken: Hours = {}
    for part in parts:
        if _overlaps(part.sessions, taken):
            day += 1
            taken = {}
        taken = _hours(part.sessions, taken)
        for session in part.sessions:
            session["day_number"] = str(day)
    return day


def _starts(sessions: Iterable[Record]) -> list[tuple[str, timedelta]]:
    return [(session["room"], start) for session in sessions if (start := order_of(session["start"])) is not None]


def _hours(sessions: Iterable[Record], so_far: Hours | None = None) -> Hours:
    hours = so_far or {}
    for room, start in _starts(sessions):
        first, last = hours.get(room, (start, start))
        hours[room] = min(first, start), max(last, start)
    return hours


def _overlaps(sessions: Sequence[Record], hours: Hours) -> bool:
    starts = _starts(sessions)
    inside = sum(room in hours and hours[room][0] <= start <= hours[room][1] for room, start in starts)
    theirs = _hours(sessions)
    around = any(room in hours and first < hours[room][0] < last for room, (first, last) in theirs.items())
    return around or (inside > 0 and inside >= len(starts) / 2)
