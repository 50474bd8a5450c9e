"""Settles what the attendee asked for before anything is suggested, so that no suggestion can displace it.

The order is lexicographic: must-gos, then likes, then the previous plan. One solve does it, with weights so far apart
that all of one rank is worth less than a single one of the rank above.
"""

from dataclasses import replace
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
    if not ((builder.wanted + kept) * builder.open).any():
        return Commitments(builder, constraints, required)

    previous_visit = PREVIOUS_PLAN / (len(builder.situation.previous) + 1)
    weight = _pick_weights(builder, required) + previous_visit * kept / SAME_TIME
    stops = builder.stops
    tie_break = value.clip(0) / (value.max() or 1) - (stops.late > 0) - (stops.early > 0) - CROWDED_PENALTY * crowded
    weight += (weight > 0) * tie_break * previous_visit / VALUE_TIE_DIVISOR
    problem = builder.problem(weight, required, previous_visit * WALK_TIE_BREAK)
    found = solve(problem, allowance.capped(effort, problem), constraints=constraints, start=required)

    left_out = np.setdiff1d(builder.group[(builder.wanted > 0) & builder.open], builder.group[found.route])
    doubt = min(float(np.floor(found.bound - found.score + LOWER_RANKS)), len(left_out))
    return Commitments(_pinned(builder, found.route, kept), constraints, found.route, doubt, found.interrupted)


def recommit(builder: ProblemBuilder) -> Commitments:
    """The previous plan as it stands, with nothing added for any pick. Raises ConflictError."""
    indifferent = replace(builder, wanted=np.zeros_like(builder.wanted), picks=Picks(builder.timetable, Attendee()))
    return commit(indifferent, np.zeros(len(builder.open)), np.zeros_like(builder.open), Effort())


def _pick_weights(builder: ProblemBuilder, required: Ints) -> Floats:
    can_wait = builder.candidates.wishes.prefer_unrecorded & builder.timetable.recorded[builder.activity]
    like = np.where(can_wait, RECORDED_LIKE, 1)
    like = np.where(builder.group < len(builder.timetable.programme.activities), like, DAILY_LIKE * like)
    # A must-go that binds is in every route anyway. One that does not has to outweigh all likes together.
    likes = len(builder.picks.levels) + len(builder.picks.daily) * len(builder.timetable.days)  # at most
    must = np.where(np.isin(builder.group, builder.group[required]), 1, 2 + likes)
    return np.select([builder.wanted == MUST, builder.wanted == LIKE], [must, like])


def _pinned(builder: ProblemBuilder, route: Ints, kept: Ints) -> ProblemBuilder:
    """With the other showings and times closed, for each previous visit on the route."""
    rows = builder.stops.row
    is_open = builder.open.copy()
    for stop in route[(kept[route] > 0) & (builder.sitting[route] == NONE)]:
        same = (rows == rows[stop]) & (kept == kept[stop])
        is_open &= same | (builder.group != builder.group[stop])
    return replace(builder, open=is_open)
