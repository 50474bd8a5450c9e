"""What else could go in a slot, leaving the rest of the plan as it is. A visit's fallback is the best of these."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.planning.problem.candidates import FAR_OFF
from daywise.planning.results.itinerary import Itinerary, TimedStops
from daywise.solver import Floats, Ints, Problem, SideConstraints, arrival_time


class _Slots(NamedTuple):
    """Columns of slots. Each replaces the route's steps from `first` up to `after`, which may be none.

    What goes in has to be on `day`, and at about the time from `since` to `until`.
    """

    first: Ints
    after: Ints
    day: Ints
    since: Ints
    until: Ints


class _Surroundings(NamedTuple):
    """Columns of what each slot lies between.

    Attributes:
        origin, free, stage: Where and when the attendee sets off, and which breaks are over by then.
        destination, due, goal: The same for when they have to be at the next stop.
        counts_in, counts_out: Whether each of the two walks is on the slot's day, and so costs value and budget.
        budget: The seconds of that day's budget that the slot may use.
    """

    origin: Ints
    free: Ints
    stage: Ints
    destination: Ints
    due: Ints
    goal: Ints
    counts_in: Ints
    counts_out: Ints
    budget: Ints


def fallbacks(itinerary: Itinerary, merit: Floats) -> tuple[Ints, TimedStops]:
    """The steps that have an alternative, and the best one for each. `merit` is by stop."""
    timed = itinerary.timed
    steps = np.arange(len(timed.stop))
    slots = _Slots(steps, steps + 1, itinerary.constraints.day[timed.stop], timed.start, timed.free)
    slot, fits = _ranked_fits(itinerary, slots, merit)
    steps, best = np.unique(slot, return_index=True)
    return steps, fits.take(best)


def alternatives(itinerary: Itinerary, merit: Floats, since: int, until: int) -> TimedStops:
    """All that could replace the visits in a stretch of time, or fill it: best first, and each activity once."""
    builder = itinerary.builder
    timed = itinerary.timed
    in_stretch = (timed.start < until) & (timed.free - builder.candidates.buffer > since)
    staying = np.flatnonzero(~in_stretch | builder.mandatory[timed.stop])
    # Every gap between the stops that stay is a slot. Nothing will fit those that are away from the stretch.
    edges = np.concatenate([[-1], staying, [len(timed.stop)]])
    count = len(edges) - 1
    day = builder.candidates.day_at(since)
    slots = _Slots(edges[:-1] + 1, edges[1:], np.full(count, day), np.full(count, since), np.full(count, until))
    _, fits = _ranked_fits(itinerary, slots, merit)
    fits = fits.take(np.flatnonzero((fits.start < until) & (fits.free - builder.candidates.buffer > since)))
    _, best = np.unique(builder.activity[fits.stop], return_index=True)
    return fits.take(np.sort(best))


def _ranked_fits(itinerary: Itinerary, slots: _Slots, merit: Floats) -> tuple[Ints, TimedStops]:
    """Each way to fill a slot with something that the plan lacks, best first: the slot, and what goes in."""
    builder = itinerary.builder
    problem = itinerary.problem
    in_plan = np.zeros(builder.group_count, bool)
    in_plan[builder.group[itinerary.route]] = True
    offered = np.flatnonzero((merit > 0) & builder.open & ~in_plan[builder.group])
    around = _surroundings(itinerary, slots)
    slot, stop, start = _fits(problem, itinerary.constraints, slots, around, offered)

    walk_in = problem.travel[around.origin[slot], problem.place[stop]] * around.counts_in[slot]
    walk_out = problem.travel[problem.place[stop], around.destination[slot]] * around.counts_out[slot]
    walked = walk_in + walk_out
    order = np.argsort(problem.travel_cost * walked - merit[stop], kind="stable")
    within_budget = walked + itinerary.constraints.busy[stop] <= around.budget[slot]
    order = order[within_budget[order]]
    return slot[order], TimedStops(stop, start, start + problem.duration[stop], walk_in).take(order)


def _surroundings(itinerary: Itinerary, slots: _Slots) -> _Surroundings:
    problem = itinerary.problem
    constraints = itinerary.constraints
    timed = itinerary.timed
    # With the route's origin before the first step and its destination after the last, step s is at s + 1.
    places = np.concatenate([[problem.origin], problem.place[timed.stop], [problem.destination]])
    days = np.concatenate([[constraints.first_day], constraints.day[timed.stop], [-1]])
    stages = np.append(0, constraints.breaks.target[itinerary.moves])
    before = slots.first
    after = slots.after + 1

    spent = constraints.busy[timed.stop] + timed.walk
    spare = constraints.budget.copy()
    np.subtract.at(spare, constraints.day[timed.stop], spent)
    spent_before = np.append(0, spent.cumsum())
    counts_out = (days[after] == slots.day).astype(np.int64)
    freed = spent_before[slots.after] - spent_before[slots.first] + np.append(timed.walk, 0)[slots.after] * counts_out
    return _Surroundings(
        origin=places[before],
        free=np.append(problem.begin, timed.free)[before],
        stage=stages[before],
        destination=places[after],
        due=np.append(timed.start, FAR_OFF)[slots.after],
        goal=stages[after],
        counts_in=(days[before] == slots.day).astype(np.int64),
        counts_out=counts_out,
        budget=spare[slots.day] + freed,
    )


@compiled
def _fits(
    problem: Problem, constraints: SideConstraints, slots: _Slots, around: _Surroundings, offered: Ints
) -> tuple[Ints, Ints, Ints]:
    """The slot, stop and start of each offered stop that leaves time for both walks and for the slot's breaks."""
    orders = constraints.breaks
    found_slots = []
    found_stops = []
    found_starts = []
    for slot in range(len(slots.day)):
        for stop in offered:
            duration = problem.duration[stop]
            latest = problem.latest[stop]
            # At least half of a drop-in falls after the slot's start.
            soonest = max(problem.earliest[stop], slots.since[slot] - duration // 2)
            overlaps = soonest < slots.until[slot] and latest + duration > slots.since[slot]
            if not overlaps or constraints.day[stop] != slots.day[slot]:
                continue
            soonest = max(min(soonest, latest), problem.earliest[stop])
            walk_in = problem.travel[around.origin[slot], problem.place[stop]]
            walk_out = problem.travel[problem.place[stop], around.destination[slot]]

            # Try each way to split the slot's breaks between before and after the stop.
            chosen = FAR_OFF
            stage = around.stage[slot]
            for move in range(orders.moves[stage], orders.moves[stage + 1]):
                free = around.free[slot]
                arrives = arrival_time(free, walk_in, orders.length[move], orders.finish[move], orders.latest[move])
                start = max(arrives, soonest)
                if start > latest:
                    continue
                middle = orders.target[move]
                for out in range(orders.moves[middle], orders.moves[middle + 1]):
                    end = start + duration
                    onward = arrival_time(end, walk_out, orders.length[out], orders.finish[out], orders.latest[out])
                    if orders.target[out] == around.goal[slot] and onward <= around.due[slot]:
                        chosen = start
            if chosen != FAR_OFF:
                found_slots.append(slot)
                found_stops.append(stop)
                found_starts.append(chosen)
    return np.array(found_slots), np.array(found_stops), np.array(found_starts)
