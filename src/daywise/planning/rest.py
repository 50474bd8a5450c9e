"""Gives the days a shape: suggestions leave a night and time to eat, as far as the attendee's own picks do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import time, timedelta
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from daywise.planning import messages
from daywise.planning.commitments import Commitments
from daywise.planning.objective import Valuation
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import FAR_OFF, RequiredBreak, Stops
from daywise.planning.problem.picks import Mask
from daywise.planning.problem.timetable import NONE
from daywise.programme import Appointment, Break, DaywiseError, Fullness, Visit
from daywise.solver import BreakWindow, Floats, Ints, Quota, time_route

MEALTIMES = (Break(time(11, 30), time(14, 30), 30, "lunch"), Break(time(17, 30), time(21), 45, "dinner"))
MIN_MEAL = 20 * 60  # a shorter break of the attendee's own is not meant for eating
MAX_MEALS = 120  # the solver's work on breaks grows with their square, and nobody attends for longer on end
# A night starts between these hours from midnight, at whichever half hour costs least, and in a tie nearest midnight.
BEDTIMES = np.arange(-2 * 3600, 4 * 3600 + 1, 1800)
BRIEF = 15 * 60  # a drop-in of up to this, such as a signing or a poster
MAX_BRIEF = 10  # of those a day, since dozens would fit
DAYTIME = (time(9), time(22))  # for a drop-in that is open for longer


class _Limits(NamedTuple):
    """By day, the time before which no suggestion starts, and that by which all have ended."""

    rise: Ints
    bed: Ints


def with_rest(committed: Commitments, valuation: Valuation) -> Commitments:
    """The same commitments, in a problem whose other stops keep to the shape of a day."""
    builder = committed.builder
    wishes = builder.candidates.wishes
    if not valuation.restful:
        return committed
    limits: list[Quota] = []
    if valuation.max_a_day is not None:
        limits += _daily_limits(builder, committed.route, builder.open, valuation.max_a_day)
    elif wishes.fullness is not Fullness.PACKED:
        is_brief = builder.timetable.drop_in[builder.stops.row] & (builder.stops.busy <= BRIEF)
        limits += _daily_limits(builder, committed.route, builder.open & is_brief & (valuation.value > 0), MAX_BRIEF)
    if limits:
        committed = _if_it_fits(committed, replace(builder, quotas=[*builder.quotas, *limits])) or committed
    if wishes.night:
        committed = _with_nights(committed, valuation.value)
    if wishes.meals:
        committed = _with_meals(committed, list(_meals(committed, valuation.value))[:MAX_MEALS])
    return committed


def _if_it_fits(committed: Commitments, builder: ProblemBuilder) -> Commitments | None:
    try:
        constraints = builder.side_constraints()
    except DaywiseError:  # the breaks conflict, or are too many
        return None
    problem = builder.problem(np.zeros(len(builder.open)), committed.route)
    fits = time_route(problem, constraints.breaks, committed.route).feasible
    return committed._replace(builder=builder, constraints=constraints) if fits else None


def _daily_limits(builder: ProblemBuilder, route: Ints, counted: Mask, most: int) -> Iterator[Quota]:
    """On the suggestions among the `counted` stops. Past and kept visits use it up, but are not taken back."""
    timetable = builder.timetable
    suggested = counted & (builder.wanted == 0) & ~builder.mandatory & ~timetable.plenary[builder.activity]
    settled = np.isin(builder.group, builder.group[route])
    past = [visit.day for visit in builder.progress.past]
    for day in builder.candidates.days:
        today = suggested & (builder.stops.day == day)
        stops = np.flatnonzero(today & ~settled)
        left = max(most - int(today[route].sum()) - past.count(timetable.days[day]), 0)
        if len(stops) > left:
            yield Quota(stops, np.ones_like(stops), left)


def _with_nights(committed: Commitments, value: Floats) -> Commitments:
    """Commitments that are drop-ins keep out of the night too, if they all can."""
    builder = committed.builder
    narrowed = _narrowed(builder, _nights(builder, committed.route, value))
    settled = np.zeros(len(builder.open), bool)
    settled[committed.route] = True
    sittings = builder.sitting[committed.route]
    settled |= np.isin(builder.sitting, sittings[sittings != NONE])

    def sparing(spared: Mask) -> ProblemBuilder:
        stops = builder.stops._replace(
            earliest=np.where(spared, builder.stops.earliest, narrowed.earliest),
            latest=np.where(spared, builder.stops.latest, narrowed.latest),
        )
        return replace(builder, stops=stops, open=builder.open & (stops.earliest <= stops.latest))

    strict = _if_it_fits(committed, sparing(settled & (narrowed.earliest > narrowed.latest)))
    return strict or committed._replace(builder=sparing(settled))


def _narrowed(builder: ProblemBuilder, limits: _Limits) -> Stops:
    """The stops with their windows cut to the waking hours. A cut end counts, since it may be given back."""
    stops = builder.stops
    length = stops.duration - builder.candidates.buffer
    earliest = np.maximum(stops.earliest, limits.rise[stops.day] + stops.late)
    latest = np.minimum(stops.latest, limits.bed[stops.day] - length - stops.early)

    timetable = builder.timetable
    daytime = np.array([timetable.span(day, *DAYTIME) for day in range(len(timetable.days))])
    since = np.maximum(earliest, daytime[stops.day, 0])
    until = np.minimum(latest, daytime[stops.day, 1] - length)
    by_day = since <= until
    return stops._replace(earliest=np.where(by_day, since, earliest), latest=np.where(by_day, until, latest))


def _nights(builder: ProblemBuilder, route: Ints, value: Floats) -> _Limits:
    """Each night lies between the commitments of its two days, where it takes least from the suggestions."""
    timetable = builder.timetable
    stops = builder.stops
    night = 60 * builder.candidates.wishes.night
    own = _own_hours(builder, route)
    limits = _Limits(rise=np.full_like(own.rise, -FAR_OFF), bed=np.full_like(own.bed, FAR_OFF))
    timetabled = builder.open & (value > 0) & (stops.earliest == stops.latest) & ~builder.mandatory
    starts = stops.earliest[timetabled]
    ends = starts + stops.duration[timetabled]
    values = value[timetabled]
    for day, following in pairwise(builder.candidates.days):
        tomorrow = timetable.days[day] + timedelta(days=1)
        if timetable.days[following] != tomorrow:
            continue
        _, midnight = timetable.span(day, time(12), time(0))
        choices = midnight + BEDTIMES[np.argsort(abs(BEDTIMES), kind="stable")]
        choices = np.maximum(np.minimum(choices, own.rise[following] - night), own.bed[day])
        near = np.flatnonzero((ends > choices.min()) & (starts < choices.max() + night))
        bed = choices[_losses(starts[near], ends[near], values[near], choices, choices + night).argmin()]
        limits.bed[day] = bed
        limits.rise[following] = min(bed + night, own.rise[following])
    return limits


def _losses(starts: Ints, ends: Ints, values: Floats, since: Ints, until: Ints) -> Floats:
    """What each stretch of time rules out. Of those that start together, only the best could have been had."""
    order = np.argsort(starts)
    lost = values[order] * ((ends[order] > since[:, None]) & (starts[order] < until[:, None]))
    firsts = np.flatnonzero(np.diff(starts[order], prepend=-FAR_OFF))
    return np.maximum.reduceat(lost, firsts, axis=1).sum(axis=1)


def _own_hours(builder: ProblemBuilder, route: Ints) -> _Limits:
    """By day, the latest that the attendee's commitments let them rise, and the soonest that they can go to bed."""
    timetable = builder.timetable
    stops = builder.stops.take(route[builder.stops.duration[route] > 0])
    own = _Limits(rise=np.full(len(timetable.days), FAR_OFF), bed=np.full(len(timetable.days), -FAR_OFF))
    np.minimum.at(own.rise, stops.day, stops.latest - stops.late)
    np.maximum.at(own.bed, stops.day, stops.earliest + stops.duration + stops.early)
    engagements: list[Visit | Appointment] = [*builder.progress.past, *builder.candidates.appointments]
    for engagement in engagements:
        day = builder.candidates.day_at(timetable.seconds(engagement.start))
        own.rise[day] = min(own.rise[day], timetable.seconds(engagement.start))
        own.bed[day] = max(own.bed[day], timetable.seconds(engagement.end))
    return own


