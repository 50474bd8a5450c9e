"""Behavioural patterns: the activity and category transition graphs of the 2017 paper (section 3.2)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise, product
from typing import Self

import numpy as np

from daywise.programme import Activity, Attendee, Level, Programme
from daywise.scoring.papers.vectors import Floats, labelled, shares

GAP = timedelta(hours=2)
UNCATEGORISED = "(no category)"


@dataclass(frozen=True)
class Graph:
    """`in_count` has every node, in order of first visit; `trans_count` has the edges, as (from, to)."""

    in_count: Counter[str]
    trans_count: Counter[tuple[str, str]]

    def probability(self, origin: str, target: str) -> float:
        """P_T as printed. It divides by the target's InCount, so the edges out of a node need not add up to 1."""
        arrivals = self.in_count[target]
        return self.trans_count[origin, target] / arrivals if arrivals else float(origin == target)


@dataclass(frozen=True)
class Transitions:
    """The graph between activities' ids (A²TG), and the one between their categories (C²TG)."""

    activities: Graph
    categories: Graph

    @classmethod
    def of(cls, runs: Iterable[Sequence[Activity]]) -> Self:
        """From runs of activities that followed one another, such as `sequences` gives."""
        activities, categories = Graph(Counter(), Counter()), Graph(Counter(), Counter())
        for run in runs:
            for graph, nodes in ((activities, [[a.id] for a in run]), (categories, [list(_kinds(a)) for a in run])):
                for position, names in enumerate(nodes):
                    graph.in_count.update(dict.fromkeys(names, int(position > 0)))
                for origins, targets in pairwise(nodes):
                    graph.trans_count.update(product(origins, targets))
        return cls(activities, categories)


class Steps:
    """Takes transitions between categories back to a list of activities, which may all be new."""

    def __init__(self, activities: Sequence[Activity]) -> None:
        # Activities with the same categories have the same probabilities, and there are few such sets.
        distinct: dict[tuple[str, ...], int] = {}
        self.kind = np.array([distinct.setdefault(a.categories, len(distinct)) for a in activities], int)
        rows = [shares(categories or [UNCATEGORISED]) for categories in distinct]
        self.column = {name: k for k, name in enumerate(dict.fromkeys(name for row in rows for name in row))}
        self.shares = labelled(rows)[:, : len(self.column)].toarray()

    def matrix(self, transitions: Transitions) -> Floats:
        """(activities + 1, activities): the mean P_T over all pairs of two activities' categories.

        The last row is for the first visit of a day, which follows nothing: it is 1, and leaves the score to decide.
        """
        graph, column = transitions.categories, self.column
        between = np.eye(len(column))
        for origin, target in [*graph.trans_count, *zip(graph.in_count, graph.in_count, strict=True)]:
            if origin in column and target in column:
                between[column[origin], column[target]] = graph.probability(origin, target)
        table = np.vstack([self.shares @ between @ self.shares.T, np.ones(len(self.shares))])
        return table[:, self.kind][np.append(self.kind, -1)]


def sequences(programme: Programme, attendee: Attendee, gap: timedelta = GAP) -> list[list[Activity]]:
    """What the attendee attended, in time order, cut wherever more than `gap` passed between two activities.

    For someone with no `attended` picks, what they wanted stands in.
    """
    levels, picks = attendee.levels, [pick for pick in attendee.picks if pick.activity in programme.index]
    done = [pick for pick in picks if pick.level is Level.ATTENDED]
    visits: dict[tuple[datetime, str], datetime] = {}
    for pick in done or [pick for pick in picks if levels[pick.activity] is not Level.SKIP]:
        showings = sorted(programme.activity(pick.activity).showings, key=lambda showing: showing.opens)
        start = pick.start or showings[0].opens
        showing = next((showing for showing in reversed(showings) if showing.opens <= start), showings[0])
        visits[start, pick.activity] = start + showing.duration

    runs: list[list[Activity]] = []
    free = None
    for (start, name), end in sorted(visits.items(), key=lambda visit: visit[0][0]):
        if free is None or start - free > gap:
            runs.append([])
        runs[-1].append(programme.activity(name))
        free = end
    return runs


def transition_matrix(programme: Programme, attendee: Attendee, gap: timedelta = GAP) -> Floats:
    """(activities + 1, activities) probabilities from the attendee's picks; the last row is for a first visit."""
    return Steps(programme.activities).matrix(Transitions.of(sequences(programme, attendee, gap)))


def _kinds(activity: Activity) -> Iterable[str]:
    return dict.fromkeys(activity.categories or [UNCATEGORISED])
