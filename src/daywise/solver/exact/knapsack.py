"""A quick upper bound for wide windows, where the time-expanded graph's is loose: a knapsack of time, with travel.

A group weighs the ticks of its visit, and half of the way to each of its two neighbours in the route. It may choose
those freely, but pays each a toll, and earns two tolls itself. In a real route the tolls cancel out, so any tolls give
a true bound. Subgradient steps lower it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.solver.problem import NEVER, Floats, Ints, Problem
from daywise.solver.side_constraints import SideConstraints, candidate_stops

NEIGHBOURS = 20  # that a group tells apart; all others count as just as near as the next, and take no toll
MAX_SITES = 1500  # pairs of a group and a place. Their distances are a square matrix, so more go without travel.
ROUNDS = 80
FIRST_STEP = 0.15  # of a toll, as a share of the way to the last neighbour
STEP_DECAY = 0.96
_TINY = 1e-9  # added to every group's ticks, so that one which takes no time still has a ratio

# Neighbours that are no group, numbered from the end: any of the rest, and a stretch's end without and with an anchor.
_REST = -3
_OPEN_END = -2
_ANCHOR = -1


class _Stretches(NamedTuple):
    """Parts of time that a route passes in turn. In each, its stops' `ticks` and the travel between them fit `length`.

    Attributes:
        stops: Those that a route may make. `stretch` and `ticks` go with them.
        length: By stretch.
    """

    stops: Ints
    stretch: Ints
    ticks: Ints
    length: Floats


class _Neighbours(NamedTuple):
    """By group, the neighbours that it may choose, and the ticks of travel that each adds to its weight."""

    number: Ints
    ticks: Floats


def knapsack_bound(problem: Problem, constraints: SideConstraints, target: float = -np.inf) -> float:
    """An upper bound on a route's score, lowered no further than `target`. It knows of no quotas."""
    stops = candidate_stops(problem, constraints)
    if not len(stops):
        return 0.0
    stops = stops[np.argsort(problem.group[stops], kind="stable")]
    bound = _bound(problem, _opening_hours(problem, constraints, stops), target)
    if constraints.has_budget:
        days = _Stretches(stops, constraints.day[stops], constraints.busy[stops], constraints.budget.astype(float))
        if _overlap(problem, days):  # travel from one day into another is free, and a route could go to and fro
            problem = problem._replace(travel=np.zeros_like(problem.travel))
        bound = min(bound, _bound(problem, days, target))
    return bound


def _opening_hours(problem: Problem, constraints: SideConstraints, stops: Ints) -> _Stretches:
    """The stretches in which any stop is open, less the breaks that must fall within one."""
    since = problem.earliest[stops].clip(problem.begin, problem.end)
    until = (problem.latest + problem.duration)[stops].clip(problem.begin, problem.end)
    order = np.argsort(since)
    open_until = np.maximum.accumulate(until[order])
    is_last = np.append(since[order][1:] > open_until[:-1], True)
    opens = since[order][np.roll(is_last, 1)]
    closes = open_until[is_last]

    earliest, latest, length = constraints.breaks.windows.T
    its_stretch = np.searchsorted(opens, earliest, "right") - 1
    within = (its_stretch >= 0) & (latest + length <= closes[its_stretch])
    idle = np.bincount(its_stretch[within], length[within], len(opens))
    stretch = np.searchsorted(opens, since, "right") - 1
    return _Stretches(stops, stretch, problem.duration[stops], (closes - opens - idle).astype(float))


def _spans(stretches: _Stretches, since: Ints, until: Ints) -> tuple[Ints, Ints]:
    """By stretch, the least of its stops' `since` and the most of their `until`."""
    first = np.full(len(stretches.length), NEVER)
    last = np.full(len(stretches.length), -NEVER)
    np.minimum.at(first, stretches.stretch, since[stretches.stops])
    np.maximum.at(last, stretches.stretch, until[stretches.stops])
    return first, last


def _overlap(problem: Problem, stretches: _Stretches) -> bool:
    first, last = _spans(stretches, problem.earliest, problem.latest)
    return bool((np.maximum.accumulate(last)[:-1] >= first[1:]).any())


def _anchors(problem: Problem, stretches: _Stretches) -> NDArray[np.bool_]:
    """Which of the stops are sure to be the first or the last of their stretch, as the hotel of a trip is."""
    stops = stretches.stops
    first, last = _spans(stretches, problem.earliest, problem.latest + problem.duration)
    start = problem.earliest[stops]
    group = problem.group[stops]
    certain = problem.required[group] & (np.bincount(group)[group] == 1) & (start == problem.latest[stops])
    at_an_end = (start == first[stretches.stretch]) | (start == last[stretches.stretch])
    instant: NDArray[np.bool_] = problem.duration[stops] == 0
    # Any other stop that takes no time could slip in ahead.
    unrivalled = (certain & at_an_end)[instant].all() and len(np.unique(start[instant])) == instant.sum()
    return instant & unrivalled


