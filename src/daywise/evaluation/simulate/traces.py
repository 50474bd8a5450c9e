"""Invents where people really went, and the noisy positions that their phones would have logged."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from math import ceil, cos, degrees, radians
from random import Random
from typing import NamedTuple

from daywise.programme import Attendee, Crowd, DaywiseError, Level, Pick, Programme, Room, Showing, Walks
from daywise.programme.identity import picked_showings
from daywise.programme.walking import EARTH_RADIUS

DECIMALS = 7  # Of a degree: about a centimetre.


class _Stay(NamedTuple):
    since: datetime
    until: datetime
    room: Room


class Fix(NamedTuple):
    """One logged position."""

    attendee: str
    time: datetime
    latitude: float
    longitude: float
    floor: int | None


def simulate_attendance(crowd: Crowd, *, seed: int = 0) -> Crowd:
    """What each person attends: their picks in random order, each where it still leaves time for the walks.

    Every pick names its showing, and they come in time order. Drop-ins are visited as they open.
    """
    programme = crowd.programme
    random = Random(seed)
    walks = Walks(programme)

    def can_precede(one: Showing, other: Showing) -> bool:
        return (other.opens - one.opens - one.duration).total_seconds() >= walks.between(one.room, other.room)

    def attend(person: Attendee) -> Attendee:
        wanted = [name for name, level in person.levels.items() if level != Level.SKIP]
        taken: dict[str, Showing] = {}
        for name in random.sample(wanted, len(wanted)):
            for showing in programme.activity(name).showings:
                if all(can_precede(showing, other) or can_precede(other, showing) for other in taken.values()):
                    taken[name] = showing
                    break
        order = sorted(taken, key=lambda name: taken[name].opens)
        picks = tuple(Pick(name, Level.ATTENDED, taken[name].opens) for name in order)
        return Attendee(person.id, person.interests, picks, person.friends)

    return Crowd.of(programme, map(attend, crowd))


def simulate_traces(attended: Crowd, *, noise: float = 5, minutes: float = 2, seed: int = 0) -> Iterator[Fix]:
    """A fix every few `minutes`, off by about `noise` metres, for the result of `simulate_attendance`.

    People walk straight from one room to the next, past whatever lies between. Nothing is logged while they idle.
    """
    if not (noise >= 0 and minutes > 0):
        raise DaywiseError("the noise cannot be negative, and fixes must be some time apart")
    programme = attended.programme
    random = Random(seed)
    interval = timedelta(minutes=minutes)
    noise_degrees = degrees(noise / EARTH_RADIUS)
    rooms = {room.name: room for room in programme.rooms}
    walks = Walks(programme)

    def fixes(person: str, since: datetime, until: datetime, origin: Room, target: Room) -> Iterator[Fix]:
        from_latitude, from_longitude = _coordinates(origin)
        to_latitude, to_longitude = _coordinates(target)
        for tick in range(ceil((until - since) / interval)):
            progress = tick * interval / (until - since)
            latitude = from_latitude + progress * (to_latitude - from_latitude)
            latitude = random.gauss(latitude, noise_degrees)
            longitude = from_longitude + progress * (to_longitude - from_longitude)
            longitude = random.gauss(longitude, noise_degrees / cos(radians(latitude)))
            floor = origin.floor if progress < 0.5 else target.floor
            time = programme.clock.local(since + tick * interval)
            yield Fix(person, time, round(latitude, DECIMALS), round(longitude, DECIMALS), floor)

    for person in attended:
        stays = [_stay(programme, pick, rooms) for pick in person.picks]
        for stay, following in pairwise([*stays, *stays[-1:]]):
            yield from fixes(person.id, stay.since, stay.until, stay.room, stay.room)
            arrival = stay.until + timedelta(seconds=walks.between(stay.room.name, following.room.name))
            yield from fixes(person.id, stay.until, arrival, stay.room, following.room)


def _coordinates(room: Room) -> tuple[float, float]:
    if room.latitude is None or room.longitude is None:
        raise DaywiseError("simulated traces need coordinates for every room")
    return room.latitude, room.longitude


def _stay(programme: Programme, pick: Pick, rooms: dict[str, Room]) -> _Stay:
    activity = programme.activity(pick.activity)
    showing = (picked_showings(activity, pick) or activity.showings)[0]
    return _Stay(showing.opens, showing.opens + showing.duration, rooms.get(showing.room, Room("")))
