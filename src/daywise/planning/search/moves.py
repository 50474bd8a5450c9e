"""The steps of the search: disturb a route, trim it until it is on time, and fill it again."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled
from daywise.planning.slack import (
    Route,
    Short,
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

Singles = NDArray[np.float32]
Random = NDArray[np.uint64]
NOISE = 4096


class Bench(NamedTuple):
    """What the moves work with."""

    route: Route
    offer: Short
    worth: Singles
    free: Singles
    sibling: Short
    closed: Short
    noise: Singles
    random: Random
    travel_cost: float
    mask: int


def new_bench(stops: Stops, route: Route, seed: int) -> Bench:
    count, generator = len(stops.number), np.random.default_rng(seed)
    scale = float(np.abs(stops.score).max()) or 1.0
    worth = (stops.score / scale + 1e4 * stops.required).astype(np.float32)
    order = np.argsort(stops.group, kind="stable")
    firsts = np.flatnonzero(np.diff(stops.group[order], prepend=-1))
    following = np.arange(1, count + 3)
    following[np.append(firsts[1:], count + 2) - 1] = firsts
    sibling = np.empty(count + 2, np.int32)
    sibling[order] = order[following]
    return Bench(
        route,
        np.zeros_like(route.stop),
        worth,
        worth.copy(),
        sibling,
        np.maximum.accumulate(stops.latest),
        generator.random(NOISE + count + 2, np.float32),
        generator.integers(1, 2**63, 1, np.uint64),
        stops.travel_cost / scale,
        (1 << count.bit_length()) - 1,
    )


@compiled
def uniform(random: Random) -> float:
    random[0] = random[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(random[0] >> np.uint64(11)) * 2.0**-53


@compiled
def below(random: Random, limit: int) -> int:
    return int(uniform(random) * limit)


@compiled
def disturb(stops: Stops, bench: Bench, size: int) -> tuple[int, int]:
    route, random = bench.route, bench.random
    if size > 2 and uniform(random) < 0.6:
        count = 1 + below(random, min(size - 2, 10))
        size = cut(route, size, 1 + below(random, size - 1 - count), count)
    if uniform(random) < 0.5:
        return size, -1
    stop = below(random, len(stops.number))
    for position in range(1, size - 1):
        if stops.group[route.stop[position]] == stops.group[stop]:
            size = cut(route, size, position, 1)
            break
    late = time_forward(stops, route, 1, size)
    time = stops.earliest[stop] + below(random, stops.latest[stop] - stops.earliest[stop] + 1)
    position = 1
    while position < min(late, size - 1) and route.leave[position] <= time:
        position += 1
    splice(route.stop, size, position, stop)
    return size + 1, stop


@compiled
def trim(stops: Stops, bench: Bench, size: int, pinned: int) -> int:
    route = bench.route
    late = time_forward(stops, route, 1, size)
    while late < size:
        room = start_after(stops, route, late - 1, route.stop[late]) - stops.latest[route.stop[late]]
        least, first = np.inf, 0
        for position in range(min(late, size - 2), 0, -1):
            before, stop, after = route.stop[position - 1], route.stop[position], route.stop[position + 1]
            saved = room
            if position < late:
                saved = min(
                    room,
                    route.leave[position]
                    - route.leave[position - 1]
                    + walk(stops, stop, after)
                    - walk(stops, before, after),
                )
                room = min(room, route.leave[position] - stops.duration[stop] - stops.earliest[stop])
            loss = bench.worth[stop] * (1 + uniform(bench.random)) / max(saved, 0.5)
            if loss < least and stop != pinned:
                least, first = loss, position
            if room <= 0:
                break
        if not first:
            return 0
        size = cut(route, size, first, 1)
        late = time_forward(stops, route, first, size)
    time_backward(stops, route, size - 1, size)
    return size


@compiled
def _mark(bench: Bench, stop: int, free: bool) -> None:
    other = np.uint32(stop)
    while True:
        bench.free[other] = bench.worth[other] if free else -np.inf
        other = np.uint32(bench.sibling[other])
        if other == stop:
            return


@compiled
def _offer(stops: Stops, bench: Bench, position: int, offset: int) -> int:
    route = bench.route
    here, there = np.uint32(stops.place[route.stop[position]]), np.uint32(stops.place[route.stop[position + 1]])
    leave, deadline = route.leave[position], route.deadline[position + 1]
    direct = stops.outward[here, route.stop[position + 1]]
    cost, mask, best = np.float32(bench.travel_cost), np.int32(~bench.mask), np.int32(0)
    for stop in range(len(stops.number)):
        out, back = stops.outward[here, stop], stops.inward[there, stop]
        start = max(np.int32(leave + out), stops.earliest[stop])
        fit = (start <= stops.latest[stop]) & (np.int32(start + back) <= deadline)
        added = np.int32(out + back - direct)
        gain = bench.free[stop] - cost * np.float32(np.int32(added - stops.duration[stop]))
        shift = np.float32(max(np.int32(start + back - leave - direct), np.int32(1)))
        ratio = gain * (np.float32(0.5) + bench.noise[np.uint32(offset) + np.uint64(stop)]) / shift
        key = np.int32((np.float32(ratio).view(np.int32) & mask) | np.int32(stop))
        best = max(best, key if fit else np.int32(0))
    return best if best > bench.mask else 0


@compiled
def fill(stops: Stops, bench: Bench, size: int) -> int:
    route, offer, offset = bench.route, bench.offer, below(bench.random, NOISE)
    for position in range(1, size - 1):
        _mark(bench, route.stop[position], False)
    for position in range(size - 1):
        offer[position] = _offer(stops, bench, position, offset)
    while True:
        position, top = 0, 0
        for other in range(size - 1):
            if offer[other] > top:
                position, top = other, offer[other]
        if not top:
            break
        stop = top & bench.mask
        if bench.free[stop] > -np.inf and fits(stops, route, position, stop):
            _mark(bench, stop, False)
            splice(offer, size, position + 1, 0)
            size = insert(stops, route, size, position, stop)
            offer[position + 1] = _offer(stops, bench, position + 1, offset)
        offer[position] = _offer(stops, bench, position, offset)
    for position in range(1, size - 1):
        _mark(bench, route.stop[position], True)
    return size
