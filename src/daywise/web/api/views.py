"""Turns what the service gives into the shapes of `schemas`."""

from collections.abc import Iterable
from datetime import datetime, timedelta

import orjson
from fastapi import Response

from daywise.formats.plans.records import category, visit_stop, web_link
from daywise.formats.plans.stored import in_words
from daywise.programme import Activity, Pick, Programme, Room
from daywise.programme.clock import Clock
from daywise.service.attending.friends import Friend, JointPlan
from daywise.service.attending.offers import Preview
from daywise.service.attending.plans import PlanService
from daywise.service.browsing import Hit
from daywise.service.snapshot import Snapshot
from daywise.store.accounts import WISHES
from daywise.web.api import schemas
from daywise.web.messages import OwnShareLabel, UnnamedFriend
from daywise.web.wording import change_in_words, phrase

MAX_PEOPLE_IN_LIST = 4
"""A paper can have dozens of authors. The activity's own page names them all."""


def json_response(body: object, status: int = 200) -> Response:
    """Skips FastAPI's check and encoding of the body, which would take longer than making the plan."""
    return Response(orjson.dumps(body), status, media_type="application/json")


def event(snapshot: Snapshot, now: datetime) -> schemas.EventJson:
    programme = snapshot.programme
    overview = snapshot.overview
    return {
        "uid": snapshot.edition.uid,
        "title": programme.title,
        "timezone": programme.clock.zone,
        "day_change": programme.clock.day_change.isoformat("minutes"),
        "revision": snapshot.revision,
        "simulated": snapshot.edition.simulated,
        "now": now.isoformat(),
        "starts": overview.starts.isoformat(),
        "ends": programme.clock.local(overview.ends).isoformat(),
        "hours": [wall.isoformat("minutes") for wall in overview.hours],
        "activities": len(programme.activities),
        "days": [day.isoformat() for day in programme.days],
        "day_spans": _day_spans(programme),
        "categories": snapshot.search_index.categories,
        "topics": list(snapshot.topics),
        "languages": list(overview.languages),
        "offers": list(overview.details),
        "rooms": [_room(room) for room in programme.rooms],
    }


def _day_spans(programme: Programme) -> list[schemas.DaySpan]:
    """With the eve of each day, to which its small hours belong."""
    eves = (day - timedelta(days=1) for day in programme.days)
    spans: list[schemas.DaySpan] = []
    for day in sorted({*programme.days, *eves}):
        start, end = programme.clock.span(day)
        spans.append({"day": day.isoformat(), "start": start.isoformat(), "end": end.isoformat()})
    return spans


def _room(room: Room) -> schemas.RoomJson:
    return {
        "name": room.name,
        "latitude": room.latitude,
        "longitude": room.longitude,
        "floor": room.floor,
        "building": room.building,
    }


def entries(programme: Programme, hits: Iterable[Hit]) -> list[schemas.Entry]:
    return [_entry(programme.clock, hit) for hit in hits]


def _entry(clock: Clock, hit: Hit) -> schemas.Entry:
    showing = hit.showing
    return {
        "activity": hit.activity.id,
        "title": hit.activity.title,
        "category": category(hit.activity),
        "room": showing.room,
        "day": clock.day_of(showing.opens).isoformat(),
        "start": clock.local(showing.opens).isoformat(),
        "end": clock.local(showing.closes).isoformat(),
        "showing": showing.id,
        "minutes": round(showing.duration / timedelta(minutes=1)),
        "drop_in": showing.drop_in,
        "people": list(hit.activity.people[:MAX_PEOPLE_IN_LIST]),
        "reason": phrase(hit.reason),
    }


def activity(programme: Programme, activity: Activity) -> schemas.ActivityJson:
    showings = sorted(activity.showings, key=lambda showing: showing.opens)
    return {
        "activity": activity.id,
        "title": activity.title,
        "description": activity.description,
        "categories": list(activity.categories),
        "tags": list(activity.tags),
        "people": list(activity.people),
        "block": activity.block,
        "link": web_link(activity),
        "price": activity.price,
        "min_age": activity.min_age,
        "language": activity.language,
        "recorded": activity.recorded,
        "showings": entries(programme, (Hit(activity, showing) for showing in showings)),
    }


def me(plans: PlanService) -> dict[str, object]:
    """In the shape of `schemas.Me`."""
    account = plans.account
    full = {showing.id for showing in plans.snapshot.full}
    return {
        "version": account.version,
        "revision": account.revision,
        "now": plans.time,
        "name": account.name,
        "consent": account.consent,
        "interests": account.interests,
        "wishes": orjson.Fragment(WISHES.dump_json(plans.wishes)),
        "picks": [_pick(plans.snapshot, pick) for pick in account.picks.values()],
        "plan": in_words(plans.stored, phrase),
        "changes": [{**change, "text": change_in_words(change)} for change in account.replanning.changes],
        "full": [visit["activity"] for visit in plans.stored["visits"] if visit["showing"] in full],
        "can_undo": account.undo is not None,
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
    }


def _pick(snapshot: Snapshot, pick: Pick) -> schemas.PickJson:
    programme = snapshot.programme
    return {
        "activity": pick.activity,
        "title": snapshot.title_of(pick.activity),
        "level": pick.level,
        "start": programme.clock.local(pick.start).isoformat() if pick.start else None,
        "daily": pick.daily,
        "cancelled": pick.activity not in programme.index,
    }


def preview(preview: Preview) -> schemas.Preview:
    return {
        "visit": visit_stop(preview.visit) if preview.visit else None,
        "displaced": [visit_stop(visit) for visit in preview.displaced],
        "like_is_enough": preview.like_is_enough,
        "conflict": phrase(preview.conflict) if preview.conflict else "",
    }


def friend(friend: Friend) -> schemas.Friend:
    return {"id": friend.id, "name": _name(friend), "visits": [visit_stop(visit) for visit in friend.visits]}


def together(programme: Programme, joint: JointPlan) -> schemas.Together:
    local = programme.clock.local
    return {
        "visits": [{**visit_stop(visit), "opens": local(visit.showing.opens).isoformat()} for visit in joint.visits],
        "shares": [
            (phrase(OwnShareLabel()), joint.own_share),
            *((_name(friend), share) for friend, share in joint.friends_shares),
        ],
    }


def _name(friend: Friend) -> str:
    return friend.name or phrase(UnnamedFriend())
