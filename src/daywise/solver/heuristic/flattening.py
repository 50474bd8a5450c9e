"""Restates breaks as mandatory stops, for the heuristics, which know only stops."""

from typing import NamedTuple

import numpy as np

from daywise.solver.breaks import Breaks, breaks_taken
from daywise.solver.problem import Floats, Ints, Problem
from daywise.solver.side_constraints import time_route


class FlatProblem(NamedTuple):
    """A problem with a stop for each break, and a route with its breaks put in.

    Attributes:
        first_break: The number of the first break's stop. The original stops keep their numbers, below it.
        pinned_places: By stop, its place if each break stays where the route takes it.
    """

    problem: Problem
    route: Ints
    first_break: int
    pinned_places: Ints

    def without_breaks(self, route: Ints) -> Ints:
        return route[route < self.first_break]


def flatten(problem: Problem, breaks: Breaks, route: Ints) -> FlatProblem:
    """Puts the breaks at a new place: it takes no time to reach, and is as far from the next stop as any place is.

    Every route of the result is thus feasible in the original, though `route` itself may have become too slow.
    """
    first_break = len(problem.score)
    if not len(breaks.windows):
        return FlatProblem(problem, route, first_break, problem.place)
    flat = _with_break_stops(problem, breaks)

    timing = time_route(problem, breaks, route)
    ends = np.maximum(timing.arrivals, problem.earliest[route]) + problem.duration[route]
    frees = [problem.begin, *ends.tolist()]
    places = [problem.origin, *problem.place[route].tolist(), problem.destination]
    pinned_places = flat.place.copy()
    flat_route = []
    for gap, move in enumerate(timing.moves.tolist()):
        for taken in breaks_taken(breaks, move, frees[gap]):
            stop = first_break + taken.number
            flat_route.append(stop)
            here = places[gap]
            there = places[gap + 1]
            travel = problem.travel[here, there]
            travels_first = taken.start - frees[gap] >= travel  # while its window is shut
            if gap == len(route) and not travel:  # a route may end nowhere, and that place would be a short cut
                travels_first = False
            pinned_places[stop] = there if travels_first else here
        if gap < len(route):
            flat_route.append(route[gap])
    return FlatProblem(flat, np.array(flat_route), first_break, pinned_places)


def pin_breaks(flat: FlatProblem) -> FlatProblem:
    """Holds each break to the place where the route takes it, so that it adds no travel."""
    return flat._replace(problem=flat.problem._replace(place=flat.pinned_places))


def flatten_transitions(transitions: Floats, flat: FlatProblem) -> Floats:
    """Adds the breaks to ILS_TP's matrix. Nothing leads to a break, and what follows one counts as a first visit."""
    count = len(flat.problem.score) - flat.first_break
    with_rows = np.pad(transitions, ((0, count), (0, 0)), "edge")
    return np.pad(with_rows, ((0, 0), (0, count)))


def _with_break_stops(problem: Problem, breaks: Breaks) -> Problem:
    count = len(breaks.windows)
    windows = [breaks.window(number) for number in range(count)]
    new_place = len(problem.travel)
    travel = np.pad(problem.travel, (0, 1))
    travel[new_place, :new_place] = problem.travel.max(0)
    return problem._replace(
        score=np.append(problem.score, np.zeros(count)),
        place=np.append(problem.place, np.full(count, new_place)),
        earliest=np.append(problem.earliest, [window.earliest for window in windows]),
        latest=np.append(problem.latest, [window.latest for window in windows]),
        duration=np.append(problem.duration, [window.length for window in windows]),
        group=np.append(problem.group, len(problem.required) + np.arange(count)),
        required=np.append(problem.required, np.ones(count, bool)),
        travel=travel,
    )
