"""The best few activities for each attendee, from any scorer."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

import numpy as np

from daywise.programme import Activity, Attendee, Crowd, DaywiseError, Programme
from daywise.scoring.algebra import cells
from daywise.scoring.profiles import Profiles
from daywise.scoring.protocol import Scorer
from daywise.scoring.ranker import Ranker

CELLS = 1_000_000
"""How many scores are held at a time."""


class Recommendation(NamedTuple):
    activity: Activity
    score: float
    reason: str


def recommend(
    scorer: Scorer, programme: Programme, attendees: Iterable[Attendee], *, day: date | None = None, top: int = 10
) -> Iterator[list[Recommendation]]:
    """For each attendee in turn, their best activities, without fillers and without what they have picked.

    Only the default ranker gives reasons. It is quickest when `attendees` is a `Crowd`.
    """
    if top < 1:
        raise DaywiseError(f"cannot recommend the top {top}: ask for at least one")
    activities, size = programme.activities, max(1, CELLS // max(1, len(programme.activities)))
    on = {activity.id for activity, _ in programme.on(day)} if day else programme.index
    closed = np.flatnonzero([activity.filler or activity.id not in on for activity in activities])

    def open_to(profiles: Profiles, scores: np.ndarray) -> np.ndarray:
        scores[:, closed] = scores[cells(profiles.wanted)] = scores[cells(profiles.skipped)] = -np.inf
        return scores

    def listed(scores: np.ndarray, best: np.ndarray, reasons: Iterable[str]) -> Iterator[list[Recommendation]]:
        chosen, values = best[best >= 0].tolist(), np.take_along_axis(scores, best, 1)[best >= 0].tolist()
        lines = map(Recommendation, map(activities.__getitem__, chosen), values, reasons)
        return (list(islice(lines, count)) for count in (best >= 0).sum(1).tolist())

    if isinstance(scorer, Ranker):
        for profiles in _profiles(programme, attendees, size):
            verdict = scorer.model.judge(profiles)
            best = scorer.best(scores := open_to(profiles, verdict.probabilities), top)
            yield from listed(scores, best, scorer.explain(verdict, np.nonzero(best >= 0)[0], best[best >= 0]))
    else:
        for batch in _batches(attendees, size):
            scores = open_to(Profiles.of(programme, batch), np.array(scorer.score(batch), float))
            best = np.argsort(-scores, 1, kind="stable")[:, :top]
            best[np.take_along_axis(scores, best, 1) == -np.inf] = -1
            yield from listed(scores, best, [""] * best.size)


def _batches(attendees: Iterable[Attendee], size: int) -> Iterator[list[Attendee]]:
    waiting = iter(attendees)
    return iter(lambda: list(islice(waiting, size)), [])


def _profiles(programme: Programme, attendees: Iterable[Attendee], size: int) -> Iterator[Profiles]:
    if isinstance(attendees, Crowd) and attendees.programme.ids == programme.ids:
        everyone = Profiles.of(programme, attendees)
        return (everyone[first : first + size] for first in range(0, len(everyone), size))
    return (Profiles.of(programme, batch) for batch in _batches(attendees, size))
