"""Blends all the signals into the probability that an attendee wants an activity.

The signals add up to log-odds, which give the activity's suitability. The odds of a pick are that suitability times
the user bias: how much such a person picks at all. Typed interests are then a further, independent chance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from daywise.scoring.algebra import Floats32, Positions, cells, row_sizes, scaled, sigmoid
from daywise.scoring.profiles import Profiles, picks_of
from daywise.scoring.protocol import MIN_CROWD, Evidence
from daywise.scoring.signals.item_attributes import item_attributes
from daywise.scoring.signals.item_bias import ITEM_BIAS_SIGNALS, ItemBias
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.item_times import ItemTimes
from daywise.scoring.signals.user_context import CONTEXTS, USER_BIAS_SIGNALS, UserContext
from daywise.scoring.signals.user_factors import PICK_SIGNALS, SIMILARITY_SIGNALS, UserFactors
from daywise.scoring.text.interests import InterestMatcher
from daywise.scoring.weights import Weights

if TYPE_CHECKING:
    from daywise.scoring.signals.history import History
    from daywise.scoring.signals.item_similarity import ItemSimilarity

MIDPOINT = 4.5
"""The log-odds at which an activity half suits someone. An average activity, at 0, then suits about 1 in 50."""
MIN_SUITABILITY = 0.01
"""People pick some things for reasons that nothing foretells."""
MAX_EXPONENT = 50
"""Keeps `exp` within single precision."""
MAX_USER_BIAS = 30
"""In log-odds. Likewise, for a weights file with extreme values."""
MAX_FRIENDS = 3
"""More friends who picked an activity add nothing: friends pick alike, so they are not independent evidence."""
HISTORY_HALF_LIFE = 10
"""The number of picks at this edition at which earlier editions count half."""
MAX_INTEREST_PROBABILITY = 0.95
"""Even a perfect match of an interest ranks below the attendee's own picks."""
INTEREST_BLEND = 0.5
"""The share of the other signals' log-odds that orders an interest's matches."""
INTEREST_DISCOUNT = 2
"""Saying what one wants speaks against the rest, as much as if this many picks had gone elsewhere."""


def suitability(logits: Floats32) -> Floats32:
    """A logistic curve from MIN_SUITABILITY to 1. It works in place on one array, because that array is large."""
    curve = np.subtract(MIDPOINT, logits, dtype=np.float32).clip(max=MAX_EXPONENT)
    np.exp(curve, out=curve)
    curve += 1
    np.divide(1 - MIN_SUITABILITY, curve, out=curve)
    curve += MIN_SUITABILITY
    return curve


@dataclass(frozen=True, slots=True)
class PickEffect:
    """What the attendees' own picks did. Arrays are (attendees, activities) unless noted.

    Attributes:
        picks: Those picks, without fillers.
        logits: The log-odds from them.
        similarity: One of the signals in those log-odds: the summed similarity to the picks.
        similarity_weight: By attendee, the weight at which that signal alone would stand in for the others.
    """

    picks: csr_array
    logits: Floats32
    similarity: Floats32
    similarity_weight: Floats32


@dataclass(frozen=True, slots=True)
class InterestEffect:
    """One attendee's probabilities from each typed interest alone, (interests, activities), and from all else."""

    by_interest: Floats32
    without_interests: Floats32


@dataclass(frozen=True, slots=True)
class Prediction:
    """A batch's probabilities, (attendees, activities), with the evidence behind them, or None where there is none.

    Attributes:
        own_cells: The cells at which the crowd holds a pick of the attendee's own, which may be out of date.
        from_history: The log-odds from earlier editions.
        friends_picks: How many of their friends picked each activity.
        from_interests: By row, for those whose typed interests match anything.
    """

    profiles: Profiles
    probabilities: Floats32
    own_cells: tuple[Positions, Positions]
    from_picks: PickEffect | None
    from_history: Floats32 | None
    friends_picks: csr_array | None
    from_interests: Mapping[int, InterestEffect]


