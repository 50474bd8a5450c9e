"""Turns the programme into the shapes of `schemas`."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

import orjson
from fastapi import Response

from daywise.formats.plans.records import category, web_link
from daywise.programme import Activity, Programme, Room
from daywise.programme.clock import Clock
from daywise.service.browsing import Hit
from daywise.service.look.colours import palette
from daywise.service.look.floor_plan import size_in_metres
from daywise.service.look.settings import Look
from daywise.service.snapshot import Snapshot
from daywise.web.api import schemas
from daywise.web.wording import phrase

MAX_PEOPLE_IN_LIST = 4
"""A paper can have dozens of authors. The activity's own page names them all."""


def json_response(body: object, status: int = 200) -> Response:
    """Skips FastAPI's check and encoding of the body, which would take longer than making the plan."""
    return Response(orjson.dumps(body), status, media_type="application/json")


def event(snapshot: Snapshot, now: datetime, look: Look, deletion_day: date | None) -> schemas.EventJson:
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
        "cohorts": list(programme.cohorts),
        "offers": list(overview.details),
        "deletion_day": deletion_day.isoformat() if deletion_day else None,
        "rooms": [_room(room) for room in programme.rooms],
        "look": _look(look),
    }


def _look(look: Look) -> schemas.LookJson:
    floor_plan: schemas.FloorPlanJson | None = None
    if look.floor_plan and (size := size_in_metres(look)):
        floor_plan = {"picture": look.floor_plan.path, "width": size[0], "height": size[1]}
    return {
        "palette": palette(look.colour) if look.colour else None,
        "logo": look.logo.path if look.logo else None,
        "welcome": look.welcome,
        "site": look.site,
        "privacy": look.privacy,
        "floor_plan": floor_plan,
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
        "x": room.x,
        "y": room.y,
        "floor": room.floor,
        "building": room.building,
    }


def entries(programme: Programme, hits: Iterable[Hit]) -> list[schemas.Entry]:
    return [entry(programme.clock, hit) for hit in hits]


def entry(clock: Clock, hit: Hit) -> schemas.Entry:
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
        "spot": showing.spot,
        "state": showing.state,
        "price": hit.activity.price_of(showing),
        "seats": showing.seats,
        "cohort": hit.activity.cohort,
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
        "max_age": activity.max_age,
        "cohort": activity.cohort,
        "language": activity.language,
        "recorded": activity.recorded,
        "showings": entries(programme, (Hit(activity, showing) for showing in showings)),
    }
