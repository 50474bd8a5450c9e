"""Pairs of activities that the same people want and cannot both have."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from scipy import sparse

from daywise.insights.demand.sample import Sample, wants
from daywise.programme import Activity, Programme, Showing, Walks


@dataclass(frozen=True, slots=True)
class Clash:
    """Where the showings do not `overlap`, the walk is too long. Of repeats, the first showings are given."""

    first: Activity
    first_showing: Showing
    second: Activity
    second_showing: Showing
    people: int

    @property
    def overlap(self) -> bool:
        return not _in_turn(self.first_showing, self.second_showing, None)


def clashes(programme: Programme, sample: Sample, walks: Walks) -> Iterator[Clash]:
    """The worst first. A repeat that frees a pair is no clash, except for those whose pick names the showing."""
    options: dict[tuple[str, tuple[Showing, ...]], int] = {}
    cells = set()
    for row, person in enumerate(sample.real):
        wanted = set(wants(person))
        for pick in (pick for pick in person.picks if pick.activity in wanted):
            option = pick.activity, _open_to(programme.activity(pick.activity), pick.start)
            cells.add((row, options.setdefault(option, len(options))))
    if not cells:
        return
    picked = sparse.csr_array((np.ones(len(cells), np.int32), tuple(np.array(sorted(cells)).T)))
    common = np.flatnonzero(picked.sum(axis=0) >= sample.smallest)
    both = sparse.triu(picked[:, common].T @ picked[:, common], 1, format="coo")
    listed = list(options)
    # Ties and near ties go by position, or the order would give away what the rounding hides.
    figures = np.array([sample.scale(count) or 0 for count in range(len(sample.real) + 1)])[both.data]
    for k in np.lexsort((both.col, both.row, -figures))[: np.count_nonzero(figures)]:
        pair = listed[common[both.row[k]]], listed[common[both.col[k]]]
        (one, ones), (other, others) = sorted(pair, key=lambda option: (option[1][0].opens, option[0]))
        if one != other and not any(_in_turn(a, b, walks) for a in ones for b in others):
            yield Clash(programme.activity(one), ones[0], programme.activity(other), others[0], int(figures[k]))


def _open_to(activity: Activity, start: datetime | None) -> tuple[Showing, ...]:
    named = [showing for showing in activity.showings if showing.opens == start]
    return tuple(named or [s for s in activity.showings if start and s.opens < start < s.closes] or activity.showings)


def _in_turn(one: Showing, other: Showing, walks: Walks | None) -> bool:
    """Whether both can be done, in either order."""
    return any(
        a.opens + a.duration + timedelta(seconds=walks.between(a.room, b.room) if walks else 0) <= b.closes - b.duration
        for a, b in ((one, other), (other, one))
    )
