"""Turns an attendee's state, and what is reported or offered to them, into the shapes of `schemas`."""

from datetime import datetime, timedelta

import orjson

from daywise.formats.plans.messages import decode
from daywise.formats.plans.records import PlanRecord, stop, visit_stop
from daywise.formats.plans.stored import in_words
from daywise.programme import Pick, Programme, Visit
from daywise.programme.identity import picked_showings
from daywise.service.attending import notices
from daywise.service.attending.messages import Unplaced
from daywise.service.attending.offers import Offer
from daywise.service.attending.options import Preview
from daywise.service.attending.plans import PlanService
from daywise.service.attending.reports import Difference
from daywise.service.attending.session import Outcome
from daywise.service.attending.sharing.friends import Friend
from daywise.service.attending.sharing.joint import Draft, JointPlan
from daywise.service.browsing import Hit
from daywise.store import Account
from daywise.store.accounts import WISHES
from daywise.web import languages
from daywise.web.api import schemas
from daywise.web.api.views import entry
from daywise.web.messages import OwnShareLabel, UnnamedFriend
from daywise.web.wording import break_name, change_in_words, difference_in_words, full_sentence, phrase


def me(plans: PlanService, report: schemas.Report | None = None) -> dict[str, object]:
    """In the shape of `schemas.Me`."""
    account = plans.account
    state = account.replanning
    visits = plans.stored_visits
    full = {showing.id for showing in plans.snapshot.full}
    changes = (*state.changes, *notices.reopened(plans.snapshot, state, visits, plans.time))
    steps = reversed(account.history.steps)
    return {
        "version": account.version,
        "revision": account.revision,
        "now": plans.time,
        "name": account.name,
        "consent": account.consent,
        "interests": account.interests,
        "wishes": orjson.Fragment(WISHES.dump_json(plans.wishes)),
        "picks": [_pick(plans, pick) for pick in account.picks.values()],
        "plan": _plan(plans),
        "changes": [{**change, "text": change_in_words(change)} for change in changes],
        "stand_ins": [stop(visit) for visit in visits if visit["showing"] in state.stand_ins],
        "full": [visit["activity"] for visit in visits if visit["showing"] in full],
        "warnings": list(map(full_sentence, plans.warnings())),
        "can_undo": bool(account.history.steps),
        "history": [{"step": step.id, "text": full_sentence(decode(step.about))} for step in steps],
        "joint": state.joint,
        "report": report,
    }


def _plan(plans: PlanService) -> PlanRecord[str]:
    """Without the fallbacks for which it is too late to set off."""
    plan = in_words(plans.stored, languages.current().phrase)  # which keeps each language's words apart
    plan["breaks"] = [{**pause, "title": break_name(pause["title"])} for pause in plan["breaks"]]
    if plans.now:
        now = max(plans.now, plans.account.replanning.free_from or plans.now)
        for visit in plan["visits"]:
            fallback = visit["fallback"]
            if fallback and datetime.fromisoformat(fallback["start"]) - timedelta(minutes=fallback["walk"]) < now:
                visit["fallback"] = None
    return plan


def _pick(plans: PlanService, pick: Pick) -> schemas.PickJson:
    programme = plans.programme
    cancelled = notices.is_cancelled(programme, pick.activity)
    return {
        "activity": pick.activity,
        "title": plans.snapshot.title_of(pick.activity),
        "level": pick.level,
        "start": programme.clock.local(pick.start).isoformat() if pick.start else None,
        "daily": pick.daily,
        "cancelled": cancelled,
        "showing": pick.showing,
        "except_days": [day.isoformat() for day in pick.except_days],
        "next": None if cancelled else _next_occasion(plans, pick),
    }