def _meals(committed: Commitments, value: Floats) -> Iterator[RequiredBreak]:
    """A break for each meal that is not provided for already, and that suggestions could crowd out."""
    builder = committed.builder
    timetable = builder.timetable
    stops = builder.stops
    activities = timetable.programme.activities
    visits = committed.route[~builder.mandatory[committed.route]]
    eaten = {(int(stops.day[stop]), activities[builder.activity[stop]].meal) for stop in visits}
    eaten.update((timetable.days.index(visit.day), visit.activity.meal) for visit in builder.progress.past)
    possible = builder.open & (value > 0)
    possible[committed.route] = True
    walk = builder.travel.farthest
    starts = stops.earliest[possible] - walk
    ends = (stops.latest + stops.duration)[possible] + walk

    for day, meal in product(builder.candidates.days, MEALTIMES):
        since, until = timetable.span(day, meal.since, meal.until)
        window = BreakWindow(since, until - 60 * meal.minutes, 60 * meal.minutes)
        during = (starts < until) & (ends > since)
        free_before = starts[during].min(initial=FAR_OFF) >= max(since, builder.progress.begin) + window.length
        free_anyway = free_before or ends[during].max() <= window.latest
        if not (free_anyway or (day, meal.name) in eaten or _has_own_time(builder, window)):
            yield RequiredBreak(messages.TimeToEat(), window, day, is_appointment=False)


def _has_own_time(builder: ProblemBuilder, window: BreakWindow) -> bool:
    """Whether the attendee has set a break of their own for this meal, has had time for it, or is past its hours."""

    def holds_it(since: int, until: int) -> bool:
        return min(until, window.latest + window.length) - max(since, window.earliest) >= window.length

    own = (one for one in builder.candidates.breaks if not one.is_appointment and one.window.length >= MIN_MEAL)
    if window.latest < builder.progress.begin or any(holds_it(one.window.earliest, one.latest_end) for one in own):
        return True
    seconds = builder.timetable.seconds
    past = builder.progress.past
    frees = [-FAR_OFF, *(seconds(visit.end) for visit in past)]
    return any(holds_it(free, seconds(visit.start) - 60 * visit.walk) for free, visit in zip(frees, past, strict=False))


def _with_meals(committed: Commitments, meals: Sequence[RequiredBreak]) -> Commitments:
    """Adds those that the commitments leave time for. Halving finds the few others in few steps."""
    if not meals:
        return committed
    builder = committed.builder
    progress = replace(builder.progress, breaks=[*builder.progress.breaks, *meals])
    fed = _if_it_fits(committed, replace(builder, progress=progress))
    if fed or len(meals) == 1:
        return fed or committed
    half = len(meals) // 2
    return _with_meals(_with_meals(committed, meals[:half]), meals[half:])
