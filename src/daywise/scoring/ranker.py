"""The default scorer, as its users see it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from daywise.machine import batched, map_on_cores
from daywise.programme import Activity, Attendee, DaywiseError
from daywise.programme.messages import Message
from daywise.scoring import discovery
from daywise.scoring.algebra import Floats32, Positions
from daywise.scoring.messages import NothingToScore
from daywise.scoring.model import Model, Prediction
from daywise.scoring.profiles import Profiles
from daywise.scoring.protocol import Evidence, FittedWeight, Scorer
from daywise.scoring.reasons import Explainer
from daywise.scoring.text.interests import InterestMatcher
from daywise.scoring.top_k import TopK, batch_size, rule_out
from daywise.scoring.training.adapting import adapt_weights
from daywise.scoring.weights import Weights

SERIES_DISCOUNT = 0.7
"""In choosing a list, what is left of a score for each better activity of the same series."""
MIN_SIMILARITY = 0.05
"""Below this, activities share only the odd word, and "more like this" would rather list fewer."""
BATCHES_PER_ROUND = 16
"""Enough to keep the cores busy, and few enough to hold all their lists at once."""


class _Remembered(NamedTuple):
    attendee: Attendee
    prediction: Prediction


class Ranker(Scorer):
    """Scores are probabilities that the attendee wants the activity: 1 for their picks, 0 for skips and fillers.

    A ranker's answers never change, and threads may share it. A new one for the same `Programme` object reuses all that
    does not depend on the crowd.

    Args:
        weights: The result or the file of a fit. By default DAYWISE_WEIGHTS, else the shipped ones.
        adapt: Whether to fit them further on the crowd's own picks.
    """

    def __init__(self, evidence: Evidence, weights: Weights | Path | str | None = None, *, adapt: bool = True) -> None:
        super().__init__(evidence.programme)
        if not self.programme.activities:
            raise DaywiseError(NothingToScore())
        if not isinstance(weights, Weights):
            weights = Weights.read(weights)
        picks = Profiles.of(self.programme, evidence.crowd).wanted
        self.model = Model(evidence, picks, adapt_weights(evidence, picks, weights) if adapt else weights)
        self._explainer = Explainer(self.model)
        self._last: _Remembered | None = None
        if self.model.crowd_picks.nnz:
            self.model.user_factors  # noqa: B018 (Fitted now, so that a refit in the background spares the next request.)

    def score(self, attendees: Sequence[Attendee]) -> Floats32:
        if len(attendees) == 1:
            return self._predict_one(attendees[0]).probabilities.copy()
        return self.model.predict(Profiles.of(self.programme, attendees)).probabilities

    def reasons(self, attendee: Attendee, positions: Sequence[int]) -> list[Message]:
        rows = np.zeros(len(positions), np.int64)
        return self._explainer.reasons(self._predict_one(attendee), rows, np.array(positions, np.int64))

    def subjects(self, attendee: Attendee) -> tuple[str, ...]:
        return InterestMatcher.of(self.model.features).split(attendee.interests)

    def interest_matches(self, attendee: Attendee) -> Floats32:
        """(interests, activities), from 0 to 1. An interest that matches nothing has a row of zeros."""
        return self.model.interest_matches(attendee.interests)

    def top_k(self, attendees: Iterable[Attendee], k: int, excluded: Positions) -> Iterator[TopK]:
        """Made on all cores. A list has no title twice, and few of one series if others come close."""
        batches = Profiles.batches(self.programme, attendees, batch_size(self.programme))
        rank = partial(self._rank_batch, k=k, excluded=excluded)
        # The first runs alone, so that threads do not race to build the model's lazy parts.
        yield from map(rank, islice(batches, 1))
        for some in batched(batches, BATCHES_PER_ROUND):
            from threadpoolctl import threadpool_limits

            # BLAS's own threads would fight ours. The limit is the whole process's, so it ends before each yield.
            with threadpool_limits(1, "blas"):
                ranked = list(map_on_cores(rank, some))
            yield from ranked

    def similar(self, activity_id: str, top: int = 5) -> list[Activity]:
        position = self.programme.index[self.programme.activity(activity_id).id]
        features = self.model.features
        similarity = self.model.item_similarity.to(position)
        factors = self.model.user_factors.item_factors
        # The crowd only reorders what the programme finds alike.
        scores = similarity + (factors @ factors[position]).clip(0, similarity)
        allowed = (similarity > MIN_SIMILARITY) & features.offered & (features.titles != features.titles[position])
        best = self._best_varied(np.where(allowed, scores, -np.inf)[None], top)[0]
        return [self.programme.activities[k] for k in best[best >= 0]]

    def similarities(self, positions: Positions) -> Floats32:
        """By the programme alone, and 1 for an activity with itself."""
        similarities = self.model.item_similarity.between(positions, positions).clip(0, 1)
        np.fill_diagonal(similarities, 1)
        return similarities

    def fitted_weights(self, attendees: Sequence[Attendee]) -> list[FittedWeight]:
        tables = asdict(self.model.weights)
        return [FittedWeight("", f"{name}.{key}", value) for name in tables for key, value in tables[name].items()]

    def topics(self, count: int = 12) -> list[str]:
        features = self.model.features
        similarity = self.model.item_similarity
        key = (discovery.topics, similarity, count)
        return list(features.memo.get(key, lambda: discovery.topics(features, similarity.factors, count)))

    def starters(self, attendee: Attendee, count: int = 8) -> list[Activity]:
        answered = [self.programme.index[id] for id in attendee.levels if id in self.programme.index]
        probabilities = self.score([attendee])[0]
        factors = self.model.user_factors.item_factors
        chosen = discovery.starters(self.model.features, factors, probabilities, answered, count)
        return [self.programme.activities[k] for k in chosen]

    def _predict_one(self, attendee: Attendee) -> Prediction:
        """Remembers the last prediction, since a call for reasons follows most calls for scores."""
        last = self._last
        if last is None or last.attendee is not attendee:
            last = _Remembered(attendee, self.model.predict(Profiles.of(self.programme, [attendee])))
            self._last = last
        return last.prediction

    def _rank_batch(self, profiles: Profiles, k: int, excluded: Positions) -> TopK:
        prediction = self.model.predict(profiles)
        scores = prediction.probabilities
        rule_out(scores, profiles, excluded)
        best = self._best_varied(scores, k)
        rows, ranks = np.nonzero(best >= 0)
        return TopK.of(scores, best, self._explainer.reasons(prediction, rows, best[rows, ranks]))

    def _best_varied(self, scores: Floats32, k: int) -> Positions:
        """(rows, k): the best positions of each row, then -1s."""
        from daywise.scoring.signals import kernels

        k = min(k, scores.shape[1])
        if k <= 0:
            return np.zeros((len(scores), 0), np.int64)
        features = self.model.features
        return kernels.best_varied(np.asarray(scores, np.float32), features.titles, features.series, k, SERIES_DISCOUNT)
