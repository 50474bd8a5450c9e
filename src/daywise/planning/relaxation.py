"""An upper bound: the longest path through time, once "at most once" and the budgets are priced, not enforced.

Every choice of prices gives a true bound. For a timetable without repeats, the first path is the optimum.
"""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.planning.problem import Floats, Ints, Problem
from daywise.planning.routine import NEVER, Routine, arrival

SLOTS_PER_STOP, SPARE_SLOTS = 3, 1500


class Graph(NamedTuple):
    """Nodes of (stop, slot of start times from `since` to `until`, stage of breaks). Node 0 is the origin.

    A slot may be entered as late as it lasts and is left as if entered at once, so no real route is lost.

    Attributes:
        stages: The nodes of stage s are numbered from `stages[s]` up to `stages[s + 1]`, in order of `until`.
        after: The first node of the same stage that may follow.
        last_start: By group, the latest start of any of its stops.
        first_end: By group, the earliest end of any of its stops.
    """

    stop: Ints
    since: Ints
    until: Ints
    free: Ints
    place: Ints
    day: Ints
    after: Ints
    stages: Ints
    last_start: Ints
    first_end: Ints


class Bound(NamedTuple):
    """Prices for each group and then for each day's ticks, and what they imply.

    Attributes:
        onward: By node, the most that a path from it can gain, its own gain included.
        ceiling: By node, the most of `onward` from there to the end of its stage.
    """

    prices: Floats
    onward: Floats
    ceiling: Floats


