"""Walks that a stop without a place would hide.

What is online or has no room is no walk from anywhere, so the solver sees none between the rooms before and after it.
Whoever attends it has still to get from the one to the other.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from daywise.solver import Floats, Ints, Problem, Solution


def without_hidden_walks(
    problem: Problem, found: Solution, solve: Callable[[Problem], Solution], *, suggested: Floats
) -> Solution:
    """Gives up suggestions until there is time for each such walk. The time that this frees is filled once.

    Args:
        suggested: By stop, the value of a suggestion, and infinity for what must stay.
    """
    first = found
    is_open = np.ones(len(problem.score), bool)
    while dropped := _cheapest_ways_out(problem, found.route, suggested):
        in_route = np.isin(np.arange(len(is_open)), found.route)
        if found is not first:
            is_open &= in_route | np.isinf(suggested)
        is_open[dropped] = False
        # The rest stays as it is, since it may have been chosen for fairness and not for its value.
        score = (problem.score + in_route * problem.score.max()) * is_open
        found = solve(problem._replace(score=score, latest=np.where(is_open, problem.latest, problem.earliest - 1)))
    if found is first:
        return found
    loss = max(float(problem.score[first.route].sum() - problem.score[found.route].sum()), 0)
    return replace(found, score=first.score - loss, bound=first.bound)


def _cheapest_ways_out(problem: Problem, route: Ints, suggested: Floats) -> list[int]:
    cheapest = (int(stops[suggested[stops].argmin()]) for stops in _too_tight(problem, route))
    return [stop for stop in cheapest if np.isfinite(suggested[stop])]


def _too_tight(problem: Problem, route: Ints) -> Iterator[Ints]:
    """Stretches of the route, from one room to the next, whose stops between leave no time for the walk."""
    places = problem.place[route]
    for first, last in pairwise(np.flatnonzero(problem.travel[places].any(axis=1)).tolist()):
        if last > first + 1:
            spare = problem.latest[route[last]] - problem.earliest[route[first]]
            spare -= problem.duration[route[first:last]].sum()
            if spare < problem.travel[places[first], places[last]]:
                yield route[first : last + 1]
