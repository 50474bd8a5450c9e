"""The one shape of a plan as JSON: for `--json` and `--previous`, the API and the store.

Times are ISO 8601 on the event's clocks, with their offset. Reasons and notes are `Said` as text, except in the store,
which keeps them as data. Plans that were stored earlier lack the fields that are not required.
"""

import re
from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import Generic, NotRequired, TypeVar

from typing_extensions import TypedDict  # Pydantic reads the standard one only from Python 3.12

from daywise.programme import SUBCATEGORY, Activity, Missed, Plan, Programme, Showing, Visit
from daywise.programme.messages import Message
from daywise.programme.plan import SplitOffer

Said = TypeVar("Said")
CACHED_TIMES = 4096  # all plans of an event name the same few, and to write one out takes long
_WEB_LINK = re.compile(r"https?://\S+", re.IGNORECASE)


class Named(TypedDict):
    """An activity's id and title."""

    activity: str
    title: str


class Stop(Named):
    """Where someone is and when: all that a share link reveals."""

    category: str
    room: str
    day: str
    start: str
    end: str


class VisitRecord(Stop, Generic[Said]):
    """A visit to the showing with the id `showing`. `walk`, `late` and `early` are minutes."""

    showing: str
    opens: str
    uid: str
    drop_in: bool
    score: float
    walk: int
    late: int
    early: int
    reason: Said
    steered: bool
    fallback: "VisitRecord[Said] | None"
    price: NotRequired[float | None]
    state: NotRequired[str]
    spot: NotRequired[str]


class PeriodRecord(TypedDict):
    """A break, or one of the attendee's appointments with the minutes of the `walk` to it."""

    title: str
    room: str
    day: str
    start: str
    end: str
    walk: NotRequired[int]


class SplitRecord(TypedDict):
    """An offer to leave the showing `first` early, and to come late to `second`."""

    first: str
    second: str
    first_title: str
    second_title: str
    leave: str
    arrive: str


class BookingRecord(Named):
    """A visit to reserve or pay for. `uid` is the organiser's own id for it."""

    showing: str
    uid: str
    start: str
    price: float | None
    link: str


class MissedRecord(Named, Generic[Said]):
    """A liked activity that is not in the plan, the days on which it is on, and why."""

    days: list[str]
    reason: Said
    recorded: bool
    split: NotRequired[SplitRecord | None]


class RecordingRecord(Named):
    """An activity to watch later."""

    link: str


class PlanRecord(TypedDict, Generic[Said]):
    """A whole plan. In a group's, `shares` is what each member gets of the score of their own best plan."""

    attendee: str
    score: float
    bound: float
    visits: list[VisitRecord[Said]]
    breaks: list[PeriodRecord]
    appointments: list[PeriodRecord]
    missed: list[MissedRecord[Said]]
    watch_later: list[RecordingRecord]
    shares: dict[str, float]
    notes: list[Said]
    total: NotRequired[float]
    to_book: NotRequired[list[BookingRecord]]


def plan_record(programme: Programme, plan: Plan) -> PlanRecord[str]:
    """The plan with its reasons and notes in words."""
    return record_saying(programme, plan, str)


def visit_record(programme: Programme, visit: Visit) -> VisitRecord[str]:
    """The visit with its reason in words."""
    return _visit(programme, visit, str)


def record_saying(programme: Programme, plan: Plan, say: Callable[[Message], Said]) -> PlanRecord[Said]:
    """The plan with each message as `say` gives it."""
    return {
        "attendee": plan.attendee,
        "score": float(plan.score),
        "bound": float(plan.bound),
        "visits": [_visit(programme, visit, say) for visit in plan.visits],
        "breaks": [_period(programme, pause.name or "Break", "", pause.start, pause.end) for pause in plan.breaks],
        "appointments": [
            _period(programme, own.title, own.room, own.start, own.end, plan.appointment_walks.get(own, 0))
            for own in plan.appointments
        ],
        "missed": [_missed(programme, missed, say(missed.reason)) for missed in plan.missed],
        "watch_later": [{"activity": one.id, "title": one.title, "link": web_link(one)} for one in plan.watch_later],
        "shares": {member: float(share) for member, share in plan.shares.items()},
        "notes": [say(note) for note in plan.notes],
        "total": plan.total,
        "to_book": [_booking(visit) for visit in plan.to_book],
    }


