"""Turns scores and wishes into plans: `problem` states them for the solver, and `results` reads its route back."""

from daywise.planning.check import faults
from daywise.planning.concessions import Concessions
from daywise.planning.objective import Objective, SumOfScores, WorthTheWalk
from daywise.planning.planner import Planner
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import Candidates
from daywise.planning.problem.timetable import Timetable
from daywise.solver import SOLVERS, Effort, Problem, Solution, optw, solve

__all__ = [
    "SOLVERS", "Candidates", "Concessions", "Effort", "Objective", "Planner", "Problem", "ProblemBuilder", "Solution",
    "SumOfScores", "Timetable", "WorthTheWalk", "faults", "optw", "solve",
]  # fmt: skip
