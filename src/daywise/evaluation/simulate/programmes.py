"""Invents a programme of any size."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import ceil, sqrt
from random import Random

from daywise.evaluation.simulate.wording import TOPICS, Writer
from daywise.programme import SUBCATEGORY, Activity, Clock, DaywiseError, Programme, Room, Showing

MOST_ACTIVITIES, MOST_DAYS, MOST_ROOMS = 200_000, 366, 5_000
TICK = timedelta(minutes=5)
DAY_TICKS = 13 * 12  # 09:00 to 22:00
LENGTHS = (6, 6, 9, 9, 12, 12, 12, 18)  # ticks
ROOMS_PER_BUILDING, USUAL_PER_ROOM = 8, 9


@dataclass(frozen=True, slots=True)
class Preset:
    """The size of an event. `picks` is the mean for one attendee."""

    activities: int
    days: int
    rooms: int
    attendees: int
    picks: float

    def programme(self, seed: int = 0) -> Programme:
        return simulate_programme(activities=self.activities, days=self.days, rooms=self.rooms, seed=seed)


PRESETS = {
    # The 2017 paper's Table 5. It gives no count of picks: this is six a day.
    "cruise": Preset(activities=595, days=7, rooms=47, attendees=23, picks=42),
    # The 2019 paper's largest edition, 2016, whose fifth day is a preview evening of 16 activities.
    "comic-con": Preset(activities=2184, days=4, rooms=45, attendees=10_697, picks=23),
}


def simulate_programme(
    *,
    activities: int = 500,
    days: int = 3,
    rooms: int | None = None,
    repeats: float = 0.1,
    drop_ins: float = 0.1,
    year: int = 2027,
    seed: int = 0,
) -> Programme:
    """A programme in UTC from 23 July. `repeats` and `drop_ins` are shares of the activities.

    Timetabled showings never overlap in a room; drop-ins share halls. By default there are just enough rooms.
    """
    limits = {"activities": (activities, MOST_ACTIVITIES), "days": (days, MOST_DAYS), "rooms": (rooms, MOST_ROOMS)}
    for name, (count, most) in limits.items():
        if count is not None and not 1 <= count <= most:
            raise DaywiseError(f"a simulated programme has 1 to {most:,} {name}, not {count:,}")
    if not (0 <= repeats <= 1 and 0 <= drop_ins <= 1):
        raise DaywiseError("the shares of repeats and drop-ins must be between 0 and 1")
    random = Random(f"{seed} {year}")
    places = _rooms(rooms or min(MOST_ROOMS, ceil(activities * (1 + repeats) / days / USUAL_PER_ROOM)), Random(seed))
    halls = places[-max(1, round(len(places) * drop_ins)) :]
    stages = (drop_ins and places[: -len(halls)]) or places
    mornings = [datetime(year, 7, 23, 9, tzinfo=UTC) + timedelta(days=day) for day in range(days)]

    counts = [1 + (random.random() < repeats) * random.choice((1, 1, 2)) for _ in range(activities)]
    timetabled = activities - round(activities * drop_ins)
    slots = list(_timetable(sum(counts[:timetabled]), stages, mornings, random))
    random.shuffle(slots)
    slots = [_drop_in(halls, mornings, random) for _ in range(sum(counts[timetabled:]))] + slots

    # The cast depends on the seed alone, so that it returns in every year.
    writer = Writer(cast := Random(seed), max(4, activities // len(TOPICS)))
    cast.seed(random.random())
    themes: dict[tuple[object, ...], int] = defaultdict(lambda: random.randrange(len(TOPICS)))
    made = []
    for number, count in enumerate(counts):
        showings = sorted({slots.pop() for _ in range(count)}, key=lambda showing: (showing.opens, showing.room))
        first = showings[0]
        part = "morning" if first.opens.hour < 13 else "afternoon" if first.opens.hour < 18 else "evening"
        topic = themes[first.room, first.opens.date(), part]
        made.append(
            Activity(
                f"{year}-{number:05}",
                writer.title(topic),
                tuple(showings),
                writer.description(topic),
                categories=(TOPICS[topic],),
                tags=writer.tags(topic),
                people=writer.people(topic),
                block=f"{TOPICS[topic].partition(SUBCATEGORY)[2]}, {first.opens:%a} {part} in {first.room}",
            )
        )
    return Programme(f"Simulated convention {year}", Clock("UTC"), tuple(made), tuple(places))


def _rooms(count: int, random: Random) -> list[Room]:
    """Buildings on a grid some 110 m apart, with rooms on three floors."""
    side, rooms = ceil(sqrt(count / ROOMS_PER_BUILDING)), []
    for number in range(count):
        building, door = divmod(number, ROOMS_PER_BUILDING)
        north, east = (0.001 * (step + random.uniform(-0.25, 0.25)) for step in divmod(building, side))
        seats = 10 * ceil(random.lognormvariate(3, 0.8))
        name = f"Room {building + 1}.{door + 1}"
        rooms.append(Room(name, round(10 + north, 6), round(east - 30, 6), door % 3, f"Hall {building + 1}", seats))
    return rooms


def _timetable(count: int, rooms: list[Room], mornings: list[datetime], random: Random) -> Iterator[Showing]:
    """Showings shared out evenly over rooms and days. They get shorter where a room's day would run over."""
    each, extra = divmod(count, len(rooms) * len(mornings))
    if each + bool(extra) > DAY_TICKS // 2:
        raise DaywiseError(f"{count:,} showings do not fit {len(rooms)} rooms on {len(mornings)} days: add rooms")
    for number, (room, morning) in enumerate((room, morning) for room in rooms for morning in mornings):
        lengths = random.choices(LENGTHS, k=each + (number < extra))
        if sum(lengths) > DAY_TICKS:
            lengths = [min(length, DAY_TICKS // len(lengths)) for length in lengths]
        spare, used = (DAY_TICKS - sum(lengths)) // 3, 0
        for quarters, length in zip(sorted(random.randint(0, spare) for _ in lengths), lengths, strict=True):
            opens = morning + TICK * (used + 3 * quarters)
            yield Showing(room.name, opens, opens + TICK * length, TICK * length)
            used += length


def _drop_in(halls: list[Room], mornings: list[datetime], random: Random) -> Showing:
    opens = random.choice(mornings) + timedelta(minutes=30 * random.randrange(16))
    closes = opens + timedelta(hours=random.randint(2, 5))
    return Showing(random.choice(halls).name, opens, closes, timedelta(minutes=random.choice((15, 20, 30, 60))))
