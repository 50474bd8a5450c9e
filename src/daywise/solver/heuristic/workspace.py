"""The search's workbench: the route being changed, tables made once per problem, and the source of chance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import inner
from daywise.solver.problem import Ints
from daywise.solver.time_windows import Route, Short, Stops

Singles = NDArray[np.float32]
GREED = 2.3  # the power of a score in its appeal; at 1, routes fill up with small stops that happen to be near
NOISE, NOISES = 3.5, 4096  # appeal is multiplied by up to 1 + NOISE, from a table read at one of so many offsets


class Bench(NamedTuple):
    """One search's own state. Arrays are by stop unless they say otherwise.

    Attributes:
        offer: By position, the best insertion after it: a float's leading bits, then the stop in the bits of `mask`.
        free: The appeal, or 0 while the stop's group is taken.
        affordable: The most ticks that a stop can add to a route before the travel costs more than it scores.
        sibling: The next stop of the same group, in a ring.
        successor: The next stop in the route before it was changed.
        counting: 0, 1, 2, …, because a loop's own counter has 64 bits and would halve the width of vector code.
        work: One counter of effort, in units of about two nanoseconds.
    """

    route: Route
    offer: Short
    mask: np.int32
    appeal: Singles
    free: Singles
    affordable: Short
    shortest: int
    sibling: Short
    successor: Short
    counting: Short
    noise: Singles
    random: NDArray[np.uint64]
    work: Ints


def new_bench(stops: Stops, route: Route, seed: int) -> Bench:
    count, generator = len(stops.score), np.random.default_rng(seed)
    relative = np.clip(stops.score / (stops.score.max() or 1.0), 1e-10, 1)  # stays within a 32-bit float's range
    appeal = np.where(stops.required, 1e9, relative**GREED).astype(np.float32)
    paid_for = stops.score / stops.travel_cost if stops.travel_cost > 0 else np.inf
    detour = np.select([stops.required, stops.score > 0], [np.inf, paid_for], -np.inf)
    order = np.argsort(stops.group, kind="stable")
    groups, sibling = stops.group[order], np.empty(count, np.int32)
    sibling[order] = np.where(groups == np.roll(groups, -1), np.roll(order, -1), order[np.searchsorted(groups, groups)])
    return Bench(
        route=route,
        offer=np.zeros(count, np.int32),
        mask=np.int32((1 << count.bit_length()) - 1),
        appeal=appeal,
        free=appeal.copy(),
        affordable=np.clip(stops.duration + detour, -1, 2**31 - 1).astype(np.int32),
        shortest=int(stops.duration[:-2].min()),
        sibling=sibling,
        successor=np.zeros(count, np.int32),
        counting=np.arange(count, dtype=np.int32),
        noise=1 + NOISE * generator.random(NOISES + count, np.float32),
        random=generator.integers(0, 2**63, 1, np.uint64),
        work=np.zeros(1, np.int64),
    )


@inner
def uniform(bench: Bench) -> float:
    """The high bits of a linear congruential generator, with Knuth's constants."""
    bench.random[0] = bench.random[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(bench.random[0] >> np.uint64(11))) * 2.0**-53


@inner
def below(bench: Bench, limit: int) -> int:
    return int(uniform(bench) * limit)


@inner
def mark(bench: Bench, route: Short, first: int, last: int, free: float) -> None:
    """Takes (0) or frees (1) the groups of the stops from position `first` to before `last`."""
    for position in range(first, last):
        stop = other = np.uint32(route[np.uint32(position)])
        while True:
            bench.free[other] = free * bench.appeal[other]
            other = np.uint32(bench.sibling[other])
            if other == stop:
                break
            bench.work[0] += 1
