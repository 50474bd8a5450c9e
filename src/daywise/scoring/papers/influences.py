"""The three influences of the 2017 paper (section 3.1), for many attendees at once.

Each comes in two layers. `WHOLE` uses all of an attendee's history, and is what gets predicted. `HELD_OUT` scores
each activity from the nine folds that it is not in, and is what the weights are fitted on.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import Programme
from daywise.scoring.papers.vectors import Floats, divided, labelled, shares, slots, words

FOLDS = 10
WHOLE, HELD_OUT = 0, 1
SAME_SLOT, NEXT_SLOT, OTHER_SLOT = 1.0, 0.5, 0.1


@dataclass(frozen=True)
class History:
    """Arrays of (attendees, activities): how far each was attended, in 0..1, and 1 where that is known at all."""

    attended: Floats
    known: Floats


class _Overlap:
    """Sums the dot products between activities' rows, without ever holding all pairs of activities."""

    def __init__(self, profile: csr_array, candidate: csr_array, fold: np.ndarray) -> None:
        self.plain = profile, candidate
        # With columns of its own for each fold, a row meets only the rows of its fold.
        keys = profile.indices * np.int64(FOLDS) + np.repeat(fold, np.diff(profile.indptr))
        used, columns = np.unique(keys, return_inverse=True)
        shape = len(fold), len(used)
        self.apart = tuple(csr_array((rows.data, columns, rows.indptr), shape=shape) for rows in self.plain)

    def __call__(self, weights: Floats) -> tuple[Floats, Floats]:
        """For each activity, its weighted sum over all activities, and over those of its own fold."""
        columns = np.ascontiguousarray(weights.T)
        everywhere, inside = ((candidate @ (profile.T @ columns)).T for profile, candidate in (self.plain, self.apart))
        return everywhere, inside


class Influences:
    """Every method returns layers of shape (2, attendees, activities)."""

    def __init__(self, programme: Programme) -> None:
        self.programme = programme
        self.fold = np.arange(len(programme.activities)) % FOLDS
        self._members = np.eye(FOLDS)[self.fold]

    @cached_property
    def _words(self) -> _Overlap:
        rows = words(self.programme.activities)
        return _Overlap(rows, rows, self.fold)

    @cached_property
    def _categories(self) -> _Overlap:
        weighted = labelled([shares(activity.categories) for activity in self.programme.activities])
        binary = csr_array((np.ones(weighted.nnz), weighted.indices, weighted.indptr), shape=weighted.shape)
        return _Overlap(weighted, binary, self.fold)

    @cached_property
    def _slots(self) -> Floats:
        return slots(self.programme)

    def cosine(self, weights: Floats) -> Floats:
        """cos(U, e), where the profile U is the weighted sum of TF-IDF vectors."""
        everywhere, inside = self._words(weights)
        square = (weights * everywhere).sum(1, keepdims=True)
        # |U - F|² = |U|² - 2 U·F + |F|², for the part F of the profile that one fold gave.
        without = square + (weights * (inside - 2 * everywhere)) @ self._members
        length = np.sqrt(np.where(without > 1e-9 * square, without, 0))[:, self.fold]
        return np.stack([divided(everywhere, np.sqrt(square)), divided(everywhere - inside, length)])

    def category(self, attended: Floats) -> Floats:
        """The sum of freq(c, u) over the activity's categories."""
        everywhere, inside = self._categories(attended)
        count = attended.sum(1, keepdims=True)
        without = (count - attended @ self._members)[:, self.fold]
        return np.stack([divided(everywhere, count), divided(everywhere - inside, without)])

    def time(self, attended: Floats) -> Floats:
        """1 in a quarter hour in which the attendee has been active, 0.5 next to one, else 0.1."""
        busy = attended @ self._slots
        layers = np.stack([_timing(busy, self._slots), np.empty_like(attended)])
        for fold in range(FOLDS):
            own = self._slots[fold::FOLDS]
            layers[HELD_OUT, :, fold::FOLDS] = _timing(busy - attended[:, fold::FOLDS] @ own, own)
        return layers


def _timing(busy: Floats, windows: Floats) -> Floats:
    # Estimated attendance is fractional: a slot counts once it is as likely to have been used as not.
    active = (busy >= 0.5 - 1e-9).astype(float)
    beside = np.roll(active, 1, axis=1) + np.roll(active, -1, axis=1)
    return np.where(active @ windows.T > 0, SAME_SLOT, np.where(beside @ windows.T > 0, NEXT_SLOT, OTHER_SLOT))
