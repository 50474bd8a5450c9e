"""The times in a programme's table. What one cell leaves open, its whole column settles."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial
from itertools import chain, groupby, pairwise
from statistics import median
from typing import NamedTuple

from daywise.formats.messages.entries import DateWithoutTime, NoDate, NoStartTime
from daywise.formats.messages.places import At, InFile, commonest_cause
from daywise.formats.messages.questions import AfternoonsGuessed, OnlyTimes, OnlyWeekdays
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.readers.listings.afternoons import Start, in_second_half
from daywise.formats.programmes.readers.listings.days import day_cells, with_suggestion
from daywise.formats.tables import Table
from daywise.formats.values.dates import UnsettledDatesError
from daywise.formats.values.details import parse_bool
from daywise.formats.values.spans import split_span, without_remarks
from daywise.formats.values.times import DAY, MAX_STRAY_SHARE, When, day_comes_first, parse_duration, parse_when
from daywise.programme import DaywiseError
from daywise.programme.messages import Message

# Bare durations are hours if they would be too short as minutes: the median below the one, or all below the other.
MIN_MEDIAN_MINUTES = 5
MIN_LONGEST_MINUTES = 10
_PADDED = re.compile(r"(?:^| )0\d[:.h]?\d\d(?::\d\d)?\D*$")
_SAYS_HALF = re.compile(r"\d ?[ap]\.? ?m?\.?$|noon|midnight", re.IGNORECASE)
_HALF_DAY = timedelta(hours=12)
_HOUR = timedelta(hours=1)
_NIGHT_HOUR = 20  # a table with such hours has nights, so its 1:00 may well be in one
_ALL_DAY = re.compile(r"all[- ]?day|ganztägig", re.IGNORECASE)
log = logging.getLogger(__name__)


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
    later: bool = False  # whether the start is twelve hours later than written


class TimeColumns:
    """Reads each row's times. `in_minutes` says that bare durations are known to be minutes."""

    def __init__(self, table: Table, options: ReadOptions, in_minutes: bool) -> None:
        starts, ends = _starts_and_ends(table)
        dates = day_cells(table, options.first_day)
        end_dates = table.text("end_date")
        durations = table.text("duration")
        day_first = options.day_first
        if day_first is None:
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
        self._has_nights = False
        self._settle_halves(table, {*starts, *ends}, options.bare_hours)
        self._timings = self._read_all(table)

    def of_row(self, row: int) -> Timing:
        timing = self._timings[self._cells[row]]
        if isinstance(timing, Message):
            raise DaywiseError(timing)
        return timing

    def _read_all(self, table: Table) -> dict[_Cells, Timing | Message]:
        """The timing of each distinct row, or its fault. A question stops the file unless few rows raise it."""
        timings: dict[_Cells, Timing | Message] = {}
        unsettled = set()
        for cells in dict.fromkeys(self._cells):  # parallel sessions share all their cells
            try:
                timings[cells] = self._timing(cells)
            except DaywiseError as error:
                timings[cells] = error.message
                if isinstance(error, UnsettledDatesError):
                    unsettled.add(cells)
        questions = [
            At(f"row {number}", fault)
            for number, cells in zip(table.rows, self._cells, strict=True)
            if cells in unsettled and isinstance(fault := timings[cells], Message)
        ]
        if len(questions) > MAX_STRAY_SHARE * len(table):
            first = commonest_cause(questions)
            dates = [text for cells in timings for text in (cells.date, cells.start)]
            raise DaywiseError(At(first.where, with_suggestion(first.cause, dates)))
        return timings

    def _settle_halves(self, table: Table, texts: set[str], bare_hours: str | None) -> None:
        """Marks the rows whose start, on a twelve-hour clock, is after noon."""
        whens = {}
        for text in texts:
            with suppress(DaywiseError):
                whens[text] = self._when(text)
        hours = {text: when.wall // _HOUR for text, when in whens.items() if when.wall is not None}
        bare = {text for text in hours if whens[text].either_half}
        on_24_hours = {hour for text, hour in hours.items() if text not in bare and not _SAYS_HALF.search(text)}
        self._has_nights = any(hour == 0 or hour >= _NIGHT_HOUR for hour in on_24_hours)
        if bare_hours:
            self._has_nights = bare_hours == "as-written"
        if self._has_nights or not bare:
            return
        unsure = []
        for row, (cells, room) in enumerate(zip(self._cells, table.text("room"), strict=True)):
            if cells.start in bare:
                day = cells.date, cells.week, whens[cells.start]._replace(wall=None)
                is_padded = not bare_hours and _PADDED.search(cells.start) is not None
                unsure.append(Start(row, day, room, hours[cells.start], is_padded))
        later = in_second_half(unsure, mixed=bool(on_24_hours))
        for row in later:
            self._cells[row] = self._cells[row]._replace(later=True)
        if later and not bare_hours:
            log.warning(InFile(table.name, AfternoonsGuessed(self._cells[min(later)].start)))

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
        # Weekdays that lead up to the first day's are its eve, such as a Thursday's party before a Friday.
        weeks_early = int(0 in runs and runs[0] != 0)
        weeks = []
        week = 0
        previous = 0
        for cell in cells:
            day = days_into_week.get(cell, previous)
            if day < previous:
                week += 1
            previous = day
            weeks.append(week - weeks_early if cell in days_into_week else week)
        return weeks

    def _timing(self, cells: _Cells) -> Timing:
        says_all_day = _ALL_DAY.fullmatch(cells.start) is not None
        all_day = says_all_day or bool(parse_bool(cells.all_day))
        start = When() if says_all_day else self._when(cells.start)
        if start == When() and not all_day:
            raise DaywiseError(NoStartTime())
        if cells.later and start.wall:
            start = start._replace(wall=start.wall + _HALF_DAY)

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
            if not self._has_nights and (start.either_half or _SAYS_HALF.search(cells.start)):
                end = _in_half_after(start.wall, end)
            past_midnight = (end.wall or timedelta()) < start.wall
            closes = end.on(last_day or (day + DAY if past_midnight else day))
        date_apart = not (start.day or start_date.wall or end_date.day)
        return Timing(start.on(day), closes, self._duration(cells.duration), date_apart=date_apart)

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


def _starts_and_ends(table: Table) -> tuple[list[str], list[str]]:
    """An end is in a column of its own, or in the start's cell. Beside an end, "10:00-04:00" has an offset."""
    stated_ends = table.values("end", without_remarks)
    pairs = zip(table.values("start", without_remarks), table.values("start", split_span), stated_ends, strict=True)
    spans = [(start, end) if end else span for start, span, end in pairs]
    return [start for start, _ in spans], [end for _, end in spans]


def _in_half_after(start: timedelta, end: When) -> When:
    """The 1:30 of "12:15-1:30" is 13:30."""
    if end.either_half and end.wall and end.wall < start < end.wall + _HALF_DAY:
        return end._replace(wall=end.wall + _HALF_DAY)
    return end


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