class Model:
    """The crowd's part of the ranker. An attendee's own picks are only read when they are scored.

    Args:
        picks: (attendees, activities), 1 for each pick of the evidence's crowd that the model may know of.

    Attributes:
        known_picks: Those picks, without fillers.
        crowd_picks: The same, or none if the crowd is too small to count.
        past: Which activities have no showing left on the evidence's day.
    """

    def __init__(self, evidence: Evidence, picks: csr_array, weights: Weights) -> None:
        self.evidence = evidence
        self.weights = weights
        self.features = ItemFeatures.of(evidence.programme)
        self.times = ItemTimes.of(evidence.programme)
        self.known_picks = self._without_fillers(picks)
        large_enough = np.count_nonzero(row_sizes(self.known_picks)) >= MIN_CROWD
        self.crowd_picks = self.known_picks if large_enough else csr_array(picks.shape, dtype=np.float32)
        self.item_bias = ItemBias(self.features, self.times, self.crowd_picks)
        self.past = self.times.past(evidence.day)
        self._weights_by_context = np.array([weights.vector(context, PICK_SIGNALS) for context in CONTEXTS])
        self._item_logits = self.item_bias.signals @ weights.vector("appeal", ITEM_BIAS_SIGNALS)

    # Someone alone with typed interests needs none of the next three, so they are built and imported late.
    @cached_property
    def item_similarity(self) -> "ItemSimilarity":
        from daywise.scoring.signals.item_similarity import ItemSimilarity

        return ItemSimilarity.of(self.features, self.weights.likeness)

    @cached_property
    def user_factors(self) -> UserFactors:
        seen = self.past if self.past.any() else self.features.offered
        attributes = item_attributes(self.evidence.programme, self.features)
        return UserFactors(self.item_similarity, self.crowd_picks, self.item_bias.depth, seen, attributes)

    @cached_property
    def history(self) -> "History":
        from daywise.scoring.signals.history import History

        decay = self.weights.priors["history_decay"]
        return History(self.features, self.evidence.history, decay, self.weights.likeness)

    def predict(self, profiles: Profiles) -> Prediction:
        """The probability that each attendee wants each activity: 1 for their picks, 0 for skips and fillers."""
        picks = self._without_fillers(profiles.wanted)
        context = UserContext.of(picks, self.past, self.times.usual_minutes)
        own_cells = picks_of(self.crowd_picks, self.evidence.crowd.index, profiles.ids)

        from_picks = self._pick_effect(picks, context, own_cells) if picks.nnz else None
        logits = self._base_logits(len(profiles), from_picks, own_cells)
        if profiles.skipped.nnz:
            logits += self._skip_logits(profiles.skipped)
        from_history = None
        if self.evidence.history:
            from_history = self._history_logits(profiles.ids, context.pick_counts)
            logits += from_history
        friends_picks = None
        if any(profiles.friends):
            friends_picks = self._friends_picks(profiles)
            logits[cells(friends_picks)] += self.weights.priors["friend"] * friends_picks.data.clip(max=MAX_FRIENDS)

        probabilities = self._probabilities(logits, context)
        from_interests = {}
        for row, interests in enumerate(profiles.interests):
            if not interests:
                continue
            if (matches := self.interest_matches(interests)).any():
                effect = self._interest_effect(matches, logits[row], probabilities[row], context.pick_counts[row])
                probabilities[row] = 1 - (1 - effect.without_interests) * (1 - effect.by_interest).prod(0)
                from_interests[row] = effect
            probabilities[row] *= InterestMatcher.of(self.features).allowed(interests)
        probabilities[cells(picks)] = 1
        probabilities[cells(profiles.skipped)] = 0
        probabilities[:, ~self.features.offered] = 0
        return Prediction(profiles, probabilities, own_cells, from_picks, from_history, friends_picks, from_interests)

    def interest_matches(self, interests: Sequence[str]) -> Floats32:
        """(interests, activities), from 0 to 1."""
        return InterestMatcher.of(self.features).matches(interests)

    def _without_fillers(self, picks: csr_array) -> csr_array:
        """A star on lunch says nothing about taste."""
        if self.features.offered[picks.indices].all():
            return picks
        picks = scaled(picks, columns=self.features.offered.astype(np.float32)).copy()
        picks.eliminate_zeros()
        return picks

    def _pick_effect(
        self, picks: csr_array, context: UserContext, own_cells: tuple[Positions, Positions]
    ) -> PickEffect:
        signal_weights = context.contexts @ self._weights_by_context
        similarity_weight = signal_weights[:, : len(SIMILARITY_SIGNALS)].sum(1)
        signals = self.user_factors.signals(picks)
        logits = signals.blend(signal_weights)
        # Where the crowd holds their own pick, it would only tell attendees what they have told it.
        own_rows, _ = own_cells
        logits[own_cells] = similarity_weight[own_rows] * signals.similarity[own_cells]
        return PickEffect(picks, logits, signals.similarity, similarity_weight)

    def _base_logits(
        self, attendees: int, from_picks: PickEffect | None, own_cells: tuple[Positions, Positions]
    ) -> Floats32:
        """The item bias, plus the effect of each attendee's picks."""
        weights = self.weights.appeal
        if from_picks is None:
            logits = np.tile(self._item_logits, (attendees, 1))
        else:
            logits = from_picks.logits + (self._item_logits + weights["crowded_topic"] * self.item_similarity.density)
            logits[row_sizes(from_picks.picks) == 0] = self._item_logits
        # Nobody's own pick makes an activity popular for them.
        _, picked = own_cells
        own_share = self.item_bias.popularity(picked) - self.item_bias.popularity(picked, without=1)
        logits[own_cells] -= weights["popularity"] * own_share
        return logits

    def _skip_logits(self, skipped: csr_array) -> Floats32:
        # By the root of their number, so that many skips do not bury the whole programme.
        damping = np.sqrt(row_sizes(skipped).clip(1), dtype=np.float32)[:, None]
        return self.weights.priors["skip"] / damping * self.item_similarity.sums(skipped).clip(0)

    def _history_logits(self, ids: Sequence[str], pick_counts: Positions) -> Floats32:
        logits = self.history.signal(ids)
        logits *= (self.weights.priors["history"] / (1 + pick_counts / HISTORY_HALF_LIFE))[:, None]
        return logits

    def _friends_picks(self, profiles: Profiles) -> csr_array:
        index = self.evidence.crowd.index
        friends = [
            {index[id] for id in ids if id in index and id != own_id}
            for own_id, ids in zip(profiles.ids, profiles.friends, strict=True)
        ]
        indptr = np.cumsum([0, *map(len, friends)])
        columns = np.array([row for rows in friends for row in rows], np.int64)
        friendships = csr_array((np.ones(len(columns), np.float32), columns, indptr), (len(friends), len(index)))
        return friendships @ self.known_picks

    def _probabilities(self, logits: Floats32, context: UserContext) -> Floats32:
        user_bias = context.bias_signals @ self.weights.vector("appetite", USER_BIAS_SIGNALS)
        probabilities = suitability(logits)
        probabilities /= probabilities + np.exp(-user_bias.clip(-MAX_USER_BIAS, MAX_USER_BIAS))[:, None]
        return probabilities

    def _interest_effect(
        self, matches: Floats32, logits: Floats32, probabilities: Floats32, pick_count: int
    ) -> InterestEffect:
        if_matched = MAX_INTEREST_PROBABILITY * sigmoid(self.weights.priors["interest"] + INTEREST_BLEND * logits)
        discount = float((pick_count + 1) / (pick_count + 1 + INTEREST_DISCOUNT))
        return InterestEffect(matches * if_matched, probabilities * discount)
