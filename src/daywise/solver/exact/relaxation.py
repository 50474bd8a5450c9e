"""Lagrangian relaxation: a longest path through time, in which three kinds of constraint are priced, not enforced.

They are "each group at most once" ("exactly once" if it is required), the daily budgets and the quotas. Any multipliers
give a true upper bound. For fixed times without any of these, the first path is the optimum.
"""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled, inner
from daywise.solver.exact.graph import Graph, bisect_left
from daywise.solver.problem import Floats, Ints, Problem
from daywise.solver.side_constraints import SideConstraints, arrival_time

TOLERANCE = 1e-10  # values closer than this are equal, for scores that are scaled to at most 1


class Relaxation(NamedTuple):
    """Lagrange multipliers, and the longest paths under them.

    Attributes:
        multipliers: One for each group, then one for a tick of each day's budget, then one for a unit of each quota.
        onward: By node, the most that a path from it can gain, its own gain included.
        ceiling: By node, the most of `onward` from there to the end of its stage.
    """

    multipliers: Floats
    onward: Floats
    ceiling: Floats


@compiled
def relax(
    problem: Problem, constraints: SideConstraints, graph: Graph, relaxation: Relaxation, subgradient: Floats
) -> float:
    """Fills in `relaxation` for its multipliers, from the last node to the first, and returns the upper bound.

    `subgradient` receives, for each multiplier, how far the longest path exceeds its constraint.
    """
    multipliers, onward, ceiling = relaxation
    breaks = constraints.breaks
    stages = graph.stages
    quotas = constraints.quotas
    groups = len(problem.required)
    first_quota = groups + len(constraints.budget)
    successor = np.full(len(graph.stop), -1)
    first_reachable = np.zeros(len(breaks.target), np.int64)  # by move, from the node at hand
    for stage in range(len(stages) - 2, -1, -1):
        moves = range(breaks.moves[stage], breaks.moves[stage + 1])
        highest = -np.inf
        for node in range(stages[stage + 1] - 1, stages[stage] - 1, -1):
            stop = graph.stop[node]
            here = graph.place[node]
            free = graph.free[node]
            today = graph.day[node]
            tick_cost = multipliers[groups + today]
            travel_cost = problem.travel_cost + tick_cost
            gain = 0.0
            if node:
                gain = problem.score[stop] - multipliers[problem.group[stop]] - tick_cost * constraints.busy[stop]
                for entry in range(quotas.first[stop], quotas.first[stop + 1]):
                    gain -= multipliers[first_quota + quotas.quota[entry]] * quotas.amount[entry]

            # The path may end here. What else it could gain is first estimated as if travel were instant.
            home = problem.travel[here, problem.destination]
            best = -problem.travel_cost * home if free + home <= problem.end else -np.inf
            estimate = best
            for move in moves:
                first = graph.after[node]
                last = stages[breaks.target[move] + 1]
                if move > moves.start:
                    rested = arrival_time(free, 0, breaks.length[move], breaks.finish[move], breaks.latest[move])
                    first = stages[breaks.target[move]]
                    if first < last and graph.until[first] < rested:
                        first = bisect_left(graph.until, first, last, rested)
                first_reachable[move] = first
                if first < last:
                    estimate = max(estimate, ceiling[first])

            # Most nodes lose to plain waiting even by that estimate, so it will do as their value and spares the scan.
            clear = graph.clear[node]
            if clear < stages[stage + 1] and gain + estimate < ceiling[clear] - travel_cost * constraints.farthest:
                best = estimate
            for move in moves:
                for other in range(first_reachable[move], stages[breaks.target[move] + 1]):
                    if ceiling[other] <= best:
                        break
                    if onward[other] > best:
                        travel = problem.travel[here, graph.place[other]]
                        value = onward[other] - (travel_cost * travel if graph.day[other] == today else 0.0)
                        if value > best and free + breaks.length[move] + travel <= graph.until[other]:
                            best = value
                            successor[node] = other
            highest = max(highest, gain + best)
            onward[node] = gain + best
            ceiling[node] = highest

    bound = onward[0]
    for group in graph.live_groups:
        bound += multipliers[group]
        subgradient[group] = -1
    for index in range(groups, len(multipliers)):
        allowed = constraints.budget[index - groups] if index < first_quota else quotas.limit[index - first_quota]
        bound += multipliers[index] * allowed
        subgradient[index] = -allowed
    _add_usage(problem, constraints, graph, successor, subgradient)
    return bound


@inner
def _add_usage(problem: Problem, constraints: SideConstraints, graph: Graph, successor: Ints, usage: Floats) -> None:
    """Adds what the path from the origin uses: its visits to each group, its ticks of each budget, and its quotas."""
    quotas = constraints.quotas
    groups = len(problem.required)
    first_quota = groups + len(constraints.budget)
    node = 0
    while successor[node] >= 0:
        other = successor[node]
        stop = graph.stop[other]
        travel = problem.travel[graph.place[node], graph.place[other]] if graph.day[node] == graph.day[other] else 0
        usage[problem.group[stop]] += 1
        usage[groups + graph.day[other]] += travel + constraints.busy[stop]
        for entry in range(quotas.first[stop], quotas.first[stop + 1]):
            usage[first_quota + quotas.quota[entry]] += quotas.amount[entry]
        node = other
