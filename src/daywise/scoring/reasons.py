"""Says why: of the statements that are true of an activity, the one whose signal did most for its score."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme.messages import Message
from daywise.scoring import messages
from daywise.scoring.algebra import Floats32, Positions, row_sizes
from daywise.scoring.model import MAX_FRIENDS, InterestEffect, Model, PickEffect, Prediction
from daywise.scoring.text.interests import InterestMatcher

MIN_PEOPLE = 3
"""No reason speaks of fewer other people than this, so that none gives away one person's picks."""
MIN_SIMILARITY = 0.08
"""Below this, a reader would not see what a pick has to do with the activity."""
MIN_LIFT = 1.5
"""How many times as often as by chance two activities must be picked together, to say so."""
CROWD_DOMINANCE = 2
"""The crowd gets the credit where the picks' whole effect is this many times that of similarity alone."""
MIN_STRENGTH = 0.1
"""The log-odds below which a signal is not worth naming."""
TIE_BREAK = 1e-3
"""Lets a true statement about co-picks win over the other statement that the same picks gave."""
MIN_CLOSE_MATCH = 0.15
"""The probability from an interest below which it only matches loosely."""
MAX_NAMED_INTERESTS = 2
MAX_TITLE_LENGTH = 48
"""So that a reason fits on a line or two of a phone."""

# The rows of the tables of strengths and of reasons. Of equally strong reasons, the earlier is given.
DIFFERENT, POPULAR, FRIENDS, FITS, SIMILAR, SPEAKER, BLOCK, CO_PICKED, EARLIER = KINDS = range(9)
_GENERAL_REASONS = {
    DIFFERENT: messages.SomethingDifferent(),
    POPULAR: messages.Popular(),
    FRIENDS: messages.PickedByFriends(),
    FITS: messages.FitsPicks(),
}
_PICK_REASONS = {
    SIMILAR: messages.SimilarToPick,
    SPEAKER: messages.SameSpeaker,
    BLOCK: messages.SameBlock,
    CO_PICKED: messages.CoPicked,
}


@dataclass(frozen=True, slots=True)
class _Lines:
    """What is to be explained. Each array has an entry for each line.

    Attributes:
        rows: The attendee's row in the prediction.
        targets: The activity's position.
        own: 1 where the crowd holds the attendee's own pick of the activity, which counts of others leave out.
    """

    rows: Positions
    targets: Positions
    own: Floats32


