"""Turns noisy coordinates into places: a room, or several rooms that share their coordinates."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from daywise.formats.picks.traces import NOWHERE, Traces
from daywise.programme import DaywiseError, Programme
from daywise.programme.messages import Message
from daywise.programme.walking import EARTH_RADIUS, metres_between

# A position is the median of this many fixes on either side of it, where they are this near in time.
SMOOTHING_FIXES = 2
SMOOTHING_SECONDS = 300
SAME_DISTANCE = 0.01  # metres; rooms that are equally near to within this cannot be told apart
MAX_CELLS = 1_000_000  # distances worked out at once, which bounds the memory


@dataclass(frozen=True)
class NoRoomCoordinates(Message, kind="no-room-coordinates"):
    template = "the traces give coordinates, but no room has any"


class Places:
    """Numbers the places in which fixes fall. The first are the programme's rooms, in its order."""

    def __init__(self, programme: Programme, radius: float) -> None:
        self._programme = programme
        self._radius = radius
        self._numbers: dict[tuple[int, ...], int] = {(room,): room for room in range(len(programme.rooms))}

    def room_names(self) -> list[list[str]]:
        """The rooms of each place that has been numbered so far."""
        return [[self._programme.rooms[room].name for room in rooms] for rooms in self._numbers]

    def locate(self, traces: Traces) -> NDArray[np.int32]:
        """The place of each fix. The traces must be sorted by attendee and time."""
        place = traces.room.copy()
        unplaced = (place == NOWHERE) & ~np.isnan(traces.latitude)
        if unplaced.any():
            fixes = traces.select(unplaced)
            place[unplaced] = self._nearest(
                _running_median(fixes.latitude, fixes),
                _running_median(fixes.longitude, fixes),
                _running_median(fixes.floor, fixes),
            )
        return place

    def _nearest(
        self, latitude: NDArray[np.float64], longitude: NDArray[np.float64], floor: NDArray[np.float64]
    ) -> NDArray[np.int32]:
        """The nearest place to each position, on its floor and within the radius."""
        rooms = self._programme.rooms
        room_latitude = np.array([room.latitude for room in rooms], float)
        room_longitude = np.array([room.longitude for room in rooms], float)
        room_floor = np.array([room.floor for room in rooms], float)
        if np.isnan(room_latitude).all():
            raise DaywiseError(NoRoomCoordinates())

        # Each batch is a narrow strip from east to west, which most rooms are too far from.
        northwards = np.argsort(latitude)
        reach = np.degrees((self._radius + SAME_DISTANCE) / EARTH_RADIUS)
        place = np.full(len(latitude), NOWHERE, np.int32)
        batch_size = MAX_CELLS // len(rooms) + 1
        for first in range(0, len(latitude), batch_size):
            rows = northwards[first : first + batch_size]
            south = latitude[rows[0]] - reach
            north = latitude[rows[-1]] + reach
            near = np.flatnonzero((south <= room_latitude) & (room_latitude <= north))
            if not len(near):
                continue
            metres = metres_between(
                latitude[rows, None], longitude[rows, None], room_latitude[near], room_longitude[near]
            )
            other_floor = abs(floor[rows, None] - room_floor[near]) >= 0.5
            metres[other_floor | ~(metres <= self._radius)] = np.inf
            nearest = np.isfinite(metres) & (metres <= metres.min(1, keepdims=True) + SAME_DISTANCE)
            place[rows] = np.where(nearest.any(1), near[nearest.argmax(1)], NOWHERE)
            for row in np.flatnonzero(nearest.sum(1) > 1):
                tied = tuple(near[nearest[row]].tolist())
                place[rows[row]] = self._numbers.setdefault(tied, len(self._numbers))
        return place


def _running_median(values: NDArray[np.float64], fixes: Traces) -> NDArray[np.float64]:
    """A median removes jitter and stray fixes and, unlike a mean, leaves a move between two rooms where it is."""
    rows = np.arange(len(values))
    window = np.full((len(values), 2 * SMOOTHING_FIXES + 1), np.nan)
    window[:, 0] = values
    for step in range(1, SMOOTHING_FIXES + 1):
        neighbours = np.stack([rows - step, rows + step], 1).clip(0, len(values) - 1)
        same_person = fixes.who[neighbours] == fixes.who[:, None]
        recent = abs(fixes.time[neighbours] - fixes.time[:, None]) <= SMOOTHING_SECONDS
        both_count = (same_person & recent).all(1, keepdims=True)
        window[:, 2 * step - 1 : 2 * step + 1] = np.where(both_count, values[neighbours], np.nan)
    window.sort(1)
    known = np.count_nonzero(~np.isnan(window), axis=1)
    return window[rows, np.maximum(known - 1, 0) // 2]
