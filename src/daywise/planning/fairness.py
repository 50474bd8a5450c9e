"""Shares a plan out: between one person's interests, or between the members of a group."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from daywise.solver.problem import Floats, Ints
from daywise.solver.solving import Solution

INTEREST_SHARE = 0.75  # of an equal part of the day
EVEN = 0.01  # a smaller shortfall is not worth another round
INTEREST_ROUNDS, GROUP_ROUNDS = 6, 20


class Balance(NamedTuple):
    solution: Solution
    shares: Floats


def balance(
    best: Callable[[Floats, Ints], Solution], first: Solution, value: Floats, parts: Floats, day: Ints | None
) -> Balance:
    """Raises the smallest share, starting from the plan with the highest sum.

    A share is what a part gets, out of what it would get if it had the plan to itself. Each round makes the best
    visits that the poorest part is missing worth more. Weighting whole parts would not do: a track of similar talks
    is then taken whole or not at all.

    Args:
        best: Solves for the given values of the stops, from a route.
        parts: What each stop is worth to each part.
        day: By stop. If given, the parts are interests: each needs enough of every day, rather than the most.
    """
    period = np.zeros(len(value), np.int64) if day is None else day

    def gains(part: int, route: Ints) -> Floats:
        return np.bincount(period[route], parts[part, route], period.max() + 1).astype(float)

    alone = [best(part, first.route).route for part in parts]
    most = np.array([gains(part, route) for part, route in enumerate(alone)])
    enough = 1 if day is None else INTEREST_SHARE / (most > 0).sum(0).clip(1)

    def shares(route: Ints) -> Floats:
        got = np.array([gains(part, route) for part in range(len(parts))])
        return np.divide(got, most, out=np.ones(most.shape), where=most > 0).clip(max=1)

    def merit(solution: Solution) -> tuple[float, ...]:
        return (
            *np.sort((shares(solution.route) / enough).clip(max=1).round(6), axis=None),
            value[solution.route].sum(),
        )

    tried, boosted = [first], value.copy()
    for _ in range(GROUP_ROUNDS if day is None else INTEREST_ROUNDS):
        route = tried[-1].route
        got = shares(route)
        lacking = (got.mean() if day is None else enough) - got
        if lacking.max() < EVEN or tried[-1].interrupted:
            break
        for when in np.flatnonzero(lacking.max(0) >= EVEN):
            part = lacking[:, when].argmax()
            missing = np.setdiff1d(alone[part][period[alone[part]] == when], route)
            missing = missing[np.argsort(-parts[part, missing], kind="stable")]
            needed = np.searchsorted(parts[part, missing].cumsum(), lacking[part, when] * most[part, when]) + 1
            chosen = missing[:needed]
            boosted[chosen] += np.maximum(boosted[chosen], parts[part, chosen]) / (2 if day is None else 1)
        tried.append(best(boosted, route))

    fairest = max(tried, key=merit)
    # The bound stays that of the highest sum, so it also shows what fairness costs.
    score = first.score - max(float(value[first.route].sum() - value[fairest.route].sum()), 0)
    solution = replace(fairest, score=score, bound=first.bound, interrupted=tried[-1].interrupted)
    return Balance(solution, shares(fairest.route)[:, 0])
