"""Finds exchanges of rooms that seat more people and leave the timetable as it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from daywise.insights.demand.attendance import Forecast
from daywise.programme import Programme, Room, Walks

MAX_TRIED = 100
"""The overflowing bookings, worst first, for which another room is sought. Each is tried against every room."""
MAX_MOVED = 5
"""Bookings in one swap. More would be a new timetable rather than an exchange of rooms."""


@dataclass(frozen=True, slots=True)
class Swap:
    """The showings `up` move from the `small` room to the `large`, and those `down`, if any, the other way.

    `seats` is how many more people then have one.
    """

    small: Room
    large: Room
    up: tuple[Forecast, ...]
    down: tuple[Forecast, ...]
    seats: int


@dataclass(eq=False)
class _Booking:
    """Showings that move together: those that overlap in a room, or follow each other there in one block."""

    room: str
    opens: datetime
    closes: datetime
    forecasts: list[Forecast]

    @property
    def over(self) -> int:
        return sum(forecast.over for forecast in self.forecasts)

    def begun(self, now: datetime | None) -> bool:
        return now is not None and self.opens <= now

    def takes(self, forecast: Forecast) -> bool:
        """Whether the room's next showing belongs to this booking."""
        block = forecast.activity.block
        same_block = bool(block) and block == self.forecasts[-1].activity.block
        opens = forecast.showing.opens
        return opens < self.closes or (same_block and opens == self.closes)


@dataclass(frozen=True, slots=True)
class _Candidate:
    """A swap, with how many bookings it moves and the time for which it takes both rooms."""

    swap: Swap
    moved: int
    opens: datetime
    closes: datetime


def find_swaps(
    programme: Programme, forecasts: Sequence[Forecast], max_hidden: int, walks: Walks, now: datetime | None = None
) -> Iterator[Swap]:
    """The best first; all can be made together, and none moves what has begun by `now`.

    A hidden forecast that moves down counts as `max_hidden` people.
    """

    def rank(candidate: _Candidate) -> tuple[float, ...]:
        """Of equal gains: the fewest moves, the smallest room that will do, and then the nearest."""
        swap = candidate.swap
        return -swap.seats, candidate.moved, _seats(swap.large), walks.between(swap.small.name, swap.large.name)

    chosen: dict[str, list[_Candidate]] = defaultdict(list)  # by each of its rooms
    for candidate in sorted(_candidates(programme, forecasts, max_hidden, now), key=rank):
        swap = candidate.swap
        rivals = chosen[swap.small.name] + chosen[swap.large.name]
        if not any(candidate.opens < rival.closes and rival.opens < candidate.closes for rival in rivals):
            chosen[swap.small.name].append(candidate)
            chosen[swap.large.name].append(candidate)
            yield swap


def _candidates(
    programme: Programme, forecasts: Sequence[Forecast], max_hidden: int, now: datetime | None
) -> Iterator[_Candidate]:
    """Each swap of an overflowing booking into a larger room that would gain seats if it were the only one."""
    rooms = {room.name: room for room in programme.rooms if room.capacity is not None}
    fillers = [activity for activity in programme.activities if activity.filler]
    closures = [Forecast(filler, showing) for filler in fillers for showing in filler.showings]
    bookings = _bookings([*forecasts, *closures])
    overflowing = [booking for name in rooms for booking in bookings[name] if booking.over and not booking.begun(now)]
    overflowing.sort(key=lambda booking: -booking.over)

    for booking in overflowing[:MAX_TRIED]:
        small = rooms[booking.room]
        for large in rooms.values():
            if _seats(large) <= _seats(small):
                continue
            run = _overlapping_run(booking, bookings[small.name] + bookings[large.name])
            moved = [forecast for member in run for forecast in member.forecasts]
            if len(run) > MAX_MOVED or run[0].begun(now) or any(forecast.activity.filler for forecast in moved):
                continue
            swap = _exchange(moved, small, large, max_hidden)
            if swap.seats > 0:
                yield _Candidate(swap, len(run), run[0].opens, max(member.closes for member in run))


def _exchange(moved: Sequence[Forecast], small: Room, large: Room, max_hidden: int) -> Swap:
    def seated_in_large_only(forecast: Forecast, if_hidden: int) -> int:
        people = if_hidden if forecast.at_once is None else forecast.at_once
        if forecast.showing.seats is not None:  # which no larger room adds to
            people = min(people, forecast.showing.seats)
        return min(people, _seats(large)) - min(people, _seats(small))

    up = tuple(forecast for forecast in moved if forecast.showing.room == small.name)
    down = tuple(forecast for forecast in moved if forecast.showing.room == large.name)
    gained = sum(seated_in_large_only(forecast, 0) for forecast in up)
    lost = sum(seated_in_large_only(forecast, max_hidden) for forecast in down)
    return Swap(small, large, up, down, gained - lost)


def _seats(room: Room) -> int:
    return room.capacity or 0


def _bookings(forecasts: Iterable[Forecast]) -> defaultdict[str, list[_Booking]]:
    """Each room's bookings, in time order."""
    by_room: defaultdict[str, list[_Booking]] = defaultdict(list)
    for forecast in sorted(forecasts, key=lambda forecast: forecast.showing.opens):
        showing = forecast.showing
        bookings = by_room[showing.room]
        if bookings and bookings[-1].takes(forecast):
            bookings[-1].closes = max(bookings[-1].closes, showing.closes)
            bookings[-1].forecasts.append(forecast)
        else:
            bookings.append(_Booking(showing.room, showing.opens, showing.closes, [forecast]))
    return by_room


def _overlapping_run(booking: _Booking, in_both_rooms: Iterable[_Booking]) -> list[_Booking]:
    """The unbroken run of overlapping bookings that holds this one, in time order."""
    run: list[_Booking] = []
    closes = booking.closes
    for other in sorted(in_both_rooms, key=attrgetter("opens")):
        if not run or other.opens >= closes:
            if booking in run:
                break
            run = []
            closes = other.closes
        run.append(other)
        closes = max(closes, other.closes)
    return run