def visit_stop(visit: Visit) -> Stop:
    """Only the where and when of a visit."""
    return {
        "activity": visit.activity.id,
        "title": visit.activity.title,
        "category": category(visit.activity),
        "room": visit.room,
        "day": visit.day.isoformat(),
        "start": _iso(visit.start, visit.start.tzinfo),
        "end": _iso(visit.end, visit.end.tzinfo),
    }


def stop(visit: Stop) -> Stop:
    """Only the where and when of a visit's record."""
    return {
        "activity": visit["activity"],
        "title": visit["title"],
        "category": visit["category"],
        "room": visit["room"],
        "day": visit["day"],
        "start": visit["start"],
        "end": visit["end"],
    }


def category(activity: Activity) -> str:
    """The broadest label that the activity has."""
    return activity.categories[0].partition(SUBCATEGORY)[0] if activity.categories else ""


def web_link(activity: Activity, showing: Showing | None = None) -> str:
    """The showing's or the activity's link, unless it leads elsewhere than to the web, as `javascript:` does."""
    link = activity.link_of(showing) if showing else activity.link
    return link if _WEB_LINK.fullmatch(link) else ""


def _visit(programme: Programme, visit: Visit, say: Callable[[Message], Said]) -> VisitRecord[Said]:
    showing = visit.showing
    opens = programme.clock.local(showing.opens)
    return {
        **visit_stop(visit),
        "showing": showing.id,
        "opens": _iso(opens, opens.tzinfo),
        "uid": showing.uid,
        "drop_in": showing.drop_in,
        "score": float(visit.score),
        "walk": visit.walk,
        "late": visit.late,
        "early": visit.early,
        "reason": say(visit.reason),
        "steered": visit.steered,
        "fallback": _visit(programme, visit.fallback, say) if visit.fallback else None,
        "price": visit.price,
        "state": showing.state.value,
        "spot": showing.spot,
    }


@lru_cache(CACHED_TIMES)
def _iso(moment: datetime, zone: tzinfo | None) -> str:
    """The `zone` tells apart one instant at two offsets, which are equal as keys."""
    return moment.isoformat()


def _booking(visit: Visit) -> BookingRecord:
    return {
        "activity": visit.activity.id,
        "title": visit.activity.title,
        "showing": visit.showing.id,
        "uid": visit.showing.uid,
        "start": visit.start.isoformat(),
        "price": visit.price,
        "link": web_link(visit.activity, visit.showing),
    }


def _period(programme: Programme, title: str, room: str, start: datetime, end: datetime, walk: int = 0) -> PeriodRecord:
    clock = programme.clock
    return {
        "title": title,
        "room": room,
        "day": clock.day_of(start).isoformat(),
        "start": clock.local(start).isoformat(),
        "end": clock.local(end).isoformat(),
        "walk": walk,
    }


def _missed(programme: Programme, missed: Missed, reason: Said) -> MissedRecord[Said]:
    activity = missed.activity
    return {
        "activity": activity.id,
        "title": activity.title,
        "days": sorted({programme.clock.day_of(showing.opens).isoformat() for showing in activity.showings}),
        "reason": reason,
        "recorded": bool(activity.recorded),
        "split": _split(missed.offer) if missed.offer else None,
    }


def _split(offer: SplitOffer) -> SplitRecord:
    return {
        "first": offer.split.first,
        "second": offer.split.second,
        "first_title": offer.first.title,
        "second_title": offer.second.title,
        "leave": offer.leave.isoformat(),
        "arrive": offer.arrive.isoformat(),
    }
