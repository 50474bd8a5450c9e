"""What there is to offer: something else for a stretch of time, one more activity, and the ways out of a clash."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import islice
from math import inf

from daywise.formats.plans.records import Stop, visit_stop
from daywise.planning import allowance
from daywise.programme import ConflictError, DaywiseError, Level, Pick, Visit
from daywise.programme.identity import picked_showings
from daywise.programme.messages import Message
from daywise.service.attending.messages import (
    AlternativesUntried,
    DoWithoutBreak,
    DropAppointment,
    MakeLike,
    Unplaced,
    WaysOutUntried,
)
from daywise.service.attending.offers import Edit, Offer, tried
from daywise.service.attending.picking import WANTING, PickEdits, on_day, set_picks
from daywise.service.attending.plans import PlanService
from daywise.service.attending.reports import Difference
from daywise.service.attending.situation import has_ended

ALTERNATIVE_COUNT = 6
MAX_TRIES = 12
"""For one list of offers. Each is a whole plan."""


@dataclass(frozen=True, slots=True)
class Preview:
    """What adding an activity would do, as a like and as a must-go; or the `conflict` that rules out the latter."""

    like: Offer | None
    must: Offer | None
    conflict: Message | None = None
    ways_out: tuple[Offer, ...] = ()


@dataclass(frozen=True, slots=True)
class Clash:
    """Why picks are refused.

    Attributes:
        activities: The ids of all the must-gos that stand in the way. A conflict names only those of one clash.
        ways_out: How one must-go can be had after all: others become likes, or a wish gives way for a day.
    """

    message: Message
    activities: tuple[str, ...]
    ways_out: tuple[Offer, ...]


def preview(plans: PlanService, activity_id: str, showing_id: str = "") -> Preview:
    """Of one showing if it is named, else of what the attendee's pick allows."""
    pick = plans.account.picks.get(activity_id, Pick(plans.programme.activity(activity_id).id))
    if showing_id:
        day = plans.programme.clock.day_of(plans.programme.showings[showing_id].showing.opens)
        pick = on_day(pick, Pick(activity_id, showing=showing_id), day)
    like = tried(plans, Edit({activity_id: replace(pick, level=Level.LIKE)}))
    as_must = {activity_id: replace(pick, level=Level.MUST)}
    try:
        must = tried(plans, Edit(as_must))
    except ConflictError as conflict:
        refused = clash(plans, as_must, conflict)
        return Preview(like if like.visit else None, None, refused.message, refused.ways_out)
    obstacle = None if must.visit else plans.of(set_picks(plans, as_must)).obstacle(pick)
    said = Unplaced(plans.snapshot.title_of(activity_id), obstacle) if obstacle else None
    return Preview(like if like.visit else None, must if must.visit else None, said)


def alternatives(
    plans: PlanService, since: datetime, until: datetime, replacing: str = ""
) -> list[tuple[Visit, Offer]]:
    """The best things to do in a stretch of the plan, which leave all outside it as it is.

    `replacing` is the id of the showing whose visit is to go. By default, any in the stretch may.
    """
    inside = [one for one in plans.visits if one.start < until and since < one.end and not has_ended(one, plans.now)]
    if replacing:
        inside = [visit for visit in inside if visit.showing.id == replacing]
    situation = plans.situation()
    if len(inside) == 1:  # also one that is under way, which the planner would take for past
        situation = replace(situation, previous=tuple(one for one in situation.previous if one is not inside[0]))
    found = plans.snapshot.guide.alternatives(plans.attendee, plans.wishes, situation, since, until, top=MAX_TRIES)
    fallbacks = filter(None, map(plans.fallback_of, inside[:1]))
    candidates: dict[str, Visit] = {}
    for visit in (*fallbacks, *found):
        if all(visit.activity.id != other.activity.id for other in inside):
            candidates.setdefault(visit.activity.id, visit)
    offers = list(islice(_fitting(plans, list(candidates.values()), inside), ALTERNATIVE_COUNT))
    if candidates and not offers and allowance.is_spent():
        raise DaywiseError(AlternativesUntried())
    return offers


