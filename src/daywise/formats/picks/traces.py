"""Reads where people were, and when: a table of positions or of sightings in rooms."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daywise.formats.files import Location, blaming, name_of
from daywise.formats.limits import MAX_CROWD_BYTES
from daywise.formats.picks.pairs import ATTENDEE_HEADINGS, examples
from daywise.formats.tables import Columns, Table, read_chunks
from daywise.formats.values.details import parse_floor
from daywise.formats.values.times import parse_when
from daywise.programme import DaywiseError, Programme, fold

NOWHERE = -1
_COLUMNS = Columns(
    ("attendee", "time", "room|latitude"),
    ("longitude", "floor"),
    {
        "attendee": f"{ATTENDEE_HEADINGS} badge",
        "time": "timestamp datetime when",
        "room": "roomname location venue",
        "latitude": "lat",
        "longitude": "lon lng long",
        "floor": "level deck storey",
    },
)
log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Traces:
    """A row for each fix, in any order.

    Attributes:
        who: Positions in `attendees`.
        time: Unix seconds.
        latitude, longitude, floor: NaN where unknown.
        room: Positions in the programme's rooms; `NOWHERE` where unknown.
    """

    attendees: tuple[str, ...]
    who: NDArray[np.int32]
    time: NDArray[np.float64]
    latitude: NDArray[np.float64]
    longitude: NDArray[np.float64]
    floor: NDArray[np.float64]
    room: NDArray[np.int32]

    def select(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Traces":
        """These rows, in this order."""
        columns = {name: column[rows] for name, column in vars(self).items() if name != "attendees"}
        return Traces(self.attendees, **columns)


def read_traces(location: Location, programme: Programme) -> Traces:
    """A table of attendee, time, and either room or latitude, longitude and perhaps floor."""
    name = name_of(location)
    reader = _TraceReader(programme)
    parts = [reader.read(table) for table in read_chunks(location, _COLUMNS, MAX_CROWD_BYTES)]
    if not reader.attendees:
        with blaming(name):
            raise DaywiseError("it has no rows")
    if unknown := reader.unknown_rooms:
        log.warning(f"{name}: {len(unknown):,} of its rooms are not in the programme: {examples(unknown)}")
    columns = {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}
    return Traces(tuple(reader.attendees), **columns)


class _TraceReader:
    def __init__(self, programme: Programme) -> None:
        self.attendees: dict[str, int] = {}
        self.unknown_rooms: dict[str, None] = {}
        self._programme = programme
        self._rooms = {key: k for k, room in enumerate(programme.rooms) for key in (fold(room.name), room.name)}
        self._time = cache(self._parse_time)
        self._room = cache(self._find_room)
        self._floor = cache(lambda text: parse_floor(text) if text else math.nan)

    def read(self, table: Table) -> dict[str, NDArray[Any]]:
        """One chunk's columns, under their names in `Traces`."""
        columns = {
            "who": _parsed(table, "attendee", self._number_attendee, np.int32),
            "time": _parsed(table, "time", self._time, np.float64),
            "floor": _parsed(table, "floor", self._floor, np.float64),
            "room": _parsed(table, "room", self._room, np.int32),
        }
        latitude = table.numbers("latitude", blank=math.nan, marks="decimal")
        longitude = table.numbers("longitude", blank=math.nan, marks="decimal")
        wrong = (np.isnan(latitude) != np.isnan(longitude)) | (abs(latitude) > 90) | (abs(longitude) > 180)
        if wrong.any():
            cause = "a position needs a latitude up to 90 and a longitude up to 180 degrees"
            raise table.error(int(wrong.argmax()), cause)
        return {**columns, "latitude": latitude, "longitude": longitude}

    def _number_attendee(self, name: str) -> int:
        if not name:
            raise DaywiseError("it names no attendee")
        return self.attendees.setdefault(name, len(self.attendees))

    def _find_room(self, name: str) -> int:
        position = self._rooms.get(name, self._rooms.get(fold(name), NOWHERE))
        if name and position == NOWHERE:
            self.unknown_rooms[name] = None
        return position

    def _parse_time(self, text: str) -> float:
        """Of the two readings of a date such as 03/04/2027, the one nearer to the event."""
        first_day = self._programme.days[0]
        readings = []
        for day_first in (True, False):
            try:
                when = parse_when(text, day_first, first_day)
            except DaywiseError:
                continue
            if when.day and when.wall is not None:
                readings.append((abs(when.day - first_day), when.on(when.day)))
        if not readings:
            raise DaywiseError(f"{text[:80]!r} is not a date with a time")
        _, nearest = min(readings)
        return self._programme.clock.instant(nearest).timestamp()


def _parsed(table: Table, column: str, parse: Callable[[str], float], dtype: type) -> NDArray[Any]:
    values: list[float] = []
    try:
        values.extend(map(parse, table.text(column)))
    except DaywiseError as error:
        raise table.error(len(values), error) from None
    return np.array(values, dtype)
