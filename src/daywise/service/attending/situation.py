"""Where an attendee is taken to be, from when they are free, and which doors are shut to them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from daywise.programme import Programme, Situation, Visit, Walks, Wishes
from daywise.programme.messages import Message
from daywise.service.attending.messages import LateForAppointment
from daywise.service.snapshot import Snapshot
from daywise.store.attendees.replanning import ReplanningState


def has_begun(visit: Visit, now: datetime | None) -> bool:
    return now is not None and visit.start <= now


def has_ended(visit: Visit, now: datetime | None) -> bool:
    return now is not None and visit.end <= now


def situation_of(
    snapshot: Snapshot, state: ReplanningState, previous: tuple[Visit, ...], now: datetime | None
) -> Situation:
    """By what the organiser has marked and the attendee has reported. `now` is None while there is no past."""
    programme = snapshot.programme
    full = snapshot.full | state.full_showings(programme)
    # Whoever is inside already keeps their seat when the organiser closes the door.
    full -= {visit.showing for visit in previous if has_begun(visit, now)}
    situation = Situation(previous, now, full=full, crowded=snapshot.crowded, settled=state.joint is not None)
    if now is None or state.free_from is None:
        return situation
    return replace(situation, now=max(now, state.free_from), room=reported_room(programme, state, previous, now))


def reported_room(programme: Programme, state: ReplanningState, visits: tuple[Visit, ...], now: datetime) -> str:
    """Where they last said that they were. That holds until their next visit begins, or the day ends."""
    since = state.free_from
    if since is None or programme.clock.day_of(since) < programme.clock.day_of(now):
        return ""
    has_moved_on = any(since <= visit.start <= now for visit in visits)
    room_exists = any(room.name == state.room for room in programme.rooms)
    return state.room if room_exists and not has_moved_on else ""


def with_walk_begun(situation: Situation, planned: tuple[Visit, ...], buffer_minutes: int) -> Situation:
    """Someone who should be on their way is taken to be, or any like would cost them the visit ahead.

    Someone who leaves a `planned` visit that is under way sets off from its room.
    """
    now = situation.now
    if now is None:
        return situation
    ahead = next((visit for visit in planned if visit.end > now), None)
    if ahead is None:
        return situation
    is_kept = any(visit.showing is ahead.showing for visit in situation.previous)
    head_start = timedelta(minutes=ahead.walk + buffer_minutes if is_kept else 0)
    return replace(situation, room=ahead.room) if ahead.start - head_start <= now else situation


def late_arrivals(situation: Situation, wishes: Wishes, walks: Walks, since: datetime) -> Iterator[Message]:
    """The appointments that someone who can set off only at `since` will not reach on time."""
    behind = [visit.room for visit in situation.previous if visit.start <= since]
    here = situation.room or (behind[-1] if behind else "")
    for appointment in wishes.appointments:
        arrival = since + timedelta(seconds=walks.between(here, appointment.room))
        if appointment.start < arrival:
            yield LateForAppointment(appointment.title, appointment.start, arrival)
