"""Real routes, by best-first branch and bound over the relaxation's graph."""

from heapq import heappop, heappush

import numpy as np

from daywise.compiling import compiled
from daywise.solver.exact.relaxation import Bound, Graph, first_from
from daywise.solver.problem import Ints, Problem
from daywise.solver.side_constraints import SideConstraints, arrival_time

TOLERANCE = 1e-10  # for scores that are scaled to at most 1


@compiled
def _mixed(number: int) -> int:
    """Spreads a number over 64 bits, so that sums of them tell sets apart."""
    number = (number + 1) * 0x5851F42D4C957F2D
    number = (number ^ (number >> 31)) * 0x2545F4914F6CDD1D
    return number ^ (number >> 29)


@compiled
def branch(
    problem: Problem, constraints: SideConstraints, graph: Graph, bound: Bound, reached: float, floor: float, limit: int
) -> tuple[Ints, float, float]:
    """The best route above `reached` (else empty), its value, and an upper bound, from about `limit` partial routes.

    It follows the most promising extension to the end before it turns to another, so that routes are found early.
    Of the others, it keeps only those that promise more than `floor`.
    """
    prices, onward, ceiling = bound
    breaks, travel, groups = constraints.breaks, problem.travel, len(problem.required)
    until, stages = graph.until, graph.stages
    watched = [group for group in range(groups) if prices[group] != 0 or problem.required[group]]
    marks = np.full(groups, -1)
    # A label is a partial route: the label before it, its node and stage, when it is free, budget spent, value.
    labels = [(-1, 0, 0, problem.begin, 0, 0.0)]
    waiting, seen = [(-np.inf, 0)], {0: -np.inf}
    label, winner = -1, -1
    while True:
        if label < 0:
            if not waiting or -waiting[0][0] <= reached + TOLERANCE or len(labels) > limit:
                break
            label = -heappop(waiting)[1]
        current, label = label, -1
        _, node, stage, free, spent, value = labels[current]

        # Two labels are rivals if they stand at one point with the same choices still open.
        key, earlier = _mixed(_mixed(_mixed(node) + free) + spent), current
        while earlier > 0:
            group = problem.group[graph.stop[labels[earlier][1]]]
            marks[group] = current
            if graph.last_start[group] >= free:
                key += _mixed(group)
            earlier = labels[earlier][0]
        promise, owed, lost = value, False, False
        for group in watched:
            if marks[group] != current:
                owed |= problem.required[group]
                if graph.last_start[group] >= free:
                    promise += prices[group]
                else:
                    lost |= problem.required[group]
        if lost or (key in seen and seen[key] >= value - TOLERANCE):
            continue
        seen[key] = value

        here, today = graph.place[node], graph.day[node]
        home = travel[here, problem.destination]
        if not owed and free + home <= problem.end and value - problem.travel_cost * home > reached + TOLERANCE:
            reached, winner = value - problem.travel_cost * home, current
        for day in range(today, len(constraints.budget)):
            promise += prices[groups + day] * (constraints.budget[day] - (spent if day == today else 0))

        highest, cutoff = -np.inf, reached + TOLERANCE
        for move in range(breaks.moves[stage], breaks.moves[stage + 1]):
            target, length = breaks.target[move], breaks.length[move]
            rested = arrival_time(free, 0, length, breaks.finish[move], breaks.latest[move])
            for other in range(first_from(until, stages[target], stages[target + 1], rested), stages[target + 1]):
                if promise + ceiling[other] <= cutoff:
                    break
                stop, day = graph.stop[other], graph.day[other]
                if promise + onward[other] <= cutoff or marks[problem.group[stop]] == current:
                    continue
                walk = travel[here, graph.place[other]]
                start = max(rested, free + length + walk, problem.earliest[stop])
                end = start + problem.duration[stop]
                counted = walk if day == today else 0
                used = (spent if day == today else 0) + counted + constraints.busy[stop]
                hope = promise + onward[other] - (problem.travel_cost + prices[groups + today]) * counted
                in_time = graph.since[other] <= start <= until[other] and end <= breaks.deadline[target]
                if not in_time or used > constraints.budget[day] or hope <= cutoff:
                    continue
                gained = value + problem.score[stop] - problem.travel_cost * counted
                labels.append((current, other, target, end, used if constraints.budget[day] < 2**40 else 0, gained))
                child = len(labels) - 1
                if hope > highest:
                    hope, highest, child, label = highest, hope, label, child
                    cutoff = max(cutoff, min(highest, floor))
                if child >= 0 and hope > floor:
                    heappush(waiting, (-hope, -child))

    stops = []
    while winner > 0:
        stops.append(graph.stop[labels[winner][1]])
        winner = labels[winner][0]
    route = np.empty(len(stops), np.int64)
    for step in range(len(stops)):
        route[step] = stops[-1 - step]
    return route, reached, max(reached, floor, -waiting[0][0] if waiting else floor)
