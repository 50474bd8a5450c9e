"""Tables about the place: its rooms, the walks between them, and a ship's changes of time zone."""

import logging
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from daywise.formats.files import Location, name_of, opened
from daywise.formats.limits import MEGABYTE
from daywise.formats.messages.entries import ImpossibleWalk, RoomListedTwice, RowWithoutRoom, WalkListedTwice
from daywise.formats.messages.faults import NoZoneChanges, RoomsDiffer
from daywise.formats.messages.places import At, InFile
from daywise.formats.tables import Target, read_table, write_csv
from daywise.formats.values.details import parse_bool, parse_floor
from daywise.formats.values.text import line
from daywise.formats.values.times import parse_moment
from daywise.programme import Clock, DaywiseError, Programme, Room, fold

ROOM_COLUMNS = ("room", "latitude", "longitude", "floor", "building", "capacity")
TRAVEL_COLUMNS = ("from", "to", "minutes")
MAX_WALK_MINUTES = 24 * 60
_ALIASES = {
    "room": "roomname name stage venue location",
    "latitude": "lat",
    "longitude": "lon lng long",
    "floor": "level deck storey",
    "capacity": "seats",
    "online": "virtual",
    "from": "origin fromroom",
    "to": "destination toroom",
    "minutes": "mins min walk time duration",
}
_EXAMPLES = 3  # of rooms that a warning names
_TIME_THEN_LETTER = re.compile(r"\d\d:?\d\d.*[A-Za-z]")  # which tells a zone change from a title or a header
log = logging.getLogger(__name__)


class _RoomNames:
    """Spells a room as the programme does, or else as the table first did."""

    def __init__(self, programme: Programme) -> None:
        self._exact = {room.name for room in programme.rooms}
        self._by_fold = {fold(room.name): room.name for room in programme.rooms}

    def spelled(self, name: str) -> str:
        if not name:
            raise DaywiseError(RowWithoutRoom())
        if name in self._exact:
            return name
        return self._by_fold.setdefault(fold(line(name)), line(name))


def with_rooms(programme: Programme, location: Location) -> Programme:
    """The programme with what a rooms table says. An empty cell leaves what the programme knew."""
    any_detail = "|".join((*ROOM_COLUMNS[1:], "online"))
    table = read_table(location, ("room", any_detail), aliases=_ALIASES)
    latitudes = table.numbers("latitude", blank=math.nan, marks="decimal")
    longitudes = table.numbers("longitude", blank=math.nan, marks="decimal")
    capacities = table.numbers("capacity", blank=math.nan, marks="thousands")
    floors = table.text("floor")
    buildings = _first_spellings(table.values("building", line))
    online = table.values("online", parse_bool)
    names = _RoomNames(programme)
    known = {room.name: room for room in programme.rooms}
    listed: dict[str, Room] = {}
    for row, cell in enumerate(table.text("room")):
        try:
            name = names.spelled(cell)
            room = known.get(name) or Room(name)
            if floors[row]:
                room = replace(room, floor=parse_floor(floors[row]))
            if not (math.isnan(latitudes[row]) and math.isnan(longitudes[row])):
                room = replace(room, latitude=_stated(latitudes[row]), longitude=_stated(longitudes[row]))
            if buildings[row]:
                room = replace(room, building=buildings[row])
            if not math.isnan(capacities[row]):
                room = replace(room, capacity=round(float(capacities[row])))
            if online[row] is not None:
                room = replace(room, online=bool(online[row]))
            if listed.setdefault(name, room) != room:
                raise DaywiseError(RoomListedTwice(name))
        except DaywiseError as error:
            raise table.error(row, error) from None
    _warn_of_misspelling(listed, programme, location)
    unlisted = [room for room in programme.rooms if room.name not in listed]
    return replace(programme, rooms=(*listed.values(), *unlisted))


def _stated(number: float) -> float | None:
    return None if math.isnan(number) else float(number)


def _first_spellings(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    return [spellings.setdefault(name.casefold(), name) for name in names]


def with_travel(programme: Programme, location: Location) -> Programme:
    """The programme with the walking times of a travel table."""
    table = read_table(location, TRAVEL_COLUMNS, aliases=_ALIASES)
    walks = zip(table.text("from"), table.text("to"), table.numbers("minutes", marks="decimal").tolist(), strict=True)
    names = _RoomNames(programme)
    travel: dict[tuple[str, str], float] = {}
    for row, (origin, target, minutes) in enumerate(walks):
        try:
            if not 0 <= minutes <= MAX_WALK_MINUTES:
                raise DaywiseError(ImpossibleWalk(minutes))
            if travel.setdefault((names.spelled(origin), names.spelled(target)), minutes) != minutes:
                raise DaywiseError(WalkListedTwice(origin, target))
        except DaywiseError as error:
            raise table.error(row, error) from None
    _warn_of_misspelling({name for pair in travel for name in pair}, programme, location)
    return replace(programme, travel={**programme.travel, **travel})


def _warn_of_misspelling(listed: Iterable[str], programme: Programme, location: Location) -> None:
    """A table may add places such as a hotel. But if it also leaves rooms out, they may be misspelt."""
    known = {room.name for room in programme.rooms}
    extra = set(listed) - known
    absent = known.difference(listed)
    if extra and absent:
        log.warning(InFile(name_of(location), RoomsDiffer(_examples(extra), _examples(absent))))


def _examples(names: set[str]) -> tuple[str, ...]:
    first = tuple(sorted(names)[:_EXAMPLES])
    return (*first, "…") if len(names) > _EXAMPLES else first


def write_rooms(target: Target, programme: Programme) -> None:
    """A row for each room, with what is known of it."""
    write_csv(target, (*ROOM_COLUMNS, "online"), map(_room_cells, programme.rooms))


def _room_cells(room: Room) -> list[object]:
    online = "yes" if room.online else "no"
    return [room.name, room.latitude, room.longitude, room.floor, room.building, room.capacity, online]


def write_travel(target: Target, programme: Programme) -> None:
    """A row for each walk whose time was stated."""
    write_csv(target, TRAVEL_COLUMNS, ((*pair, minutes) for pair, minutes in programme.travel.items()))


def read_zone_changes(location: Location) -> tuple[tuple[datetime, str], ...]:
    """Lines of an instant (in UTC unless it has an offset) and the zone in force from then on."""
    changes: list[tuple[datetime, str]] = []
    with opened(location, MEGABYTE) as stream:
        for number, text in enumerate(stream.read().decode("utf-8-sig").splitlines(), 1):
            uncommented = text.partition("#")[0]
            cells = [cell for part in re.split(r"[\t,;]", uncommented) if (cell := part.strip(' "'))]
            if not cells or not (changes or _TIME_THEN_LETTER.search(text)):
                continue
            try:
                changes.append(_zone_change(cells))
            except DaywiseError as error:
                raise DaywiseError(At(f"line {number}", error.message)) from None
        if not changes:
            raise DaywiseError(NoZoneChanges())
    return tuple(changes)


def _zone_change(cells: list[str]) -> tuple[datetime, str]:
    if len(cells) == 1:
        moment, _, zone = cells[0].rpartition(" ")
    else:
        moment, *_, zone = cells
    since = parse_moment(moment)
    return since if since.tzinfo else since.replace(tzinfo=UTC), Clock(zone).zone
