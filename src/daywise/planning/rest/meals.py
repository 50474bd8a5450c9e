"""Keeps time to eat among the suggestions, wherever the commitments leave it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import time
from itertools import islice, product

import numpy as np

from daywise.compiling import compiled
from daywise.planning import messages
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import FAR_OFF, RequiredBreak
from daywise.programme import Break
from daywise.solver import BreakWindow, Floats, Ints

MEALTIMES = (Break(time(11, 30), time(14, 30), 30, "lunch"), Break(time(17, 30), time(21), 45, "dinner"))
MIN_MEAL = 20 * 60  # a shorter break of the attendee's own is not meant for eating
MAX_MEALS = 120  # the solver's work on breaks grows with their square, and nobody attends for longer on end
_TIME_TO_EAT = messages.TimeToEat()


def with_meals(builder: ProblemBuilder, route: Ints, value: Floats) -> ProblemBuilder:
    """With a break for each meal that the `route` of the commitments leaves time for."""
    meals = list(islice(_meals(builder, route, value), MAX_MEALS))
    if not meals:
        return builder
    breaks = _with_those_that_fit(builder, route, builder.progress.breaks, meals)
    return replace(builder, progress=replace(builder.progress, breaks=breaks))


def _with_those_that_fit(
    builder: ProblemBuilder, route: Ints, breaks: Sequence[RequiredBreak], meals: Sequence[RequiredBreak]
) -> Sequence[RequiredBreak]:
    """Halving finds the few that do not in few steps."""
    if builder.is_on_time(route, [*breaks, *meals]):
        return [*breaks, *meals]
    if len(meals) == 1:
        return breaks
    half = len(meals) // 2
    breaks = _with_those_that_fit(builder, route, breaks, meals[:half])
    return _with_those_that_fit(builder, route, breaks, meals[half:])


def _meals(builder: ProblemBuilder, route: Ints, value: Floats) -> Iterator[RequiredBreak]:
    """A break for each meal that is not provided for already, and that suggestions could crowd out."""
    timetable = builder.timetable
    stops = builder.stops
    activities = timetable.programme.activities
    visits = route[~builder.mandatory[route]]
    meals = (activities[position].meal for position in builder.activity[visits].tolist())
    eaten = set(zip(stops.day[visits].tolist(), meals, strict=True))
    eaten.update((timetable.days.index(visit.day), visit.activity.meal) for visit in builder.progress.past)
    possible = np.concatenate([route, (builder.open & (value > 0)).nonzero()[0]])
    starts = stops.earliest[possible] - builder.travel.farthest
    ends = stops.latest[possible] + stops.duration[possible] + builder.travel.farthest
    own_time = _own_time(builder)

    for day, meal in product(builder.candidates.days, MEALTIMES):
        since, until = timetable.spans(meal.since, meal.until)[day].tolist()
        length = 60 * meal.minutes
        if until - length < builder.progress.begin or (day, meal.name) in eaten:
            continue
        has_own_time = any(min(last, until) - max(first, since) >= length for first, last in own_time)
        if not has_own_time and _could_crowd_out(starts, ends, since, until, length, builder.progress.begin):
            yield RequiredBreak(_TIME_TO_EAT, BreakWindow(since, until - length, length), day, is_appointment=False)


def _own_time(builder: ProblemBuilder) -> list[tuple[int, int]]:
    """The stretches in which the attendee has set a break of their own, or has been free."""
    own = (one for one in builder.candidates.breaks if not one.is_appointment and one.window.length >= MIN_MEAL)
    stretches = [(one.window.earliest, one.latest_end) for one in own]
    seconds = builder.timetable.seconds
    free = -FAR_OFF
    for visit in builder.progress.past:
        stretches.append((free, seconds(visit.start) - 60 * visit.walk))
        free = seconds(visit.end)
    return stretches


@compiled
def _could_crowd_out(starts: Ints, ends: Ints, since: int, until: int, length: int, begin: int) -> bool:
    """Whether these stretches reach into both the first `length` of a mealtime, from `begin` on, and the last."""
    takes_first = False
    takes_last = False
    for stop in range(len(starts)):
        if starts[stop] < until and ends[stop] > since:
            takes_first |= starts[stop] < max(since, begin) + length
            takes_last |= ends[stop] > until - length
    return takes_first and takes_last
