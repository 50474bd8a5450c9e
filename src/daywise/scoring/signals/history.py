"""Carries what an attendee picked at earlier editions over to this one."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
from scipy.sparse import csr_array, hstack

from daywise.programme import Activity, Crowd
from daywise.scoring.algebra import Floats32, row_dots
from daywise.scoring.profiles import Profiles, rows_of
from daywise.scoring.signals.item_features import Catalogue
from daywise.scoring.signals.item_similarity import STEPS, Likeness
from daywise.scoring.signals.user_factors import LEAST_SPREAD


class History:
    """Each edition counts `decay` times as much as the one after it."""

    def __init__(
        self, catalogue: Catalogue, editions: Sequence[Crowd], decay: float, parts: Mapping[str, float]
    ) -> None:
        self._editions = []
        self._activities: list[Activity] = []
        likenesses = []
        for age, crowd in enumerate(
            sorted(editions, key=lambda e: max(e.programme.days, default=date.min), reverse=True)
        ):
            old = crowd.programme.activities
            self._editions.append((crowd.index, Profiles.of(crowd.programme, crowd).wanted, decay**age))
            self._activities += old
            likenesses.append(catalogue.part((History, old, *parts.items()), lambda: _across(catalogue, old, parts)))  # noqa: B023
        self._steps = np.vstack(likenesses)

    def _picks(self, ids: Sequence[str]) -> csr_array:
        return hstack([rows_of(picks, index, ids) * weight for index, picks, weight in self._editions], "csr")

    def signal(self, ids: Sequence[str]) -> Floats32:
        """(attendees, activities): the likeness to earlier picks, standardised; less if they are few or old."""
        picks = self._picks(ids)
        used, amount = np.unique(picks.indices), picks.sum(1)
        sums = picks[:, used] @ (self._steps[used] / np.float32(STEPS))
        sums -= sums.mean(1, keepdims=True)
        spread = np.sqrt(row_dots(sums, sums) / sums.shape[1] + LEAST_SPREAD**2 * amount.clip(1))
        return sums * (amount / (amount + 1) / spread)[:, None]

    def nearest(self, id: str, position: int) -> Activity:
        """The earlier pick that does most for this activity."""
        picks = self._picks([id])
        return self._activities[picks.indices[(picks.data * self._steps[picks.indices, position]).argmax()]]


def _across(catalogue: Catalogue, old: Sequence[Activity], parts: Mapping[str, float]) -> np.ndarray:
    both = Catalogue((*catalogue.activities, *old), catalogue.model)
    return Likeness(both, parts).steps[catalogue.size :, : catalogue.size].copy()
