"""Puts the shape of the days together, with a limit on how full each is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from daywise.planning.commitments import Commitments
from daywise.planning.objective import Valuation
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.picks import Mask
from daywise.planning.rest.meals import with_meals
from daywise.planning.rest.nights import with_nights
from daywise.programme import Fullness
from daywise.solver import Ints, Quota

BRIEF = 15 * 60  # a drop-in of up to this, such as a signing or a poster
MAX_BRIEF = 10  # of those a day, since dozens would fit


def with_rest(committed: Commitments, valuation: Valuation) -> Commitments:
    """The same commitments, in a problem whose other stops keep to the shape of a day."""
    if not valuation.restful:
        return committed
    builder = committed.builder
    route = committed.route
    wishes = builder.candidates.wishes
    limits: list[Quota] = []
    if valuation.max_a_day is not None:
        limits += _daily_limits(builder, route, builder.open, valuation.max_a_day)
    elif wishes.fullness is not Fullness.PACKED and builder.timetable.drop_in.any():
        is_brief = builder.timetable.drop_in[builder.stops.row] & (builder.stops.busy <= BRIEF)
        limits += _daily_limits(builder, route, builder.open & is_brief & (valuation.value > 0), MAX_BRIEF)
    if limits:
        builder = replace(builder, quotas=[*builder.quotas, *limits])
    if wishes.night:
        builder = with_nights(builder, route, valuation.value)
    if wishes.meals:
        builder = with_meals(builder, route, valuation.value)
    if limits:
        return committed._replace(builder=builder, constraints=builder.side_constraints())
    return committed._replace(builder=builder, constraints=committed.constraints._replace(breaks=builder.breaks()))


def _daily_limits(builder: ProblemBuilder, route: Ints, counted: Mask, most: int) -> Iterator[Quota]:
    """On the suggestions among the `counted` stops. Past and kept visits use it up, but are not taken back."""
    timetable = builder.timetable
    day = builder.stops.day
    suggested = counted & (builder.wanted == 0) & ~builder.mandatory & ~timetable.plenary[builder.activity]
    free = (suggested & ~builder.in_groups_of(route)).nonzero()[0]
    taken = [timetable.days.index(visit.day) for visit in builder.progress.past] + day[route[suggested[route]]].tolist()
    for today, count in enumerate(np.bincount(day[free]).tolist()):
        left = max(most - taken.count(today), 0)
        if count > left:
            yield Quota(free[day[free] == today], np.ones(count, np.int64), left)
