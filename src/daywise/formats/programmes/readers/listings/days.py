"""Reads a column of days that holds captions or bare numbers, and suggests what its dates leave unsaid."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from daywise.formats.messages.questions import AmbiguousDateOrder, MissingYear
from daywise.formats.programmes.layouts.labels import day_in, start_in
from daywise.formats.tables import Table
from daywise.formats.values.languages import WORD, weekdays
from daywise.formats.values.times import DAY, parse_when
from daywise.programme import DaywiseError, fold
from daywise.programme.messages import Message

_MAX_MONTH_DAYS = 31
_YEARS_FROM_NOW = (0, 1, -1, 2, -2, -3, -4, -5, -6, -7, -8, -9)  # the likeliest first; they cover every weekday


def day_cells(table: Table, first_day: date | None) -> list[str]:
    """Each row's day as `parse_when` reads it. Bare numbers are days of the event, or of its first day's month."""
    if "date" not in table:
        return table.values("day_number", lambda number: f"day {number}" if number not in ("", "1") else "")
    cells = table.values("date", _without_caption)
    numbers = {cell: int(cell) for cell in dict.fromkeys(cells) if cell.isdecimal() and len(cell) <= 2}
    if first_day and first_day.day in numbers.values() and not {0, 1} & {next(iter(numbers.values()))}:
        days = {day.day: day for day in (first_day + k * DAY for k in reversed(range(_MAX_MONTH_DAYS)))}
        spelled = {cell: days[number].isoformat() for cell, number in numbers.items() if number in days}
    else:
        from_zero = 0 in numbers.values()
        spelled = {cell: f"day {number + from_zero}" for cell, number in numbers.items()}
    return [spelled.get(cell, cell) for cell in cells]


def _without_caption(cell: str) -> str:
    """The date in "Day 2: Friday 23 July"."""
    return (day_in(cell) if start_in(cell) is None else "") or cell


def with_suggestion(question: Message, cells: Sequence[str]) -> Message:
    """The question with the answer that these cells of dates make likeliest."""
    distinct = list(dict.fromkeys(cells))
    if isinstance(question, AmbiguousDateOrder):
        spans = {"day-first": _span(distinct, True), "month-first": _span(distinct, False)}
        is_tie = len(set(spans.values())) == 1
        return question if is_tie else replace(question, suggestion=min(spans, key=spans.__getitem__))
    if isinstance(question, MissingYear):
        for years in _YEARS_FROM_NOW:
            days = _days(distinct, None, date(date.today().year + years, 7, 1))
            if days and all(_fits_weekday(cell, day) for cell, day in days.items()):
                return replace(question, suggestion=min(days.values()).isoformat())
    return question


def _days(cells: Sequence[str], day_first: bool | None, near: date | None) -> dict[str, date]:
    days = {}
    for cell in cells:
        with suppress(DaywiseError):
            if day := parse_when(cell, day_first, near).day:
                days[cell] = day
    return days


def _span(cells: Sequence[str], day_first: bool) -> int:
    ordinals = [day.toordinal() for day in _days(cells, day_first, None).values()] or [0]
    return max(ordinals) - min(ordinals)


def _fits_weekday(cell: str, day: date) -> bool:
    named = {weekdays()[word] for word in WORD.findall(fold(cell)) if word in weekdays()}
    return not named or day.weekday() in named
