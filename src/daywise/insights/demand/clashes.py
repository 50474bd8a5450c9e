"""Pairs of activities that the same people want and cannot both have."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from daywise.insights.demand.sample import Sample
from daywise.insights.demand.wants import wants
from daywise.programme import Activity, Pick, Programme, Showing, Walks
from daywise.programme.identity import picked_showings


@dataclass(frozen=True, slots=True)
class Clash:
    """Two activities that `people` want and cannot both have. Of repeats, the first showings are given."""

    first: Activity
    first_showing: Showing
    second: Activity
    second_showing: Showing
    people: int

    @property
    def overlap(self) -> bool:
        """Whether the times themselves clash. If not, the walk is too long."""
        return not _both_fit(self.first_showing, self.second_showing, None)


class _Choice(NamedTuple):
    """An activity, and those of its showings that a pick allows."""

    activity: str
    showings: tuple[Showing, ...]


def find_clashes(programme: Programme, sample: Sample, walks: Walks) -> Iterator[Clash]:
    """The worst first. A repeat that frees a pair is no clash, except for those whose pick names the showing."""
    for pair, people in _wanted_together(programme, sample):
        first, second = sorted(pair, key=lambda choice: (choice.showings[0].opens, choice.activity))
        if first.activity == second.activity:
            continue
        if any(_both_fit(one, other, walks) for one, other in product(first.showings, second.showings)):
            continue
        yield Clash(
            first=programme.activity(first.activity),
            first_showing=first.showings[0],
            second=programme.activity(second.activity),
            second_showing=second.showings[0],
            people=people,
        )


def _wanted_together(programme: Programme, sample: Sample) -> Iterator[tuple[tuple[_Choice, _Choice], int]]:
    """Pairs of choices with the expected people who make both, the most first. Small groups are left out."""
    columns: dict[_Choice, int] = {}

    @cache
    def column(pick: Pick) -> int:
        activity = programme.activity(pick.activity)
        choice = _Choice(activity.id, picked_showings(activity, pick) or activity.showings)
        return columns.setdefault(choice, len(columns))

    rows = []
    for person in sample.real:
        wanted = set(wants(person))
        rows.append({column(pick) for pick in person.picks if pick.activity in wanted})
    if not columns:
        return

    cells = list(chain.from_iterable(rows))
    chosen = sparse.csr_array((np.ones(len(cells), np.int32), cells, np.cumsum([0, *map(len, rows)])))
    common = np.flatnonzero(chosen.sum(axis=0) >= sample.smallest)
    together = sparse.triu(chosen[:, common].T @ chosen[:, common], 1, format="coo")
    scaled = np.array([sample.scale(count) or 0 for count in range(len(sample.real) + 1)])
    people = scaled[together.data]
    # Ties and near ties go by position, or the order would give away what the rounding hides.
    order = np.lexsort((together.col, together.row, -people))
    choices = list(columns)
    for entry in order[: np.count_nonzero(people)]:
        pair = choices[common[together.row[entry]]], choices[common[together.col[entry]]]
        yield pair, int(people[entry])


def _both_fit(one: Showing, other: Showing, walks: Walks | None) -> bool:
    """Whether both can be done, in either order. Without `walks`, walking takes no time."""

    def in_order(earlier: Showing, later: Showing) -> bool:
        walk = timedelta(seconds=walks.between(earlier.room, later.room) if walks else 0)
        return earlier.opens + earlier.duration + walk <= later.closes - later.duration

    return in_order(one, other) or in_order(other, one)
