"""Feasible routes, by best-first branch and bound over the time-expanded graph, with the relaxation as the bound."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled, inner
from daywise.solver.exact.graph import Graph, bisect_left
from daywise.solver.exact.relaxation import TOLERANCE, Relaxation
from daywise.solver.problem import NEVER, Ints, Problem
from daywise.solver.quotas import Quotas
from daywise.solver.side_constraints import UNLIMITED, SideConstraints, arrival_time

MAX_LABELS = 2_000_000  # a few hundred megabytes, with the queue and the table of dominance
# A bound credits a group's multiplier whether the route makes the group now or puts it off, so a dive that went by
# bounds alone would put it off until too late. It counts this share of the multiplier on top.
DIVE_BIAS = 0.6
_NO_LABEL = -1


class Outcome(NamedTuple):
    """The best route that beats the incumbent (empty if none does), the best value now known, and an upper bound."""

    route: Ints
    value: float
    bound: float


class _Label(NamedTuple):
    """A partial route, which ends at `node`. Label 0 is the empty one.

    Attributes:
        parent: The label that it extends.
        free: When its last stop ends.
        spent: The ticks that it has taken from that day's budget; 0 if there is none, so that more labels compare.
    """

    parent: int
    node: int
    stage: int
    free: int
    spent: int
    value: float


@compiled
def branch_and_bound(
    problem: Problem,
    constraints: SideConstraints,
    graph: Graph,
    relaxation: Relaxation,
    incumbent: float,
    threshold: float,
    max_labels: int,
) -> Outcome:
    """Looks for a route whose value is above `incumbent`, among about `max_labels` partial routes.

    It dives: the most promising extension is followed to the end before the queue gets a turn, so that routes are
    found early. Of the other extensions, only those whose upper bound is above `threshold` are queued.
    """
    multipliers, onward, ceiling = relaxation
    breaks = constraints.breaks
    groups = len(problem.required)
    watched = [group for group in graph.live_groups if multipliers[group] != 0 or problem.required[group]]
    quotas = constraints.quotas
    quota_prices = multipliers[groups + len(constraints.budget) :]
    live_quotas = [quota for quota in range(len(quotas.limit)) if graph.last_use[quota] > -NEVER]
    used = np.zeros(len(quotas.limit), np.int64)
    visited_by = np.full(groups, _NO_LABEL)
    labels = [_Label(parent=_NO_LABEL, node=0, stage=0, free=problem.begin, spent=0, value=0.0)]
    queue = [(-np.inf, 0)]  # upper bound and label, both negated: the highest comes first, and of equals the newest
    best_in_state = {0: -np.inf}  # the entry only tells Numba the types
    dive = _NO_LABEL
    winner = _NO_LABEL
    while True:
        current = dive
        if current == _NO_LABEL:
            if not queue or -queue[0][0] <= incumbent + TOLERANCE or len(labels) > max_labels:
                break
            current = -heappop(queue)[1]
        dive = _NO_LABEL
        label = labels[current]

        # A label's state is where and when it stands, and what it has used of the groups and quotas still open.
        state = _hash(_hash(_hash(label.node) + label.free) + label.spent)
        for quota in live_quotas:
            used[quota] = 0
        ancestor = current
        while ancestor > 0:
            stop = graph.stop[labels[ancestor].node]
            for entry in range(quotas.first[stop], quotas.first[stop + 1]):
                used[quotas.quota[entry]] += quotas.amount[entry]
            group = problem.group[stop]
            visited_by[group] = current
            if graph.last_start[group] >= label.free:
                state += _hash(group)
            ancestor = labels[ancestor].parent

        # `credit` plus a node's `onward` bounds every route that goes on through that node.
        credit = label.value
        incomplete = False
        infeasible = False
        for group in watched:
            if visited_by[group] != current:
                incomplete |= problem.required[group]
                if graph.last_start[group] >= label.free:
                    credit += multipliers[group]
                else:
                    infeasible |= problem.required[group]
        for quota in live_quotas:
            unbalanced = quotas.exact[quota] and used[quota] != 0
            incomplete |= unbalanced
            if graph.last_use[quota] < label.free:
                infeasible |= unbalanced
                continue
            credit += quota_prices[quota] * (quotas.limit[quota] - used[quota])
            if used[quota]:
                state += _hash(_hash(groups + quota) + used[quota])
        if infeasible or (state in best_in_state and best_in_state[state] >= label.value - TOLERANCE):
            continue
        best_in_state[state] = label.value
        today = graph.day[label.node]
        for day in range(today, len(constraints.budget)):
            credit += multipliers[groups + day] * (constraints.budget[day] - (label.spent if day == today else 0))

        # The route may end here.
        here = graph.place[label.node]
        home = problem.travel[here, problem.destination]
        final_value = label.value - problem.travel_cost * home
        if not incomplete and label.free + home <= problem.end and final_value > incumbent + TOLERANCE:
            incumbent = final_value
            winner = current

        # Or it goes on, by any move of the breaks, to any node. This stays in line: a call would count references.
        dive_bound = -np.inf
        dive_promise = -np.inf
        cutoff = incumbent + TOLERANCE
        for move in range(breaks.moves[label.stage], breaks.moves[label.stage + 1]):
            stage = breaks.target[move]
            length = breaks.length[move]
            rested = arrival_time(label.free, 0, length, breaks.finish[move], breaks.latest[move])
            last = graph.stages[stage + 1]
            for node in range(bisect_left(graph.until, graph.stages[stage], last, rested), last):
                if credit + ceiling[node] <= cutoff:
                    break
                stop = graph.stop[node]
                if credit + onward[node] <= cutoff or visited_by[problem.group[stop]] == current:
                    continue
                day = graph.day[node]
                travel = problem.travel[here, graph.place[node]]
                start = max(rested, label.free + length + travel, problem.earliest[stop])
                end = start + problem.duration[stop]
                counted = travel if day == today else 0
                spent = (label.spent if day == today else 0) + counted + constraints.busy[stop]
                bound = credit + onward[node] - (problem.travel_cost + multipliers[groups + today]) * counted
                in_time = graph.since[node] <= start <= graph.until[node] and end <= breaks.deadline[stage]
                if not in_time or spent > constraints.budget[day] or bound <= cutoff:
                    continue
                if live_quotas and _exceeds(quotas, used, stop):
                    continue
                value = label.value + problem.score[stop] - problem.travel_cost * counted
                child = len(labels)
                tracked = spent if constraints.budget[day] < UNLIMITED else 0
                labels.append(_Label(parent=current, node=node, stage=stage, free=end, spent=tracked, value=value))
                promise = bound + DIVE_BIAS * max(multipliers[problem.group[stop]], 0.0)
                if promise > dive_promise:  # the dive goes on with this child, and the one before may be queued instead
                    dive_promise = promise
                    dive, child = child, dive
                    dive_bound, bound = bound, dive_bound
                    cutoff = max(cutoff, min(dive_bound, threshold))
                if child != _NO_LABEL and bound > threshold:
                    heappush(queue, (-bound, -child))

    unexplored = max(threshold, -queue[0][0]) if queue else threshold
    return Outcome(_trace_route(labels, winner, graph.stop), incumbent, max(incumbent, unexplored))


@compiled
def _trace_route(labels: list[_Label], last: int, node_stops: Ints) -> Ints:
    backwards = []
    while last > 0:
        backwards.append(node_stops[labels[last].node])
        last = labels[last].parent
    route = np.empty(len(backwards), np.int64)
    for position in range(len(backwards)):
        route[position] = backwards[-1 - position]
    return route


@inner
def _exceeds(quotas: Quotas, used: Ints, stop: int) -> bool:
    exceeds = False
    for entry in range(quotas.first[stop], quotas.first[stop + 1]):
        quota = quotas.quota[entry]
        exceeds |= used[quota] + quotas.amount[entry] > quotas.limit[quota]
    return exceeds


@inner
def _hash(number: int) -> int:
    """Spreads a number over 64 bits, so that sums of hashes tell sets apart, as in Zobrist hashing."""
    number = (np.int64(number) + 1) * 0x5851F42D4C957F2D  # type: ignore[assignment]  # 64 bits in plain Python too
    number = (number ^ (number >> 31)) * 0x2545F4914F6CDD1D
    return number ^ (number >> 29)
