"""Joins traces with the programme: fixes become rooms, rooms become stays, and stays become `attended` picks."""

import logging
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.formats.picks.traces import NOWHERE, Traces
from daywise.programme import Activity, Attendee, Crowd, DaywiseError, Level, Pick, Programme, Showing
from daywise.programme.walking import metres_between

SMOOTHED, SMOOTHED_SECONDS = 2, 300  # A position is the median of so many fixes on either side, if that near in time.
MISSED_FIXES, LONGEST_HOLD = 3, 3600
CELLS = 1_000_000  # fixes times rooms at once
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


class _Stay(NamedTuple):
    who: int
    spot: int
    since: float
    until: float


class _Match(NamedTuple):
    since: float
    until: float
    activity: Activity
    showing: Showing


def attendance(traces: Traces, programme: Programme, presence: Presence = Presence()) -> Crowd:
    """Each attendee's `attended` picks, in the order of their visits. At a drop-in, `start` is their arrival."""
    order = np.lexsort((traces.time, traces.who))
    who, time = traces.who[order], traces.time[order]
    spots: dict[tuple[int, ...], int] = {(room,): room for room in range(len(programme.rooms))}
    spot = traces.room[order]
    if (unplaced := (spot == NOWHERE) & ~np.isnan(traces.latitude[order])).any():
        columns = (column[order][unplaced] for column in (traces.latitude, traces.longitude, traces.floor))
        north, east, floor = (_smoothed(column, who[unplaced], time[unplaced]) for column in columns)
        spot[unplaced] = _nearest(north, east, floor, programme, presence.radius, spots)

    timetables = [_Timetable(programme, rooms) for rooms in spots]
    visits: list[dict[tuple[str, Showing], Pick]] = [{} for _ in traces.attendees]
    unclear = 0
    for stay in _stays(who, time, spot, presence):
        matches = timetables[stay.spot].matches(stay, presence.share)
        clear = _unrivalled(matches)
        unclear += bool(matches) and not clear
        for since, _, activity, showing in clear:
            start = programme.clock.local(datetime.fromtimestamp(since, UTC)) if showing.drop_in else showing.opens
            visits[stay.who].setdefault((activity.id, showing), Pick(activity.id, Level.ATTENDED, start))
    if unclear:
        log.warning(f"Left out {unclear:,} stays that fit several activities at once. They share a place and a time.")
    if not any(visits):
        log.warning("No stay matches an activity. Check the traces' dates and time zone, and the rooms.")
    people = zip(traces.attendees, visits, strict=True)
    return Crowd.of(programme, (Attendee(name, picks=tuple(picks.values())) for name, picks in people))


