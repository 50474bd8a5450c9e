"""The papers' solvers: the iterated local search of Vansteenwegen et al. (2009), and ILS_TP, which adds transitions."""

import time

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled
from daywise.planning.problem import Effort, Floats, Ints, Problem
from daywise.planning.search import Interrupted
from daywise.planning.slack import (
    Route,
    Stops,
    cut,
    fits,
    insert,
    measure,
    new_route,
    prepare,
    start_after,
    time_backward,
    time_forward,
    walk,
)

PATIENCE = 150  # shakes without a better route, as published


def ils(problem: Problem, effort: Effort, start: Ints, transitions: Floats | None = None) -> Ints:
    """Inserts stops until none fits, shakes some out, and repeats. Nothing is random, so the seed has no effect.

    It ends when the published patience, times `effort.work`, runs out, or earlier at `effort.seconds`.

    Args:
        start: A feasible route that holds every required group. The result does too, and is never worse.
        transitions: For ILS_TP, the probability of each stop after each other; the last row is for a first visit.
    """
    stops = prepare(problem)
    route, size = new_route(stops, start)
    best, record = start, measure(stops, route, size)[0]
    chances = np.empty((0, 0)) if transitions is None else np.ascontiguousarray(transitions, np.float64)
    taken = np.zeros(len(problem.required) + 2, np.bool_)
    first, count, stale, ends = 1, 1, 0, None
    try:
        while stale < PATIENCE * effort.work and (ends is None or time.perf_counter() < ends):
            size = _insert_all(stops, route, size, chances, taken)
            if effort.seconds and ends is None:  # only now, so that compiling is not counted
                ends = time.perf_counter() + effort.seconds
            value = measure(stops, route, size)[0] if size else -np.inf
            if value > record:
                best, record, count, stale = stops.number[route.stop[1 : size - 1]], value, 1, 0
            else:
                stale += 1
            if not size:
                route, size = new_route(stops, best)
            visits = max(size - 2, 1)
            size = _shake(stops, route, size, first, count)
            first, count = (first + count) % visits, count + 1
            if count >= max(len(stops.number) // 3, 3):
                count = 1
    except KeyboardInterrupt:
        raise Interrupted(best) from None
    return best


def _shake(stops: Stops, route: Route, size: int, first: int, count: int) -> int:
    """Removes `count` visits in a row, going on from the route's start if need be. Required ones stay."""
    visits = route.stop[1 : size - 1]
    if not len(visits):
        return size
    shaken = (np.arange(1, size - 1) - first) % len(visits) < count
    kept = np.append(visits[~shaken | stops.required[visits]], route.stop[size - 1])
    route.stop[1 : len(kept) + 1] = kept
    return len(kept) + 1


@compiled
def _insert_all(stops: Stops, route: Route, size: int, chances: Floats, taken: NDArray[np.bool_]) -> int:
    """Inserts the stop with the highest ratio until none fits. Returns the size, or 0 if the route cannot be kept."""
    # Where travel is not metric, the shake may have taken a short cut away.
    late = time_forward(stops, route, 1, size)
    while late < size:
        while late and (late == size - 1 or stops.required[route.stop[late]]):
            late -= 1
        if not late:
            return 0
        size = cut(route, size, late, 1)
        late = time_forward(stops, route, late, size)
    time_backward(stops, route, size - 1, size)
    taken[:] = False
    for position in range(size):
        taken[stops.group[route.stop[position]]] = True
    while True:
        top, chosen, place = (-1.0, 0.0), -1, 0
        for stop in range(len(stops.number)):
            if not taken[stops.group[stop]]:
                ratio, position = _best_insertion(stops, route, size, stop, chances)
                if position >= 0 and ratio > top:
                    top, chosen, place = ratio, stop, position
        if chosen < 0:
            return size
        size = insert(stops, route, size, place, chosen)
        taken[stops.group[chosen]] = True


@compiled
def _best_insertion(
    stops: Stops, route: Route, size: int, stop: int, chances: Floats
) -> tuple[tuple[float, float], int]:
    """The stop's highest ratio, and the position to follow for it, or -1.

    The ratio is score² / shift for ILS, and score × transition probability / shift for ILS_TP. It comes with score /
    shift, which breaks ties, such as those between transitions that were never seen.
    """
    top, place = (-1.0, 0.0), -1
    for position in range(size - 1):
        if route.leave[position] > stops.latest[stop]:
            break
        if route.deadline[position + 1] < stops.earliest[stop] or not fits(stops, route, position, stop):
            continue
        before, after = route.stop[position], route.stop[position + 1]
        onward = walk(stops, stop, after) - walk(stops, before, after)
        gain = stops.score[stop] - stops.travel_cost * (walk(stops, before, stop) + onward)
        shift = start_after(stops, route, position, stop) - route.leave[position] + stops.duration[stop] + onward
        weight = chances[stops.number[before] if position else -1, stops.number[stop]] if len(chances) else gain
        rate = gain / max(shift, 0.5)
        if gain > 0 and (rate * weight, rate) > top:
            top, place = (rate * weight, rate), position
    return top, place
