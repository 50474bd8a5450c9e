"""The three influences of the 2017 paper (section 3.1), for many attendees at once.

Each comes in two layers. `WHOLE` uses all of an attendee's history, and is what gets predicted. `HELD_OUT` scores
each activity from the nine folds that it is not in, and is what the hybrid's weights are fitted on.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Programme
from daywise.scoring.papers.vectors import (
    Floats64,
    divide_or_zero,
    equal_shares,
    label_vectors,
    slot_vectors,
    word_vectors,
)

FOLDS = 10  # The paper's cross-validation. An activity's fold is its position modulo this.
WHOLE = 0
HELD_OUT = 1

# The paper's three values of the time influence.
SAME_SLOT = 1.0
ADJACENT_SLOT = 0.5
OTHER_SLOT = 0.1

MIN_SLOT_USE = 0.5  # Estimated attendance is fractional: a slot counts once it is as likely to have been used as not.
ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class History:
    """Arrays of (attendees, activities): how far each was attended, in 0..1, and 1 where that is known at all."""

    attended: Floats64
    known: Floats64

    @property
    def passed_over(self) -> Floats64:
        return self.known - self.attended


class _DotProducts:
    """Sums the dot products between activities' rows, without ever holding all pairs of activities.

    The rows as part of a `profile` and as a `candidate` must have their entries in the same places.
    """

    def __init__(self, profile: csr_array, candidate: csr_array, fold_of: NDArray[np.int64]) -> None:
        self._profile = profile
        self._candidate = candidate
        # With columns of its own for each fold, a row meets only the rows of its fold.
        keys = profile.indices * np.int64(FOLDS) + np.repeat(fold_of, np.diff(profile.indptr))
        used, columns = np.unique(keys, return_inverse=True)
        shape = (len(fold_of), len(used))
        self._fold_profile = csr_array((profile.data, columns, profile.indptr), shape=shape)
        self._fold_candidate = csr_array((candidate.data, columns, candidate.indptr), shape=shape)

    def weighted_sums(self, weights: Floats64) -> tuple[Floats64, Floats64]:
        """For each attendee and activity, the sum over all activities, and over those of its own fold."""
        columns = np.ascontiguousarray(weights.T)
        overall = self._candidate @ (self._profile.T @ columns)
        own_fold = self._fold_candidate @ (self._fold_profile.T @ columns)
        return overall.T, own_fold.T


class Influences:
    """Every method takes (attendees, activities), and returns layers of shape (2, attendees, activities)."""

    def __init__(self, programme: Programme) -> None:
        self._programme = programme
        self._fold_of = np.arange(len(programme.activities)) % FOLDS
        self._fold_members = np.eye(FOLDS)[self._fold_of]

    def cosine(self, weights: Floats64) -> Floats64:
        """cos(U, e), where the profile U is the weighted sum of TF-IDF vectors."""
        overall, own_fold = self._words.weighted_sums(weights)
        squared_norm = (weights * overall).sum(axis=1, keepdims=True)
        # |U - F|² = |U|² - 2 U·F + |F|², for the part F of the profile that one fold gave.
        held_out_square = squared_norm + (weights * (own_fold - 2 * overall)) @ self._fold_members
        held_out_square = np.where(held_out_square > ROUNDING_ERROR * squared_norm, held_out_square, 0)
        whole = divide_or_zero(overall, np.sqrt(squared_norm))
        held_out = divide_or_zero(overall - own_fold, np.sqrt(held_out_square)[:, self._fold_of])
        return np.stack([whole, held_out])

    def category(self, attended: Floats64) -> Floats64:
        """The sum of freq(c, u) over the activity's categories."""
        overall, own_fold = self._categories.weighted_sums(attended)
        count = attended.sum(axis=1, keepdims=True)
        held_out_count = (count - attended @ self._fold_members)[:, self._fold_of]
        whole = divide_or_zero(overall, count)
        held_out = divide_or_zero(overall - own_fold, held_out_count)
        return np.stack([whole, held_out])

    def time(self, attended: Floats64) -> Floats64:
        """1 in a quarter hour in which the attendee has been active, 0.5 next to one, else 0.1."""
        slot_use = attended @ self._slots
        whole = _time_scores(slot_use, self._slots)
        held_out = np.empty_like(attended)
        for fold in range(FOLDS):
            members = slice(fold, None, FOLDS)
            slots = self._slots[members]
            held_out[:, members] = _time_scores(slot_use - attended[:, members] @ slots, slots)
        return np.stack([whole, held_out])

    @cached_property
    def _words(self) -> _DotProducts:
        rows = word_vectors(self._programme.activities)
        return _DotProducts(rows, rows, self._fold_of)

    @cached_property
    def _categories(self) -> _DotProducts:
        weighted = label_vectors([equal_shares(activity.categories) for activity in self._programme.activities])
        binary = csr_array((np.ones(weighted.nnz), weighted.indices, weighted.indptr), shape=weighted.shape)
        return _DotProducts(weighted, binary, self._fold_of)

    @cached_property
    def _slots(self) -> Floats64:
        return slot_vectors(self._programme)


def _time_scores(slot_use: Floats64, slots: Floats64) -> Floats64:
    """(attendees, activities), from the (attendees, slots) that were used and the (activities, slots) on offer."""
    active = (slot_use >= MIN_SLOT_USE - ROUNDING_ERROR).astype(float)
    adjacent = np.roll(active, 1, axis=1) + np.roll(active, -1, axis=1)
    otherwise = np.where(adjacent @ slots.T > 0, ADJACENT_SLOT, OTHER_SLOT)
    return np.where(active @ slots.T > 0, SAME_SLOT, otherwise)