def _bound(problem: Problem, stretches: _Stretches, target: float) -> float:
    is_anchor = _anchors(problem, stretches)
    anchors = stretches.stops[is_anchor]
    stops = stretches.stops[~is_anchor]
    certain_score = float(problem.score[anchors].sum())
    if not len(stops):
        return certain_score
    _, firsts, group = np.unique(problem.group[stops], return_index=True, return_inverse=True)
    count = len(stretches.length)
    in_use = np.bincount(stretches.stretch[~is_anchor], minlength=count) > 0
    return certain_score + _lowest_bound(
        score=np.maximum.reduceat(problem.score[stops], firsts).clip(0),
        ticks=np.minimum.reduceat(stretches.ticks[~is_anchor], firsts),
        neighbours=_neighbours(problem, group, problem.place[stops], problem.place[anchors]),
        lengths=stretches.length[in_use],
        anchored_ends=np.bincount(stretches.stretch[is_anchor], minlength=count)[in_use],
        target=target - certain_score,
    )


def _neighbours(problem: Problem, group: Ints, place: Ints, anchor_places: Ints) -> _Neighbours:
    """Two groups are as far apart as the nearest of their places, in the quicker direction."""
    count = int(group[-1]) + 1
    site_group, site = np.divmod(np.unique(group * len(problem.travel) + place), len(problem.travel))
    firsts = np.searchsorted(site_group, np.arange(count))
    nearest = np.empty((count, 0), np.int64)
    distance = np.zeros((count, 1))  # to each of the nearest, and then to the rest
    if count > 1 and len(site) <= MAX_SITES:
        travel = problem.travel[np.ix_(site, site)]
        travel = np.minimum.reduceat(np.minimum.reduceat(travel, firsts, axis=0), firsts, axis=1)
        between = np.minimum(travel, travel.T).astype(float)
        np.fill_diagonal(between, np.inf)
        known = min(NEIGHBOURS, count - 2)
        nearest = np.argpartition(between, known, axis=1)[:, : known + 1]
        distance = np.take_along_axis(between, nearest, axis=1)
        nearest = nearest[:, :known]

    either_way = np.minimum(problem.travel[np.ix_(site, anchor_places)], problem.travel.T[np.ix_(site, anchor_places)])
    to_anchor = np.minimum.reduceat(either_way.astype(float).min(axis=1, initial=np.inf), firsts)
    # What is no group can be both neighbours, so it is there twice.
    others = np.broadcast_to(count + 3 + np.array([_REST, _OPEN_END, _ANCHOR]), (count, 3))
    to_others = np.column_stack([distance[:, -1] / 2, np.zeros(count), to_anchor])
    return _Neighbours(np.hstack([nearest, others, others]), np.hstack([distance[:, :-1] / 2, to_others, to_others]))


def _lowest_bound(
    score: Floats, ticks: Ints, neighbours: _Neighbours, lengths: Floats, anchored_ends: Ints, target: float
) -> float:
    """Tolls are in ticks. A stretch gives back those of its two ends, unless it is better left empty."""
    count = len(score)
    rows = np.arange(count)[:, None]
    ends = np.column_stack([2 - anchored_ends, anchored_ends])
    far = float(np.median(neighbours.ticks[:, _REST]))
    step = FIRST_STEP * far
    tolls = np.zeros(count + 3)
    tolls[_OPEN_END] = far
    lowest = np.inf
    for _ in range(ROUNDS if far else 1):
        costs = neighbours.ticks + tolls[neighbours.number]
        chosen = np.argpartition(costs, 1, axis=1)[:, :2]
        weight = ticks + costs[rows, chosen].sum(axis=1) - 2 * tolls[:count]
        capacities = lengths + ends @ tolls[_OPEN_END:]
        taken = _pack(score, weight, capacities.clip(0).sum())
        lowest = min(lowest, float(score @ taken))
        if lowest <= target:
            break

        excess = np.bincount(neighbours.number[rows, chosen].ravel(), taken.repeat(2), len(tolls)).astype(float)
        excess[:count] -= 2 * taken
        excess[_REST] = 0
        excess[_OPEN_END:] -= ends[capacities > 0].sum(axis=0)
        tolls += step * excess.clip(-2, 2)
        tolls[:count] = tolls[:count].clip(0)  # or a group would gain by being one of another's rest, who pay nothing
        step *= STEP_DECAY
    return lowest


def _pack(score: Floats, weight: Floats, capacity: float) -> Floats:
    """The share of each item in the best fractional knapsack. One of negative weight makes room."""
    capacity += _TINY * len(score) - weight.clip(max=0).sum()
    weight = weight.clip(0) + _TINY
    order = np.argsort(-score / weight)
    taken = np.empty(len(score))
    taken[order] = np.clip((capacity - weight[order].cumsum()) / weight[order] + 1, 0, 1)
    return taken
