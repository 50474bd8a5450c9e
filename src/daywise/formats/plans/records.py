"""A plan as plain JSON, and its visits read back for replanning."""

from datetime import datetime
from pathlib import Path
from typing import Any

import orjson

from daywise.programme import DaywiseError, Plan, Programme, Visit

LARGEST = 10_000_000  # bytes; a plan for a month takes under a tenth of this


def plan_record(plan: Plan) -> dict[str, Any]:
    return {
        "attendee": plan.attendee,
        "score": plan.score,
        "bound": plan.bound,
        "visits": [_visit_record(visit) for visit in plan.visits],
        "breaks": [{"start": rest.start, "end": rest.end} for rest in plan.breaks],
        "appointments": [{"title": a.title, "room": a.room, "start": a.start, "end": a.end} for a in plan.appointments],
        "missed": [{"activity": m.activity.id, "title": m.activity.title, "reason": m.reason} for m in plan.missed],
        "watch_later": [{"activity": a.id, "title": a.title, "link": a.link} for a in plan.watch_later],
        "shares": plan.shares,
        "notes": plan.notes,
    }


def _visit_record(visit: Visit) -> dict[str, Any]:
    return {
        "activity": visit.activity.id,
        "title": visit.activity.title,
        "room": visit.room,
        "start": visit.start,
        "end": visit.end,
        "score": visit.score,
        "walk": visit.walk,
        "late": visit.late,
        "early": visit.early,
        "reason": visit.reason,
        "fallback": visit.fallback and _visit_record(visit.fallback),
    }


def read_visits(path: Path | str, programme: Programme) -> tuple[Visit, ...]:
    """The visits of a plan that `daywise plan --json` printed, less those that the programme no longer has."""
    with Path(path).open("rb") as file:
        content = file.read(LARGEST + 1)
    try:
        if len(content) > LARGEST:
            raise ValueError(f"it is over {LARGEST:,} bytes")
        return tuple(visit for record in orjson.loads(content)["visits"] if (visit := _visit(record, programme)))
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise DaywiseError(f"{path}: not one plan from `daywise plan --json` ({error})") from None


def _visit(record: dict[str, Any], programme: Programme) -> Visit | None:
    if record["activity"] not in programme.index:
        return None
    activity, clock = programme.activity(record["activity"]), programme.clock
    start, end = (clock.instant(datetime.fromisoformat(record[key])) for key in ("start", "end"))
    for showing in activity.showings:
        if showing.room == record["room"] and showing.opens <= start < end <= showing.closes:
            day = clock.day_of(start if showing.drop_in else showing.opens)
            walk, late, early = (int(record[key]) for key in ("walk", "late", "early"))
            return Visit(activity, showing, day, start, end, float(record["score"]), walk, late, early)
    return None
