"""Daily budgets and quotas in the heuristics: what a route uses of them, what may join it, and what has to leave."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import inner
from daywise.solver.heuristic.stop_table import ENDS, Int32s, StopTable
from daywise.solver.heuristic.time_windows import travel_time
from daywise.solver.problem import Ints
from daywise.solver.side_constraints import UNLIMITED, SideConstraints

NO_DAY = -1  # of a break and of the destination: a budget counts the travel as if they were not in the route
KEPT = -1  # in place of a position, or of a limit's number, when no limit is broken


class Limits(NamedTuple):
    """The days' budgets and then the quotas, numbered as one, for the stops of a `StopTable`.

    Attributes:
        apply: Whether there is any limit. If not, the heuristics skip all of this.
        day, busy: By stop, as in `SideConstraints`.
        first, last: By stop, the range of its entries in `quota` and `amount`.
        most, exact: By limit, as in `Quota`.
        used: By limit, what the route last tallied uses.
    """

    apply: bool
    day: Ints
    busy: Ints
    first: Ints
    last: Ints
    quota: Ints
    amount: Ints
    most: Ints
    exact: NDArray[np.bool_]
    used: Ints


def build_limits(stops: StopTable, constraints: SideConstraints) -> Limits:
    """Stops that `constraints` does not know, as breaks are, use nothing."""
    quotas = constraints.quotas
    known = len(constraints.day)
    days = len(constraints.budget)
    number = np.append(np.minimum(stops.number, known), [known] * ENDS)
    day = np.append(constraints.day, NO_DAY)[number]
    day[-ENDS] = constraints.first_day
    most = np.append(np.minimum(constraints.budget, UNLIMITED), quotas.limit)
    return Limits(
        apply=constraints.has_budget or len(quotas.limit) > 0,
        day=day,
        busy=np.append(constraints.busy, 0)[number],
        first=quotas.first[number],
        last=quotas.first[np.minimum(number + 1, known)],
        quota=days + quotas.quota,
        amount=quotas.amount,
        most=most,
        exact=np.append(np.zeros(days, np.bool_), quotas.exact),
        used=np.zeros_like(most),
    )


@inner
def tally(stops: StopTable, limits: Limits, route: Int32s, size: int) -> int:
    """Sets `used`. Returns the number of a limit that the route breaks, or `KEPT`."""
    used = limits.used
    for limit in range(len(used)):
        used[limit] = 0
    broken = KEPT
    before = route[0]
    for position in range(1, size - 1):
        stop = route[position]
        if limits.day[stop] != NO_DAY:
            used[limits.day[stop]] += limits.busy[stop] + _counted_travel(stops, limits, before, stop)
            before = stop
        for entry in range(limits.first[stop], limits.last[stop]):
            limit = limits.quota[entry]
            used[limit] += limits.amount[entry]
            if used[limit] > limits.most[limit]:
                broken = limit
    for limit in range(len(used)):
        if used[limit] > limits.most[limit] or (limits.exact[limit] and used[limit]):
            broken = limit
    return broken


@inner
def has_room(stops: StopTable, limits: Limits, route: Int32s, size: int, position: int, stop: int) -> bool:
    """Whether the tallied route's totals leave room for `stop` after `position`. A quota's order may still break."""
    for entry in range(limits.first[stop], limits.last[stop]):
        limit = limits.quota[entry]
        if limits.used[limit] + limits.amount[entry] > limits.most[limit]:
            return False
    day = limits.day[stop]
    if day == NO_DAY or limits.most[day] == UNLIMITED:
        return True
    following = position + 1
    while limits.day[route[position]] == NO_DAY:
        position -= 1
    while following < size - 1 and limits.day[route[following]] == NO_DAY:
        following += 1
    before = route[position]
    after = route[following]
    detour = _counted_travel(stops, limits, before, stop) + _counted_travel(stops, limits, stop, after)
    detour -= _counted_travel(stops, limits, before, after)
    return bool(limits.used[day] + limits.busy[stop] + detour <= limits.most[day])


@inner
def culprit(stops: StopTable, limits: Limits, route: Int32s, size: int, pinned: int) -> int:
    """Tallies the route. Returns `KEPT`, or the position of the stop that adds to a broken limit for the least score.

    That is 0 if only mandatory stops and the `pinned` one add to it.
    """
    broken = tally(stops, limits, route, size)
    if broken == KEPT:
        return KEPT
    sign = -1 if limits.exact[broken] and limits.used[broken] < 0 else 1
    least_loss = np.inf
    chosen = 0
    for position in range(1, size - 1):
        stop = route[position]
        amount = limits.busy[stop] + 1 if limits.day[stop] == broken else 0  # even without busy time, it has travel
        for entry in range(limits.first[stop], limits.last[stop]):
            if limits.quota[entry] == broken:
                amount = sign * limits.amount[entry]
        if amount > 0 and stop != pinned and not stops.required[stop] and stops.score[stop] / amount < least_loss:
            least_loss = stops.score[stop] / amount
            chosen = position
    return chosen


@inner
def _counted_travel(stops: StopTable, limits: Limits, here: int, there: int) -> int:
    return travel_time(stops, here, there) if limits.day[here] == limits.day[there] else 0
