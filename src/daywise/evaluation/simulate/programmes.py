"""Invents a programme of any size."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import product
from math import ceil, sqrt
from random import Random

from daywise.evaluation.simulate.texts import TOPICS, TextGenerator
from daywise.programme import SUBCATEGORY, Activity, Clock, DaywiseError, Programme, Room, Showing

# Far beyond any real event. They bound the memory that a mistyped size can take.
MAX_ACTIVITIES = 200_000
MAX_DAYS = 366
MAX_ROOMS = 10_000

# The constants below are chosen to look plausible, and are fitted to no data.
TICK = timedelta(minutes=5)
QUARTER_HOUR_TICKS = 3
DAY_TICKS = 13 * 12  # 09:00 to 22:00
LENGTH_TICKS = (6, 6, 9, 9, 12, 12, 12, 18)
MIN_LENGTH_TICKS = 2
SHOWINGS_PER_ROOM_DAY = 9
EXTRA_SHOWINGS = (1, 1, 2)  # Of an activity that repeats.
DROP_IN_MINUTES = (15, 20, 30, 60)
MIN_CAST_SIZE = 4
ROOMS_PER_BUILDING = 8
FLOORS = 3
GRID_DEGREES = 0.001  # Some 110 m between buildings.
GRID_LATITUDE = 10  # In the open Atlantic, so that nobody takes it for a real venue.
GRID_LONGITUDE = -30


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
    _check_count("activities", activities, MAX_ACTIVITIES)
    _check_count("days", days, MAX_DAYS)
    if rooms is not None:
        _check_count("rooms", rooms, MAX_ROOMS)
    if not (0 <= repeats <= 1 and 0 <= drop_ins <= 1):
        raise DaywiseError("the shares of repeats and drop-ins must be between 0 and 1")

    # The venue and the cast depend on the seed alone, so that they return in every year.
    random = Random(f"{seed} {year}")
    rooms_needed = ceil(activities * (1 + repeats) / days / SHOWINGS_PER_ROOM_DAY)
    venue = _rooms(rooms or min(MAX_ROOMS, rooms_needed), Random(seed))
    hall_count = max(1, round(len(venue) * drop_ins))
    halls = venue[-hall_count:]
    stages = venue[:-hall_count] if drop_ins and hall_count < len(venue) else venue
    mornings = [datetime(year, 7, 23, 9, tzinfo=UTC) + timedelta(days=day) for day in range(days)]

    showing_counts = [1 + (random.random() < repeats) * random.choice(EXTRA_SHOWINGS) for _ in range(activities)]
    timetabled = activities - round(activities * drop_ins)
    talks = list(_timetable(sum(showing_counts[:timetabled]), stages, mornings, random))
    random.shuffle(talks)
    unassigned = [_drop_in(halls, mornings, random) for _ in range(sum(showing_counts[timetabled:]))] + talks

    text_random = Random(seed)
    texts = TextGenerator(text_random, max(MIN_CAST_SIZE, activities // len(TOPICS)))
    text_random.seed(random.random())
    block_topics: dict[tuple[str, date, str], int] = defaultdict(lambda: random.randrange(len(TOPICS)))
    invented = []
    for number, count in enumerate(showing_counts):
        showings = sorted({unassigned.pop() for _ in range(count)}, key=lambda showing: (showing.opens, showing.room))
        first = showings[0]
        topic = block_topics[first.room, first.opens.date(), _part_of_day(first.opens)]
        invented.append(_activity(f"{year}-{number:05}", tuple(showings), topic, texts))
    return Programme(f"Simulated convention {year}", Clock("UTC"), tuple(invented), tuple(venue))


def _check_count(name: str, count: int, limit: int) -> None:
    if not 1 <= count <= limit:
        raise DaywiseError(f"a simulated programme has 1 to {limit:,} {name}, not {count:,}")


def _part_of_day(moment: datetime) -> str:
    if moment.hour < 13:
        return "morning"
    return "afternoon" if moment.hour < 18 else "evening"


def _activity(id: str, showings: tuple[Showing, ...], topic: int, texts: TextGenerator) -> Activity:
    first = showings[0]
    subcategory = TOPICS[topic].partition(SUBCATEGORY)[2]
    return Activity(
        id,
        texts.title(topic),
        showings,
        texts.description(topic),
        categories=(TOPICS[topic],),
        tags=texts.tags(topic),
        people=texts.people(topic),
        block=f"{subcategory}, {first.opens:%a} {_part_of_day(first.opens)} in {first.room}",
    )


def _rooms(count: int, random: Random) -> list[Room]:
    """Rooms in buildings that stand on a square grid, each a little off its building's centre."""
    grid_side = ceil(sqrt(count / ROOMS_PER_BUILDING))
    rooms = []
    for number in range(count):
        building, door = divmod(number, ROOMS_PER_BUILDING)
        row, column = divmod(building, grid_side)
        north = GRID_DEGREES * (row + random.uniform(-0.25, 0.25))
        east = GRID_DEGREES * (column + random.uniform(-0.25, 0.25))
        rooms.append(
            Room(
                f"Room {building + 1}.{door + 1}",
                latitude=round(GRID_LATITUDE + north, 6),
                longitude=round(GRID_LONGITUDE + east, 6),
                floor=door % FLOORS,
                building=f"Hall {building + 1}",
                capacity=10 * ceil(random.lognormvariate(3, 0.8)),  # The median is about 200.
            )
        )
    return rooms


def _timetable(count: int, rooms: list[Room], mornings: list[datetime], random: Random) -> Iterator[Showing]:
    """Showings shared out evenly over rooms and days. They get shorter where a room's day would run over."""
    each, extra = divmod(count, len(rooms) * len(mornings))
    if each + bool(extra) > DAY_TICKS // MIN_LENGTH_TICKS:
        raise DaywiseError(f"{count:,} showings do not fit {len(rooms)} rooms on {len(mornings)} days: add rooms")
    for number, (room, morning) in enumerate(product(rooms, mornings)):
        lengths = random.choices(LENGTH_TICKS, k=each + (number < extra))
        if sum(lengths) > DAY_TICKS:
            lengths = [min(length, DAY_TICKS // len(lengths)) for length in lengths]
        spare_quarters = (DAY_TICKS - sum(lengths)) // QUARTER_HOUR_TICKS
        idle_before = sorted(random.randint(0, spare_quarters) for _ in lengths)
        busy_ticks = 0
        for idle_quarters, length in zip(idle_before, lengths, strict=True):
            opens = morning + TICK * (busy_ticks + QUARTER_HOUR_TICKS * idle_quarters)
            yield Showing(room.name, opens, opens + TICK * length, TICK * length)
            busy_ticks += length


def _drop_in(halls: list[Room], mornings: list[datetime], random: Random) -> Showing:
    """Opens on a half hour before 17:00, for two to five hours."""
    opens = random.choice(mornings) + timedelta(minutes=30 * random.randrange(16))
    closes = opens + timedelta(hours=random.randint(2, 5))
    return Showing(random.choice(halls).name, opens, closes, timedelta(minutes=random.choice(DROP_IN_MINUTES)))
