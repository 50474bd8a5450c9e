import numpy as np
import pytest
from orienteering import all_routes, small_problem, value

from daywise.programme import DaywiseError
from daywise.solver import (
    BreakWindow,
    Effort,
    InfeasibleError,
    MissingTransitionsError,
    TooManyBreaksError,
    breaks_taken,
    optw,
    order_breaks,
    solve,
    time_route,
)
from daywise.solver.exact.graph import build_graph
from daywise.solver.side_constraints import unconstrained


def three_in_a_row():
    """Stops of 10 ticks that start at 0, 10 and 20, all at the depot."""
    return optw([0, 3, 1, 2], [0, 10, 10, 10], [0, 0, 10, 20], [30, 0, 10, 20], np.zeros((4, 4)))


def test_the_optimum_lies_between_the_score_and_the_bound(cases):
    for problem, start, best in cases:
        solution = solve(problem, Effort(work=0.02), start=start)
        rounding = 1e-7 * np.abs(problem.score).max()
        assert value(problem, solution.route) == pytest.approx(solution.score)
        assert solution.score - rounding <= best <= solution.bound + rounding


@pytest.mark.parametrize("work", [1e-4, 1])
def test_no_route_is_lost_among_anchored_stops_however_coarse_the_slots(work):
    solved = 0
    for seed in range(400):
        problem = small_problem(seed)
        own_groups = np.arange(len(problem.score))
        anchored = (problem.earliest == problem.latest) & (own_groups % 3 > 0)
        duration = np.where(anchored, problem.duration, problem.duration.clip(5))  # as in any plan
        problem = problem._replace(group=own_groups, required=anchored, duration=duration)
        routes = list(all_routes(problem)) if anchored.any() else []
        if routes:
            best = max(value(problem, route) for route in routes)
            start = np.array(routes[0], np.int64)
            solution = solve(problem, Effort(work), constraints=unconstrained(problem), start=start)
            assert value(problem, solution.route) == pytest.approx(solution.score)
            assert best <= solution.bound + 1e-7 * np.abs(problem.score).max()
            solved += 1
    assert solved > 100


def test_times_that_overlap_an_anchored_stop_get_no_node():
    problem = optw([0, 1, 1], [0, 20, 10], [0, 15, 0], [60, 15, 50], np.zeros((3, 3)))
    graph = build_graph(problem._replace(required=np.array([False, True, False])), unconstrained(problem))
    assert graph.since[graph.stop == 2].tolist() == [*range(6), *range(35, 51)]


def test_a_break_displaces_the_cheapest_stop_of_its_window():
    problem = three_in_a_row()
    breaks = order_breaks((BreakWindow(earliest=0, latest=20, length=10),), begin=0)
    solution = solve(problem, constraints=unconstrained(problem)._replace(breaks=breaks))
    assert (solution.route.tolist(), solution.score, solution.bound) == ([1, 3], 5, 5)
    moves = time_route(problem, breaks, solution.route).moves
    assert list(breaks_taken(breaks, moves[1], free=10)) == [(0, 10, 20)]


@pytest.mark.parametrize("solver", ["default", "ils"])
def test_a_budget_is_kept(solver):
    problem = three_in_a_row()
    constraints = unconstrained(problem)._replace(budget=np.array([19]))
    assert solve(problem, solver=solver, constraints=constraints).route.tolist() == [1]


def test_mandatory_stops_that_clash_are_infeasible():
    problem = optw([0, 1, 1], [0, 10, 10], [0, 0, 5], [30, 0, 5], np.zeros((3, 3)))
    with pytest.raises(InfeasibleError) as refused:
        solve(problem._replace(required=np.array([False, True, True])))
    assert isinstance(refused.value, DaywiseError)


def test_ils_tp_needs_transitions():
    with pytest.raises(MissingTransitionsError):
        solve(three_in_a_row(), solver="ils-tp")


def test_breaks_that_cannot_all_be_taken_have_no_order():
    assert order_breaks((BreakWindow(0, 5, 10), BreakWindow(0, 5, 10)), begin=0) is None


def test_too_many_overlapping_breaks_are_refused():
    with pytest.raises(TooManyBreaksError):
        order_breaks((BreakWindow(0, 1000, 1),) * 9, begin=0)
