"""The papers' solvers: the iterated local search of Vansteenwegen et al. (2009), and ILS_TP, which adds transitions."""

import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled, inner
from daywise.programme import DaywiseError
from daywise.solver.heuristic.limits import KEPT, Limits, build_limits, culprit, has_room, tally
from daywise.solver.heuristic.stop_table import ENDS, NO_STOP, Int32s, StopTable, build_stop_table
from daywise.solver.heuristic.time_windows import (
    MIN_TICKS,
    Interrupted,
    Route,
    copy,
    fits,
    insert,
    new_route,
    objective,
    remove,
    start_after,
    stop_numbers,
    time_backward,
    time_forward,
    travel_time,
)
from daywise.solver.problem import Effort, Floats, Ints, Problem
from daywise.solver.side_constraints import SideConstraints, unconstrained

PATIENCE = 150  # shakes without a better route, as published
SHAKE_DIVISOR = 3  # a shake's length starts again at 1 when it reaches the stops divided by this, as published
MIN_SHAKE_LIMIT = 3  # so that a tiny problem is shaken by more than one visit too
ROUNDING = 1e-13  # the same scores, summed in another order, are no improvement
SLICE_WORK = 3_000_000  # shakes times the square of the stops, between two looks at the clock and at Ctrl-C

_COUNTERS = np.dtype(
    [
        ("size", np.int64),  # of the current route
        ("shake_start", np.int64),  # the paper's S
        ("shake_length", np.int64),  # the paper's R
        ("stale_shakes", np.int64),  # since the last improvement
        ("best_size", np.int64),
        ("best_value", np.float64),
        ("greedy_size", np.int64),  # 0 until that route is known
    ]
)


class _State(NamedTuple):
    """Where the search stands between slices of work.

    Attributes:
        greedy: What the empty route grows into. It is remembered, because many shakes leave nothing.
        taken: By group, whether it is in the route.
        counters: One record of `_COUNTERS`, in an array so that compiled code can change it.
    """

    route: Route
    limits: Limits
    best: Int32s
    greedy: Int32s
    taken: NDArray[np.bool_]
    counters: NDArray[np.void]


def ils(
    problem: Problem,
    effort: Effort,
    start: Ints,
    transitions: Floats | None = None,
    constraints: SideConstraints | None = None,
) -> Ints:
    """Inserts stops until none fits, shakes some out, and repeats. Nothing is random, so the seed has no effect.

    It ends when the published patience, times `effort.work`, runs out, or earlier at `effort.seconds`.

    Args:
        start: A feasible route that holds every required group. The result does too, and is never worse.
        transitions: For ILS_TP, the probability of each stop after each other; the last row is for a first visit.
        constraints: Their budgets and quotas are kept. The breaks must be stops already.

    Raises:
        Interrupted: On Ctrl-C, with the best route so far.
    """
    count = len(problem.score)
    if transitions is not None and transitions.shape != (count + 1, count):
        raise DaywiseError(f"transitions must have shape {(count + 1, count)}, not {transitions.shape}")
    # An empty matrix stands for none, so that one compiled version serves both solvers.
    matrix = np.empty((0, 0)) if transitions is None else np.ascontiguousarray(transitions, np.float64)
    stops = build_stop_table(problem, start)
    state = _new_state(
        stops, build_limits(stops, constraints or unconstrained(problem)), start, groups=len(problem.required)
    )
    counters = state.counters[0]
    patience = math.ceil(PATIENCE * effort.work)
    shakes_per_slice = SLICE_WORK // len(stops.score) ** 2 + 1
    try:
        _iterate(stops, state, matrix, 1)
        deadline = time.perf_counter() + (effort.seconds or np.inf)  # only now, so that compiling is not counted
        while counters["stale_shakes"] < patience and time.perf_counter() < deadline:
            _iterate(stops, state, matrix, min(shakes_per_slice, patience - int(counters["stale_shakes"])))
    except KeyboardInterrupt:
        raise Interrupted(stop_numbers(stops, state.best, counters["best_size"])) from None
    return stop_numbers(stops, state.best, counters["best_size"])


def _new_state(stops: StopTable, limits: Limits, start: Ints, groups: int) -> _State:
    route = new_route(stops, start)
    size = len(start) + ENDS
    counters = np.zeros(1, _COUNTERS)
    counters["size"] = size
    counters["shake_start"] = 1
    counters["shake_length"] = 1
    counters["best_size"] = size
    counters["best_value"] = objective(stops, route, size).value
    taken = np.zeros(groups + ENDS, np.bool_)
    return _State(route, limits, best=route.stop.copy(), greedy=route.stop.copy(), taken=taken, counters=counters)


