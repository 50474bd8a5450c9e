"""Reads where people were, and when: a table of positions or of sightings in rooms."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from daywise.formats.files import FileError, Location, name_of
from daywise.formats.limits import MAX_CROWD_BYTES
from daywise.formats.tables import Columns, Table, read_chunks
from daywise.formats.values.details import parse_floor
from daywise.formats.values.times import parse_when
from daywise.programme import DaywiseError, Programme, fold

NOWHERE = -1
_COLUMNS = Columns(
    ("attendee", "time", "room|latitude"),
    ("longitude", "floor"),
    {
        "attendee": "attendeeid user userid person participant badge",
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
        room: Positions in the programme's rooms; -1 where unknown.
    """

    attendees: tuple[str, ...]
    who: NDArray[np.int32]
    time: NDArray[np.float64]
    latitude: NDArray[np.float64]
    longitude: NDArray[np.float64]
    floor: NDArray[np.float64]
    room: NDArray[np.int32]


def read_traces(location: Location, programme: Programme) -> Traces:
    """A table of attendee, time, and either room or latitude, longitude and perhaps floor."""
    reader = _Reader(programme)
    parts = [reader.columns(table) for table in read_chunks(location, _COLUMNS, MAX_CROWD_BYTES)]
    if not reader.attendees:
        raise FileError(f"{name_of(location)}: it has no rows")
    if reader.unknown:
        some = ", ".join(repr(name[:60]) for name in list(reader.unknown)[:3])
        log.warning(f"{name_of(location)}: {len(reader.unknown):,} of its rooms are not in the programme: {some}")
    return Traces(tuple(reader.attendees), *map(np.concatenate, zip(*parts, strict=True)))


class _Reader:
    def __init__(self, programme: Programme) -> None:
        self.programme = programme
        self.rooms = {key: k for k, room in enumerate(programme.rooms) for key in (fold(room.name), room.name)}
        self.attendees: dict[str, int] = {}
        self.unknown: dict[str, None] = {}
        self.parsers: dict[str, Callable[[str], float]] = {
            "attendee": self.attendee,
            "time": cache(self.time),
            "floor": cache(lambda text: parse_floor(text) if text else math.nan),
            "room": cache(self.room),
        }

    def columns(self, table: Table) -> tuple[np.ndarray, ...]:
        found: dict[str, list[float]] = {name: [] for name in self.parsers}
        for name, parse in self.parsers.items():
            try:
                found[name].extend(map(parse, table.text(name)))
            except DaywiseError as error:
                raise table.error(len(found[name]), error) from None
        north, east = (table.numbers(name, blank=math.nan, marks="decimal") for name in ("latitude", "longitude"))
        for row in np.flatnonzero((np.isnan(north) != np.isnan(east)) | (abs(north) > 90) | (abs(east) > 180))[:1]:
            raise table.error(row, "a position needs a latitude up to 90 and a longitude up to 180 degrees")
        who, room = (np.array(found[name], np.int32) for name in ("attendee", "room"))
        return who, np.array(found["time"], float), north, east, np.array(found["floor"], float), room

    def attendee(self, name: str) -> int:
        if not name:
            raise DaywiseError("it names no attendee")
        return self.attendees.setdefault(name, len(self.attendees))

    def room(self, name: str) -> int:
        position = self.rooms.get(name, self.rooms.get(fold(name), NOWHERE))
        if name and position == NOWHERE:
            self.unknown[name] = None
        return position

    def time(self, text: str) -> float:
        """Of the two readings of a date such as 03/04/2027, the one nearer to the event."""
        begins = self.programme.days[0]
        readings = []
        for day_first in (True, False):
            try:
                when = parse_when(text, day_first, begins)
            except DaywiseError:
                continue
            if when.day and when.wall is not None:
                readings.append((abs(when.day - begins), when.on(when.day)))
        if not readings:
            raise DaywiseError(f"{text[:80]!r} is not a date with a time")
        return self.programme.clock.instant(min(readings)[1]).timestamp()
