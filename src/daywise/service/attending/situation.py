"""Where an attendee is taken to be, from when they are free, and which doors are shut to them."""

from dataclasses import replace
from datetime import datetime, timedelta

from daywise.programme import Situation, Visit
from daywise.service.snapshot import Snapshot
from daywise.store.replanning import ReplanningState

REPORT_LIFETIME = timedelta(minutes=5)
"""How long after they could set off a reported place still counts as where the attendee is."""


def has_begun(visit: Visit, now: datetime | None) -> bool:
    return now is not None and visit.start <= now


def situation_of(
    snapshot: Snapshot, state: ReplanningState, previous: tuple[Visit, ...], now: datetime | None
) -> Situation:
    """By what the organiser has marked and the attendee has reported. `now` is None unless the event is under way."""
    programme = snapshot.programme
    full = snapshot.full | state.full_showings(programme)
    # Whoever is inside already keeps their seat when the organiser closes the door.
    full -= {visit.showing for visit in previous if has_begun(visit, now)}
    situation = Situation(previous, now, full=full, crowded=snapshot.crowded)
    if now is None or state.free_from is None or now >= state.free_from + REPORT_LIFETIME:
        return situation
    room_exists = any(room.name == state.room for room in programme.rooms)
    return replace(situation, now=max(now, state.free_from), room=state.room if room_exists else "")


def with_walk_begun(situation: Situation, buffer_minutes: int) -> Situation:
    """Someone who should be on their way is taken to be, or any like would cost them the visit ahead."""
    now = situation.now
    if now is None:
        return situation
    ahead = next((visit for visit in situation.previous if visit.end > now), None)
    if ahead and ahead.start - timedelta(minutes=ahead.walk + buffer_minutes) <= now:
        return replace(situation, room=ahead.room)
    return situation
