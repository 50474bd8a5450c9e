"""The part of the checker that is about several visits at once: alternatives, cohorts, series, tickets and money."""

from collections.abc import Hashable, Iterator

from daywise.programme import Attendee, Level, Plan, Programme, Visit, Wishes
from daywise.programme.lookup import find_cohort


def relation_faults(plan: Plan, programme: Programme, wishes: Wishes, attendee: Attendee) -> Iterator[str]:
    """What the attendee picks is their own affair, but what is suggested has to go with it."""
    picked = {id for id, level in attendee.levels.items() if level != Level.SKIP and id in programme.index}
    whole = {programme.activity(id).series for id in picked if programme.activity(id).all_parts}
    picked |= {activity.id for activity in programme.activities if activity.all_parts and activity.series in whole}
    for visit in plan.visits:
        if visit.activity.id not in picked:
            if not visit.showing.state.available:
                yield f"{visit.activity.id} cannot be had"
            yield from _series_faults(visit, plan, programme, attendee)

    musts = {id for id, level in attendee.levels.items() if level == Level.MUST}
    musts |= {id for id in picked if programme.activity(id).all_parts and musts}
    yield from _set_faults(plan, attendee, musts)
    cohorts = {visit.activity.cohort for visit in plan.visits if visit.activity.id not in musts} - {""}
    if wishes.cohort:
        cohorts.add(find_cohort(programme, wishes.cohort))
    if len(cohorts) > 1:
        yield f"the plan is for several cohorts: {sorted(cohorts)}"
    if wishes.max_total is not None and plan.total > wishes.max_total:
        yield "the plan costs too much in all"


def _set_faults(plan: Plan, attendee: Attendee, musts: set[str]) -> Iterator[str]:
    daily = {pick.activity for pick in attendee.picks if pick.daily}
    daily_sets = {visit.activity.daily_set for visit in plan.visits if visit.activity.id in daily}
    sets: dict[Hashable, list[str]] = {}
    for visit in plan.visits:
        activity = visit.activity
        if activity.daily_set:
            sets.setdefault((activity.daily_set, visit.day), []).append(activity.id)
        if activity.one_of and activity.id not in daily and activity.daily_set not in daily_sets - {""}:
            sets.setdefault(activity.one_of, []).append(activity.id)
    for name, ids in sets.items():
        if len(ids) > 1 and not musts.issuperset(ids):
            yield f"{ids} are all alternatives of {name}"


def _series_faults(visit: Visit, plan: Plan, programme: Programme, attendee: Attendee) -> Iterator[str]:
    own = visit.activity
    if not own.series:
        return
    series = [activity for activity in programme.activities if activity.series == own.series]
    others = [other for other in plan.visits if other.activity.series == own.series and other is not visit]
    before = {activity.part for activity in series if attendee.levels.get(activity.id) == Level.ATTENDED}
    before |= {other.activity.part for other in others if other.start < visit.start}
    earlier = [activity.part for activity in series if activity.part < own.part]
    if earlier and max(earlier) not in before:
        yield f"{own.id} comes without the part before it"
    if any(other.activity.part == own.part for other in others):
        yield f"part {own.part} of {own.series} is done twice"
    if own.all_parts and {activity.part for activity in series} - before - {own.part} - {
        other.activity.part for other in others
    }:
        yield f"{own.series} is not taken whole"
