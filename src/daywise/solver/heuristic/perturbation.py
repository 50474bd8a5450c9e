"""Ways to change the workspace's route. They may leave it late or half empty: `repair` comes next."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import inner
from daywise.solver.heuristic.stop_table import ENDS, INT32_MAX, NO_STOP, Int32s, StopTable
from daywise.solver.heuristic.time_windows import copy, remove, reverse, splice, time_forward, travel_time
from daywise.solver.heuristic.workspace import (
    Workspace,
    hold_groups,
    random_below,
    random_fraction,
)

# Shares of the perturbations. The rest force a stop in.
RADIAL_SHARE = 0.29
STRING_SHARE = 0.35
EXCHANGE_SHARE = 0.07
MEAN_REMOVED = 5  # stops that a perturbation takes out: few enough for a quick repair, enough for another result
EXCHANGE_DRAWS = 9  # most exchanges add much travel, so the shortest of several is made
STOPS_PER_RIVAL = 80  # the stop to force in wins a tournament, with up to one rival for each so many stops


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
    if visits > 0 and draw < RADIAL_SHARE + STRING_SHARE:
        return Perturbed(_remove_strings(stops, workspace, size), NO_STOP)
    if visits > 1 and draw < RADIAL_SHARE + STRING_SHARE + EXCHANGE_SHARE:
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
        stays = position == size - 1 or workspace.anchored[route[position]]
        kept += stays or travel_time(stops, centre, route[position]) > radius
    return kept


@inner
def _remove_between(workspace: Workspace, size: int, first: int, last: int) -> int:
    """Takes out the stops from position `first` to before `last`, but for the anchored. Returns the new size."""
    route = workspace.route.stop
    kept = first
    for position in range(first, last):
        route[kept] = route[position]
        kept += workspace.anchored[route[position]]
    return remove(workspace.route, size, kept, last - kept)


@inner
def _near_visit(stops: StopTable, workspace: Workspace, size: int, centre: int, draws: int) -> int:
    """The position of the visit that is nearest to the stop `centre`, of several drawn."""
    route = workspace.route.stop
    least = INT32_MAX
    nearest = 1
    for _ in range(draws):
        position = 1 + random_below(workspace, size - ENDS)
        if route[position] != centre and travel_time(stops, centre, route[position]) < least:
            least = travel_time(stops, centre, route[position])
            nearest = position
    workspace.work[0] += 2 * draws
    return nearest


@inner
def _remove_strings(stops: StopTable, workspace: Workspace, size: int) -> int:
    """Removes a few visits in a row twice, where the route passes one area, so that they can change days."""
    position = 1 + random_below(workspace, size - ENDS)
    centre = workspace.route.stop[position]
    for _ in range(2):
        length = 1 + random_below(workspace, MEAN_REMOVED)
        first = max(position - random_below(workspace, length), 1)
        size = _remove_between(workspace, size, first, min(first + length, size - 1))
        if size == ENDS:
            break
        position = _near_visit(stops, workspace, size, centre, 1 + size // MEAN_REMOVED)
    return size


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
    size = _remove_between(workspace, size, position, last)
    following = size - position
    size = _remove_between(workspace, size, first, position)
    splice(route.stop, size, size - following, stop)
    workspace.work[0] += 3 * size
    return Perturbed(size + 1, stop)


@inner
def _exchange_segments(stops: StopTable, workspace: Workspace, size: int) -> None:
    """Lets two neighbouring segments change places. Half of the time, one of them is also reversed."""
    route = workspace.route.stop
    # The cuts lie from `low` to before `high`, between two anchored stops, which no segment can pass.
    low = 1 + random_below(workspace, size - 1)
    high = low + 1
    while low > 1 and not workspace.anchored[route[low - 1]]:
        low -= 1
    while high < size and not workspace.anchored[route[high - 1]]:
        high += 1
    least_added = np.inf
    cuts = (1, 1, 1)  # two empty segments, in case no draw will do
    for _ in range(EXCHANGE_DRAWS):
        a = low + random_below(workspace, high - low)
        b = low + random_below(workspace, high - low)
        c = low + random_below(workspace, high - low)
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
    hold_groups(stops, workspace, donor, first, last)
    size = 1
    join = 1
    for position in range(1, len(host) - 1):
        if workspace.available[host[position]] and not period_start < route.leave[position] <= period_end:
            route.stop[size] = host[position]
            size += 1
            join += route.leave[position] <= period_start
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
