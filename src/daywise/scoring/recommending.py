"""The best few activities for each attendee, from any scorer."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from daywise.programme import Activity, Attendee, DaywiseError, Programme
from daywise.programme.messages import Message
from daywise.scoring.messages import TooShortAList
from daywise.scoring.protocol import SupportsScore, as_scorer
from daywise.scoring.top_k import TopK


class Recommendation(NamedTuple):
    activity: Activity
    score: float
    reason: Message


# Skips the named tuple's constructor, which is written in Python and would take a tenth of the whole job.
_recommendation = partial(tuple.__new__, Recommendation)


def recommend(
    scorer: SupportsScore,
    programme: Programme,
    attendees: Iterable[Attendee],
    *,
    day: date | None = None,
    top: int = 10,
) -> Iterator[list[Recommendation]]:
    """For each attendee in turn, their best activities, without fillers, what cannot be had, and their own picks.

    The default ranker is quickest when `attendees` is a `Crowd`.
    """
    if top < 1:
        raise DaywiseError(TooShortAList(top))
    on_day = {activity.id for activity, _ in programme.on(day)} if day else programme.index
    offered = [
        activity.available and not activity.filler and activity.id in on_day for activity in programme.activities
    ]
    excluded = np.flatnonzero(np.logical_not(offered))
    batches = as_scorer(scorer, programme).top_k(attendees, top, excluded)
    return (best for batch in batches for best in _lists(batch, programme))


def _lists(batch: TopK, programme: Programme) -> Iterator[list[Recommendation]]:
    activities = map(programme.activities.__getitem__, batch.positions)
    lines = map(_recommendation, zip(activities, batch.scores, batch.reasons, strict=True))
    return (list(islice(lines, length)) for length in batch.lengths)
