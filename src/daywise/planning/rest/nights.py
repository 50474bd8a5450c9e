"""Keeps suggestions out of the night. Each lies between the commitments of its two days, where it costs least."""

from dataclasses import replace
from datetime import time
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled, inner
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import FAR_OFF, Stops
from daywise.planning.problem.timetable import NONE
from daywise.programme import Appointment, Visit
from daywise.solver import Floats, Ints

# A night starts between these hours from midnight, at whichever half hour costs least, and in a tie nearest midnight.
BEDTIMES = tuple(sorted(range(-2 * 3600, 4 * 3600 + 1, 1800), key=abs))
EVENING = (time(12), time(0))
DAYTIME = (time(9), time(22))  # for a drop-in that is open for longer


class _Hours(NamedTuple):
    """By day, the time before which nothing starts, and that by which all has ended."""

    rise: Ints
    bed: Ints


def with_nights(builder: ProblemBuilder, route: Ints, value: Floats) -> ProblemBuilder:
    """The `route` of the commitments stays feasible. Its drop-ins keep out of the night too, if they all can."""
    stops = builder.stops
    candidates = builder.candidates
    daytime = builder.timetable.spans(*DAYTIME)
    earliest, latest = _narrowed(stops, _waking_hours(builder, route, value), daytime, candidates.buffer)
    settled = route
    if sittings := set(builder.sitting[route].tolist()) - {NONE}:
        settled = np.append(route, np.flatnonzero(np.isin(builder.sitting, list(sittings))))

    def sparing(spared: Ints) -> ProblemBuilder:
        narrowed = stops._replace(earliest=earliest.copy(), latest=latest.copy())
        narrowed.earliest[spared] = stops.earliest[spared]
        narrowed.latest[spared] = stops.latest[spared]
        return replace(builder, stops=narrowed, open=builder.open & (narrowed.earliest <= narrowed.latest))

    has_leeway = (stops.earliest[settled] < stops.latest[settled]).any()
    if has_leeway and (strict := sparing(settled[earliest[settled] > latest[settled]])).is_on_time(route):
        return strict
    return sparing(settled)


def _waking_hours(builder: ProblemBuilder, route: Ints, value: Floats) -> _Hours:
    timetable = builder.timetable
    stops = builder.stops
    night = 60 * builder.candidates.wishes.night
    own = _own_hours(builder, route)
    hours = _Hours(rise=np.full(len(own.rise), -FAR_OFF), bed=np.full(len(own.bed), FAR_OFF))
    timetabled = (builder.open & (value > 0) & (stops.earliest == stops.latest) & ~builder.mandatory).nonzero()[0]
    timetabled = timetabled[stops.earliest[timetabled].argsort()]
    starts = stops.earliest[timetabled]
    ends = starts + stops.duration[timetabled]
    values = value[timetabled]
    midnights = timetable.spans(*EVENING)[:, 1]
    for day, following in pairwise(builder.candidates.days):
        if (timetable.days[following] - timetable.days[day]).days == 1:
            bed = _best_bedtime(starts, ends, values, midnights[day], own.bed[day], own.rise[following] - night, night)
            hours.bed[day] = bed
            hours.rise[following] = min(bed + night, own.rise[following])
    return hours


def _own_hours(builder: ProblemBuilder, route: Ints) -> _Hours:
    """By day, the latest that the attendee's commitments let them rise, and the soonest that they can go to bed."""
    timetable = builder.timetable
    own = _hours_taken(builder.stops, route, len(timetable.days))
    engagements: list[Visit | Appointment] = [*builder.progress.past, *builder.candidates.appointments]
    for engagement in engagements:
        start = timetable.seconds(engagement.start)
        day = timetable.day_at(start)
        own.rise[day] = min(own.rise[day], start)
        own.bed[day] = max(own.bed[day], timetable.seconds(engagement.end))
    return own


@compiled
def _hours_taken(stops: Stops, route: Ints, days: int) -> _Hours:
    taken = _Hours(rise=np.full(days, FAR_OFF), bed=np.full(days, -FAR_OFF))
    for stop in route:
        if stops.duration[stop]:
            day = stops.day[stop]
            taken.rise[day] = min(taken.rise[day], stops.latest[stop] - stops.late[stop])
            taken.bed[day] = max(taken.bed[day], stops.earliest[stop] + stops.duration[stop] + stops.early[stop])
    return taken


@compiled
def _best_bedtime(
    starts: Ints, ends: Ints, values: Floats, midnight: int, soonest: int, latest: int, night: int
) -> int:
    """The one whose night takes least from these stops, which are in order. If no night fits, it is the `soonest`."""
    best = soonest
    least_loss = np.inf
    for offset in BEDTIMES:
        bed = max(min(midnight + offset, latest), soonest)
        loss = _loss(starts, ends, values, bed, bed + night)
        if loss < least_loss:
            best = bed
            least_loss = loss
    return best


@inner
def _loss(starts: Ints, ends: Ints, values: Floats, since: int, until: int) -> float:
    """What a stretch of time rules out. Of those that start together, only the best could have been had."""
    loss = 0.0
    best_of_start = 0.0
    for stop in range(len(starts)):
        if starts[stop] >= until:
            break
        if stop and starts[stop] > starts[stop - 1]:
            loss += best_of_start
            best_of_start = 0.0
        if ends[stop] > since:
            best_of_start = max(best_of_start, values[stop])
    return loss + best_of_start


@compiled
def _narrowed(stops: Stops, waking: _Hours, daytime: Ints, buffer: int) -> tuple[Ints, Ints]:
    """The stops' windows, cut to the waking hours. A cut end counts, since it may be given back."""
    earliest = np.empty_like(stops.earliest)
    latest = np.empty_like(stops.latest)
    for stop, day in enumerate(stops.day):
        length = stops.duration[stop] - buffer
        earliest[stop] = max(stops.earliest[stop], waking.rise[day] + stops.late[stop])
        latest[stop] = min(stops.latest[stop], waking.bed[day] - length - stops.early[stop])
        since = max(earliest[stop], daytime[day, 0])
        until = min(latest[stop], daytime[day, 1] - length)
        if since <= until:
            earliest[stop] = since
            latest[stop] = until
    return earliest, latest
