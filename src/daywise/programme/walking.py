"""Walking times between rooms, from the best evidence that the programme has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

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
    """The travel-time matrix of a programme's rooms, at one pace.

    Attributes:
        place: Each room's row and column. The last is the unknown room "", which is no walk from anywhere.
        seconds: From each place to each other.
        assumed: Where nothing is known of the two rooms, so that the time is the default.
    """

    def __init__(self, programme: Programme, pace: Pace = Pace()) -> None:
        self.place = {room.name: position for position, room in enumerate(programme.rooms)}
        self.place[""] = len(programme.rooms)
        minutes, assumed = _estimate(programme.rooms, pace)
        self.seconds: NDArray[np.int32] = np.pad(60 * minutes.astype(np.int32), (0, 1))
        self.assumed: NDArray[np.bool_] = np.pad(assumed, (0, 1))

        # A stated time holds for the way back too, unless that has its own.
        ways_back = {(target, origin): stated for (origin, target), stated in programme.travel.items()}
        slowness = USUAL_SPEED / pace.speed
        for (origin, target), stated in {**ways_back, **programme.travel}.items():
            cell = (self.place[origin], self.place[target])
            self.seconds[cell] = np.ceil(60 * stated * slowness - ROUNDING_SLACK)
            self.assumed[cell] = False

    @cached_property
    def grain(self) -> int:
        """The largest number of seconds that divides every walk."""
        return int(np.gcd.reduce(self.seconds, axis=None))

    @cached_property
    def farthest(self) -> int:
        """The seconds of the longest walk."""
        return int(self.seconds.max())

    def between(self, origin: str, target: str) -> int:
        """The seconds from one room to another."""
        return int(self.seconds[self.place[origin], self.place[target]])


def _estimate(rooms: Sequence[Room], pace: Pace) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Whole minutes between the rooms, by the floor plan, coordinates or buildings, and where none is known."""
    latitude = np.array([room.latitude for room in rooms], float)  # None becomes NaN
    longitude = np.array([room.longitude for room in rooms], float)
    floor = np.array([room.floor for room in rooms], float)
    _, building = np.unique([room.building for room in rooms], return_inverse=True)
    has_building = np.array([bool(room.building) for room in rooms], bool)
    buildings_known = has_building[:, None] & has_building
    same_building = building[:, None] == building

    metres = metres_between(latitude[:, None], longitude[:, None], latitude, longitude)
    x = np.array([room.x for room in rooms], float)
    y = np.array([room.y for room in rooms], float)
    on_floor_plan = np.hypot(x[:, None] - x, y[:, None] - y)
    metres = np.where(np.isnan(on_floor_plan), metres, on_floor_plan)
    by_distance = metres * (pace.detour * 60 / (1000 * pace.speed))
    usual = np.where(buildings_known, np.where(same_building, SAME_BUILDING, OTHER_BUILDING), UNKNOWN)
    on_the_level = np.where(np.isnan(metres), USUAL_SPEED / pace.speed * usual, by_distance)

    # Between two buildings, the way leads down to the ground floor and up again.
    above_ground = abs(np.nan_to_num(floor))
    via_ground = above_ground[:, None] + above_ground
    floors = np.where(buildings_known & ~same_building, via_ground, abs(floor[:, None] - floor))

    minutes = on_the_level + pace.per_floor * np.nan_to_num(floors)
    minutes = np.ceil(np.maximum(minutes, pace.minimum) - ROUNDING_SLACK)
    assumed = np.isnan(metres) & ~buildings_known
    online = np.array([room.online for room in rooms], bool)
    no_walk = online[:, None] | online | np.eye(len(rooms), dtype=bool)
    minutes[no_walk] = 0
    assumed[no_walk] = False
    return minutes, assumed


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
