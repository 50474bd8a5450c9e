"""One attendee's problem: the candidates, narrowed by their picks and by how far they have got."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from daywise.planning import messages
from daywise.planning.problem.candidates import NO_ROW, Barred, Candidates, MandatoryStop, RequiredBreak, Stops
from daywise.planning.problem.picks import MUST, Mask, Picks
from daywise.planning.problem.progress import Progress
from daywise.planning.problem.relations import Relations
from daywise.planning.problem.stops import add_stand_ins, all_stops, at_rows, at_showings, standing_visits, stop_groups
from daywise.planning.problem.timetable import NONE, Timetable
from daywise.planning.problem.travel import Travel, shortlist
from daywise.programme import Attendee, ConflictError, DaywiseError, Situation
from daywise.solver import (
    Breaks,
    Floats,
    Ints,
    Problem,
    Quota,
    Quotas,
    SideConstraints,
    TooManyBreaksError,
    order_breaks,
    time_route,
)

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
        sitting: By stop, a number that those share which one visit takes in together, or NONE. They are one group.
        quotas: What keeps alternatives, series and the money budget.
        cohort: The one that the attendee is taken to be in, or "" to leave all open.
        travel: The walks among the places of the open stops.
        place: By stop, its row in `travel`.
        end: A deadline for the route that nothing can miss.
        passed_over: By stop, whether it is closed only because its place is not on the shortlist.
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
    sitting: Ints
    quotas: Sequence[Quota]
    cohort: str
    travel: Travel
    place: Ints
    end: int
    passed_over: Mask

    @staticmethod
    def of(
        candidates: Candidates,
        attendee: Attendee = Attendee(),
        situation: Situation = Situation(),
        cohort: str = "",
        scores: Floats | None = None,
    ) -> "ProblemBuilder":
        """In a very large venue the `scores`, by position, decide which places are open to suggestions."""
        timetable = candidates.timetable
        picks = Picks(timetable, attendee)
        previous = standing_visits(timetable, picks, situation.previous)
        progress = Progress.of(candidates, situation, [visit for _, visit in previous])
        past = set(map(id, progress.past))
        ahead = {row: visit for row, visit in previous if id(visit) not in past}

        stops = all_stops(candidates, progress, ahead)
        mandatory = stops.row == NO_ROW
        activity = np.where(mandatory, NO_ROW, timetable.activity[stops.row])
        group, group_count = stop_groups(timetable, picks, stops, activity)
        kept = np.zeros(len(activity), np.int64)
        if ahead:
            planned = at_rows(timetable, stops, list(ahead)).nonzero()[0]
            kept[planned] = np.where(stops.earliest[planned] < stops.latest[planned], SAME_SHOWING, SAME_TIME)

        wanted, allowed = picks.apply(progress.past, stops, activity, kept)
        if cohort:
            allowed &= np.isin(timetable.cohort, ("", cohort))[activity] | mandatory | (wanted == MUST)
        is_open = allowed & (stops.earliest <= stops.latest) & ~at_showings(timetable, stops, situation.full)
        add_stand_ins(timetable, picks, stops, activity, is_open, group, wanted)
        travel = timetable.travel(candidates.wishes.pace)
        passed_over = np.zeros_like(is_open)
        if travel is None:
            places = np.append(stops.place[(wanted > 0) | (kept > 0) | mandatory], progress.origin)
            merit = np.zeros(len(activity)) if scores is None else scores[activity]
            places = np.append(places, shortlist(stops.place, stops.earliest, merit, is_open))
            travel = Travel.among(candidates.walks, places)
            passed_over = is_open & ~np.isin(stops.place, places) & (stops.place != timetable.nowhere)
            is_open &= ~passed_over
        relations = Relations(candidates, picks, progress.past, stops, group, wanted, is_open)
        quotas = relations.quotas()
        sitting, group = relations.sittings(quotas)
        last_end = int((stops.latest + stops.duration).max(initial=0))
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
            sitting=sitting,
            quotas=quotas,
            cohort=cohort,
            travel=travel,
            place=travel.row[stops.place],
            end=max(last_end, progress.begin, int(candidates.day_end.max())) + END_SLACK,
            passed_over=passed_over,
        )

    @property
    def timetable(self) -> Timetable:
        return self.candidates.timetable

    def crowded(self) -> Mask:
        """By stop, whether to steer away from it. Must-gos never move."""
        return at_showings(self.timetable, self.stops, self.situation.crowded) & (self.wanted < MUST)

    def in_groups_of(self, stops: Ints) -> Mask:
        """By stop, whether its group is that of one of these."""
        return self._groups_of(stops)[self.group]

    def mandatory_stop(self, stop: int) -> MandatoryStop:
        first = len(self.mandatory) - len(self.progress.mandatory_stops)
        return self.progress.mandatory_stops[stop - first]

    def rows(self, position: int) -> list[int]:
        """The timetable's rows that a pick of this activity could mean, on the days being planned."""
        rows = self.picks.named.get(position, self.timetable.rows[position])
        days = self.picks.daily.get(position, self.candidates.days)
        return [row for row in rows if self.candidates.barred[row] != Barred.DAY and self.timetable.day[row] in days]

    def possible(self) -> Mask:
        """By position, whether the activity can still be had, or has been."""
        programme = self.timetable.programme
        possible = np.zeros(len(programme.activities), bool)
        possible[self.activity[self.open & ~self.mandatory]] = True
        possible[[programme.index[visit.activity.id] for visit in self.progress.past]] = True
        return possible

    def pooled(self, value: Floats) -> Floats:
        """The value by stop, where each talk of a sitting is worth the sum of those that are worth something."""
        if not self.timetable.has_sittings:
            return value
        shared = np.flatnonzero((self.sitting != NONE) & self.open)
        sums = np.bincount(self.sitting[shared], value[shared].clip(0))[self.sitting[shared]]
        pooled = value.copy()
        pooled[shared] = np.where(sums > 0, sums, value[shared])
        return pooled

    def breaks(self) -> Breaks:
        """Raises ConflictError if they do not fit even an empty plan."""
        return _ordered(self.progress.breaks, self.progress.begin)

    def is_on_time(self, route: Ints, breaks: Sequence[RequiredBreak] | None = None) -> bool:
        """Whether the route keeps its windows, and has time for these breaks in place of its own."""
        try:
            orders = _ordered(self.progress.breaks if breaks is None else breaks, self.progress.begin)
        except DaywiseError:  # they conflict, or are too many
            return False
        return time_route(self._scoreless, orders, route).feasible

    def side_constraints(self) -> SideConstraints:
        """The breaks, budgets and quotas. Raises ConflictError as `breaks` does."""
        progress = self.progress
        return SideConstraints(
            breaks=self.breaks(),
            day=self.stops.day,
            busy=self.stops.busy,
            budget=progress.budget,
            first_day=progress.day,
            grain=self.candidates.grain,
            farthest=self.travel.farthest,
            quotas=Quotas.of(self.quotas, len(self.open)),
        )

    def problem(self, value: Floats, required: Ints, travel_cost: float = 0.0) -> Problem:
        """With this value by stop. A route must make each `required` stop, or another of its group."""
        return self._scoreless._replace(
            score=np.where(self.open, self.pooled(value), 0.0),
            required=self._groups_of(required),
            travel_cost=float(travel_cost),
        )

    @cached_property
    def _scoreless(self) -> Problem:
        stops = self.stops
        return Problem(
            score=np.zeros(len(self.open)),
            place=self.place,
            earliest=stops.earliest,
            latest=np.where(self.open, stops.latest, stops.earliest - 1),
            duration=stops.duration,
            group=self.group,
            required=np.zeros(self.group_count, bool),
            travel=self.travel.seconds,
            origin=int(self.travel.row[self.progress.origin]),
            destination=int(self.travel.row[self.timetable.nowhere]),
            begin=self.progress.begin,
            end=self.end,
            travel_cost=0.0,
        )

    def _groups_of(self, stops: Ints) -> Mask:
        marked = np.zeros(self.group_count, bool)
        marked[self.group[stops]] = True
        return marked


def _ordered(breaks: Sequence[RequiredBreak], begin: int) -> Breaks:
    try:
        orders = order_breaks(tuple([required.window for required in breaks]), begin)
    except TooManyBreaksError:
        raise DaywiseError(messages.TooManyBreaks()) from None
    if orders is None:
        raise ConflictError(messages.BreaksDoNotFit())
    return orders
