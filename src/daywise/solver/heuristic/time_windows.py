"""The routes and the time-window arithmetic that both heuristics share.

Each position of a route knows when it can be left at the earliest and when it must be reached at the latest. With
those two, whether a stop fits between two neighbours is a matter of two comparisons.

Indices are cast to unsigned in the hottest loops, which spares Numba's check for negative ones.
"""

from typing import NamedTuple

import numpy as np

from daywise.compiling import inner
from daywise.solver.heuristic.stop_table import ENDS, Int32s, StopTable
from daywise.solver.problem import Ints

MIN_TICKS = 0.5  # stands in for no time, or less, where a ratio divides by ticks
UNTIMED = -1  # differs from any time of a route


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best route found until then."""

    def __init__(self, route: Ints) -> None:
        super().__init__()
        self.route = route


class Route(NamedTuple):
    """Buffers for a route from origin to destination, by position. Its size is passed beside it.

    Attributes:
        leave: The earliest time at which the stop can be left.
        deadline: The latest arrival that keeps the rest of the route on time.
    """

    stop: Int32s
    leave: Int32s
    deadline: Int32s


class Objective(NamedTuple):
    """A route's value, which is minus infinity if a required group is missing, and its ticks of travel."""

    value: float
    travel: int


def new_route(stops: StopTable, numbers: Ints) -> Route:
    """The route through these stops of the problem, not yet timed. Its size is their count plus `ENDS`."""
    origin = len(stops.number)
    destination = origin + 1
    route = Route(*np.zeros((len(Route._fields), len(stops.score)), np.int32))
    order = np.argsort(stops.number)
    visits = order[np.searchsorted(stops.number, numbers, sorter=order)]
    route.stop[: len(numbers) + ENDS] = [origin, *visits, destination]
    return route


def stop_numbers(stops: StopTable, route: Int32s, size: int) -> Ints:
    """A route of the table, as the problem numbers its stops."""
    return stops.number[route[1 : size - 1]]


@inner
def travel_time(stops: StopTable, here: int | np.uint32, there: int | np.uint32) -> int:
    return stops.outward[np.uint32(stops.place[np.uint32(here)]), np.uint32(there)]


@inner
def start_after(stops: StopTable, route: Route, position: int, stop: int) -> int:
    """When `stop` would start, were it next after `position`."""
    at = np.uint32(position)
    return max(route.leave[at] + travel_time(stops, route.stop[at], stop), stops.earliest[np.uint32(stop)])


@inner
def fits(stops: StopTable, route: Route, position: int, stop: int) -> bool:
    """Whether the route stays on time with `stop` put in after `position`."""
    start = start_after(stops, route, position, stop)
    arrival = start + stops.inward[stops.place[route.stop[position + 1]], stop]
    return start <= stops.latest[stop] and arrival <= route.deadline[position + 1]


@inner
def time_forward(stops: StopTable, route: Route, first: int, size: int) -> int:
    """Sets `leave` from position `first` on. Returns the first position that is reached too late, or else `size`."""
    here = route.stop[first - 1]
    clock = route.leave[first - 1]
    for position in range(first, size):
        stop = np.uint32(route.stop[np.uint32(position)])
        start = max(clock + travel_time(stops, here, stop), stops.earliest[stop])
        if start > stops.latest[stop]:
            return position
        here = route.stop[np.uint32(position)]
        clock = start + stops.duration[stop]
        route.leave[np.uint32(position)] = clock
    return size


@inner
def time_backward(stops: StopTable, route: Route, last: int, size: int) -> None:
    """Sets `deadline` from the visit at position `last` down."""
    route.deadline[size - 1] = stops.latest[-1]
    there = route.stop[last + 1]
    clock = route.deadline[last + 1]
    for position in range(last, 0, -1):
        stop = route.stop[np.uint32(position)]
        clock = _deadline(stops, stop, there, clock)
        route.deadline[np.uint32(position)] = clock
        there = stop


@inner
def _deadline(stops: StopTable, stop: int, following: int, its_deadline: int) -> int:
    in_time = its_deadline - travel_time(stops, stop, following) - stops.duration[np.uint32(stop)]
    return min(in_time, stops.latest[np.uint32(stop)])


@inner
def insert(stops: StopTable, route: Route, size: int, position: int, stop: int) -> int:
    """Puts a stop that fits after `position`, and keeps the route timed. Returns the new size."""
    splice(route.stop, size, position + 1, stop)
    splice(route.leave, size, position + 1, UNTIMED)
    splice(route.deadline, size, position + 1, UNTIMED)
    # The change reaches only as far as the next wait, which on a route of several days is a small part of it.
    for at in range(position + 1, size + 1):
        leave = start_after(stops, route, at - 1, route.stop[at]) + stops.duration[np.uint32(route.stop[at])]
        if leave == route.leave[at]:
            break
        route.leave[at] = leave
    for at in range(position + 1, 0, -1):
        deadline = _deadline(stops, route.stop[at], route.stop[at + 1], route.deadline[at + 1])
        if deadline == route.deadline[at]:
            break
        route.deadline[at] = deadline
    return size + 1


@inner
def remove(route: Route, size: int, first: int, count: int) -> int:
    """Takes out `count` stops from position `first` on, without timing the rest. Returns the new size."""
    for at in range(first, size - count):
        route.stop[np.uint32(at)] = route.stop[np.uint32(at + count)]
    return size - count


@inner
def splice(values: Int32s, size: int, position: int, value: int) -> None:
    """Puts `value` at `position`, and shifts the rest of the first `size` values up."""
    for at in range(size, position, -1):
        values[np.uint32(at)] = values[np.uint32(at - 1)]
    values[position] = value


@inner
def reverse(values: Int32s, first: int, last: int) -> None:
    """Reverses the values from position `first` to before `last`."""
    for step in range((last - first) // 2):
        values[first + step], values[last - 1 - step] = values[last - 1 - step], values[first + step]


@inner
def copy(source: Int32s, target: Int32s, size: int) -> None:
    for at in range(size):
        target[at] = source[at]


@inner
def objective(stops: StopTable, route: Route, size: int) -> Objective:
    score = 0.0
    travel = 0
    mandatory = 0
    for position in range(size - 1):
        stop = np.uint32(route.stop[np.uint32(position)])
        score += stops.score[stop]
        mandatory += stops.required[stop]
        travel += travel_time(stops, stop, route.stop[position + 1])
    value = score - stops.travel_cost * travel if mandatory == stops.required_groups else -np.inf
    return Objective(value, travel)
