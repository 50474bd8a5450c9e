"""Carries what an attendee picked at earlier editions over to this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from daywise.programme import Activity, Crowd
from daywise.scoring.algebra import Floats32, row_dots
from daywise.scoring.profiles import Profiles, rows_of
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.item_similarity import QUANTISATION, ItemSimilarity
from daywise.scoring.signals.user_factors import MIN_SPREAD


@dataclass(frozen=True, slots=True)
class _Edition:
    index: Mapping[str, int]
    picks: csr_array
    weight: float


class History:
    """Each edition counts `decay` times as much as the one after it."""

    def __init__(
        self, features: ItemFeatures, crowds: Sequence[Crowd], decay: float, similarity_weights: Mapping[str, float]
    ) -> None:
        newest_first = sorted(crowds, key=lambda crowd: max(crowd.programme.days, default=date.min), reverse=True)
        self._editions = [
            _Edition(crowd.index, Profiles.of(crowd.programme, crowd).wanted, decay**age)
            for age, crowd in enumerate(newest_first)
        ]
        self._activities = [activity for crowd in newest_first for activity in crowd.programme.activities]
        self._similarity = np.vstack(
            [_similarity_across(crowd.programme.activities, features, similarity_weights) for crowd in newest_first]
        )

    def signal(self, ids: Sequence[str]) -> Floats32:
        """(attendees, activities): the similarity to earlier picks, standardised; less if they are few or old."""
        picks = self._picks(ids)
        used = np.unique(picks.indices)
        sums = picks[:, used] @ (self._similarity[used] / np.float32(QUANTISATION))
        sums -= sums.mean(1, keepdims=True)
        amount = picks.sum(1)
        spread = np.sqrt(row_dots(sums, sums) / sums.shape[1] + MIN_SPREAD**2 * amount.clip(1))
        return sums * (amount / (amount + 1) / spread)[:, None]

    def nearest(self, id: str, position: int) -> Activity:
        """The attendee's earlier pick that does most for this activity."""
        picks = self._picks([id])
        effects = picks.data * self._similarity[picks.indices, position]
        return self._activities[picks.indices[effects.argmax()]]

    def _picks(self, ids: Sequence[str]) -> csr_array:
        """(attendees, all earlier activities), with each pick at its edition's weight."""
        parts = [rows_of(edition.picks, edition.index, ids) * edition.weight for edition in self._editions]
        return hstack(parts, "csr")


def _similarity_across(
    earlier: tuple[Activity, ...], features: ItemFeatures, weights: Mapping[str, float]
) -> NDArray[np.int8]:
    """(earlier activities, present ones), quantised: as if the two were one programme."""

    def build() -> NDArray[np.int8]:
        both = ItemFeatures((*features.activities, *earlier), features.encoder)
        return ItemSimilarity(both, weights).quantised[features.size :, : features.size].copy()

    return features.memo.get((History, earlier, *weights.items()), build)
