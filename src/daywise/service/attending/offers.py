"""What an attendee could do instead or as well. Nothing here changes their plan."""

from dataclasses import dataclass, replace
from datetime import datetime

from daywise.programme import Activity, ConflictError, Level, Pick, Visit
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
    """The best things to do in this stretch of the plan that keep the wishes and leave the rest as it is."""
    visits = plans.snapshot.guide.alternatives(
        plans.attendee, plans.wishes, plans.situation(), since, until, top=ALTERNATIVE_COUNT
    )
    return [Hit(visit.activity, visit.showing, visit.reason) for visit in visits]
