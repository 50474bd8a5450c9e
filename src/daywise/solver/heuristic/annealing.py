"""Simulated annealing of a population of routes, each on its own but for a crossover now and then."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled, inner
from daywise.solver.heuristic.perturbation import Perturbed, crossover, perturb
from daywise.solver.heuristic.repair import repair
from daywise.solver.heuristic.stop_table import NO_STOP, Int32s, StopTable
from daywise.solver.heuristic.time_windows import Objective, copy, objective, time_forward
from daywise.solver.heuristic.workspace import Workspace, random_below, random_fraction
from daywise.solver.problem import Floats, Ints

CROSSOVER_SHARE = 0.02  # of the steps; rare, so that the routes stay different
BEST = 0  # the row that holds the best route ever seen


class Population(NamedTuple):
    """Feasible routes, one to a row, each with its size and its `Objective`."""

    route: Int32s
    size: Ints
    value: Floats
    travel: Floats


def new_population(stops: StopTable, workspace: Workspace, size: int, rows: int) -> Population:
    """The workspace's route, in every row. If it is late, any other route is better."""
    value, travel = objective(stops, workspace.route, size)
    if time_forward(stops, workspace.route, 1, size) < size:
        value = -np.inf
    routes = np.zeros((rows, len(stops.score)), np.int32)
    routes[:, :size] = workspace.route.stop[:size]
    return Population(routes, np.full(rows, size), np.full(rows, value), np.full(rows, float(travel)))


@compiled
def anneal(
    stops: StopTable,
    workspace: Workspace,
    population: Population,
    alive: Ints,
    temperature: float,
    travel_penalty: float,
    work: int,
) -> None:
    """Spends `work` evenly on the `alive` rows, with at least one step each.

    Args:
        travel_penalty: What a tick of travel counts against a route. Of two equal routes, the shorter has room to grow.
    """
    began = workspace.work[0]
    for turn, row in enumerate(alive):
        until = max(began + work * (turn + 1) // len(alive), workspace.work[0] + 1)
        while workspace.work[0] < until:
            route = population.route[row, : population.size[row]]
            for position in range(len(route) - 1):
                workspace.successor[np.uint32(route[position])] = route[position + 1]
            donor = row
            if random_fraction(workspace) < CROSSOVER_SHARE:
                donor = alive[random_below(workspace, len(alive))]
            if donor != row:
                perturbed = crossover(stops, workspace, route, population.route[donor, : population.size[donor]])
            else:
                copy(route, workspace.route.stop, len(route))
                perturbed = perturb(stops, workspace, len(route))
            # The Metropolis rule, as a threshold: a loss is accepted with probability exp(-loss / temperature).
            current = population.value[row] - travel_penalty * population.travel[row]
            threshold = current + temperature * np.log(1 - random_fraction(workspace))
            _repair_and_accept(stops, workspace, population, row, perturbed, travel_penalty, threshold)


@compiled
def admit(stops: StopTable, workspace: Workspace, population: Population, row: int, size: int) -> None:
    """Repairs a new route in the workspace, and puts it in `row` if it holds the required groups."""
    for stop in range(len(workspace.successor)):
        workspace.successor[stop] = NO_STOP
    _repair_and_accept(stops, workspace, population, row, Perturbed(size, NO_STOP), 0.0, -np.inf)


@inner
def _repair_and_accept(
    stops: StopTable,
    workspace: Workspace,
    population: Population,
    row: int,
    perturbed: Perturbed,
    travel_penalty: float,
    threshold: float,
) -> None:
    """The repaired route goes in `row` if its value less the penalty is above the threshold."""
    size = repair(stops, workspace, perturbed.size, perturbed.pinned)
    if not size:
        return
    found = objective(stops, workspace.route, size)
    if found.value == -np.inf:
        return
    if found.value - travel_penalty * found.travel > threshold:
        _store(population, row, workspace.route.stop, size, found)
    if (found.value, -float(found.travel)) > (population.value[BEST], -population.travel[BEST]):
        _store(population, np.int64(BEST), workspace.route.stop, size, found)


@inner
def _store(population: Population, row: int | np.int64, route: Int32s, size: int, found: Objective) -> None:
    copy(route, population.route[row], size)
    population.size[row] = size
    population.value[row] = found.value
    population.travel[row] = found.travel
