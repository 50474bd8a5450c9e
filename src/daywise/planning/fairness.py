"""Shares a plan out between parties: one person's interests, or the members of a group.

A party's *share* is what it gets, out of what it would get if it had the plan to itself. The aim is max-min fairness.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.planning import allowance
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.travel import PERIOD, ranks_in_period
from daywise.solver import Floats, Ints, Solution

INTEREST_SHARE = 0.75  # of an equal part of the day, which leaves room for the stronger interest to get more
MIN_MATCH = 0.4  # a weaker match is not what the attendee meant by an interest
MAX_CONTENDERS = 2500  # stops that a party's own best plan is chosen from, or it would take seconds at a huge event
MIN_SHORTFALL = 0.01  # a smaller one is not worth another round

Solve = Callable[[Floats, Ints], Solution]
"""Solves for the given values of the stops, starting from a route."""


class Parties(ABC):
    """Those who share a plan. Shares are arrays of (parties, periods).

    Attributes:
        gain: (parties, stops), what each stop is worth to each party.
        period: By stop. Each period is shared out by itself.
        max_rounds: Each round costs a solve.
        boost: The part by which a round raises the value of a stop that a party lacks.
    """

    gain: Floats
    period: Ints
    max_rounds: int
    boost: float

    def __init__(self, builder: ProblemBuilder, gain: Floats, period: Ints) -> None:
        self.gain = np.array([builder.pooled(own) for own in gain])
        self.period = period
        self._stops = builder.stops

    def contenders(self, party: int) -> Floats:
        """Its gain, at only the best stops of each hour. One that stays open has as many chances as hours."""
        gain = self.gain[party].copy()
        stops = gain.nonzero()[0]
        earliest = self._stops.earliest[stops]
        hours = 1 + (self._stops.latest[stops] - earliest) // PERIOD
        in_turn = np.argsort(ranks_in_period(earliest, gain[stops]) / hours, kind="stable")
        gain[stops[in_turn[MAX_CONTENDERS:]]] = 0
        return gain

    @abstractmethod
    def enough(self, most: Floats) -> Floats | float:
        """The share beyond which more is no fairer, given the most that each party could gain."""

    @abstractmethod
    def target(self, shares: Floats, most: Floats) -> Floats | float:
        """The share that the next round tries to lift the poorest party to."""


class Interests(Parties):
    """Each interest needs enough of every day. An activity counts for the interest that it matches best."""

    max_rounds = 6  # few, since most first plans pay for them
    boost = 1.0  # so each has to go far

    def __init__(self, builder: ProblemBuilder, matches: NDArray[np.floating], value: Floats) -> None:
        matches = matches[:, builder.activity]
        belongs = (matches >= matches.max(axis=0)) & (matches > MIN_MATCH) & builder.open
        super().__init__(builder, belongs * value.clip(0), builder.stops.day)

    def enough(self, most: Floats) -> Floats:
        return INTEREST_SHARE / (most > 0).sum(axis=0).clip(1)

    def target(self, shares: Floats, most: Floats) -> Floats:
        return self.enough(most)


class Members(Parties):
    """The member who gets least of the whole event should get as much as possible."""

    max_rounds = 20
    boost = 0.5  # small steps, since overshooting takes from another member

    def __init__(self, builder: ProblemBuilder, scores: Mapping[str, Floats]) -> None:
        by_stop = np.array(list(scores.values()), float)[:, builder.activity]
        gain = by_stop.clip(0) * (builder.open & ~builder.mandatory)
        super().__init__(builder, gain, period=np.zeros(len(builder.open), np.int64))

    def enough(self, most: Floats) -> float:
        return 1

    def target(self, shares: Floats, most: Floats) -> float:
        return float(shares.mean())


class Balance(NamedTuple):
    solution: Solution
    shares: Floats


def balance(solve: Solve, first: Solution, value: Floats, parties: Parties, *, solve_alone: Solve) -> Balance:
    """Raises the smallest share, starting from the solution with the highest sum of `value`.

    Each round makes the best visits that the poorest party is missing worth more. Weighting whole parties would not
    do: a track of similar talks is then taken whole or not at all.

    Args:
        solve_alone: Finds each party's own best plan.
    """
    period = parties.period
    periods = period.max(initial=0) + 1

    def gains(party: int, route: Ints) -> Floats:
        return np.bincount(period[route], parties.gain[party, route], periods).astype(float)

    alone = [solve_alone(parties.contenders(party), first.route).route for party in range(len(parties.gain))]
    most = np.array([gains(party, route) for party, route in enumerate(alone)])

    def shares(route: Ints) -> Floats:
        got = np.array([gains(party, route) for party in range(len(alone))])
        return np.divide(got, most, out=np.ones(most.shape), where=most > 0).clip(max=1)

    def leximin(solution: Solution) -> tuple[float, ...]:
        """The smallest share decides, then the next smallest, and last the sum. Rounding lets equal shares tie."""
        satisfied = (shares(solution.route) / parties.enough(most)).clip(max=1).round(6)
        return *np.sort(satisfied, axis=None), value[solution.route].sum()

    tried = [first]
    boosted = value.copy()
    for _ in range(parties.max_rounds):
        route = tried[-1].route
        got = shares(route)
        shortfall = parties.target(got, most) - got
        if shortfall.max() < MIN_SHORTFALL or tried[-1].interrupted or allowance.is_spent():
            break
        for when in np.flatnonzero(shortfall.max(axis=0) >= MIN_SHORTFALL):
            poorest = shortfall[:, when].argmax()
            gain = parties.gain[poorest]
            own = alone[poorest]
            missing = np.setdiff1d(own[period[own] == when], route)
            chosen = _best_until(missing, gain, shortfall[poorest, when] * most[poorest, when])
            boosted[chosen] += parties.boost * np.maximum(boosted[chosen], gain[chosen])
        tried.append(solve(boosted, route))

    fairest = max(tried, key=leximin)
    # The bound stays that of the highest sum, so it also shows what fairness costs.
    cost = max(float(value[first.route].sum() - value[fairest.route].sum()), 0)
    solution = replace(fairest, score=first.score - cost, bound=first.bound, interrupted=tried[-1].interrupted)
    return Balance(solution, shares(fairest.route))


def _best_until(stops: Ints, gain: Floats, needed: float) -> Ints:
    """The fewest of these stops whose gain adds up to what is needed."""
    best_first = stops[np.argsort(-gain[stops], kind="stable")]
    return best_first[: np.searchsorted(gain[best_first].cumsum(), needed) + 1]
