"""What an attendee could do instead or as well. Nothing here changes their plan."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from daywise.programme import Activity, Appointment, ConflictError, Level, Pick, Visit, Walks
from daywise.programme.messages import Message
from daywise.service.attending.plans import PlanService
from daywise.service.browsing import Hit

ALTERNATIVE_COUNT = 6


@dataclass(frozen=True, slots=True)
class Preview:
    """What adding an activity would do: as a like if that is enough, else as a must-go.

    Attributes:
        visit: The visit that it would get, if any.
        conflict: What rules it out even as a must-go.
    """

    visit: Visit | None = None
    displaced: tuple[Visit, ...] = ()
    like_is_enough: bool = False
    conflict: Message | None = None


def preview(plans: PlanService, activity_id: str) -> Preview:
    activity = plans.programme.activity(activity_id)
    try:
        as_like = _try_level(plans, activity, Level.LIKE)
        return as_like if as_like.visit else _try_level(plans, activity, Level.MUST)
    except ConflictError as conflict:
        return Preview(conflict=conflict.message)


def _try_level(plans: PlanService, activity: Activity, level: Level) -> Preview:
    pick = replace(plans.account.picks.get(activity.id, Pick(activity.id)), level=level)
    visits = plans.try_pick(pick).visits
    planned = {visit.activity.id for visit in visits}
    return Preview(
        visit=next((visit for visit in visits if visit.activity.id == activity.id), None),
        displaced=tuple(visit for visit in plans.visits if visit.activity.id not in planned),
        like_is_enough=level is Level.LIKE,
    )


def alternatives(plans: PlanService, since: datetime, until: datetime) -> list[Hit]:
    """The best things to do in this stretch of the plan that leave time to walk from and to the rest."""
    programme, wishes, snapshot = plans.programme, plans.wishes, plans.snapshot
    fixed: list[Visit | Appointment] = [*plans.visits, *wishes.appointments]
    opens, closes = programme.clock.span(programme.clock.day_of(since))
    spare = timedelta(minutes=wishes.buffer)
    free, origin = max([(plans.now or opens, ""), *((one.end + spare, one.room) for one in fixed if one.end <= since)])
    due, target = min([(closes, ""), *((one.start - spare, one.room) for one in fixed if one.start >= until)])
    walks = Walks(programme, wishes.pace)
    done = {pick.activity for pick in plans.attendee.picks if pick.level in (Level.SKIP, Level.ATTENDED)}
    done |= {visit.activity.id for visit in plans.visits}
    scores = snapshot.ranker.score([plans.attendee])[0]
    found: dict[int, Hit] = {}
    for activity, showing in snapshot.search_index.rows:
        place, position = walks.place[showing.room], programme.index[activity.id]
        start = max(showing.opens, free + timedelta(seconds=int(walks.seconds[walks.place[origin], place])))
        end = min(showing.closes, due - timedelta(seconds=int(walks.seconds[place, walks.place[target]])))
        fits = end - start >= showing.duration and start < until and end > since
        if fits and scores[position] > 0 and not activity.filler and activity.id not in done:
            found.setdefault(position, Hit(activity, showing))
    best = sorted(found, key=lambda position: (-scores[position], position))[:ALTERNATIVE_COUNT]
    reasons = snapshot.ranker.reasons(plans.attendee, best)
    return [replace(found[position], reason=reason) for position, reason in zip(best, reasons, strict=True)]
