"""The search and the papers' ILS, against brute force on small problems with every kind of constraint."""

import csv
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from daywise.formats.optw import read_optw
from daywise.planning import optw
from daywise.solver.heuristic.ils import ils
from daywise.solver.heuristic.search import search
from daywise.solver.problem import Effort, Problem

EMPTY = np.zeros(0, np.int64)


def value(problem, route):
    """What the route is worth, or None if it breaks a rule."""
    groups = [problem.group[stop] for stop in route]
    if len(set(groups)) < len(groups) or not set(np.flatnonzero(problem.required)) <= set(groups):
        return None
    clock, here, total = problem.begin, problem.origin, 0.0
    for stop in route:
        ticks = int(problem.travel[here, problem.place[stop]])
        start = max(clock + ticks, problem.earliest[stop])
        if start > problem.latest[stop]:
            return None
        clock, here = start + problem.duration[stop], problem.place[stop]
        total += problem.score[stop] - problem.travel_cost * ticks
    ticks = int(problem.travel[here, problem.destination])
    return total - problem.travel_cost * ticks if clock + ticks <= problem.end else None


def all_routes(problem, route=(), clock=None):
    if value(problem, route) is not None:
        yield route
    here = problem.place[route[-1]] if route else problem.origin
    for stop in range(len(problem.score)):
        arrival = (clock if route else problem.begin) + int(problem.travel[here, problem.place[stop]])
        wanted = problem.score[stop] > 0 or problem.required[problem.group[stop]]
        if wanted and arrival <= problem.latest[stop] and problem.group[stop] not in problem.group[list(route)]:
            yield from all_routes(
                problem, (*route, stop), max(arrival, problem.earliest[stop]) + problem.duration[stop]
            )


def small_problem(seed):
    """With repeats, required groups, shared places, short cuts, one-way streets, and scores of any scale."""
    random = np.random.default_rng(seed)
    count, places, begin = random.integers(1, 10), random.integers(1, 6), int(random.choice([0, -50, 1_800_000_000]))
    scale = random.choice([1e-6, 1, 1e6])
    earliest = begin + random.integers(-10, 90, count)
    return Problem(
        score=scale * random.uniform(-0.1, 1, count) * random.choice([0, 1, 1000], count, p=[0.1, 0.8, 0.1]),
        place=random.integers(0, places, count),
        earliest=earliest,
        latest=earliest + random.choice([0, 15, 80], count),
        duration=random.choice([0, 5, 15, 30], count),
        group=random.integers(0, count, count),
        required=random.random(count) < 0.12,
        travel=random.choice([0, 2, 5, 10, 40], (places, places)).astype(np.int32),
        origin=int(random.integers(places)),
        destination=int(random.integers(places)),
        begin=begin,
        end=begin + 100,
        travel_cost=float(scale * random.choice([0, 1e-4, 0.03])),
    )


@pytest.fixture(scope="module")
def cases():
    """Problems that have a route, each with a shortest one to start from and the best value."""
    found = []
    for seed in range(300):
        problem = small_problem(seed)
        if routes := list(all_routes(problem)):
            best = max(value(problem, route) for route in routes)
            found.append((problem, np.array(min(routes, key=len), np.int64), best))
    assert len(found) > 200
    return found


