"""One search's own state: the route being changed, tables made once per problem, and the random numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import inner
from daywise.solver.heuristic.stop_table import ENDS, INT32_MAX, Int32s, StopTable
from daywise.solver.heuristic.time_windows import Route
from daywise.solver.problem import Ints

Float32s = NDArray[np.float32]

SCORE_POWER = 2.3  # of a score in its priority; at 1, routes fill up with small stops that happen to be near
MIN_RELATIVE_SCORE = 1e-10  # its power stays within a 32-bit float's range
MANDATORY_PRIORITY = 1e9  # above any other, whatever the detour
NOISE = 3.5  # a priority is multiplied by up to 1 + NOISE, so that one gap is not always filled alike
NOISE_OFFSETS = 4096  # the factors come from one table, read at a random offset: cheaper than drawing them
# What `set_availability` multiplies a priority by.
TAKEN = 0.0
AVAILABLE = 1.0


class Workspace(NamedTuple):
    """Arrays are by stop unless they say otherwise. One of a single element is a number that compiled code changes.

    Attributes:
        insertion: By position, the best insertion after it: its ratio's leading bits, then its stop in `stop_mask`.
        priority: How much the stop is wanted in a route.
        available: The priority, or 0 while the stop's group is in the route.
        affordable: The most ticks that the stop can add to a route before the travel costs more than it scores.
        min_duration: The duration of the shortest stop.
        sibling: The next stop of the same group, in a ring.
        successor: The next stop in the route before it was changed.
        indices: 0, 1, 2, …, because a loop's own counter has 64 bits and would halve the width of vector code.
        work: The effort so far, in units of about two nanoseconds. Each loop adds an estimate of its own cost. The
            search stops by this count, not by the clock, so changing an estimate changes the route that a seed gives.
    """

    route: Route
    insertion: Int32s
    stop_mask: np.int32
    priority: Float32s
    available: Float32s
    affordable: Int32s
    min_duration: int
    sibling: Int32s
    successor: Int32s
    indices: Int32s
    noise: Float32s
    random_state: NDArray[np.uint64]
    work: Ints


def new_workspace(stops: StopTable, route: Route, seed: int) -> Workspace:
    count = len(stops.score)
    generator = np.random.default_rng(seed)
    relative_score = np.clip(stops.score / (stops.score.max() or 1.0), MIN_RELATIVE_SCORE, 1)
    priority = np.where(stops.required, MANDATORY_PRIORITY, relative_score**SCORE_POWER).astype(np.float32)
    return Workspace(
        route=route,
        insertion=np.zeros(count, np.int32),
        stop_mask=np.int32((1 << count.bit_length()) - 1),
        priority=priority,
        available=priority.copy(),
        affordable=_affordable_ticks(stops),
        min_duration=int(stops.duration[:-ENDS].min()),
        sibling=_sibling_rings(stops.group),
        successor=np.zeros(count, np.int32),
        indices=np.arange(count, dtype=np.int32),
        noise=1 + NOISE * generator.random(NOISE_OFFSETS + count, np.float32),
        random_state=generator.integers(0, 2**63, 1, np.uint64),
        work=np.zeros(1, np.int64),
    )


def _affordable_ticks(stops: StopTable) -> Int32s:
    break_even = stops.score / stops.travel_cost if stops.travel_cost > 0 else np.inf
    detour = np.select([stops.required, stops.score > 0], [np.inf, break_even], -np.inf)
    return np.clip(stops.duration + detour, -1, INT32_MAX).astype(np.int32)


def _sibling_rings(group: Int32s) -> Int32s:
    order = np.argsort(group, kind="stable")
    sorted_groups = group[order]
    has_next = sorted_groups == np.roll(sorted_groups, -1)
    first_of_group = order[np.searchsorted(sorted_groups, sorted_groups)]
    sibling = np.empty(len(group), np.int32)
    sibling[order] = np.where(has_next, np.roll(order, -1), first_of_group)
    return sibling


@inner
def random_fraction(workspace: Workspace) -> float:
    """From 0 to below 1: the high 53 bits of a linear congruential generator, with Knuth's constants."""
    state = workspace.random_state
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(state[0] >> np.uint64(11))) * 2.0**-53


@inner
def random_below(workspace: Workspace, limit: int) -> int:
    return int(random_fraction(workspace) * limit)


@inner
def set_availability(workspace: Workspace, route: Int32s, first: int, last: int, availability: float) -> None:
    """Marks the groups of the stops from position `first` to before `last` as `TAKEN` or `AVAILABLE`."""
    for position in range(first, last):
        stop = np.uint32(route[np.uint32(position)])
        sibling = stop
        while True:
            workspace.available[sibling] = availability * workspace.priority[sibling]
            sibling = np.uint32(workspace.sibling[sibling])
            if sibling == stop:
                break
            workspace.work[0] += 1
