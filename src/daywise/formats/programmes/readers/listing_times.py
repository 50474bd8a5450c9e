"""The times in a programme's table. What one cell leaves open, its whole column settles."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from itertools import groupby, pairwise, product
from statistics import median
from typing import NamedTuple

from daywise.formats.programmes.raw import Entry, ReadOptions
from daywise.formats.tables import Table
from daywise.formats.values.details import parse_bool
from daywise.formats.values.times import DAY, DateError, When, day_comes_first, parse_duration, parse_when
from daywise.programme import DaywiseError

EVENING = time(17)
_CLOCK = r"\d\d?(?:[:.h]\d\d)?\s?(?:[ap]m)?"
_SPAN = re.compile(rf"((?:[^:]{{1,40}}\s)?{_CLOCK})\s*(?:[-–—]|to)\s*({_CLOCK})", re.IGNORECASE)
_ALL_DAY = re.compile(r"all[- ]?day|ganztägig", re.IGNORECASE)
log = logging.getLogger(__name__)


class Times(NamedTuple):
    """As in `Entry`. Where the date stands apart from the time, it may be that of the evening before."""

    start: datetime
    end: datetime | None
    length: timedelta | None
    all_day: bool
    date_apart: bool


class TimeColumns:
    """`cells` holds each row's cells that bear on time; `read` gives what they mean."""

    def __init__(self, table: Table, options: ReadOptions, in_minutes: bool) -> None:
        start, end, day, last, duration, all_day = map(
            table.text, ("start", "end", "date", "end_date", "duration", "all_day")
        )
        dated = dict.fromkeys(start + end + day + last)
        day_first = options.date_order == "day-first" if options.date_order else day_comes_first(dated)
        self.when = partial(parse_when, day_first=day_first, near=options.first_day)
        self.read = cache(self._read)
        self.first_day, self.has_dates = options.first_day, "date" in table
        self.unit, self.has_days = _duration_style(table.headings.get("duration", "").lower(), duration, in_minutes)
        weeks = self._weeks(day if self.has_dates else start) if options.first_day else [0] * len(table)
        self.cells = list(zip(start, end, day, last, duration, all_day, weeks, strict=True))

    def _weeks(self, cells: Sequence[str]) -> list[int]:
        """Which week each row is in. Rows that go through the weekdays in order can run for more than one."""
        weekdays = dict.fromkeys(cells, -1)
        for cell in weekdays:
            with suppress(DaywiseError):
                if self.first_day and (weekday := self.when(cell).weekday) is not None:
                    weekdays[cell] = (weekday - self.first_day.weekday()) % 7
        runs = [day for day, _ in groupby(weekdays[cell] for cell in cells if weekdays[cell] >= 0)]
        in_order = all((later - earlier) % 7 == 1 for earlier, later in pairwise(runs))
        weeks, week, previous = [], 0, 0
        for cell in cells:
            if in_order and weekdays[cell] >= 0:
                week, previous = week + (weekdays[cell] < previous), weekdays[cell]
            weeks.append(week)
        return weeks

    def _read(self, starts: str, ends: str, dates: str, last_date: str, duration: str, whole: str, week: int) -> Times:
        if not ends and (span := _SPAN.fullmatch(starts)):
            starts, ends = self._halves(span[1], span[2])
        said_all_day = _ALL_DAY.fullmatch(starts) is not None
        all_day, start = said_all_day or bool(parse_bool(whole)), When() if said_all_day else self.when(starts)
        if start == When() and not all_day:
            raise DaywiseError("it has no start time")
        dated, last = (When() if start.day else self.when(dates)), self.when(last_date)
        day = start.day or self._day(dated if dated.day or start.weekday is None else start, week)
        end = When() if said_all_day else self.when(ends) if ends else last
        if start.wall is None and start.day and end.wall is not None and end.day:
            start = start._replace(wall=timedelta())  # a workbook shows midnight as a bare date
        if all_day or (start.wall is None and end.wall is None and not duration):
            last_day = end.day or last.day
            return Times(start.on(day), When().on(last_day) if last_day else None, None, True, False)
        if start.wall is None:
            raise DaywiseError("it has a date but no start time")
        closes = None
        if end.wall is not None or (end.day and ends):
            end_day = end.day or last.day or day + DAY * ((end.wall or timedelta()) < start.wall)
            closes = (end if end.day else end._replace(offset=end.offset or start.offset)).on(end_day)
        length = parse_duration(duration, self.unit, days=self.has_days)
        return Times(start.on(day), closes, length, False, not (start.day or dated.wall or last.day))

    def _halves(self, starts: str, ends: str) -> tuple[str, str]:
        """Gives the start of "2-3pm" and of "11-1pm" its half of the day."""
        if ends[-1] in "mM" and starts[-1].isdecimal():
            since, until = (self.when(text).wall or timedelta() for text in (starts + ends[-2:], ends))
            starts += ends[-2:] if since <= until else "am" if ends[-2] in "pP" else "pm"
        return starts, ends

    def _day(self, when: When, week: int) -> date:
        if when.day:
            return when.day
        if when.weekday is None and self.has_dates:
            raise DaywiseError("it has no date")
        if self.first_day is None:
            if when.weekday is None:
                raise DaywiseError("it has no date; for an event of one day, give that with --first-day")
            raise DateError("it has weekdays but no dates; give the date of the first day with --first-day")
        later = 0 if when.weekday is None else (when.weekday - self.first_day.weekday()) % 7
        return self.first_day + DAY * (7 * week + later)


