"""The heuristics and the knapsack bound under breaks, budgets and quotas, against brute force."""

import numpy as np
import pytest
from orienteering import EMPTY, all_routes, small_problem, value

from daywise.solver import (
    NEVER,
    BreakWindow,
    Effort,
    Quota,
    Quotas,
    ils,
    optw,
    order_breaks,
    solve,
    split_routes,
    time_route,
)
from daywise.solver.exact.knapsack import knapsack_bound
from daywise.solver.heuristic.search import search
from daywise.solver.run import Run
from daywise.solver.side_constraints import unconstrained


def keeps(problem, constraints, quotas, route):
    spent = np.zeros(len(constraints.budget))
    here, today = problem.origin, constraints.first_day
    for stop in route:
        day = constraints.day[stop]
        spent[day] += constraints.busy[stop] + problem.travel[here, problem.place[stop]] * (day == today)
        here, today = problem.place[stop], day
    for quota in quotas:
        amounts = dict(zip(quota.stops, quota.amounts, strict=True))
        sums = np.cumsum([0, *(amounts.get(stop, 0) for stop in route)])
        if sums.max() > quota.limit or (quota.exact and sums[-1]):
            return False
    return bool((spent <= constraints.budget).all())


@pytest.fixture(scope="module")
def limited():
    """Problems of two days with their constraints and quotas, a start, and the best value."""
    found = []
    for seed in range(200):
        random = np.random.default_rng(seed)
        problem = small_problem(seed)._replace(travel_cost=0.0)
        count = len(problem.score)
        some = random.permutation(count)
        pair = some[problem.score[some] > 0][:2]
        quotas = [
            Quota(some[:5], random.integers(1, 4, len(some[:5])), 4),
            Quota(pair, np.array([1, -1])[: len(pair)], 0, exact=bool(seed % 2)),
        ][: seed % 3]
        constraints = unconstrained(problem)._replace(
            day=(problem.earliest > problem.begin + 40).astype(np.int64),
            budget=random.choice([20, 45, NEVER], 2),
            quotas=Quotas.of(quotas, count),
        )
        if routes := [route for route in all_routes(problem) if keeps(problem, constraints, quotas, route)]:
            best = max(value(problem, route) for route in routes)
            found.append((problem, constraints, quotas, np.array(min(routes, key=len), np.int64), best))
    return found


def test_the_heuristics_keep_budgets_and_quotas_and_the_search_nearly_always_finds_the_optimum(limited):
    optimal = []
    for problem, constraints, quotas, start, best in limited:
        searched = search(problem, Effort(work=0.02), start, constraints)
        for route in (searched, ils(problem, Effort(work=0.1), start, constraints=constraints)):
            assert keeps(problem, constraints, quotas, route)
            assert value(problem, route) >= value(problem, start) - 1e-9
        optimal.append(value(problem, searched) == pytest.approx(best, rel=1e-9, abs=1e-15))
    assert np.mean(optimal) > 0.97


def test_the_knapsack_bound_is_true_under_budgets(limited):
    for problem, constraints, _, _, best in limited:
        assert knapsack_bound(problem, constraints) >= best - 1e-9 * abs(best)


def town(seed, count, routes, closing=60):
    """Sights that are open for long, so that it is time and travel that limit a route."""
    random = np.random.default_rng(seed)
    points = random.uniform(0, 20, count) + 1j * random.uniform(0, 20, count)
    travel = np.ceil(abs(points[:, None] - points))
    opens = np.append(0, random.choice([0, 0, 20], count - 1))
    closes = np.append(closing, closing - random.choice([0, 0, 30], count - 1))
    return optw(random.integers(1, 20, count), random.integers(1, 20, count), opens, closes, travel, routes)


@pytest.mark.parametrize("seed", range(30))
def test_the_knapsack_bound_is_true_with_a_break_and_few_neighbours(seed, monkeypatch):
    monkeypatch.setattr("daywise.solver.exact.knapsack.NEIGHBOURS", 1 + seed % 6)
    problem = town(seed, 8, routes=1)
    breaks = order_breaks((BreakWindow(10, 30 + seed, 10),), begin=0)
    routes = (route for route in all_routes(problem) if time_route(problem, breaks, np.array(route, int)).feasible)
    best = max(value(problem, route) for route in routes)
    assert knapsack_bound(problem, unconstrained(problem)._replace(breaks=breaks)) >= best - 1e-9


@pytest.mark.parametrize("seed", range(15))
def test_two_routes_reach_the_optimum_and_the_bound_holds(seed):
    single, team = town(seed, 8, routes=1), town(seed, 8, routes=2)
    sets = {frozenset(route) for route in all_routes(single)}
    best = max(single.score[list(one | other)].sum() for one in sets for other in sets if not one & other)
    solution = solve(team, Effort(work=0.05))
    first, second = split_routes(team, solution.route)
    assert not set(first) & set(second)
    assert value(single, first) + value(single, second) == solution.score == best
    assert knapsack_bound(team, unconstrained(team)) >= best - 1e-9


@pytest.mark.parametrize("budget", [NEVER, 200])
def test_several_days_of_drop_ins_come_close_to_their_bound(budget):
    problem = town(0, 120, routes=3, closing=300)
    day = np.arange(3).repeat(120)
    solution = solve(problem, constraints=unconstrained(problem)._replace(day=day, budget=np.full(3, budget)))
    assert 0.88 * solution.bound < solution.score < solution.bound


@pytest.mark.parametrize("window", [BreakWindow(0, 0, 10), BreakWindow(50, 50, 10)])
def test_a_break_before_the_first_stop_or_after_the_last_does_not_stop_the_heuristics(window):
    """The far place makes the starting route late, if a break is taken to be as far away as any place."""
    travel = np.array([[0, 0, 0, 99], [0, 0, 0, 99], [0, 0, 0, 99], [99, 99, 99, 0]])
    problem = optw([0, 1, 5, 1], [0, 10, 10, 10], [0, 10, 20, 0], [60, 10, 40, 60], travel)
    constraints = unconstrained(problem)._replace(breaks=order_breaks((window,), begin=0))
    solution = solve(problem, solver="ils", constraints=constraints, start=np.array([1]))
    assert solution.route.tolist() == [1, 2]
    for start in (np.array([1]), EMPTY):
        run = Run(problem, constraints, Effort(), start)
        run.search(Effort(work=0.05))
        assert run.route.tolist() == [1, 2]


@pytest.mark.parametrize("seed", range(40))
def test_the_knapsack_bound_is_true_with_a_hotel(seed):
    """Two days that start there, end there or both, with or without a budget."""
    random = np.random.default_rng(seed)
    problem = town(seed, 6, routes=2, closing=50)
    day = np.arange(2).repeat(6)
    hotel = np.sort(random.permutation([0, 50, 151, 201])[: 2 + seed % 3])
    zeros = np.zeros_like(hotel)
    problem = problem._replace(
        score=np.append(problem.score, zeros),
        place=np.append(problem.place, zeros),
        earliest=np.append(problem.earliest + 100 * day, hotel),
        latest=np.append(problem.latest + 100 * day, hotel),
        duration=np.append(problem.duration, zeros),
        group=np.append(problem.place, 6 + np.arange(len(hotel))),
        required=np.arange(6 + len(hotel)) >= 6,
        end=300,
    )
    days = np.append(day, hotel > 100)
    constraints = unconstrained(problem)._replace(day=days, budget=np.full(2, 30 if seed % 2 else NEVER))
    best = max(value(problem, route) for route in all_routes(problem) if keeps(problem, constraints, [], route))
    assert knapsack_bound(problem, constraints) >= best - 1e-9
