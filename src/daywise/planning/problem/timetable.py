"""A programme as arrays, built once and shared by all who plan with it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from daywise.planning.problem.travel import Travel
from daywise.programme import Activity, Pace, Pick, Programme, Showing, State, Visit, Walks
from daywise.programme.identity import picked_showings, visited_showing
from daywise.solver import Ints

NONE = -1
MORNING = time(9)  # nobody is sent to a drop-in that is open all night before this, if later will do
CACHED_PACES = 8  # each holds a matrix of all walks, and nearly everyone keeps one of a few paces
CACHED_TIMES = 2**14  # every minute of eleven days


class _Row(NamedTuple):
    day: date
    activity: Activity
    showing: Showing
    opens: datetime
    closes: datetime


class Timetable:
    """One row for each showing; a drop-in that stays open over several days has a row for each of them.

    Throughout planning, a time is the seconds since `epoch`, a day is a position in `days`, a place is a position in
    the programme's rooms, and a *position* alone is that of an activity in the programme.

    Attributes:
        showings, day, activity, place, opens, closes, duration, drop_in, price, available, cancelled: By row.
        sitting: By row, a number that the rows of one sitting share, or NONE.
        filler, recorded, plenary, min_age, max_age, cohort: By position.
        offered: By position, whether it is no filler, and some showing can be had.
        one_of, daily_set: By position, a number that the alternatives of one set share, or NONE.
        family: The same for a series, or else a `one_of` set.
        series: Each series' parts in order, as lists of positions.
        rows: Each activity's rows, by its position.
        nowhere: The place of whatever has no room. It is no walk from anywhere.
        walks: Gives the walking times at a pace.
        travel: Gives them as the solver takes them, or None in a venue that is too large for that.
        spans: Gives the two times of `Clock.span` in a row for each day.
        local: Gives the local date and time of a time.
    """

    def __init__(self, programme: Programme) -> None:
        self.programme = programme
        clock = programme.clock
        self.epoch, _ = clock.span(min(programme.days, default=date(2000, 1, 1)))
        self.walks = lru_cache(CACHED_PACES)(partial(Walks, programme))
        self.travel = lru_cache(CACHED_PACES)(self._travel)
        self.spans = cache(self._spans)
        self.local = lru_cache(CACHED_TIMES)(self._local)

        rows = list(_rows(programme))
        self.days = tuple(sorted({row.day for row in rows}))
        self.mornings = [self.seconds(clock.at(day, MORNING)) for day in self.days]
        self._day_starts = self.spans()[:, 0].tolist()
        self.nowhere = len(programme.rooms)
        day_numbers = {day: number for number, day in enumerate(self.days)}
        places = {room.name: place for place, room in enumerate(programme.rooms)}

        self.showings = [row.showing for row in rows]
        self.day = np.array([day_numbers[row.day] for row in rows], np.int64)
        self.activity = np.array([programme.index[row.activity.id] for row in rows], np.int64)
        self.place = np.array([places.get(showing.room, self.nowhere) for showing in self.showings], np.int64)
        self.opens = np.array([self.seconds(row.opens) for row in rows], np.int64)
        self.closes = np.array([self.seconds(row.closes) for row in rows], np.int64)
        durations = [round(showing.duration.total_seconds()) for showing in self.showings]
        self.duration = np.minimum(durations, self.closes - self.opens).astype(np.int64)
        self.drop_in = np.array([showing.drop_in for showing in self.showings], bool)

        self.price = np.array([row.activity.price_of(row.showing) or 0 for row in rows], float)
        self.available = np.array([showing.state.available for showing in self.showings], bool)
        self.cancelled = np.array([showing.state is State.CANCELLED for showing in self.showings], bool)
        self.sitting = _numbered([_sitting(showing) for showing in self.showings])
        self.has_sittings = bool((self.sitting != NONE).any())

        self.rows: dict[int, list[int]] = {}
        for row, position in enumerate(self.activity.tolist()):
            self.rows.setdefault(position, []).append(row)

        activities = programme.activities
        self.filler = np.array([activity.filler for activity in activities], bool)
        self.offered = (np.bincount(self.activity, self.available, len(activities)) > 0) & ~self.filler
        self.recorded = np.array([bool(activity.recorded) for activity in activities], bool)
        self.plenary = np.array([activity.plenary for activity in activities], bool) & ~self.filler
        self.min_age = np.array([activity.min_age or 0 for activity in activities], float)
        self.max_age = np.array([activity.max_age or np.inf for activity in activities], float)
        self.cohort = np.array([activity.cohort for activity in activities], str)
        self.one_of = _numbered([activity.one_of for activity in activities])
        self.daily_set = _numbered([activity.daily_set for activity in activities])
        self.family = _numbered([activity.series or activity.one_of for activity in activities])
        self.series = _series(activities)

    @cached_property
    def rows_of(self) -> dict[Showing, list[int]]:
        """Each showing's rows."""
        found: dict[Showing, list[int]] = {}
        for row, showing in enumerate(self.showings):
            found.setdefault(showing, []).append(row)
        return found

    def picked_rows(self, pick: Pick) -> list[int]:
        """The rows that a pick allows. A time within a drop-in that stays open for days names that day's row."""
        rows = []
        for showing in picked_showings(self.programme.activity(pick.activity), pick):
            own = self.rows_of[showing]
            if pick.start is not None and showing.opens < pick.start < showing.closes:
                moment = self.seconds(pick.start)
                own = [row for row in own if self.opens[row] <= moment < self.closes[row]]
            rows += own
        return rows

    def row_for(self, visit: Visit) -> int | None:
        """The row in which a visit of an earlier plan can be made just as it was planned, if there still is one."""
        showing = visited_showing(self.programme, visit)
        if showing is None:
            return None
        unchanged = showing.room == visit.room and showing.duration == visit.showing.duration
        holds_it = showing.opens <= visit.start and visit.end <= showing.closes
        if not (unchanged and holds_it):
            return None
        rows = self.rows[self.programme.index[visit.activity.id]]
        return next((row for row in rows if self.showings[row] is showing and self.date_of(row) == visit.day), None)

    def date_of(self, row: int) -> date:
        return self.days[self.day[row]]

    def seconds(self, instant: datetime) -> int:
        return round((instant - self.epoch).total_seconds())

    def day_at(self, seconds: int) -> int:
        """The day that is under way, or else the last one before."""
        return max(bisect_right(self._day_starts, seconds) - 1, 0)

    def _spans(self, since: time | None = None, until: time | None = None) -> Ints:
        spans = (self.programme.clock.span(day, since, until) for day in self.days)
        return np.array([list(map(self.seconds, span)) for span in spans], np.int64).reshape(-1, 2)

    def _travel(self, pace: Pace) -> Travel | None:
        seconds = self.walks(pace).seconds
        return Travel.of(np.arange(len(seconds)), seconds) if isinstance(seconds, np.ndarray) else None

    def _local(self, seconds: int) -> datetime:
        return self.programme.clock.local(self.epoch + timedelta(seconds=seconds))


