"""One attendee's problem: the open options, narrowed by their picks and by how far they have got."""

from dataclasses import replace

import numpy as np

from daywise.planning.candidates import Barred, Options, Stops
from daywise.planning.progress import Progress
from daywise.programme import Attendee, ConflictError, Level, Showing, Situation, Visit
from daywise.solver.problem import Floats, Ints, Problem
from daywise.solver.side_constraints import Routine, order_breaks

LIKE, MUST = 1, 2


class Draft:
    """Stops are the options, then the previous plan's drop-ins at their times, then the duties.

    Attributes:
        activity: By stop, the activity's position; -1 for a duty.
        group: By stop; an activity is one group, or one for each day if it is wanted daily.
        wanted: By stop, 0, LIKE or MUST.
        open: By stop, whether it can still be made.
        kept: By stop, 2 if it is the previous plan's visit, 1 if it is that showing at another time.
    """

    def __init__(self, options: Options, attendee: Attendee, situation: Situation) -> None:
        self.options, self.attendee, self.situation = options, attendee, situation
        self.timetable = timetable = options.timetable
        index = timetable.programme.index
        self.levels = {index[id]: level for id, level in attendee.levels.items() if id in index}
        previous = self._previous()
        self.progress = progress = Progress(options, situation, [visit for _, visit in previous])
        ahead = {row: visit for row, visit in previous if not any(visit is other for other in progress.past)}

        stops, extra = options.stops, []
        for row, visit in ahead.items():
            for stop in np.flatnonzero(stops.row == row) if timetable.drop_in[row] else ():
                if stops.earliest[stop] <= (start := timetable.seconds(visit.start)) <= stops.latest[stop]:
                    extra.append((row, stops.place[stop], start, start, *(column[stop] for column in stops[4:])))
        duties = [(-1, d.place, d.start, d.start, d.end - d.start, d.day, 0, 0, 0) for d in progress.duties]
        if extra or duties:
            stops = Stops(*np.ascontiguousarray(np.hstack([stops, np.array(extra + duties).T])))
        self.stops = stops = stops._replace(earliest=np.maximum(stops.earliest, progress.reach[stops.place]))
        self.duty = stops.row < 0
        self.activity = np.where(self.duty, -1, timetable.activity[stops.row])
        self.open = (stops.earliest <= stops.latest) & ~self.showing_in(situation.full)
        self.kept = np.zeros(len(stops.row), np.int64)
        if ahead:
            self.kept += np.isin(stops.row, list(ahead)) * (1 + (stops.earliest >= stops.latest))
        self.group, self.wanted = self._apply_picks({timetable.activity[row] for row in ahead})

    def _previous(self) -> list[tuple[int, Visit]]:
        """The previous plan's visits that still exist and are not turned down, each with its timetable row."""
        timetable, found = self.timetable, []
        for visit in sorted(self.situation.previous, key=lambda visit: visit.start):
            position = timetable.programme.index.get(visit.activity.id, -1)
            for row in timetable.rows.get(position, ()) if self.levels.get(position) != Level.SKIP else ():
                showing, since, until = timetable.showings[row], visit.start, visit.end
                same = showing.room == visit.room and showing.duration == visit.showing.duration
                if (
                    same
                    and showing.opens <= since
                    and until <= showing.closes
                    and timetable.days[timetable.day[row]] == visit.day
                ):
                    activity = timetable.programme.activities[position]
                    if activity is not visit.activity:
                        visit = replace(visit, activity=activity, showing=showing)
                    found.append((row, visit))
                    break
        return found

    def _apply_picks(self, planned: set[int]) -> tuple[Ints, Ints]:
        timetable, stops = self.timetable, self.stops
        index, count = timetable.programme.index, len(timetable.programme.activities)
        group, daily, named = self.activity.copy(), set[int](), dict[int, list[int]]()
        for pick in self.attendee.picks:
            if (pick.daily or pick.start) and pick.activity in index:
                position = index[pick.activity]
                if pick.daily and position not in daily:
                    mine = self.activity == position
                    group[mine] = count + len(daily) * len(timetable.days) + stops.day[mine]
                    daily.add(position)
                if pick.start and not pick.daily:
                    named.setdefault(position, []).extend(timetable.rows_at(position, pick.start))
        self.daily, self.named = daily, named
        self.groups = count + len(daily) * len(timetable.days) + len(self.progress.duties)
        group[self.duty] = np.arange(self.groups - len(self.progress.duties), self.groups)

        wanted, closed = np.zeros(count + 1, np.int64), np.zeros(count + 1, bool)  # the last is the duties'
        for position, level in self.levels.items():
            over = level == Level.ATTENDED and position not in daily
            closed[position] = level == Level.SKIP or (over and position not in planned)
            wanted[position] = 0 if closed[position] else MUST if level == Level.MUST else LIKE
            if over and position in planned:
                self.open &= (self.activity != position) | (self.kept > 0)
        for visit in self.progress.past:
            position = index[visit.activity.id]
            if position in daily:
                self.open &= (self.activity != position) | (stops.day != timetable.days.index(visit.day))
            else:
                closed[position] = True
        for position, rows in named.items():
            if position not in daily:
                self.open &= (self.activity != position) | np.isin(stops.row, rows)
        self.open &= ~closed[self.activity]
        return group, wanted[self.activity]

    def showing_in(self, showings: frozenset[Showing]) -> np.ndarray:
        """By stop, whether it is one of these."""
        if not showings:
            return np.zeros(len(self.duty), bool)
        return np.isin(self.stops.row, [row for s in showings for row in self.timetable.rows_of.get(s, ())])

    def rows(self, position: int) -> list[int]:
        """The timetable's rows that a pick of this activity could mean, on the days being planned."""
        rows = (
            self.timetable.rows[position]
            if position in self.daily
            else self.named.get(position, self.timetable.rows[position])
        )
        return [row for row in rows if self.options.barred[row] != Barred.DAY]

    def routine(self, without: frozenset[int] = frozenset()) -> Routine:
        """The breaks and budgets, less the pauses with these numbers."""
        progress = self.progress
        windows = tuple(pause.window for k, pause in enumerate(progress.pauses) if k not in without)
        if (breaks := order_breaks(windows, progress.begin)) is None:
            raise ConflictError("the breaks do not all fit")
        stops, options = self.stops, self.options
        return Routine(
            breaks, stops.day, stops.busy, progress.budget, progress.day, options.grain, options.walks.farthest
        )

    def problem(self, value: Floats, required: Ints, travel_cost: float = 0.0) -> Problem:
        """`required` holds stops; their groups are required."""
        stops, must = self.stops, np.zeros(self.groups, bool)
        must[self.group[required]] = True
        latest = np.where(self.open, stops.latest, stops.earliest - 1)
        nowhere, progress = self.timetable.nowhere, self.progress
        end = max(int((stops.latest + stops.duration).max(initial=0)), progress.begin, int(self.options.spans.max()))
        return Problem(
            np.where(self.open, value, 0.0), stops.place, stops.earliest, latest, stops.duration, self.group, must,
            self.options.walks.seconds, progress.origin, nowhere, progress.begin, end + 86_400, float(travel_cost),
        )  # fmt: skip
