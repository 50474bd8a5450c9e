"""Small orienteering problems, and a brute force that shares no arithmetic with the solver."""

import numpy as np

from daywise.solver import Problem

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
