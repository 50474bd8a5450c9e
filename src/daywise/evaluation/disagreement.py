"""How far interest and attendance disagree (the 2017 paper's conclusion)."""

from typing import NamedTuple

import numpy as np

from daywise.evaluation.results import Figure, Observations, Results
from daywise.programme import LEVELS, Crowd, Level, Scores
from daywise.solver import Ints

MIN_INTERESTED_RATING = 4  # On the paper's scale from 1 (never) to 5 (won't miss).


class Disagreement(NamedTuple):
    """The share of attended activities that were of no interest, and the share of interesting ones not attended."""

    attended_without_interest: Figure
    interested_but_absent: Figure


def disagreement(crowd: Crowd, ratings: Scores | None = None, seed: int = 0) -> Disagreement | None:
    """Over the attendees of whom both are known; None if there are none.

    Interest is a rating of 4 or more or, without ratings, a `like` or `must` pick.
    """
    # A cell is an attendee and an activity in one number, so that NumPy's set operations apply to such pairs.
    width = len(crowd.programme.activities)
    attended = _picked_cells(crowd, Level.ATTENDED)
    if not len(attended):
        return None
    if ratings is None:
        interested = _picked_cells(crowd, Level.LIKE, Level.MUST)
        asked = interested // width
    else:
        asked = np.array([crowd.index.get(id, -1) for id in ratings.attendees], np.int64)[ratings.who]
        rated = asked * width + ratings.activity
        interested = np.unique(rated[ratings.value >= MIN_INTERESTED_RATING])

    both_known = np.intersect1d(attended // width, asked)
    attended = attended[np.isin(attended // width, both_known)]
    interested = interested[np.isin(interested // width, both_known)]
    if not (len(attended) and len(interested)):
        return None
    observations = Observations(len(crowd))
    observations.add("attendees", "attended without interest", "", attended // width, ~np.isin(attended, interested))
    observations.add("attendees", "interested but absent", "", interested // width, ~np.isin(interested, attended))
    return Disagreement(*Results(observations, seed))


def _picked_cells(crowd: Crowd, *levels: Level) -> Ints:
    cells = crowd.who.astype(np.int64) * len(crowd.programme.activities) + crowd.activity
    return np.unique(cells[np.isin(crowd.level, [LEVELS.index(level) for level in levels])])
