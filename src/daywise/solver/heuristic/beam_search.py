"""Drafts whole routes by sweeping through time with a beam.

Small changes rarely alter the order in which a route tours a large area. A sweep weighs many such orders at once.
"""

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled, inner
from daywise.solver.heuristic.moves import reverse
from daywise.solver.heuristic.workspace import Bench, uniform
from daywise.solver.time_windows import Short, Stops, walk

PERIODS = 6  # periods of time for each visit that a route is expected to have
AHEAD = 300  # how many stops that are not yet open a partial route looks at
URGENCY = 0.6  # the most that a stop's prize is marked down for staying open until the end
JITTER = 0.4  # the spread of a prize around the score
_NEVER = 2**31 - 1
# A partial route: its last stop, when that ends, the label before, and its prizes with and without the price of time.
LABEL = np.dtype(
    [("stop", np.int32), ("leave", np.int32), ("parent", np.int64), ("prize", np.float64), ("merit", np.float64)]
)


def draft(stops: Stops, bench: Bench, visits: int, score: float, width: int) -> int:
    """Puts a new route on the bench, and returns its size.

    Args:
        visits, score: A usual route's count of visits, and the usual score of one.
        width: How many partial routes are kept for each period; a power of two.
    """
    labels = np.zeros((PERIODS * visits + 2) * width, LABEL)
    return _sweep(stops, bench, labels, width, score, (int(stops.latest[-1]) + 1) / visits)


@compiled
def _sweep(stops: Stops, bench: Bench, labels: NDArray[np.void], width: int, score: float, pace: float) -> int:
    """Extends the labels period by period. Of those that share a period and a slot, the highest merit survives."""
    count, end = len(stops.number), stops.latest[-1]
    prize, top = np.empty(count), np.full(count + 1, -np.inf)
    starts, seen = np.empty(count, np.int32), np.zeros(stops.group[-1], np.int64)
    # Chance makes drafts differ. A stop that stays open is marked down, because it could be taken later instead.
    urgency, must = URGENCY * uniform(bench) / (end + 1), 1e6 * score
    for stop in range(count):
        prize[stop] = stops.score[stop] * (1 + JITTER * (uniform(bench) - 0.5))
    for at in range(len(labels)):
        labels[at]["merit"] = -np.inf
    labels[0]["stop"], labels[0]["merit"] = count, 0.0
    best, opened, periods = 0, 0, len(labels) // width
    for at in range(len(labels)):
        label = labels[at]
        here, leave = label["stop"], label["leave"]
        if label["merit"] == -np.inf or label["prize"] <= top[here]:  # an earlier label did as well at this stop
            continue
        top[here] = label["prize"]
        if label["prize"] > labels[best]["prize"]:
            best = at
        link = at
        while link:
            seen[stops.group[labels[link]["stop"]]] = at + 1
            link = labels[link]["parent"]
            bench.work[0] += 1
        while opened < count and stops.earliest[opened] <= leave:
            opened += 1
        first, last = np.uint64(stops.first_after[here]), np.uint64(min(opened + AHEAD, count))
        _time_next(stops, here, leave, starts, first, last)
        soonest = _NEVER
        for stop in range(first, last):
            if starts[stop] < soonest and seen[stops.group[stop]] != at + 1:
                soonest = int(starts[stop])
        reach = min(soonest + int(pace), end)  # to go further, or wait longer, would waste a whole visit
        bench.work[0] += 40 + np.int64(last - first)
        for stop in range(first, last):
            if starts[stop] <= reach and seen[stops.group[stop]] != at + 1:
                done = starts[stop] + stops.duration[stop]
                gain = prize[stop] * (1 - urgency * (stops.latest[stop] - starts[stop])) + must * stops.required[stop]
                total = label["prize"] + gain - stops.travel_cost * walk(stops, here, stop)
                period, merit = max(at // width, int(done * (PERIODS / pace))) + 1, total - done * (score / pace)
                slot = period * width + (np.int64(stop) & (width - 1))
                bench.work[0] += 4
                if period < periods and merit > labels[slot]["merit"]:
                    child = labels[slot]
                    child["stop"], child["leave"], child["parent"] = stop, done, at
                    child["prize"], child["merit"] = total, merit
    route, size = bench.route.stop, 1
    while best:
        route[size], best, size = labels[best]["stop"], labels[best]["parent"], size + 1
    reverse(route, 1, size)
    route[0], route[size] = count, count + 1
    return size + 1


@inner
def _time_next(stops: Stops, here: int, leave: int, starts: Short, first: np.uint64, last: np.uint64) -> None:
    """When each stop would start if it came next and the route could still end in time. Compiles to vector code."""
    place, home, end = np.uint32(stops.place[here]), np.uint32(stops.place[-1]), stops.latest[-1]
    for stop in range(first, last):
        start = max(np.int32(leave + stops.outward[place, stop]), stops.earliest[stop])
        fit = (start <= stops.latest[stop]) & (np.int32(start + stops.inward[home, stop]) <= end)
        starts[stop] = start if fit else np.int32(_NEVER)
