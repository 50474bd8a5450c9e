"""Writes editions as a DEvIR folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from urllib.parse import quote_plus

import numpy as np

from daywise.formats.devir.layout import ENTITIES, MATRIX
from daywise.formats.files import TIMEZONE_FILE
from daywise.formats.picks.crowds import write_picks
from daywise.formats.programmes.writing import write_programme
from daywise.formats.tables import write_csv
from daywise.formats.venue import write_rooms, write_travel
from daywise.programme import SUBCATEGORY, Activity, Clock, Crowd, DaywiseError, Level, Programme, Walks

MAX_ROOMS = 3000  # The layout has a cell for each pair of rooms.
Row = tuple[object, ...]
# These outlast an edition, so each has one row, with a list of years.
_LASTING_ENTITIES = ("user", "location", "category", "tag")


def write_devir(editions: Sequence[Crowd], path: str | PathLike[str]) -> None:
    """Writes all ten entities into a new or empty folder. Attendees keep their ids: see `anonymised`."""
    folder = Path(path)
    by_year = {_year(edition): edition for edition in sorted(editions, key=_year)}
    if not editions or len(by_year) < len(editions):
        raise DaywiseError("a DEvIR data set holds one edition or more, and no two of the same year")
    _check_empty(folder)
    rooms = list(dict.fromkeys(room.name for edition in by_year.values() for room in edition.programme.rooms))
    if len(rooms) > MAX_ROOMS:
        raise DaywiseError(f"a DEvIR data set takes at most {MAX_ROOMS:,} rooms, and there are {len(rooms):,}")
    latest = by_year[max(by_year)]
    tables = _Tables(Clock(latest.programme.clock.zone))
    for year, edition in by_year.items():
        tables.add_programme(year, edition.programme)
        tables.add_crowd(year, edition)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / TIMEZONE_FILE).write_text(f"{tables.clock.zone}\n", "utf-8")
    for entity, header in ENTITIES.items():
        write_csv(folder / f"{entity}.csv", header, tables.of(entity))
    links = [_link("venue", name) for name in rooms]
    minutes = _walking_minutes([edition.programme for edition in by_year.values()], rooms)
    matrix = ([link, *row] for link, row in zip(links, minutes, strict=True))
    write_csv(folder / f"{MATRIX}.csv", ["location_link", *links], matrix)


def unpack(editions: Sequence[Crowd], path: str | PathLike[str]) -> list[Path]:
    """Writes Daywise's own tables, in a folder for each year, and returns those folders."""
    _check_empty(Path(path))
    folders = [Path(path, str(_year(edition))) for edition in editions]
    for edition, folder in zip(editions, folders, strict=True):
        programme = edition.programme
        folder.mkdir(parents=True)
        (folder / TIMEZONE_FILE).write_text(f"{programme.clock.zone}\n", "utf-8")
        write_programme(folder / "programme.csv", programme)
        write_picks(folder / "picks.csv", edition)
        write_rooms(folder / "rooms.csv", programme)
        write_travel(folder / "travel.csv", programme)
    return folders


def _walking_minutes(programmes: Sequence[Programme], rooms: Sequence[str]) -> Iterator[list[float | None]]:
    """From each room to all, by the latest edition that knows. A guess is not data, and is left empty."""
    editions = [Walks(programme) for programme in programmes]
    places = [np.array([walks.place.get(name, -1) for name in rooms], int) for walks in editions]
    for origin in range(len(rooms)):
        minutes = np.full(len(rooms), None)
        for walks, place in zip(editions, places, strict=True):
            if place[origin] >= 0:
                known = (place >= 0) & ~walks.assumed[place[origin], place]
                minutes[known] = walks.seconds[place[origin], place[known]] / 60
        yield minutes.tolist()


def _year(edition: Crowd) -> int:
    return edition.programme.days[0].year


def _check_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise DaywiseError(f"{folder}: the folder is not empty; name a new one")


def _link(kind: str, *names: str) -> str:
    return "/".join(["", kind, *map(quote_plus, names)])


class _Tables:
    """Each entity's distinct rows, with the years in which they occur."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.rows: dict[str, dict[Row, list[int]]] = defaultdict(dict)
        self.users: dict[str, int] = {}

    def add(self, entity: str, year: int, *row: object) -> None:
        years = self.rows[entity].setdefault(row, [])
        if year not in years:
            years.append(year)

    def of(self, entity: str) -> Iterator[Row]:
        for row, years in self.rows[entity].items():
            if entity in _LASTING_ENTITIES:
                yield str(years), *row
            elif ENTITIES[entity][0] == "year":
                yield from ((year, *row) for year in years)
            else:
                yield row

    def add_programme(self, year: int, programme: Programme) -> None:
        self._add_rooms(year, programme)
        for activity in programme.activities:
            self._add_activity(year, activity, programme)

    def _add_rooms(self, year: int, programme: Programme) -> None:
        for room in programme.rooms:
            link = _link("venue", room.name)
            self.add("location", year, room.name, link, room.building, room.latitude, room.longitude)

    def _add_activity(self, year: int, activity: Activity, programme: Programme) -> None:
        categories = self._add_categories(year, activity)
        tags = [[tag, _link("tag", tag)] for tag in activity.tags]
        for name, link in tags:
            self.add("tag", year, name, link)
            self.add("event-tag", year, activity.id, activity.title, link, 1)
        for showing in activity.showings:
            opens = programme.clock.local(showing.opens)
            closes = programme.clock.local(showing.closes)
            cells = {
                "day": (programme.clock.day_of(opens) - programme.days[0]).days + 1,
                "id": activity.id,
                "name": activity.title,
                "link": activity.link,
                "description": activity.description,
                "time": f"{opens:%A %B %d, %Y %H:%M} - {closes:%H:%M}",
                "start_time": self._time(opens),
                "end_time": self._time(closes),
                "duration": f"{showing.duration.total_seconds() / 60:.10g}",
                "location": showing.room,
                "location_link": showing.room and _link("venue", showing.room),
                "event_type": str(categories),
                "event_tag": str(tags),
            }
            self.add("event", year, *(cells[column] for column in ENTITIES["event"] if column != "year"))

    def _add_categories(self, year: int, activity: Activity) -> list[list[str]]:
        """Returns them as the [name, link] pairs that an event lists."""
        found = {}
        for category in activity.categories:
            levels = category.split(SUBCATEGORY, 1)
            for depth, name in enumerate(levels):
                link = _link("type", *levels[: depth + 1])
                found[link] = name
                self.add("category", year, name, link, _link("type", levels[0]) if depth else "")
                self.add("event-category", year, activity.id, activity.title, link, 1)
        return [[name, link] for link, name in found.items()]

    def _time(self, moment: datetime) -> str:
        """As on the wall, like the original. It has an offset only where it would else be read as another instant."""
        wall = moment.replace(tzinfo=None)
        return (wall if self.clock.instant(wall) == moment else moment).isoformat(" ")

    def add_crowd(self, year: int, crowd: Crowd) -> None:
        for person in crowd:
            link = f"/{person.id}"
            number = self.users.setdefault(person.id, len(self.users) + 1)
            self.add("user", year, number, person.id, link, person.id, "")
            for activity, level in person.levels.items():
                if level is not Level.SKIP:
                    self.add("event-user", year, activity, link, person.id, 1)
            for friend in person.friends:
                self.add("user-user", year, link, f"/{friend}", 1)
