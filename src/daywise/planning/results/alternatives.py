"""What else could go in a slot, leaving the rest of the plan as it is. A visit's fallback is the best of these."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled, inner
from daywise.planning.problem.candidates import FAR_OFF
from daywise.planning.results.itinerary import Itinerary, TimedStops
from daywise.solver import Breaks, Floats, Ints, Problem, Quotas, SideConstraints, arrival_time, time_route

NOTHING = -1


class _Slots(NamedTuple):
    """Columns of slots. Each replaces the route's steps from `first` up to `after`, which may be none.

    What goes in has to be on `day`, and at about the time from `since` to `until`. It also has to be within
    reach of someone who stands at the place `door` at the time `at_door`, if there is one.
    """

    first: Ints
    after: Ints
    day: Ints
    since: Ints
    until: Ints
    door: Ints
    at_door: Ints


class _Anchor(NamedTuple):
    """One side of a slot: where the attendee has to be, when, and with which of the solver's stages of breaks over.

    `same_day` says whether the walk between it and the slot costs value and budget.
    """

    place: int
    time: int
    stage: int
    same_day: bool


class _Fit(NamedTuple):
    stop: int
    start: int
    free: int
    walk: int
    value: float


def fallbacks(itinerary: Itinerary, merit: Floats) -> tuple[Ints, TimedStops]:
    """The steps that have an alternative, and the best one for each. `merit` is by stop.

    A fallback is for when the room is full, so its walk is from that door. It can be reached from there even at
    the last moment. Only for a like, or for want of another, is it one that needs coming to the door straight away.
    """
    timed = itinerary.timed
    builder = itinerary.builder
    merit = merit * builder.open
    doors = itinerary.problem.place[timed.stop]
    steps = np.arange(len(timed.stop))
    slots = _Slots(steps, steps + 1, itinerary.constraints.day[timed.stop], timed.start, timed.free, doors, timed.start)
    best, _ = _best_in(itinerary, slots, merit)
    arrivals = time_route(itinerary.problem, itinerary.constraints.breaks, itinerary.route).arrivals
    early = slots._replace(at_door=np.maximum(arrivals, builder.progress.reach[builder.stops.place[timed.stop]]))
    if_early, _ = _best_in(itinerary, early, merit)
    wanted = np.append(builder.wanted, NOTHING)  # NOTHING indexes the extra one, which any stop beats
    is_better = wanted[if_early.stop] > wanted[best.stop]
    best = TimedStops(*np.where(is_better, if_early, best))
    filled = steps[best.stop != NOTHING]
    return filled, best.take(filled)


def alternatives(itinerary: Itinerary, merit: Floats, since: int, until: int, top: int) -> TimedStops:
    """What could replace the visits in a stretch of time, or fill it: the best first, and each activity once."""
    builder = itinerary.builder
    slots = _slots_in(itinerary, since, until)
    merit = merit * builder.open
    found: list[list[int]] = []
    while len(found) < top:
        best, value = _best_in(itinerary, slots, merit)
        if (best.stop == NOTHING).all():
            break
        slot = value.argmax()
        stop = best.stop[slot]
        if best.start[slot] < until and best.free[slot] - builder.candidates.buffer > since:
            found.append([column[slot] for column in best])
            merit[builder.activity == builder.activity[stop]] = 0
        else:  # it only comes near the stretch
            merit[stop] = 0
    return TimedStops(*np.array(found, np.int64).reshape(-1, len(TimedStops._fields)).T)


def _slots_in(itinerary: Itinerary, since: int, until: int) -> _Slots:
    """The gaps that reach into a stretch of time, once its visits are taken out. Appointments stay, and split it."""
    builder = itinerary.builder
    timed = itinerary.timed
    in_stretch = (timed.start < until) & (timed.free - builder.candidates.buffer > since)
    staying = np.flatnonzero(~in_stretch | builder.mandatory[timed.stop])
    opens = np.append(-FAR_OFF, timed.free[staying])
    closes = np.append(timed.start[staying], FAR_OFF)
    gaps = np.flatnonzero((opens < until) & (closes > since))
    return _Slots(
        first=np.append(0, staying + 1)[gaps],
        after=np.append(staying, len(timed.stop))[gaps],
        day=np.full(len(gaps), builder.timetable.day_at(since)),
        since=np.full(len(gaps), since),
        until=np.full(len(gaps), until),
        door=np.full(len(gaps), NOTHING),
        at_door=np.full(len(gaps), -FAR_OFF),
    )


def _best_in(itinerary: Itinerary, slots: _Slots, merit: Floats) -> tuple[TimedStops, Floats]:
    columns, value = _best_fits(
        itinerary.problem, itinerary.constraints, itinerary.timed, itinerary.moves, slots, merit
    )
    return TimedStops(*columns), value


@compiled
def _best_fits(
    problem: Problem, constraints: SideConstraints, route: TimedStops, moves: Ints, slots: _Slots, merit: Floats
) -> tuple[Ints, Floats]:
    """By slot, the best stop that the plan lacks (or NOTHING) as TimedStops' columns, and its merit less its walks."""
    in_plan = np.zeros(len(problem.required), np.bool_)
    spare = constraints.budget.copy()
    for step, stop in enumerate(route.stop):
        in_plan[problem.group[stop]] = True
        spare[constraints.day[stop]] -= constraints.busy[stop] + route.walk[step]

    offered = merit * ~in_plan[problem.group]
    found = np.empty((4, len(slots.day)), np.int64)
    values = np.empty(len(slots.day))
    for slot, day in enumerate(slots.day):
        before = _anchor_before(problem, constraints, route, moves, slots.first[slot], day)
        after = _anchor_after(problem, constraints, route, moves, slots.after[slot], day)
        budget = spare[day] + (route.walk[slots.after[slot]] if after.same_day else 0)
        for step in range(slots.first[slot], slots.after[slot]):
            budget += constraints.busy[route.stop[step]] + route.walk[step]
        room = _quota_room(constraints.quotas, route.stop, slots.first[slot], slots.after[slot])
        best = _Fit(NOTHING, 0, 0, 0, -np.inf)
        if not (room < 0).any():
            best = _best_fit(problem, constraints, offered, slots, slot, before, after, budget, room)
        found[0, slot] = best.stop
        found[1, slot] = best.start
        found[2, slot] = best.free
        found[3, slot] = best.walk
        values[slot] = best.value
    return found, values