@compiled
def _iterate(stops: StopTable, state: _State, transitions: Floats, shakes: int) -> None:
    route = state.route
    counters = state.counters[0]
    for _ in range(shakes):
        size = _retime(stops, state, counters["size"])
        if not size:
            copy(state.best, route.stop, counters["best_size"])
            size = _retime(stops, state, counters["best_size"])
        if size > ENDS:
            size = _insert_all(stops, state, size, transitions)
        elif counters["greedy_size"]:
            size = counters["greedy_size"]
            copy(state.greedy, route.stop, size)
        else:
            size = _insert_all(stops, state, size, transitions)
            copy(route.stop, state.greedy, size)
            counters["greedy_size"] = size

        if state.limits.apply:  # insertions keep a quota's total, but neither its order nor its balance
            size = _retime(stops, state, size)
        if not size:
            size = counters["best_size"]
            copy(state.best, route.stop, size)

        value = objective(stops, route, size).value
        counters["stale_shakes"] += 1
        if value - ROUNDING * abs(value) > counters["best_value"]:
            copy(route.stop, state.best, size)
            counters["best_size"] = size
            counters["best_value"] = value
            counters["shake_length"] = 1
            counters["stale_shakes"] = 0

        counters["size"] = _shake(stops, route, size, counters["shake_start"], counters["shake_length"])
        counters["shake_start"] += counters["shake_length"]
        counters["shake_length"] += 1
        visits = counters["size"] - ENDS
        if counters["shake_start"] >= visits:
            counters["shake_start"] -= visits
        if counters["shake_length"] >= max(len(stops.number) // SHAKE_DIVISOR, MIN_SHAKE_LIMIT):
            counters["shake_length"] = 1


@inner
def _shake(stops: StopTable, route: Route, size: int, first: int, count: int) -> int:
    """Removes `count` visits in a row, going on from the route's start if need be. Mandatory stops stay."""
    visits = size - ENDS
    for position in range(visits, 0, -1):
        if (position - first) % visits < count and not stops.required[route.stop[position]]:
            size = remove(route, size, position, 1)
    return size


@inner
def _retime(stops: StopTable, state: _State, size: int) -> int:
    """Returns the size, or 0 if the route cannot be kept: a shake can remove a short cut, or what a quota needs."""
    route = state.route
    position = 1
    while True:
        position = time_forward(stops, route, position, size)
        if position < size:
            while position and (position == size - 1 or stops.required[route.stop[position]]):
                position -= 1
        else:
            position = culprit(stops, state.limits, route.stop, size, NO_STOP) if state.limits.apply else KEPT
        if position == KEPT:
            break
        if not position:
            return 0
        size = remove(route, size, position, 1)
    time_backward(stops, route, size - 2, size)
    return size


@inner
def _insert_all(stops: StopTable, state: _State, size: int, transitions: Floats) -> int:
    """Makes the insertion with the highest ratio until none is left. Returns the size."""
    route = state.route
    limits = state.limits
    taken = state.taken
    for group in range(len(taken)):
        taken[group] = False
    for position in range(size):
        taken[stops.group[route.stop[position]]] = True
    while True:
        if limits.apply:
            tally(stops, limits, route.stop, size)
        best_rank = (-np.inf, 0.0)
        best_stop = -1
        best_position = 0
        for position in range(size - 1):
            for stop in range(stops.first_after[route.stop[position]], stops.last_before[route.stop[position + 1]]):
                if not taken[stops.group[stop]] and fits(stops, route, position, stop):
                    if limits.apply and not has_room(stops, limits, route.stop, size, position, stop):
                        continue
                    ratio, gain_per_tick = _ratio(stops, route, position, stop, transitions)
                    if gain_per_tick > 0 and (ratio, gain_per_tick) > best_rank:
                        best_rank = (ratio, gain_per_tick)
                        best_stop = stop
                        best_position = position
        if best_stop < 0:
            return size
        size = insert(stops, route, size, best_position, best_stop)
        taken[stops.group[best_stop]] = True


@inner
def _ratio(stops: StopTable, route: Route, position: int, stop: int, transitions: Floats) -> tuple[float, float]:
    """Score² / shift for ILS, and score × transition probability / shift for ILS_TP.

    It comes with score / shift, which breaks ties, such as those between transitions that were never seen.
    """
    before = route.stop[position]
    after = route.stop[position + 1]
    onward = travel_time(stops, stop, after) - travel_time(stops, before, after)
    gain = stops.score[stop] - stops.travel_cost * (travel_time(stops, before, stop) + onward)
    shift = start_after(stops, route, position, stop) - route.leave[position] + stops.duration[stop] + onward
    gain_per_tick = gain / max(shift, MIN_TICKS)
    if not len(transitions):
        return gain_per_tick * gain, gain_per_tick
    row = stops.number[before] if position else -1
    return gain_per_tick * transitions[row, stops.number[stop]], gain_per_tick
