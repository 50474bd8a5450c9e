"""What an attendee's settings, and their reports from the day, do to their plan. Nothing here saves."""

from dataclasses import replace
from datetime import datetime, timedelta

from daywise.programme import DaywiseError, Level, Visit, Wishes
from daywise.service.attending import history, messages, notices
from daywise.service.attending.plans import PlanService
from daywise.service.attending.situation import has_begun, reported_room
from daywise.service.messages import EventNotUnderWay, VisitNotAhead
from daywise.store import Account
from daywise.store.attendees.replanning import FoundFull

AT_THE_DOOR = timedelta(minutes=20)
"""Someone who finds a room full this close to the start is taken to be standing there."""
DOUBLE_TAP = timedelta(seconds=5)
TASTE = ("fill", "prefer_unrecorded", "fullness", "night", "meals", "cohort")
"""The wishes that bear on suggestions alone, so that those made under other ones have to go."""


def change_settings(
    plans: PlanService,
    *,
    name: str | None,
    consent: bool | None,
    interests: tuple[str, ...] | None,
    wishes: Wishes | None,
) -> Account:
    """None leaves a setting as it is. A new taste starts afresh; new rules change as little as they can."""
    old = plans.account
    new = replace(
        old,
        name=old.name if name is None else name,
        consent=old.consent if consent is None else consent,
        interests=old.interests if interests is None else interests,
        wishes=old.wishes if wishes in (None, plans.wishes) else wishes,
    )
    same_wishes = new.wishes == old.wishes
    if same_wishes and new.interests == old.interests:
        return history.as_step(
            plans, new, messages.ChangedConsent() if new.name == old.name else messages.ChangedName()
        )
    kept = plans.visits if _taste(old) == _taste(new) or old.replanning.joint else plans.begun
    ahead = {visit.activity.id for visit in plans.visits if not has_begun(visit, plans.now)}
    musts = {id for id, pick in old.picks.items() if pick.level is Level.MUST}
    new = plans.replan(new, kept, insisted=ahead & musts, ease_wishes=same_wishes)
    return history.as_step(plans, new, messages.ChangedSettings())


def plan_afresh(plans: PlanService) -> Account:
    """The attendee's own best plan by all that is known now, whatever was suggested or agreed before."""
    alone = replace(plans.account, replanning=plans.account.replanning.alone())
    return history.as_step(plans, plans.replan(alone, plans.begun), messages.PlannedAfresh())


def dismiss_changes(plans: PlanService) -> Account:
    return replace(plans.account, replanning=notices.dismissed(plans.snapshot, plans.account.replanning))


def report_delay(plans: PlanService, minutes: int, room: str) -> Account:
    """Replans for someone who can set off only in `minutes`. Without a `room`, they are where they last were."""
    now = _require_under_way(plans)
    state = plans.account.replanning
    free_from = now + timedelta(minutes=minutes)
    if state.free_from and abs(free_from - state.free_from) <= DOUBLE_TAP and room in ("", state.room):
        return plans.account
    room = room or reported_room(plans.programme, state, plans.visits, now)

    def stays(visit: Visit) -> bool:
        is_under_way = visit.start <= now < visit.end
        return not is_under_way or room in ("", visit.room)

    delayed = replace(plans.account, replanning=replace(state, free_from=free_from, room=room))
    return history.as_step(plans, plans.replan(delayed, filter(stays, plans.visits)), messages.RanLate(free_from))


def report_full(plans: PlanService, activity_id: str) -> Account:
    """Replans without the next visit to this activity, whose room is full, and with its fallback in its place."""
    state = plans.account.replanning
    visit = next((one for one in plans.visits if one.activity.id == activity_id and one.end > plans.time), None)
    is_marked = visit is not None and visit.showing in plans.snapshot.full
    if not is_marked and _is_reported(plans, activity_id, visit):
        return plans.account
    now = plans.time if is_marked else _require_under_way(plans)
    if visit is None:
        raise DaywiseError(VisitNotAhead())
    kept = [other for other in plans.visits if other is not visit]
    state = replace(state, full=(*state.full, FoundFull(visit.showing.id, visit.showing.opens, is_marked, now)))
    is_delayed = state.free_from is not None and state.free_from > now
    is_busy = is_delayed or any(other.start <= now < other.end for other in kept)
    if visit.start - now <= AT_THE_DOOR and not is_busy and not is_marked:
        state = replace(state, free_from=now, room=visit.room)
    if fallback := plans.fallback_of(visit):
        kept.append(fallback)
    new = plans.replan(replace(plans.account, replanning=state), kept)
    return history.as_step(plans, new, messages.FoundRoomFull(visit.activity.title))


def _is_reported(plans: PlanService, activity_id: str, next_visit: Visit | None) -> bool:
    """Whether this report repeats one. A second tap must not shut the later showing that the first one led to."""
    own = {showing.id for showing in plans.programme.activity(activity_id).showings}
    reports = [found for found in plans.account.replanning.full if found.showing in own]
    if next_visit is None:
        return bool(reports)
    return any(found.reported and abs(plans.time - found.reported) <= DOUBLE_TAP for found in reports)


def _require_under_way(plans: PlanService) -> datetime:
    if not plans.snapshot.overview.is_under_way(plans.time):
        raise DaywiseError(EventNotUnderWay())
    return plans.time


def _taste(account: Account) -> tuple[object, ...]:
    """What decides the suggestions, were there no rules."""
    return (account.interests, *(getattr(account.wishes, name) for name in TASTE))
