"""Lowers the relaxation's bound by a subgradient method: what its path overuses gets dearer, and the rest cheaper.

Each multiplier has a step of its own, which grows while it keeps its direction and shrinks when it turns, as in Rprop.
Distant parts of a long route thus settle side by side, in about as many rounds as one day needs.
"""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.solver.exact.graph import Graph, build_graph
from daywise.solver.exact.relaxation import TOLERANCE, Relaxation, relax
from daywise.solver.problem import Floats, Problem
from daywise.solver.side_constraints import SideConstraints

FIRST_STEP = 0.2  # as a share of the multiplier's scale
MIN_STEP = 0.005  # each call to `improve` starts with at least this share, so that no multiplier freezes
STEP_GROWTH = 1.1
STEP_SHRINKAGE = 0.6  # outweighs the growth, so that a multiplier which swings to and fro comes to rest
MAX_STEPS_AT_ONCE = 3  # a path that loops through one group many times must not throw its multiplier far off
BUDGET_SCALE = 3  # in mean scores per tick: the stops that compete for a budget are better than the mean
MAX_REWARD = 300  # for a mandatory stop; sums of larger ones would round by more than the tolerance


class _Descent(NamedTuple):
    """Where the method stands. Arrays are laid out like `Relaxation.multipliers`.

    Attributes:
        steps: Their sign is the way that each multiplier last went.
        scale: The size that each multiplier may be expected to reach.
        least: The lowest that each may be. That of an equality, as a required group is, may be negative.
    """

    multipliers: Floats
    subgradient: Floats
    steps: Floats
    scale: Floats
    least: Floats


class LagrangianDual:
    """The search for the multipliers with the lowest bound.

    Attributes:
        bound: The lowest upper bound so far.
        relaxation: The multipliers that give it, with their paths through `graph`.
    """

    def __init__(self, problem: Problem, constraints: SideConstraints, fineness: float = 1.0) -> None:
        self._problem = problem
        self._constraints = constraints
        self.graph = build_graph(problem, constraints, fineness)
        self._descent = _first_descent(problem, constraints, self.graph)
        nodes = len(self.graph.stop)
        self.relaxation = Relaxation(self._descent.multipliers.copy(), onward=np.empty(nodes), ceiling=np.empty(nodes))
        self.bound = relax(problem, constraints, self.graph, self.relaxation, self._descent.subgradient)

    def improve(self, rounds: int, incumbent: float) -> None:
        """Takes up to `rounds` steps, and stops when the bound meets `incumbent`, the value of the best route known."""
        self.bound = _descend(
            self._problem, self._constraints, self.graph, self._descent, self.relaxation, self.bound, incumbent, rounds
        )


@compiled
def _first_descent(problem: Problem, constraints: SideConstraints, graph: Graph) -> _Descent:
    """A group's scale is its best score, or the highest possible if it is required. A quota's is that per unit."""
    quotas = constraints.quotas
    groups = len(problem.required)
    first_quota = groups + len(constraints.budget)
    count = first_quota + len(quotas.limit)
    multipliers = np.zeros(count)
    scale = np.zeros(count)
    least = np.zeros(count)

    reward = 1.0
    for score in problem.score:
        reward += max(score, 0.0)
    for group in graph.live_groups:
        if problem.required[group]:
            scale[group] = 1
            least[group] = -np.inf
            # One that no path can take twice needs no fine tuning, only a reward that no path turns down.
            if graph.first_end[group] > graph.last_start[group]:
                multipliers[group] = -min(reward, MAX_REWARD)

    total_score = 0.0
    total_ticks = 0
    for stop in graph.stop[1:]:
        scale[problem.group[stop]] = max(scale[problem.group[stop]], problem.score[stop])
        total_score += problem.score[stop]
        total_ticks += problem.duration[stop]
    for day in range(groups, first_quota):
        scale[day] = BUDGET_SCALE * total_score / max(total_ticks, 1)

    entries = np.zeros(len(quotas.limit))
    units = np.zeros(len(quotas.limit))
    for entry, quota in enumerate(quotas.quota):
        entries[quota] += 1
        units[quota] += abs(quotas.amount[entry])
        scale[first_quota + quota] = max(scale[first_quota + quota], scale[problem.group[quotas.stop[entry]]])
    for quota in range(len(quotas.limit)):
        scale[first_quota + quota] /= max(units[quota] / max(entries[quota], 1), 1)
        least[first_quota + quota] = -np.inf if quotas.exact[quota] else 0

    steps = np.empty(count)
    for index in range(count):
        steps[index] = FIRST_STEP * scale[index]
    return _Descent(multipliers, np.zeros(count), steps, scale, least)


@compiled
def _descend(
    problem: Problem,
    constraints: SideConstraints,
    graph: Graph,
    descent: _Descent,
    best: Relaxation,
    lowest: float,
    incumbent: float,
    rounds: int,
) -> float:
    """Returns the lowest bound. Whenever that falls, `best` is overwritten with the relaxation that gave it."""
    multipliers, subgradient, steps, scale, least = descent
    groups = len(problem.required)
    trial = Relaxation(multipliers, np.empty_like(best.onward), np.empty_like(best.onward))
    live = list(graph.live_groups) + list(range(groups, len(multipliers)))
    for index in live:
        steps[index] = np.copysign(max(abs(steps[index]), MIN_STEP * scale[index]), steps[index])
    for _ in range(rounds):
        if lowest <= incumbent + TOLERANCE:
            break
        for index in live:
            excess = subgradient[index]
            if excess > 0 or (excess < 0 and multipliers[index] > least[index]):
                steps[index] *= STEP_GROWTH if excess * steps[index] > 0 else -STEP_SHRINKAGE
                if index < groups:
                    moved = multipliers[index] + steps[index] * min(abs(excess), MAX_STEPS_AT_ONCE)
                    moved = min(moved, scale[index])  # a multiplier above the score would gain nothing
                else:
                    moved = multipliers[index] + steps[index]
                multipliers[index] = max(moved, least[index])
        bound = relax(problem, constraints, graph, trial, subgradient)
        if bound < lowest:
            lowest = bound
            # Loops compile much sooner than assignments to slices.
            for index in live:
                best.multipliers[index] = multipliers[index]
            for node in range(len(best.onward)):
                best.onward[node] = trial.onward[node]
                best.ceiling[node] = trial.ceiling[node]
    return lowest
