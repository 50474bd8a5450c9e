"""What a set of wishes leaves open: every stop that a plan could make, and the breaks that it must take."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from daywise.planning.timetable import Timetable
from daywise.programme import Wishes, find_room
from daywise.solver.problem import Ints
from daywise.solver.side_constraints import Window


class Barred(IntEnum):
    """Why a showing is out of the question."""

    NO = 0
    HOURS = 1
    PRICE = 2
    AGE = 3
    LANGUAGE = 4
    DAY = 5


class Stops(NamedTuple):
    """Columns of stops. `row` is in the timetable, or -1 for a duty; `late` and `early` are seconds cut off."""

    row: Ints
    place: Ints
    earliest: Ints
    latest: Ints
    duration: Ints
    day: Ints
    busy: Ints
    late: Ints
    early: Ints


class Duty(NamedTuple):
    """A stop that every plan makes: an appointment, or being in the day's start or end place."""

    name: str
    place: int
    start: int
    end: int
    day: int


class Pause(NamedTuple):
    """A break, or an appointment that can be kept anywhere."""

    name: str
    window: Window
    day: int
    is_break: bool


class Options:
    """Each stop's duration includes the buffer that follows it. Days are numbered as in the timetable."""

    def __init__(self, timetable: Timetable, wishes: Wishes) -> None:
        programme = timetable.programme
        self.timetable, self.wishes, self.walks = timetable, wishes, timetable.walks(wishes.pace)
        for day in set(wishes.days).difference(timetable.days):
            programme.on(day)
        self.days = [k for k, day in enumerate(timetable.days) if day in wishes.days or not wishes.days]
        hours = {entry.day: (entry.since, entry.until) for entry in wishes.hours}
        self.spans = np.zeros((len(timetable.days), 2), np.int64)
        limited = np.zeros(len(timetable.days), bool)
        for k in self.days:
            stated = hours.get(timetable.days[k], hours.get(None, ()))
            self.spans[k] = [*map(timetable.seconds, programme.clock.span(timetable.days[k], *stated))]
            limited[k] = bool(stated)
        self.appointments = tuple(
            sorted(
                (a for a in wishes.appointments if not wishes.days or programme.clock.day_of(a.start) in wishes.days),
                key=lambda appointment: appointment.start,
            )
        )
        self.barred = self._barred()
        self.limits = np.column_stack([self.spans[:, 0], np.where(limited, self.spans[:, 1], 2**40)])
        self.stops = self._stops(*self.limits.T)
        self.barred[(self.barred == Barred.NO) & ~np.isin(np.arange(len(self.barred)), self.stops.row)] = Barred.HOURS
        self.duties, self.pauses = self._duties(), self._pauses()
        others = [self.walks.grain, *(time for pause in self.pauses for time in pause.window)]
        self.grain = max(int(np.gcd.reduce(np.append(self.stops[2:5], others))), 1)

    def place(self, room: str) -> int:
        return self.walks.place[room and find_room(self.timetable.programme, room)]

    def day_at(self, seconds: int) -> int:
        """The number of the day that is under way, or else of the last one before."""
        day = self.timetable.programme.clock.day_of(self.timetable.local(seconds))
        return max(sum(other <= day for other in self.timetable.days) - 1, 0)

    def _barred(self) -> Ints:
        timetable, wishes = self.timetable, self.wishes
        barred = np.zeros(len(timetable.price), np.int64)
        if wishes.max_price is not None:
            barred[timetable.price > wishes.max_price] = Barred.PRICE
        if wishes.age is not None:
            barred[timetable.min_age > wishes.age] = Barred.AGE
        if wishes.languages:
            barred[[not wishes.understands(a.language) for a in timetable.programme.activities]] = Barred.LANGUAGE
        return np.where(np.isin(timetable.day, self.days), barred[timetable.activity], Barred.DAY)

    def _stops(self, since: Ints, until: Ints) -> Stops:
        timetable, wishes, parts = self.timetable, self.wishes, []
        for late, early in sorted({(a, b) for a in (0, wishes.arrive_late) for b in (0, wishes.leave_early)}):
            # At most a third comes off either end, so that a short talk is still worth going to.
            most = np.where(timetable.drop_in, 0, timetable.duration // 180)
            head, tail = 60 * np.minimum(late, most), 60 * np.minimum(early, most)
            duration = timetable.duration - head - tail
            earliest = np.maximum(timetable.opens + head, since[timetable.day])
            latest = np.minimum(timetable.closes - tail, until[timetable.day]) - duration
            usable = (self.barred == Barred.NO) & (earliest <= latest) & ((most > 0) | (late + early == 0))
            held = duration + 60 * wishes.buffer
            columns = (timetable.place, earliest, latest, held, timetable.day, timetable.duration, head, tail)
            parts.append(np.array([np.arange(len(usable)), *columns])[:, usable])
        return Stops(*np.ascontiguousarray(np.hstack(parts)))

    def _duties(self) -> list[Duty]:
        wishes, duties, home = self.wishes, [], -(2**40)
        start, end = self.place(wishes.start), self.place(wishes.end)
        for k in self.days:
            since, until = self.spans[k].tolist()
            since = max(since, home + int(self.walks.seconds[end, start]))
            if wishes.start:
                duties.append(Duty(f"starting in {wishes.start}", start, since, since, k))
            if wishes.end:
                duties.append(Duty(f"ending in {wishes.end}", end, until, until, k))
                home = until
        for appointment in self.appointments:
            since, until = map(self.timetable.seconds, (appointment.start, appointment.end))
            if appointment.room:
                name = f"your appointment {appointment.title!r}"
                duties.append(Duty(name, self.place(appointment.room), since, until, self.day_at(since)))
        return duties

    def _pauses(self) -> list[Pause]:
        timetable, pauses = self.timetable, []
        for k in self.days:
            for rest in self.wishes.breaks:
                since, until = timetable.programme.clock.span(timetable.days[k], rest.since, rest.until)
                length = min(60 * rest.minutes, round((until - since).total_seconds()))  # the clocks may skip an hour
                window = (timetable.seconds(since), timetable.seconds(until) - length, length)
                pauses.append(Pause(f"your break {rest}", window, k, True))
        for appointment in self.appointments:
            opens, closes = map(timetable.seconds, (appointment.start, appointment.end))
            if not appointment.room:
                name = f"your appointment {appointment.title!r}"
                pauses.append(Pause(name, (opens, opens, closes - opens), self.day_at(opens), False))
        return pauses
