"""Blends all the signals into the probability that an attendee wants an activity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from daywise.scoring.algebra import Floats32, Positions, cells, scaled, sigmoid
from daywise.scoring.profiles import Profiles, picks_of
from daywise.scoring.protocol import Evidence
from daywise.scoring.signals.item_bias import APPEALS, Appeal, Times
from daywise.scoring.signals.item_features import Catalogue
from daywise.scoring.signals.user_factors import SIGNALS, Tastes
from daywise.scoring.text.interests import Interests
from daywise.scoring.weights import Weights

if TYPE_CHECKING:
    from daywise.scoring.signals.history import History
    from daywise.scoring.signals.item_similarity import Likeness

CONTEXTS = ("base", "many_picks", "past_days")
APPETITES = ("base", "any_picks", "picks", "past_days", "past_picks", "days_over")
MIDPOINT, FLOOR = 4.5, 0.01
MOST_FRIENDS = 3


def suitability(logits: Floats32) -> Floats32:
    """Has a floor, because people pick some things for reasons that nothing foretells."""
    found = np.subtract(MIDPOINT, logits, dtype=np.float32).clip(max=50)
    np.exp(found, found)
    found += 1
    np.divide(1 - FLOOR, found, found)
    found += FLOOR
    return found


@dataclass(frozen=True, slots=True)
class Verdict:
    """A batch's probabilities, with the evidence behind them. Arrays are (attendees, activities) unless noted.

    Attributes:
        own: The cells at which the crowd holds a pick of the attendee's own, which may be out of date.
        personal: The log-odds from the attendee's own picks.
        likeness, likeness_weight: That signal, and (by attendee) the weight at which it alone would give `personal`.
        by_interest: By row, each typed interest's probabilities, and the probabilities without any.
    """

    profiles: Profiles
    probabilities: Floats32
    own: tuple[Positions, Positions]
    personal: Floats32 | None
    likeness: Floats32 | None
    likeness_weight: Floats32
    history: Floats32 | None
    friends: csr_array | None
    by_interest: Mapping[int, tuple[Floats32, Floats32]]


class Model:
    """The crowd's part of the ranker. An attendee's own picks are only read when they are scored."""

    def __init__(self, evidence: Evidence, weights: Weights) -> None:
        self.evidence, self.weights, programme = evidence, weights, evidence.programme
        self.catalogue = catalogue = Catalogue.of(programme)
        self.times = catalogue.part(Times, lambda: Times(programme))
        self.crowd = self.telling(Profiles.of(programme, evidence.crowd).wanted)
        self.appeal = Appeal(catalogue, self.times, self.crowd)
        self.over = self.times.over(evidence.day)
        self._by_context = np.array([_vector(getattr(weights, context), SIGNALS) for context in CONTEXTS])
        self._appeal = self.appeal.signals @ _vector(weights.appeal, APPEALS)

    # Someone alone with typed interests needs none of the next three, so they are built and imported late.
    @cached_property
    def likeness(self) -> "Likeness":
        from daywise.scoring.signals.item_similarity import Likeness

        return Likeness.of(self.catalogue, self.weights.likeness)

    @cached_property
    def tastes(self) -> Tastes:
        seen = self.over if self.over.any() else self.catalogue.offered
        return Tastes(self.likeness, self.crowd, self.appeal.depth, seen, self.times.hours)

    @cached_property
    def history(self) -> "History":
        from daywise.scoring.signals.history import History

        return History(
            self.catalogue, self.evidence.history, self.weights.priors["history_decay"], self.weights.likeness
        )

    def telling(self, picks: csr_array) -> csr_array:
        """Without the fillers: a star on lunch says nothing about taste."""
        if self.catalogue.offered[picks.indices].all():
            return picks
        picks = scaled(picks, columns=self.catalogue.offered.astype(np.float32)).copy()
        picks.eliminate_zeros()
        return picks

    def circumstances(self, picks: csr_array) -> tuple[Floats32, Floats32]:
        """How much is known of each attendee, as columns for CONTEXTS and for APPETITES."""
        count = np.diff(picks.indptr)
        past, amount, one = picks @ self.over / count.clip(1), np.log(count.clip(1) / 5), np.ones(len(count))
        contexts = one, count / (count + 10), past
        appetites = one, count > 0, amount, past, past * amount, past * np.log(max(self.over.mean(), 0.1))
        return np.array(contexts, np.float32).T, np.array(appetites, np.float32).T

    def judge(self, profiles: Profiles) -> Verdict:
        weights, picks = self.weights, self.telling(profiles.wanted)
        own = picks_of(self.crowd, self.evidence.crowd.index, profiles.ids)
        contexts, appetites = self.circumstances(picks)
        count, by_signal = np.diff(picks.indptr), contexts @ self._by_context
        likeness_weight = by_signal[:, : SIGNALS.index("co_picks")].sum(1)
        personal = likeness = history = friends = None
        if picks.nnz:
            signals = self.tastes.signals(picks)
            personal, likeness = signals.blend(by_signal), signals.likeness
            # Where the crowd holds their own pick, it would only tell attendees what they have told it.
            personal[own] = likeness_weight[own[0]] * likeness[own]
            logits = personal + (self._appeal + weights.appeal["crowded_topic"] * self.likeness.crowding)
            logits[count == 0] = self._appeal
        else:
            logits = np.tile(self._appeal, (len(profiles), 1))
        logits[own] += weights.appeal["popularity"] * (
            self.appeal.popularity(own[1], 1) - self.appeal.popularity(own[1])
        )
        if profiles.skipped.nnz:
            skips = np.sqrt(np.diff(profiles.skipped.indptr).clip(1), dtype=np.float32)[:, None]
            logits += weights.priors["skip"] / skips * self.likeness.sums(profiles.skipped).clip(0)
        if self.evidence.history:
            history = self.history.signal(profiles.ids)
            history *= (weights.priors["history"] / (1 + count / 10))[:, None]
            logits += history
        if any(profiles.friends):
            friends = self._friends_picks(profiles)
            logits[cells(friends)] += weights.priors["friend"] * friends.data.clip(max=MOST_FRIENDS)

        probabilities = suitability(logits)
        # The odds are the suitability times the attendee's appetite.
        probabilities /= (
            probabilities + np.exp(-(appetites @ _vector(weights.appetite, APPETITES)).clip(-30, 30))[:, None]
        )
        by_interest = {}
        for row, interests in enumerate(profiles.interests):
            if interests and (matches := self.matches(interests)).any():
                # Saying what one wants also says something against the rest, until picks say more.
                otherwise = probabilities[row] * float((count[row] + 1) / (count[row] + 3))
                matches *= 0.95 * sigmoid(weights.priors["interest"] + 0.5 * logits[row])
                probabilities[row], by_interest[row] = 1 - (1 - otherwise) * (1 - matches).prod(0), (matches, otherwise)
        probabilities[cells(picks)], probabilities[cells(profiles.skipped)] = 1, 0
        probabilities[:, ~self.catalogue.offered] = 0
        return Verdict(profiles, probabilities, own, personal, likeness, likeness_weight, history, friends, by_interest)

    def matches(self, interests: Sequence[str]) -> Floats32:
        found = [Interests.of(self.catalogue).match(interest) for interest in interests]
        return np.array(found, np.float32).reshape(len(interests), self.catalogue.size)

    def _friends_picks(self, profiles: Profiles) -> csr_array:
        """(attendees, activities): how many of their friends picked each."""
        index = self.evidence.crowd.index
        known = [
            {index[id] for id in ids if id in index and id != own}
            for own, ids in zip(profiles.ids, profiles.friends, strict=True)
        ]
        edges, friends = np.cumsum([0, *map(len, known)]), np.array([k for some in known for k in some], np.int64)
        return csr_array((np.ones(len(friends), np.float32), friends, edges), (len(known), len(index))) @ self.crowd


def _vector(table: Mapping[str, float], names: Sequence[str]) -> Floats32:
    return np.array([table[name] for name in names], np.float32)
