"""How activities bear on each other, in the solver's terms: quotas for sets, series and money, groups for sittings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from daywise.planning.problem.candidates import NO_ROW, Candidates, Stops
from daywise.planning.problem.picks import MUST, Mask, Picks
from daywise.planning.problem.timetable import NONE
from daywise.programme import Level, Visit
from daywise.solver import Ints, Quota

CENTS = 100  # quotas count in whole numbers
NO_STOPS = np.empty(0, np.int64)


class Relations:
    """The relations between the stops that are open to one attendee."""

    def __init__(
        self,
        candidates: Candidates,
        picks: Picks,
        past: Sequence[Visit],
        stops: Stops,
        group: Ints,
        wanted: Ints,
        is_open: Mask,
    ) -> None:
        self._timetable = candidates.timetable
        self._wishes = candidates.wishes
        self._picks = picks
        self._past = past
        self._stops = stops
        self._group = group
        self._wanted = wanted
        self._is_open = is_open

    def quotas(self) -> list[Quota]:
        return [*self._once_an_event(), *self._once_a_day(), *self._series(), *self._money()]

    def sittings(self, quotas: Sequence[Quota]) -> tuple[Ints, Ints]:
        """By stop, a number for those that one visit takes in together, or NONE; and the groups, with those merged.

        Talks go together if they share all of their open showings, and no quota has to tell them apart.
        """
        timetable = self._timetable
        stops = self._stops
        numbers = np.full(len(stops.row), NONE)
        if not timetable.has_sittings:
            return numbers, self._group
        shared = timetable.sitting[stops.row[self._open]]
        apart = np.concatenate([self._open[shared == NONE], *(quota.stops for quota in quotas)])
        together = ~np.isin(self._group[self._open], self._group[apart])
        ways: dict[int, dict[tuple[int, int, int], list[int]]] = {}
        for stop, sitting in zip(self._open[together].tolist(), shared[together].tolist(), strict=True):
            way = (sitting, int(stops.late[stop]), int(stops.early[stop]))
            ways.setdefault(int(self._group[stop]), {}).setdefault(way, []).append(stop)

        group = self._group.copy()
        leaders: dict[frozenset[tuple[int, int, int]], int] = {}
        for own, stops_by_way in ways.items():
            leader = leaders.setdefault(frozenset(stops_by_way), own)
            for way, same in stops_by_way.items():
                group[same] = leader
                numbers[same] = ways[leader][way][0]
        return numbers, group

    @cached_property
    def _open(self) -> Ints:
        return np.flatnonzero(self._is_open & (self._stops.row != NO_ROW))

    @cached_property
    def _activity(self) -> Ints:
        return self._timetable.activity[self._stops.row[self._open]]

    @cached_property
    def _done(self) -> set[int]:
        """The positions of what the attendee has been to."""
        index = self._timetable.programme.index
        attended = {position for position, level in self._picks.levels.items() if level == Level.ATTENDED}
        if attended:
            attended.difference_update(self._activity.tolist())
        return attended.union(index[visit.activity.id] for visit in self._past)

    @cached_property
    def _stops_of(self) -> dict[int, Ints]:
        """For the activities that belong to a series or a set."""
        return dict(
            _by_label(self._open, np.where(self._timetable.family[self._activity] == NONE, NONE, self._activity))
        )

    def _once_an_event(self) -> Iterator[Quota]:
        sets = self._timetable.one_of
        if sets.max() == NONE:
            return
        labels = sets[self._activity]
        labels[self._group[self._open] != self._activity] = NONE  # what is wanted daily is not done just once
        done = {int(sets[position]) for position in self._done}
        for label, stops in _by_label(self._open, labels):
            yield from self._one_of(stops, label in done)

    def _once_a_day(self) -> Iterator[Quota]:
        timetable = self._timetable
        sets = timetable.daily_set
        if sets.max() == NONE:
            return
        days = len(timetable.days)
        own = sets[self._activity]
        labels = np.where(own == NONE, NONE, own * days + self._stops.day[self._open])
        index = timetable.programme.index
        done = {int(sets[index[visit.activity.id]]) * days + timetable.days.index(visit.day) for visit in self._past}
        for label, stops in _by_label(self._open, labels):
            yield from self._one_of(stops, label in done)

    def _one_of(self, stops: Ints, done: bool) -> Iterator[Quota]:
        """At most one of these, or none if one is `done`. Must-gos that have nowhere else to go are all let in."""
        groups = self._group[stops]
        limit = 0 if done else 1
        if musts := set(groups[self._wanted[stops] == MUST].tolist()):
            elsewhere = self._group[np.setdiff1d(self._open, stops, assume_unique=True)]
            limit = max(limit, len(musts.difference(elsewhere.tolist())))
        if len(set(groups.tolist())) > limit:
            yield Quota(stops, np.ones(len(stops), np.int64), limit)

    def _series(self) -> Iterator[Quota]:
        activities = self._timetable.programme.activities
        for parts in self._timetable.series:
            stops = [np.concatenate([self._stops_of.get(position, NO_STOPS) for position in part]) for part in parts]
            done = [not self._done.isdisjoint(part) for part in parts]
            whole = any(activities[position].all_parts for part in parts for position in part)
            for number, part in enumerate(parts):
                if len(part) > 1:
                    yield from self._one_of(stops[number], done[number])
                if number and not done[number - 1]:
                    yield from self._one_after_another(stops[number - 1], stops[number], whole)

    def _one_after_another(self, earlier: Ints, later: Ints, whole: bool) -> Iterator[Quota]:
        """Whoever wants a later part more than the one before is taken to know why."""
        keenness = max(self._wanted[earlier].tolist(), default=0)
        bound = later[self._wanted[later] <= keenness]
        exact = whole and len(bound) == len(later) and bool(len(later) or not keenness)
        if len(bound) or (exact and len(earlier)):
            amounts = np.array([1] * len(bound) + [-1] * len(earlier))
            yield Quota(np.concatenate([bound, earlier]), amounts, 0, exact)

    def _money(self) -> Iterator[Quota]:
        if self._wishes.max_total is None:
            return
        left = round(CENTS * (self._wishes.max_total - sum(visit.price or 0 for visit in self._past)))
        prices = np.rint(CENTS * self._timetable.price[self._stops.row[self._open]]).astype(np.int64)
        yield Quota(self._open[prices > 0], prices[prices > 0], max(left, 0))


def _by_label(stops: Ints, labels: Ints) -> Iterator[tuple[int, Ints]]:
    """Each label but NONE, with its stops."""
    order = np.flatnonzero(labels != NONE)
    if not len(order):
        return
    order = order[np.argsort(labels[order], kind="stable")]
    distinct, firsts = np.unique(labels[order], return_index=True)
    in_order = stops[order]
    for label, (first, last) in zip(distinct.tolist(), pairwise([*firsts.tolist(), len(order)]), strict=True):
        yield label, in_order[first:last]
