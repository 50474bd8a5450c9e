"""The two ways in which the 2017 paper applies a model to the days ahead (Table 3)."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from daywise.programme import Attendee
from daywise.scoring.papers.influences import History, Influences
from daywise.scoring.papers.models import Model
from daywise.scoring.papers.picks import activities_by_day, signed_picks
from daywise.scoring.papers.vectors import Floats64, divide_or_zero
from daywise.scoring.protocol import Evidence, FittedWeight, Scorer

BATCH_CELLS = 50_000  # Attendees times activities in one batch, few enough to stay in the processor's cache.
MIN_BATCH_SIZE = 8  # With fewer attendees, NumPy's cost per call outweighs what the cache saves.


class AllAtOnce(Scorer):
    """Strategy 1: scores all coming days from the real history.

    The history is the attendee's picks, and what they passed over: all else that has no showing left on the evidence's
    day. Without a day, everything that they did not pick counts as passed over.
    """

    def __init__(self, model: Model, evidence: Evidence) -> None:
        super().__init__(evidence.programme)
        self._model = model
        self._influences = Influences(self.programme)
        by_day = activities_by_day(self.programme)
        coming = [on for day, on in by_day.items() if day >= (evidence.day or date.max)]
        self._days_so_far = max(1, len(by_day) - len(coming))
        # For each activity, in how many days it is next shown; -1 if it is over.
        self._next_day = np.full(len(self.programme.activities), -1)
        for number, on in reversed(list(enumerate(coming))):
            self._next_day[on] = number

    def score(self, attendees: Sequence[Attendee]) -> Floats64:
        scores = np.zeros((len(attendees), len(self.programme.activities)))
        for batch, history in self._histories(attendees):
            scores[batch] = self._predict(history)
        return scores

    def fitted_weights(self, attendees: Sequence[Attendee]) -> list[FittedWeight]:
        """Those from the real history."""
        found: list[FittedWeight] = []
        for batch, history in self._histories(attendees):
            for name, values in self._model(self._influences, history).weights.items():
                pairs = zip(attendees[batch], values.tolist(), strict=True)
                found += [FittedWeight(attendee.id, name, value) for attendee, value in pairs]
        return found

    def _histories(self, attendees: Sequence[Attendee]) -> Iterator[tuple[slice, History]]:
        picks = signed_picks(self.programme, attendees)
        batch_size = max(MIN_BATCH_SIZE, BATCH_CELLS // max(1, len(self.programme.activities)))
        for first in range(0, len(picks), batch_size):
            batch = slice(first, first + batch_size)
            known = (self._next_day < 0) | (picks[batch] != 0)
            yield batch, History((picks[batch] > 0).astype(float), known.astype(float))

    def _predict(self, history: History) -> Floats64:
        return self._model(self._influences, history).scores


class LiteralDayAfterDay(AllAtOnce):
    """Strategy 2 as printed: scores one day at a time, and adds its scores to the history for the next."""

    def _predict(self, history: History) -> Floats64:
        scores = super()._predict(history)
        picks_per_day = history.attended.sum(axis=1, keepdims=True) / self._days_so_far
        for day in range(self._next_day.max(initial=0)):
            guessed = (self._next_day == day) * (1 - history.known)
            estimated = self._as_attendance(np.maximum(scores, 0) * guessed, picks_per_day).clip(max=1)
            history = History(history.attended + estimated, history.known + guessed)
            scores = np.where(self._next_day > day, super()._predict(history), scores)
        return scores

    def _as_attendance(self, scores: Floats64, picks_per_day: Floats64) -> Floats64:
        return scores


class DayAfterDay(LiteralDayAfterDay):
    """Strategy 2, where a day's scores add up to the attendee's usual number of activities a day.

    Left as they are, a hundred guesses can drown a handful of real picks.
    """

    def _as_attendance(self, scores: Floats64, picks_per_day: Floats64) -> Floats64:
        return picks_per_day * divide_or_zero(scores, scores.sum(axis=1, keepdims=True))
