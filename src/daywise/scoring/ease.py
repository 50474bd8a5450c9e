"""EASE (Steck, 2019): the standard rival that learns from the crowd alone, by a ridge regression for each activity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Attendee, DaywiseError
from daywise.scoring.profiles import Profiles
from daywise.scoring.protocol import Evidence, Scorer

RIDGE = 300
"""Of 30, 100 and 300, the best on the conferences and the conventions together."""
MAX_ACTIVITIES = 8000
"""It inverts a matrix of all pairs."""


class Ease(Scorer):
    def __init__(self, evidence: Evidence, ridge: float = RIDGE) -> None:
        super().__init__(evidence.programme)
        size = len(self.programme.activities)
        if size > MAX_ACTIVITIES:
            raise DaywiseError(f"ease takes at most {MAX_ACTIVITIES:,} activities, and there are {size:,}")
        picks = Profiles.of(self.programme, evidence.crowd).wanted
        inverse = np.linalg.inv((picks.T @ picks).toarray() + ridge * np.eye(size))
        self._weights = -inverse / inverse.diagonal()
        np.fill_diagonal(self._weights, 0)

    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.float64]:
        return Profiles.of(self.programme, attendees).wanted @ self._weights
