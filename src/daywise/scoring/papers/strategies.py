"""The two ways in which the 2017 paper applies a model to the days ahead (Table 3)."""

from collections.abc import Sequence

import numpy as np

from daywise.programme import Attendee
from daywise.scoring.papers.influences import History, Influences
from daywise.scoring.papers.models import Model
from daywise.scoring.papers.picks import first_days, signed_picks
from daywise.scoring.papers.vectors import Floats64, divide_or_zero
from daywise.scoring.protocol import Evidence, Scorer

BATCH_CELLS = 50_000  # Attendees times activities in one batch, few enough to stay in the processor's cache.
MIN_BATCH_SIZE = 8  # With fewer attendees, NumPy's cost per call outweighs what the cache saves.


class AllAtOnce(Scorer):
    """Strategy 1: scores all coming days from the real history.

    The history is the attendee's picks, and all that they passed over before the evidence's day. Without a day,
    everything that they did not pick counts as passed over.
    """

    def __init__(self, model: Model, evidence: Evidence) -> None:
        super().__init__(evidence.programme)
        self._model = model
        self._influences = Influences(self.programme)
        self._day_of = first_days(self.programme)
        self._past = self._day_of < (evidence.day.toordinal() if evidence.day else np.inf)

    def score(self, attendees: Sequence[Attendee]) -> Floats64:
        picks = signed_picks(self.programme, attendees)
        scores = np.zeros(picks.shape)
        batch_size = max(MIN_BATCH_SIZE, BATCH_CELLS // max(1, len(self.programme.activities)))
        for first in range(0, len(picks), batch_size):
            batch = slice(first, first + batch_size)
            attended = picks[batch] > 0
            known = self._past | (picks[batch] != 0)
            scores[batch] = self._predict(History(attended.astype(float), known.astype(float)))
        return scores

    def _predict(self, history: History) -> Floats64:
        return self._model(self._influences, history)


class DayAfterDay(AllAtOnce):
    """Strategy 2: scores one day at a time, and adds its scores to the history for the next.

    A day's scores enter as fractional attendance that adds up to the attendee's usual number of activities a day.
    Left as they are, a hundred guesses would drown a handful of real picks.
    """

    def _predict(self, history: History) -> Floats64:
        scores = super()._predict(history)
        days_so_far = max(1, len(np.unique(self._day_of[self._past])))
        picks_per_day = history.attended[:, self._past].sum(axis=1, keepdims=True) / days_so_far
        coming_days = np.unique(self._day_of[~self._past])
        for day in coming_days[:-1]:
            guessed = (self._day_of == day) * (1 - history.known)
            day_scores = np.maximum(scores, 0) * guessed
            shares = divide_or_zero(day_scores, day_scores.sum(axis=1, keepdims=True))
            estimated = np.minimum(1, picks_per_day * shares)
            history = History(history.attended + estimated, history.known + guessed)
            scores = np.where(self._day_of > day, super()._predict(history), scores)
        return scores
