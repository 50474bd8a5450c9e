"""Reads and writes a table of people's picks."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO, cast

import numpy as np

from daywise.formats.picks.pairs import CodedColumn, Pairs
from daywise.formats.tables import Table, Target, write_csv
from daywise.formats.values.details import parse_bool
from daywise.formats.values.times import parse_when
from daywise.programme import LEVELS, Activity, Crowd, DaywiseError, Level, Pick, Programme, fold
from daywise.programme.identity import showings_at

_OPTIONAL_COLUMNS = ("level", "start", "daily", "interests", "friends")
_LEVEL_SPELLINGS = {
    "": Level.LIKE,
    "liked": Level.LIKE,
    "must go": Level.MUST,
    "must-go": Level.MUST,
    "skipped": Level.SKIP,
}
MAX_LISTED_STARTS = 6


def read_pick_table(stream: BinaryIO, file_name: str, programme: Programme) -> Crowd:
    """The crowd in a table of attendee and activity, streamed so that millions of rows fit."""
    pairs = Pairs(file_name, programme)
    levels = CodedColumn("level", _level_code, "b")
    details: dict[int, Pick] = {}
    interests: dict[str, tuple[str, ...]] = {}
    friends: dict[str, tuple[str, ...]] = {}
    for table in pairs.read(stream, optional=_OPTIONAL_COLUMNS):
        first_row = len(levels.codes)
        levels.add(table)
        for row, start, daily in _detailed_rows(table):
            position = pairs.activity.codes[first_row + row]
            if position < 0:
                continue
            activity = programme.activities[position]
            try:
                opens = _parse_start(start, activity, programme) if start else None
            except DaywiseError as error:
                raise table.error(row, error) from None
            details[first_row + row] = Pick(activity.id, LEVELS[levels.codes[first_row + row]], opens, daily)
        for column, lists in (("interests", interests), ("friends", friends)):
            for attendee, items in _listed(table, column):
                lists[attendee] = tuple(dict.fromkeys([*lists.get(attendee, ()), *items]))

    rows = pairs.known_rows()
    if details and not isinstance(rows, slice):
        new_rows = np.cumsum(rows) - 1
        details = {int(new_rows[row]): pick for row, pick in details.items()}
    return Crowd(
        programme,
        tuple(pairs.attendees),
        who=pairs.who.array()[rows],
        activity=pairs.activity.array()[rows],
        level=levels.array()[rows],
        details=details,
        interests=interests,
        friends=friends,
    )


def _detailed_rows(table: Table) -> Iterator[tuple[int, str, bool]]:
    """The row, start and `daily` of the picks that name a showing or are for every day."""
    if not any(table.cells.get("start", ())) and not any(table.cells.get("daily", ())):
        return
    for row, (start, daily) in enumerate(zip(table.text("start"), table.values("daily", parse_bool), strict=True)):
        if start or daily:
            yield row, start, bool(daily)


def _listed(table: Table, column: str) -> Iterator[tuple[str, list[str]]]:
    """The attendee and the items of each row that has a list in this column."""
    if not any(table.cells.get(column, ())):
        return
    for attendee, cell in zip(table.text("attendee"), table.text(column), strict=True):
        if cell and (items := [item.strip() for item in cell.split(";") if item.strip()]):
            yield attendee, items


def _level_code(text: str) -> int:
    level = _LEVEL_SPELLINGS.get(fold(text), fold(text))
    pick = Pick("", cast(Level, level))  # which refuses a level that it does not know
    return LEVELS.index(pick.level)


def _parse_start(text: str, activity: Activity, programme: Programme) -> datetime:
    """The start of a showing, or the arrival at a drop-in. The showings settle the order of day and month."""
    starts = {showing.opens for showing in activity.showings}
    readings = set()
    for day_first in (True, False):
        with suppress(DaywiseError):
            when = parse_when(text, day_first, activity.showings[0].opens.date())
            days = [when.day] if when.day else [start.date() for start in starts]
            readings |= {programme.clock.instant(when.on(day)) for day in days}
    named = readings & starts or {reading for reading in readings if showings_at(activity, reading)}
    if len(named) != 1:
        listed = ", ".join(f"{start:%Y-%m-%d %H:%M}" for start in sorted(starts)[:MAX_LISTED_STARTS])
        raise DaywiseError(f"the start {text[:40]!r} does not name one showing of {activity.title!r} ({listed})")
    return named.pop()


def write_picks(target: Target, crowd: Crowd) -> None:
    """Writes a picks table that reads back as the same crowd."""
    write_csv(target, ("attendee", "activity", *_OPTIONAL_COLUMNS), _rows(crowd))


def _rows(crowd: Crowd) -> Iterator[list[object]]:
    for person in crowd:
        first_row_only = ["; ".join(person.interests), "; ".join(person.friends)]
        if not person.picks:
            yield [person.id, "", "", "", "", *first_row_only]
        for pick in person.picks:
            start = pick.start.isoformat(" ") if pick.start else None
            daily = "yes" if pick.daily else ""
            yield [person.id, pick.activity, pick.level.value, start, daily, *first_row_only]
            first_row_only = ["", ""]
