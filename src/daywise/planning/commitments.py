"""Settles what the attendee asked for before anything is suggested, so that no suggestion can displace it.

The order is lexicographic: must-gos, then likes, then the previous plan. One solve does it, with weights so far apart
that all of one rank is worth less than a single one of the rank above.
"""

from dataclasses import replace
from math import floor
from typing import NamedTuple

import numpy as np

from daywise.planning import allowance
from daywise.planning.concessions import binding_demands
from daywise.planning.problem.builder import SAME_TIME, ProblemBuilder
from daywise.planning.problem.picks import LIKE, MUST, Mask, Picks
from daywise.planning.problem.timetable import NONE
from daywise.programme import Attendee
from daywise.solver import Effort, Floats, Ints, SideConstraints, solve

# A like weighs 1.
RECORDED_LIKE = 0.6  # one that can be watched later yields to one that cannot, but two of them do not
DAILY_LIKE = 0.85  # one day of a daily pick yields to a like, for which there is no tomorrow
PREVIOUS_PLAN = 0.1  # all of its visits together
LOWER_RANKS = 0.2  # more than all the ranks below a like add up to
# Ties are broken by value, then by walking. Both are measured against the weight of one previous visit.
VALUE_TIE_DIVISOR = 50
WALK_TIE_BREAK = 1e-7
CROWDED_PENALTY = 2  # in that tie-break, where the best value is 1 and each cut end costs 1


class Commitments(NamedTuple):
    """What the suggestions have to fit around.

    Attributes:
        builder: The problem from here on, in which previous visits that were kept can no longer move.
        route: A feasible route of the commitments.
        doubt: How many more likes a route might hold, where the solver could not prove that none does.
    """

    builder: ProblemBuilder
    constraints: SideConstraints
    route: Ints
    doubt: float = 0.0
    interrupted: bool = False


def commit(builder: ProblemBuilder, value: Floats, crowded: Mask, effort: Effort) -> Commitments:
    """Must-gos first; then as many likes as fit; then as much of the previous plan as fits. Raises ConflictError."""
    builder, required = binding_demands(builder)
    constraints = builder.side_constraints()
    kept = builder.kept * ~(crowded & (builder.wanted == 0))  # a crowded suggestion has to earn its place again
    asked = ((builder.wanted + kept > 0) & builder.open).nonzero()[0]
    if not len(asked):
        return Commitments(builder, constraints, required)

    previous_visit = PREVIOUS_PLAN / (len(builder.situation.previous) + 1)
    stops = builder.stops
    tie_break = np.maximum(value[asked], 0) / (value.max() or 1) - (stops.late[asked] > 0) - (stops.early[asked] > 0)
    tie_break -= CROWDED_PENALTY * crowded[asked]
    weight = np.zeros(len(kept))
    weight[asked] = _pick_weights(builder, asked, required) + previous_visit * kept[asked] / SAME_TIME
    weight[asked] += tie_break * previous_visit / VALUE_TIE_DIVISOR
    problem = builder.problem(weight, required, previous_visit * WALK_TIE_BREAK)
    found = solve(problem, allowance.capped(effort, problem), constraints=constraints, start=required)

    picked = builder.group[asked[builder.wanted[asked] > 0]]
    left_out = set(picked.tolist()).difference(builder.group[found.route].tolist())
    doubt = min(floor(found.bound - found.score + LOWER_RANKS), len(left_out))
    return Commitments(_pinned(builder, found.route, kept), constraints, found.route, doubt, found.interrupted)


def recommit(builder: ProblemBuilder) -> Commitments:
    """The previous plan as it stands, with nothing added for any pick. Raises ConflictError."""
    indifferent = replace(builder, wanted=np.zeros_like(builder.wanted), picks=Picks(builder.timetable, Attendee()))
    return commit(indifferent, np.zeros(len(builder.open)), np.zeros_like(builder.open), Effort())


def _pick_weights(builder: ProblemBuilder, stops: Ints, required: Ints) -> Floats:
    timetable = builder.timetable
    wanted = builder.wanted[stops]
    weight = (wanted == LIKE).astype(float)
    if builder.candidates.wishes.prefer_unrecorded:
        weight[timetable.recorded[builder.activity[stops]]] *= RECORDED_LIKE
    weight[builder.group[stops] >= len(timetable.programme.activities)] *= DAILY_LIKE
    # A must-go that binds is in every route anyway. One that does not has to outweigh all likes together.
    likes = len(builder.picks.levels) + len(builder.picks.daily) * len(timetable.days)  # at most
    is_must = wanted == MUST
    weight[is_must] = np.where(builder.in_groups_of(required)[stops[is_must]], 1, 2 + likes)
    return weight


def _pinned(builder: ProblemBuilder, route: Ints, kept: Ints) -> ProblemBuilder:
    """With the other showings and times closed, for each previous visit on the route."""
    pinned = route[(kept[route] > 0) & (builder.sitting[route] == NONE)]
    if not len(pinned):
        return builder
    by_group = np.zeros(builder.group_count, np.int64)
    by_group[builder.group[pinned]] = pinned
    rivals = builder.in_groups_of(pinned).nonzero()[0]
    chosen = by_group[builder.group[rivals]]
    rows = builder.stops.row
    is_open = builder.open.copy()
    is_open[rivals] &= (rows[rivals] == rows[chosen]) & (kept[rivals] == kept[chosen])
    return replace(builder, open=is_open)
