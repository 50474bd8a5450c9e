"""Similarity: the share of an attendee's real picks for a day that a plan for that day holds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from daywise.evaluation.metrics import Answers
from daywise.evaluation.protocols import Positions
from daywise.planning import Effort, Timetable, solve
from daywise.planning.builder import Draft
from daywise.planning.candidates import Options
from daywise.programme import Attendee, Programme, Situation, Wishes
from daywise.scoring.papers.transitions import Steps, Transitions
from daywise.solver.heuristic.ils import ils
from daywise.solver.problem import Floats, Ints

_NO_STOPS = np.empty(0, np.int64)


class Itineraries:
    """Plans one day among the given activities, and fills it, as the paper's "non-stop fun" assumes.

    Everyone has the same problem but for its scores, so it is drafted once.
    """

    def __init__(self, programme: Programme, day: date, among: Positions) -> None:
        offered = replace(programme, activities=tuple(programme.activities[k] for k in among))
        draft = Draft(Options(Timetable(offered), Wishes(days=(day,))), Attendee(), Situation())
        self.activity, self.routine = draft.activity, draft.routine()
        self.problem = draft.problem(np.zeros(len(self.activity)), _NO_STOPS)
        self.steps = Steps([offered.activities[k] for k in self.activity])

    def plan(self, scores: Floats, solver: str, habits: Transitions) -> Ints:
        """Positions among the given activities, in the order of their visits."""
        # The paper's satisfaction is positive. A shift keeps the order among scores that are not.
        scores = scores - scores.min(initial=0)
        problem = self.problem._replace(score=scores[self.activity] / (scores.max() or 1) + 1e-6)
        if solver in ("ils", "ils-tp"):  # `solve` would add a bound, which costs as much again and is not needed.
            route = ils(problem, Effort(), _NO_STOPS, self.steps.matrix(habits) if solver == "ils-tp" else None)
        else:
            route = solve(problem, solver=solver, routine=self.routine).route
        return self.activity[route]

    def similarity(self, answers: Answers, solver: str, habits: Sequence[Transitions]) -> Floats:
        people = zip(answers.scores, answers.truth, habits, strict=True)
        return np.array([truth[self.plan(scores, solver, own)].sum() / truth.sum() for scores, truth, own in people])
