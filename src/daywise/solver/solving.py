"""The one entry point of the solvers. It proves what it can, and searches where that leaves a gap."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from daywise.programme import DaywiseError
from daywise.solver.errors import InfeasibleError, MissingTransitionsError, UnsupportedBudgetError
from daywise.solver.exact.branch_and_bound import TOLERANCE, branch
from daywise.solver.exact.relaxation import Pricing
from daywise.solver.flattening import flatten
from daywise.solver.heuristic.ils import ils
from daywise.solver.heuristic.search import Interrupted, search
from daywise.solver.problem import Effort, Floats, Ints, Problem
from daywise.solver.side_constraints import SideConstraints, counted_travel, time_route, unconstrained

SOLVERS = ("default", "ils", "ils-tp")
# Work is counted in nodes relaxed. Less goes into a gap that is too small to matter, or that has stopped closing.
PROOF_WORK, WORK_WHEN_CLOSE, CLOSE = 1_500_000, 180_000, 0.005
PATIENCE, PROGRESS = 8000, 0.15  # from this many labels on, the share of the gap that a turn must close
LABEL_WORK, MOST_LABELS = 2, 2_000_000
WORTH_SEARCHING, SEARCH_WORK = 0.01, 0.1


@dataclass(frozen=True, slots=True)
class Solution:
    """Stop numbers in order, each one's earliest start, their scores less the cost of travel, and a bound on that."""

    route: Ints
    starts: Ints
    score: float
    bound: float
    interrupted: bool = False


def solve(
    problem: Problem,
    effort: Effort = Effort(),
    solver: str = "default",
    *,
    constraints: SideConstraints | None = None,
    start: Ints | None = None,
    routine: SideConstraints | None = None,  # TRANSITION
    transitions: Floats | None = None,
) -> Solution:
    """The best route found. Ctrl-C ends the work early and marks the solution.

    Args:
        start: A feasible route, with every required group, that the result is at least as good as.
        transitions: For `ils-tp`, the probability of each stop after each other; the last row is for a first visit.

    Raises:
        ConflictError: If no route holds just the required groups.
    """
    constraints = constraints or routine  # TRANSITION
    if solver not in SOLVERS:
        raise DaywiseError(f"unknown solver {solver!r}: use {', '.join(SOLVERS)}")
    if solver == "ils-tp" and transitions is None:
        raise MissingTransitionsError
    # Without a timetable to hold it, the relaxation is too loose to repay its cost.
    loose = constraints is None and (np.mean(problem.latest > problem.earliest) > 0.5 or not problem.duration.all())
    constraints = constraints or unconstrained(problem)
    if solver != "default" and constraints.has_budget:
        raise UnsupportedBudgetError
    run = _Run(problem, constraints, effort, required_route(problem, constraints) if start is None else start)
    try:
        if solver != "default":
            run.search(effort, transitions if solver == "ils-tp" else None, papers=True)
            run.bound = _packing_bound(run.problem) if loose else Pricing(run.problem, constraints).value
        elif loose:
            run.bound = _packing_bound(run.problem)
            run.search(effort)
        else:
            run.prove()
            if run.worth_searching():
                run.bound = min(run.bound, _packing_bound(run.problem))
                left = effort.seconds and max(run.seconds_left(), 0.1 * effort.seconds)
                run.search(replace(effort, work=SEARCH_WORK * effort.work, seconds=left))
    except KeyboardInterrupt:
        return replace(run.solution(), interrupted=True)
    return run.solution()


def required_route(problem: Problem, constraints: SideConstraints) -> Ints:
    """Any route through just the required groups."""
    route = np.empty(0, np.int64)
    if problem.required.any():
        bare = problem._replace(score=np.zeros_like(problem.score), travel_cost=0.0)
        pricing = Pricing(bare, constraints)
        route = branch(bare, constraints, pricing.graph, pricing.best, -0.5, -np.inf, MOST_LABELS)[0]
    if len(route) < problem.required.sum() or not time_route(problem, constraints.breaks, route)[0]:
        raise InfeasibleError
    return route


