"""What is over stays as it was, whatever the attendee says or wishes afterwards."""

from collections import Counter
from datetime import datetime

from daywise.formats.plans.records import PeriodRecord, Stop
from daywise.formats.plans.stored import StoredPlan, StoredVisit, showing_of
from daywise.programme import Programme


def with_past(programme: Programme, plan: StoredPlan, earlier: StoredPlan, now: datetime) -> StoredPlan:
    """The plan with the earlier one's visits and breaks that are over. Only the organiser can say otherwise."""
    planned = {(visit["showing"], visit["start"]) for visit in plan["visits"]}
    lost = [
        visit
        for visit in ended(earlier, now)
        if (visit["showing"], visit["start"]) not in planned and _took_place(programme, visit)
    ]
    taken = [pause for pause in earlier["breaks"] if _is_over(pause, now)]
    return {
        **plan,
        "visits": sorted([*lost, *plan["visits"]], key=_start),
        "breaks": [*taken, *_still_to_take(plan["breaks"], taken, now)],
    }


def ended(plan: StoredPlan, now: datetime | None) -> list[StoredVisit]:
    return [visit for visit in plan["visits"] if now and _is_over(visit, now)]


def _took_place(programme: Programme, visit: StoredVisit) -> bool:
    showing = showing_of(programme, visit)
    return showing is not None and showing.opens == datetime.fromisoformat(visit["opens"])


def _still_to_take(breaks: list[PeriodRecord], taken: list[PeriodRecord], now: datetime) -> list[PeriodRecord]:
    """A plan lists all of a day's breaks in order, so its first ones of each name are those that have been taken."""
    behind = Counter((pause["day"], pause["title"]) for pause in taken)
    ahead = []
    for pause in sorted(breaks, key=_start):
        behind[pause["day"], pause["title"]] -= 1
        if behind[pause["day"], pause["title"]] < 0 and not _is_over(pause, now):
            ahead.append(pause)
    return ahead


def _start(period: Stop | PeriodRecord) -> datetime:
    return datetime.fromisoformat(period["start"])


def _is_over(period: Stop | PeriodRecord, now: datetime) -> bool:
    return datetime.fromisoformat(period["end"]) <= now
