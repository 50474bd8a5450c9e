"""Ways to disturb the route on the bench. They may leave it late or half empty: `repair` comes next."""

import numpy as np

from daywise.compiling import inner
from daywise.solver.heuristic.workspace import Bench, below, mark, uniform
from daywise.solver.time_windows import Short, Stops, copy, cut, splice, time_forward, walk

REMOVED = 5  # stops that a move takes out, on average
TRIES = 9  # exchanges of two stretches drawn, of which the shortest is made
RIVALS = 80  # an intruder is the most appealing of a few draws: up to one more for each so many stops
CLEAR, EXCHANGE = 0.45, 0.1  # shares of the moves; the rest bring in an intruder


@inner
def disturb(stops: Stops, bench: Bench, size: int) -> tuple[int, int]:
    """Returns the size, and a stop that the repair must keep, or -1."""
    draw = uniform(bench)
    if size > 2 and draw < CLEAR:
        return _clear_area(stops, bench, size), -1
    if size > 3 and draw < CLEAR + EXCHANGE:
        _exchange(stops, bench, size)
        return size, -1
    return _intrude(stops, bench, size)


@inner
def _clear_area(stops: Stops, bench: Bench, size: int) -> int:
    """Removes the visits near one of them, whenever they are: a route often passes an area more than once."""
    route = bench.route.stop
    centre, radius = route[1 + below(bench, size - 2)], 2**31
    for _ in range(1 + size // REMOVED):
        other = route[below(bench, size)]
        if other != centre:
            radius = min(radius, walk(stops, centre, other))
    kept = 1
    for position in range(1, size):
        route[kept] = route[position]
        kept += position == size - 1 or walk(stops, centre, route[position]) > radius
    return kept


@inner
def _intrude(stops: Stops, bench: Bench, size: int) -> tuple[int, int]:
    """Puts any stop in at any time in its window, in place of its group's other stop and of a few neighbours."""
    route, stop = bench.route, below(bench, len(stops.number))
    for _ in range(below(bench, 1 + len(stops.number) // RIVALS)):
        rival = below(bench, len(stops.number))
        if bench.appeal[rival] > bench.appeal[stop]:
            stop = rival
    for position in range(1, size - 1):
        if stops.group[route.stop[position]] == stops.group[stop]:
            size = cut(route, size, position, 1)
            break
    timed = min(time_forward(stops, route, 1, size), size - 1)
    moment, position = stops.earliest[stop] + below(bench, stops.latest[stop] - stops.earliest[stop] + 1), 1
    while position < timed and route.leave[position] <= moment:
        position += 1
    first = max(position - below(bench, REMOVED + 1), 1)
    size = cut(route, size, first, min(position + below(bench, REMOVED + 1), size - 1) - first)
    splice(route.stop, size, first, stop)
    bench.work[0] += 3 * size
    return size + 1, stop


@inner
def _exchange(stops: Stops, bench: Bench, size: int) -> None:
    """Lets two neighbouring stretches change places, and sometimes turns one round."""
    route, least, chosen = bench.route.stop, np.inf, (1, 1, 1)
    for _ in range(TRIES):
        a, b, c = 1 + below(bench, size - 1), 1 + below(bench, size - 1), 1 + below(bench, size - 1)
        first, last = min(a, b, c), max(a, b, c)
        middle = a + b + c - first - last
        if first < middle < last and stops.earliest[route[last - 1]] <= stops.latest[route[first]]:
            change = 0
            for old, new in ((first, middle), (middle, last), (last, first)):
                change += walk(stops, route[old - 1], route[new]) - walk(stops, route[old - 1], route[old])
            if change < least:
                least, chosen = change, (first, middle, last)
    first, middle, last = chosen
    turned = below(bench, 4)
    if turned != 0:
        reverse(route, first, middle)
    if turned != 1:
        reverse(route, middle, last)
    reverse(route, first, last)
    bench.work[0] += 15 * TRIES


@inner
def graft(stops: Stops, bench: Bench, host: Short, donor: Short) -> int:
    """Puts the host on the bench, with what the donor does during some stretch of time. Returns the size."""
    route = bench.route
    copy(donor, route.stop, len(donor))
    time_forward(stops, route, 1, len(donor))
    # Drawn beyond both ends, so that half of the stretches are a beginning or an ending.
    a, b = below(bench, len(donor) * 3 // 2) - len(donor) // 4, below(bench, len(donor) * 3 // 2) - len(donor) // 4
    first, last = min(max(min(a, b), 1), len(donor) - 1), min(max(a, b, 1), len(donor) - 1)
    begins, ends = route.leave[first - 1], route.leave[last - 1] if last < len(donor) - 1 else stops.latest[-1]
    copy(host, route.stop, len(host))
    time_forward(stops, route, 1, len(host))
    mark(bench, donor, first, last, 0.0)
    size, join = 1, 1
    for position in range(1, len(host) - 1):
        if bench.free[host[position]] and not begins < route.leave[position] <= ends:
            route.stop[size] = host[position]
            size += 1
            join += route.leave[position] <= begins
    mark(bench, donor, first, last, 1.0)
    route.stop[size] = host[-1]
    for position in range(first, last):
        size += 1
        splice(route.stop, size, join + position - first, donor[position])
    bench.work[0] += 10 * size
    return size + 1


@inner
def reverse(route: Short, first: int, last: int) -> None:
    for step in range((last - first) // 2):
        route[first + step], route[last - 1 - step] = route[last - 1 - step], route[first + step]
