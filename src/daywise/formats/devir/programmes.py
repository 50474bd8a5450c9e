"""Reads a DEvIR folder's events and locations into one programme for each year."""

import logging
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from daywise.formats.devir.folder import Folder, parse_years
from daywise.formats.devir.labels import Labels
from daywise.formats.devir.layout import ENTITIES, MATRIX
from daywise.formats.files import blaming
from daywise.formats.limits import check_showings
from daywise.formats.tables import Columns, Table, joined, read_chunks
from daywise.formats.values.text import prose
from daywise.formats.values.times import day_comes_first, parse_when
from daywise.programme import Activity, Clock, DaywiseError, Programme, Room, Showing, Skipped

_INCOMPLETE = "an event needs one year, and a date in both its start_time and its end_time"
log = logging.getLogger(__name__)


def read_programmes(folder: Folder, clock: Clock) -> dict[int, Programme]:
    """By year, oldest first. Each has only the rooms and walks that its events use."""
    table = folder.table("event", "year", "id", "name", "start_time", "end_time")
    check_showings(len(table))
    events = _Events(table, Labels(folder), clock)
    if not events.activities:
        with blaming(table.name):
            raise DaywiseError("it has no events")
    if count := sum(map(len, events.skipped.values())):
        log.warning(f"{table.name}: left out {count} events that do not end after they start")

    locations = folder.table("location", "location")
    rooms = {name: Room(name) for name in table.text("location") if name} | _rooms(locations)
    travel = _travel(folder, locations, list(rooms))
    programmes = {}
    for year, activities in sorted(events.activities.items()):
        used = {showing.room for activity in activities.values() for showing in activity.showings}
        programmes[year] = Programme(
            str(year),
            clock,
            tuple(activities.values()),
            rooms=tuple(room for name, room in rooms.items() if name in used),
            travel={pair: minutes for pair, minutes in travel.items() if used.issuperset(pair)},
            skipped=tuple(events.skipped[year]),
        )
    return programmes


class _Events:
    """The `event` table's activities and unusable rows, by year. Rows with one id are one activity."""

    def __init__(self, table: Table, labels: Labels, clock: Clock) -> None:
        self.activities: dict[int, dict[str, Activity]] = defaultdict(dict)
        self.skipped: dict[int, list[Skipped]] = defaultdict(list)
        self._labels = labels
        self._clock = clock
        columns = {name: table.text(name) for name in ENTITIES["event"]}
        minutes = table.numbers("duration", blank=0, marks="decimal")
        self._day_first = day_comes_first(columns["start_time"])
        for position, number in enumerate(table.rows):
            row = {name: cells[position] for name, cells in columns.items()}
            try:
                self._add(row, minutes[position], f"row {number}")
            except DaywiseError as error:
                raise table.error(position, error) from None

    def _add(self, row: Mapping[str, str], minutes: float, where: str) -> None:
        opens = self._instant(row["start_time"])
        closes = self._instant(row["end_time"])
        years = parse_years(row["year"])
        if len(years) != 1:
            raise DaywiseError(_INCOMPLETE)
        if closes <= opens:
            self.skipped[years[0]].append(Skipped(where, "it does not end after it starts"))
            return
        window = closes - opens
        duration = timedelta(seconds=round(min(60 * minutes, window.total_seconds())))
        self._add_showing(self.activities[years[0]], row, Showing(row["location"], opens, closes, duration or window))

    def _add_showing(self, activities: dict[str, Activity], row: Mapping[str, str], showing: Showing) -> None:
        id = row["id"]
        if earlier := activities.get(id):
            activities[id] = replace(earlier, showings=tuple(dict.fromkeys([*earlier.showings, showing])))
            return
        activities[id] = Activity(
            id,
            row["name"],
            (showing,),
            description=prose(row["description"]),
            categories=self._labels.categories(id, row["event_type"]),
            tags=self._labels.tags(id, row["event_tag"]),
            link=row["link"],
        )

    def _instant(self, text: str) -> datetime:
        when = parse_when(text, self._day_first)
        if when.day is None:
            raise DaywiseError(_INCOMPLETE)
        return self._clock.instant(when.on(when.day))


def _rooms(locations: Table) -> dict[str, Room]:
    addresses = locations.text("address")
    latitudes = _degrees(locations, "x_coordinate")
    longitudes = _degrees(locations, "y_coordinate")
    rooms = {}
    for row, name in enumerate(locations.text("location")):
        try:
            rooms[name] = Room(name, latitudes[row], longitudes[row], building=addresses[row])
        except DaywiseError as error:
            raise locations.error(row, error) from None
    return rooms


def _degrees(table: Table, column: str) -> list[float | None]:
    numbers = table.numbers(column, blank=math.nan, marks="decimal").tolist()
    return [None if math.isnan(number) else number for number in numbers]


def _travel(folder: Folder, locations: Table, rooms: Sequence[str]) -> dict[tuple[str, str], float]:
    """Minutes, from a matrix that is headed by the locations' names or links, and has them in its first column."""
    if MATRIX not in folder.files or not rooms:
        return {}
    names = dict(zip(locations.text("location_link"), locations.text("location"), strict=True))
    names |= {name: name for name in rooms}
    table = joined(read_chunks(folder.files[MATRIX], _MatrixColumns(("from",), chosen=names)))
    origins = table.text("from")
    for row, origin in enumerate(origins):
        if origin not in names:
            raise table.error(row, f"{origin[:60]!r} is not the name or the link of a location")
    travel = {}
    for target in table.cells.keys() - {"from"}:
        column = table.numbers(target, blank=math.nan, marks="decimal")
        for origin, minutes in zip(origins, column, strict=True):
            if not math.isnan(minutes) and names[origin] != names[target]:
                travel[names[origin], names[target]] = float(minutes)
    return travel


class _MatrixColumns(Columns):
    """The first column, whatever its heading, and each one that a known location heads."""

    def match(self, row: Sequence[str]) -> dict[str, int]:
        targets = {cell.strip(): k for k, cell in enumerate(row) if k and cell.strip() in self.chosen}
        return {"from": 0, **targets} if targets else {}

    def missing(self, positions: Mapping[str, int]) -> tuple[str, ...]:
        return () if positions else ("any known location",)
