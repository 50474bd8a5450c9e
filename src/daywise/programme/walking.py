"""Walking times between rooms, from the best evidence that the programme has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from daywise.programme import faults
from daywise.programme.errors import DaywiseError
from daywise.programme.model import Programme, Room

EARTH_RADIUS = 6_371_000  # metres
USUAL_SPEED = 4.5  # km/h

# Minutes at the usual speed, where there are no coordinates.
SAME_BUILDING = 3
OTHER_BUILDING = 8
UNKNOWN = 5

# Beyond these, a pace is a slip of the finger.
MIN_SPEED = 0.5
MAX_SPEED = 30
MAX_MINUTES = 60
MAX_DETOUR = 10

ROUNDING_SLACK = 1e-9  # keeps a float that is a hair over a whole number from being rounded up
MAX_TABULATED = 1500  # rooms, whose walks take 11 MB and a fifth of a second
NO_BUILDING = 0

Places = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Pace:
    """How someone gets about.

    Attributes:
        speed: In km/h.
        per_floor: Minutes for each floor up or down.
        detour: The length of a path over that of the straight line.
        minimum: The minutes that any change of room takes.
    """

    speed: float = USUAL_SPEED
    per_floor: float = 0.5
    detour: float = 1.3
    minimum: float = 2

    def __post_init__(self) -> None:
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            raise DaywiseError(faults.SpeedOutOfRange(self.speed, MIN_SPEED, MAX_SPEED))
        minutes_fit = all(0 <= minutes <= MAX_MINUTES for minutes in (self.per_floor, self.minimum))
        if not (minutes_fit and 1 <= self.detour <= MAX_DETOUR):
            raise DaywiseError(faults.PaceOutOfRange(MAX_MINUTES, MAX_DETOUR))


class Walks:
    """The walking times between a programme's rooms, at one pace.

    Attributes:
        place: Each room's row and column. The last is the unknown room "", which is no walk from anywhere.
        seconds: From each place to each other.
        assumed: Where nothing is known of the two rooms, so that the time is the default.

    Both are matrices up to MAX_TABULATED rooms. Beyond that they are indexed alike, but work out only what is asked.
    """

    def __init__(self, programme: Programme, pace: Pace = Pace()) -> None:
        rooms = (*programme.rooms, Room("", online=True))
        self.place = {room.name: position for position, room in enumerate(rooms)}
        self._pace = pace
        self._rooms = _RoomColumns.of(rooms)

        # A stated time holds for the way back too, unless that has its own.
        ways_back = {(target, origin): stated for (origin, target), stated in programme.travel.items()}
        stated = {
            self.place[origin] * len(rooms) + self.place[target]: minutes
            for (origin, target), minutes in {**ways_back, **programme.travel}.items()
        }
        stated[len(rooms) ** 2] = 0  # after every real cell, so that a search always finds one
        self._stated_cells = np.array(sorted(stated))
        minutes = np.array([stated[cell] for cell in self._stated_cells.tolist()], float)
        self._stated_seconds = np.ceil(60 * minutes * (USUAL_SPEED / pace.speed) - ROUNDING_SLACK)

        self.seconds = _matrix(len(rooms), lambda origins, targets: self._work_out(origins, targets)[0])
        self.assumed = _matrix(len(rooms), lambda origins, targets: self._work_out(origins, targets)[1])

    @cached_property
    def grain(self) -> int:
        """A number of seconds that divides every walk: the largest, if they are tabulated."""
        if isinstance(self.seconds, np.ndarray):
            return int(np.gcd.reduce(self.seconds, axis=None))
        return int(np.gcd.reduce(self._stated_seconds.astype(np.int64), initial=60))

    def between(self, origin: str, target: str) -> int:
        """The seconds from one room to another."""
        return int(self.seconds[self.place[origin], self.place[target]])

    def _work_out(self, origins: Places, targets: Places) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """The seconds, and whether they are assumed. The places broadcast."""
        minutes, assumed = _estimate(self._rooms.take(origins), self._rooms.take(targets), self._pace)
        cells = origins * len(self.place) + targets
        nearest = np.searchsorted(self._stated_cells, cells)
        is_stated = self._stated_cells[nearest] == cells
        return np.where(is_stated, self._stated_seconds[nearest], 60 * minutes).astype(np.int32), assumed & ~is_stated


class _Untabulated:
    """A square matrix that holds nothing. It takes a row's number, or rows and columns that broadcast."""

    def __init__(self, size: int, cells: Callable[[Places, Places], NDArray[Any]]) -> None:
        self._places = np.arange(size)
        self._cells = cells

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> NDArray[Any]:
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        return self._cells(self._places[rows], self._places[columns])


