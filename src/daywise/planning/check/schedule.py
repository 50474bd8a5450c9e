"""Checks a plan's times, limits, picks, breaks and walks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise, permutations
from typing import NamedTuple

from daywise.planning.check.relations import relation_faults
from daywise.programme import (
    Attendee,
    Break,
    Level,
    Plan,
    Programme,
    ScheduledBreak,
    Showing,
    State,
    Visit,
    Walks,
    Wishes,
)
from daywise.programme.identity import picked_showings
from daywise.programme.lookup import find_room


class _Stay(NamedTuple):
    """A stretch of time that is spoken for. Breaks have no room: they are taken on the way."""

    start: datetime
    end: datetime
    name: str
    room: str | None = None
    day: date | None = None
    busy: timedelta = timedelta(0)

    @property
    def starts_or_ends_day(self) -> bool:
        return self.start == self.end


def faults(plan: Plan, programme: Programme, wishes: Wishes = Wishes(), attendee: Attendee = Attendee()) -> list[str]:
    """Every rule that the plan breaks; none if it can be walked."""
    found = []
    for visit in plan.visits:
        own = [*_time_faults(visit, programme, wishes), *_limit_faults(visit, wishes)]
        found += [f"{visit.activity.title}: {fault}" for fault in own]
    if any(first.start > second.start for first, second in pairwise(plan.visits)):
        found.append("the visits are not in time order")
    found += _pick_faults(plan, programme, wishes, attendee)
    found += relation_faults(plan, programme, wishes, attendee)
    found += _break_faults(plan, programme, wishes)
    found += _walk_faults(plan, programme, wishes)
    return found


def _stated_hours(day: date, programme: Programme, wishes: Wishes) -> tuple[datetime, datetime] | None:
    stated = {hours.day: hours for hours in wishes.hours}
    hours = stated.get(day, stated.get(None))
    return programme.clock.span(day, hours.since, hours.until) if hours else None


def _is_planned(day: date, wishes: Wishes) -> bool:
    return not wishes.days or day in wishes.days


def _time_faults(visit: Visit, programme: Programme, wishes: Wishes) -> Iterator[str]:
    showing = visit.showing
    if visit.activity.id not in programme.index or showing not in programme.activity(visit.activity.id).showings:
        yield "is not in the programme"
    if not showing.opens <= visit.start < visit.end <= showing.closes:
        yield "is outside its window"
    if showing.drop_in:
        if visit.end - visit.start != showing.duration:
            yield "has the wrong length"
    else:
        late = visit.late if any(split.second == showing.id for split in wishes.splits) else wishes.arrive_late
        early = visit.early if any(split.first == showing.id for split in wishes.splits) else wishes.leave_early
        too_late = visit.start - showing.opens > timedelta(minutes=min(visit.late, late))
        too_early = showing.closes - visit.end > timedelta(minutes=min(visit.early, early))
        if too_late or too_early:
            yield "is cut by more than is allowed and marked"
    since, until = _stated_hours(visit.day, programme, wishes) or (visit.start, visit.end)
    if not _is_planned(visit.day, wishes) or visit.start < since or visit.end > until:
        yield "is outside the attendee's hours"


def _limit_faults(visit: Visit, wishes: Wishes) -> Iterator[str]:
    activity = visit.activity
    if wishes.max_price is not None and (visit.price or 0) > wishes.max_price:
        yield "costs too much"
    if wishes.age is not None and (activity.min_age or 0) > wishes.age:
        yield "is for older people"
    if wishes.age is not None and (activity.max_age or wishes.age) < wishes.age:
        yield "is for younger people"
    if visit.showing.state is State.CANCELLED:
        yield "is cancelled"
    if not wishes.understands(activity.language):
        yield "is in another language"


def _pick_faults(plan: Plan, programme: Programme, wishes: Wishes, attendee: Attendee) -> Iterator[str]:
    daily = {pick.activity for pick in attendee.picks if pick.daily}
    daily_sets = {programme.activity(id).daily_set for id in daily if id in programme.index} - {""}
    daily |= {visit.activity.id for visit in plan.visits if visit.activity.daily_set in daily_sets}  # they stand in
    dropped = {(pick.activity, day) for pick in attendee.picks for day in pick.except_days}
    for visit in plan.visits:
        if (visit.activity.id, visit.day) in dropped:
            yield f"{visit.activity.id} was dropped on {visit.day}"
    made = Counter((visit.activity.id, visit.day if visit.activity.id in daily else None) for visit in plan.visits)
    for (id, _), times in made.items():
        if times > 1:
            yield f"{id} is visited {times} times"
    for id, level in attendee.levels.items():
        visits = [visit for visit in plan.visits if visit.activity.id == id]
        meant = _showings_meant(id, programme, attendee)
        due = any(_is_planned(programme.clock.day_of(showing.opens), wishes) for showing in meant)
        if level == Level.SKIP and visits:
            yield f"{id} was to be skipped"
        if level == Level.MUST and due and not visits:
            yield f"the must-go {id} is missing"
        if any(visit.showing not in meant for visit in visits):
            yield f"{id} is not at the showing that was picked"


def _showings_meant(id: str, programme: Programme, attendee: Attendee) -> list[Showing]:
    if id not in programme.index:
        return []
    activity = programme.activity(id)
    picks = [pick for pick in attendee.picks if pick.activity == id]
    naming = [pick for pick in picks if pick.names_showing]
    if not naming or any(pick.daily for pick in picks):
        return list(activity.showings)
    return [showing for pick in naming for showing in picked_showings(activity, pick)]


def _break_faults(plan: Plan, programme: Programme, wishes: Wishes) -> Iterator[str]:
    def satisfies(scheduled: ScheduledBreak, wish: Break) -> bool:
        since, until = programme.clock.span(scheduled.day, wish.since, wish.until)
        length = min(timedelta(minutes=wish.minutes), until - since)  # the clocks may skip an hour
        return since <= scheduled.start and scheduled.end <= until and scheduled.end - scheduled.start >= length

    for day in sorted({visit.day for visit in plan.visits}):
        taken = [scheduled for scheduled in plan.breaks if scheduled.day == day]
        due = [wish for wish in wishes.breaks if day not in wish.except_days]
        if not any(all(map(satisfies, order, due)) for order in permutations(taken, len(due))):
            yield f"a break is missing on {day}"


def _stays(plan: Plan, programme: Programme, wishes: Wishes) -> Iterator[_Stay]:
    buffer = timedelta(minutes=wishes.buffer)
    sittings = {
        (visit.showing.sitting or number, visit.start, visit.end): visit for number, visit in enumerate(plan.visits)
    }
    for visit in sittings.values():
        yield _Stay(
            visit.start, visit.end + buffer, visit.activity.title, visit.room, visit.day, visit.showing.duration
        )
    for scheduled in plan.breaks:
        yield _Stay(scheduled.start, scheduled.end, "a break")
    for appointment in wishes.appointments:
        day = programme.clock.day_of(appointment.start)
        if _is_planned(day, wishes):
            room = find_room(programme, appointment.room) if appointment.room else None
            yield _Stay(appointment.start, appointment.end, appointment.title, room, day)
    for day in sorted({visit.day for visit in plan.visits}):
        since, until = _stated_hours(day, programme, wishes) or programme.clock.span(day)
        if wishes.start:
            yield _Stay(since, since, wishes.start, find_room(programme, wishes.start), day)
        if wishes.end:
            yield _Stay(until, until, wishes.end, find_room(programme, wishes.end), day)


def _walk_faults(plan: Plan, programme: Programme, wishes: Wishes) -> Iterator[str]:
    walks = Walks(programme, wishes.pace)
    stays = sorted(_stays(plan, programme, wishes), key=lambda stay: (stay.start, stay.end))
    for first, second in pairwise(stays):
        if second.start < first.end:
            yield f"{first.name} overlaps {second.name}"

    spent: dict[date | None, timedelta] = defaultdict(timedelta)
    last = None
    rested = timedelta(0)
    for stay in stays:
        if stay.room is None:
            rested += stay.end - stay.start
            continue
        spent[stay.day] += stay.busy
        if last is not None:
            walk = timedelta(seconds=walks.between(last.room or "", stay.room))
            if last.day == stay.day:
                spent[stay.day] += walk
            overnight = last.day != stay.day and last.starts_or_ends_day and stay.starts_or_ends_day
            if not overnight and stay.start - last.end - rested < walk:
                yield f"there is no time to walk from {last.name} to {stay.name}"
        last = stay
        rested = timedelta(0)
    for day, time in spent.items():
        if wishes.budget is not None and time > timedelta(minutes=wishes.budget):
            yield f"{day} is over the budget"
