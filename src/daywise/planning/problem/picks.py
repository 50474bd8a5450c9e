"""An attendee's picks in the timetable's terms, and which stops they ask for or rule out."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daywise.planning.problem.candidates import NO_ROW, Stops
from daywise.planning.problem.timetable import NONE, Timetable
from daywise.programme import Attendee, Level, Visit
from daywise.solver import Ints

Mask = NDArray[np.bool_]

# How much a stop is wanted. Zero is a mere suggestion.
LIKE = 1
MUST = 2


class Picks:
    """What was said of each activity, and of which of its showings. What is not in the programme is left out.

    Attributes:
        levels: By position, the level that counts. To want one part of a series that is taken whole is to want all.
        daily: By position, in the order of picking, the days on which a daily pick is wanted.
        named: By position, the only rows that will do, where a pick names a showing. There are none if it is gone.
        completing: By position of a part that is wanted only for its series' sake, the part that was picked.
    """

    def __init__(self, timetable: Timetable, attendee: Attendee) -> None:
        self._timetable = timetable
        index = timetable.programme.index
        known = [(index[pick.activity], pick) for pick in attendee.picks if pick.activity in index]
        self.levels = {position: pick.level for position, pick in known}
        self.daily = {
            position: [number for number, day in enumerate(timetable.days) if day not in pick.except_days]
            for position, pick in known
            if pick.daily
        }
        self.named: dict[int, list[int]] = {}
        for position, pick in known:
            if pick.names_showing and position not in self.daily:
                self.named.setdefault(position, []).extend(timetable.picked_rows(pick))
        self.completing: dict[int, int] = {}
        self._complete_series()

    def names_lost_showing(self, position: int) -> bool:
        return self.named.get(position) == []

    def cohorts(self, previous: Sequence[Visit]) -> Sequence[str]:
        """Those that the attendee may be in: by their must-gos, or else by their other picks or their plan so far."""
        programme = self._timetable.programme
        picked = [(programme.activities[position].cohort, level) for position, level in self.levels.items()]
        for evidence in (
            [cohort for cohort, level in picked if level == Level.MUST],
            [cohort for cohort, level in picked if level != Level.SKIP],
            [visit.activity.cohort for visit in previous],
        ):
            if counts := Counter(filter(None, evidence)):
                return [cohort for cohort, count in counts.items() if count == max(counts.values())]
        return programme.cohorts

    def apply(self, past: Sequence[Visit], stops: Stops, activity: Ints, kept: Ints) -> tuple[Ints, Mask]:
        """By stop, how much it is wanted, and whether the picks and the past allow it."""
        timetable = self._timetable
        count = len(timetable.programme.activities) + 1  # NO_ROW indexes the extra one
        wanted = np.zeros(count, np.int64)
        closed = np.zeros(count, bool)
        allowed = np.ones(len(activity), bool)
        planned = set(activity[kept > 0].tolist())
        for position, level in self.levels.items():
            done = level == Level.ATTENDED and position not in self.daily
            if level == Level.SKIP or (done and position not in planned):
                closed[position] = True
                continue
            wanted[position] = MUST if level == Level.MUST else LIKE
            if done:  # they have ticked off a visit that is still ahead, and no other showing is to take its place
                allowed &= (activity != position) | (kept > 0)
        for visit in past:
            position = timetable.programme.index[visit.activity.id]
            if position in self.daily:
                allowed &= (activity != position) | (stops.day != timetable.days.index(visit.day))
            else:
                closed[position] = True
        for position, rows in self.named.items():
            allowed &= (activity != position) | np.isin(stops.row, rows)
        for position, days in self.daily.items():
            allowed &= (activity != position) | np.isin(stops.day, days)
        if not timetable.available.all():
            admitted = timetable.available.copy()
            admitted[self._ticketed_rows()] = True
            allowed &= admitted[stops.row] | (stops.row == NO_ROW) | ((kept > 0) & (wanted[activity] > 0))
        return wanted[activity], allowed & ~closed[activity]

    def stand_ins(self, position: int, day: int, stops: Stops, activity: Ints) -> Mask:
        """By stop, whether it is an alternative to a daily pick on that day, and is not picked itself."""
        sets = np.append(self._timetable.daily_set, NONE)
        same_set = (sets[activity] == sets[position]) & (sets[position] != NONE)
        return same_set & (stops.day == day) & ~np.isin(activity, list(self.levels))

    def _ticketed_rows(self) -> list[int]:
        """To pick what cannot be had is to say that one holds a ticket, unless another of its showings can be had."""
        timetable = self._timetable
        rows = [row for named in self.named.values() for row in named]
        for position in self.levels:
            if not timetable.available[timetable.rows[position]].any():
                rows += timetable.rows[position]
        return rows

    def _complete_series(self) -> None:
        timetable = self._timetable
        activities = timetable.programme.activities
        if not any(activities[position].all_parts for position in self.levels):
            return
        for parts in timetable.series:
            picked = [
                position
                for part in parts
                for position in part
                if activities[position].all_parts and self.levels.get(position, Level.SKIP) != Level.SKIP
            ]
            is_must = any(self.levels[position] == Level.MUST for position in picked)
            for part in parts:
                if picked and self.levels.keys().isdisjoint(part):
                    # Of several ways to do a part, no one is a must.
                    self.levels.update(dict.fromkeys(part, Level.MUST if is_must and len(part) == 1 else Level.LIKE))
                    self.completing.update(dict.fromkeys(part, picked[0]))
