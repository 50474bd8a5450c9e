"""A quick upper bound for wide windows, where the Lagrangian one is loose: a fractional knapsack of time."""

import numpy as np

from daywise.solver.problem import Floats, Ints, Problem

_TINY = 1e-9  # added to every stop's ticks, so that one which takes no time still has a ratio


def knapsack_bound(problem: Problem) -> float:
    """The score if all the time in which any stop is open were packed with the best, each reached by its nearest."""
    useful = (problem.score > 0) & (problem.earliest <= problem.latest)
    if not useful.any():
        return 0.0
    score = problem.score[useful]
    approach = _shortest_approach(problem)[problem.place[useful]]
    since = problem.earliest[useful] - approach
    until = (problem.latest + problem.duration)[useful]
    whole_route = problem.end - problem.begin + approach.max()  # the origin may be nearer to the first stop
    capacity = min(_covered_time(since, until), whole_route) + _TINY * len(score)

    weight = problem.duration[useful] + approach + _TINY
    order = np.argsort(-score / weight)
    weight = weight[order]
    capacity_left = capacity - (weight.cumsum() - weight)
    return float(score[order] @ np.clip(capacity_left / weight, 0, 1))


def _shortest_approach(problem: Problem) -> Floats:
    """By place, the least travel to a stop there from any other stop."""
    travel = problem.travel.astype(np.float64)
    stop_counts = np.bincount(problem.place, minlength=len(travel))
    alone = stop_counts == 1
    travel[alone, alone] = np.inf
    return travel[stop_counts > 0].min(0).clip(max=problem.travel.max())


def _covered_time(since: Floats, until: Floats | Ints) -> float:
    """The length of the union of these intervals."""
    order = np.argsort(since)
    starts = since[order]
    ends = np.maximum.accumulate(until[order])
    holes = (starts[1:] - ends[:-1]).clip(0)
    return float(ends[-1] - starts[0] - holes.sum())
