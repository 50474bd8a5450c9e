"""How far interest and attendance disagree (the 2017 paper's conclusion)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.evaluation.results import Figure, Observations, Results
from daywise.programme import LEVELS, Crowd, Level, Scores

INTERESTED = 4  # On the paper's scale from 1 (never) to 5 (won't miss).


class Disagreement(NamedTuple):
    """The share of attended activities that were of no interest, and the share of interesting ones not attended."""

    attended_without_interest: Figure
    interested_but_absent: Figure


def disagreement(crowd: Crowd, ratings: Scores | None = None, seed: int = 0) -> Disagreement | None:
    """Over the attendees of whom both are known; None if there are none.

    Interest is a rating of 4 or more or, without ratings, a `like` or `must` pick.
    """
    count = len(crowd.programme.activities)
    cells = crowd.who.astype(np.int64) * count + crowd.activity

    def picked(*levels: Level) -> NDArray[np.int64]:
        return np.unique(cells[np.isin(crowd.level, [LEVELS.index(level) for level in levels])])

    attended, interested = picked(Level.ATTENDED), picked(Level.LIKE, Level.MUST)
    asked = interested // count
    if ratings is not None:
        asked = np.array([crowd.index.get(name, -1) for name in ratings.attendees], np.int64)[ratings.who]
        interested = np.unique((asked * count + ratings.activity)[ratings.value >= INTERESTED])
    both = np.intersect1d(attended // count, asked)
    attended, interested = (found[np.isin(found // count, both)] for found in (attended, interested))
    if not (len(attended) and len(interested)):
        return None
    seen = Observations(len(crowd))
    seen.add("attendees", "attended without interest", "", attended // count, ~np.isin(attended, interested))
    seen.add("attendees", "interested but absent", "", interested // count, ~np.isin(interested, attended))
    return Disagreement(*Results(seen, seed))