def _fitting(plans: PlanService, candidates: list[Visit], inside: list[Visit]) -> Iterator[tuple[Visit, Offer]]:
    """Those that come at their time, and disturb nothing that would not go with any change, such as a full room."""
    replaced = list(map(visit_stop, inside))

    @cache
    def unavoidable() -> list[Stop]:
        unchanged = plans.of(plans.replan(plans.account, plans.visits))
        return Difference.between(plans.stored_visits, unchanged.stored_visits).disturbed

    for visit in candidates:
        picks = {visit.activity.id: _wanting(plans, visit)}
        for other in inside:
            if len(inside) == 1 or (other.start < visit.end and visit.start < other.end):
                skip = Pick(other.activity.id, Level.SKIP)
                picks[skip.activity] = on_day(plans.account.picks.get(skip.activity), skip, other.day)
        with suppress(ConflictError):
            offer = tried(plans, Edit(picks))
            others = (one for one in offer.difference.disturbed if one not in replaced)
            if offer.visit == visit_stop(visit) and all(one in unavoidable() for one in others):
                yield visit, offer
        if allowance.is_spent():
            return


def _wanting(plans: PlanService, visit: Visit) -> Pick:
    earlier = plans.account.picks.get(visit.activity.id)
    level = earlier.level if earlier and earlier.level in WANTING else Level.LIKE
    return on_day(earlier, Pick(visit.activity.id, level, visit.start, showing=visit.showing.id), visit.day)


def clash(plans: PlanService, picks: PickEdits, conflict: ConflictError) -> Clash:
    """All that there is to say of picks that were refused with this conflict."""
    musts = {id: pick for id, pick in picks.items() if pick and pick.level is Level.MUST}
    asked = Edit(musts | {id: pick for id, pick in picks.items() if pick})
    yielded, offer = _yielding(plans, asked, conflict=conflict)
    activities = tuple(dict.fromkeys([*conflict.activities, *(id for id in yielded.picks if id not in picks)]))
    if len(musts) != 1:
        return Clash(conflict.message, activities, ())
    [must] = musts.values()
    ways_out = [offer] if offer and offer.visit else []
    fewest = len(ways_out[0].price) if ways_out else inf
    for edit, price in islice(_easings(plans, asked, must), MAX_TRIES - 1):
        if ways_out and len(price) > 1:
            continue
        _, offer = _yielding(plans, edit, price)
        if offer and offer.visit and len(offer.price) - len(price) < fewest:
            ways_out.append(offer)
    message = WaysOutUntried(conflict.message) if allowance.is_spent() else conflict.message
    return Clash(message, activities, tuple(ways_out))


def _easings(plans: PlanService, edit: Edit, must: Pick) -> Iterator[tuple[Edit, tuple[Message, ...]]]:
    """The edit without each break or appointment of the must-go's days; then without all of a day's."""
    clock = plans.programme.clock
    showings = picked_showings(plans.programme.activity(must.activity), must)
    for day in sorted({clock.day_of(showing.opens) for showing in showings}):
        breaks = {(one, day): DoWithoutBreak(one.since, one.until, day) for one in plans.wishes.breaks}
        for off, price in breaks.items():
            yield replace(edit, breaks_off=(off,)), (price,)
        for own in plans.wishes.appointments:
            if clock.day_of(own.start) == day:
                yield replace(edit, cancelling=(own,)), (DropAppointment(own.title),)
        if len(breaks) > 1:
            yield replace(edit, breaks_off=tuple(breaks)), tuple(breaks.values())


def _yielding(
    plans: PlanService, edit: Edit, price: tuple[Message, ...] = (), conflict: ConflictError | None = None
) -> tuple[Edit, Offer | None]:
    """The edit with clashing must-gos as likes, one at a time, and its offer if that settles the conflict in time.

    `conflict` is the one that the edit is already known to have.
    """
    likes: list[Message] = []
    while not allowance.is_spent():
        if conflict:
            others = [id for id in conflict.activities if id not in edit.picks]
            if not others:
                break
            like = replace(plans.account.picks[others[-1]], level=Level.LIKE)
            edit = replace(edit, picks={**edit.picks, like.activity: like})
            likes.append(MakeLike(plans.snapshot.title_of(like.activity)))
        try:
            offer = tried(plans, edit, (*likes, *price))
        except ConflictError as further:
            conflict = further
        else:
            return edit, None if allowance.is_spent() else offer  # what was hurried might not come out the same again
    return edit, None
