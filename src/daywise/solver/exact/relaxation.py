"""An upper bound: the longest path through time, once "at most once" and the budgets are priced, not enforced.

Every choice of prices gives a true bound. For a timetable without repeats, the first path is the optimum.
"""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.solver.problem import Floats, Ints, Problem
from daywise.solver.side_constraints import NEVER, SideConstraints, arrival_time

SLOTS_PER_STOP, SPARE_SLOTS = 3, 1500
FIRST_STEP, LEAST_STEP = 0.2, 0.005  # of a group's score
GROWTH, SHRINKAGE, MOST_STEPS = 1.1, 0.6, 3


class Graph(NamedTuple):
    """Nodes of (stop, slot of start times from `since` to `until`, stage of breaks). Node 0 is the origin.

    A slot may be entered as late as it lasts and is left as if entered at once, so no real route is lost.

    Attributes:
        stages: The nodes of stage s are numbered from `stages[s]` up to `stages[s + 1]`, in order of `until`.
        after: The first node of the same stage that may follow.
        clear: The first node of the same stage that whoever reaches this one could reach instead, from anywhere.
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
    clear: Ints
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


def _build_graph(problem: Problem, constraints: SideConstraints) -> Graph:
    useful = ((problem.score > 0) | problem.required[problem.group]) & (problem.earliest <= problem.latest)
    stop = np.flatnonzero(useful)
    since, until = problem.earliest[stop], problem.latest[stop]
    if total := int((until - since).sum()):
        step = constraints.grain * -(-total // (constraints.grain * (SLOTS_PER_STOP * len(stop) + SPARE_SLOTS)))
        # No slot is longer than its stop, so that time always moves on and the graph has no cycle.
        steps = np.clip(problem.duration[stop], 1, step)
        counts = (until - since) // steps + 1
        stop, steps = stop.repeat(counts), steps.repeat(counts)
        since = since.repeat(counts) + steps * (np.arange(len(stop)) - (counts.cumsum() - counts).repeat(counts))
        until = np.minimum(since + steps - 1, problem.latest[stop])
    order = np.argsort(2 * until + (problem.duration[stop] > 0), kind="stable")
    return _in_stages(problem, constraints, stop[order], since[order], until[order])


@compiled
def _in_stages(problem: Problem, constraints: SideConstraints, stop: Ints, since: Ints, until: Ints) -> Graph:
    ready, deadline = constraints.breaks.ready, constraints.breaks.deadline
    slots, stages = [0], np.zeros(len(ready) + 1, np.int64)
    for stage in range(len(ready)):
        for slot in range(first_from(until, 0, len(until), ready[stage]), len(until)):
            if since[slot] + problem.duration[stop[slot]] <= deadline[stage]:
                slots.append(slot)
        stages[stage + 1] = len(slots)
    rows, ends = np.zeros((8, len(slots)), np.int64), np.full((2, len(problem.required)), -NEVER)
    graph = Graph(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7], stages, ends[0], -ends[1])
    graph.stop[0], graph.until[0], graph.free[0] = -1, -NEVER, problem.begin
    graph.place[0], graph.day[0] = problem.origin, constraints.first_day
    for node in range(1, len(slots)):
        slot = slots[node]
        k = stop[slot]
        graph.stop[node], graph.since[node], graph.until[node] = k, since[slot], until[slot]
        graph.free[node] = since[slot] + problem.duration[k]
        graph.place[node], graph.day[node] = problem.place[k], constraints.day[k]
        group = problem.group[k]
        graph.last_start[group] = max(graph.last_start[group], until[slot])
        graph.first_end[group] = min(graph.first_end[group], max(graph.free[node], since[slot] + 1))
    for stage in range(len(ready)):
        for node in range(stages[stage], stages[stage + 1]):
            graph.after[node] = first_from(graph.until, node + 1, stages[stage + 1], graph.free[node])
            anywhere = graph.until[node] + constraints.farthest if node else NEVER
            graph.clear[node] = first_from(graph.until, node + 1, stages[stage + 1], anywhere)
    return graph


@compiled
def relax(problem: Problem, constraints: SideConstraints, graph: Graph, bound: Bound, excess: Floats) -> float:
    """Fills in `bound` for its prices and returns its value. `excess` gets how far the best path breaks each rule."""
    prices, onward, ceiling = bound
    breaks, travel, groups = constraints.breaks, problem.travel, len(problem.required)
    until, place, day, stages = graph.until, graph.place, graph.day, graph.stages
    successor, firsts = np.full(len(until), -1), np.zeros(len(breaks.target), np.int64)
    for stage in range(len(stages) - 2, -1, -1):
        highest, moves = -np.inf, range(breaks.moves[stage], breaks.moves[stage + 1])
        for node in range(stages[stage + 1] - 1, stages[stage] - 1, -1):
            stop, here, free, today = graph.stop[node], place[node], graph.free[node], day[node]
            rate = prices[groups + today]
            gain = problem.score[stop] - prices[problem.group[stop]] - rate * constraints.busy[stop] if node else 0.0
            home, toll = travel[here, problem.destination], problem.travel_cost + rate
            best = hope = -problem.travel_cost * home if free + home <= problem.end else -np.inf
            for move in moves:
                first, last = graph.after[node], stages[breaks.target[move] + 1]
                if move > moves.start:
                    rested = arrival_time(free, 0, breaks.length[move], breaks.finish[move], breaks.latest[move])
                    first = stages[breaks.target[move]]
                    if first < last and until[first] < rested:
                        first = first_from(until, first, last, rested)
                firsts[move] = first
                if first < last:
                    hope = max(hope, ceiling[first])

            # Most nodes lose to plain waiting even if no walk follows them, so that hope will do as their value.
            clear = graph.clear[node]
            if clear < stages[stage + 1] and gain + hope < ceiling[clear] - toll * constraints.farthest:
                best = hope
            for move in moves:
                for other in range(firsts[move], stages[breaks.target[move] + 1]):
                    if ceiling[other] <= best:
                        break
                    if onward[other] > best:
                        walk = travel[here, place[other]]
                        value = onward[other] - (toll * walk if day[other] == today else 0.0)
                        if value > best and free + breaks.length[move] + walk <= until[other]:
                            best, successor[node] = value, other
            highest = max(highest, gain + best)
            onward[node], ceiling[node] = gain + best, highest

    value = onward[0]
    for rule in range(len(prices)):
        excess[rule] = -1 if rule < groups else -constraints.budget[rule - groups]
        value -= prices[rule] * excess[rule]
    node = 0
    while successor[node] >= 0:
        other = successor[node]
        walk = travel[place[node], place[other]] if day[node] == day[other] else 0
        excess[problem.group[graph.stop[other]]] += 1
        excess[groups + day[other]] += walk + constraints.busy[graph.stop[other]]
        node = other
    return value


class Pricing:
    """Lowers the bound: what the best path overuses gets dearer, and what it leaves gets cheaper.

    Each price has a step of its own, which shrinks when the price turns round. Distant parts of a long event thus
    settle side by side, in about as many rounds as one day needs.
    """

    def __init__(self, problem: Problem, constraints: SideConstraints) -> None:
        self.problem, self.constraints, self.graph = problem, constraints, (graph := _build_graph(problem, constraints))
        groups, nodes = len(problem.required), len(graph.stop)
        self.prices, self.steps, self.excess, self.scale = np.zeros((4, groups + len(constraints.budget)))
        # A required group that no path can take twice needs no fine price, only a reward that no path turns down.
        single = problem.required & (graph.first_end > graph.last_start)
        self.prices[:groups][single] = -min(1 + problem.score.clip(0).sum(), 300)
        self.best = Bound(self.prices.copy(), np.empty(nodes), np.empty(nodes))
        self.value = relax(problem, constraints, graph, self.best, self.excess)

    def improve(self, rounds: int, reached: float) -> None:
        """`reached` is the value of the best route known."""
        problem, stops, groups = self.problem, self.graph.stop[1:], len(self.problem.required)
        if not self.scale.any():
            self.scale[:groups] = problem.required
            np.maximum.at(self.scale, problem.group[stops], problem.score[stops])
            self.scale[groups:] = 3 * problem.score[stops].sum() / max(problem.duration[stops].sum(), 1)
            self.steps[:] = FIRST_STEP * self.scale
        self.steps[:] = np.copysign(np.maximum(abs(self.steps), LEAST_STEP * self.scale), self.steps)
        state = self.best, self.prices, self.steps, self.excess, self.scale
        self.value = _descend(problem, self.constraints, self.graph, *state, self.value, reached, rounds)


@compiled
def _descend(
    problem: Problem,
    constraints: SideConstraints,
    graph: Graph,
    best: Bound,
    prices: Floats,
    steps: Floats,
    excess: Floats,
    scale: Floats,
    lowest: float,
    reached: float,
    rounds: int,
) -> float:
    """A step's sign is the way that its price last went."""
    groups = len(problem.required)
    trial = Bound(prices, np.empty_like(best.onward), np.empty_like(best.onward))
    for _ in range(rounds):
        if lowest <= reached + 1e-10:
            break
        for rule in range(len(prices)):
            floor = -np.inf if rule < groups and problem.required[rule] else 0.0
            if excess[rule] > 0 or (excess[rule] < 0 and prices[rule] > floor):
                steps[rule] *= GROWTH if excess[rule] * steps[rule] > 0 else -SHRINKAGE
                if rule < groups:  # a price above the score would gain nothing
                    prices[rule] = min(prices[rule] + steps[rule] * min(abs(excess[rule]), MOST_STEPS), scale[rule])
                else:
                    prices[rule] += steps[rule]
                prices[rule] = max(prices[rule], floor)
        value = relax(problem, constraints, graph, trial, excess)
        if value < lowest:
            lowest = value
            for rule in range(len(prices)):
                best.prices[rule] = prices[rule]
            for node in range(len(best.onward)):
                best.onward[node], best.ceiling[node] = trial.onward[node], trial.ceiling[node]
    return lowest
