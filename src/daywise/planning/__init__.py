"""Turns scores and wishes into plans, and solves the orienteering problem underneath."""

from daywise.planning.arrays import optw
from daywise.planning.check import faults
from daywise.planning.planner import Planner
from daywise.planning.problem import Effort, Problem
from daywise.planning.solving import SOLVERS, Solution, solve
from daywise.planning.timetable import Timetable

__all__ = ["SOLVERS", "Effort", "Planner", "Problem", "Solution", "Timetable", "faults", "optw", "solve"]
