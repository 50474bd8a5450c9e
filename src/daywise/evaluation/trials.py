"""One split, with all that the methods share when they are tested on it."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from daywise.evaluation.itineraries import DayPlanner, Solver
from daywise.evaluation.metrics import Predictions
from daywise.evaluation.splitting import Positions, Split
from daywise.programme import Attendee, DaywiseError, Wishes
from daywise.scoring import Scorer
from daywise.scoring.algebra import row_sizes
from daywise.scoring.papers.transitions import Transitions, sequences
from daywise.scoring.profiles import Profiles
from daywise.scoring.top_k import batch_size
from daywise.solver import Ints


class Batch(NamedTuple):
    """Predictions of one day's candidates. `rows` are the attendees' positions among those tested."""

    day: date | None
    rows: Positions
    predictions: Predictions


class Trial:
    def __init__(self, split: Split, gap: timedelta, wishes: Wishes) -> None:
        self.split = split
        self._gap = gap
        self._wishes = wishes
        self._programme = split.evidence.programme

    def predict(self, label: str, scorer: Scorer) -> Iterator[Batch]:
        """Scores each day for the attendees who are judged on it."""
        size = batch_size(self._programme)
        shown = self._shown.wanted + self._shown.skipped
        for first in range(0, len(self.attendees), size):
            people = slice(first, first + size)
            scores = np.asarray(scorer.score(self.attendees[people]), float)
            offered = shown[people].toarray() == 0
            if scores.shape != offered.shape:
                raise DaywiseError(f"the method {label!r} gave scores of shape {scores.shape}, not {offered.shape}")
            if not np.isfinite(scores).all():
                raise DaywiseError(f"the method {label!r} gave scores that are not finite")
            for day, candidates in self.split.candidates.items():
                truth = self.split.truths[day][people].toarray() > 0
                judged = np.flatnonzero(truth[:, candidates].any(axis=1) | self.split.counts_absent)
                if not len(judged):
                    continue
                cells = np.ix_(judged, candidates)
                rows = first + judged
                predictions = Predictions(scores[cells], truth[cells], offered[cells], self._picks_per_day[rows])
                yield Batch(day, rows, predictions)

    def plans(self, batch: Batch, solver: Solver) -> list[Ints]:
        """For each attendee, positions among the day's candidates."""
        planner = self._planners[batch.day]
        # A repeat of what they have done already is worth the least.
        scores = batch.predictions.scores
        scores = np.where(batch.predictions.offered, scores, scores.min(axis=1, keepdims=True))
        return [planner.plan(own, solver, self._transitions[row]) for row, own in zip(batch.rows, scores, strict=True)]

    @cached_property
    def attendees(self) -> list[Attendee]:
        """Those tested, with the picks that may be seen."""
        return [self.split.evidence.crowd.attendee(id) for id in self.split.tested]

    @cached_property
    def _shown(self) -> Profiles:
        return Profiles.of(self._programme, self.attendees)

    @cached_property
    def _picks_per_day(self) -> Ints:
        """The paper's k: each attendee's mean number of activities a day so far, rounded half up, and at least 1."""
        today = self.split.evidence.day or date.min
        days_so_far = sum(day < today for day in self._programme.days)
        mean = row_sizes(self._shown.wanted) / max(1, days_so_far)
        return np.maximum(1, np.floor(mean + 0.5)).astype(np.int64)

    @cached_property
    def _transitions(self) -> list[Transitions]:
        return [Transitions.of(sequences(self._programme, attendee, self._gap)) for attendee in self.attendees]

    @cached_property
    def _planners(self) -> dict[date | None, DayPlanner]:
        by_day = self.split.candidates.items()
        return {day: DayPlanner(self._programme, day, candidates, self._wishes) for day, candidates in by_day if day}
