"""What the textbook problem lacks: breaks, daily budgets of busy time, and quotas. And a route's times under them."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.solver.breaks import Breaks, order_breaks
from daywise.solver.problem import NEVER, Ints, Problem
from daywise.solver.quotas import Quotas, with_enablers

UNLIMITED = NEVER // 2  # a budget from here up is none: it is NEVER, less whatever has been spent of it


class SideConstraints(NamedTuple):
    """A route's breaks, daily budgets and quotas. Travel from one day into the next costs no score and no budget.

    Attributes:
        day: By stop, its day.
        busy: By stop, the ticks that it takes from its day's budget.
        budget: By day, the most ticks of travel and of `busy`; `NEVER` for no limit.
        first_day: The day on which the route leaves its origin.
        grain: A divisor of most times; finer steps gain nothing.
        farthest: The longest travel between any two places.
    """

    breaks: Breaks
    day: Ints
    busy: Ints
    budget: Ints
    first_day: int
    grain: int
    farthest: int
    quotas: Quotas

    @property
    def has_budget(self) -> bool:
        return bool(self.budget.min() < UNLIMITED)


class Timing(NamedTuple):
    """A route's earliest schedule. The arrays mean nothing unless it is `feasible`.

    Attributes:
        arrivals: By position in the route, the earliest arrival.
        moves: By gap, the move that takes its breaks. The last gap follows the last stop, and takes those that remain.
    """

    feasible: bool
    arrivals: Ints
    moves: Ints


def unconstrained(problem: Problem) -> SideConstraints:
    """One day, without breaks, a budget or quotas."""
    no_breaks = order_breaks((), 0)
    assert no_breaks is not None
    return SideConstraints(
        breaks=no_breaks,
        day=np.zeros_like(problem.place),
        busy=problem.duration,
        budget=np.array([NEVER]),
        first_day=0,
        grain=1,
        farthest=int(problem.travel.max()),
        quotas=Quotas.of((), len(problem.place)),
    )


def candidate_stops(problem: Problem, constraints: SideConstraints) -> Ints:
    """Leaves out the stops that have an empty window, and those that neither score nor are needed."""
    wanted = (problem.score > 0) | problem.required[problem.group]
    if constraints.quotas.have_dependence():
        wanted = with_enablers(constraints.quotas, wanted)
    return (wanted & (problem.earliest <= problem.latest)).nonzero()[0]


@compiled
def arrival_time(free: int, travel: int, length: int, finish: int, latest: int) -> int:
    """When a route that is free at `free` has both travelled and made a move of `Breaks`; `NEVER` if it is too late."""
    return max(finish, free + length + travel) if free <= latest else NEVER


@compiled
def time_route(problem: Problem, breaks: Breaks, route: Ints) -> Timing:
    """Places the breaks so that the route is as early as it can be, by dynamic programming over gaps and stages."""
    count = len(route)
    stages = len(breaks.ready)
    # By gap and by the stage at its end: the earliest arrival, the move that gives it, and the stage before.
    earliest = np.full((count + 1, stages), NEVER)
    best_move = np.full((count + 1, stages), -1)
    came_from = np.zeros((count + 1, stages), np.int64)
    free = np.full(stages, NEVER)
    free[0] = problem.begin
    here = problem.origin
    for gap in range(count + 1):
        there = problem.place[route[gap]] if gap < count else problem.destination
        travel = problem.travel[here, there]
        for stage in range(stages):
            too_late = free[stage] == NEVER or free[stage] > breaks.deadline[stage]
            if too_late or (gap == count and free[stage] + travel > problem.end):
                continue
            for move in range(breaks.moves[stage], breaks.moves[stage + 1]):
                time = arrival_time(free[stage], travel, breaks.length[move], breaks.finish[move], breaks.latest[move])
                target = breaks.target[move]
                if time < earliest[gap, target]:
                    earliest[gap, target] = time
                    best_move[gap, target] = move
                    came_from[gap, target] = stage
        if gap < count:
            stop = route[gap]
            for stage in range(stages):
                start = max(earliest[gap, stage], problem.earliest[stop])
                free[stage] = start + problem.duration[stop] if start <= problem.latest[stop] else NEVER
        here = there

    arrivals = np.zeros(count + 1, np.int64)
    moves = np.zeros(count + 1, np.int64)
    stage = stages - 1
    for gap in range(count, -1, -1):
        arrivals[gap] = earliest[gap, stage]
        moves[gap] = best_move[gap, stage]
        stage = came_from[gap, stage]
    return Timing(feasible=moves[count] >= 0, arrivals=arrivals[:count], moves=moves)


@compiled
def counted_travel(problem: Problem, constraints: SideConstraints, route: Ints) -> Ints:
    """By position in the route, the ticks of travel into it that cost score and budget: those within a day."""
    ticks = np.zeros(len(route), np.int64)
    here = problem.origin
    today = constraints.first_day
    for position, stop in enumerate(route):
        if constraints.day[stop] == today:
            ticks[position] = problem.travel[here, problem.place[stop]]
        here = problem.place[stop]
        today = constraints.day[stop]
    return ticks


@compiled
def route_value(problem: Problem, constraints: SideConstraints, route: Ints) -> float:
    """The route's scores, less the cost of its travel."""
    last_place = problem.place[route[-1]] if len(route) else problem.origin
    score = 0.0
    travel = int(problem.travel[last_place, problem.destination])
    for position, ticks in enumerate(counted_travel(problem, constraints, route)):
        score += problem.score[route[position]]
        travel += ticks
    return score - problem.travel_cost * travel
