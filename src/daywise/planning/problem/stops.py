"""One attendee's stops: those that their previous plan and their appointments add, and which stops are of one group."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from daywise.planning.problem.candidates import NO_ROW, Candidates, MandatoryStop, Stops
from daywise.planning.problem.picks import LIKE, Mask, Picks
from daywise.planning.problem.progress import Progress
from daywise.planning.problem.timetable import NONE, Timetable
from daywise.programme import Level, Showing, State, Visit
from daywise.solver import (
    Ints,
)


def standing_visits(timetable: Timetable, picks: Picks, previous: Sequence[Visit]) -> list[tuple[int, Visit]]:
    """The previous visits that still exist and are not turned down, in time order, each after its timetable row."""
    standing = []
    for visit in sorted(previous, key=lambda visit: visit.start):
        row = timetable.row_for(visit)
        if row is None:
            continue
        position = int(timetable.activity[row])
        if picks.levels.get(position) == Level.SKIP:
            continue
        activity = timetable.programme.activities[position]
        if activity is not visit.activity:  # it is from another version of the programme
            visit = replace(visit, activity=activity, showing=timetable.showings[row])
        standing.append((row, visit))
    return standing


def all_stops(candidates: Candidates, progress: Progress, ahead: Mapping[int, Visit]) -> Stops:
    timetable = candidates.timetable
    stops = candidates.stops
    extra = []
    for row, visit in ahead.items():
        if timetable.drop_in[row]:
            start = timetable.seconds(visit.start)
            pinned = stops.take(
                np.flatnonzero((stops.row == row) & (stops.earliest <= start) & (start <= stops.latest))
            )
            starts = np.full(len(pinned.row), start)
            extra.append(pinned._replace(earliest=starts, latest=starts))
    if progress.mandatory_stops:
        extra.append(_as_stops(progress.mandatory_stops))
    if extra:
        stops = Stops.joined([stops, *extra])
    return stops._replace(earliest=np.maximum(stops.earliest, progress.reach[stops.place]))


def _as_stops(mandatory: Sequence[MandatoryStop]) -> Stops:
    starts = np.array([stop.start for stop in mandatory])
    zeros = np.zeros(len(mandatory), np.int64)
    return Stops(
        row=np.full(len(mandatory), NO_ROW),
        place=np.array([stop.place for stop in mandatory]),
        earliest=starts,
        latest=starts,
        duration=np.array([stop.end - stop.start for stop in mandatory]),
        day=np.array([stop.day for stop in mandatory]),
        busy=zeros,
        late=zeros,
        early=zeros,
    )


def stop_groups(timetable: Timetable, picks: Picks, stops: Stops, activity: Ints) -> tuple[Ints, int]:
    """Each stop's group, and their number: the activities, then each daily pick's days, then the mandatory stops."""
    group = activity.copy()
    count = len(timetable.programme.activities)
    for position in picks.daily:
        own = activity == position
        group[own] = count + stops.day[own]
        count += len(timetable.days)
    mandatory = (activity == NO_ROW).nonzero()[0]
    group[mandatory] = count + np.arange(len(mandatory))
    return group, count + len(mandatory)


def add_stand_ins(
    timetable: Timetable, picks: Picks, stops: Stops, activity: Ints, is_open: Mask, group: Ints, wanted: Ints
) -> None:
    """On a day that lacks a daily pick, its alternatives take its place: they are wanted, as that day's group."""
    for number, (position, days) in enumerate(picks.daily.items()):
        if picks.levels[position] == Level.SKIP or timetable.daily_set[position] == NONE:
            continue
        for day in set(days).difference(stops.day[is_open & (activity == position)].tolist()):
            stand_ins = _without_formalities(
                timetable, stops, picks.stand_ins(position, day, stops, activity) & is_open
            )
            group[stand_ins] = len(timetable.programme.activities) + number * len(timetable.days) + day
            wanted[stand_ins] = LIKE


def _without_formalities(timetable: Timetable, stops: Stops, choices: Mask) -> Mask:
    """Those of these stops that are free and need no booking, if any are; else all of them."""
    easy = choices.copy()
    rows = stops.row[choices].tolist()
    easy[choices] = [timetable.showings[row].state is State.OPEN and not timetable.price[row] for row in rows]
    return easy if easy.any() else choices


def at_showings(timetable: Timetable, stops: Stops, showings: Collection[Showing]) -> Mask:
    """By stop, whether it is at one of these showings."""
    if not showings:
        return np.zeros(len(stops.row), bool)
    return at_rows(timetable, stops, [row for showing in showings for row in timetable.rows_of.get(showing, ())])


def at_rows(timetable: Timetable, stops: Stops, rows: list[int]) -> Mask:
    marked = np.zeros(len(timetable.showings) + 1, bool)  # NO_ROW indexes the extra one
    marked[rows] = True
    return marked[stops.row]
