"""The papers' solvers: the iterated local search of Vansteenwegen et al. (2009), and ILS_TP, which adds transitions."""

import math
import time

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled, inner
from daywise.programme import DaywiseError
from daywise.solver.problem import Effort, Floats, Ints, Problem
from daywise.solver.time_windows import (
    Interrupted,
    Route,
    Short,
    Stops,
    copy,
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
ROUNDING = 1e-13  # the same scores, summed in another order, are no improvement
SLICE = 3_000_000  # shakes times the square of the stops, between two looks at the clock and at Ctrl-C
# Where the search stands between slices. `first` and `count` are the paper's S and R.
_COUNTS = ("size", "first", "count", "stale", "best_size", "fresh_size")
_STATE = np.dtype([*((name, np.int64) for name in _COUNTS), ("record", np.float64)])


def ils(problem: Problem, effort: Effort, start: Ints, transitions: Floats | None = None) -> Ints:
    """Inserts stops until none fits, shakes some out, and repeats. Nothing is random, so the seed has no effect.

    It ends when the published patience, times `effort.work`, runs out, or earlier at `effort.seconds`.

    Args:
        start: A feasible route that holds every required group. The result does too, and is never worse.
        transitions: For ILS_TP, the probability of each stop after each other; the last row is for a first visit.
    """
    count = len(problem.score)
    if transitions is not None and transitions.shape != (count + 1, count):
        raise DaywiseError(f"transitions must have shape {(count + 1, count)}, not {transitions.shape}")
    chances = np.empty((0, 0)) if transitions is None else np.ascontiguousarray(transitions, np.float64)
    stops = prepare(problem, start)
    route, size = new_route(stops, start)
    best, fresh, taken = route.stop.copy(), route.stop.copy(), np.zeros(len(problem.required) + 2, np.bool_)
    states = np.array([(size, 1, 1, 0, size, 0, measure(stops, route, size)[0])], _STATE)
    state, patience = states[0], math.ceil(PATIENCE * effort.work)
    try:
        _iterate(stops, route, best, fresh, states, chances, taken, 1)
        ends = time.perf_counter() + (effort.seconds or np.inf)  # only now, so that compiling is not counted
        while state["stale"] < patience and time.perf_counter() < ends:
            shakes = min(SLICE // len(best) ** 2 + 1, patience - int(state["stale"]))
            _iterate(stops, route, best, fresh, states, chances, taken, shakes)
    except KeyboardInterrupt:
        raise Interrupted(stops.number[best[1 : state["best_size"] - 1]]) from None
    return stops.number[best[1 : state["best_size"] - 1]]


@compiled
def _iterate(
    stops: Stops,
    route: Route,
    best: Short,
    fresh: Short,
    states: NDArray[np.void],
    chances: Floats,
    taken: NDArray[np.bool_],
    shakes: int,
) -> None:
    """Many shakes leave nothing, so `fresh` remembers what the empty route grows into."""
    state = states[0]
    for _ in range(shakes):
        size = _retime(stops, route, state["size"])
        if not size:
            copy(best, route.stop, state["best_size"])
            size = _retime(stops, route, state["best_size"])
        if size > 2:
            size = _insert_all(stops, route, size, chances, taken)
        elif state["fresh_size"]:
            size = state["fresh_size"]
            copy(fresh, route.stop, size)
        else:
            size = state["fresh_size"] = _insert_all(stops, route, size, chances, taken)
            copy(route.stop, fresh, size)
        value = measure(stops, route, size)[0]
        state["stale"] += 1
        if value - ROUNDING * abs(value) > state["record"]:
            copy(route.stop, best, size)
            state["best_size"], state["record"], state["count"], state["stale"] = size, value, 1, 0
        state["size"] = _shake(stops, route, size, state["first"], state["count"])
        state["first"] += state["count"]
        state["count"] += 1
        if state["first"] >= state["size"] - 2:
            state["first"] -= state["size"] - 2
        if state["count"] >= max(len(stops.number) // 3, 3):
            state["count"] = 1


@inner
def _shake(stops: Stops, route: Route, size: int, first: int, count: int) -> int:
    """Removes `count` visits in a row, going on from the route's start if need be. Required ones stay."""
    visits = size - 2
    for position in range(visits, 0, -1):
        if (position - first) % visits < count and not stops.required[route.stop[position]]:
            size = cut(route, size, position, 1)
    return size


@inner
def _retime(stops: Stops, route: Route, size: int) -> int:
    """Returns the size, or 0 if the route cannot be kept: unless travel is metric, a shake can remove a short cut."""
    late = time_forward(stops, route, 1, size)
    while late < size:
        while late and (late == size - 1 or stops.required[route.stop[late]]):
            late -= 1
        if not late:
            return 0
        size = cut(route, size, late, 1)
        late = time_forward(stops, route, late, size)
    time_backward(stops, route, size - 2, size)
    return size


@inner
def _insert_all(stops: Stops, route: Route, size: int, chances: Floats, taken: NDArray[np.bool_]) -> int:
    """Makes the insertion with the highest ratio until none is left. Returns the size."""
    for group in range(len(taken)):
        taken[group] = False
    for position in range(size):
        taken[stops.group[route.stop[position]]] = True
    while True:
        top, chosen, place = (-np.inf, 0.0), -1, 0
        for position in range(size - 1):
            for stop in range(stops.first_after[route.stop[position]], stops.last_before[route.stop[position + 1]]):
                if not taken[stops.group[stop]] and fits(stops, route, position, stop):
                    ratio, rate = _ratio(stops, route, position, stop, chances)
                    if rate > 0 and (ratio, rate) > top:
                        top, chosen, place = (ratio, rate), stop, position
        if chosen < 0:
            return size
        size = insert(stops, route, size, place, chosen)
        taken[stops.group[chosen]] = True


@inner
def _ratio(stops: Stops, route: Route, position: int, stop: int, chances: Floats) -> tuple[float, float]:
    """Score² / shift for ILS, and score × transition probability / shift for ILS_TP.

    It comes with score / shift, which breaks ties, such as those between transitions that were never seen.
    """
    before, after = route.stop[position], route.stop[position + 1]
    onward = walk(stops, stop, after) - walk(stops, before, after)
    gain = stops.score[stop] - stops.travel_cost * (walk(stops, before, stop) + onward)
    shift = start_after(stops, route, position, stop) - route.leave[position] + stops.duration[stop] + onward
    weight = chances[stops.number[before] if position else -1, stops.number[stop]] if len(chances) else gain
    rate = gain / max(shift, 0.5)
    return rate * weight, rate
