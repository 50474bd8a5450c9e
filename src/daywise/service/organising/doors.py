"""What is on in each room now, and the marks on showings that are full."""

import logging
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from daywise.programme import Activity, DaywiseError, Programme, Showing, fold
from daywise.service.organising.messages import StaleShowing
from daywise.service.snapshot import Snapshot
from daywise.store import Store
from daywise.store.organisers import CONTROLS, Controls

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Door:
    """A room, with the showings that someone at its door may have to mark, in time order."""

    room: str
    capacity: int | None
    showings: list[tuple[Activity, Showing]]


def list_doors(snapshot: Snapshot, now: datetime) -> list[Door]:
    """By name, each room's showings that are on, those that open next today, and any that is marked full.

    Outside the event's days, today is the first day that is still to come.
    """
    programme = snapshot.programme
    ahead = [
        (activity, showing)
        for activity, showing in snapshot.search_index.rows
        if showing.room and showing.closes > now and not activity.filler
    ]
    if not ahead:
        return []
    _, first = ahead[0]
    today = programme.clock.day_of(max(now, first.opens))

    listed = defaultdict(list)
    next_start: dict[str, datetime] = {}  # by room
    for activity, showing in ahead:
        is_on = showing.opens <= now
        is_first = not is_on and next_start.setdefault(showing.room, showing.opens) == showing.opens
        is_next = is_first and programme.clock.day_of(showing.opens) == today
        if is_on or is_next or showing in snapshot.full:
            listed[showing.room].append((activity, showing))

    capacities = {room.name: room.capacity for room in programme.rooms}
    return [Door(room, capacities[room], listed[room]) for room in sorted(listed, key=fold)]


def mark_showing(store: Store, programme: Programme, id: str, *, full: bool) -> None:
    """Marks one showing as full, or as open again."""
    if id not in programme.showings:
        raise DaywiseError(StaleShowing())

    def marked(controls: Controls) -> Controls:
        others = tuple(other for other in controls.full if other != id)
        return replace(controls, full=(*others, id) if full else others)

    CONTROLS.change(store.documents, marked)
    showing = programme.showings[id].showing
    log.info("The organiser marked %s as %s for %s.", showing.room, "full" if full else "open", showing.opens)
