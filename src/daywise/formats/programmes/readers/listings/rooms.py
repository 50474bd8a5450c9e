"""The rooms in a programme's table, with their buildings and positions."""

import re
from collections.abc import Sequence
from functools import cache

from daywise.formats.tables import Table, column_key
from daywise.formats.values.text import line
from daywise.programme import Room

_BETWEEN_COORDINATES = re.compile(r";|,\s|,(?=-?\d+\.)")  # but not a decimal comma


def rooms_of(table: Table, literal: bool) -> tuple[list[str], dict[str, Room]]:
    """Each row's room, and by name the rooms of which the rows say more."""
    headed_building = column_key(table.headings.get("building", "")) == "building"
    rooms: dict[str, Room] = {}

    @cache
    def note_room(name: str, building: str, position: str, latitude: str, longitude: str) -> str:
        if not headed_building:  # a second column of places, such as "Location" beside "Room"
            if literal:
                building = ""
            elif building and building != name:
                name = f"{building}, {name}" if name else building  # "Room 101" is in several hotels
        if name and (building or position or latitude):
            coordinates = _BETWEEN_COORDINATES.split(position) if position else [latitude, longitude]
            if located := _located(name, building, coordinates):
                rooms[name] = located
            else:
                rooms.setdefault(name, Room(name, building=building))
        return name

    columns = [table.values(column, line) for column in ("room", "building", "position", "latitude", "longitude")]
    return list(map(note_room, *columns)), rooms


def _located(name: str, building: str, coordinates: Sequence[str]) -> Room | None:
    try:
        latitude, longitude = (float(text.replace(",", ".")) for text in coordinates)
        return Room(name, latitude, longitude, building=building)
    except ValueError:
        return None
