"""Builds whole routes by beam search, forwards through time.

Small changes rarely alter the order in which a route tours a large area. A beam weighs many such orders at once.
"""

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled, inner
from daywise.solver.heuristic.stop_table import ENDS, INT32_MAX, Int32s, StopTable
from daywise.solver.heuristic.time_windows import reverse, travel_time
from daywise.solver.heuristic.workspace import Workspace, random_fraction

PERIODS_PER_VISIT = 6  # partial routes compete only with those that end in the same period, so periods are short
LOOKAHEAD = 300  # stops not yet open that a partial route considers, so that its cost does not grow with the problem
MAX_MARKDOWN = 0.6  # the share of its prize that a stop loses for staying open until the end
JITTER = 0.4  # the spread of a prize around the score, so that each search gives another route
MANDATORY_PRIZE = 1e6  # in usual scores: more than all other stops of a route together

_LABEL = np.dtype(  # a partial route; label 0 is the empty one
    [
        ("stop", np.int32),  # its last
        ("leave", np.int32),  # when that ends
        ("parent", np.int64),  # the label that it extends
        ("prize", np.float64),  # the sum of its prizes, less the cost of travel
        ("merit", np.float64),  # that, less what its time would usually earn; minus infinity for an unused label
    ]
)


def beam_search(stops: StopTable, workspace: Workspace, visits: int, usual_score: float, width: int) -> int:
    """Puts a new route in the workspace, and returns its size. It may lack a required group.

    Args:
        visits: A usual route's count of visits.
        width: How many partial routes are kept for each period; a power of two.
    """
    labels = np.zeros((PERIODS_PER_VISIT * visits + 2) * width, _LABEL)
    ticks_per_visit = (int(stops.latest[-1]) + 1) / visits
    return _extend_labels(stops, workspace, labels, width, usual_score, ticks_per_visit)


@compiled
def _extend_labels(
    stops: StopTable,
    workspace: Workspace,
    labels: NDArray[np.void],
    width: int,
    usual_score: float,
    ticks_per_visit: float,
) -> int:
    """Goes period by period. A label's last stop gives it one of the period's slots, where the highest merit wins."""
    count = len(stops.number)
    end = stops.latest[-1]
    periods = len(labels) // width
    periods_per_tick = PERIODS_PER_VISIT / ticks_per_visit
    score_per_tick = usual_score / ticks_per_visit
    mandatory_prize = MANDATORY_PRIZE * usual_score
    # A stop that stays open is marked down, because it could be taken later instead.
    markdown = MAX_MARKDOWN * random_fraction(workspace) / (end + 1)
    prizes = np.empty(count)
    for stop in range(count):
        prizes[stop] = stops.score[stop] * (1 + JITTER * (random_fraction(workspace) - 0.5))
    starts = np.empty(count, np.int32)
    best_prize_at = np.full(count + 1, -np.inf)
    visited_by = np.full(stops.group[-1], -1)

    for current in range(len(labels)):
        labels[current]["merit"] = -np.inf
    labels[0]["stop"] = count  # the origin
    labels[0]["merit"] = 0.0
    best = 0
    opened = 0
    for current in range(len(labels)):
        label = labels[current]
        here = label["stop"]
        leave = label["leave"]
        if label["merit"] == -np.inf or label["prize"] <= best_prize_at[here]:  # an earlier label dominates it
            continue
        best_prize_at[here] = label["prize"]
        if label["prize"] > labels[best]["prize"]:
            best = current
        ancestor = current
        while ancestor:
            visited_by[stops.group[labels[ancestor]["stop"]]] = current
            ancestor = labels[ancestor]["parent"]
            workspace.work[0] += 1

        while opened < count and stops.earliest[opened] <= leave:
            opened += 1
        first = np.uint64(stops.first_after[here])
        last = np.uint64(min(opened + LOOKAHEAD, count))
        _next_starts(stops, here, leave, starts, first, last)
        soonest = INT32_MAX
        for stop in range(first, last):
            if starts[stop] < soonest and visited_by[stops.group[stop]] != current:
                soonest = int(starts[stop])
        reach = min(soonest + int(ticks_per_visit), end)  # to go further, or wait longer, would waste a whole visit
        workspace.work[0] += 40 + np.int64(last - first)

        for stop in range(first, last):
            if starts[stop] <= reach and visited_by[stops.group[stop]] != current:
                done = starts[stop] + stops.duration[stop]
                slack = stops.latest[stop] - starts[stop]
                gain = prizes[stop] * (1 - markdown * slack) + mandatory_prize * stops.required[stop]
                prize = label["prize"] + gain - stops.travel_cost * travel_time(stops, here, stop)
                merit = prize - done * score_per_tick
                period = max(current // width, int(done * periods_per_tick)) + 1
                slot = period * width + (np.int64(stop) & (width - 1))
                workspace.work[0] += 4
                if period < periods and merit > labels[slot]["merit"]:
                    child = labels[slot]
                    child["stop"] = stop
                    child["leave"] = done
                    child["parent"] = current
                    child["prize"] = prize
                    child["merit"] = merit
    return _trace_route(labels, best, workspace.route.stop)


@inner
def _next_starts(stops: StopTable, here: int, leave: int, starts: Int32s, first: np.uint64, last: np.uint64) -> None:
    """When each stop would start if it came next and the route could still end in time. Compiles to vector code."""
    place = np.uint32(stops.place[here])
    destination = np.uint32(stops.place[-1])
    end = stops.latest[-1]
    for stop in range(first, last):
        start = max(np.int32(leave + stops.outward[place, stop]), stops.earliest[stop])
        on_time = (start <= stops.latest[stop]) & (np.int32(start + stops.inward[destination, stop]) <= end)
        starts[stop] = start if on_time else np.int32(INT32_MAX)


@inner
def _trace_route(labels: NDArray[np.void], last: int, route: Int32s) -> int:
    """Writes the route that ends with label `last`, and returns its size."""
    origin = len(route) - ENDS
    route[0] = origin
    size = 1
    while last:
        route[size] = labels[last]["stop"]
        last = labels[last]["parent"]
        size += 1
    reverse(route, 1, size)
    route[size] = origin + 1  # the destination
    return size + 1
