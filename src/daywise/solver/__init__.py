"""The orienteering problem with time windows: arrays in, a route and a bound out. docs/solver.md has the methods."""

from daywise.solver.arrays import optw, split_routes
from daywise.solver.breaks import Breaks, BreakWindow, TakenBreak, breaks_taken, order_breaks
from daywise.solver.errors import (
    InfeasibleError,
    MissingTransitionsError,
    TooManyBreaksError,
    UndecidedError,
)
from daywise.solver.heuristic.ils import ils
from daywise.solver.problem import NEVER, Effort, Floats, Ints, Problem, Solution
from daywise.solver.quotas import Quota, Quotas
from daywise.solver.side_constraints import SideConstraints, Timing, arrival_time, counted_travel, time_route
from daywise.solver.solving import SOLVERS, required_route, solve

__all__ = [
    "NEVER",
    "SOLVERS",
    "BreakWindow",
    "Breaks",
    "Effort",
    "Floats",
    "InfeasibleError",
    "Ints",
    "MissingTransitionsError",
    "Problem",
    "Quota",
    "Quotas",
    "SideConstraints",
    "Solution",
    "TakenBreak",
    "Timing",
    "TooManyBreaksError",
    "UndecidedError",
    "arrival_time",
    "breaks_taken",
    "counted_travel",
    "ils",
    "optw",
    "order_breaks",
    "required_route",
    "solve",
    "split_routes",
    "time_route",
]
