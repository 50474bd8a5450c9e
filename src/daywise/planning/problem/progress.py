"""How far the attendee has got: the visits that are behind them, where they stand, and what is still ahead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, permutations
from typing import NamedTuple

import numpy as np

from daywise.planning.problem.candidates import Candidates, MandatoryStop, RequiredBreak
from daywise.programme import Situation, Visit
from daywise.solver import NEVER, BreakWindow, Ints

BEFORE_ALL = -3 * 86_400  # early enough for an appointment on the eve of the event
MAX_BREAK_ORDERS = 120  # the first order, by deadline, is right unless windows overlap


class PlacedBreak(NamedTuple):
    required: RequiredBreak
    start: int

    @property
    def end(self) -> int:
        return self.start + self.required.window.length


class _Stay(NamedTuple):
    start: int
    end: int
    place: int


@dataclass
class _Gap:
    """The time between two stays, of which `spare` is not needed for the walk."""

    start: int
    end: int
    spare: int


@dataclass(frozen=True)
class Progress:
    """Where the route that is still to be planned sets out from.

    Attributes:
        origin, begin, day: Where the attendee is, since when they have been free, and on which day.
        reach: By place, the earliest time at which something new can start there.
        budget: By day, the seconds that are left for visits and walks.
        mandatory_stops, breaks: Those still ahead.
        past: The visits that stay as they are.
        past_breaks: The breaks that fell between them.
    """

    origin: int
    begin: int
    day: int
    reach: Ints
    budget: Ints
    mandatory_stops: Sequence[MandatoryStop]
    breaks: Sequence[RequiredBreak]
    past: Sequence[Visit] = ()
    past_breaks: Sequence[PlacedBreak] = ()

    @staticmethod
    def of(candidates: Candidates, situation: Situation, previous: Sequence[Visit]) -> "Progress":
        """From the previous visits that still stand, in time order. Without `situation.now`, all is still ahead."""
        timetable = candidates.timetable
        walks = candidates.walks.seconds
        if situation.now is None:
            return Progress(
                origin=timetable.nowhere,
                begin=BEFORE_ALL,
                day=0,
                reach=np.full(len(walks), BEFORE_ALL),
                budget=_budget_left(candidates, ()),
                mandatory_stops=candidates.mandatory_stops,
                breaks=candidates.breaks,
            )

        now = timetable.seconds(situation.now)
        today = timetable.day_at(now)
        here = candidates.place(situation.room)
        unlocated = here == timetable.nowhere

        past = []
        for visit in previous:
            present = visit.showing not in situation.full and (unlocated or here == candidates.place(visit.room))
            if visit.end <= situation.now or (visit.start < situation.now and present):
                past.append(visit)
        made = [stop for stop in candidates.mandatory_stops if stop.start < now and (stop.end <= now or unlocated)]
        stays = _stays(candidates, past, made)

        free = stays[-1].end
        last_place = stays[-1].place if timetable.day_at(free) == today else timetable.nowhere
        origin = here if situation.room else last_place
        begin = max(free, min(now, free + int(walks[last_place, origin])))
        reach = max(now, begin) + walks[origin].astype(np.int64)

        due = [required for required in candidates.breaks if required.window.earliest < begin]
        taken = _breaks_taken(due, _gaps(candidates, stays))
        not_taken = list(candidates.breaks)
        for placed in taken:
            not_taken.remove(placed.required)
        return Progress(
            origin=origin,
            begin=begin,
            day=today,
            reach=reach,
            budget=_budget_left(candidates, past),
            mandatory_stops=list(_reachable([stop for stop in candidates.mandatory_stops if stop not in made], reach)),
            breaks=list(_still_possible(not_taken, begin, now)),
            past=past,
            past_breaks=taken,
        )

    def without_todays_breaks(self) -> "Progress":
        """Appointments stay."""
        kept = [required for required in self.breaks if required.day != self.day or required.is_appointment]
        return replace(self, breaks=kept)


def _budget_left(candidates: Candidates, past: Sequence[Visit]) -> Ints:
    days = candidates.timetable.days
    minutes = candidates.wishes.budget
    budget = np.full(len(days), NEVER if minutes is None else 60 * minutes)
    for visit in {(visit.start, visit.room): visit for visit in reversed(past)}.values():  # a sitting counts once
        day = days.index(visit.day)
        budget[day] = max(budget[day] - int(visit.showing.duration.total_seconds()) - 60 * visit.walk, 0)
    return budget


def _stays(candidates: Candidates, past: Sequence[Visit], made: Sequence[MandatoryStop]) -> list[_Stay]:
    """Where the attendee has been, in time order, after a first stay that is nowhere."""
    timetable = candidates.timetable
    stays = [_Stay(stop.start, stop.end, stop.place) for stop in made]
    for visit in past:
        end = timetable.seconds(visit.end) + candidates.buffer
        stays.append(_Stay(timetable.seconds(visit.start), end, candidates.place(visit.room)))
    return [_Stay(BEFORE_ALL, BEFORE_ALL, timetable.nowhere), *sorted(stays)]


def _gaps(candidates: Candidates, stays: Sequence[_Stay]) -> list[_Gap]:
    gaps = []
    for before, after in pairwise(stays):
        walk = int(candidates.walks.seconds[before.place, after.place])
        gaps.append(_Gap(before.end, after.start, spare=after.start - before.end - walk))
    return gaps


def _reachable(stops: Sequence[MandatoryStop], reach: Ints) -> Iterator[MandatoryStop]:
    """Someone who is late for a stop gets there as soon as they can, unless it is an appointment that is over."""
    for stop in stops:
        start = max(stop.start, int(reach[stop.place]))
        if start < stop.end or stop.start == stop.end:
            yield stop._replace(start=start, end=max(start, stop.end))


def _still_possible(breaks: Sequence[RequiredBreak], begin: int, now: int) -> Iterator[RequiredBreak]:
    """A break that can no longer be had in full gets what is left of its window."""
    for required in breaks:
        if required.window.latest >= begin:
            yield required
        elif required.latest_end > max(now, begin):
            yield required._replace(window=BreakWindow(begin, begin, required.latest_end - begin))


def _breaks_taken(breaks: Sequence[RequiredBreak], gaps: Sequence[_Gap]) -> list[PlacedBreak]:
    """The breaks that the past had room for: as many appointments as possible, and then as much time."""

    def rank(placed: list[PlacedBreak]) -> tuple[int, int]:
        appointments = sum(one.required.is_appointment for one in placed)
        return appointments, sum(one.required.window.length for one in placed)

    taken = []
    for day in sorted({required.day for required in breaks}):
        by_deadline = sorted((one for one in breaks if one.day == day), key=lambda one: one.window.latest)
        orders = islice(permutations(by_deadline), MAX_BREAK_ORDERS)
        taken += max((_first_fit(order, gaps) for order in orders), key=rank)
    return taken


def _first_fit(breaks: Sequence[RequiredBreak], gaps: Sequence[_Gap]) -> list[PlacedBreak]:
    """Puts each break in turn into the first gap that still has room for it."""
    left = [_Gap(gap.start, gap.end, gap.spare) for gap in gaps]
    placed = []
    for required in breaks:
        window = required.window
        for gap in left:
            start = max(gap.start, window.earliest)
            if start <= min(window.latest, gap.end - window.length) and window.length <= gap.spare:
                placed.append(PlacedBreak(required, start))
                gap.start = start + window.length
                gap.spare -= window.length
                break
    return placed
