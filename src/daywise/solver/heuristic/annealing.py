"""A population of routes, each annealed on its own, but for a stretch borrowed from another now and then."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled, inner
from daywise.solver.heuristic.moves import disturb, graft
from daywise.solver.heuristic.repair import repair
from daywise.solver.heuristic.workspace import Bench, below, uniform
from daywise.solver.problem import Floats, Ints
from daywise.solver.time_windows import Short, Stops, copy, measure

GRAFTS = 0.02  # the share of steps that recombine two routes
BEST = 0  # the row that holds the best route ever seen


class Population(NamedTuple):
    """Feasible routes, one to a row, with what `measure` says of them."""

    route: Short
    size: Ints
    value: Floats
    travel: Floats


def new_population(stops: Stops, bench: Bench, size: int, rows: int) -> Population:
    """The route on the bench, in every row."""
    value, travel = measure(stops, bench.route, size)
    routes = np.zeros((rows, len(stops.score)), np.int32)
    routes[:, :size] = bench.route.stop[:size]
    return Population(routes, np.full(rows, size), np.full(rows, value), np.full(rows, float(travel)))


@compiled
def anneal(
    stops: Stops, bench: Bench, population: Population, alive: Ints, heat: float, toll: float, work: int
) -> None:
    """Spends `work` evenly on the `alive` rows, with at least one step each.

    Args:
        toll: What a tick of travel counts against a route. Of two equal routes, the shorter has room to grow.
    """
    began = bench.work[0]
    for turn, row in enumerate(alive):
        until = max(began + work * (turn + 1) // len(alive), bench.work[0] + 1)
        while bench.work[0] < until:
            route = population.route[row, : population.size[row]]
            for position in range(len(route) - 1):
                bench.successor[np.uint32(route[position])] = route[position + 1]
            other = alive[below(bench, len(alive))] if uniform(bench) < GRAFTS else row
            if other != row:
                size, pinned = graft(stops, bench, route, population.route[other, : population.size[other]]), -1
            else:
                copy(route, bench.route.stop, len(route))
                size, pinned = disturb(stops, bench, len(route))
            bar = population.value[row] - toll * population.travel[row] + heat * np.log(1 - uniform(bench))
            _settle(stops, bench, population, row, size, pinned, toll, bar)


@compiled
def admit(stops: Stops, bench: Bench, population: Population, row: int, size: int) -> None:
    """Repairs a new route on the bench, and puts it in `row` if it holds the required groups."""
    for stop in range(len(bench.successor)):
        bench.successor[stop] = -1
    _settle(stops, bench, population, row, size, -1, 0.0, -np.inf)


@inner
def _settle(
    stops: Stops, bench: Bench, population: Population, row: int, size: int, pinned: int, toll: float, bar: float
) -> None:
    """Repairs the route on the bench. It goes in `row` if its value less the toll is above the bar."""
    size = repair(stops, bench, size, pinned)
    if not size:
        return
    value, travel = measure(stops, bench.route, size)
    record = (value, -float(travel)) > (population.value[BEST], -population.travel[BEST])
    for target, kept in ((row, value - toll * travel > bar), (np.int64(BEST), record)):
        if kept:
            copy(bench.route.stop, population.route[target], size)
            population.size[target], population.value[target], population.travel[target] = size, value, travel
