"""What a set of wishes leaves open: every stop that a plan could make, and the stops and breaks that it must."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from daywise.planning import messages
from daywise.planning.problem.splits import changeover
from daywise.planning.problem.timetable import Timetable
from daywise.programme import Appointment, Break, Wishes, find_room
from daywise.programme.lookup import find_cohort
from daywise.programme.messages import Message
from daywise.solver import BreakWindow, Ints

NO_ROW = -1  # the timetable row, and the activity, of a mandatory stop
FAR_OFF = 2**40  # seconds beyond any event, yet safe to add to
CUT_DIVISOR = 3  # at most a third comes off either end, so that a short talk is still worth going to


class Barred(IntEnum):
    """Why a showing is out of the question."""

    NO = 0
    HOURS = 1
    PRICE = 2
    AGE = 3
    LANGUAGE = 4
    DAY = 5
    TOO_OLD = 6
    TOTAL = 7
    CANCELLED = 8


class Stops(NamedTuple):
    """Columns of stops. A stop is one way to attend a showing: whole, or with its start or its end cut off.

    Attributes:
        row: In the timetable, or NO_ROW.
        earliest, latest: When it may start.
        duration: With the buffer that follows it.
        busy: What it takes from the day's budget.
        late, early: The seconds cut off its start and its end.
    """

    row: Ints
    place: Ints
    earliest: Ints
    latest: Ints
    duration: Ints
    day: Ints
    busy: Ints
    late: Ints
    early: Ints

    def take(self, chosen: Ints) -> "Stops":
        return Stops(*(column[chosen] for column in self))

    @staticmethod
    def joined(parts: "list[Stops]") -> "Stops":
        return Stops(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))


class MandatoryStop(NamedTuple):
    """A stop that every plan makes: an appointment in a room, or being in the day's start or end place."""

    name: Message
    place: int
    start: int
    end: int
    day: int
    appointment: Appointment | None = None


class RequiredBreak(NamedTuple):
    """Time to keep free, wherever the attendee is. To the solver, an appointment without a room is a break too."""

    name: Message
    window: BreakWindow
    day: int
    is_appointment: bool
    wish: Break | None = None

    @property
    def latest_end(self) -> int:
        return self.window.latest + self.window.length