def test_the_search_finds_the_optimum_of_small_problems(cases):
    for problem, start, best in cases:
        assert value(problem, search(problem, Effort(work=0.02), start)) == pytest.approx(best, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize("with_transitions", [False, True])
def test_ils_keeps_every_rule_and_never_loses(cases, with_transitions):
    for problem, start, _ in cases:
        count = len(problem.score)
        transitions = np.random.default_rng(0).choice([0, 0.5, 1], (count + 1, count)) if with_transitions else None
        assert value(problem, ils(problem, Effort(work=0.2), start, transitions)) >= value(problem, start) - 1e-9


def test_the_least_effort_still_keeps_an_optimal_start(cases):
    for problem, start, best in cases[:60]:
        optimum = search(problem, Effort(work=0.02), start)
        assert value(problem, search(problem, Effort(work=1e-9), optimum)) == pytest.approx(best, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize(("score", "travel_cost"), [(-1, 0.0), (1, 0.5)])
def test_a_start_that_does_not_pay_is_given_up(score, travel_cost):
    problem = optw([0, score], [0, 1], [0, 0], [50, 50], [[0, 5], [5, 0]])._replace(travel_cost=travel_cost)
    assert search(problem, Effort(work=0.1), np.array([1])).tolist() == []


def festival(count, days):
    """Mostly fixed times, in seconds, with repeats on any day; the first ten groups are worth 1000 times the rest."""
    random = np.random.default_rng(0)
    group = random.integers(0, count // 2, count)
    earliest = 86400 * random.integers(0, days, count) + 900 * random.integers(1, 44, count)
    return Problem(
        score=(random.random(count // 2) + 1000 * (np.arange(count // 2) < 10))[group],
        place=random.integers(0, 60, count),
        earliest=earliest,
        latest=earliest + 7200 * (random.random(count) < 0.1),
        duration=random.choice([900, 1800], count),
        group=group,
        required=np.zeros(count // 2, bool),
        travel=random.integers(0, 600, (60, 60), np.int32),
        origin=0,
        destination=1,
        begin=0,
        end=86400 * days,
        travel_cost=1e-6,
    )


def test_huge_scores_do_not_drown_small_ones_in_a_large_problem():
    problem = festival(10_000, 5)
    found = value(problem, search(problem, Effort(work=0.02), EMPTY))
    assert found > 1000 * len(set(problem.group[problem.group < 10]))
    assert found % 1000 > value(problem, ils(problem, Effort(work=0.02), EMPTY)) % 1000


def test_a_seed_gives_one_route_in_any_thread():
    problem = festival(2_000, 3)
    with ThreadPoolExecutor(3) as pool:
        routes = pool.map(lambda seed: search(problem, Effort(0.005, seed=seed), EMPTY).tolist(), [1, 2, 1])
    first, other, again = routes
    assert first == again != other


def clashing(scores, service):
    """Stops that all start at time 0, at the depot."""
    count = len(scores) + 1
    return optw([0, *scores], [0, *service], [0] * count, [100] + [0] * len(scores), np.zeros((count, count)))


def test_ils_inserts_by_score_squared_over_shift():
    # Score over shift: 0.4, 0.3, 0.1. Squared: 1.6, 1.8, 0.9. The score alone would choose the last.
    assert ils(clashing([4, 6, 9], [10, 20, 90]), Effort(), EMPTY).tolist() == [2]


@pytest.mark.parametrize(
    ("first", "chosen"), [([0.5, 0.5, 0.5], 1), ([0.2, 0.4, 0.9], 2), ([0.2, 0.2, 0.9], 3), ([0, 0, 0], 1)]
)
def test_ils_tp_inserts_by_score_times_probability_over_shift(first, chosen):
    transitions = np.vstack([np.ones((4, 4)), [0, *first]])
    assert ils(clashing([4, 6, 9], [10, 20, 90]), Effort(), EMPTY, transitions).tolist() == [chosen]


def test_ils_tp_follows_the_stop_before():
    problem = optw([0, 9, 5, 5], [0, 10, 10, 10], [0, 0, 10, 10], [99, 0, 10, 10], np.zeros((4, 4)))
    for liked in (2, 3):
        transitions = np.zeros((5, 4))
        transitions[-1, 1] = transitions[1, liked] = 1
        assert ils(problem, Effort(), EMPTY, transitions).tolist() == [1, liked]


def test_gaps_on_the_standard_instances(data):
    ours, theirs, published = [], [], []
    for row in csv.DictReader((data / "optw/best_known.csv").read_text().splitlines()):
        problem, best = optw(*read_optw(data / f"optw/{row['instance']}.txt")), int(row["best_known"])
        ours.append(1 - value(problem, search(problem, Effort(work=0.1), EMPTY)) / best)
        theirs.append(1 - value(problem, ils(problem, Effort(), EMPTY)) / best)
        published.append(1 - int(row["ils_2009"]) / best)
    assert np.mean(ours) < 0.0065
    assert np.mean(theirs) == pytest.approx(np.mean(published), abs=0.01)
