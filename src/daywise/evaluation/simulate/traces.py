"""Invents where people really went, and the noisy positions that their phones would have logged."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from math import cos, degrees, radians
from random import Random
from typing import NamedTuple

from daywise.programme import Attendee, Crowd, DaywiseError, Level, Pick, Programme, Room, Showing, Walks
from daywise.programme.walking import EARTH_RADIUS

Stay = tuple[datetime, datetime, Room]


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
    programme, random, walks = crowd.programme, Random(seed), Walks(crowd.programme)

    def before(one: Showing, other: Showing) -> bool:
        return (other.opens - one.opens - one.duration).total_seconds() >= walks.between(one.room, other.room)

    def attend(person: Attendee) -> Attendee:
        wanted = [name for name, level in person.levels.items() if level != Level.SKIP]
        taken: dict[str, Showing] = {}
        for name in random.sample(wanted, len(wanted)):
            for showing in programme.activity(name).showings:
                if all(before(showing, other) or before(other, showing) for other in taken.values()):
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
    programme, random, step = attended.programme, Random(seed), timedelta(minutes=minutes)
    rooms, walks = {room.name: room for room in programme.rooms}, Walks(programme)

    def move(person: str, since: datetime, until: datetime, origin: Room, target: Room) -> Iterator[Fix]:
        if origin.latitude is None or origin.longitude is None or target.latitude is None or target.longitude is None:
            raise DaywiseError("simulated traces need coordinates for every room")
        for tick in range(-((since - until) // step)):
            share, error = tick * step / (until - since), degrees(noise / EARTH_RADIUS)
            north = random.gauss(origin.latitude + share * (target.latitude - origin.latitude), error)
            east = origin.longitude + share * (target.longitude - origin.longitude)
            east = random.gauss(east, error / cos(radians(north)))
            floor = (origin if share < 0.5 else target).floor
            yield Fix(person, programme.clock.local(since + tick * step), round(north, 7), round(east, 7), floor)

    for person in attended:
        stays = [_stay(programme, pick, rooms) for pick in person.picks]
        for (since, until, room), (_, _, following) in pairwise([*stays, *stays[-1:]]):
            yield from move(person.id, since, until, room, room)
            arrival = until + timedelta(seconds=walks.between(room.name, following.name))
            yield from move(person.id, until, arrival, room, following)


def _stay(programme: Programme, pick: Pick, rooms: dict[str, Room]) -> Stay:
    showings = programme.activity(pick.activity).showings
    showing = next((showing for showing in showings if showing.opens == pick.start), showings[0])
    return showing.opens, showing.opens + showing.duration, rooms.get(showing.room, Room(""))
