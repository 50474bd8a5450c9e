"""One run of the solver: the best route and the lowest bound so far, and the steps that bring them together."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from daywise.solver.exact.branch_and_bound import MAX_LABELS, branch_and_bound
from daywise.solver.exact.knapsack import knapsack_bound
from daywise.solver.exact.relaxation import TOLERANCE
from daywise.solver.exact.subgradient import LagrangianDual
from daywise.solver.heuristic.flattening import FlatProblem, flatten, flatten_transitions, pin_breaks
from daywise.solver.heuristic.ils import ils
from daywise.solver.heuristic.search import search
from daywise.solver.heuristic.time_windows import Interrupted
from daywise.solver.problem import Effort, Floats, Ints, Problem, Solution
from daywise.solver.side_constraints import SideConstraints, candidate_stops, route_value, time_route, unconstrained

# Gaps between the route and the bound, as shares of the bound.
SMALL_GAP = 0.005  # too small to matter, so it gets less work
SEARCH_GAP = 0.01  # above it, the heuristic search is worth a try

# The work of a proof is counted in nodes relaxed.
PROOF_WORK = 1_500_000
SMALL_GAP_WORK = 180_000
LABEL_WORK = 2  # what a label costs beside a node

# A proof has stalled when a turn with this many labels closes less than this share of the gap that it leaves.
STALL_LABELS = 8000
MIN_PROGRESS = 0.15

MAX_FLEXIBLE_SHARE = 0.5  # of stops whose start is not fixed; with more, the relaxation does not repay its cost
WIDE_GROUPS = 75  # with fewer groups of such stops, a proof is tried all the same

# Under a time limit, no turn starts with less than this share left: each takes about as long as all before it.
TURN_RESERVE = 0.5
TURN_AND_SEARCH_RESERVE = 0.7

SEARCH_SHARE = 0.1  # after a proof the search starts from a good route, and needs only this share of the effort
WIDE_SEARCH_SHARE = 0.3  # where it takes over after the first dive, and so has the proof's time too
FREE_BREAKS_SHARE = 0.3  # of the search's effort
ROUNDING_GAP = 1e-7  # a gap up to this, in scaled scores, is reported as none


class _Turn(NamedTuple):
    """Subgradient `rounds`, then branching on up to `labels` that reaches a share `depth` down into the gap."""

    rounds: int
    depth: float
    labels: int


def _turns(fineness: float) -> Iterator[_Turn]:
    yield _Turn(rounds=0, depth=0.0, labels=1)  # one dive, which proves fixed times without repeats
    # A good incumbent, so that the next turns prune well.
    yield _Turn(rounds=16, depth=0.1, labels=ceil(1000 * fineness))
    labels = ceil(2000 * fineness)
    while True:
        yield _Turn(rounds=8, depth=1.0, labels=labels)
        labels = min(2 * labels, MAX_LABELS)


class Run:
    """Holds a feasible route and a true bound at every moment, so that it can be interrupted at any.

    Attributes:
        problem: The problem with its scores scaled to at most 1, so that one tolerance serves all.
        value, bound: The route's value and the upper bound, on that scale.
    """

    def __init__(self, problem: Problem, constraints: SideConstraints, effort: Effort, start: Ints) -> None:
        self._original = problem
        self._constraints = constraints
        self._effort = effort
        self._began = time.perf_counter()
        self._scale = float(problem.score.max(initial=0)) or 1.0
        self.problem = problem._replace(
            score=problem.score / self._scale, travel_cost=problem.travel_cost / self._scale
        )
        self.route = start
        self.value = route_value(self.problem, constraints, start)
        self.bound = float(np.maximum(self.problem.score, 0).sum())

    @property
    def gap(self) -> float:
        return self.bound - self.value

    @property
    def is_mostly_flexible(self) -> bool:
        """Whether most of the stops that are worth making have no fixed start."""
        return len(self._flexible_stops) > MAX_FLEXIBLE_SHARE * len(self._stops)

    def prove(self) -> None:
        """Alternates better multipliers with wider branching, until the gap is closed or the effort is spent."""
        fineness = sqrt(min(self._effort.work, 1))
        dual = LagrangianDual(self.problem, self._constraints, fineness)
        work = 0.0
        previous_gap = np.inf
        for turn in _turns(fineness):
            self._take_turn(dual, turn)
            work += (turn.rounds * len(dual.graph.stop) + LABEL_WORK * turn.labels) / self._effort.work
            if self.gap <= 2 * TOLERANCE or self._proof_is_spent(work):
                return
            stalled = turn.labels >= STALL_LABELS and previous_gap - self.gap < MIN_PROGRESS * self.gap
            if (stalled or self._is_wide) and self.is_worth_searching():
                return
            previous_gap = self.gap

    def is_worth_searching(self) -> bool:
        """Where all times are fixed, more branching finds better routes sooner."""
        if self.gap <= SEARCH_GAP * abs(self.bound):
            return False
        return bool((self.problem.latest > self.problem.earliest).any())

    def bound_by_knapsack(self, target: float = -np.inf) -> None:
        """Unless the bound meets the route already, or the `target` that would be low enough."""
        target = max(target, self.value)
        if self.bound > target:
            self.bound = min(self.bound, knapsack_bound(self.problem, self._constraints, target))

    def effort_after_proof(self) -> Effort:
        share = WIDE_SEARCH_SHARE if self._is_wide else SEARCH_SHARE
        effort = self._effort.part(work=share)
        if effort.seconds:
            return replace(effort, seconds=max(self._seconds_left(), share * effort.seconds))
        return effort

    def search(self, effort: Effort) -> None:
        """Improves the route by simulated annealing."""
        if len(self._constraints.breaks.windows):  # first with the breaks free to move, to find good places for them
            self._search(self._flattened(), effort.part(FREE_BREAKS_SHARE, FREE_BREAKS_SHARE))
            effort = effort.part(1 - FREE_BREAKS_SHARE, 1 - FREE_BREAKS_SHARE)
        self._search(pin_breaks(self._flattened()), effort)

    def ils(self, transitions: Floats | None) -> None:
        """Improves the route by iterated local search: ILS_TP if there are `transitions`. It must start on time."""
        flat = self._flattened()
        if not _is_on_time(flat):
            flat = pin_breaks(flat)
        if _is_on_time(flat):
            padded = None if transitions is None else flatten_transitions(transitions, flat)
            self._improve(flat, lambda: ils(flat.problem, self._effort, flat.route, padded, self._constraints))

    def solution(self) -> Solution:
        """The route and the bound so far, in the problem's own scores."""
        problem = self._original
        arrivals = time_route(problem, self._constraints.breaks, self.route).arrivals
        score = route_value(problem, self._constraints, self.route)
        return Solution(
            route=self.route,
            starts=np.maximum(arrivals, problem.earliest[self.route]),
            score=score,
            bound=score + self.gap * self._scale if self.gap > ROUNDING_GAP else score,
        )

    def _take_turn(self, dual: LagrangianDual, turn: _Turn) -> None:
        if turn.rounds:
            dual.improve(turn.rounds, self.value)
        self.bound = min(self.bound, dual.bound)
        threshold = self.bound - turn.depth * self.gap
        outcome = branch_and_bound(
            self.problem, self._constraints, dual.graph, dual.relaxation, self.value, threshold, turn.labels
        )
        if outcome.value > self.value:
            self.route = outcome.route
            self.value = outcome.value
        self.bound = min(self.bound, outcome.bound)

    def _proof_is_spent(self, work: float) -> bool:
        if self._effort.seconds:
            reserve = TURN_AND_SEARCH_RESERVE if self.is_worth_searching() else TURN_RESERVE
            return self._seconds_left() < reserve * self._effort.seconds
        is_small = self.gap / max(abs(self.bound), TOLERANCE) < SMALL_GAP
        return work > (SMALL_GAP_WORK if is_small else PROOF_WORK)

    def _seconds_left(self) -> float:
        return self._began + (self._effort.seconds or np.inf) - time.perf_counter()

    @cached_property
    def _stops(self) -> Ints:
        return candidate_stops(self.problem, self._constraints)

    @cached_property
    def _flexible_stops(self) -> Ints:
        return self._stops[self.problem.latest[self._stops] > self.problem.earliest[self._stops]]

    @cached_property
    def _is_wide(self) -> bool:
        """Whether so many groups have open windows that no proof is in reach. Quotas can still put one there."""
        if len(self._constraints.quotas.limit) or not self.is_mostly_flexible:
            return False
        return len(np.unique(self.problem.group[self._flexible_stops])) > WIDE_GROUPS

    def _flattened(self) -> FlatProblem:
        return flatten(self.problem, self._constraints.breaks, self.route)

    def _search(self, flat: FlatProblem, effort: Effort) -> None:
        self._improve(flat, lambda: search(flat.problem, effort, flat.route, self._constraints))

    def _improve(self, flat: FlatProblem, heuristic: Callable[[], Ints]) -> None:
        """Keeps what the heuristic finds, also if it is interrupted."""
        try:
            found = heuristic()
        except Interrupted as interrupted:
            self._keep_if_better(flat.without_breaks(interrupted.route))
            raise
        self._keep_if_better(flat.without_breaks(found))

    def _keep_if_better(self, route: Ints) -> None:
        value = route_value(self.problem, self._constraints, route)
        if value > self.value and time_route(self.problem, self._constraints.breaks, route).feasible:
            self.route = route
            self.value = value


def _is_on_time(flat: FlatProblem) -> bool:
    return time_route(flat.problem, unconstrained(flat.problem).breaks, flat.route).feasible
