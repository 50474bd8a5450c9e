"""What goes into the solver and what comes out: a problem of plain arrays, an effort, and a solution."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.programme import DaywiseError

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

NEVER = 2**60  # later than any time, yet a few of them add up within 64 bits
# The most ticks that a route can last in the heuristics. Three such spans add up within 32 bits, of which a processor
# compares twice as many at once as of 64.
MAX_SPAN = 500_000_000
MAX_EFFORT = 1e9  # of work or of seconds; keeps the counts of steps within 64 bits
MAX_SEED = 2**32 - 1


class Problem(NamedTuple):
    """Choose and order stops so that their scores, less the cost of travel, add up to the most.

    A route leaves place `origin` at time `begin` and reaches place `destination` by time `end`. Times are whole
    ticks of any unit. A named tuple passes into compiled code as it is; arrays are C-contiguous.

    Attributes:
        place: Each stop's row in `travel`.
        earliest, latest: The window in which each stop must start. Waiting is allowed.
        group: Of the stops with one group number, at most one is visited.
        required: By group number, whether one of its stops must be visited. That one is a mandatory stop.
        travel: Ticks from place to place. It need be neither symmetric nor metric.
        travel_cost: Score lost per tick of travel.
    """

    score: Floats
    place: Ints
    earliest: Ints
    latest: Ints
    duration: Ints
    group: Ints
    required: NDArray[np.bool_]
    travel: NDArray[np.int32]
    origin: int
    destination: int
    begin: int
    end: int
    travel_cost: float = 0.0


@dataclass(frozen=True, slots=True)
class Effort:
    """When a solver stops: after `work` times its usual count of steps or, if given, after `seconds` instead.

    Without `seconds`, the same problem and seed always give the same route.
    """

    work: float = 1.0
    seconds: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        limits = [self.work] if self.seconds is None else [self.work, self.seconds]
        if not all(0 < limit < MAX_EFFORT for limit in limits):
            raise DaywiseError("a limit of time or work must be a number above zero")
        if not 0 <= self.seed <= MAX_SEED:
            raise DaywiseError(f"a seed must be between 0 and {MAX_SEED}")

    def part(self, time: float = 1.0, work: float = 1.0) -> "Effort":
        """With these shares of the seconds and of the work."""
        return Effort(work * self.work, self.seconds and time * self.seconds, self.seed)


@dataclass(frozen=True, slots=True)
class Solution:
    """A feasible route, and how far from the optimum it can be.

    Attributes:
        route: Stop numbers, in order.
        starts: By position in the route, the earliest start.
        score: The stops' scores, less the cost of travel.
        bound: An upper bound on any route's `score`. It equals `score` if this route is proved optimal.
        interrupted: Whether Ctrl-C ended the work early.
    """

    route: Ints
    starts: Ints
    score: float
    bound: float
    interrupted: bool = False