def _smoothed(values: NDArray[np.float64], who: NDArray[np.int32], time: NDArray[np.float64]) -> NDArray[np.float64]:
    """A running median, which removes jitter and stray fixes, and leaves a move between two rooms where it is."""
    window = np.full((len(values), 2 * SMOOTHED + 1), np.nan)
    window[:, 0], here = values, np.arange(len(values))
    for step in range(1, SMOOTHED + 1):
        pair = np.stack([here - step, here + step], 1).clip(0, len(values) - 1)
        near = (who[pair] == who[:, None]) & (abs(time[pair] - time[:, None]) <= SMOOTHED_SECONDS)
        window[:, 2 * step - 1 : 2 * step + 1] = np.where(near.all(1, keepdims=True), values[pair], np.nan)
    window.sort(1)
    return window[here, np.maximum(np.count_nonzero(~np.isnan(window), axis=1) - 1, 0) // 2]


def _nearest(
    north: NDArray[np.float64],
    east: NDArray[np.float64],
    floor: NDArray[np.float64],
    programme: Programme,
    radius: float,
    spots: dict[tuple[int, ...], int],
) -> NDArray[np.int32]:
    """Each fix's spot: its nearest room on its floor, or several rooms that share their coordinates."""
    places = np.array([(room.latitude, room.longitude, room.floor) for room in programme.rooms], float).reshape(-1, 3)
    if np.isnan(places[:, 0]).all():
        raise DaywiseError("the traces give coordinates, but no room has any: add a rooms table with --rooms")
    found, size = np.empty(len(north), np.int32), CELLS // len(places) + 1
    for first in range(0, len(north), size):
        rows = slice(first, first + size)
        metres = metres_between(north[rows, None], east[rows, None], places[:, 0], places[:, 1])
        metres[~(metres <= radius) | (abs(floor[rows, None] - places[:, 2]) >= 0.5)] = np.inf
        nearest = np.isfinite(metres) & (metres <= metres.min(1, keepdims=True) + 0.01)
        found[rows] = np.where(nearest.any(1), nearest.argmax(1), NOWHERE)
        for row in np.flatnonzero(nearest.sum(1) > 1):
            found[first + row] = spots.setdefault(tuple(np.flatnonzero(nearest[row]).tolist()), len(spots))
    return found


def _stays(
    who: NDArray[np.int32], time: NDArray[np.float64], spot: NDArray[np.int32], presence: Presence
) -> Iterator[_Stay]:
    """Stretches of time in one spot, in order."""
    least = 60 * presence.stay
    for rows in np.split(np.arange(len(who)), np.flatnonzero(np.diff(who)) + 1) if len(who) else ():
        since, where, intervals = time[rows], spot[rows], np.diff(time[rows])
        usual = np.median(intervals[intervals > 0]) if intervals.any() else np.inf
        hold = 60 * presence.hold if presence.hold else min(MISSED_FIXES * usual, LONGEST_HOLD)
        until = since + np.minimum(np.append(intervals, hold), hold)
        # In order of spot, fixes that nearly touch form a stay, whatever stray ones came between them.
        order = np.argsort(where, kind="stable")
        since, until, where = since[order], until[order], where[order]
        firsts = np.flatnonzero(np.append(True, (np.diff(where) != 0) | (since[1:] - until[:-1] > least)))
        ends, spent = np.maximum.reduceat(until, firsts), np.add.reduceat(until - since, firsts)
        real = (where[firsts] != NOWHERE) & (spent >= least) & (spent > (ends - since[firsts]) / 2)
        for start, end, place in sorted(zip(since[firsts][real], ends[real], where[firsts][real], strict=True)):
            yield _Stay(int(who[rows[0]]), int(place), float(start), float(end))


class _Timetable:
    """The showings in one spot."""

    def __init__(self, programme: Programme, rooms: tuple[int, ...]) -> None:
        names = {programme.rooms[room].name for room in rooms}
        pairs = ((a, s) for a in programme.activities if not a.filler for s in a.showings if s.room in names)
        windows = (_Match(s.opens.timestamp(), s.closes.timestamp(), a, s) for a, s in pairs)
        self.windows = sorted(windows, key=lambda window: window.since)
        self.opens = [window.since for window in self.windows]
        self.all_closed = list(accumulate((window.until for window in self.windows), max))

    def matches(self, stay: _Stay, share: float) -> list[_Match]:
        near = self.windows[bisect_left(self.all_closed, stay.since) : bisect_left(self.opens, stay.until)]
        cut = (_Match(max(stay.since, since), min(stay.until, until), a, s) for since, until, a, s in near)
        return [match for match in cut if match.until - match.since >= share * match.showing.duration.total_seconds()]


def _unrivalled(matches: list[_Match]) -> list[_Match]:
    """Nobody does two things at once. A timetabled activity outweighs a drop-in; between equals, nothing is guessed."""

    def rivals(match: _Match, other: _Match) -> bool:
        shared = min(match.until, other.until) - max(match.since, other.since)
        outweighed = other.showing.drop_in and not match.showing.drop_in
        return other is not match and not outweighed and shared > (match.until - match.since) / 2

    return [match for match in matches if not any(rivals(match, other) for other in matches)]
