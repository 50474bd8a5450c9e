"""One attendee's problem: the candidates, narrowed by their picks and by how far they have got."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from daywise.planning import messages
from daywise.planning.problem.candidates import NO_ROW, Barred, Candidates, MandatoryStop, Stops
from daywise.planning.problem.picks import Picks
from daywise.planning.problem.progress import Progress
from daywise.planning.problem.timetable import Timetable
from daywise.programme import Attendee, ConflictError, DaywiseError, Level, Showing, Situation, Visit
from daywise.solver import Floats, Ints, Problem, SideConstraints, TooManyBreaksError, order_breaks

Mask = NDArray[np.bool_]

# How much a stop is wanted. Zero is a mere suggestion.
LIKE = 1
MUST = 2

# How much of a previous visit a stop keeps. Zero is nothing.
SAME_SHOWING = 1
SAME_TIME = 2

END_SLACK = 86_400  # a route has no deadline of its own, so it gets one that no last walk or break can miss


@dataclass(frozen=True)
class ProblemBuilder:
    """Builds the solver's problems for one attendee, whatever their stops are worth. It is never altered.

    The stops are the candidates, then the previous plan's drop-ins at their planned times, then the mandatory stops.

    Attributes:
        activity: By stop, the activity's position, or NO_ROW.
        group: By stop; at most one stop of a group is made. An activity is one group, or one a day if wanted daily.
        mandatory: By stop, whether it is a mandatory stop.
        open: By stop, whether it can still be made.
        wanted: By stop, 0, LIKE or MUST.
        kept: By stop, 0, SAME_SHOWING or SAME_TIME.
    """

    candidates: Candidates
    situation: Situation
    picks: Picks
    progress: Progress
    stops: Stops
    activity: Ints
    group: Ints
    group_count: int
    mandatory: Mask
    open: Mask
    wanted: Ints
    kept: Ints

    @staticmethod
    def of(
        candidates: Candidates, attendee: Attendee = Attendee(), situation: Situation = Situation()
    ) -> "ProblemBuilder":
        timetable = candidates.timetable
        picks = Picks(timetable, attendee)
        previous = _standing_visits(timetable, picks, situation.previous)
        progress = Progress.of(candidates, situation, [visit for _, visit in previous])
        ahead = {row: visit for row, visit in previous if not any(visit is past for past in progress.past)}

        stops = _all_stops(candidates, progress, ahead)
        mandatory = stops.row == NO_ROW
        activity = np.where(mandatory, NO_ROW, timetable.activity[stops.row])
        group, group_count = _groups(timetable, picks, stops, activity)
        kept = np.zeros(len(activity), np.int64)
        if ahead:
            kept += np.isin(stops.row, list(ahead)) * np.where(stops.earliest < stops.latest, SAME_SHOWING, SAME_TIME)

        planned = {int(timetable.activity[row]) for row in ahead}
        wanted, allowed = _apply_picks(timetable, picks, progress.past, planned, stops, activity, kept)
        is_open = allowed & (stops.earliest <= stops.latest) & ~_among(timetable, stops, situation.full)
        return ProblemBuilder(
            candidates=candidates,
            situation=situation,
            picks=picks,
            progress=progress,
            stops=stops,
            activity=activity,
            group=group,
            group_count=group_count,
            mandatory=mandatory,
            open=is_open,
            wanted=wanted,
            kept=kept,
        )

    @property
    def timetable(self) -> Timetable:
        return self.candidates.timetable

    def crowded(self) -> Mask:
        """By stop, whether to steer away from it. Must-gos never move."""
        return _among(self.timetable, self.stops, self.situation.crowded) & (self.wanted < MUST)

    def mandatory_stop(self, stop: int) -> MandatoryStop:
        first = len(self.mandatory) - len(self.progress.mandatory_stops)
        return self.progress.mandatory_stops[stop - first]

    def rows(self, position: int) -> list[int]:
        """The timetable's rows that a pick of this activity could mean, on the days being planned."""
        rows = self.picks.named.get(position, self.timetable.rows[position])
        return [row for row in rows if self.candidates.barred[row] != Barred.DAY]

    def side_constraints(self) -> SideConstraints:
        """The breaks and budgets. Raises ConflictError if the breaks do not fit even an empty plan."""
        progress = self.progress
        try:
            breaks = order_breaks(tuple(required.window for required in progress.breaks), progress.begin)
        except TooManyBreaksError:
            raise DaywiseError(messages.TooManyBreaks()) from None
        if breaks is None:
            raise ConflictError(messages.BreaksDoNotFit())
        return SideConstraints(
            breaks=breaks,
            day=self.stops.day,
            busy=self.stops.busy,
            budget=progress.budget,
            first_day=progress.day,
            grain=self.candidates.grain,
            farthest=self.candidates.walks.farthest,
        )

    def problem(self, value: Floats, required: Ints, travel_cost: float = 0.0) -> Problem:
        """With this value by stop. A route must make each `required` stop, or another of its group."""
        stops = self.stops
        required_groups = np.zeros(self.group_count, bool)
        required_groups[self.group[required]] = True
        last_end = int((stops.latest + stops.duration).max(initial=0))
        return Problem(
            score=np.where(self.open, value, 0.0),
            place=stops.place,
            earliest=stops.earliest,
            latest=np.where(self.open, stops.latest, stops.earliest - 1),
            duration=stops.duration,
            group=self.group,
            required=required_groups,
            travel=self.candidates.walks.seconds,
            origin=self.progress.origin,
            destination=self.timetable.nowhere,
            begin=self.progress.begin,
            end=max(last_end, self.progress.begin, int(self.candidates.day_end.max())) + END_SLACK,
            travel_cost=float(travel_cost),
        )


