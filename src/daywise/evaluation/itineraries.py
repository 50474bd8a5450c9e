"""Similarity: the share of an attendee's real picks for a day that a plan for that day holds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from daywise.evaluation.metrics import Answers
from daywise.evaluation.protocols import Positions
from daywise.planning import Planner
from daywise.programme import Programme, Wishes
from daywise.scoring.papers.transitions import Steps, Transitions
from daywise.scoring.papers.vectors import Floats


class Itineraries:
    """Plans one day among the given activities, and fills it, as the paper's "non-stop fun" assumes."""

    def __init__(self, programme: Programme, day: date, activities: Positions) -> None:
        self.programme = replace(programme, activities=tuple(programme.activities[k] for k in activities))
        self.planner = Planner(self.programme, Wishes(days=(day,), fill=True))
        self.steps = Steps(self.programme.activities)

    def similarity(self, answers: Answers, solver: str, habits: Sequence[Transitions]) -> Floats:
        # The paper's satisfaction is positive. A shift keeps the order among scores that are not.
        scores = answers.scores - answers.scores.min(1, keepdims=True, initial=0)
        scores += 1e-6 * np.where(scores.any(1), scores.max(1), 1)[:, None]
        found = np.empty(len(scores))
        for row, truth in enumerate(answers.truth):
            transitions = self.steps.matrix(habits[row]) if solver == "ils-tp" else None
            plan = self.planner.plan(scores[row], solver=solver, transitions=transitions, explain=False)
            found[row] = truth[[self.programme.index[visit.activity.id] for visit in plan.visits]].sum() / truth.sum()
        return found
