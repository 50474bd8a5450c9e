"""The search, against brute force on small problems and against ILS on large ones."""

import csv
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from orienteering import EMPTY, value

from daywise.formats.optw import read_optw
from daywise.solver import Effort, Problem, ils, optw
from daywise.solver.heuristic.search import search


def test_the_search_finds_the_optimum_of_small_problems(cases):
    for problem, start, best in cases:
        assert value(problem, search(problem, Effort(work=0.02), start)) == pytest.approx(best, rel=1e-9, abs=1e-15)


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


def test_gaps_on_the_standard_instances(data):
    ours, theirs, published = [], [], []
    for row in csv.DictReader((data / "optw/best_known.csv").read_text().splitlines()):
        problem, best = optw(*read_optw(data / f"optw/{row['instance']}.txt")), int(row["best_known"])
        ours.append(1 - value(problem, search(problem, Effort(work=0.1), EMPTY)) / best)
        theirs.append(1 - value(problem, ils(problem, Effort(), EMPTY)) / best)
        published.append(1 - int(row["ils_2009"]) / best)
    assert np.mean(ours) < 0.0065
    assert np.mean(theirs) == pytest.approx(np.mean(published), abs=0.01)