def _matrix(size: int, cells: Callable[[Places, Places], NDArray[Any]]) -> NDArray[Any] | _Untabulated:
    if size > MAX_TABULATED + 1:
        return _Untabulated(size, cells)
    places = np.arange(size)
    return cells(places[:, None], places)


class _RoomColumns(NamedTuple):
    """What is not known is NaN, or for a building, NO_BUILDING."""

    place: Places
    latitude: NDArray[np.float64]
    longitude: NDArray[np.float64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    floor: NDArray[np.float64]
    building: Places
    online: NDArray[np.bool_]

    @classmethod
    def of(cls, rooms: Sequence[Room]) -> Self:
        buildings = {"": NO_BUILDING}
        return cls(
            place=np.arange(len(rooms)),
            latitude=np.array([room.latitude for room in rooms], float),
            longitude=np.array([room.longitude for room in rooms], float),
            x=np.array([room.x for room in rooms], float),
            y=np.array([room.y for room in rooms], float),
            floor=np.array([room.floor for room in rooms], float),
            building=np.array([buildings.setdefault(room.building, len(buildings)) for room in rooms]),
            online=np.array([room.online for room in rooms], bool),
        )

    def take(self, places: Places) -> "_RoomColumns":
        return _RoomColumns._make(column[places] for column in self)


def _estimate(one: _RoomColumns, other: _RoomColumns, pace: Pace) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Whole minutes between the rooms, by the floor plan, coordinates or buildings, and where none is known."""
    buildings_known = (one.building != NO_BUILDING) & (other.building != NO_BUILDING)
    same_building = one.building == other.building

    metres = metres_between(one.latitude, one.longitude, other.latitude, other.longitude)
    on_floor_plan = np.hypot(one.x - other.x, one.y - other.y)
    metres = np.where(np.isnan(on_floor_plan), metres, on_floor_plan)
    by_distance = metres * (pace.detour * 60 / (1000 * pace.speed))
    usual = np.where(buildings_known, np.where(same_building, SAME_BUILDING, OTHER_BUILDING), UNKNOWN)
    on_the_level = np.where(np.isnan(metres), USUAL_SPEED / pace.speed * usual, by_distance)

    # Between two buildings, the way leads down to the ground floor and up again.
    via_ground = abs(np.nan_to_num(one.floor)) + abs(np.nan_to_num(other.floor))
    floors = np.where(buildings_known & ~same_building, via_ground, abs(one.floor - other.floor))

    minutes = on_the_level + pace.per_floor * np.nan_to_num(floors)
    minutes = np.ceil(np.maximum(minutes, pace.minimum) - ROUNDING_SLACK)
    no_walk = one.online | other.online | (one.place == other.place)
    return np.where(no_walk, 0.0, minutes), np.isnan(metres) & ~buildings_known & ~no_walk


def metres_between(
    latitude: NDArray[np.float64],
    longitude: NDArray[np.float64],
    other_latitude: NDArray[np.float64],
    other_longitude: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Great-circle distances between points in degrees, by the haversine formula; the arrays broadcast."""
    north = np.radians(other_latitude - latitude)
    east = np.radians(other_longitude - longitude)
    squeeze = np.cos(np.radians(latitude)) * np.cos(np.radians(other_latitude))
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.sin(north / 2) ** 2 + squeeze * np.sin(east / 2) ** 2))