@compiled
def _quota_room(quotas: Quotas, stops: Ints, first: int, after: int) -> Ints:
    """By quota, how much a stop in place of these steps may use. It is negative if the rest depends on them."""
    room = quotas.limit.copy()
    used = np.zeros_like(room)
    for step, stop in enumerate(stops):
        if step == first:
            room = quotas.limit - used
        if not first <= step < after:
            for entry in range(quotas.first[stop], quotas.first[stop + 1]):
                quota = quotas.quota[entry]
                used[quota] += quotas.amount[entry]
                room[quota] = min(room[quota], quotas.limit[quota] - used[quota])
    for quota in range(len(room)):
        if first == len(stops):
            room[quota] = quotas.limit[quota] - used[quota]
        if quotas.exact[quota] and used[quota]:
            room[quota] = -1
    return room


@inner
def _fits_quotas(quotas: Quotas, room: Ints, stop: int) -> bool:
    """A stop of an exact quota needs another, so it never fits by itself."""
    fits = True
    for entry in range(quotas.first[stop], quotas.first[stop + 1]):
        quota = quotas.quota[entry]
        fits &= quotas.amount[entry] <= room[quota] and not quotas.exact[quota]
    return fits


@inner
def _best_fit(
    problem: Problem,
    constraints: SideConstraints,
    merit: Floats,
    slots: _Slots,
    slot: int,
    before: _Anchor,
    after: _Anchor,
    budget: int,
    room: Ints,
) -> _Fit:
    since = slots.since[slot]
    until = slots.until[slot]
    door = slots.door[slot]
    best = _Fit(NOTHING, 0, 0, 0, -np.inf)
    for stop in range(len(merit)):
        duration = problem.duration[stop]
        latest = problem.latest[stop]
        # Where there is a choice, at least half of it falls after the slot's start.
        soonest = max(problem.earliest[stop], since - duration // 2)
        if soonest >= until or latest + duration <= since:
            continue
        from_door = 0 if door == NOTHING else problem.travel[door, problem.place[stop]]
        reached = slots.at_door[slot] + from_door
        if reached > latest or reached >= until:
            continue
        if merit[stop] <= 0 or constraints.day[stop] != slots.day[slot]:
            continue
        walk_in = problem.travel[before.place, problem.place[stop]]
        walk_out = problem.travel[problem.place[stop], after.place]
        walked = walk_in * before.same_day + walk_out * after.same_day
        value = merit[stop] - problem.travel_cost * walked
        if value <= best.value or walked + constraints.busy[stop] > budget:
            continue
        if not _fits_quotas(constraints.quotas, room, stop):
            continue
        soonest = min(max(soonest, reached), latest)
        start = _start(constraints.breaks, before, after, walk_in, walk_out, soonest, latest, duration)
        if start != FAR_OFF:
            best = _Fit(
                stop, start, start + duration, walk_in * before.same_day if door == NOTHING else from_door, value
            )
    return best


@inner
def _anchor_before(
    problem: Problem, constraints: SideConstraints, route: TimedStops, moves: Ints, first: int, day: int
) -> _Anchor:
    if first == 0:
        return _Anchor(problem.origin, problem.begin, 0, constraints.first_day == day)
    stop = route.stop[first - 1]
    stage = constraints.breaks.target[moves[first - 1]]
    return _Anchor(problem.place[stop], route.free[first - 1], stage, constraints.day[stop] == day)


@inner
def _anchor_after(
    problem: Problem, constraints: SideConstraints, route: TimedStops, moves: Ints, step: int, day: int
) -> _Anchor:
    stage = constraints.breaks.target[moves[step]]
    if step == len(route.stop):
        return _Anchor(problem.destination, FAR_OFF, stage, False)
    stop = route.stop[step]
    return _Anchor(problem.place[stop], route.start[step], stage, constraints.day[stop] == day)


@inner
def _start(
    breaks: Breaks, before: _Anchor, after: _Anchor, walk_in: int, walk_out: int, soonest: int, latest: int, length: int
) -> int:
    """A start that leaves time for both walks and for the slot's breaks, on either side of it; FAR_OFF if none does."""
    chosen = FAR_OFF
    for move in range(breaks.moves[before.stage], breaks.moves[before.stage + 1]):
        arrives = arrival_time(before.time, walk_in, breaks.length[move], breaks.finish[move], breaks.latest[move])
        start = max(arrives, soonest)
        if start > latest:
            continue
        stage = breaks.target[move]
        for out in range(breaks.moves[stage], breaks.moves[stage + 1]):
            onward = arrival_time(start + length, walk_out, breaks.length[out], breaks.finish[out], breaks.latest[out])
            if breaks.target[out] == after.stage and onward <= after.time:
                chosen = start
    return chosen
