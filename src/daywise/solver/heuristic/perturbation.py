"""Ways to change the workspace's route. They may leave it late or half empty: `repair` comes next."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import inner
from daywise.solver.heuristic.stop_table import ENDS, INT32_MAX, Int32s, StopTable
from daywise.solver.heuristic.time_windows import copy, remove, reverse, splice, time_forward, travel_time
from daywise.solver.heuristic.workspace import (
    AVAILABLE,
    TAKEN,
    Workspace,
    random_below,
    random_fraction,
    set_availability,
)

# Shares of the perturbations. The rest force a stop in.
RADIAL_SHARE = 0.45
EXCHANGE_SHARE = 0.1
MEAN_REMOVED = 5  # stops that a perturbation takes out: few enough for a quick repair, enough for another result
EXCHANGE_DRAWS = 9  # most exchanges add much travel, so the shortest of several is made
STOPS_PER_RIVAL = 80  # the stop to force in wins a tournament, with up to one rival for each so many stops
NO_STOP = -1


class Perturbed(NamedTuple):
    """The changed route's size, and a stop that the repair must keep, or `NO_STOP`."""

    size: int
    pinned: int


@inner
def perturb(stops: StopTable, workspace: Workspace, size: int) -> Perturbed:
    """Makes one random change."""
    draw = random_fraction(workspace)
    visits = size - ENDS
    if visits > 0 and draw < RADIAL_SHARE:
        return Perturbed(_remove_radially(stops, workspace, size), NO_STOP)
    if visits > 1 and draw < RADIAL_SHARE + EXCHANGE_SHARE:
        _exchange_segments(stops, workspace, size)
        return Perturbed(size, NO_STOP)
    return _force_insertion(stops, workspace, size)


@inner
def _remove_radially(stops: StopTable, workspace: Workspace, size: int) -> int:
    """Removes the visits near one of them, whenever they are: a route often passes an area more than once."""
    route = workspace.route.stop
    centre = route[1 + random_below(workspace, size - ENDS)]
    radius = INT32_MAX
    for _ in range(1 + size // MEAN_REMOVED):
        other = route[random_below(workspace, size)]
        if other != centre:
            radius = min(radius, travel_time(stops, centre, other))
    kept = 1
    for position in range(1, size):
        route[kept] = route[position]
        kept += position == size - 1 or travel_time(stops, centre, route[position]) > radius
    return kept


@inner
def _force_insertion(stops: StopTable, workspace: Workspace, size: int) -> Perturbed:
    """Puts any stop in at any time in its window, in place of its group's other stop and of a few neighbours."""
    route = workspace.route
    count = len(stops.number)
    stop = random_below(workspace, count)
    for _ in range(random_below(workspace, 1 + count // STOPS_PER_RIVAL)):
        rival = random_below(workspace, count)
        if workspace.priority[rival] > workspace.priority[stop]:
            stop = rival
    for position in range(1, size - 1):
        if stops.group[route.stop[position]] == stops.group[stop]:
            size = remove(route, size, position, 1)
            break

    timed = min(time_forward(stops, route, 1, size), size - 1)
    moment = stops.earliest[stop] + random_below(workspace, stops.latest[stop] - stops.earliest[stop] + 1)
    position = 1
    while position < timed and route.leave[position] <= moment:
        position += 1
    first = max(position - random_below(workspace, MEAN_REMOVED + 1), 1)
    last = min(position + random_below(workspace, MEAN_REMOVED + 1), size - 1)
    size = remove(route, size, first, last - first)
    splice(route.stop, size, first, stop)
    workspace.work[0] += 3 * size
    return Perturbed(size + 1, stop)


@inner
def _exchange_segments(stops: StopTable, workspace: Workspace, size: int) -> None:
    """Lets two neighbouring segments change places. Half of the time, one of them is also reversed."""
    route = workspace.route.stop
    least_added = np.inf
    cuts = (1, 1, 1)  # two empty segments, in case no draw will do
    for _ in range(EXCHANGE_DRAWS):
        a = 1 + random_below(workspace, size - 1)
        b = 1 + random_below(workspace, size - 1)
        c = 1 + random_below(workspace, size - 1)
        first = min(a, b, c)
        last = max(a, b, c)
        middle = a + b + c - first - last
        if first < middle < last and stops.earliest[route[last - 1]] <= stops.latest[route[first]]:
            added = 0
            for old, new in ((first, middle), (middle, last), (last, first)):
                before = route[old - 1]
                added += travel_time(stops, before, route[new]) - travel_time(stops, before, route[old])
            if added < least_added:
                least_added = added
                cuts = (first, middle, last)

    # Reversing each segment and then both exchanges them. A segment that is spared the first ends up reversed.
    first, middle, last = cuts
    spared = random_below(workspace, 4)
    if spared != 0:
        reverse(route, first, middle)
    if spared != 1:
        reverse(route, middle, last)
    reverse(route, first, last)
    workspace.work[0] += 15 * EXCHANGE_DRAWS


@inner
def crossover(stops: StopTable, workspace: Workspace, host: Int32s, donor: Int32s) -> Perturbed:
    """Makes the workspace's route the host, but for a random period in which it does what the donor does."""
    route = workspace.route
    copy(donor, route.stop, len(donor))
    time_forward(stops, route, 1, len(donor))
    one_cut = _random_cut(workspace, len(donor))
    other_cut = _random_cut(workspace, len(donor))
    first = min(one_cut, other_cut)
    last = max(one_cut, other_cut)
    period_start = route.leave[first - 1]
    period_end = route.leave[last - 1] if last < len(donor) - 1 else stops.latest[-1]

    # The host keeps its visits outside the period, unless the donor's segment brings their groups.
    copy(host, route.stop, len(host))
    time_forward(stops, route, 1, len(host))
    set_availability(workspace, donor, first, last, TAKEN)
    size = 1
    join = 1
    for position in range(1, len(host) - 1):
        if workspace.available[host[position]] and not period_start < route.leave[position] <= period_end:
            route.stop[size] = host[position]
            size += 1
            join += route.leave[position] <= period_start
    set_availability(workspace, donor, first, last, AVAILABLE)
    route.stop[size] = host[-1]
    for position in range(first, last):
        size += 1
        splice(route.stop, size, join + position - first, donor[position])
    workspace.work[0] += 10 * size
    return Perturbed(size + 1, NO_STOP)


@inner
def _random_cut(workspace: Workspace, size: int) -> int:
    """A position after the origin. It is drawn beyond both ends, so that half of all segments reach one of them."""
    position = random_below(workspace, size * 3 // 2) - size // 4
    return min(max(position, 1), size - 1)
