"""The two ways in which the 2017 paper applies a model to the days ahead (Table 3)."""

from collections.abc import Sequence

import numpy as np

from daywise.programme import Attendee
from daywise.scoring.papers.influences import History, Influences
from daywise.scoring.papers.models import Model
from daywise.scoring.papers.vectors import Floats, divided, first_days, verdicts
from daywise.scoring.protocol import Evidence

CELLS = 50_000  # Attendees times activities in one batch, few enough to stay in the processor's cache.


class AllAtOnce:
    """Strategy 1: scores all coming days from the real history.

    The history is the attendee's picks, and all that they passed over before the evidence's day. Without a day,
    everything that they did not pick counts as passed over.
    """

    def __init__(self, model: Model, evidence: Evidence) -> None:
        self.model, self.programme = model, evidence.programme
        self.influences = Influences(self.programme)
        self.day = first_days(self.programme)
        self.past = self.day < (evidence.day.toordinal() if evidence.day else np.inf)

    def score(self, attendees: Sequence[Attendee]) -> Floats:
        given = verdicts(self.programme, attendees)
        scores, batch = np.zeros(given.shape), max(8, CELLS // max(1, len(self.day)))
        for first in range(0, len(given), batch):
            rows = given[first : first + batch]
            history = History((rows > 0).astype(float), (self.past | (rows != 0)).astype(float))
            scores[first : first + batch] = self.predict(history)
        return scores

    def predict(self, history: History) -> Floats:
        return self.model(self.influences, history)


class DayAfterDay(AllAtOnce):
    """Strategy 2: scores one day at a time, and adds its scores to the history for the next.

    A day's scores enter as fractional attendance that adds up to the attendee's usual number of activities a day.
    Left as they are, a hundred guesses would drown a handful of real picks.
    """

    def predict(self, history: History) -> Floats:
        scores = super().predict(history)
        days_so_far = max(1, len(np.unique(self.day[self.past])))
        usual = history.attended[:, self.past].sum(1, keepdims=True) / days_so_far
        for day in np.unique(self.day[~self.past])[:-1]:
            guessed = (self.day == day) * (1 - history.known)
            estimate = np.maximum(scores, 0) * guessed
            estimate = np.minimum(1, usual * divided(estimate, estimate.sum(1, keepdims=True)))
            history = History(history.attended + estimate, history.known + guessed)
            scores = np.where(self.day > day, super().predict(history), scores)
        return scores