def _standing_visits(timetable: Timetable, picks: Picks, previous: Sequence[Visit]) -> list[tuple[int, Visit]]:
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


def _all_stops(candidates: Candidates, progress: Progress, ahead: Mapping[int, Visit]) -> Stops:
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


def _groups(timetable: Timetable, picks: Picks, stops: Stops, activity: Ints) -> tuple[Ints, int]:
    """Each stop's group, and their number: the activities, then each daily pick's days, then the mandatory stops."""
    group = activity.copy()
    count = len(timetable.programme.activities)
    for position in picks.daily:
        own = activity == position
        group[own] = count + stops.day[own]
        count += len(timetable.days)
    mandatory = np.flatnonzero(activity == NO_ROW)
    group[mandatory] = count + np.arange(len(mandatory))
    return group, count + len(mandatory)


def _apply_picks(
    timetable: Timetable,
    picks: Picks,
    past: Sequence[Visit],
    planned: Collection[int],
    stops: Stops,
    activity: Ints,
    kept: Ints,
) -> tuple[Ints, Mask]:
    """By stop, how much it is wanted, and whether the picks and the past allow it. `planned` positions are ahead."""
    count = len(timetable.programme.activities) + 1  # NO_ROW indexes the extra one
    wanted = np.zeros(count, np.int64)
    closed = np.zeros(count, bool)
    allowed = np.ones(len(activity), bool)
    for position, level in picks.levels.items():
        done = level == Level.ATTENDED and position not in picks.daily
        if level == Level.SKIP or (done and position not in planned):
            closed[position] = True
            continue
        wanted[position] = MUST if level == Level.MUST else LIKE
        if done:  # they have ticked off a visit that is still ahead, and no other showing is to take its place
            allowed &= (activity != position) | (kept > 0)
    for visit in past:
        position = timetable.programme.index[visit.activity.id]
        if position in picks.daily:
            allowed &= (activity != position) | (stops.day != timetable.days.index(visit.day))
        else:
            closed[position] = True
    for position, rows in picks.named.items():
        allowed &= (activity != position) | np.isin(stops.row, rows)
    return wanted[activity], allowed & ~closed[activity]


def _among(timetable: Timetable, stops: Stops, showings: Collection[Showing]) -> Mask:
    """By stop, whether it is at one of these showings."""
    if not showings:
        return np.zeros(len(stops.row), bool)
    return np.isin(stops.row, [row for showing in showings for row in timetable.rows_of.get(showing, ())])
