"""Behavioural patterns: the activity and category transition graphs of the 2017 paper (section 3.2)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise, product
from typing import NamedTuple, Self

import numpy as np

from daywise.programme import Activity, Attendee, DaywiseError, Level, Pick, Programme, Walks
from daywise.scoring.papers.picks import showing_of
from daywise.scoring.papers.vectors import Floats64, equal_shares, label_vectors

MAX_GAP = timedelta(hours=2)  # The paper leaves it open. This spans a meal, but no night.
UNCATEGORISED = "(no category)"
MAX_ACTIVITIES = 10_000  # The solver takes a probability for each pair, which then makes 0.8 GB.


@dataclass(frozen=True)
class Graph:
    """`in_count` has every node, in order of first visit; `trans_count` has the edges, as (from, to)."""

    in_count: Counter[str] = field(default_factory=Counter)
    trans_count: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add_sequence(self, visits: Sequence[Sequence[str]]) -> None:
        """Counts consecutive visits. Each visit names its nodes, since an activity can have several categories."""
        for position, nodes in enumerate(visits):
            arrivals = 1 if position > 0 else 0
            self.in_count.update(dict.fromkeys(nodes, arrivals))
        for origins, targets in pairwise(visits):
            self.trans_count.update(product(origins, targets))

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
        activities = Graph()
        categories = Graph()
        for run in runs:
            activities.add_sequence([[activity.id] for activity in run])
            categories.add_sequence([_categories(activity) for activity in run])
        return cls(activities, categories)


class TransitionProjector:
    """Takes transitions between categories back to a list of activities, which may all be new."""

    def __init__(self, activities: Sequence[Activity]) -> None:
        # Activities with the same categories have the same probabilities, and there are few such groups.
        groups: dict[tuple[str, ...], int] = {}
        self._group_of = np.array([groups.setdefault(_categories(each), len(groups)) for each in activities], int)
        names = dict.fromkeys(name for group in groups for name in group)
        self._column_of = {name: column for column, name in enumerate(names)}
        self._shares = label_vectors([equal_shares(group) for group in groups])[:, : len(names)].toarray()

    def matrix(self, transitions: Transitions) -> Floats64:
        """(activities + 1, activities): the mean P_T over all pairs of two activities' categories.

        The last row is for the first visit of a day, which follows nothing: it is 1, and leaves the score to decide.
        """
        size = len(self._group_of)
        if size > MAX_ACTIVITIES:
            raise DaywiseError(f"ils-tp takes at most {MAX_ACTIVITIES:,} activities, and there are {size:,}")
        graph = transitions.categories
        column_of = self._column_of
        # A category that the graph does not know follows only itself.
        between_categories = np.eye(len(column_of))
        self_loops = [(name, name) for name in graph.in_count]
        for origin, target in [*graph.trans_count, *self_loops]:
            if origin in column_of and target in column_of:
                between_categories[column_of[origin], column_of[target]] = graph.probability(origin, target)
        between_groups = self._shares @ between_categories @ self._shares.T
        with_first_visit = np.vstack([between_groups, np.ones(len(between_groups))])
        return with_first_visit[:, self._group_of][np.append(self._group_of, -1)]


class _Stay(NamedTuple):
    activity: str
    room: str
    start: datetime
    end: datetime
    latest_start: datetime


def sequences(programme: Programme, attendee: Attendee, gap: timedelta = MAX_GAP) -> list[list[Activity]]:
    """What the attendee attended, in time order, cut wherever more than `gap` passed between two activities.

    For someone with no `attended` picks, as much of what they wanted as they could have walked stands in.
    """
    levels = attendee.levels
    picks = [pick for pick in attendee.picks if pick.activity in programme.index]
    attended = [pick for pick in picks if pick.level is Level.ATTENDED]
    wanted = [pick for pick in picks if levels[pick.activity] is not Level.SKIP]
    stays = list(dict.fromkeys(_stay(programme, pick) for pick in attended or wanted))
    if not attended:
        stays = _walkable(stays, programme.memo.get(Walks, lambda: Walks(programme)))

    runs: list[list[Activity]] = []
    previous_end = None
    for stay in sorted(stays, key=lambda stay: stay.start):
        if previous_end is None or stay.start - previous_end > gap:
            runs.append([])
        runs[-1].append(programme.activity(stay.activity))
        previous_end = stay.end
    return runs


def transition_matrix(programme: Programme, attendee: Attendee, gap: timedelta = MAX_GAP) -> Floats64:
    """(activities + 1, activities) probabilities from the attendee's picks; the last row is for a first visit."""
    transitions = Transitions.of(sequences(programme, attendee, gap))
    return TransitionProjector(programme.activities).matrix(transitions)


def _stay(programme: Programme, pick: Pick) -> _Stay:
    activity = programme.activity(pick.activity)
    showing = showing_of(activity, pick)
    start = pick.start or showing.opens
    return _Stay(activity.id, showing.room, start, start + showing.duration, showing.closes - showing.duration)


def _walkable(stays: list[_Stay], walks: Walks) -> list[_Stay]:
    """Takes the earliest to end that can still be reached, which is how interval scheduling keeps the most."""
    kept: list[_Stay] = []
    for stay in sorted(stays, key=lambda stay: stay.end):
        if kept:
            arrival = kept[-1].end + timedelta(seconds=walks.between(kept[-1].room, stay.room))
            if arrival > max(stay.start, stay.latest_start):
                continue
            delay = max(arrival - stay.start, timedelta(0))
            stay = stay._replace(start=stay.start + delay, end=stay.end + delay)
        kept.append(stay)
    return kept


def _categories(activity: Activity) -> tuple[str, ...]:
    return tuple(dict.fromkeys(activity.categories)) or (UNCATEGORISED,)
