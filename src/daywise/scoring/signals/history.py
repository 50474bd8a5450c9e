"""Carries what an attendee picked at earlier editions over to this one."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
from scipy.sparse import csr_array, hstack

from daywise.programme import Activity, Crowd
from daywise.scoring.algebra import Floats32, row_dots, row_sizes
from daywise.scoring.profiles import Profiles, rows_of
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.item_similarity import ItemSimilarity
from daywise.scoring.signals.user_factors import MIN_SPREAD


class _Edition:
    """An earlier crowd, with the similarity of the present activities and its own as if they were one programme."""

    def __init__(self, crowd: Crowd, weight: float, present: ItemFeatures, weights: Mapping[str, float]) -> None:
        earlier = crowd.programme.activities
        self.weight = weight
        self.activities = (*present.activities, *earlier)
        self.similarity = present.memo.get(
            (History, earlier, *weights.items()),
            lambda: ItemSimilarity(ItemFeatures(self.activities, present.encoder), weights),
        )
        self._index = crowd.index
        none_of_the_present = csr_array((len(crowd), present.size), dtype=np.float32)
        self._picks = hstack([none_of_the_present, Profiles.of(crowd.programme, crowd).wanted], "csr")

    def picks(self, ids: Sequence[str]) -> csr_array:
        """(attendees, `activities`)"""
        return rows_of(self._picks, self._index, ids)


class History:
    """Each edition counts `decay` times as much as the one after it."""

    def __init__(
        self, features: ItemFeatures, crowds: Sequence[Crowd], decay: float, similarity_weights: Mapping[str, float]
    ) -> None:
        newest_first = sorted(crowds, key=lambda crowd: max(crowd.programme.days, default=date.min), reverse=True)
        self._size = features.size
        self._editions = [
            _Edition(crowd, decay**age, features, similarity_weights) for age, crowd in enumerate(newest_first)
        ]

    def signal(self, ids: Sequence[str]) -> Floats32:
        """(attendees, activities): the similarity to earlier picks, standardised; less if they are few or old."""
        sums = np.zeros((len(ids), self._size), np.float32)
        amount = np.zeros(len(ids), np.float32)
        for edition in self._editions:
            picks = edition.picks(ids)
            sums += edition.weight * edition.similarity.sums(picks)[:, : self._size]
            amount += edition.weight * row_sizes(picks)
        sums -= sums.mean(1, keepdims=True)
        spread = np.sqrt(row_dots(sums, sums) / self._size + MIN_SPREAD**2 * amount.clip(1))
        return sums * (amount / (amount + 1) / spread)[:, None]

    def nearest(self, id: str, position: int) -> Activity:
        """The attendee's earlier pick that does most for this activity."""
        effects: list[tuple[float, Activity]] = []
        for edition in self._editions:
            picked = edition.picks([id]).indices
            similarities = edition.similarity.between(np.array([position]), picked)[0]
            effects += zip(edition.weight * similarities, (edition.activities[k] for k in picked), strict=True)
        _, activity = max(effects, key=lambda effect: effect[0])
        return activity
