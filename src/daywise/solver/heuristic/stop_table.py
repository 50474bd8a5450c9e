"""A problem laid out for the heuristics' loops: only its usable stops, in order of time, in 32 bits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.programme import DaywiseError
from daywise.solver.problem import MAX_SPAN, Floats, Ints, Problem

Int32s = NDArray[np.int32]
INT32_MAX = 2**31 - 1
ENDS = 2  # the origin and the destination, which a route's size and a table's arrays count too
NO_STOP = -1


class StopTable(NamedTuple):
    """A problem's usable stops in order of opening, then its origin and its destination. Time starts at 0.

    Attributes:
        number: Each stop's number in the problem. The origin and the destination have none.
        required: Whether the stop's group is required.
        outward: By place and stop, the ticks from the place to the stop's start.
        inward: By place and stop, the ticks from the stop's start to the place, its duration included.
        first_after: Only the stops from this one on can follow the stop.
        last_before: Only the stops below this one can precede the stop.
    """

    number: Ints
    score: Floats
    place: Int32s
    earliest: Int32s
    latest: Int32s
    duration: Int32s
    group: Int32s
    required: NDArray[np.bool_]
    outward: Int32s
    inward: Int32s
    first_after: Ints
    last_before: Ints
    required_groups: int
    travel_cost: float


def build_stop_table(problem: Problem, start: Ints) -> StopTable:
    """Leaves out the stops that cannot be reached in time, and those without a score that no rule or `start` needs."""
    span = problem.end - problem.begin
    if span > MAX_SPAN:
        raise DaywiseError(f"a route can last up to {MAX_SPAN:,} ticks, not {span:,}: use a coarser unit of time")
    opens = np.maximum(problem.earliest - problem.begin, 0)
    closes = np.minimum(problem.latest - problem.begin, span - problem.duration)
    required = problem.required[problem.group]
    usable = ((problem.score > 0) | required) & (opens <= closes)
    usable[start] = True
    number = np.flatnonzero(usable)
    number = number[np.argsort(opens[number], kind="stable")]

    def column(values: Ints, origin: int, destination: int) -> Int32s:
        return np.append(values[number], (origin, destination)).astype(np.int32)

    earliest = column(opens, origin=0, destination=0)
    latest = column(closes, origin=0, destination=span)
    duration = column(problem.duration, origin=0, destination=0)
    places, place = np.unique(column(problem.place, problem.origin, problem.destination), return_inverse=True)
    travel = np.minimum(problem.travel[np.ix_(places, places)], np.int32(span + 1))
    inward = travel.T.take(place, axis=1)
    inward += duration
    groups = len(problem.required)
    return StopTable(
        number=number,
        score=np.append(problem.score[number], (0.0, 0.0)),
        place=place.astype(np.int32),
        earliest=earliest,
        latest=latest,
        duration=duration,
        group=column(problem.group, origin=groups, destination=groups + 1),
        required=np.append(required[number], (False, False)),
        outward=travel.take(place, axis=1),
        inward=inward,
        first_after=np.searchsorted(np.maximum.accumulate(latest[:-ENDS]), earliest + duration),
        last_before=np.searchsorted(earliest[:-ENDS], latest, "right"),
        required_groups=int(problem.required.sum()),
        travel_cost=float(problem.travel_cost),
    )