def _numbered(names: Sequence[str]) -> Ints:
    numbers = {"": NONE}
    return np.array([numbers.setdefault(name, len(numbers) - 1) for name in names], np.int64)


def _sitting(showing: Showing) -> str:
    """With its place and time, since a revision may move one talk out of a sitting."""
    if not showing.sitting or showing.drop_in:
        return ""
    return f"{showing.sitting}|{showing.room}|{showing.opens.timestamp()}|{showing.duration}"


def _series(activities: Sequence[Activity]) -> list[list[list[int]]]:
    found: dict[str, dict[int, list[int]]] = {}
    for position, activity in enumerate(activities):
        if activity.series:
            found.setdefault(activity.series, {}).setdefault(activity.part, []).append(position)
    return [[parts[part] for part in sorted(parts)] for parts in found.values()]


def _rows(programme: Programme) -> Iterator[_Row]:
    clock = programme.clock
    for first_day, entries in programme.by_day.items():
        for activity, showing in entries:
            if not showing.drop_in:
                yield _Row(first_day, activity, showing, showing.opens, showing.closes)
                continue
            last_day = clock.day_of(showing.closes - showing.duration)
            for later in range((last_day - first_day).days + 1):
                day = first_day + timedelta(later)
                since, until = clock.span(day)
                # A visit belongs to the day on which it starts, so it may start in that day's last minute.
                closes = min(showing.closes, until + showing.duration - timedelta(minutes=1))
                yield _Row(day, activity, showing, max(since, showing.opens), closes)
