import numpy as np
import pytest
from orienteering import value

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
