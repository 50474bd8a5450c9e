"""Reads a DEvIR folder into one crowd for each edition."""

import ast
import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from daywise.formats.devir.layout import ENTITIES, MATRIX, ORIGINAL_ZONE, ZONE_FILE
from daywise.formats.files import FileError, blaming
from daywise.formats.limits import check_showings
from daywise.formats.tables import Columns, Table, column_key, joined, read_chunks, read_table
from daywise.formats.values.text import prose
from daywise.formats.values.times import day_comes_first, parse_when
from daywise.programme import (
    LEVELS,
    SUBCATEGORY,
    Activity,
    Clock,
    Crowd,
    DaywiseError,
    Level,
    Programme,
    Room,
    Showing,
    Skipped,
)

LONGEST_LIST = 20_000  # characters
log = logging.getLogger(__name__)


def is_devir(path: str | PathLike[str]) -> bool:
    return Path(path).is_dir() and "event" in _files(Path(path))


def read_devir(path: str | PathLike[str], *, timezone: str | None = None) -> tuple[Crowd, ...]:
    """The editions, oldest first, each with its own programme. An attendee has the same id in all of them.

    Only `event` and `event-user` must be there. The zone is that of timezone.txt, else `timezone`, else San Diego's.
    """
    folder = _Folder(Path(path))
    if (file := folder.path / ZONE_FILE).exists():
        timezone = file.read_text("utf-8-sig", "replace").strip()
    with blaming(str(path)):
        programmes = _programmes(folder, Clock(timezone or ORIGINAL_ZONE))
    return _crowds(folder, programmes)


def _files(folder: Path) -> dict[str, list[Path]]:
    """The paper gives no file names, so event-user.csv and Event_Users.tsv are both taken."""
    names, found = {column_key(name): name for name in (*ENTITIES, MATRIX)}, defaultdict(list)
    for file in sorted(folder.iterdir()):
        if name := names.get(re.sub("ies$", "y", column_key(file.stem)).removesuffix("s")):
            found[name].append(file)
    return dict(found)


class _Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise FileError(f"{path}: a DEvIR data set is a folder, and this is none")
        self.path, self.files = path, _files(path)
        for name in ("event", "event-user"):
            if name not in self.files:
                raise FileError(f"{path}: a DEvIR data set needs the file {name}.csv")
        for name, files in self.files.items():
            if len(files) > 1:
                raise FileError(f"{path}: both {files[0].name} and {files[1].name} could be the entity {name}")

    def table(self, entity: str, *required: str) -> Table:
        if entity not in self.files:
            return Table(entity, {}, (), {})
        return read_table(self.files[entity][0], required, [name for name in ENTITIES[entity] if name not in required])

    def rows(self, entity: str, *columns: str) -> Iterator[tuple[str, ...]]:
        """The named cells of each row, without relations whose value is 0."""
        table = self.table(entity, *columns)
        cells = zip(*map(table.text, columns), strict=True)
        return (row for row, value in zip(cells, table.numbers("value", blank=1), strict=True) if value)


class _Labels:
    """Categories and tags, from an event's own lists and from the tables that repeat them."""

    def __init__(self, folder: _Folder) -> None:
        self.names = {link.rstrip("/"): name for link, name in folder.rows("tag", "tag_link", "tag_name")}
        self.parents = {}
        for link, name, parent in folder.rows("category", "category_link", "category_name", "parent_link"):
            self.names[link.rstrip("/")], self.parents[link.rstrip("/")] = name, parent.rstrip("/")
        self.related = defaultdict(list)
        for kind in ("category", "tag"):
            for event, link in folder.rows(f"event-{kind}", "event_id", f"{kind}_link"):
                self.related[kind, event].append(link.rstrip("/"))

    def _links(self, kind: str, event: str, cell: str) -> dict[str, str]:
        own = {link.rstrip("/") or name: name for name, link in _pairs(cell)}
        return own or {link: self.names.get(link, link) for link in self.related[kind, event]}

    def tags(self, event: str, cell: str) -> tuple[str, ...]:
        return tuple(self._links("tag", event, cell).values())

    def categories(self, event: str, cell: str) -> tuple[str, ...]:
        links = self._links("category", event, cell)
        parents = {link: self.parents.get(link, link.rpartition("/")[0]) for link in links}
        mains = {link: links.get(parent) or self.names.get(parent) for link, parent in parents.items()}
        leaves = (link for link in links if link not in parents.values())
        return tuple(f"{mains[link]}{SUBCATEGORY}{links[link]}" if mains[link] else links[link] for link in leaves)


def _pairs(cell: str) -> list[tuple[str, str]]:
    try:
        pairs = ast.literal_eval(cell) if 0 < len(cell) <= LONGEST_LIST else cell or []
        if isinstance(pairs, list) and all(isinstance(pair, list | tuple) for pair in pairs):
            return [(str(name), str(link)) for name, link in pairs]
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        pass
    raise DaywiseError(f"{cell[:60]!r} is not a list of [name, link] pairs of up to {LONGEST_LIST:,} characters")


def _years(cell: str) -> list[int]:
    """From 2014, 2014.0, or a list of those."""
    return [int(year) for year in re.findall(r"(?<![\d.])\d{4}(?!\d)", cell)]


