"""The times in a programme's table. What one cell leaves open, its whole column settles."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, partial
from itertools import chain, groupby, pairwise
from statistics import median
from typing import NamedTuple

from daywise.formats.messages.entries import DateWithoutTime, NoDate, NoStartTime
from daywise.formats.messages.questions import OnlyTimes, OnlyWeekdays
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.tables import Table
from daywise.formats.values.dates import UnsettledDatesError
from daywise.formats.values.details import parse_bool
from daywise.formats.values.times import DAY, When, day_comes_first, parse_duration, parse_when
from daywise.programme import DaywiseError

# Bare durations are hours if they would be too short as minutes: the median below the one, or all below the other.
MIN_MEDIAN_MINUTES = 5
MIN_LONGEST_MINUTES = 10
_CLOCK = r"\d\d?(?:[:.h]\d\d)?\s?(?:[ap]m)?"
_SPAN = re.compile(rf"((?:[^:]{{1,40}}\s)?{_CLOCK})\s*(?:[-–—]|to)\s*({_CLOCK})", re.IGNORECASE)
_ALL_DAY = re.compile(r"all[- ]?day|ganztägig", re.IGNORECASE)


class Timing(NamedTuple):
    """As in `Entry`. With `date_apart`, the date stands apart from the time, so it may be the evening before's."""

    start: datetime
    end: datetime | None
    length: timedelta | None = None
    all_day: bool = False
    date_apart: bool = False


class _Cells(NamedTuple):
    """A row's cells that bear on time, and which week of the event the row is in."""

    start: str
    end: str
    date: str
    end_date: str
    duration: str
    all_day: str
    week: int


class TimeColumns:
    """Reads each row's times. `in_minutes` says that bare durations are known to be minutes."""

    def __init__(self, table: Table, options: ReadOptions, in_minutes: bool) -> None:
        starts = table.text("start")
        ends = table.text("end")
        dates = table.text("date")
        end_dates = table.text("end_date")
        durations = table.text("duration")
        if options.date_order:
            day_first: bool | None = options.date_order == "day-first"
        else:
            day_first = day_comes_first(chain(starts, ends, dates, end_dates))
        self._when = partial(parse_when, day_first=day_first, near=options.first_day)
        self._first_day = options.first_day
        self._has_date_column = "date" in table
        self._duration = partial(
            parse_duration,
            unit=_duration_unit(table.headings.get("duration", "").lower(), durations, in_minutes),
            days=_durations_have_days(durations),
        )
        weeks = self._weeks(dates if self._has_date_column else starts)
        self._cells = list(map(_Cells, starts, ends, dates, end_dates, durations, table.text("all_day"), weeks))
        self._cached_timing = cache(self._timing)  # parallel sessions share all their cells

    def of_row(self, row: int) -> Timing:
        return self._cached_timing(self._cells[row])

    def _weeks(self, cells: Sequence[str]) -> list[int]:
        """Which week each row is in. Rows that go through the weekdays in order can run for more than one."""
        if self._first_day is None:
            return [0] * len(cells)
        days_into_week = {}
        for cell in set(cells):
            with suppress(DaywiseError):
                weekday = self._when(cell).weekday
                if weekday is not None:
                    days_into_week[cell] = _days_until(weekday, self._first_day)
        runs = [day for day, _ in groupby(days_into_week[cell] for cell in cells if cell in days_into_week)]
        if any((later - earlier) % 7 != 1 for earlier, later in pairwise(runs)):
            return [0] * len(cells)
        weeks = []
        week = 0
        previous = 0
        for cell in cells:
            day = days_into_week.get(cell, previous)
            if day < previous:
                week += 1
            previous = day
            weeks.append(week)
        return weeks

    def _timing(self, cells: _Cells) -> Timing:
        cells = self._with_span_split(cells)
        says_all_day = _ALL_DAY.fullmatch(cells.start) is not None
        all_day = says_all_day or bool(parse_bool(cells.all_day))
        start = When() if says_all_day else self._when(cells.start)
        if start == When() and not all_day:
            raise DaywiseError(NoStartTime())

        start_date = When() if start.day else self._when(cells.date)
        end_date = self._when(cells.end_date)
        day = start.day or start_date.day or self._undated_day(start, start_date, cells.week)
        end = When()
        if not says_all_day:
            end = self._when(cells.end) if cells.end else end_date
        if start.day and end.day and start.wall is None and end.wall is not None:
            start = start._replace(wall=timedelta())  # a workbook shows midnight as a bare date

        last_day = end.day or end_date.day
        has_no_times = start.wall is None and end.wall is None and not cells.duration
        if all_day or has_no_times:
            return Timing(start.on(day), When().on(last_day) if last_day else None, all_day=True)
        if start.wall is None:
            raise DaywiseError(DateWithoutTime())

        closes = None
        if end.wall is not None or (end.day and cells.end):
            if not end.day:
                end = end._replace(offset=end.offset or start.offset)
            past_midnight = (end.wall or timedelta()) < start.wall
            closes = end.on(last_day or (day + DAY if past_midnight else day))
        date_apart = not (start.day or start_date.wall or end_date.day)
        return Timing(start.on(day), closes, self._duration(cells.duration), date_apart=date_apart)

    def _with_span_split(self, cells: _Cells) -> _Cells:
        """Makes a start and an end of "10:00-11:30". The start of "2-3pm" or "11-1pm" gets its half of the day."""
        span = None if cells.end else _SPAN.fullmatch(cells.start)
        if not span:
            return cells
        start, end = span.groups()
        half = end[-2:].lower()
        if half in ("am", "pm") and start[-1].isdecimal():
            since = self._when(start + half).wall or timedelta()
            until = self._when(end).wall or timedelta()
            other_half = "am" if half == "pm" else "pm"
            start += half if since <= until else other_half
        return cells._replace(start=start, end=end)

    def _undated_day(self, start: When, start_date: When, week: int) -> date:
        """The date of a row that gives at most a weekday."""
        weekday = start_date.weekday if start.weekday is None else start.weekday
        if weekday is None:
            if self._has_date_column:
                raise DaywiseError(NoDate())
            if self._first_day is None:
                raise DaywiseError(OnlyTimes())
            return self._first_day + timedelta(weeks=week)
        if self._first_day is None:
            raise UnsettledDatesError(OnlyWeekdays())
        return self._first_day + timedelta(weeks=week, days=_days_until(weekday, self._first_day))


def _days_until(weekday: int, since: date) -> int:
    return (weekday - since.weekday()) % 7


def _duration_unit(heading: str, cells: Sequence[str], in_minutes: bool) -> int:
    """The minutes in a bare 1, as the heading or the whole column shows."""
    if re.search(r"hour|\bhrs?\b|\(h\)", heading):
        return 60
    bare = {cell: float(cell.replace(",", ".")) for cell in set(cells) if re.fullmatch(r"\d+([.,]\d+)?", cell)}
    if "min" in heading or in_minutes or not bare:
        return 1
    numbers = [bare[cell] for cell in cells if cell in bare]
    return 60 if median(numbers) < MIN_MEDIAN_MINUTES or max(numbers) < MIN_LONGEST_MINUTES else 1


def _durations_have_days(cells: Sequence[str]) -> bool:
    """Whether 1:02:00 starts with days. A spreadsheet writes seconds on every row; days stand only where needed."""
    return not all(cell.count(":") == 2 and cell.endswith(":00") for cell in cells if cell)
