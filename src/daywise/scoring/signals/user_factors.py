"""The signals that come from picks: the attendee's own, read in the light of the crowd's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.scoring.algebra import (
    TINY,
    Floats32,
    Positions,
    low_rank_factors,
    ridge_inverse,
    row_dots,
    row_sizes,
    scaled,
)
from daywise.scoring.signals.item_attributes import ATTRIBUTES
from daywise.scoring.signals.item_bias import confidence

if TYPE_CHECKING:
    from daywise.scoring.signals.item_neighbours import ItemNeighbours
    from daywise.scoring.signals.item_similarity import ItemSimilarity

SIMILARITY_SIGNALS = ("likeness", "contrast", "taste", "taste_contrast")
"""Those that the item similarity alone can stand in for."""
PICK_SIGNALS = (*SIMILARITY_SIGNALS, "co_picks", "neighbours", *ATTRIBUTES)
"""The keys of the table `base`, and of the others in CONTEXTS."""

RANK = 64
"""Fewer factors than the similarity has, which smooths over the noise in the crowd's picks."""
NOISE = 3.5
"""The variance of one pick about the attendee's liking, where the liking's own variance is 1."""
MIN_SPREAD = 0.01
"""Per pick. Standardising must not blow up a signal that is all but flat."""
# A posterior mean is smaller than the sum that it comes from, so its floor under the variance is lower too.
CONTRAST_FLOOR_DIVISOR = 25
FACTOR_CONTRAST_FLOOR_DIVISOR = 100
MIN_RESIDUAL_SHARE = 0.01
"""The contrast's variance is a difference of near-equal numbers, which rounding could make negative."""

# Someone who picks everything, and something that everyone picks, say less per pick: a pick is weighed by
# (count + prior) ** DAMPING for both. The two scales set what the crowd counts for beside the similarity.
DAMPING = -0.25
ATTENDEE_PRIOR = 3.0
ATTENDEE_SCALE = 20
ACTIVITY_PRIOR = 2
ACTIVITY_SCALE = 1.8
HALF_LINK_DEPTH = 2
"""The mean picks per activity on a day at which that day's co-picks count half."""
ATTRIBUTE_PRIOR = 2
"""One or two picks say little about someone's habits: each has this many more of no kind in particular."""


class _Subspace(NamedTuple):
    """Some columns of the basis, with their covariance over the activities."""

    columns: slice
    covariance: Floats32

    def standardised(self, coefficients: Floats32, floor: Floats32 | float) -> Floats32:
        """Scaled so that each row's signal has a variance of 1, or less if that was near the `floor`."""
        variance = row_dots(coefficients @ self.covariance, coefficients).clip(0)
        return coefficients / np.sqrt(variance + floor)[:, None]


class _Term(NamedTuple):
    """One signal, as each attendee's coefficients on some columns of the basis."""

    columns: slice
    coefficients: Floats32


@dataclass(frozen=True, slots=True)
class PickSignals:
    """A batch of attendees' signals in factored form. Each has about mean 0 and variance 1 over the programme.

    Attributes:
        similarity: (attendees, activities), the signal `likeness` itself.
        contrast_scale: `contrast` is `similarity` times this, plus its term.
        terms: The signals of low rank, by name.
        basis: (activities, columns).
        picks, neighbours: What the signal `neighbours` is summed from.
    """

    similarity: Floats32
    contrast_scale: Floats32
    terms: dict[str, _Term]
    basis: Floats32
    picks: csr_array
    neighbours: "ItemNeighbours"

    def blend(self, weights: Floats32) -> Floats32:
        """The sum of the signals under weights of shape (attendees, PICK_SIGNALS), for the price of one product."""
        weight = dict(zip(PICK_SIGNALS, weights.T[:, :, None], strict=True))
        coefficients = np.zeros((len(weights), self.basis.shape[1]), np.float32)
        for name, term in self.terms.items():
            coefficients[:, term.columns] += weight[name] * term.coefficients
        total = coefficients @ self.basis.T
        total += (weight["likeness"] + weight["contrast"] * self.contrast_scale) * self.similarity
        self.neighbours.add_signal(self.picks, weight["neighbours"].flatten(), total)
        return total

    def at(self, rows: Positions, activities: Positions) -> Floats32:
        """(cells, PICK_SIGNALS): each signal by itself at these cells, to fit its weight on."""
        values = {
            name: (term.coefficients @ self.basis[:, term.columns].T)[rows, activities]
            for name, term in self.terms.items()
        }
        values["likeness"] = self.similarity[rows, activities]
        values["contrast"] += self.contrast_scale[rows, 0] * values["likeness"]
        neighbours = np.zeros_like(self.similarity)
        self.neighbours.add_signal(self.picks, np.ones(len(neighbours), np.float32), neighbours)
        values["neighbours"] = neighbours[rows, activities]
        return np.column_stack([values[name] for name in PICK_SIGNALS])


