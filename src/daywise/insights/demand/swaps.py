"""Finds exchanges of rooms that seat more people and leave the timetable as it is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from daywise.insights.demand.forecasts import Forecast
from daywise.programme import Programme, Room, Walks

MOST_TRIED, MOST_SESSIONS = 100, 5


@dataclass(frozen=True, slots=True)
class Swap:
    """The showings `up` move from the `small` room to the `large`, and those `down`, if any, the other way."""

    small: Room
    large: Room
    up: tuple[Forecast, ...]
    down: tuple[Forecast, ...]
    seats: int


@dataclass(eq=False)
class _Session:
    """Showings that move together: those that overlap in a room, or follow each other there in one block."""

    opens: datetime
    closes: datetime
    showings: list[Forecast]


def swaps(programme: Programme, showings: Sequence[Forecast], hidden: int, walks: Walks) -> Iterator[Swap]:
    """The best first; all can be made together. A hidden forecast counts as `hidden` people where it moves down."""
    rooms = {room.name: room for room in programme.rooms if room.capacity is not None}
    closed = [Forecast(a, s, None, None) for a in programme.activities if a.filler for s in a.showings]
    sessions = _sessions([*showings, *closed])
    overflowing = [session for name in rooms for session in sessions[name] if any(f.over for f in session.showings)]
    found = []
    for session in sorted(overflowing, key=lambda session: -sum(f.over for f in session.showings))[:MOST_TRIED]:
        small = rooms[session.showings[0].showing.room]
        for large in (room for room in rooms.values() if (room.capacity or 0) > (small.capacity or 0)):
            moving = _entangled(session, sessions[small.name] + sessions[large.name])
            moved = [forecast for each in moving for forecast in each.showings]
            if len(moving) > MOST_SESSIONS or any(forecast.activity.filler for forecast in moved):
                continue
            up, down = (tuple(f for f in moved if f.showing.room == room.name) for room in (small, large))
            gain = sum(_between(f.at_once or 0, small, large) for f in up)
            loss = sum(_between(hidden if f.at_once is None else f.at_once, small, large) for f in down)
            if gain > loss:
                found.append((Swap(small, large, up, down, gain - loss), moving))
    found.sort(
        key=lambda f: (-f[0].seats, len(f[1]), f[0].large.capacity, walks.between(f[0].small.name, f[0].large.name))
    )
    busy: dict[str, list[tuple[datetime, datetime]]] = defaultdict(list)
    for swap, moving in found:
        since, until = min(each.opens for each in moving), max(each.closes for each in moving)
        taken = busy[swap.small.name], busy[swap.large.name]
        if not any(since < end and start < until for spans in taken for start, end in spans):
            for spans in taken:
                spans.append((since, until))
            yield swap


def _between(people: int, small: Room, large: Room) -> int:
    """Those who have a seat in the large room only."""
    return min(people, large.capacity or 0) - min(people, small.capacity or 0)


def _sessions(showings: Sequence[Forecast]) -> dict[str, list[_Session]]:
    found: dict[str, list[_Session]] = defaultdict(list)
    for forecast in sorted(showings, key=lambda forecast: forecast.showing.opens):
        showing, block, earlier = forecast.showing, forecast.activity.block, found[forecast.showing.room]
        continues = (
            earlier
            and block
            and (block, showing.opens) == (earlier[-1].showings[-1].activity.block, earlier[-1].closes)
        )
        if not (continues or (earlier and showing.opens < earlier[-1].closes)):
            earlier.append(_Session(showing.opens, showing.closes, []))
        earlier[-1].closes = max(earlier[-1].closes, showing.closes)
        earlier[-1].showings.append(forecast)
    return found


def _entangled(session: _Session, both_rooms: list[_Session]) -> list[_Session]:
    """The unbroken run of overlapping sessions in two rooms that holds this one."""
    run: list[_Session] = []
    for other in sorted(both_rooms, key=lambda other: other.opens):
        if run and other.opens >= max(each.closes for each in run):
            if session in run:
                break
            run = []
        run.append(other)
    return run
