"""The best few activities for each attendee, from any scorer."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

import numpy as np

from daywise.programme import Activity, Attendee, DaywiseError, Programme
from daywise.scoring.protocol import Scorer
from daywise.scoring.ranker import Ranker

CELLS = 500_000
"""How many scores are held at a time."""


class Recommendation(NamedTuple):
    activity: Activity
    score: float
    reason: str


def recommend(
    scorer: Scorer, programme: Programme, attendees: Iterable[Attendee], *, day: date | None = None, top: int = 10
) -> Iterator[list[Recommendation]]:
    """For each attendee in turn, their best activities, without fillers and without what they have picked."""
    if top < 1:
        raise DaywiseError(f"cannot recommend the top {top}: ask for at least one")
    activities, index, waiting = programme.activities, programme.index, iter(attendees)
    offered = np.zeros(len(activities), bool)
    offered[[index[a.id] for a in ((a for a, _ in programme.on(day)) if day else activities) if not a.filler]] = True
    while batch := list(islice(waiting, max(1, CELLS // max(1, len(activities))))):
        for attendee, scores in zip(batch, scorer.score(batch), strict=True):
            free = offered.copy()
            free[[index[pick.activity] for pick in attendee.picks if pick.activity in index]] = False
            best = np.flatnonzero(free)[np.argsort(-scores[free], kind="stable")[:top]].tolist()
            reasons = scorer.reasons(attendee, best) if isinstance(scorer, Ranker) else [""] * len(best)
            yield [Recommendation(activities[k], float(scores[k]), why) for k, why in zip(best, reasons, strict=True)]