class Explainer:
    """Finds the reasons for a model's predictions, for thousands of lines at once."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def reasons(self, prediction: Prediction, rows: Positions, targets: Positions) -> list[Message]:
        """A reason for each pair of a row of the prediction and an activity."""
        if not len(rows):
            return []
        in_crowd = np.zeros(prediction.probabilities.shape, bool)
        in_crowd[prediction.own_cells] = True
        lines = _Lines(rows, targets, in_crowd[rows, targets].astype(np.float32))
        kinds, named_picks = self._strongest(prediction, lines)

        table = self._model.features.memo.get(Explainer, self._reason_table)
        reasons: list[Message] = table[kinds, named_picks].tolist()
        for line in np.flatnonzero(kinds == EARLIER):
            earlier = self._model.history.nearest(prediction.profiles.ids[rows[line]], targets[line])
            reasons[line] = messages.SimilarToEarlierPick(_shortened(earlier.title))
        for row, effect in prediction.from_interests.items():
            matcher = InterestMatcher.of(self._model.features)
            own = (rows == row).nonzero()[0]
            for number, reason in _interest_reasons(matcher, effect, prediction.profiles.interests[row], targets[own]):
                reasons[own[number]] = reason
        return reasons

    def _strongest(self, prediction: Prediction, lines: _Lines) -> tuple[Positions, Positions]:
        """For each line, the kind of its reason, and the pick to name if that kind names one."""
        # The log-odds behind each kind of reason, or 0 where it would not be true.
        strengths = np.zeros((len(KINDS), len(lines.rows)), np.float32)
        strengths[DIFFERENT] = MIN_STRENGTH
        strengths[POPULAR] = self._popularity_strength(lines)
        strengths[FRIENDS] = self._friends_strength(prediction, lines)
        if prediction.from_history is not None:
            strengths[EARLIER] = prediction.from_history[lines.rows, lines.targets]
        effect = prediction.from_picks
        if effect is None:
            return strengths.argmax(0), np.zeros_like(lines.rows)

        from_picks = effect.logits[lines.rows, lines.targets]
        relation, named_picks = self._nearest_picks(effect.picks, lines)
        strengths[relation, np.arange(len(relation))] = from_picks
        co_picked, linked_picks = self._co_picks(effect, lines, relation)
        strengths[CO_PICKED, co_picked] = from_picks[co_picked] + TIE_BREAK
        named_picks[co_picked] = linked_picks
        return strengths.argmax(0), np.maximum(named_picks, 0)

    def _popularity_strength(self, lines: _Lines) -> NDArray[np.floating]:
        bias = self._model.item_bias
        enough = bias.pick_counts[lines.targets] - lines.own >= MIN_PEOPLE
        return enough * self._model.weights.appeal["popularity"] * bias.popularity(lines.targets)

    def _friends_strength(self, prediction: Prediction, lines: _Lines) -> NDArray[np.floating]:
        if prediction.friends_picks is None:
            return np.zeros(len(lines.rows))
        pickers = prediction.friends_picks[lines.rows, lines.targets]
        # Of someone with just that many friends, it would name them all.
        has_more_friends = np.array([len(set(ids)) > MIN_PEOPLE for ids in prediction.profiles.friends])
        anonymous = has_more_friends[lines.rows] & (pickers >= MIN_PEOPLE)
        return anonymous * self._model.weights.priors["friend"] * pickers.clip(max=MAX_FRIENDS)

    def _nearest_picks(self, picks: csr_array, lines: _Lines) -> tuple[Positions, Positions]:
        """For each line, how the activity is related to the most similar pick, and that pick or -1."""
        features = self._model.features
        nearest, similarity = self._model.item_similarity.nearest(picks, lines.rows, lines.targets)
        relation = np.where(similarity >= MIN_SIMILARITY, SIMILAR, FITS)
        relation[(relation == SIMILAR) & (_in_common(features.blocks, nearest, lines.targets) > 0)] = BLOCK
        relation[(nearest >= 0) & (_in_common(features.people, nearest, lines.targets) > 0)] = SPEAKER
        return relation, nearest

    def _co_picks(self, effect: PickEffect, lines: _Lines, relation: Positions) -> tuple[Positions, Positions]:
        """The lines that the crowd explains better than the programme does, and the pick that it ties to each."""
        from daywise.scoring.signals import kernels

        pick_counts = self._model.item_bias.pick_counts
        whole = effect.logits[lines.rows, lines.targets]
        similarity_alone = effect.similarity_weight[lines.rows] * effect.similarity[lines.rows, lines.targets]
        crowd_matters = (whole > CROWD_DOMINANCE * similarity_alone) | (relation == FITS)
        candidates = np.flatnonzero((whole > 0) & crowd_matters & (pick_counts[lines.targets] >= MIN_PEOPLE))
        if not len(candidates):
            return candidates, candidates

        targets = lines.targets[candidates].astype(np.int64)
        rows = lines.rows[candidates].astype(np.int64)
        linked = kernels.most_linked(
            self._model.user_factors.item_factors, kernels.pattern(effect.picks), rows, targets
        )
        # The factors only suggest a link. The counts must bear it out.
        both = _in_common(self._pickers, linked, targets) - lines.own[candidates]
        beyond_chance = both * self._active_attendees >= MIN_LIFT * pick_counts[linked] * pick_counts[targets]
        true = (both >= MIN_PEOPLE) & beyond_chance
        return candidates[true], linked[true]

    @cached_property
    def _pickers(self) -> csr_array:
        """(activities, attendees)"""
        return self._model.crowd_picks.T.tocsr()

    @cached_property
    def _active_attendees(self) -> int:
        return int(np.count_nonzero(row_sizes(self._model.crowd_picks)))

    def _reason_table(self) -> NDArray[np.object_]:
        """(kinds, activities): each kind of reason about each pick. Looking one up is far quicker than making it."""
        titles = [_shortened(activity.title) for activity in self._model.features.activities]
        table = np.empty((len(KINDS), len(titles)), object)
        for kind, reason in _GENERAL_REASONS.items():
            table[kind] = reason
        for kind, reason_about in _PICK_REASONS.items():
            table[kind] = np.fromiter(map(reason_about, titles), object)
        return table


def _interest_reasons(
    matcher: InterestMatcher, effect: InterestEffect, interests: tuple[str, ...], targets: Positions
) -> Iterator[tuple[int, Message]]:
    """Numbers the targets. Names the subjects that match each best, where they outweigh all other evidence."""
    by_interest = effect.by_interest[:, targets].T
    strongest = np.argsort(-by_interest)[:, :MAX_NAMED_INTERESTS].tolist()
    for line in (by_interest.max(1) > effect.without_interests[targets]).nonzero()[0].tolist():
        probabilities = by_interest[line].tolist()
        best = max(probabilities)
        strong = [interests[k] for k in strongest[line] if probabilities[k] > best / 2]
        named = dict.fromkeys([matcher.best_subject(interest, targets[line]) for interest in strong])
        reason = messages.MatchesInterests if best > MIN_CLOSE_MATCH else messages.LooselyMatchesInterests
        yield line, reason(tuple(map(_shortened, named)))


def _in_common(members: csr_array, firsts: Positions, seconds: Positions) -> Positions:
    """For each pair of rows, how many members they share. The answer for a first row of -1 means nothing."""
    from daywise.scoring.signals import kernels

    return kernels.count_shared(
        kernels.pattern(members), np.maximum(firsts, 0, dtype=np.int64), seconds.astype(np.int64)
    )


def _shortened(title: str) -> str:
    if len(title) <= MAX_TITLE_LENGTH:
        return title
    whole_words = title[:MAX_TITLE_LENGTH].rsplit(" ", 1)[0]
    return whole_words.rstrip(":,;-–") + "…"
