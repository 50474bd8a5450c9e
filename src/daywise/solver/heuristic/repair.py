"""Turns any order of stops into a good route: trims it until it is on time, then fills it until nothing fits."""

import numpy as np

from daywise.compiling import inner
from daywise.solver.heuristic.workspace import NOISES, Bench, below, mark, uniform
from daywise.solver.time_windows import (
    Stops,
    cut,
    fits,
    insert,
    splice,
    start_after,
    time_backward,
    time_forward,
    walk,
)

LOOKS = 12  # gaps that a fill looks into by chance, beside the new ones
WAITING = 0.22  # what a tick of waiting counts beside a tick of travel: later insertions may still use it
LANES = 8  # stops that the processor scans at once


@inner
def repair(stops: Stops, bench: Bench, size: int, pinned: int) -> int:
    """Returns the size, or 0 if the route cannot be on time with the `pinned` stop in it."""
    bench.work[0] += 100 + 10 * size
    route = bench.route
    late = time_forward(stops, route, 1, size)
    while late < size:
        position = _least_missed(stops, bench, size, late, pinned)
        if not position:
            return 0
        size = cut(route, size, position, 1)
        late = time_forward(stops, route, position, size)
    time_backward(stops, route, size - 2, size)
    return _fill(stops, bench, size)


@inner
def _least_missed(stops: Stops, bench: Bench, size: int, late: int, pinned: int) -> int:
    """The position, up to the late one, that loses the least appeal for each tick of the lateness that it cures."""
    route, least, chosen = bench.route, np.inf, 0
    curable = start_after(stops, route, late - 1, route.stop[late]) - stops.latest[route.stop[late]]
    for position in range(min(late, size - 2), 0, -1):
        before, stop, after = route.stop[position - 1], route.stop[position], route.stop[position + 1]
        cured = curable
        if position < late:
            onward = walk(stops, stop, after) - walk(stops, before, after)
            cured = min(curable, route.leave[position] - route.leave[position - 1] + onward)
            # Time saved further back gets through only as far as this stop can start earlier.
            curable = min(curable, route.leave[position] - stops.duration[stop] - stops.earliest[stop])
        loss = bench.appeal[stop] * (1 + uniform(bench)) / max(cured, 0.5)
        bench.work[0] += 8
        if loss < least and stop != pinned:
            least, chosen = loss, position
        if curable <= 0:
            break
    return chosen


@inner
def _fill(stops: Stops, bench: Bench, size: int) -> int:
    """Takes the best offer until none is left. Offers only get worse, so each is checked only when it is on top."""
    route, offer, noise = bench.route, bench.offer, below(bench, NOISES)
    mark(bench, route.stop, 0, size, 0.0)
    for position in range(size - 1):
        new = bench.successor[np.uint32(route.stop[position])] != route.stop[position + 1]
        offer[position] = _offer(stops, bench, position, noise) if new or uniform(bench) * size < LOOKS else 0
    while True:
        position, top = 0, 0
        for other in range(size - 1):
            if offer[other] > top:
                position, top = other, offer[other]
        if not top:
            break
        stop = top & int(bench.mask)
        bench.work[0] += size
        if bench.free[stop] and fits(stops, route, position, stop):
            bench.work[0] += 3 * size
            splice(offer, size, position + 1, 0)
            size = insert(stops, route, size, position, stop)
            mark(bench, route.stop, position + 1, position + 2, 0.0)
            offer[position + 1] = _offer(stops, bench, position + 1, noise)
        offer[position] = _offer(stops, bench, position, noise)
    mark(bench, route.stop, 0, size, 1.0)
    return size


@inner
def _offer(stops: Stops, bench: Bench, position: int, noise: int) -> int:
    """The free stop with the most appeal per tick that fits after `position`, packed as in `Bench.offer`, or 0.

    Most time is spent here. The loop has no branch and stays in 32 bits, so that it compiles to vector code; that is
    why it spells out `fits`. Positive floats sort like their bits, so one integer maximum finds ratio and stop.
    """
    route = bench.route
    before, after = route.stop[position], route.stop[position + 1]
    leave, deadline, direct = route.leave[position], route.deadline[position + 1], walk(stops, before, after)
    if deadline - leave - direct < bench.shortest:
        return 0
    width = max(stops.last_before[after] - stops.first_after[before] + LANES - 1, 0) // LANES * LANES
    last = min(stops.first_after[before] + width, len(stops.score))
    here, there = np.uint32(stops.place[before]), np.uint32(stops.place[after])
    leading, best = np.int32(~bench.mask), np.int32(0)
    for stop in range(np.uint64(max(last - width, 0)), np.uint64(last)):
        out, back = stops.outward[here, stop], stops.inward[there, stop]
        start, added = max(np.int32(leave + out), stops.earliest[stop]), np.int32(out + back - direct)
        fit = (start <= stops.latest[stop]) & (np.int32(start + back) <= deadline) & (added <= bench.affordable[stop])
        ticks = np.float32(max(added, np.int32(1))) + np.float32(WAITING) * np.float32(np.int32(start - leave - out))
        ratio = np.float32(bench.free[stop] * bench.noise[np.uint64(noise) + stop] / ticks)
        packed = np.int32(ratio.view(np.int32) & leading | bench.counting[stop])
        best = max(best, packed if fit else np.int32(0))
    bench.work[0] += 20 + width // 2
    return int(best) if best > bench.mask else 0
