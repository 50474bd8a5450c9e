"""Plans from a method's scores, for Similarity: the share of an attendee's real picks for a day that the plan holds."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

import numpy as np
from numpy.typing import ArrayLike

from daywise.evaluation.splitting import Positions
from daywise.planning import Candidates, ProblemBuilder, Timetable
from daywise.plugins import is_import_path, load_plugin
from daywise.programme import DaywiseError, Programme, Wishes
from daywise.scoring.papers.transitions import TransitionProjector, Transitions
from daywise.solver import SOLVERS, Effort, Floats, Ints, Problem, ils, required_route, solve, time_route

MIN_SCORE = 1e-6  # Above zero, so that even the least wanted activity fills an empty slot.

Solver = str | Callable[[Problem], ArrayLike]
"""The name of a built-in solver, or somebody's own, which gives the stops to make in their order."""


def solver_named(name: str) -> Solver:
    if is_import_path(name):
        return load_plugin(name)
    if name not in SOLVERS:
        raise DaywiseError(f"unknown solver {name!r}: use {', '.join(SOLVERS)}, or module:name")
    return name


class DayPlanner:
    """Plans one day among the candidates, and fills it, as the paper's "non-stop fun" assumes.

    Everyone has the same problem but for its scores, so it is built once.
    """

    def __init__(self, programme: Programme, day: date, candidates: Positions, wishes: Wishes = Wishes()) -> None:
        offered = replace(programme, activities=tuple(programme.activities[position] for position in candidates))
        builder = ProblemBuilder.of(Candidates(Timetable(offered), replace(wishes, days=(day,))))
        self._activity_of_stop = builder.activity
        self._is_visit = ~builder.mandatory
        self._constraints = builder.side_constraints()
        self._problem = builder.problem(np.zeros(len(builder.activity)), np.flatnonzero(builder.mandatory))
        self._bare_route = required_route(self._problem, self._constraints)
        self._unconstrained = not (wishes.breaks or wishes.appointments or wishes.budget is not None)
        self._projector = TransitionProjector([offered.activities[position] for position in self._activity_of_stop])

    def plan(self, scores: Floats, solver: Solver, transitions: Transitions) -> Ints:
        """Positions among the candidates, in the order of their visits."""
        # The paper's satisfaction is positive. A shift keeps the order among scores that are not.
        scores = scores - scores.min(initial=0)
        values = (scores[self._activity_of_stop] / (scores.max() or 1) + MIN_SCORE) * self._is_visit
        problem = self._problem._replace(score=values)
        chances = self._projector.matrix(transitions) if solver == "ils-tp" else None
        if callable(solver):
            route = self._checked(solver(problem))
        elif solver != "default" and self._unconstrained:
            # `solve` would add a bound, which costs as much again and is not needed.
            route = ils(problem, Effort(), self._bare_route, chances)
        else:
            route = solve(problem, solver=solver, constraints=self._constraints, transitions=chances).route
        return self._activity_of_stop[route[self._is_visit[route]]]

    def _checked(self, stops: ArrayLike) -> Ints:
        problem = self._problem
        route = np.asarray(stops, np.int64).ravel()
        if not ((route >= 0) & (route < len(problem.score))).all():
            raise DaywiseError("the solver's route has a stop that the problem lacks")
        visits = np.bincount(problem.group[route], minlength=len(problem.required))
        if (visits > 1).any() or (visits < problem.required).any():
            raise DaywiseError("the solver's route makes a group twice, or leaves out a required one")
        if not time_route(problem, self._constraints.breaks, route).feasible:
            raise DaywiseError("the solver's route cannot be walked in time")
        return route
