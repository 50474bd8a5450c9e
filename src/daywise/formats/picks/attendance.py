"""Joins traces with the programme: fixes become places, places become stays, and stays become `attended` picks."""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from daywise.formats.picks.positions import Places
from daywise.formats.picks.traces import NOWHERE, Traces
from daywise.programme import Activity, Attendee, Crowd, DaywiseError, Level, Pick, Programme, Showing

# By default, someone is taken to have left once this many of their usual fixes are missing, or after this long.
MAX_MISSED_FIXES = 3
MAX_HOLD_SECONDS = 3600
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Presence:
    """What counts as having been there.

    Attributes:
        radius: The most metres from a room's coordinates.
        share: The least part of an activity's duration.
        stay: The least minutes in one room; anything shorter is passing by. A shorter absence does not end a stay.
        hold: The minutes for which a fix holds if no other follows. By default, three of the attendee's usual
            intervals between fixes, up to an hour.
    """

    radius: float = 30
    share: float = 0.5
    stay: float = 4
    hold: float | None = None

    def __post_init__(self) -> None:
        if not (0 < self.radius <= 10_000 and 0 < self.share <= 1):
            raise DaywiseError("the radius must be above 0 and at most 10,000 metres, the share above 0 and at most 1")
        if not (0 <= self.stay <= 1440 and (self.hold is None or 0 < self.hold <= 1440)):
            raise DaywiseError("a stay and a hold must be between 0 and 1,440 minutes")


@dataclass(frozen=True, slots=True)
class _Stay:
    """A stretch of time in one place, in Unix seconds."""

    place: int
    since: float
    until: float


@dataclass(frozen=True, slots=True)
class _Stretch:
    """All or part of a showing's window, in Unix seconds."""

    activity: Activity
    showing: Showing
    since: float
    until: float

    @property
    def seconds(self) -> float:
        return self.until - self.since


def attendance(traces: Traces, programme: Programme, presence: Presence = Presence()) -> Crowd:
    """Each attendee's `attended` picks, in the order of their visits. At a drop-in, `start` is their arrival."""
    traces = traces.select(np.lexsort((traces.time, traces.who)))
    places = Places(programme, presence.radius)
    place = places.locate(traces)
    in_room: defaultdict[str, list[_Stretch]] = defaultdict(list)
    for activity, showing in programme.showings.values():
        if not activity.filler:
            in_room[showing.room].append(
                _Stretch(activity, showing, showing.opens.timestamp(), showing.closes.timestamp())
            )
    timetables = [_Timetable(window for room in rooms for window in in_room[room]) for rooms in places.room_names()]
    first_rows = np.searchsorted(traces.who, np.arange(len(traces.attendees) + 1))

    attendees = []
    unclear = 0
    for who, name in enumerate(traces.attendees):
        rows = slice(first_rows[who], first_rows[who + 1])
        picks: dict[tuple[str, Showing], Pick] = {}
        for stay in _stays(traces.time[rows], place[rows], presence):
            matches = timetables[stay.place].matches(stay, presence.share)
            clear = _unrivalled(matches)
            if matches and not clear:
                unclear += 1
            for match in clear:
                picks.setdefault((match.activity.id, match.showing), _pick(match, programme))
        attendees.append(Attendee(name, picks=tuple(picks.values())))

    if unclear:
        log.warning(f"Left out {unclear:,} stays that fit several activities at once. They share a place and a time.")
    if not any(attendee.picks for attendee in attendees):
        log.warning("No stay matches an activity. Check the traces' dates and time zone, and the rooms.")
    return Crowd.of(programme, attendees)


def _pick(match: _Stretch, programme: Programme) -> Pick:
    start = match.showing.opens
    if match.showing.drop_in:
        start = programme.clock.local(datetime.fromtimestamp(match.since, UTC))
    return Pick(match.activity.id, Level.ATTENDED, start)


def _stays(time: NDArray[np.float64], place: NDArray[np.int32], presence: Presence) -> Iterator[_Stay]:
    """One attendee's stays in order, from their fixes in order."""
    if not len(time):
        return
    min_seconds = 60 * presence.stay
    intervals = np.diff(time)
    hold = 60 * presence.hold if presence.hold else _usual_hold(intervals)
    held_until = time + np.minimum(np.append(intervals, hold), hold)

    # In order of place, fixes that nearly touch form a stay, whatever stray ones came between them.
    order = np.argsort(place, kind="stable")
    since = time[order]
    until = held_until[order]
    place = place[order]
    interrupted = (np.diff(place) != 0) | (since[1:] - until[:-1] > min_seconds)
    firsts = np.flatnonzero(np.append(True, interrupted))

    starts = since[firsts]
    ends = np.maximum.reduceat(until, firsts)
    present = np.add.reduceat(until - since, firsts)
    real = (place[firsts] != NOWHERE) & (present >= min_seconds) & (present > (ends - starts) / 2)
    for start, end, where in sorted(zip(starts[real], ends[real], place[firsts][real], strict=True)):
        yield _Stay(int(where), float(start), float(end))


def _usual_hold(intervals: NDArray[np.float64]) -> float:
    if not intervals.any():
        return MAX_HOLD_SECONDS
    return min(MAX_MISSED_FIXES * float(np.median(intervals[intervals > 0])), MAX_HOLD_SECONDS)


class _Timetable:
    """The showings in one place."""

    def __init__(self, windows: Iterable[_Stretch]) -> None:
        self._windows = sorted(windows, key=lambda window: window.since)
        self._opens = [window.since for window in self._windows]
        self._all_closed_by = list(accumulate((window.until for window in self._windows), max))

    def matches(self, stay: _Stay, share: float) -> list[_Stretch]:
        """The parts of showings that the stay covers, where that is at least `share` of their duration."""
        first = bisect_left(self._all_closed_by, stay.since)
        last = bisect_left(self._opens, stay.until)
        covered = (
            replace(window, since=max(stay.since, window.since), until=min(stay.until, window.until))
            for window in self._windows[first:last]
        )
        return [part for part in covered if part.seconds >= share * part.showing.duration.total_seconds()]


def _unrivalled(matches: list[_Stretch]) -> list[_Stretch]:
    """Nobody does two things at once. A timetabled activity outweighs a drop-in; between equals, nothing is guessed."""

    def rivals(match: _Stretch, other: _Stretch) -> bool:
        shared = min(match.until, other.until) - max(match.since, other.since)
        outweighed = other.showing.drop_in and not match.showing.drop_in
        return other is not match and not outweighed and shared > match.seconds / 2

    return [match for match in matches if not any(rivals(match, other) for other in matches)]
