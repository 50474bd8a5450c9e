"""Turns scores and wishes into plans, and solves the orienteering problem underneath."""

from daywise.planning.check import faults
from daywise.planning.planner import Planner
from daywise.planning.timetable import Timetable
from daywise.solver.arrays import optw
from daywise.solver.problem import Effort, Problem
from daywise.solver.solving import SOLVERS, Solution, solve

__all__ = ["SOLVERS", "Effort", "Planner", "Problem", "Solution", "Timetable", "faults", "optw", "solve"]
