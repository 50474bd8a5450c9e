"""The signals that come from picks: the attendee's own, read in the light of the crowd's."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.scoring.algebra import Floats32, low_rank_factors, ridge_inverse, row_dots, scaled

if TYPE_CHECKING:
    from daywise.scoring.signals.item_similarity import Likeness

SIGNALS = ("likeness", "contrast", "taste", "taste_contrast", "co_picks", "time_of_day")
RANK = 64
NOISE = 3.5
"""The variance of one pick about the attendee's taste, where the taste's own variance is 1."""
LEAST_SPREAD = 0.01
"""Per pick. Standardising must not blow up a signal that is all but flat."""


@dataclass(frozen=True, slots=True)
class Signals:
    """A batch of attendees' signals in factored form. Each has about mean 0 and variance 1 over the programme.

    Attributes:
        likeness: (attendees, activities), that signal itself.
        rescale: What `likeness` is multiplied by in `contrast`.
        terms: For each signal, coefficients on its columns of `basis`.
    """

    likeness: Floats32
    rescale: Floats32
    terms: dict[str, tuple[slice, Floats32]]
    basis: Floats32

    def blend(self, weights: Floats32) -> Floats32:
        """The sum of the signals under weights of shape (attendees, signals), for the price of one product."""
        weight = dict(zip(SIGNALS, weights.T[..., None], strict=True))
        coefficients = np.zeros((len(weights), self.basis.shape[1]), np.float32)
        for name, (columns, values) in self.terms.items():
            coefficients[:, columns] += weight[name] * values
        total = coefficients @ self.basis.T
        total += (weight["likeness"] + weight["contrast"] * self.rescale) * self.likeness
        return total


class Tastes:
    """Treats an attendee's liking as a Gaussian process over the activities.

    Its covariance is the programme's likeness (`likeness`, `contrast`) or that plus the crowd's co-picks (`taste`,
    `taste_contrast`). The contrasts are posterior means: they also learn from what the attendee passed over.

    Args:
        crowd: (attendees, activities), 1 for each pick.
        depth: For each activity, the crowd's mean picks per activity on its day.
        seen: The activities that an attendee has had the chance to pick.
        hours: (activities, a few), whose rows' dot products say how near two times of day are.
    """

    def __init__(
        self, likeness: "Likeness", crowd: csr_array, depth: Floats32, seen: NDArray[np.bool_], hours: Floats32
    ) -> None:
        self._likeness, topics, totals = likeness, likeness.topics, crowd.sum(0)
        # Someone who picks everything, and something that everyone picks, say less per pick.
        voices = scaled(crowd, rows=(20 * (np.diff(crowd.indptr) + 3.0)) ** -0.25)
        links = scaled(voices, columns=1.8 * (totals + 2) ** -0.25 * np.sqrt(depth / (depth + 2)))
        self.joint = low_rank_factors(lambda v: topics @ (topics.T @ v) + links.T @ (links @ v), len(totals), RANK)
        # What people of each taste pick, beyond what they would pick by popularity alone.
        people = voices @ self.joint
        followers = voices.T @ people - np.outer(totals / max(totals.sum(), 1), voices.sum(1) @ people)
        self._explained = np.eye(topics.shape[1], dtype=np.float32) - NOISE * ridge_inverse(topics[seen], NOISE)
        self._posterior = ridge_inverse(self.joint[seen], NOISE)
        self._hours = hours

        bases = [basis - basis.mean(0) for basis in (topics, self.joint, followers, hours)]
        edges = np.cumsum([0, *(basis.shape[1] for basis in bases)])
        self._columns = list(map(slice, edges[:-1], edges[1:]))
        self._grams = [basis.T @ basis / len(basis) for basis in bases]
        # Co-picks count for as much as the crowd has said about the activity's day.
        bases[2] *= (depth / (depth + 4))[:, None]
        self._basis = np.hstack(bases, dtype=np.float32)

    def signals(self, picks: csr_array) -> Signals:
        sums, count = self._likeness.sums(picks), np.diff(picks.indptr).astype(np.float32)
        size, least = picks.shape[1], LEAST_SPREAD**2 * count.clip(1)
        (topics, joint, followers, hours), grams = self._columns, self._grams

        def standard(values: Floats32, gram: Floats32, least: Floats32 | float) -> Floats32:
            return values / np.sqrt(row_dots(values @ gram, values).clip(0) + least)[:, None]

        variance = row_dots(sums, sums) / size
        explained = picks @ self._likeness.topics @ self._explained
        left = variance + row_dots(explained @ grams[0] - 2 / size * (picks @ self._likeness.echo), explained)
        spread, spread_left = (
            np.sqrt(variance + least)[:, None],
            np.sqrt(left.clip(0.01 * variance) + least / 25)[:, None],
        )
        taste = picks @ self.joint
        posterior = taste @ self._posterior
        sums /= spread
        terms = {
            "contrast": (topics, -explained / spread_left),
            "taste": (joint, standard(taste, grams[1], least)),
            "taste_contrast": (joint, standard(posterior, grams[1], least / 100)),
            "co_picks": (followers, standard(posterior, grams[2], 1e-9)),
            "time_of_day": (hours, picks @ self._hours / (count + 3)[:, None]),
        }
        return Signals(sums, spread / spread_left, terms, self._basis)