@compiled
def first_from(until: Ints, low: int, high: int, time: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if until[middle] < time:
            low = middle + 1
        else:
            high = middle
    return low


def _build_graph(problem: Problem, routine: Routine) -> Graph:
    useful = ((problem.score > 0) | problem.required[problem.group]) & (problem.earliest <= problem.latest)
    stop = np.flatnonzero(useful)
    since, until = problem.earliest[stop], problem.latest[stop]
    if total := int((until - since).sum()):
        step = routine.grain * -(-total // (routine.grain * (SLOTS_PER_STOP * len(stop) + SPARE_SLOTS)))
        # No slot is longer than its stop, so that time always moves on and the graph has no cycle.
        steps = np.clip(problem.duration[stop], 1, step)
        counts = (until - since) // steps + 1
        stop, steps = stop.repeat(counts), steps.repeat(counts)
        since = since.repeat(counts) + steps * (np.arange(len(stop)) - (counts.cumsum() - counts).repeat(counts))
        until = np.minimum(since + steps - 1, problem.latest[stop])
    order = np.argsort(2 * until + (problem.duration[stop] > 0), kind="stable")
    return _in_stages(problem, routine, stop[order], since[order], until[order])


@compiled
def _in_stages(problem: Problem, routine: Routine, stop: Ints, since: Ints, until: Ints) -> Graph:
    ready, deadline = routine.breaks.ready, routine.breaks.deadline
    slots, stages = [0], np.zeros(len(ready) + 1, np.int64)
    for stage in range(len(ready)):
        for slot in range(first_from(until, 0, len(until), ready[stage]), len(until)):
            if since[slot] + problem.duration[stop[slot]] <= deadline[stage]:
                slots.append(slot)
        stages[stage + 1] = len(slots)
    rows, ends = np.zeros((7, len(slots)), np.int64), np.full((2, len(problem.required)), -NEVER)
    graph = Graph(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], stages, ends[0], -ends[1])
    graph.stop[0], graph.until[0], graph.free[0] = -1, -NEVER, problem.begin
    graph.place[0], graph.day[0] = problem.origin, routine.first_day
    for node in range(1, len(slots)):
        slot = slots[node]
        k = stop[slot]
        graph.stop[node], graph.since[node], graph.until[node] = k, since[slot], until[slot]
        graph.free[node] = since[slot] + problem.duration[k]
        graph.place[node], graph.day[node] = problem.place[k], routine.day[k]
        group = problem.group[k]
        graph.last_start[group] = max(graph.last_start[group], until[slot])
        graph.first_end[group] = min(graph.first_end[group], max(graph.free[node], since[slot] + 1))
    for stage in range(len(ready)):
        for node in range(stages[stage], stages[stage + 1]):
            graph.after[node] = first_from(graph.until, node + 1, stages[stage + 1], graph.free[node])
    return graph


@compiled
def relax(problem: Problem, routine: Routine, graph: Graph, bound: Bound, excess: Floats) -> float:
    """Fills in `bound` for its prices and returns its value. `excess` gets how far the best path breaks each rule."""
    prices, onward, ceiling = bound
    breaks, travel, groups = routine.breaks, problem.travel, len(problem.required)
    until, place, day, stages = graph.until, graph.place, graph.day, graph.stages
    successor = np.full(len(until), -1)
    for stage in range(len(stages) - 2, -1, -1):
        highest = -np.inf
        for node in range(stages[stage + 1] - 1, stages[stage] - 1, -1):
            here, free, today = place[node], graph.free[node], day[node]
            toll = problem.travel_cost + prices[groups + today]
            home = travel[here, problem.destination]
            best = -problem.travel_cost * home if free + home <= problem.end else -np.inf
            for move in range(breaks.moves[stage], breaks.moves[stage + 1]):
                target, length = breaks.target[move], breaks.length[move]
                first, last = graph.after[node], stages[target + 1]
                if target != stage:
                    if stages[target] == last or ceiling[stages[target]] <= best:
                        continue
                    rested = arrival(free, 0, length, breaks.finish[move], breaks.latest[move])
                    first = first_from(until, stages[target], last, rested)
                for other in range(first, last):
                    if ceiling[other] <= best:
                        break
                    if onward[other] > best:
                        walk = travel[here, place[other]]
                        value = onward[other] - (toll * walk if day[other] == today else 0.0)
                        if value > best and free + length + walk <= until[other]:
                            best, successor[node] = value, other
            if node:
                stop = graph.stop[node]
                best += problem.score[stop] - prices[problem.group[stop]] - prices[groups + today] * routine.busy[stop]
            highest = max(highest, best)
            onward[node], ceiling[node] = best, highest

    value = onward[0]
    for rule in range(len(prices)):
        excess[rule] = -1 if rule < groups else -routine.budget[rule - groups]
        value -= prices[rule] * excess[rule]
    node = 0
    while successor[node] >= 0:
        other = successor[node]
        walk = travel[place[node], place[other]] if day[node] == day[other] else 0
        excess[problem.group[graph.stop[other]]] += 1
        excess[groups + day[other]] += walk + routine.busy[graph.stop[other]]
        node = other
    return value


class Pricing:
    """Lowers the bound by subgradient steps: what the best path overuses gets dearer, what it leaves gets cheaper."""

    def __init__(self, problem: Problem, routine: Routine) -> None:
        graph = _build_graph(problem, routine)
        self.problem, self.routine, self.graph = problem, routine, graph
        groups, size = len(problem.required), len(problem.required) + len(routine.budget)
        prices = np.zeros(size)
        # A required group that no path can take twice needs no fine price, only a reward that no path turns down.
        single = problem.required & (graph.first_end > graph.last_start)
        prices[:groups][single] = -min(1 + problem.score.clip(0).sum(), 300)
        self.best = Bound(prices, np.empty(len(graph.stop)), np.empty(len(graph.stop)))
        self.excess = np.empty(size)
        self.value = relax(problem, routine, graph, self.best, self.excess)
        self.prices, self.direction, self.stride = prices.copy(), np.zeros(size), 1.0

    def improve(self, rounds: int, reached: float) -> None:
        """`reached` is the value of the best route known."""
        self.value, self.stride = _descend(
            self.problem, self.routine, self.graph, self.best, self.prices, self.excess, self.direction,
            self.value, self.stride, reached, rounds,
        )  # fmt: skip


@compiled
def _descend(
    problem: Problem,
    routine: Routine,
    graph: Graph,
    best: Bound,
    prices: Floats,
    excess: Floats,
    direction: Floats,
    lowest: float,
    stride: float,
    reached: float,
    rounds: int,
) -> tuple[float, float]:
    groups = len(problem.required)
    trial = Bound(prices, np.empty_like(best.onward), np.empty_like(best.onward))
    visit = max(routine.busy.mean(), 1.0)  # budgets are priced per tick, but stepped per visit
    for _ in range(rounds):
        norm = 0.0
        for rule in range(len(prices)):
            push = 0.5 * direction[rule] + (excess[rule] if rule < groups else excess[rule] / visit)
            floored = prices[rule] <= 0 and not (rule < groups and problem.required[rule])
            direction[rule] = 0.0 if floored and push < 0 else push
            norm += direction[rule] ** 2
        if norm < 1e-9 or lowest <= reached:
            break
        step = stride * (lowest - reached) / norm
        for rule in range(len(prices)):
            prices[rule] += step * (direction[rule] if rule < groups else direction[rule] / visit)
            if not (rule < groups and problem.required[rule]):
                prices[rule] = max(prices[rule], 0.0)
        value = relax(problem, routine, graph, trial, excess)
        if value < lowest:
            lowest, stride = value, min(1.1 * stride, 2.0)
            for rule in range(len(prices)):
                best.prices[rule] = prices[rule]
            for node in range(len(best.onward)):
                best.onward[node], best.ceiling[node] = trial.onward[node], trial.ceiling[node]
        else:
            stride *= 0.9
    return lowest, stride
