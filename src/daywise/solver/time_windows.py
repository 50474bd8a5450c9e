"""The slack arithmetic that the search and the papers' ILS share.

Each position of a route knows when it can be left at the earliest and when it must be reached at the latest. With
those two, whether a stop fits between two neighbours is a matter of two comparisons.

Indices are cast to unsigned in the hottest loops, which spares Numba's check for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import inner
from daywise.programme import DaywiseError
from daywise.solver.problem import Floats, Ints, Problem

Short = NDArray[np.int32]
# Ticks. Three such spans add up within 32 bits, of which a processor compares twice as many at once as of 64.
LONGEST = 500_000_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best route found until then."""

    def __init__(self, route: Ints) -> None:
        super().__init__()
        self.route = route


class Stops(NamedTuple):
    """A problem's usable stops in order of opening, then its origin and its destination. Time starts at 0.

    Attributes:
        number: Each stop's number in the problem.
        required: Whether the stop's group is; `needed` counts such groups.
        outward, inward: By place and stop, the ticks from the place to the stop's start, and from there to the place.
        first_after, last_before: Only stops from the one on can follow it; only those below the other can precede it.
    """

    number: Ints
    score: Floats
    place: Short
    earliest: Short
    latest: Short
    duration: Short
    group: Short
    required: NDArray[np.bool_]
    outward: Short
    inward: Short
    first_after: Ints
    last_before: Ints
    needed: int
    travel_cost: float


class Route(NamedTuple):
    """Room for a route, from origin to destination. Its size, which counts both, is passed beside it."""

    stop: Short
    leave: Short
    deadline: Short


def prepare(problem: Problem, start: Ints) -> Stops:
    """Leaves out the stops that cannot be reached in time, and those without a score that no rule or `start` needs."""
    span = problem.end - problem.begin
    if span > LONGEST:
        raise DaywiseError(f"a route can last up to {LONGEST:,} ticks, not {span:,}: use a coarser unit of time")
    opens = np.maximum(problem.earliest - problem.begin, 0)
    closes = np.minimum(problem.latest - problem.begin, span - problem.duration)
    required = problem.required[problem.group]
    usable = ((problem.score > 0) | required) & (opens <= closes)
    usable[start] = True
    number = np.flatnonzero(usable)
    number = number[np.argsort(opens[number], kind="stable")]

    def column(values: Ints, origin: int, destination: int) -> Short:
        return np.append(values[number], (origin, destination)).astype(np.int32)

    earliest, latest, duration = column(opens, 0, 0), column(closes, 0, span), column(problem.duration, 0, 0)
    places, place = np.unique(column(problem.place, problem.origin, problem.destination), return_inverse=True)
    travel = np.minimum(problem.travel[np.ix_(places, places)], np.int32(span + 1))
    inward = travel.T.take(place, axis=1)
    inward += duration
    return Stops(
        number=number,
        score=np.append(problem.score[number], (0.0, 0.0)),
        place=place.astype(np.int32),
        earliest=earliest,
        latest=latest,
        duration=duration,
        group=column(problem.group, len(problem.required), len(problem.required) + 1),
        required=np.append(required[number], (False, False)),
        outward=travel.take(place, axis=1),
        inward=inward,
        first_after=np.searchsorted(np.maximum.accumulate(latest[:-2]), earliest + duration),
        last_before=np.searchsorted(earliest[:-2], latest, "right"),
        needed=int(problem.required.sum()),
        travel_cost=float(problem.travel_cost),
    )


def new_route(stops: Stops, numbers: Ints) -> tuple[Route, int]:
    """The route through these stops of the problem, not yet timed, and its size."""
    count, size = len(stops.number), len(numbers) + 2
    route = Route(*np.zeros((3, count + 2), np.int32))
    order = np.argsort(stops.number)
    route.stop[:size] = count, *order[np.searchsorted(stops.number, numbers, sorter=order)], count + 1
    return route, size


@inner
def walk(stops: Stops, here: int | np.uint32, there: int | np.uint32) -> int:
    return stops.outward[np.uint32(stops.place[np.uint32(here)]), np.uint32(there)]


@inner
def start_after(stops: Stops, route: Route, position: int, stop: int) -> int:
    """When `stop` would start, were it next after `position`."""
    at = np.uint32(position)
    return max(route.leave[at] + walk(stops, route.stop[at], stop), stops.earliest[np.uint32(stop)])


@inner
def fits(stops: Stops, route: Route, position: int, stop: int) -> bool:
    start = start_after(stops, route, position, stop)
    arrival = start + stops.inward[stops.place[route.stop[position + 1]], stop]
    return start <= stops.latest[stop] and arrival <= route.deadline[position + 1]


@inner
def time_forward(stops: Stops, route: Route, first: int, size: int) -> int:
    """Sets `leave` from position `first` on. Returns the first position that is reached too late, or else `size`."""
    here, clock = route.stop[first - 1], route.leave[first - 1]
    for position in range(first, size):
        stop = np.uint32(route.stop[np.uint32(position)])
        start = max(clock + walk(stops, here, stop), stops.earliest[stop])
        if start > stops.latest[stop]:
            return position
        here, clock = route.stop[np.uint32(position)], start + stops.duration[stop]
        route.leave[np.uint32(position)] = clock
    return size


@inner
def time_backward(stops: Stops, route: Route, last: int, size: int) -> None:
    """Sets `deadline` from the visit at position `last` down."""
    route.deadline[size - 1] = stops.latest[-1]
    there, clock = route.stop[last + 1], route.deadline[last + 1]
    for position in range(last, 0, -1):
        stop = route.stop[np.uint32(position)]
        clock -= walk(stops, stop, there) + stops.duration[np.uint32(stop)]
        there, clock = stop, min(clock, stops.latest[np.uint32(stop)])
        route.deadline[np.uint32(position)] = clock


@inner
def splice(values: Short, size: int, position: int, value: int) -> None:
    for at in range(size, position, -1):
        values[np.uint32(at)] = values[np.uint32(at - 1)]
    values[position] = value


@inner
def insert(stops: Stops, route: Route, size: int, position: int, stop: int) -> int:
    """Puts a stop that fits after `position`, and keeps the route timed. Returns the new size."""
    splice(route.stop, size, position + 1, stop)
    splice(route.deadline, size, position + 1, 0)
    time_forward(stops, route, position + 1, size + 1)
    time_backward(stops, route, position + 1, size + 1)
    return size + 1


@inner
def cut(route: Route, size: int, first: int, count: int) -> int:
    """Takes out `count` stops from position `first` on, without timing the rest. Returns the new size."""
    for at in range(first, size - count):
        route.stop[np.uint32(at)] = route.stop[np.uint32(at + count)]
    return size - count


@inner
def copy(source: Short, target: Short, size: int) -> None:
    for at in range(size):
        target[at] = source[at]


@inner
def measure(stops: Stops, route: Route, size: int) -> tuple[float, int]:
    """The route's value, which is minus infinity if a required group is missing, and its ticks of travel."""
    score, travel, held = 0.0, 0, 0
    for position in range(size - 1):
        stop = np.uint32(route.stop[np.uint32(position)])
        score += stops.score[stop]
        held += stops.required[stop]
        travel += walk(stops, stop, route.stop[position + 1])
    return score - stops.travel_cost * travel if held == stops.needed else -np.inf, travel
