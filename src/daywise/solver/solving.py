"""The solver's entry point. It proves what it can, and searches where that leaves a gap."""

from dataclasses import replace

import numpy as np

from daywise.programme import DaywiseError
from daywise.solver.errors import InfeasibleError, MissingTransitionsError, UndecidedError
from daywise.solver.exact.branch_and_bound import branch_and_bound
from daywise.solver.exact.relaxation import TOLERANCE
from daywise.solver.exact.subgradient import LagrangianDual
from daywise.solver.problem import Effort, Floats, Ints, Problem, Solution
from daywise.solver.run import MAX_FLEXIBLE_SHARE, ROUNDING_GAP, Run
from daywise.solver.side_constraints import SideConstraints, time_route, unconstrained

SOLVERS = ("default", "ils", "ils-tp")
FIRST_LABELS = 20_000  # plain branching places most sets of mandatory stops with far fewer, or else not at all
SEARCH_SHARES = (0.05, 1)  # a search for mandatory stops runs on after it has placed them, and a short one mostly does
HALF = 0.5  # tells two whole values apart, whatever the rounding


def solve(
    problem: Problem,
    effort: Effort = Effort(),
    solver: str = "default",
    *,
    constraints: SideConstraints | None = None,
    start: Ints | None = None,
    transitions: Floats | None = None,
) -> Solution:
    """The best route found, with an upper bound. Ctrl-C ends the work early and marks the solution.

    Args:
        solver: One of `SOLVERS`.
        constraints: Breaks, daily budgets and quotas, if there are any.
        start: A feasible route, with every required group, that the result is at least as good as.
        transitions: For `ils-tp`, the probability of each stop after each other; the last row is for a first visit.

    Raises:
        InfeasibleError: If no route holds just the required groups.
        UndecidedError: If the work ran out before such a route was found.
        MissingTransitionsError: If `ils-tp` has no `transitions`.
    """
    if solver not in SOLVERS:
        raise DaywiseError(f"unknown solver {solver!r}: use {', '.join(SOLVERS)}")
    if solver == "ils-tp" and transitions is None:
        raise MissingTransitionsError
    relaxes = constraints is not None or _suits_relaxation(problem)
    if constraints is None:
        constraints = unconstrained(problem)
    if start is None:
        start = required_route(problem, constraints)

    run = Run(problem, constraints, effort, start)
    try:
        if solver != "default":
            run.ils(transitions if solver == "ils-tp" else None)
            run.bound_by_knapsack()
            if relaxes:
                run.bound = min(run.bound, LagrangianDual(run.problem, constraints).bound)
        elif relaxes:
            run.prove()
            if run.is_worth_searching():
                if run.is_mostly_flexible:
                    run.bound_by_knapsack()
                run.search(run.effort_after_proof())
        else:
            run.bound_by_knapsack()
            run.search(effort)
    except KeyboardInterrupt:
        return replace(run.solution(), interrupted=True)
    return run.solution()


def required_route(problem: Problem, constraints: SideConstraints, search: Effort | None = Effort()) -> Ints:
    """Any feasible route of mandatory stops alone: one from each required group.

    Args:
        search: For where the exact methods leave it open. It never rules a route out, so None will do for that.

    Raises:
        InfeasibleError: If it is proved that there is none.
        UndecidedError: If the work ran out first.
    """
    route = np.empty(0, np.int64)
    if problem.required.any():
        branched = _route_by_branching(problem, constraints)
        route = _route_by_counting(problem, constraints, search) if branched is None else branched
    if not time_route(problem, constraints.breaks, route).feasible:
        raise InfeasibleError
    return route


def _route_by_branching(problem: Problem, constraints: SideConstraints) -> Ints | None:
    """None if the work runs out. Raises InfeasibleError if the possibilities do."""
    # Without scores every feasible route is worth 0, so the first one found beats the incumbent and ends the work.
    scoreless = problem._replace(score=np.zeros_like(problem.score), travel_cost=0.0)
    dual = LagrangianDual(scoreless, constraints)
    outcome = branch_and_bound(
        scoreless, constraints, dual.graph, dual.relaxation, incumbent=-HALF, threshold=-np.inf, max_labels=FIRST_LABELS
    )
    if outcome.bound < -HALF + TOLERANCE:
        raise InfeasibleError
    return outcome.route if outcome.value > -HALF else None


def _route_by_counting(problem: Problem, constraints: SideConstraints, search: Effort | None) -> Ints:
    """Makes as many of the required groups as it can. Scores give the relaxation and the search something to go by."""
    needed = int(problem.required.sum())
    counting = problem._replace(
        score=problem.required[problem.group].astype(float), required=np.zeros_like(problem.required), travel_cost=0.0
    )
    run = Run(counting, constraints, search or Effort(), np.empty(0, np.int64))
    run.bound = needed
    run.prove()
    run.bound_by_knapsack(target=needed - 2 * ROUNDING_GAP)
    for share in SEARCH_SHARES:
        if search and run.value < needed - HALF and run.bound >= needed - ROUNDING_GAP:
            run.search(search.part(work=share))
    if run.value > needed - HALF:
        return run.route
    raise InfeasibleError if run.bound < needed - ROUNDING_GAP else UndecidedError


def _suits_relaxation(problem: Problem) -> bool:
    """Whether most stops have a fixed time, and all take some time, so that a path cannot collect them over again."""
    mostly_flexible = np.mean(problem.latest > problem.earliest) > MAX_FLEXIBLE_SHARE
    return not mostly_flexible and bool(problem.duration.all())
