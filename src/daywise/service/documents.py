"""Turns the model into the API's shapes, and stored plans back into the model."""

import re
from collections.abc import Iterable
from datetime import date, datetime

from daywise.programme import SUBCATEGORY, Activity, Appointment, Plan, Programme, ScheduledBreak, Showing, Visit
from daywise.service.schemas import ActivityJson, Entry, MissedJson, Pause, PlanJson, Stop, VisitJson

_WEB_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
moment = datetime.fromisoformat


def category(activity: Activity) -> str:
    """The broadest label that the activity has."""
    return activity.categories[0].partition(SUBCATEGORY)[0] if activity.categories else ""


def entry(programme: Programme, activity: Activity, showing: Showing, *, reason: str = "") -> Entry:
    clock = programme.clock
    return {
        "activity": activity.id,
        "title": activity.title,
        "category": category(activity),
        "room": showing.room,
        "day": clock.day_of(showing.opens).isoformat(),
        "start": clock.local(showing.opens).isoformat(),
        "end": clock.local(showing.closes).isoformat(),
        "minutes": round(showing.duration.total_seconds() / 60),
        "drop_in": showing.drop_in,
        "people": list(activity.people[:4]),
        "reason": reason,
    }


def activity_json(programme: Programme, activity: Activity) -> ActivityJson:
    return {
        "activity": activity.id,
        "title": activity.title,
        "description": activity.description,
        "categories": list(activity.categories),
        "tags": list(activity.tags),
        "people": list(activity.people),
        "block": activity.block,
        "link": activity.link if _WEB_LINK.fullmatch(activity.link) else "",
        "price": activity.price,
        "min_age": activity.min_age,
        "language": activity.language,
        "recorded": activity.recorded,
        "showings": [entry(programme, activity, one) for one in sorted(activity.showings, key=lambda s: s.opens)],
    }


def visit_json(programme: Programme, visit: Visit) -> VisitJson:
    start, opens = visit.start.isoformat(), visit.showing.opens
    return {
        "activity": visit.activity.id,
        "title": visit.activity.title,
        "category": category(visit.activity),
        "room": visit.room,
        "day": visit.day.isoformat(),
        "start": start,
        "end": visit.end.isoformat(),
        "opens": start if opens == visit.start else programme.clock.local(opens).isoformat(),
        "uid": visit.showing.uid,
        "drop_in": visit.showing.drop_in,
        "score": float(visit.score),
        "walk": visit.walk,
        "late": visit.late,
        "early": visit.early,
        "reason": str(visit.reason),
        "steered": visit.steered,
        "fallback": visit_json(programme, visit.fallback) if visit.fallback else None,
    }


def stop(visit: Stop) -> Stop:
    """Only the where and when of a visit."""
    return {
        "activity": visit["activity"],
        "title": visit["title"],
        "category": visit["category"],
        "room": visit["room"],
        "day": visit["day"],
        "start": visit["start"],
        "end": visit["end"],
    }


def plan_json(programme: Programme, plan: Plan) -> PlanJson:
    clock = programme.clock

    def pause(title: str, room: str, start: datetime, end: datetime) -> Pause:
        since, until = clock.local(start).isoformat(), clock.local(end).isoformat()
        return {"title": title, "room": room, "day": clock.day_of(start).isoformat(), "start": since, "end": until}

    def missed(activity: Activity, reason: str) -> MissedJson:
        days = sorted({clock.day_of(showing.opens).isoformat() for showing in activity.showings})
        recorded = bool(activity.recorded)
        return {"activity": activity.id, "title": activity.title, "days": days, "reason": reason, "recorded": recorded}

    return {
        "visits": [visit_json(programme, visit) for visit in plan.visits],
        "breaks": [pause("Break", "", rest.start, rest.end) for rest in plan.breaks],
        "appointments": [pause(own.title, own.room, own.start, own.end) for own in plan.appointments],
        "missed": [missed(one.activity, str(one.reason)) for one in plan.missed],
        "notes": list(map(str, plan.notes)),
        "score": float(plan.score),
        "bound": float(plan.bound),
    }


def showing_of(programme: Programme, visit: VisitJson) -> Showing | None:
    """What has become of a stored visit's showing: known by its uid, its time, or as the only one that day."""
    if visit["activity"] not in programme.index:
        return None
    showings = programme.activity(visit["activity"]).showings
    if len(showings) == 1:
        return showings[0]
    opens, day = moment(visit["opens"]), date.fromisoformat(visit["day"])
    at_that_time = [showing for showing in showings if showing.opens == opens]
    for found in (
        [showing for showing in at_that_time if showing.room == visit["room"]][:1],
        [showing for showing in showings if showing.uid and showing.uid == visit["uid"]],
        at_that_time,
        [showing for showing in showings if programme.clock.day_of(showing.opens) == day],
    ):
        if len(found) == 1:
            return found[0]
    return None


def visits_of(programme: Programme, stored: Iterable[VisitJson]) -> tuple[Visit, ...]:
    """Stored visits as they stand in this programme: without the cancelled, and following the retimed."""
    found = [_visit(programme, one, showing) for one in stored if (showing := showing_of(programme, one))]
    return tuple(sorted(found, key=lambda visit: visit.start))


def _visit(programme: Programme, one: VisitJson, showing: Showing) -> Visit:
    start, end, late, early = moment(one["start"]), moment(one["end"]), one["late"], one["early"]
    day, inside = date.fromisoformat(one["day"]), showing.opens <= start and end <= showing.closes
    if not inside or (end - start).total_seconds() + 60 * (late + early) != showing.duration.total_seconds():
        start, end = map(programme.clock.local, (showing.opens, showing.opens + showing.duration))
        day, late, early = programme.clock.day_of(start), 0, 0
    activity, score, walk, reason = programme.activity(one["activity"]), one["score"], one["walk"], one["reason"]
    return Visit(activity, showing, day, start, end, score, walk, late, early, reason, steered=one["steered"])


def plan_of(programme: Programme, attendee: str, stored: PlanJson) -> Plan:
    """A stored plan's visits, breaks and appointments."""
    breaks = (
        ScheduledBreak(date.fromisoformat(p["day"]), moment(p["start"]), moment(p["end"])) for p in stored["breaks"]
    )
    own = (Appointment(p["title"], moment(p["start"]), moment(p["end"]), p["room"]) for p in stored["appointments"])
    visits = visits_of(programme, stored["visits"])
    return Plan(attendee, visits, stored["score"], stored["bound"], tuple(breaks), tuple(own))