class _Run:
    """The best route and the lowest bound so far, on scores scaled to at most 1."""

    def __init__(self, problem: Problem, constraints: SideConstraints, effort: Effort, start: Ints) -> None:
        self.original, self.constraints, self.effort, self.began = problem, constraints, effort, time.perf_counter()
        self.scale = float(problem.score.max(initial=0)) or 1.0
        self.problem = problem._replace(score=problem.score / self.scale, travel_cost=problem.travel_cost / self.scale)
        self.route, self.value = start, self.worth(self.problem, start)
        self.bound = float(self.problem.score.clip(0).sum())

    def worth(self, problem: Problem, route: Ints) -> float:
        home = problem.travel[problem.place[route[-1]] if len(route) else problem.origin, problem.destination]
        travel = counted_travel(problem, self.constraints, route).sum() + home
        return float(problem.score[route].sum() - problem.travel_cost * travel)

    def seconds_left(self) -> float:
        return self.began + (self.effort.seconds or np.inf) - time.perf_counter()

    def worth_searching(self) -> bool:
        """On a pure timetable, more proving finds better routes sooner than the search does."""
        problem, far = self.problem, self.bound - self.value > WORTH_SEARCHING * abs(self.bound)
        return far and not self.constraints.has_budget and bool((problem.latest > problem.earliest).any())

    def prove(self) -> None:
        """Alternates better prices with wider branching, until the bound meets the route or the effort is spent."""
        pricing, work, gap = Pricing(self.problem, self.constraints), 0.0, np.inf
        for rounds, depth, labels in _turns():
            if rounds:
                pricing.improve(rounds, self.value)
            self.bound = min(self.bound, pricing.value)
            floor = self.bound - depth * (self.bound - self.value)
            route, value, bound = branch(
                self.problem, self.constraints, pricing.graph, pricing.best, self.value, floor, labels
            )
            if value > self.value:
                self.route, self.value = route, value
            self.bound = min(self.bound, bound)
            work += (rounds * len(pricing.graph.stop) + LABEL_WORK * labels) / self.effort.work
            gap, before = self.bound - self.value, gap
            share = gap / max(abs(self.bound), TOLERANCE)
            stalled = labels >= PATIENCE and before - gap < PROGRESS * gap
            if stalled and self.worth_searching():
                spent = True
            elif self.effort.seconds:  # each turn takes about as long as all before it
                spent = self.seconds_left() < (0.7 if self.worth_searching() else 0.5) * self.effort.seconds
            else:
                spent = work > (WORK_WHEN_CLOSE if share < CLOSE else PROOF_WORK)
            if spent or gap <= 2 * TOLERANCE:
                return

    def search(self, effort: Effort, transitions: Floats | None = None, papers: bool = False) -> None:
        flat, start = flatten(self.problem, self.constraints, self.route, settled=not papers)
        stops, extra = len(self.problem.score), len(self.constraints.breaks.windows)
        if transitions is not None:  # what follows a break counts as a first visit
            transitions = np.pad(np.pad(transitions, ((0, extra), (0, 0)), "edge"), ((0, 0), (0, extra)))
        found = start
        try:
            if time_route(flat, unconstrained(flat).breaks, start)[0]:
                found = ils(flat, effort, start, transitions) if papers else search(flat, effort, start)
        except Interrupted as stopped:
            found = stopped.route
            raise
        finally:
            route = found[found < stops]
            value = self.worth(self.problem, route)
            if value > self.value and time_route(self.problem, self.constraints.breaks, route)[0]:
                self.route, self.value = route, value

    def solution(self) -> Solution:
        problem, route, gap = self.original, self.route, self.bound - self.value
        starts = np.maximum(time_route(problem, self.constraints.breaks, route)[1], problem.earliest[route])
        score = self.worth(problem, route)
        return Solution(route, starts, score, score + gap * self.scale * (gap > 1e-7))


def _turns() -> Iterator[tuple[int, float, int]]:
    """Rounds of pricing, then how far into the gap to branch, and on how many labels. A plain timetable takes one."""
    yield 0, 0.0, 1
    yield 16, 0.1, 1000
    for turn in count():
        yield 8, 1.0, min(2000 * 2 ** min(turn, 20), MOST_LABELS)


def _packing_bound(problem: Problem) -> float:
    """The score if all the time in which anything is open were packed with the best stops, each a short walk away."""
    useful = (problem.score > 0) & (problem.earliest <= problem.latest)
    if not useful.any():
        return 0.0
    travel = problem.travel.astype(float)
    visitors = np.bincount(problem.place, minlength=len(travel))
    travel[visitors == 1, visitors == 1] = np.inf
    nearest = travel[visitors > 0].min(0).clip(max=problem.travel.max())
    score, walk = problem.score[useful], nearest[problem.place[useful]]
    since, until = problem.earliest[useful] - walk, (problem.latest + problem.duration)[useful]
    order = np.argsort(since)
    ends = np.maximum.accumulate(until[order])
    time = ends[-1] - since.min() - (since[order][1:] - ends[:-1]).clip(0).sum()
    time = min(time, problem.end - problem.begin + walk.max())  # the origin may be nearer to the first stop

    cost = problem.duration[useful] + walk + 1e-9
    order = np.argsort(-score / cost)
    room = time + 1e-9 * len(cost) - (cost[order].cumsum() - cost[order])
    return float(score[order] @ np.clip(room / cost[order], 0, 1))
