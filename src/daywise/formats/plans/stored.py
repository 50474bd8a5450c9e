"""A plan as the store keeps it, with its messages as data, and what it means in the programme as that is now."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

import orjson

from daywise.formats.plans.messages import EncodedMessage, decode, encode
from daywise.formats.plans.records import PeriodRecord, PlanRecord, VisitRecord, record_saying
from daywise.programme import Appointment, Plan, Programme, ScheduledBreak, Showing, Visit
from daywise.programme.identity import find_showing
from daywise.programme.messages import Message

StoredPlan = PlanRecord[EncodedMessage]
StoredVisit = VisitRecord[EncodedMessage]

MAX_CACHED_MESSAGES = 2**14  # those of a few hundred plans, in a few megabytes


def stored_plan(programme: Programme, plan: Plan) -> StoredPlan:
    return record_saying(programme, plan, encode)


def dump_plan(stored: StoredPlan) -> bytes:
    return orjson.dumps(stored)


def load_plan(content: bytes) -> StoredPlan:
    return orjson.loads(content)


def in_words(stored: StoredPlan, say: Callable[[Message], str] = str) -> PlanRecord[str]:
    """The plan with each message as `say` words it. This needs no programme, and builds no visits."""

    def words(encoded: EncodedMessage) -> str:
        return _words(orjson.dumps(encoded), say)

    def worded(visit: StoredVisit) -> VisitRecord[str]:
        fallback = visit["fallback"]
        return {**visit, "reason": words(visit["reason"]), "fallback": worded(fallback) if fallback else None}

    return {
        **stored,
        "visits": [worded(visit) for visit in stored["visits"]],
        "missed": [{**missed, "reason": words(missed["reason"])} for missed in stored["missed"]],
        "notes": [words(note) for note in stored["notes"]],
    }


def showing_of(programme: Programme, stored: StoredVisit) -> Showing | None:
    """What has become of a stored visit's showing; None if it is cancelled."""
    opens = datetime.fromisoformat(stored["opens"])
    return find_showing(programme, stored["activity"], stored["showing"], room=stored["room"], start=opens)


def visits_of(programme: Programme, stored: Iterable[StoredVisit]) -> tuple[Visit, ...]:
    """Stored visits as they stand in this programme: without the cancelled or fallbacks, and following the retimed."""
    visits = [_visit(programme, visit, showing) for visit in stored if (showing := showing_of(programme, visit))]
    return tuple(sorted(visits, key=lambda visit: visit.start))


def plan_of(programme: Programme, attendee: str, stored: StoredPlan) -> Plan:
    """A stored plan's visits, breaks and appointments."""
    moment = datetime.fromisoformat
    breaks = tuple(
        ScheduledBreak(date.fromisoformat(pause["day"]), moment(pause["start"]), moment(pause["end"]), _name(pause))
        for pause in stored["breaks"]
    )
    appointments = tuple(
        Appointment(own["title"], moment(own["start"]), moment(own["end"]), own["room"])
        for own in stored["appointments"]
    )
    visits = visits_of(programme, stored["visits"])
    return Plan(attendee, visits, stored["score"], stored["bound"], breaks, appointments)


def _name(pause: PeriodRecord) -> str:
    return "" if pause["title"] == "Break" else pause["title"]


def _visit(programme: Programme, stored: StoredVisit, showing: Showing) -> Visit:
    start = datetime.fromisoformat(stored["start"])
    end = datetime.fromisoformat(stored["end"])
    day = date.fromisoformat(stored["day"])
    late = stored["late"]
    early = stored["early"]
    inside = showing.opens <= start and end <= showing.closes
    if not inside or end - start + timedelta(minutes=late + early) != showing.duration:
        start = programme.clock.local(showing.opens)
        end = programme.clock.local(showing.opens + showing.duration)
        day = programme.clock.day_of(start)
        late = early = 0
    return Visit(
        programme.activity(stored["activity"]),
        showing,
        day,
        start,
        end,
        score=stored["score"],
        walk=stored["walk"],
        late=late,
        early=early,
        reason=decode(stored["reason"]),
        steered=stored["steered"],
    )


@lru_cache(MAX_CACHED_MESSAGES)
def _words(encoded: bytes, say: Callable[[Message], str]) -> str:
    """An app asks for the same plan again and again, and many people's reasons are the same."""
    return say(decode(orjson.loads(encoded)))
