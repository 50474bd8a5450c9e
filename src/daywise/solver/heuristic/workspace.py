"""One search's own state: the route being changed, tables made once per problem, and the random numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import inner
from daywise.solver.heuristic.limits import Limits
from daywise.solver.heuristic.stop_table import ENDS, INT32_MAX, Int32s, StopTable
from daywise.solver.heuristic.time_windows import Route
from daywise.solver.problem import Ints

Float32s = NDArray[np.float32]

SCORE_POWER = 2.3  # of a score in its priority; at 1, routes fill up with small stops that happen to be near
# Two stops of the same score per tick are wanted alike, however long they are. Their ticks count this share of the
# mean travel, since neighbours in a route are nearer than most.
USUAL_TRAVEL_SHARE = 0.3
MIN_RELATIVE_SCORE = 1e-10  # its power stays within a 32-bit float's range
MANDATORY_PRIORITY = 1e9  # above any other, whatever the detour
NOISE = 1.5  # a priority is multiplied by up to 1 + NOISE, so that one gap is not always filled alike
NOISE_OFFSETS = 4096  # the factors come from one table, read at a random offset: cheaper than drawing them
# The entries of `Workspace.holding`.
COUNT = 0
ROUND = 1


class Workspace(NamedTuple):
    """Arrays are by stop unless they say otherwise. One of a single element is a number that compiled code changes.

    Attributes:
        insertion: By position, the best insertion after it: its ratio's leading bits, then its stop in `stop_mask`.
        priority: How much the stop is wanted in a route.
        available: The priority, or 0 while the stop's group is in the route.
        affordable: The most ticks that the stop can add to a route before the travel costs more than it scores.
        allowance: That, or less than any for a stop that a limit keeps out of the gap at hand.
        held: A stop of each group that is not available.
        held_in: By group, the last round of `hold_groups` in which it was held.
        holding: The count of those in `held`, and the number of that round.
        min_duration: The duration of the shortest stop that is not anchored.
        anchored: Whether the stop is mandatory, has a fixed time and no sibling. Such a one is never taken out.
        sibling: The next stop of the same group, in a ring.
        successor: The next stop in the route before it was changed.
        indices: 0, 1, 2, …, because a loop's own counter has 64 bits and would halve the width of vector code.
        work: The effort so far, in units of about two nanoseconds. Each loop adds an estimate of its own cost. The
            search stops by this count, not by the clock, so changing an estimate changes the route that a seed gives.
    """

    route: Route
    limits: Limits
    insertion: Int32s
    stop_mask: np.int32
    priority: Float32s
    available: Float32s
    affordable: Int32s
    allowance: Int32s
    held: Int32s
    held_in: Ints
    holding: Ints
    min_duration: int
    anchored: NDArray[np.bool_]
    sibling: Int32s
    successor: Int32s
    indices: Int32s
    noise: Float32s
    random_state: NDArray[np.uint64]
    work: Ints


def new_workspace(stops: StopTable, limits: Limits, route: Route, seed: int) -> Workspace:
    count = len(stops.score)
    generator = np.random.default_rng(seed)
    priority = _priorities(stops)
    sibling = _sibling_rings(stops.group)
    anchored = stops.required & (stops.earliest == stops.latest) & (sibling == np.arange(count))
    return Workspace(
        route=route,
        limits=limits,
        insertion=np.zeros(count, np.int32),
        stop_mask=np.int32((1 << count.bit_length()) - 1),
        priority=priority,
        available=priority.copy(),
        affordable=_affordable_ticks(stops),
        allowance=_affordable_ticks(stops),
        held=np.zeros(count, np.int32),
        held_in=np.zeros(stops.group[-1] + 1, np.int64),
        holding=np.zeros(2, np.int64),
        min_duration=int(stops.duration[:-ENDS][~anchored[:-ENDS]].min(initial=INT32_MAX)),
        anchored=anchored,
        sibling=sibling,
        successor=np.zeros(count, np.int32),
        indices=np.arange(count, dtype=np.int32),
        noise=1 + NOISE * generator.random(NOISE_OFFSETS + count, np.float32),
        random_state=generator.integers(0, 2**63, 1, np.uint64),
        work=np.zeros(1, np.int64),
    )


def _priorities(stops: StopTable) -> Float32s:
    """Divided by the ticks that a stop adds, its priority is about its score per tick to the `SCORE_POWER`."""
    ticks = stops.duration + USUAL_TRAVEL_SHARE * stops.outward.mean() + 1
    merit = stops.score * ticks ** (1 / SCORE_POWER - 1)
    relative_merit = np.clip(merit / (merit.max() or 1.0), MIN_RELATIVE_SCORE, 1)
    return np.where(stops.required, MANDATORY_PRIORITY, relative_merit**SCORE_POWER).astype(np.float32)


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
def hold_groups(stops: StopTable, workspace: Workspace, route: Int32s, first: int, last: int) -> None:
    """Makes all groups available but those of the stops from position `first` to before `last`.

    Most of them were held already, so only the difference costs a walk round the siblings.
    """
    held = workspace.held
    workspace.holding[ROUND] += 1
    for position in range(first, last):
        workspace.held_in[np.uint32(stops.group[np.uint32(route[position])])] = workspace.holding[ROUND]
    for index in range(workspace.holding[COUNT]):
        if workspace.held_in[np.uint32(stops.group[np.uint32(held[index])])] != workspace.holding[ROUND]:
            _set_availability(workspace, held[index], 1.0)
    workspace.holding[COUNT] = 0
    for position in range(first, last):
        hold_group(workspace, route[position])


@inner
def hold_group(workspace: Workspace, stop: int) -> None:
    workspace.held[workspace.holding[COUNT]] = stop
    workspace.holding[COUNT] += 1
    if workspace.available[np.uint32(stop)]:
        _set_availability(workspace, stop, 0.0)


@inner
def _set_availability(workspace: Workspace, stop: int, availability: float) -> None:
    sibling = stop
    while True:
        workspace.available[sibling] = availability * workspace.priority[sibling]
        sibling = workspace.sibling[sibling]
        if sibling == stop:
            break
        workspace.work[0] += 1
