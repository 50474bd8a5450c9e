"""Similarity: the share of an attendee's real picks for a day that a plan for that day holds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from daywise.evaluation.metrics import Predictions
from daywise.evaluation.splitting import Positions
from daywise.planning import Candidates, ProblemBuilder, Timetable
from daywise.programme import Programme, Wishes
from daywise.scoring.papers.transitions import TransitionProjector, Transitions
from daywise.solver import Effort, Floats, Ints, ils, solve

MIN_SCORE = 1e-6  # Above zero, so that even the least wanted activity fills an empty slot.
_NO_STOPS = np.empty(0, np.int64)


class DayPlanner:
    """Plans one day among the candidates, and fills it, as the paper's "non-stop fun" assumes.

    Everyone has the same problem but for its scores, so it is built once.
    """

    def __init__(self, programme: Programme, day: date, candidates: Positions) -> None:
        offered = replace(programme, activities=tuple(programme.activities[position] for position in candidates))
        builder = ProblemBuilder.of(Candidates(Timetable(offered), Wishes(days=(day,))))
        self._activity_of_stop = builder.activity
        self._constraints = builder.side_constraints()
        self._problem = builder.problem(np.zeros(len(builder.activity)), _NO_STOPS)
        self._projector = TransitionProjector([offered.activities[position] for position in self._activity_of_stop])

    def plan(self, scores: Floats, solver: str, transitions: Transitions) -> Ints:
        """Positions among the candidates, in the order of their visits."""
        # The paper's satisfaction is positive. A shift keeps the order among scores that are not.
        scores = scores - scores.min(initial=0)
        problem = self._problem._replace(score=scores[self._activity_of_stop] / (scores.max() or 1) + MIN_SCORE)
        # For the papers' solvers, `solve` would add a bound, which costs as much again and is not needed.
        if solver == "ils":
            route = ils(problem, Effort(), _NO_STOPS, None)
        elif solver == "ils-tp":
            route = ils(problem, Effort(), _NO_STOPS, self._projector.matrix(transitions))
        else:
            route = solve(problem, solver=solver, constraints=self._constraints).route
        return self._activity_of_stop[route]

    def similarity(self, predictions: Predictions, solver: str, transitions: Sequence[Transitions]) -> Floats:
        """One value for each attendee of the predictions, each of whom has their own transitions."""
        shares = []
        for scores, truth, own in zip(predictions.scores, predictions.truth, transitions, strict=True):
            planned = self.plan(scores, solver, own)
            shares.append(truth[planned].sum() / truth.sum())
        return np.array(shares)
