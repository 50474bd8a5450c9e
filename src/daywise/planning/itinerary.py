"""Turns a route of stops into visits and breaks with their times, and finds each visit's fallback."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from daywise.compiling import compiled
from daywise.planning.builder import Draft
from daywise.programme import Rest, Visit
from daywise.solver.problem import Floats, Ints, Problem
from daywise.solver.side_constraints import Routine, arrival, follow, taken, walks

ROUND_TIME = 300
Reasons = Callable[[Sequence[int]], list[str]]
"""Says why, for the activities at these positions."""


class Itinerary:
    """`starts` and `frees` are each stop's times, with no more cut off a showing than the route needs."""

    def __init__(self, draft: Draft, problem: Problem, routine: Routine, route: Ints) -> None:
        self.draft, self.problem, self.routine, self.route = draft, problem, routine, route
        stops, breaks = draft.stops, routine.breaks
        _, arrivals, self.moves = follow(problem, breaks, route)
        planned = np.maximum(arrivals, stops.earliest[route])
        self.starts, self.frees = planned, planned + stops.duration[route]
        self.walks = walks(problem, routine, route)
        if stops.late[route].any() or stops.early[route].any():
            since, until = draft.options.limits[stops.day[route]].T
            soonest = np.max([arrivals, since, draft.progress.reach[stops.place[route]]], 0)
            self.starts = np.minimum(planned, np.maximum(soonest, stops.latest[route] - stops.late[route]))
            leave = np.minimum(self._latest_frees(), until + 60 * draft.options.wishes.buffer)
            self.frees = np.clip(leave, self.frees, self.frees + stops.early[route])

        for step in np.flatnonzero(stops.earliest[route] < stops.latest[route])[::-1].tolist():
            self._settle(step)

    def _settle(self, step: int) -> None:
        """Moves a drop-in from as early as possible to a time that a person would choose, where there is slack."""
        stop, stops, start = self.route[step], self.draft.stops, self.starts[step]
        slack = min(stops.latest[stop] - start, self._latest_frees()[step] - self.frees[step])
        morning = self.draft.timetable.mornings[stops.day[stop]]
        delay = min(morning - start, slack) if start < morning else -start % ROUND_TIME
        if 0 < delay <= slack:
            self.starts[step] += delay
            self.frees[step] += delay

    def _latest_frees(self) -> Ints:
        """The latest time to leave each stop that keeps the next one's start, and the breaks between."""
        places, breaks = self.problem.place[self.route], self.routine.breaks
        onward = np.append(self.starts[1:] - self.problem.travel[places[:-1], places[1:]], 2**50)
        return np.minimum(onward - breaks.length[self.moves[1:]], breaks.latest[self.moves[1:]])

    def visits(self, scores: Floats, merit: Floats | None, reasons: Reasons | None) -> list[Visit]:
        """The past visits and those ahead. With `merit`, by stop, each gets the fallback that has the most of it.

        `scores` are by activity.
        """
        timetable, past, count = self.draft.timetable, self.draft.progress.past, len(self.route)
        stops, starts, frees, walked, spare = self.route, self.starts, self.frees, self.walks, list[int]()
        if merit is not None:
            found = _fallbacks(self.problem, self.routine, self.route, self.moves, self.starts, self.frees, merit)
            spare = np.flatnonzero(found[0] >= 0).tolist()
            stop, start, walk = found[:, spare]
            stops, starts, walked = np.append(stops, stop), np.append(starts, start), np.append(walked, walk)
            frees = np.append(frees, start + self.problem.duration[stop])

        rows, ends = self.draft.stops.row[stops], frees - 60 * self.draft.options.wishes.buffer
        fixed, positions = ~timetable.drop_in[rows], timetable.activity[rows]
        seconds = np.array([walked, fixed * (starts - timetable.opens[rows]), fixed * (timetable.closes[rows] - ends)])
        columns = np.array([rows, positions, timetable.day[rows], starts, ends, *-(-seconds // 60)]).T.tolist()
        behind = [timetable.programme.index[visit.activity.id] for visit in past]
        asked = list({*behind, *positions[rows >= 0].tolist()}) if reasons else []
        why = dict(zip(asked, reasons(asked) if reasons else (), strict=True))
        activities, worth = timetable.programme.activities, scores[positions].tolist()

        def visit(number: int, fallback: Visit | None = None) -> Visit:
            row, k, day, start, end, walk, late, early = columns[number]
            times = timetable.days[day], timetable.local(start), timetable.local(end)
            return Visit(
                activities[k],
                timetable.showings[row],
                *times,
                worth[number],
                walk,
                late,
                early,
                why.get(k, ""),
                fallback,
            )

        others = {step: visit(number) for number, step in enumerate(spare, count)}
        past = [replace(old, reason=why.get(k, old.reason)) for old, k in zip(past, behind, strict=True)]
        return past + [visit(step, others.get(step)) for step in range(count) if columns[step][0] >= 0]

    def rests(self) -> Iterator[Rest]:
        timetable, progress = self.draft.timetable, self.draft.progress
        found, frees = list(progress.rested), [self.problem.begin, *self.frees.tolist()]
        for gap in np.flatnonzero(self.routine.breaks.last[self.moves] >= 0):
            for number, start, end in taken(self.routine.breaks, self.moves[gap], frees[gap]):
                if progress.pauses[number].is_break:
                    found.append((progress.pauses[number].day, start, end))
        for day, start, end in found:
            yield Rest(timetable.days[day], timetable.local(start), timetable.local(end))


@compiled
def _fallbacks(
    problem: Problem, routine: Routine, route: Ints, moves: Ints, starts: Ints, frees: Ints, merit: Floats
) -> Ints:
    """For each step: the best unused stop at about its time that fits between its neighbours (or -1), its start, and
    the walk to it."""
    breaks, travel, count = routine.breaks, problem.travel, len(route)
    found, used = np.full((3, count), -1), np.zeros(len(problem.required), np.bool_)
    spare, here, today = routine.budget.copy(), problem.origin, routine.first_day
    for stop in route:
        used[problem.group[stop]] = True
        spare[routine.day[stop]] -= routine.busy[stop] + travel[here, problem.place[stop]] * (
            routine.day[stop] == today
        )
        here, today = problem.place[stop], routine.day[stop]

    here, today, free, stage = problem.origin, routine.first_day, problem.begin, 0
    for step in range(count):
        own, last = route[step], step + 1 == count
        day, goal = routine.day[own], breaks.target[moves[step + 1]]
        there, due = (problem.destination, 2**50) if last else (problem.place[route[step + 1]], starts[step + 1])
        counts_in, counts_out = today == day, not last and routine.day[route[step + 1]] == day
        allowed = spare[day] + routine.busy[own]
        allowed += travel[here, problem.place[own]] * counts_in + travel[problem.place[own], there] * counts_out
        best = -np.inf
        for stop in range(len(merit)):
            soonest = max(problem.earliest[stop], starts[step] - problem.duration[stop] // 2)
            if soonest >= frees[step] or problem.latest[stop] + problem.duration[stop] <= starts[step]:
                continue
            if merit[stop] <= 0 or used[problem.group[stop]] or routine.day[stop] != day:
                continue
            walk_in, walk_out = travel[here, problem.place[stop]], travel[problem.place[stop], there]
            walked = walk_in * counts_in + walk_out * counts_out
            value = merit[stop] - problem.travel_cost * walked
            if value <= best or walked + routine.busy[stop] > allowed:
                continue
            for move in range(breaks.moves[stage], breaks.moves[stage + 1]):
                start = arrival(free, walk_in, breaks.length[move], breaks.finish[move], breaks.latest[move])
                start, middle = (
                    max(start, min(soonest, problem.latest[stop]), problem.earliest[stop]),
                    breaks.target[move],
                )
                for out in range(breaks.moves[middle], breaks.moves[middle + 1]):
                    end = start + problem.duration[stop]
                    onward = arrival(end, walk_out, breaks.length[out], breaks.finish[out], breaks.latest[out])
                    if start <= problem.latest[stop] and breaks.target[out] == goal and onward <= due:
                        best, found[0, step], found[1, step], found[2, step] = value, stop, start, walk_in * counts_in
        here, today, free, stage = problem.place[own], day, frees[step], breaks.target[moves[step]]
    return found