class Candidates:
    """All that follows from the wishes alone, so that attendees with the same wishes can share it.

    Attributes:
        days: Those to plan.
        cohort: The one that the wishes name, as the programme spells it.
        day_start, day_end: By day, the attendee's hours, or else the whole day.
        leave_by: By day, when the last visit must end. Without stated hours, it may run into the next day.
        barred: By timetable row.
        grain: The greatest common divisor of all times.
    """

    def __init__(self, timetable: Timetable, wishes: Wishes) -> None:
        self.timetable = timetable
        self.wishes = wishes
        self.walks = timetable.walks(wishes.pace)
        self.buffer = 60 * wishes.buffer
        self.cohort = wishes.cohort and find_cohort(timetable.programme, wishes.cohort)
        for day in set(wishes.days).difference(timetable.days):
            timetable.programme.on(day)  # raises, naming the days that there are
        self.days = [number for number, day in enumerate(timetable.days) if day in wishes.days or not wishes.days]
        self.day_start, self.day_end, self.leave_by = self._hours()
        self.appointments = self._appointments()

        self.barred = self._barred()
        self.stops = self._stops()
        has_stop = np.isin(np.arange(len(self.barred)), self.stops.row)
        self.barred[(self.barred == Barred.NO) & ~has_stop] = Barred.HOURS
        self.mandatory_stops = self._mandatory_stops()
        self.breaks = self._breaks()
        self.grain = self._grain()

    def place(self, room: str) -> int:
        """The place of a room as someone typed it; "" is nowhere."""
        places = self.walks.place
        return places[room if room in places else find_room(self.timetable.programme, room)]

    def between(self, first: int, second: int) -> int:
        """The seconds that it takes to get from one row to another."""
        places = self.timetable.place
        return self.buffer + int(self.walks.seconds[places[first], places[second]])

    def _hours(self) -> tuple[Ints, Ints, Ints]:
        timetable = self.timetable
        stated = {hours.day: (hours.since, hours.until) for hours in self.wishes.hours}
        day_start = np.zeros(len(timetable.days), np.int64)
        day_end = np.zeros(len(timetable.days), np.int64)
        leave_by = np.full(len(timetable.days), FAR_OFF)
        for day in self.days:
            hours = stated.get(timetable.days[day], stated.get(None, ()))
            since, until = timetable.programme.clock.span(timetable.days[day], *hours)
            day_start[day] = timetable.seconds(since)
            day_end[day] = timetable.seconds(until)
            if hours:
                leave_by[day] = day_end[day]
        return day_start, day_end, leave_by

    def _appointments(self) -> tuple[Appointment, ...]:
        days = self.wishes.days
        clock = self.timetable.programme.clock
        due = (own for own in self.wishes.appointments if not days or clock.day_of(own.start) in days)
        return tuple(sorted(due, key=lambda appointment: appointment.start))

    def _barred(self) -> Ints:
        timetable = self.timetable
        wishes = self.wishes
        activities = timetable.programme.activities
        barred = np.zeros(len(activities), np.int64)
        if wishes.age is not None:
            barred[timetable.min_age > wishes.age] = Barred.AGE
            barred[timetable.max_age < wishes.age] = Barred.TOO_OLD
        if wishes.languages:
            barred[[not wishes.understands(activity.language) for activity in activities]] = Barred.LANGUAGE
        barred = barred[timetable.activity]
        if wishes.max_total is not None:
            barred[timetable.price > wishes.max_total] = Barred.TOTAL
        if wishes.max_price is not None:
            barred[timetable.price > wishes.max_price] = Barred.PRICE
        barred[timetable.cancelled] = Barred.CANCELLED
        return np.where(np.isin(timetable.day, self.days), barred, Barred.DAY)

    def _stops(self) -> Stops:
        cuts = set(product((0, self.wishes.arrive_late), (0, self.wishes.leave_early)))
        return Stops.joined([*(self._cut_stops(late, early) for late, early in sorted(cuts)), *self._split_stops()])

    def _cut_stops(self, minutes_late: int, minutes_early: int) -> Stops:
        """A stop for each showing that is open to the attendee, with up to these minutes cut off."""
        timetable = self.timetable
        max_minutes = np.where(timetable.drop_in, 0, timetable.duration // 60 // CUT_DIVISOR)
        late = 60 * np.minimum(minutes_late, max_minutes)
        early = 60 * np.minimum(minutes_early, max_minutes)
        # One that cannot be cut would only repeat the whole one.
        rows = np.flatnonzero(max_minutes > 0) if minutes_late or minutes_early else np.arange(len(late))
        return self._usable_stops(rows, late[rows], early[rows])

    def _split_stops(self) -> Iterator[Stops]:
        """The two halves of each split, as long as both showings are still there and still clash."""
        timetable = self.timetable
        listed = timetable.programme.showings
        for split in self.wishes.splits:
            if split.first in listed and split.second in listed:
                first, second = (timetable.rows_of[listed[id].showing][0] for id in (split.first, split.second))
                if times := changeover(timetable, first, second, self.between(first, second)):
                    late = np.array([0, times.arrive - timetable.opens[second]])
                    early = np.array([timetable.closes[first] - times.leave, 0])
                    yield self._usable_stops(np.array([first, second]), late, early)

    def _usable_stops(self, rows: Ints, late: Ints, early: Ints) -> Stops:
        timetable = self.timetable
        day = timetable.day[rows]
        length = timetable.duration[rows] - late - early
        stops = Stops(
            row=rows,
            place=timetable.place[rows],
            earliest=np.maximum(timetable.opens[rows] + late, self.day_start[day]),
            latest=np.minimum(timetable.closes[rows] - early, self.leave_by[day]) - length,
            duration=length + self.buffer,
            day=day,
            busy=timetable.duration[rows],
            late=late,
            early=early,
        )
        usable = (self.barred[rows] == Barred.NO) & (stops.earliest <= stops.latest)
        return stops.take(np.flatnonzero(usable))

    def _mandatory_stops(self) -> list[MandatoryStop]:
        wishes = self.wishes
        start_place = self.place(wishes.start)
        end_place = self.place(wishes.end)
        overnight_walk = int(self.walks.seconds[end_place, start_place])
        stops = []
        last_end = -FAR_OFF
        for day in self.days:
            if wishes.start:
                start = max(int(self.day_start[day]), last_end + overnight_walk)
                stops.append(MandatoryStop(messages.StartingIn(wishes.start), start_place, start, start, day))
            if wishes.end:
                last_end = int(self.day_end[day])
                stops.append(MandatoryStop(messages.EndingIn(wishes.end), end_place, last_end, last_end, day))
        for appointment in self.appointments:
            if appointment.room:
                name = messages.YourAppointment(appointment.title)
                start = self.timetable.seconds(appointment.start)
                end = self.timetable.seconds(appointment.end)
                day = self.timetable.day_at(start)
                stops.append(MandatoryStop(name, self.place(appointment.room), start, end, day, appointment))
        return stops

    def _breaks(self) -> list[RequiredBreak]:
        timetable = self.timetable
        breaks = []
        for day, wish in product(self.days, self.wishes.breaks):
            if timetable.days[day] in wish.except_days:
                continue
            since, until = map(
                timetable.seconds, timetable.programme.clock.span(timetable.days[day], wish.since, wish.until)
            )
            length = min(60 * wish.minutes, until - since)  # the clocks may skip an hour
            name = messages.name_of_break(wish)
            breaks.append(
                RequiredBreak(name, BreakWindow(since, until - length, length), day, is_appointment=False, wish=wish)
            )
        for appointment in self.appointments:
            if not appointment.room:
                start = timetable.seconds(appointment.start)
                window = BreakWindow(start, start, timetable.seconds(appointment.end) - start)
                title = messages.YourAppointment(appointment.title)
                breaks.append(RequiredBreak(title, window, timetable.day_at(start), is_appointment=True))
        return breaks

    def _grain(self) -> int:
        others = [self.walks.grain, *(time for required in self.breaks for time in required.window)]
        times = np.concatenate([self.stops.earliest, self.stops.latest, self.stops.duration, others])
        return max(int(np.gcd.reduce(times)), 1)
