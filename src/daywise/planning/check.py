"""The feasibility checker. It reads only the plan and the model, and shares no arithmetic with the solvers."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise, permutations
from typing import NamedTuple

from daywise.programme import Attendee, Level, Plan, Programme, Visit, Walks, Wishes, find_room


class _Stay(NamedTuple):
    """A stretch of time that is spoken for. Breaks have no room: they are taken on the way."""

    start: datetime
    end: datetime
    name: str
    room: str | None = None
    day: date | None = None
    busy: timedelta = timedelta(0)


def faults(plan: Plan, programme: Programme, wishes: Wishes = Wishes(), attendee: Attendee = Attendee()) -> list[str]:
    """Every rule that the plan breaks; none if it can be walked."""
    found = [f"{v.activity.title}: {fault}" for v in plan.visits for fault in _visit_faults(v, programme, wishes)]
    if any(first.start > second.start for first, second in pairwise(plan.visits)):
        found.append("the visits are not in time order")
    found += _pick_faults(plan, programme, wishes, attendee)
    return [*found, *_break_faults(plan, programme, wishes), *_walk_faults(plan, programme, wishes)]


def _minutes(count: float) -> timedelta:
    return timedelta(minutes=count)


def _hours(day: date, programme: Programme, wishes: Wishes) -> tuple[datetime, datetime] | None:
    stated = {hours.day: hours for hours in wishes.hours}
    hours = stated.get(day, stated.get(None))
    return programme.clock.span(day, hours.since, hours.until) if hours else None


def _visit_faults(visit: Visit, programme: Programme, wishes: Wishes) -> Iterator[str]:
    activity, showing = visit.activity, visit.showing
    if activity.id not in programme.index or showing not in programme.activity(activity.id).showings:
        yield "is not in the programme"
    if visit.start < showing.opens or visit.end > showing.closes or visit.end <= visit.start:
        yield "is outside its window"
    if showing.drop_in:
        if visit.end - visit.start != showing.duration:
            yield "has the wrong length"
    elif not (
        visit.start - showing.opens <= _minutes(min(visit.late, wishes.arrive_late))
        and showing.closes - visit.end <= _minutes(min(visit.early, wishes.leave_early))
    ):
        yield "is cut by more than is allowed and marked"
    hours = _hours(visit.day, programme, wishes)
    if (wishes.days and visit.day not in wishes.days) or (
        hours and not hours[0] <= visit.start < visit.end <= hours[1]
    ):
        yield "is outside the attendee's hours"
    if wishes.max_price is not None and (activity.price or 0) > wishes.max_price:
        yield "costs too much"
    if wishes.age is not None and (activity.min_age or 0) > wishes.age:
        yield "is for older people"
    if not wishes.understands(activity.language):
        yield "is in another language"


def _pick_faults(plan: Plan, programme: Programme, wishes: Wishes, attendee: Attendee) -> Iterator[str]:
    daily = {pick.activity for pick in attendee.picks if pick.daily}
    made = Counter((v.activity.id, v.day if v.activity.id in daily else None) for v in plan.visits)
    yield from (f"{id} is visited {times} times" for (id, _), times in made.items() if times > 1)
    for id, level in attendee.levels.items():
        visits = [visit for visit in plan.visits if visit.activity.id == id]
        named = [pick.start for pick in attendee.picks if pick.activity == id and pick.start and id not in daily]
        showings = programme.activity(id).showings if id in programme.index else ()
        meant = [s for s in showings if not named or any(s.opens <= start < s.closes for start in named)]
        due = any(not wishes.days or programme.clock.day_of(s.opens) in wishes.days for s in meant)
        if level == Level.SKIP and visits:
            yield f"{id} was to be skipped"
        if level == Level.MUST and due and not visits:
            yield f"the must-go {id} is missing"
        if any(visit.showing not in meant for visit in visits):
            yield f"{id} is not at the showing that was picked"


def _break_faults(plan: Plan, programme: Programme, wishes: Wishes) -> Iterator[str]:
    for day in sorted({visit.day for visit in plan.visits}):
        asked = [(*programme.clock.span(day, b.since, b.until), _minutes(b.minutes)) for b in wishes.breaks]
        if not any(
            all(
                since <= rest.start and rest.end <= until and rest.end - rest.start >= min(length, until - since)
                for rest, (since, until, length) in zip(rests, asked, strict=True)
            )
            for rests in permutations([rest for rest in plan.breaks if rest.day == day], len(asked))
        ):
            yield f"a break is missing on {day}"


def _stays(plan: Plan, programme: Programme, wishes: Wishes) -> Iterator[_Stay]:
    def room(text: str) -> str | None:
        return find_room(programme, text) if text else None

    for v in plan.visits:
        yield _Stay(v.start, v.end + _minutes(wishes.buffer), v.activity.title, v.room, v.day, v.showing.duration)
    for rest in plan.breaks:
        yield _Stay(rest.start, rest.end, "a break")
    for own in wishes.appointments:
        if (day := programme.clock.day_of(own.start)) in (wishes.days or [day]):
            yield _Stay(own.start, own.end, own.title, room(own.room), day)
    for day in sorted({visit.day for visit in plan.visits}):
        span = _hours(day, programme, wishes) or programme.clock.span(day)
        for moment, place in zip(span, (wishes.start, wishes.end), strict=True):
            if place:
                yield _Stay(moment, moment, place, room(place), day)


def _walk_faults(plan: Plan, programme: Programme, wishes: Wishes) -> Iterator[str]:
    walks, stays = Walks(programme, wishes.pace), sorted(_stays(plan, programme, wishes), key=lambda stay: stay[:2])
    yield from (f"{a.name} overlaps {b.name}" for a, b in pairwise(stays) if b.start < a.end)
    last, rested, spent = None, timedelta(0), dict[date | None, timedelta]()
    for stay in stays:
        if stay.room is None:
            rested += stay.end - stay.start
            continue
        walk = timedelta(seconds=walks.between(last.room or "", stay.room) if last else 0)
        overnight = last and last.day != stay.day and last.start == last.end and stay.start == stay.end
        if last and not overnight and stay.start - last.end - rested < walk:
            yield f"there is no time to walk from {last.name} to {stay.name}"
        spent[stay.day] = spent.get(stay.day, timedelta(0)) + stay.busy + walk * bool(last and last.day == stay.day)
        last, rested = stay, timedelta(0)
    if wishes.budget is not None:
        yield from (f"{day} is over the budget" for day, time in spent.items() if time > _minutes(wishes.budget))
