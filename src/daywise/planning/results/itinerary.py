"""Gives a route its times: when each stop starts and ends, and where the breaks fall."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import FAR_OFF
from daywise.planning.problem.progress import PlacedBreak
from daywise.planning.problem.splits import ROUND_TIME
from daywise.planning.problem.timetable import NONE
from daywise.programme import Appointment, ScheduledBreak
from daywise.solver import Floats, Ints, Problem, SideConstraints, breaks_taken, counted_travel, time_route


class TimedStops(NamedTuple):
    """Columns of stops with their times. `free` is after the buffer; `walk` is the seconds from the place before."""

    stop: Ints
    start: Ints
    free: Ints
    walk: Ints

    def take(self, chosen: Ints) -> "TimedStops":
        return TimedStops(*(column[chosen] for column in self))


class Itinerary:
    """A route with its times. A *step* is a position on the route.

    Attributes:
        moves: By step, the solver's number for the breaks that are taken before it. One more follows the last step.
    """

    def __init__(self, builder: ProblemBuilder, problem: Problem, constraints: SideConstraints, route: Ints) -> None:
        self.builder = builder
        self.problem = problem
        self.constraints = constraints
        self.route = route
        timing = time_route(problem, constraints.breaks, route)
        self.moves = timing.moves
        stops = builder.stops
        self._starts = np.maximum(timing.arrivals, stops.earliest[route])
        self._frees = self._starts + stops.duration[route]
        if stops.late[route].any() or stops.early[route].any():
            self._give_back_cuts(timing.arrivals)
        drop_ins = np.flatnonzero(stops.earliest[route] < stops.latest[route])
        for step in reversed(drop_ins.tolist()):
            self._delay_drop_in(step)
        self.timed = TimedStops(route, self._starts, self._frees, counted_travel(problem, constraints, route))

    def breaks(self) -> Iterator[ScheduledBreak]:
        """Those of the past and those ahead, that the attendee has asked for."""
        timetable = self.builder.timetable
        progress = self.builder.progress
        orders = self.constraints.breaks
        if not self.builder.candidates.wishes.breaks:
            return
        placed = list(progress.past_breaks)
        frees = [self.problem.begin, *self._frees.tolist()]
        for step in np.flatnonzero(orders.last[self.moves] >= 0):
            for taken in breaks_taken(orders, self.moves[step], frees[step]):
                placed.append(PlacedBreak(progress.breaks[taken.number], taken.start))
        for one in placed:
            if wish := one.required.wish:
                day = timetable.days[one.required.day]
                yield ScheduledBreak(day, timetable.local(one.start), timetable.local(one.end), wish.name)

    def appointment_walks(self) -> dict[Appointment, int]:
        """The minutes to each appointment ahead that takes a walk."""
        walks = {}
        for step in np.flatnonzero(self.builder.mandatory[self.route] & (self.timed.walk > 0)):
            if appointment := self.builder.mandatory_stop(self.route[step]).appointment:
                walks[appointment] = ceil(self.timed.walk[step] / 60)
        return walks

    def attended(self, value: Floats) -> tuple[Ints, TimedStops]:
        """A stop for each visit, after its step. A sitting gives one for each of its talks that has some `value`."""
        builder = self.builder
        steps = np.arange(len(self.route))
        if not builder.timetable.has_sittings or not len(steps):
            return steps, self.timed
        counts = builder.open & ((value > 0) | (builder.wanted > 0) | (builder.kept > 0))
        stops = []
        for stop in self.route:
            talks = np.flatnonzero(counts & (builder.sitting == builder.sitting[stop]))
            stops.append(talks if builder.sitting[stop] != NONE and len(talks) else np.array([stop]))
        steps = steps.repeat([len(talks) for talks in stops])
        timed = self.timed.take(steps)
        is_first = np.diff(steps, prepend=-1) > 0
        return steps, timed._replace(stop=np.concatenate(stops), walk=timed.walk * is_first)

    def _give_back_cuts(self, arrivals: Ints) -> None:
        """The solver cuts the whole allowance off a showing or none of it. This cuts only what the route needs."""
        candidates = self.builder.candidates
        stops = self.builder.stops.take(self.route)
        reach = self.builder.progress.reach[stops.place]
        soonest = np.max([arrivals, candidates.day_start[stops.day], reach], axis=0)
        opens = stops.latest - stops.late
        self._starts = np.minimum(self._starts, np.maximum(soonest, opens))
        latest_frees = list(map(self._latest_free, range(len(self.route))))
        leave = np.minimum(latest_frees, candidates.leave_by[stops.day] + candidates.buffer)
        self._frees = np.clip(leave, self._frees, self._frees + stops.early)

    def _delay_drop_in(self, step: int) -> None:
        """Moves it from as early as possible to a time that a person would choose, where there is slack."""
        stops = self.builder.stops
        stop = self.route[step]
        start = self._starts[step]
        slack = min(stops.latest[stop] - start, self._latest_free(step) - self._frees[step])
        morning = self.builder.timetable.mornings[stops.day[stop]]
        delay = min(morning - start, slack) if start < morning else -start % ROUND_TIME
        if 0 < delay <= slack:
            self._starts[step] += delay
            self._frees[step] += delay

    def _latest_free(self, step: int) -> int:
        """The latest time to leave a stop that keeps the next one's start, and the breaks between."""
        orders = self.constraints.breaks
        move = self.moves[step + 1]
        set_off = FAR_OFF
        if step + 1 < len(self.route):
            here, there = self.problem.place[self.route[step : step + 2]]
            set_off = self._starts[step + 1] - self.problem.travel[here, there]
        return int(min(set_off - orders.length[move], orders.latest[move]))