def _duration_style(heading: str, cells: Sequence[str], in_minutes: bool) -> tuple[int, bool]:
    """The minutes in a bare 1, and whether 1:02:00 has days, as the heading or the whole column shows."""
    filled = [cell for cell in cells if cell]
    triples = [cell for cell in filled if cell.count(":") == 2]
    # A spreadsheet writes seconds on every row; days are written only on the few rows that have some.
    has_days = len(triples) < len(filled) or not all(cell.endswith(":00") for cell in triples)
    values = {cell: float(cell.replace(",", ".")) for cell in set(filled) if re.fullmatch(r"\d+([.,]\d+)?", cell)}
    if re.search(r"hour|\bhrs?\b|\(h\)", heading):
        return 60, has_days
    if "min" in heading or in_minutes or not values:
        return 1, has_days
    usual = median(values[cell] for cell in filled if cell in values)
    return (60 if usual < 5 or max(values.values()) < 10 else 1), has_days


def settle_small_hours(entries: Sequence[Entry], change: time, choice: str | None, name: str) -> None:
    """Festivals list a 01:00 set under the evening's date. Whether this file does shows in which evening it follows."""
    small = [entry for entry in entries if entry.start.time() < change]
    if not small or choice == "as-dated":
        return
    if choice is None:
        evenings = [entry for entry in entries if entry.start.time() >= EVENING]
        # Three signs of belonging to an evening: the event ran, the room ran, the room's last act ended just then.
        signs: set[object] = {entry.start.date() for entry in entries if entry.start.time() >= change}
        signs |= {(entry.start.date(), entry.room) for entry in evenings}
        signs |= {(entry.start.date(), entry.room, entry.end.time()) for entry in evenings if entry.end}
        votes = Counter[int]()
        for entry, back in product(small, (0, 1)):
            day = entry.start.date() - back * DAY
            votes[back] += len(signs & {day, (day, entry.room), (day, entry.room, entry.start.time())})
        if votes[0] < votes[1]:
            return
        moved = votes[0] > votes[1]
        log.warning(
            f"{name}: {len(small)} entries start before {change:%H:%M} and "
            + (
                "appear to carry the evening's date, so they are read as the next morning (--small-hours as-dated "
                "keeps their dates)"
                if moved
                else "are read as dated; if they carry the date of the evening before, give --small-hours next-day"
            )
        )
        if not moved:
            return
    for entry in small:
        entry.start += DAY
        if entry.end and entry.end.replace(tzinfo=None) <= entry.start.replace(tzinfo=None):
            entry.end += DAY
