"""A list of sights with weekly opening hours, as a table with a row for each time that one is open on the trip."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from functools import cache
from typing import NamedTuple

from daywise.formats.limits import check_showings
from daywise.formats.messages.entries import ClosedThroughout
from daywise.formats.messages.faults import TripOutOfRange
from daywise.formats.messages.places import At
from daywise.formats.messages.questions import OnlyOpeningHours
from daywise.formats.programmes.layouts.contents import mostly
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import at_entry
from daywise.formats.tables import Columns, Table
from daywise.formats.tables.columns import Header
from daywise.formats.tables.sheets import Column
from daywise.formats.values.opening_hours import OpeningHours, is_weekly
from daywise.formats.values.times import DAY, MAX_DAYS
from daywise.programme import DaywiseError
from daywise.programme.clock import USUAL_DAY_CHANGE

USUAL_STAY = "60 min"
_HOURS_COLUMNS = ("opening_hours", "opens", "closes", "closed")
_MAX_TIME = len("10:00:00 AM")  # a longer cell holds a date too


class Visits(NamedTuple):
    """The rows of the sights that are open, and what is wrong with the others."""

    table: Table
    skipped: list[At]


def columns_of_sights(columns: Columns, header: Header, body: Sequence[Column]) -> Columns | None:
    """How to read a sheet whose header and first cells show it to be a list of sights; None for any other."""
    named = header.positions
    if "start" in named or "date" in named:
        return None
    chosen = dict(columns.chosen)
    if "opening_hours" not in named and "opens" not in named:
        weekly = [heading for heading, cells in zip(header.cells, body, strict=False) if mostly(is_weekly, cells)]
        if not weekly:
            return None
        chosen["opening_hours"] = weekly[0]
    if "title" not in named and "room" in named:  # headed "Place"
        chosen["title"] = header.cells[named["room"]]
    return replace(columns, chosen=chosen)


def lists_sights(table: Table) -> bool:
    return "start" not in table and ("opening_hours" in table or "opens" in table)


def visits(table: Table, options: ReadOptions) -> Visits:
    """A sight is its own place, unless it names another. Its duration is the length of a stay."""
    titles = table.text("title")
    cells = {column: table.raw(column) for column in table.cells}
    cells["room"] = [room or title for room, title in zip(table.text("room"), titles, strict=True)]
    cells["duration"] = [stay or USUAL_STAY for stay in table.text("duration")]
    if "date" in table or any(len(cell) > _MAX_TIME for cell in table.text("opens")):
        cells |= {"start": table.raw("opens"), "end": table.raw("closes")}
        return Visits(replace(table, cells=cells), [])

    days = _days(options)
    windows_of = cache(lambda hours: list(_windows(OpeningHours(hours), days)))
    rows: list[int] = []
    windows: list[tuple[str, str]] = []
    skipped = []
    for row, hours in enumerate(map(_hours, *map(table.text, _HOURS_COLUMNS))):
        try:
            if not windows_of(hours):
                raise DaywiseError(ClosedThroughout())
        except DaywiseError as error:
            skipped.append(at_entry(f"row {table.rows[row]}", titles[row], error.message))
            continue
        windows += windows_of(hours)
        rows += [row] * len(windows_of(hours))
        check_showings(len(rows))
    cells = {column: [column_cells[row] for row in rows] for column, column_cells in cells.items()}
    cells |= {"start": [opens for opens, _ in windows], "end": [closes for _, closes in windows]}
    return Visits(replace(table, cells=cells, rows=[table.rows[row] for row in rows]), skipped)


def _days(options: ReadOptions) -> list[date]:
    first = options.first_day
    if first is None:
        raise DaywiseError(OnlyOpeningHours())
    count = ((options.last_day or first) - first).days + 1
    if not 1 <= count <= MAX_DAYS:
        raise DaywiseError(TripOutOfRange(MAX_DAYS))
    return [first + number * DAY for number in range(count)]


def _hours(weekly: str, opens: str, closes: str, closed: str) -> str:
    """A row's cells as one text. A sight without hours, such as a square, is always open."""
    if not weekly:
        weekly = f"{_without_seconds(opens)}-{_without_seconds(closes)}" if opens or closes else "24/7"
    return f"{weekly}; {closed} off" if closed.lower() not in ("", "-", "no", "none", "never") else weekly


def _without_seconds(cell: str) -> str:
    """As a spreadsheet adds them."""
    return re.sub(r"(:\d\d):00", r"\1", cell)


def _windows(hours: OpeningHours, days: list[date]) -> Iterator[tuple[str, str]]:
    for day in days:
        midnight = datetime.combine(day, time())
        morning = datetime.combine(day, USUAL_DAY_CHANGE)
        for opens, closes in hours.on(day):
            since = midnight + opens
            until = midnight + closes
            if since < morning < until:  # or what is always open would count as the day before's
                since = morning
            yield since.isoformat(), until.isoformat()
