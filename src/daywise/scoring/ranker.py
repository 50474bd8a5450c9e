"""The default scorer, as its users see it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from daywise.machine import batched
from daywise.programme import Activity, Attendee, DaywiseError
from daywise.scoring import discovery
from daywise.scoring.algebra import Floats32, Positions
from daywise.scoring.model import Model, Verdict
from daywise.scoring.profiles import Profiles
from daywise.scoring.protocol import Evidence, Scorer
from daywise.scoring.reasons import Reasons
from daywise.scoring.top_k import TopK, batch_size, rule_out
from daywise.scoring.weights import Weights

REPEAT = 0.7
"""In choosing a list, what is left of a score for each better activity of the same series."""


class Ranker(Scorer):
    """Scores are probabilities that the attendee wants the activity: 1 for their picks, 0 for skips and fillers.

    A ranker's answers never change, and threads may share it. A new one for the same `Programme` object reuses all that
    does not depend on the crowd.

    Args:
        weights: The result or the file of a fit. By default DAYWISE_WEIGHTS, else the shipped ones.
    """

    def __init__(self, evidence: Evidence, weights: Weights | Path | str | None = None) -> None:
        super().__init__(evidence.programme)
        if not self.programme.activities:
            raise DaywiseError("the programme has no activities")
        self.model = Model(evidence, weights if isinstance(weights, Weights) else Weights.read(weights))
        self.explain = Reasons(self.model)
        self._last: tuple[Attendee, Verdict] | None = None
        if self.model.crowd.nnz:
            self.model.tastes  # noqa: B018 (Fitted now, so that a refit in the background spares the next request.)

    def score(self, attendees: Sequence[Attendee]) -> Floats32:
        if len(attendees) == 1:
            return self._judge(attendees[0]).probabilities.copy()
        return self.model.judge(Profiles.of(self.programme, attendees)).probabilities

    def _judge(self, attendee: Attendee) -> Verdict:
        """Remembers the last verdict, since a call for reasons follows most calls for scores."""
        last = self._last
        if last is None or last[0] is not attendee:
            last = self._last = attendee, self.model.judge(Profiles.of(self.programme, [attendee]))
        return last[1]

    def reasons(self, attendee: Attendee, positions: Sequence[int]) -> list[str]:
        """A short, true reason for each of the activities at these positions."""
        return self.explain(self._judge(attendee), np.zeros(len(positions), np.int64), np.array(positions, np.int64))

    def interest_matches(self, attendee: Attendee) -> Floats32:
        """(interests, activities), from 0 to 1. An interest that matches nothing has a row of zeros."""
        return self.model.matches(attendee.interests)

    def top_k(self, attendees: Iterable[Attendee], k: int, excluded: Positions) -> Iterator[TopK]:
        for batch in batched(attendees, batch_size(self.programme)):
            verdict = self.model.judge(Profiles.of(self.programme, batch))
            rule_out(verdict.probabilities, verdict.profiles, excluded)
            best = self.best(verdict.probabilities, k)
            yield TopK.of(verdict.probabilities, best, self.explain(verdict, np.nonzero(best >= 0)[0], best[best >= 0]))

    def similar(self, activity_id: str, top: int = 5) -> list[Activity]:
        """More like this: at most `top` activities that really are, the nearest first."""
        position, model = self.programme.index[self.programme.activity(activity_id).id], self.model
        alike = model.likeness.between(position)
        # The crowd only reorders what the programme finds alike.
        scores = alike + (model.tastes.joint @ model.tastes.joint[position]).clip(0, alike)
        allowed = (
            (alike > 0.05) & model.catalogue.offered & (model.catalogue.titles != model.catalogue.titles[position])
        )
        best = self.best(np.where(allowed, scores, -np.inf)[None], top)[0]
        return [self.programme.activities[k] for k in best[best >= 0]]

    def topics(self, count: int = 12) -> list[str]:
        """Varied subjects, in the programme's own words, to offer as interests."""
        catalogue = self.model.catalogue
        return [
            *catalogue.part(("topics", count), lambda: discovery.topics(catalogue, self.model.likeness.topics, count))
        ]

    def starters(self, attendee: Attendee, count: int = 8) -> list[Activity]:
        """Varied activities to react to, chosen to teach the ranker most beyond what it knows of the attendee."""
        answered = [self.programme.index[id] for id in attendee.levels if id in self.programme.index]
        model, probabilities = self.model, self.score([attendee])[0]
        found = discovery.starters(model.catalogue, model.tastes.joint, probabilities, answered, count)
        return [self.programme.activities[k] for k in found]

    def best(self, scores: Floats32, top: int) -> Positions:
        """The best positions of each row, then -1s: no title twice, and few of one series if others come close."""
        from daywise.scoring.signals import kernels as loops

        catalogue, top = self.model.catalogue, max(0, min(top, scores.shape[1]))
        if not top:
            return np.zeros((len(scores), 0), np.int64)
        return loops.best_few(np.asarray(scores, np.float32), catalogue.titles, catalogue.series, top, REPEAT)
