"""Trying a showing in another room or at another time. Moves add up in the pending revision."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from daywise.programme import Activity, DaywiseError, Programme, Showing, find_room
from daywise.service.organising import pending
from daywise.service.organising.messages import AlreadyThere, FarFromEvent, NothingToMove, StaleShowing
from daywise.store import Store

MAX_DISTANCE = timedelta(days=7)
"""From the event's days. A start further off is more likely a mistyped month or year."""


@dataclass(frozen=True, slots=True)
class Move:
    """Where and when a showing is to be.

    Attributes:
        showing: Its id.
        room: As it was typed; empty for an unknown room.
        start: On the event's clock, unless it has a time zone. Without one, the time stays.
        repeat: Whether this is a further showing, and the first stays too.
    """

    showing: str
    room: str
    start: datetime | None = None
    repeat: bool = False


def try_moves(store: Store, running: Programme, moves: Sequence[Move]) -> None:
    """Adds the moves to the trial that is pending, or starts one. If any is refused, none is made."""
    if not moves:
        raise DaywiseError(NothingToMove())
    programme = _trial(store)
    activities = {activity.id: activity for activity in programme.activities}
    for move in moves:
        if move.showing not in programme.showings:
            raise DaywiseError(StaleShowing())
        activity, showing = programme.showings[move.showing]
        activities[activity.id] = _place(activities[activity.id], _moved(showing, move, running), move.repeat)
    pending.propose(store, replace(programme, activities=tuple(activities.values())), "trial")


def _trial(store: Store) -> Programme:
    """The programme with the moves so far. The organiser's edits are laid over it when it is applied."""
    revision = pending.refreshed(store)
    if revision and revision.origin == "trial":
        return pending.programme_of(store, revision.id)
    return store.programmes.unedited()


def _moved(showing: Showing, move: Move, running: Programme) -> Showing:
    room = find_room(running, move.room) if move.room else ""
    opens = _instant(running, move.start) if move.start else showing.opens
    return replace(showing, room=room, opens=opens, closes=opens + (showing.closes - showing.opens))


def _instant(programme: Programme, start: datetime) -> datetime:
    if not programme.days[0] - MAX_DISTANCE <= start.date() <= programme.days[-1] + MAX_DISTANCE:
        raise DaywiseError(FarFromEvent(start.date()))
    return programme.clock.instant(start)


def _place(activity: Activity, moved: Showing, repeat: bool) -> Activity:
    """The activity with the moved showing, beside its original or in its place."""
    if any(showing.room == moved.room and showing.opens == moved.opens for showing in activity.showings):
        raise DaywiseError(AlreadyThere())
    if repeat:
        return replace(activity, showings=(*activity.showings, replace(moved, id="", uid="")))
    showings = tuple(moved if showing.id == moved.id else showing for showing in activity.showings)
    return replace(activity, showings=showings)
