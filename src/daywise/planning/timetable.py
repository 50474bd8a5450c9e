"""A programme as arrays, built once and shared by all who plan with it."""

from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache, partial

import numpy as np

from daywise.programme import Activity, Programme, Showing, Walks

MORNING = time(9)


class Timetable:
    """One row for each showing; a drop-in that stays open over several days has a row for each of them.

    Times are seconds since the first day began. `day` numbers the entries of `days`, and `rows` lists each
    activity's rows.
    """

    def __init__(self, programme: Programme) -> None:
        self.programme, clock = programme, programme.clock
        self.epoch = clock.span(min(programme.days, default=date(2000, 1, 1)))[0]
        self.walks = lru_cache(8)(partial(Walks, programme))
        self.local = lru_cache(2**14)(self._local)
        rows: list[tuple[date, Activity, Showing, datetime, datetime]] = []
        for day, entries in programme.by_day.items():
            for activity, showing in entries:
                if not showing.drop_in:
                    rows.append((day, activity, showing, showing.opens, showing.closes))
                    continue
                for later in range((clock.day_of(showing.closes - showing.duration) - day).days + 1):
                    since, until = clock.span(day + timedelta(later))
                    closes = min(showing.closes, until + showing.duration - timedelta(minutes=1))
                    rows.append((day + timedelta(later), activity, showing, max(since, showing.opens), closes))

        self.days = tuple(sorted({row[0] for row in rows}))
        self.mornings = [self.seconds(clock.at(day, MORNING)) for day in self.days]
        self.showings = [row[2] for row in rows]
        day_number, place = (
            {day: k for k, day in enumerate(self.days)},
            {r.name: k for k, r in enumerate(programme.rooms)},
        )
        self.nowhere = len(programme.rooms)
        self.day = np.array([day_number[row[0]] for row in rows], np.int64)
        self.activity = np.array([programme.index[row[1].id] for row in rows], np.int64)
        self.place = np.array([place.get(showing.room, self.nowhere) for showing in self.showings], np.int64)
        self.opens = np.array([self.seconds(row[3]) for row in rows], np.int64)
        self.closes = np.array([self.seconds(row[4]) for row in rows], np.int64)
        spans = self.closes - self.opens
        self.duration = np.minimum([round(s.duration.total_seconds()) for s in self.showings], spans).astype(np.int64)
        self.drop_in = np.array([showing.drop_in for showing in self.showings], bool)

        self.rows: dict[int, list[int]] = {}
        for row, position in enumerate(self.activity.tolist()):
            self.rows.setdefault(position, []).append(row)

        activities = programme.activities
        self.filler = np.array([activity.filler for activity in activities], bool)
        self.recorded = np.array([bool(activity.recorded) for activity in activities], bool)
        self.price = np.array([activity.price or 0 for activity in activities], float)
        self.min_age = np.array([activity.min_age or 0 for activity in activities], float)

    @cached_property
    def rows_of(self) -> dict[Showing, list[int]]:
        found: dict[Showing, list[int]] = {}
        for row, showing in enumerate(self.showings):
            found.setdefault(showing, []).append(row)
        return found

    def rows_at(self, position: int, start: datetime) -> list[int]:
        """The activity's rows that open at `start`, or else its drop-ins that are open then."""
        rows, moment = self.rows[position], self.seconds(start)
        exact = [row for row in rows if self.showings[row].opens == start]
        return exact or [row for row in rows if self.drop_in[row] and self.opens[row] <= moment < self.closes[row]]

    def seconds(self, instant: datetime) -> int:
        return round((instant - self.epoch).total_seconds())

    def _local(self, seconds: int) -> datetime:
        return self.programme.clock.local(self.epoch + timedelta(seconds=seconds))