def _next_occasion(plans: PlanService, pick: Pick) -> schemas.Occasion:
    """Or the last one, when all are over."""
    activity = plans.programme.activity(pick.activity)
    showings = sorted(picked_showings(activity, pick) or activity.showings, key=lambda showing: showing.opens)
    showing = next((one for one in showings if plans.now is None or one.closes > plans.now), showings[-1])
    clock = plans.programme.clock
    return {
        "room": showing.room,
        "day": clock.day_of(showing.opens).isoformat(),
        "start": clock.local(showing.opens).isoformat(),
        "end": clock.local(showing.closes).isoformat(),
    }


def report(outcome: Outcome) -> schemas.Report:
    difference = _difference(outcome.difference)
    unplaced: list[schemas.UnplacedJson] = []
    for pick, obstacle in outcome.unplaced():
        title = outcome.after.snapshot.title_of(pick.activity)
        unplaced.append({"activity": pick.activity, "title": title, "reason": phrase(obstacle)})
        difference["lines"].append(full_sentence(Unplaced(title, obstacle)))
    return {**difference, "step": outcome.step, "unplaced": unplaced, "repeated": outcome.repeated}


def _difference(difference: Difference) -> schemas.DifferenceJson:
    return {
        "came": list(difference.came),
        "went": list(difference.went),
        "moved": [{"was": was, "now": now} for was, now in difference.moved],
        "lines": difference_in_words(difference),
    }


def offer(offer: Offer) -> schemas.OfferJson:
    label = " ".join(map(full_sentence, offer.price))
    return {**_difference(offer.difference), "offer": offer.token, "visit": offer.visit, "label": label}


def alternative(programme: Programme, visit: Visit, tried: Offer) -> schemas.Alternative:
    listed = entry(programme.clock, Hit(visit.activity, visit.showing, visit.reason))
    return {**listed, **offer(tried), "start": visit.start.isoformat(), "end": visit.end.isoformat()}


def preview(preview: Preview) -> schemas.Preview:
    like = preview.like
    must = preview.must
    return {
        "visit": must.visit if must else None,
        "displaced": must.difference.disturbed if must else [],
        "like_is_enough": bool(like and must and like.difference == must.difference),
        "conflict": phrase(preview.conflict) if preview.conflict else "",
        "like": offer(like) if like else None,
        "must": offer(must) if must else None,
        "ways_out": list(map(offer, preview.ways_out)),
    }


def replanning_state(plans: PlanService) -> dict[str, object]:
    """For the export, which names a full showing by its activity and the time at which it opens."""
    state = plans.account.replanning
    showings = plans.programme.showings
    full = (found for found in state.full if found.showing in showings)
    return {
        "full": [[showings[found.showing].activity.id, found.opens] for found in full],
        "free_from": state.free_from,
        "room": state.room,
        "waived": state.waived,
        "changes": state.changes,
        "set_aside": state.set_aside,
        "proposal": state.proposal,
    }


def friend(friend: Friend) -> schemas.Friend:
    return {"id": friend.id, "name": _name(friend), "visits": [visit_stop(visit) for visit in friend.visits]}


def together(programme: Programme, joint: Draft) -> schemas.Together:
    local = programme.clock.local
    return {
        "visits": [{**visit_stop(visit), "opens": local(visit.showing.opens).isoformat()} for visit in joint.visits],
        "shares": [
            (phrase(OwnShareLabel()), joint.own_share),
            *((_name(friend), share) for friend, share in joint.friends_shares),
        ],
    }


def joint_plan(account: Account, joint: JointPlan) -> schemas.JointPlanJson:
    proposer = joint.members[0]
    return {
        "id": joint.id,
        "proposer": _name(proposer),
        "mine": proposer.id == account.id,
        "joined": account.replanning.joint == joint.id,
        "members": [
            {"name": _name(member), "joined": member.replanning.joint == joint.id, "you": member.id == account.id}
            for member in joint.members
        ],
        "visits": list(map(visit_stop, joint.visits)),
        "apart": list(map(visit_stop, joint.apart)),
        "offer": offer(joint.offer) if joint.offer else None,
    }


def _name(friend: Friend | Account) -> str:
    return friend.name or phrase(UnnamedFriend())
