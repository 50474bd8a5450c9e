"""Walking times between rooms, from the best evidence that the programme has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from daywise.programme.errors import DaywiseError
from daywise.programme.model import Programme

EARTH_RADIUS = 6_371_000  # metres
SAME_BUILDING, OTHER_BUILDING, UNKNOWN = 3, 8, 5  # minutes at the usual speed, where there are no coordinates
USUAL_SPEED = 4.5


@dataclass(frozen=True, slots=True)
class Pace:
    """How someone gets about: km/h, minutes per floor, path length over straight line, least minutes per change."""

    speed: float = USUAL_SPEED
    per_floor: float = 0.5
    detour: float = 1.3
    minimum: float = 2

    def __post_init__(self) -> None:
        if not 0.5 <= self.speed <= 30:
            raise DaywiseError(f"a pace of {self.speed} km/h is not between 0.5 and 30")
        if not (0 <= self.per_floor <= 60 and 0 <= self.minimum <= 60 and 1 <= self.detour <= 10):
            raise DaywiseError("minutes per floor and per change of room must be 0 to 60, and the detour 1 to 10")


class Walks:
    """Seconds from each room to each other. The last place is the unknown room "", which is no walk from anywhere."""

    def __init__(self, programme: Programme, pace: Pace = Pace()) -> None:
        rooms, slowness = programme.rooms, USUAL_SPEED / pace.speed
        self.place = {room.name: k for k, room in enumerate(rooms)} | {"": len(rooms)}
        latitude, longitude, floor = (
            np.array([getattr(room, name) for room in rooms], float) for name in ("latitude", "longitude", "floor")
        )
        building = np.unique([room.building for room in rooms], return_inverse=True)[1]
        named = np.array([bool(room.building) for room in rooms], bool)
        both_named, same = named[:, None] & named, building[:, None] == building

        measured = metres_between(latitude[:, None], longitude[:, None], latitude, longitude)
        measured *= pace.detour * 60 / (1000 * pace.speed)
        rough = slowness * np.where(both_named, np.where(same, SAME_BUILDING, OTHER_BUILDING), UNKNOWN)
        level = np.nan_to_num(floor)
        # Between two buildings, the way leads down to the ground floor and up again.
        floors = np.where(both_named & ~same, abs(level[:, None]) + abs(level), abs(floor[:, None] - floor))
        minutes = np.where(np.isnan(measured), rough, measured) + pace.per_floor * np.nan_to_num(floors)
        minutes = np.ceil(np.maximum(minutes, pace.minimum) - 1e-9)
        np.fill_diagonal(minutes, 0)

        self.assumed: NDArray[np.bool_] = np.pad(np.isnan(measured) & ~both_named, (0, 1))
        """Where nothing is known of the two rooms, so that the time is the default."""
        np.fill_diagonal(self.assumed, False)
        self.seconds: NDArray[np.int32] = np.pad(60 * minutes.astype(np.int32), (0, 1))
        # A stated time holds for the way back too, unless that has its own.
        stated = {(target, origin): time for (origin, target), time in programme.travel.items()} | {**programme.travel}
        for (origin, target), time in stated.items():
            pair = self.place[origin], self.place[target]
            self.seconds[pair], self.assumed[pair] = np.ceil(60 * time * slowness - 1e-9), False

    @cached_property
    def grain(self) -> int:
        """The largest number of seconds that divides every walk."""
        return int(np.gcd.reduce(self.seconds, axis=None))

    @cached_property
    def farthest(self) -> int:
        return int(self.seconds.max())

    def between(self, origin: str, target: str) -> int:
        return int(self.seconds[self.place[origin], self.place[target]])


def metres_between(
    latitude: NDArray[np.float64],
    longitude: NDArray[np.float64],
    other_latitude: NDArray[np.float64],
    other_longitude: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Great-circle distances between points in degrees; the arrays broadcast."""
    north, east = np.radians(other_latitude - latitude), np.radians(other_longitude - longitude)
    squeeze = np.cos(np.radians(latitude)) * np.cos(np.radians(other_latitude))
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.sin(north / 2) ** 2 + squeeze * np.sin(east / 2) ** 2))
