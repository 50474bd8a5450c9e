"""What a person's day adds to the textbook problem: breaks that can be taken anywhere, and a budget per day."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.programme import DaywiseError
from daywise.solver.problem import Ints, Problem

NEVER = 2**60
MOST_STAGES = 300

Window = tuple[int, int, int]
"""A break's earliest start, latest start and length."""


class Breaks(NamedTuple):
    """Every order in which the breaks can be taken.

    A *stage* is a set of breaks that are over; a route goes from the first stage to the last. A *move* takes some
    breaks, or none, in one gap between two stops. However many it takes, three numbers sum it up.

    Attributes:
        ready, deadline: By stage, the earliest time to be in it, and the latest that leaves time for the other breaks.
        moves: The moves out of stage s are numbered from `moves[s]` up to `moves[s + 1]`; the first takes no break.
        target, length, finish, latest: By move, its next stage, total length, earliest finish and latest start.
        last, before: By move, the last break that it takes and the move that takes the others.
    """

    windows: Ints
    ready: Ints
    deadline: Ints
    moves: Ints
    target: Ints
    length: Ints
    finish: Ints
    latest: Ints
    last: Ints
    before: Ints


class Routine(NamedTuple):
    """Travel from one day into the next costs no score and no budget.

    Attributes:
        day, busy: By stop, its day and the ticks that it takes from that day's `budget`.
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

    @property
    def rationed(self) -> bool:
        return bool(self.budget.min() < NEVER // 2)


def no_routine(problem: Problem) -> Routine:
    breaks = order_breaks((), 0)
    assert breaks
    return Routine(
        breaks, np.zeros_like(problem.place), problem.duration, np.array([NEVER]), 0, 1, int(problem.travel.max())
    )


@lru_cache(256)
def order_breaks(windows: tuple[Window, ...], begin: int) -> Breaks | None:
    """None if the breaks cannot all be taken from `begin` on."""
    stages, ready = [frozenset(range(len(windows)))], [begin if windows else -NEVER]  # a stage's breaks still to come
    numbers, steps = {stages[0]: 0}, list[list[tuple[int, int]]]()
    for stage, left in enumerate(stages):
        steps.append([])
        urgent = sorted(left, key=lambda k: windows[k][1])[:2]
        for k in sorted(left):
            start = max(ready[stage], windows[k][0])
            end = start + windows[k][2]
            if start <= windows[k][1] and all(end <= windows[other][1] for other in urgent if other != k):
                target = numbers.setdefault(left - {k}, len(stages))
                if target == len(stages):
                    stages.append(left - {k})
                    ready.append(end)
                ready[target] = min(ready[target], end)
                steps[stage].append((k, target))
        if len(stages) > MOST_STAGES:
            raise DaywiseError("there are too many breaks, or too many whose windows overlap: ask for fewer")
    if stages[-1]:
        return None

    rows, edges, deadline = list[tuple[int, ...]](), [0], list[int]()
    for stage in range(len(stages)):
        rows += _moves(windows, steps, stage, len(rows))
        deadline.append(max((row[3] for row in rows[edges[-1] :] if row[0] == len(stages) - 1), default=-NEVER))
        edges.append(len(rows))
    columns = np.array(rows).T.copy()
    return Breaks(np.array(windows, int).reshape(-1, 3), np.array(ready), np.array(deadline), np.array(edges), *columns)


def _moves(
    windows: tuple[Window, ...], steps: list[list[tuple[int, int]]], origin: int, offset: int
) -> list[tuple[int, ...]]:
    rows: list[tuple[int, ...]] = [(origin, 0, -NEVER, NEVER, -1, -1)]
    found: dict[int, list[tuple[int, int]]] = {}
    for number, (stage, total, finish, latest, _, _) in enumerate(rows):
        for k, target in steps[stage]:
            opens, closes, length = windows[k]
            ends, starts = max(finish, opens) + length, min(latest, closes - total)
            rivals = found.setdefault(target, [])
            if finish <= closes and not any(e <= ends and s >= starts for e, s in rivals):
                rivals.append((ends, starts))
                rows.append((target, total + length, ends, starts, k, offset + number))
    return rows


def taken(breaks: Breaks, move: int, free: int) -> Iterator[tuple[int, int, int]]:
    """The number, start and end of each break of a move that begins at `free`."""
    order = []
    while breaks.last[move] >= 0:
        order.append(int(breaks.last[move]))
        move = breaks.before[move]
    for number in reversed(order):
        opens, _, length = breaks.windows[number].tolist()
        free = max(free, opens) + length
        yield number, free - length, free


@compiled
def arrival(free: int, walk: int, length: int, finish: int, latest: int) -> int:
    """When someone who is free at `free` has made both a move and a walk."""
    return max(finish, free + length + walk) if free <= latest else NEVER


@compiled
def follow(problem: Problem, breaks: Breaks, route: Ints) -> tuple[bool, Ints, Ints]:
    """Whether the route can be walked; if so, the earliest arrival at each stop, and the move in each gap.

    There is one more gap than there are stops: the last takes the breaks that remain.
    """
    count, stages = len(route), len(breaks.ready)
    arrives, made = np.full((count + 1, stages), NEVER), np.full((count + 1, stages), -1)
    came_from = np.zeros((count + 1, stages), np.int64)
    free, here = np.full(stages, NEVER), problem.origin
    free[0] = problem.begin
    for step in range(count + 1):
        there = problem.place[route[step]] if step < count else problem.destination
        walk = problem.travel[here, there]
        for stage in range(stages):
            if free[stage] == NEVER or (step == count and free[stage] + walk > problem.end):
                continue
            for move in range(breaks.moves[stage], breaks.moves[stage + 1]):
                time = arrival(free[stage], walk, breaks.length[move], breaks.finish[move], breaks.latest[move])
                target = breaks.target[move]
                if time < arrives[step, target]:
                    arrives[step, target], made[step, target], came_from[step, target] = time, move, stage
        if step < count:
            stop = route[step]
            for stage in range(stages):
                start = max(arrives[step, stage], problem.earliest[stop])
                free[stage] = start + problem.duration[stop] if start <= problem.latest[stop] else NEVER
        here = there

    arrivals, moves, stage = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int64), stages - 1
    for step in range(count, -1, -1):
        arrivals[step], moves[step] = arrives[step, stage], made[step, stage]
        stage = came_from[step, stage]
    return moves[count] >= 0, arrivals[:count], moves


def walks(problem: Problem, routine: Routine, route: Ints) -> Ints:
    """The ticks of travel into each stop that count: those within a day."""
    places = np.concatenate(([problem.origin], problem.place[route]))
    days = np.concatenate(([routine.first_day], routine.day[route]))
    return problem.travel[places[:-1], places[1:]] * (days[:-1] == days[1:]).astype(np.int64)
