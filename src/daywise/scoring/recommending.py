"""The best few activities for each attendee, from any scorer."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from daywise.programme import Activity, Attendee, Crowd, DaywiseError, Programme
from daywise.scoring.algebra import cells
from daywise.scoring.profiles import Profiles
from daywise.scoring.protocol import Scorer
from daywise.scoring.ranker import Ranker

Item = TypeVar("Item")
CELLS = 1_000_000
"""How many scores a thread holds at a time."""
MOST_THREADS, ROUND = 8, 16


class Recommendation(NamedTuple):
    activity: Activity
    score: float
    reason: str


Lists = Iterator[list[Recommendation]]
# Skips the named tuple's constructor, which is written in Python and would take a tenth of the whole job.
_recommendation = partial(tuple.__new__, Recommendation)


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

    def listed(scores: np.ndarray, best: np.ndarray, reasons: list[str]) -> Lists:
        chosen, values = best[best >= 0].tolist(), np.take_along_axis(scores, best, 1)[best >= 0].tolist()
        lines = map(_recommendation, zip(map(activities.__getitem__, chosen), values, reasons, strict=True))
        return (list(islice(lines, count)) for count in (best >= 0).sum(1).tolist())

    def ranked(ranker: Ranker, profiles: Profiles) -> Lists:
        verdict = ranker.model.judge(profiles)
        best = ranker.best(scores := open_to(profiles, verdict.probabilities), top)
        return listed(scores, best, ranker.explain(verdict, np.nonzero(best >= 0)[0], best[best >= 0]))

    def scored(batch: list[Attendee]) -> Lists:
        scores = open_to(Profiles.of(programme, batch), np.array(scorer.score(batch), float))
        best = np.argsort(-scores, 1, kind="stable")[:, :top]
        best[np.take_along_axis(scores, best, 1) == -np.inf] = -1
        return listed(scores, best, [""] * int((best >= 0).sum()))

    if isinstance(scorer, Ranker):
        batches = _on_all_cores(partial(ranked, scorer), _profiles(programme, attendees, size))
    else:
        batches = map(scored, _batches(attendees, size))
    return (best for lists in batches for best in lists)


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    waiting = iter(items)
    return iter(lambda: list(islice(waiting, size)), [])


def _profiles(programme: Programme, attendees: Iterable[Attendee], size: int) -> Iterator[Profiles]:
    if isinstance(attendees, Crowd) and attendees.programme.ids == programme.ids:
        everyone = Profiles.of(programme, attendees)
        return (everyone[first : first + size] for first in range(0, len(everyone), size))
    return (Profiles.of(programme, batch) for batch in _batches(attendees, size))


def _on_all_cores(job: Callable[[Profiles], Lists], batches: Iterator[Profiles]) -> Iterator[Lists]:
    """In rounds, so that few results are held, and no thread runs while the caller has control."""
    # The first runs alone, so that threads do not race to build the ranker's lazy parts.
    yield from map(job, islice(batches, 1))
    for some in _batches(batches, ROUND):
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            done = list(pool.map(job, some))
        yield from done
