"""Splits a crowd's picks into those that a method is shown and those that it is tested on.

A protocol only says which rows of the crowd to show. `Splitter.split` builds all that a method gets from those rows,
and takes the truth from the others, so the two cannot overlap.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from daywise.programme import Crowd
from daywise.scoring import Evidence
from daywise.scoring.papers.picks import activities_by_day, pick_days, wanted_matrix, wanted_rows

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Split:
    """One fitting of each method, and what it is then tested on.

    Attributes:
        part: The column of the results that it belongs to, such as a day or a length of history.
        evidence: All that a method may learn from.
        tested: The ids of the attendees to score, all in the evidence's crowd with the picks that may be seen.
        candidates: The activities to choose among, by day; under None, the whole event at once.
        truths: Likewise by day: (tested, activities), 1 for each hidden pick of that day.
        counts_absent: Whether someone is also judged on a day on which they picked nothing.
    """

    part: str
    evidence: Evidence
    tested: tuple[str, ...]
    candidates: dict[date | None, Positions]
    truths: dict[date | None, csr_array]
    counts_absent: bool = False

    @property
    def truth(self) -> csr_array:
        """The hidden picks of all those days together."""
        return reduce(csr_array.maximum, self.truths.values())


class Splitter:
    """A crowd, ready to be split by day and by fold of attendees. A pick belongs to the day of its own showing.

    Attributes:
        wanted: (attendees, activities), 1 for each pick but a skip.
        offered: For each activity, whether it can be a candidate. Fillers cannot.
        days: Those on which an offered activity is shown.
    """

    def __init__(self, crowd: Crowd, history: Sequence[Crowd], folds: int, seed: int) -> None:
        self.crowd = crowd
        self.history = tuple(history)
        self.random = np.random.default_rng(seed)
        self.wanted = wanted_matrix(crowd)
        self.offered = np.array([not activity.filler for activity in crowd.programme.activities], bool)
        self._on_day = {day: on & self.offered for day, on in activities_by_day(crowd.programme).items()}
        self.days = [day for day, on in self._on_day.items() if on.any()]
        self._day_of_row = pick_days(crowd)
        self._counts = wanted_rows(crowd) & self.offered[crowd.activity]
        # The cells that have a pick are numbered, since NumPy looks small numbers up without sorting them.
        cells = crowd.who.astype(np.int64) * len(self.offered) + crowd.activity
        self._cells, self._cell_of_row = np.unique(cells, return_inverse=True)
        self._fold_count = min(folds, len(crowd))
        self._fold_of = self.random.permutation(len(crowd)) % folds

    def folds(self) -> Iterator[Mask]:
        """The attendees of each fold."""
        return (self._fold_of == fold for fold in range(self._fold_count))

    def who_wanted(self, rows: Mask) -> Mask:
        """The attendees who wanted anything in these rows of the crowd."""
        return np.bincount(self.crowd.who[rows & self._counts], minlength=len(self.crowd)) > 0

    def rows_at(self, cells: ArrayLike) -> Mask:
        """The rows with these picks, each given as its attendee times the number of activities, plus its activity."""
        return np.isin(self._cell_of_row, np.searchsorted(self._cells, cells))

    def rows_before(self, day: date) -> Mask:
        return self._day_of_row < day.toordinal()

    def rows_on(self, day: date) -> Mask:
        return self._day_of_row == day.toordinal()

    def split(
        self, part: str, *, shown: Mask, eligible: Mask, days: Sequence[date] = (), counts_absent: bool = False
    ) -> Split:
        """`shown` marks rows of the crowd, and `eligible` attendees. Without `days`, the whole event is predicted.

        Those are tested who have a hidden pick on one of the days or, with `counts_absent`, all who are eligible.
        """
        # Another showing of what someone is known to want is nothing to predict.
        hidden = self._counts & ~np.isin(self._cell_of_row, self._cell_of_row[shown])
        hidden_by_day: dict[date | None, Mask] = {day: hidden & self.rows_on(day) for day in days} or {None: hidden}
        tested = eligible
        if not counts_absent:
            tested = eligible & self.who_wanted(np.any(list(hidden_by_day.values()), axis=0))
        people = np.flatnonzero(tested)
        visible = _without_absentees(select_rows(self.crowd, shown), tested)
        return Split(
            part,
            Evidence(visible, self.history, min(days, default=None)),
            tested=tuple(self.crowd.attendees[person] for person in people),
            candidates={day: np.flatnonzero(self._on_day[day] if day else self.offered) for day in hidden_by_day},
            truths={day: wanted_matrix(select_rows(self.crowd, rows))[people] for day, rows in hidden_by_day.items()},
            counts_absent=counts_absent,
        )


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