class UserFactors:
    """Treats an attendee's liking as a Gaussian process over the activities, and folds their picks into its factors.

    Its covariance is the item similarity (`likeness`, `contrast`) or that plus the crowd's co-picks (`taste`,
    `taste_contrast`). The contrasts are posterior means: they also learn from what the attendee passed over.

    Args:
        crowd_picks: (attendees, activities), 1 for each pick.
        depth: For each activity, the crowd's mean picks per activity on its day.
        seen: The activities that an attendee has had the chance to pick.
        attributes: From `item_attributes`.

    Attributes:
        item_factors: (activities, rank), of the item similarity plus the crowd's co-picks.
    """

    def __init__(
        self,
        similarity: "ItemSimilarity",
        crowd_picks: csr_array,
        depth: Floats32,
        seen: NDArray[np.bool_],
        attributes: Mapping[str, Floats32],
    ) -> None:
        from daywise.scoring.signals.item_neighbours import ItemNeighbours

        self._similarity = similarity
        self._attributes = np.hstack(list(attributes.values()))
        self._neighbours = ItemNeighbours(crowd_picks, confidence(depth))
        content = similarity.factors
        pick_counts = crowd_picks.sum(0)
        damped_picks = scaled(crowd_picks, rows=(ATTENDEE_SCALE * (row_sizes(crowd_picks) + ATTENDEE_PRIOR)) ** DAMPING)
        self.item_factors = _joint_factors(content, damped_picks, pick_counts, depth)
        co_picks = _co_pick_factors(self.item_factors, damped_picks, pick_counts)

        identity = np.eye(content.shape[1], dtype=np.float32)
        self._content_shrinkage = identity - NOISE * ridge_inverse(content[seen], NOISE)
        self._joint_posterior = ridge_inverse(self.item_factors[seen], NOISE)

        bases = [basis - basis.mean(0) for basis in (content, self.item_factors, co_picks)]
        bases += attributes.values()
        self._content, self._joint, self._co_picks, *rest = _side_by_side(bases)
        self._attribute_columns = {name: subspace.columns for name, subspace in zip(attributes, rest, strict=True)}
        self._basis = np.hstack(bases, dtype=np.float32)
        # Co-picks count for as much as the crowd has said about the activity's day.
        self._basis[:, self._co_picks.columns] *= confidence(depth)[:, None]

    def signals(self, picks: csr_array) -> PickSignals:
        """The signals of attendees with these (attendees, activities) picks, whether or not they are in the crowd."""
        size = picks.shape[1]
        counts = row_sizes(picks).astype(np.float32)
        floor = MIN_SPREAD**2 * counts.clip(1)

        similarity = self._similarity.sums(picks)
        variance = row_dots(similarity, similarity) / size
        spread = np.sqrt(variance + floor)[:, None]
        similarity /= spread

        # The contrast is the summed similarity less what the seen activities explain. Its variance is expanded as
        # |a - b|² = |a|² + |b|² - 2 a·b, so that it need not be computed for every activity.
        explained = picks @ self._similarity.factors @ self._content_shrinkage
        cross_terms = 2 / size * (picks @ self._similarity.neighbour_factors)
        residual = variance + row_dots(explained @ self._content.covariance - cross_terms, explained)
        residual = np.maximum(residual, MIN_RESIDUAL_SHARE * variance)
        contrast_spread = np.sqrt(residual + floor / CONTRAST_FLOOR_DIVISOR)[:, None]

        user_factors = picks @ self.item_factors
        posterior = user_factors @ self._joint_posterior
        posterior_floor = floor / FACTOR_CONTRAST_FLOOR_DIVISOR
        terms = {
            "contrast": _Term(self._content.columns, -explained / contrast_spread),
            "taste": _Term(self._joint.columns, self._joint.standardised(user_factors, floor)),
            "taste_contrast": _Term(self._joint.columns, self._joint.standardised(posterior, posterior_floor)),
            "co_picks": _Term(self._co_picks.columns, self._co_picks.standardised(posterior, TINY)),
        }
        shares = picks @ self._attributes / (counts + ATTRIBUTE_PRIOR)[:, None]
        first = self._co_picks.columns.stop
        for name, columns in self._attribute_columns.items():
            terms[name] = _Term(columns, shares[:, columns.start - first : columns.stop - first])
        return PickSignals(similarity, spread / contrast_spread, terms, self._basis, picks, self._neighbours)


def _joint_factors(content: Floats32, damped_picks: csr_array, pick_counts: Floats32, depth: Floats32) -> Floats32:
    """Factors of the sum of two covariances: the item similarity, and how often activities are picked together."""
    activity_weights = ACTIVITY_SCALE * (pick_counts + ACTIVITY_PRIOR) ** DAMPING
    links = scaled(damped_picks, columns=activity_weights * np.sqrt(depth / (depth + HALF_LINK_DEPTH)))

    def multiply(vectors: Floats32) -> Floats32:
        return content @ (content.T @ vectors) + links.T @ (links @ vectors)

    return low_rank_factors(multiply, len(content), RANK)


def _co_pick_factors(item_factors: Floats32, damped_picks: csr_array, pick_counts: Floats32) -> Floats32:
    """(activities, rank): what people who are high on each factor pick, beyond what popularity alone would give."""
    crowd_factors = damped_picks @ item_factors
    by_popularity = np.outer(pick_counts / max(pick_counts.sum(), 1), damped_picks.sum(1) @ crowd_factors)
    return damped_picks.T @ crowd_factors - by_popularity


def _side_by_side(bases: list[Floats32]) -> list[_Subspace]:
    """Where each of these centred bases lies once they are joined."""
    subspaces = []
    start = 0
    for basis in bases:
        end = start + basis.shape[1]
        subspaces.append(_Subspace(slice(start, end), basis.T @ basis / len(basis)))
        start = end
    return subspaces
