"""Tables about the place: its rooms, the walks between them, and a ship's changes of time zone."""

import logging
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime

from daywise.formats.files import Location, name_of, opened
from daywise.formats.tables import read_table
from daywise.formats.values.details import parse_floor
from daywise.formats.values.text import line
from daywise.formats.values.times import parse_moment
from daywise.programme import Clock, DaywiseError, Programme, Room, fold

ROOM_COLUMNS = ("room", "latitude", "longitude", "floor", "building", "capacity")
_ALIASES = {
    "room": "roomname name stage venue location",
    "latitude": "lat",
    "longitude": "lon lng long",
    "floor": "level deck storey",
    "capacity": "seats",
    "from": "origin fromroom",
    "to": "destination toroom",
    "minutes": "mins min walk time duration",
}
log = logging.getLogger(__name__)


def with_rooms(programme: Programme, location: Location) -> Programme:
    """The programme with what a rooms table says. An empty cell leaves what the programme knew."""
    table = read_table(location, ("room", "|".join(ROOM_COLUMNS[1:])), aliases=_ALIASES)
    numbers = {name: table.numbers(name, blank=math.nan, marks="decimal") for name in ("latitude", "longitude")}
    numbers["capacity"] = table.numbers("capacity", blank=math.nan, marks="thousands")
    rooms, spelled = {room.name: room for room in programme.rooms}, _speller(programme)
    given: dict[str, Room] = {}
    buildings: dict[str, str] = {}  # each one's first spelling
    for k, (name, floor, building) in enumerate(zip(*map(table.text, ("room", "floor", "building")), strict=True)):
        try:
            name = spelled(name)
            said = {key: float(column[k]) for key, column in numbers.items() if not math.isnan(column[k])}
            known = rooms.get(name, Room(name))
            room = Room(
                name,
                said.get("latitude", None if "longitude" in said else known.latitude),
                said.get("longitude", None if "latitude" in said else known.longitude),
                parse_floor(floor) if floor else known.floor,
                buildings.setdefault(line(building).casefold(), line(building)) or known.building,
                round(said["capacity"]) if "capacity" in said else known.capacity,
            )
            if given.setdefault(name, room) != room:
                raise DaywiseError(f"the room {name!r} is listed twice, with different details")
        except DaywiseError as error:
            raise table.error(k, error) from None
    _check_known(given, programme, location)
    return replace(programme, rooms=(*given.values(), *(room for room in programme.rooms if room.name not in given)))


def with_travel(programme: Programme, location: Location) -> Programme:
    """The programme with the walking times of a travel table."""
    table = read_table(location, ("from", "to", "minutes"), aliases=_ALIASES)
    spelled, minutes = _speller(programme), table.numbers("minutes", marks="decimal").tolist()
    travel: dict[tuple[str, str], float] = {}
    for k, (origin, target) in enumerate(zip(table.text("from"), table.text("to"), strict=True)):
        try:
            if not 0 <= minutes[k] <= 24 * 60:
                raise DaywiseError(f"a walk cannot take {minutes[k]:g} minutes")
            if travel.setdefault((spelled(origin), spelled(target)), minutes[k]) != minutes[k]:
                raise DaywiseError(f"the walk from {origin!r} to {target!r} is listed twice, with different times")
        except DaywiseError as error:
            raise table.error(k, error) from None
    _check_known({name for pair in travel for name in pair}, programme, location)
    return replace(programme, travel={**programme.travel, **travel})


def _speller(programme: Programme) -> Callable[[str], str]:
    """Gives a room's name as the programme spells it."""
    exact = {room.name for room in programme.rooms}
    loose = {fold(room.name): room.name for room in programme.rooms}

    def spelled(name: str) -> str:
        if not name:
            raise DaywiseError("it names no room")
        return name if name in exact else loose.setdefault(fold(line(name)), line(name))

    return spelled


def _check_known(named: Iterable[str], programme: Programme, location: Location) -> None:
    """A table may add places such as a hotel. But if it also leaves rooms out, they may be misspelt."""
    listed, known = set(named), {room.name for room in programme.rooms}
    if listed - known and known - listed:
        extra, absent = (
            ", ".join(sorted(names)[:3]) + ", …" * (len(names) > 3) for names in (listed - known, known - listed)
        )
        log.warning(f"{name_of(location)}: the programme has no room {extra}; this table lacks its {absent}")


def read_zone_changes(location: Location) -> tuple[tuple[datetime, str], ...]:
    """Lines of an instant (in UTC unless it has an offset) and the zone in force from then on."""
    changes: list[tuple[datetime, str]] = []
    with opened(location, 1_000_000) as stream:
        for number, text in enumerate(stream.read().decode("utf-8-sig").splitlines(), 1):
            cells = [cell for part in re.split(r"[\t,;]", text.partition("#")[0]) if (cell := part.strip(' "'))]
            if not cells or not (changes or re.search(r"\d\d:?\d\d.*[A-Za-z]", text)):  # a title or a header
                continue
            try:
                when, zone = (cells[0], cells[-1]) if cells[1:] else cells[0].rpartition(" ")[::2]
                since = parse_moment(when)
                changes.append((since if since.tzinfo else since.replace(tzinfo=UTC), Clock(zone).zone))
            except DaywiseError as error:
                raise DaywiseError(f"line {number}: {error}") from None
        if not changes:
            raise DaywiseError("it has no line such as 2027-03-23T09:00Z,America/Mazatlan")
    return tuple(changes)