def _programmes(folder: _Folder, clock: Clock) -> dict[int, Programme]:
    table, labels = folder.table("event", "year", "id", "name", "start_time", "end_time"), _Labels(folder)
    check_showings(len(table))
    cells = {name: table.text(name) for name in ENTITIES["event"]}
    minutes, day_first = table.numbers("duration", blank=0, marks="decimal"), day_comes_first(cells["start_time"])
    activities: dict[int, dict[str, Activity]] = defaultdict(dict)
    skipped = defaultdict(list)
    for k in range(len(table)):
        row = {name: column[k] for name, column in cells.items()}
        try:
            years, moments = (
                _years(row["year"]),
                [parse_when(row[key], day_first) for key in ("start_time", "end_time")],
            )
            if len(years) != 1 or not all(when.day for when in moments):
                raise DaywiseError("an event needs one year, and a date in both its start_time and its end_time")
            opens, closes = (clock.instant(when.on(when.day)) for when in moments if when.day)
            if closes <= opens:
                skipped[years[0]].append(Skipped(f"row {table.rows[k]}", "it does not end after it starts"))
                continue
            window = closes - opens
            duration = timedelta(seconds=round(min(60 * minutes[k], window.total_seconds()))) or window
            showings, id = (Showing(row["location"], opens, closes, duration),), row["id"]
            if earlier := activities[years[0]].get(id):
                activity = replace(earlier, showings=tuple(dict.fromkeys(earlier.showings + showings)))
            else:
                kinds, tags = labels.categories(id, row["event_type"]), labels.tags(id, row["event_tag"])
                activity = Activity(id, row["name"], showings, prose(row["description"]), kinds, tags, link=row["link"])
            activities[years[0]][id] = activity
        except DaywiseError as error:
            raise table.error(k, error) from None
    if not activities:
        raise FileError(f"{table.name}: it has no events")
    if skipped:
        log.warning(f"{table.name}: left out {sum(map(len, skipped.values()))} events that do not end after they start")
    rooms, travel = _places(folder, cells["location"])
    found = {}
    for year, events in sorted(activities.items()):
        used = {showing.room for activity in events.values() for showing in activity.showings}
        walks = {pair: time for pair, time in travel.items() if used.issuperset(pair)}
        known = tuple(room for name, room in rooms.items() if name in used)
        found[year] = Programme(str(year), clock, tuple(events.values()), known, walks, tuple(skipped[year]))
    return found


def _places(folder: _Folder, used: Sequence[str]) -> tuple[dict[str, Room], dict[tuple[str, str], float]]:
    table, rooms = folder.table("location", "location"), {name: Room(name) for name in used if name}
    axes = (table.numbers(f"{axis}_coordinate", blank=math.nan, marks="decimal").tolist() for axis in "xy")
    for k, (name, address, *point) in enumerate(zip(table.text("location"), table.text("address"), *axes, strict=True)):
        north, east = (None if math.isnan(degrees) else degrees for degrees in point)
        try:
            rooms[name] = Room(name, north, east, building=address)
        except DaywiseError as error:
            raise table.error(k, error) from None
    if MATRIX not in folder.files or not rooms:
        return rooms, {}
    names = dict(zip(table.text("location_link"), table.text("location"), strict=True)) | {name: name for name in rooms}
    return rooms, _walks(folder.files[MATRIX][0], names)


def _walks(file: Path, names: dict[str, str]) -> dict[tuple[str, str], float]:
    """Minutes, from a matrix that is headed by the locations' names or links, and has them in its first column."""
    table = joined(read_chunks(file, _Matrix(("from",), chosen=names)))
    origins, walks = table.text("from"), {}
    for k, origin in enumerate(origins):
        if origin not in names:
            raise table.error(k, f"{origin[:60]!r} is not the name or the link of a location")
    for target in table.cells.keys() - {"from"}:
        for origin, minutes in zip(origins, table.numbers(target, blank=math.nan, marks="decimal"), strict=True):
            if not math.isnan(minutes) and names[origin] != names[target]:
                walks[names[origin], names[target]] = float(minutes)
    return walks


class _Matrix(Columns):
    def match(self, row: Sequence[str]) -> dict[str, int]:
        targets = {cell.strip(): k for k, cell in enumerate(row) if k and cell.strip() in self.chosen}
        return {"from": 0, **targets} if targets else {}

    def missing(self, found: Mapping[str, int]) -> list[str]:
        return [] if found else ["any known location"]


def _crowds(folder: _Folder, programmes: dict[int, Programme]) -> tuple[Crowd, ...]:
    people: dict[int, dict[str, int]] = {year: {} for year in programmes}
    for years, link in folder.rows("user", "year", "user_link"):
        for year in filter(people.__contains__, _years(years) if _public(link) else ()):
            people[year].setdefault(_person(link), len(people[year]))

    picks: dict[int, dict[tuple[int, int], None]] = {year: {} for year in programmes}
    edition, strays = cache(lambda cell: next(iter(_years(cell)), 0)), 0
    for cell, event, link in folder.rows("event-user", "year", "event_id", "user_id"):
        year = edition(cell)
        if year not in programmes or event not in programmes[year].index:
            strays += 1
        elif _public(link):
            picks[year][people[year].setdefault(_person(link), len(people[year])), programmes[year].index[event]] = None
    if strays:
        log.warning(f"{folder.files['event-user'][0]}: left out {strays:,} rows whose event is not in that year")

    friends: dict[int, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for cell, one, other in folder.rows("user-user", "year", "user_1", "user_2"):
        listed = friends[edition(cell)]
        if _public(one) and _public(other):
            listed[_person(one)] = tuple(dict.fromkeys([*listed.get(_person(one), ()), _person(other)]))

    crowds = []
    for year, programme in programmes.items():
        who, activity = np.array(list(picks[year]), np.int32).reshape(-1, 2).T.copy()
        level = np.full(len(who), LEVELS.index(Level.LIKE), np.int8)
        crowds.append(Crowd(programme, tuple(people[year]), who, activity, level, friends=friends[year]))
    return tuple(crowds)


def _person(link: str) -> str:
    return link.strip("/")


def _public(link: str) -> bool:
    """Private users cannot be told apart, so the paper leaves them out."""
    return _person(link).casefold() not in ("", "private")
