"""Splits a crowd's picks into those that a method is shown and those that it is tested on.

A protocol only says which rows of the crowd to show. `Splitter.split` builds all that a method gets from those rows,
and takes the truth from the others, so the two cannot overlap.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Crowd
from daywise.scoring import Evidence
from daywise.scoring.papers.picks import first_days, wanted_matrix

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Split:
    """One fitting of each method, and what it is then tested on.

    Attributes:
        part: The column of the results that it belongs to, such as a day or a length of history.
        evidence: All that a method may learn from.
        tested: The ids of the attendees to score, all in the evidence's crowd with the picks that may be seen.
        truth: (tested, activities), 1 for each hidden pick.
        candidates: The activities to choose among, by day; under None, the whole event at once.
    """

    part: str
    evidence: Evidence
    tested: tuple[str, ...]
    truth: csr_array
    candidates: dict[date | None, Positions]


class Splitter:
    """A crowd, ready to be split by day and by fold of attendees. An activity belongs to its first day.

    Attributes:
        wanted: (attendees, activities), 1 for each pick but a skip.
        offered: For each activity, whether it can be a candidate. Fillers cannot.
        days: Those on which an offered activity is first shown.
    """

    def __init__(self, crowd: Crowd, history: Sequence[Crowd], folds: int, seed: int) -> None:
        self.crowd = crowd
        self.history = tuple(history)
        self.random = np.random.default_rng(seed)
        self.wanted = wanted_matrix(crowd)
        self.offered = np.array([not activity.filler for activity in crowd.programme.activities], bool)
        self._day_of = first_days(crowd.programme)
        self.days = [date.fromordinal(day) for day in np.unique(self._day_of[self.offered]).tolist()]
        self._fold_count = min(folds, len(crowd))
        self._fold_of = self.random.permutation(len(crowd)) % folds

    def folds(self) -> Iterator[Mask]:
        """The attendees of each fold."""
        return (self._fold_of == fold for fold in range(self._fold_count))

    def who_wanted(self, activities: Mask) -> Mask:
        """The attendees who wanted any of these activities."""
        return self.wanted @ (activities & self.offered) > 0

    def activities_before(self, day: date) -> Mask:
        return self._day_of < day.toordinal()

    def activities_on(self, day: date) -> Mask:
        return self._day_of == day.toordinal()

    def split(self, part: str, *, shown: Mask, tested: Mask, days: Sequence[date] = ()) -> Split:
        """`shown` marks rows of the crowd, and `tested` attendees. Without `days`, the whole event is predicted."""
        people = np.flatnonzero(tested)
        ids = tuple(self.crowd.attendees[person] for person in people)
        truth = wanted_matrix(select_rows(self.crowd, ~shown))[people]
        visible = _without_absentees(select_rows(self.crowd, shown), tested)
        evidence = Evidence(visible, self.history, min(days, default=None))
        candidates: dict[date | None, Positions]
        if days:
            candidates = {day: np.flatnonzero(self.activities_on(day) & self.offered) for day in days}
        else:
            candidates = {None: np.flatnonzero(self.offered)}
        return Split(part, evidence, ids, truth, candidates)


def select_rows(crowd: Crowd, rows: Mask) -> Crowd:
    """The same attendees, with only these of their picks."""
    renumbered = np.cumsum(rows) - 1
    details = {int(renumbered[row]): pick for row, pick in crowd.details.items() if rows[row]}
    return replace(crowd, who=crowd.who[rows], activity=crowd.activity[rows], level=crowd.level[rows], details=details)


def _without_absentees(crowd: Crowd, tested: Mask) -> Crowd:
    """Someone whose picks are all hidden has not arrived yet, as far as a method can know."""
    present = tested | (np.bincount(crowd.who, minlength=len(crowd)) > 0)
    ids = tuple(crowd.attendees[person] for person in np.flatnonzero(present))
    renumbered = np.cumsum(present, dtype=np.int32) - 1
    return replace(crowd, attendees=ids, who=renumbered[crowd.who])
