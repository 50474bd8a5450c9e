"""The organiser's edits to rooms. They take effect at once, unless one looks like a mistake.

Each takes `seen`, the revision that the organiser was looking at, and is refused if there is a later one. A form holds
the rows that were left alone too, so from an old page it would undo someone else's edits.
"""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, replace
from statistics import median_low
from typing import Literal

from daywise.changes.rooms import name_one_room, name_proper
from daywise.formats import Upload, with_rooms
from daywise.programme import DaywiseError, Programme, Room, fold
from daywise.programme.messages import Message
from daywise.service.organising.messages import FarFromOtherRooms, RoomExists, RoomInUse, UnknownRooms
from daywise.store import Edits, Store

MAX_KILOMETRES = 5
"""From the middle of the venue. Further is an hour's walk, and more likely a wrong sign or digit."""
KILOMETRES_PER_DEGREE = 111.2
MAX_NAMED = 3  # rooms in a question
log = logging.getLogger(__name__)

Doubt = Literal["names", "positions"]


class DoubtError(DaywiseError):
    """A question. The edit goes through if it is made again with this `doubt` among those `confirmed`."""

    def __init__(self, message: Message, doubt: Doubt) -> None:
        super().__init__(message)
        self.doubt = doubt


def save_rooms(
    store: Store, rooms: Sequence[Room], new_room: Room | None, *, seen: int | None, confirmed: Collection[str] = ()
) -> None:
    """Keeps the details in which the rooms differ from the running programme's. `new_room` must have a new name."""

    def edited(programme: Programme) -> Iterable[Room]:
        known = {room.name: room for room in programme.rooms}
        typed = [_placed_as(known.get(room.name, room), room) for room in rooms]
        if new_room is None:
            return typed
        if fold(new_room.name) in {fold(room.name) for room in programme.rooms} - {""}:
            raise DaywiseError(RoomExists(new_room.name))
        return [*typed, new_room]

    _save(store, edited, seen, confirmed)


def upload_rooms(store: Store, file: Upload, *, seen: int | None, confirmed: Collection[str] = ()) -> None:
    """Takes the details in a table of rooms as edits. A name need not have what follows a comma in the programme."""

    def edited(programme: Programme) -> Iterable[Room]:
        listed = with_rooms(Programme(programme.title, programme.clock, ()), file).rooms
        names = [room.name for room in programme.rooms]
        meant = _rooms_meant([room.name for room in listed], names)
        claims = Counter(meant.values())
        unknown = [name for name, room in meant.items() if room != name and (not room or claims[room] > 1)]
        if unknown and "names" not in confirmed:
            similar = [name for name in names if any(name_one_room(name, other) for other in unknown[:MAX_NAMED])]
            raise DoubtError(UnknownRooms(len(unknown), _quoted(unknown), _quoted(similar or names)), "names")
        known = {room.name: room for room in programme.rooms}
        further = set(unknown)
        return [room if room.name in further else _filled(known[meant[room.name]], room) for room in listed]

    _save(store, edited, seen, confirmed)


def remove_room(store: Store, name: str, *, seen: int | None) -> None:
    """Forgets a place that the organiser added."""

    def change(edits: Edits, programme: Programme) -> Edits:
        if any(showing.room == name for _, showing in programme.showings.values()):
            raise DaywiseError(RoomInUse(name))
        return edits.without_room(name)

    _edit(store, change, seen)


def forget_rooms(store: Store, *, seen: int | None) -> None:
    """Goes back to the programme's own rooms."""
    _edit(store, lambda edits, _: replace(edits, rooms={}), seen)


def _save(
    store: Store, edited: Callable[[Programme], Iterable[Room]], seen: int | None, confirmed: Collection[str]
) -> None:
    def change(edits: Edits, programme: Programme) -> Edits:
        rooms = list(edited(programme))
        if "positions" not in confirmed:
            _check_positions(programme.rooms, rooms)
        return edits.with_rooms(programme, rooms)

    _edit(store, change, seen)


def _edit(store: Store, change: Callable[[Edits, Programme], Edits], seen: int | None) -> None:
    store.programmes.edit(change, seen=seen)
    log.info("The organiser edited the rooms.")


def _placed_as(known: Room, typed: Room) -> Room:
    """A room's place on the floor plan is set on a page of its own."""
    return replace(typed, x=known.x, y=known.y)


def _rooms_meant(listed: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """For each listed name, one of the programme's `names`. Empty if there is none, or several."""
    meant = dict.fromkeys(listed, "")
    for key in (lambda name: " ".join(name_proper(name)), fold, str):  # A stricter reading overrules a looser one.
        namesakes = defaultdict(list)
        for name in names:
            namesakes[key(name)].append(name)
        for name in listed:
            if found := namesakes.get(key(name)):
                meant[name] = found[0] if len(found) == 1 else ""
    return meant


def _quoted(names: Sequence[str]) -> str:
    """The first few. They often have commas of their own."""
    return ", ".join(f"“{name}”" for name in names[:MAX_NAMED])


def _filled(room: Room, listed: Room) -> Room:
    """An empty cell leaves what was known."""
    blank = Room(listed.name)
    return replace(room, **{key: value for key, value in asdict(listed).items() if value != getattr(blank, key)})


def _check_positions(before: Sequence[Room], edited: Sequence[Room]) -> None:
    old = _positions(before)
    new = _positions({room.name: room for room in (*before, *edited)}.values())
    changed = [name for name in new if new[name] != old.get(name)]
    if not changed:
        return
    settled = [position for name, position in new.items() if position == old.get(name)] or list(new.values())
    latitude = median_low(position[0] for position in settled)
    longitude = median_low(position[1] for position in settled)
    for name in changed:
        north = new[name][0] - latitude
        east = math.remainder(new[name][1] - longitude, 360) * math.cos(math.radians(latitude))
        kilometres = KILOMETRES_PER_DEGREE * math.hypot(north, east)
        if kilometres > MAX_KILOMETRES:
            raise DoubtError(FarFromOtherRooms(name, round(kilometres), latitude, longitude), "positions")


def _positions(rooms: Iterable[Room]) -> dict[str, tuple[float, float]]:
    return {
        room.name: (room.latitude, room.longitude)
        for room in rooms
        if room.latitude is not None and room.longitude is not None
    }
