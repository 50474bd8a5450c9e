"""The organiser's edits to rooms, and to the time that drop-ins take. They take effect at once.

Each takes `seen`, the revision that the organiser was looking at, and is refused if there is a later one. A form holds
the rows that were left alone too, so from an old page it would undo someone else's edits.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from daywise.formats import Upload, with_rooms
from daywise.programme import Activity, DaywiseError, Programme, Room, fold
from daywise.service.organising.messages import RoomExists
from daywise.store import Edits, Store
from daywise.store.programmes import EDITS

WHOLE_WINDOW = 0
"""In place of a visit's minutes: people stay from start to end, so it is no drop-in."""
log = logging.getLogger(__name__)


def current_edits(store: Store) -> Edits:
    return EDITS.get(store.documents)


def save_rooms(store: Store, rooms: Sequence[Room], new_room: Room | None, *, seen: int | None) -> None:
    """Keeps the details in which the rooms differ from the running programme's. `new_room` must have a new name."""

    def change(edits: Edits, programme: Programme) -> Edits:
        if new_room is None:
            return edits.with_rooms(programme, rooms)
        if fold(new_room.name) in {fold(room.name) for room in programme.rooms} - {""}:
            raise DaywiseError(RoomExists(new_room.name))
        return edits.with_rooms(programme, [*rooms, new_room])

    _edit(store, "rooms", change, seen)


def upload_rooms(store: Store, file: Upload, *, seen: int | None) -> None:
    """Takes the details in a table of rooms as edits."""
    _edit(store, "rooms", lambda edits, programme: edits.with_rooms(programme, with_rooms(programme, file).rooms), seen)


def forget_rooms(store: Store, *, seen: int | None) -> None:
    """Goes back to the programme's own rooms."""
    _edit(store, "rooms", lambda edits, _: replace(edits, rooms={}), seen)


def visit_minutes(activity: Activity) -> int:
    """What a visit to a drop-in takes, at its longest showing; for anything else, `WHOLE_WINDOW`."""
    durations = [showing.duration for showing in activity.showings if showing.drop_in]
    if not durations:
        return WHOLE_WINDOW
    return max(1, round(max(durations).total_seconds() / 60))


def drop_ins(programme: Programme, edits: Edits) -> list[Activity]:
    """The activities that are drop-ins, or were until they were edited."""
    return [
        activity
        for activity in programme.activities
        if activity.id in edits.durations or (visit_minutes(activity) != WHOLE_WINDOW and not activity.filler)
    ]


def save_visit_minutes(store: Store, minutes: Mapping[str, int], *, seen: int | None) -> None:
    """Sets what a visit takes, by the activity's id."""
    _edit(store, "drop-ins", lambda edits, _: replace(edits, durations={**edits.durations, **minutes}), seen)


def forget_visit_minutes(store: Store, *, seen: int | None) -> None:
    """Goes back to the programme's own durations."""
    _edit(store, "drop-ins", lambda edits, _: replace(edits, durations={}), seen)


def _edit(store: Store, subject: str, change: Callable[[Edits, Programme], Edits], seen: int | None) -> None:
    store.programmes.edit(change, seen=seen)
    log.info("The organiser edited the %s.", subject)
