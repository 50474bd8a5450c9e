"""Trying a showing in another room or at another time, or without it. The tries add up in the organiser's draft."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from daywise.changes.operations import AddShowing, Cancel, Move, Operation, Slot
from daywise.changes.overlay import replay
from daywise.programme import Activity, DaywiseError, Programme, Showing, State, find_room
from daywise.programme.model import Listed, showing_id
from daywise.service.organising.messages import AlreadyThere, FarFromEvent, NothingToMove, StaleShowing
from daywise.store import Store

MAX_DISTANCE = timedelta(days=7)
"""From the event's days. A start further off is more likely a mistyped month or year."""


@dataclass(frozen=True, slots=True)
class Placement:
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


def drafted(store: Store, running: Programme) -> Programme:
    """The programme as the draft would leave it."""
    return replay(running, store.proposals.draft().operations).programme


def try_moves(store: Store, placements: Sequence[Placement]) -> None:
    """Adds moves and repeats to the draft. If any is refused, none is made."""
    if not placements:
        raise DaywiseError(NothingToMove())
    store.proposals.add_to_draft(lambda programme: [_operation(programme, one) for one in placements])


def try_cancelling(store: Store, id: str) -> None:
    """Adds to the draft that a showing does not take place."""

    def cancel(programme: Programme) -> Iterator[Operation]:
        activity, showing = listed_showing(programme, id)
        yield Cancel(id, activity.title, Slot.of(showing))

    store.proposals.add_to_draft(cancel)


def listed_showing(programme: Programme, id: str) -> Listed:
    if id not in programme.showings:
        raise DaywiseError(StaleShowing())
    return programme.showings[id]


def _operation(programme: Programme, placement: Placement) -> Operation:
    activity, showing = listed_showing(programme, placement.showing)
    room = find_room(programme, placement.room) if placement.room else ""
    opens = instant_near(programme, placement.start) if placement.start else showing.opens
    if any(other.room == room and other.opens == opens for other in activity.showings):
        raise DaywiseError(AlreadyThere())
    slot = Slot(opens, opens + (showing.closes - showing.opens), room)
    if placement.repeat:
        return _repeat(programme, activity, slot.holding(showing))
    return Move(showing.id, activity.title, Slot.of(showing), slot)


def _repeat(programme: Programme, activity: Activity, copy: Showing) -> AddShowing:
    """That the first showing is sold out says nothing of this one."""
    id = showing_id(activity.id, copy.room, copy.opens, programme.showings)
    state = State.OPEN if copy.state in (State.SOLD_OUT, State.CANCELLED) else copy.state
    return AddShowing(id, activity.title, activity.id, replace(copy, id=id, uid="", state=state))


def instant_near(programme: Programme, start: datetime) -> datetime:
    """The instant of a typed start. Raises DaywiseError if it is far from the event's days."""
    if not programme.days[0] - MAX_DISTANCE <= start.date() <= programme.days[-1] + MAX_DISTANCE:
        raise DaywiseError(FarFromEvent(start.date()))
    return programme.clock.instant(start)
