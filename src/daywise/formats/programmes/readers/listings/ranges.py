"""Repeats the rows that stand for several days or times: "23-25 July", "Fri & Sat", "14:00, 19:30"."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise, product

from daywise.formats.limits import check_showings
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.tables import Table
from daywise.formats.tables.sheets import Column
from daywise.formats.values.dates import UnsettledDatesError
from daywise.formats.values.languages import WORD, months, weekdays
from daywise.formats.values.spans import CLOCK, MAX_LENGTH, UNTIL
from daywise.formats.values.times import DAY, MAX_DAYS, When, day_comes_first, parse_when
from daywise.programme import DaywiseError, fold

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_TO = r" ?[–—] ?| - | (?:to|until|through|bis|au|al|a|tot|t/m) "
_AND = r" ?[&+;] ?| (?:and|und|et|y|e|en) "
_NUMBER = r"\d\d?(?:st|nd|rd|th|er)?"
# Two days that share their month, as in "23-25 July", "July 23 & 24, 2027" and "23.-25.07.2027".
_SHARED_MONTH = re.compile(
    rf"(?P<before>(?:[^\W\d]+\.? )?)(?P<first>{_NUMBER})\.?(?P<link>{_TO}|-|{_AND})(?P<last>{_NUMBER})"
    r"(?P<after>(?:[./]\d\d?[./]?\d{0,4}|[.,]? .*)?)"
)
_LINK = re.compile(rf"({_TO}|(?<=[^\W\d]{{3}})-(?=[^\W\d]{{3}})|{_AND}|, (?=\D+$|\d{{4}}-)|(?<=\D) ?/ ?(?=\D))")
_IS_RANGE = re.compile(rf"{_TO}|-")
_ONE_TIME = re.compile(rf"(?=.*[:.hm]){CLOCK}(?:{UNTIL}{CLOCK})?", re.IGNORECASE)
_BETWEEN_TIMES = re.compile(rf"\s*[,/|\n]\s*|{_AND}")


def with_row_per_showing(table: Table, options: ReadOptions) -> Table:
    """The table with a row for each day and time that a row lists."""
    day_first = options.day_first
    if day_first is None and "date" in table:
        day_first = day_comes_first(table.text("date"))
    days_found = 0

    def counted_days(cell: str) -> list[str]:
        nonlocal days_found
        listed = _days_listed(cell, day_first, options.first_day)
        days_found += len(listed)
        check_showings(days_found)  # before any more ranges are spelled out
        return listed

    days = table.values("date", counted_days)
    times = table.values("start", times_listed)
    if max(map(len, times), default=1) == 1 and [day[0] for day in days if len(day) == 1] == table.text("date"):
        return table
    check_showings(sum(len(day) * len(time) for day, time in zip(days, times, strict=True)))
    showings = [(row, *when) for row in range(len(table)) for when in product(days[row], times[row])]
    rows, dates, starts = zip(*showings, strict=True)
    cells: dict[str, Column] = {name: [column[row] for row in rows] for name, column in table.cells.items()}
    cells |= {name: column for name, column in (("date", dates), ("start", starts)) if name in table}
    return replace(table, cells=cells, rows=[table.rows[row] for row in rows])


def times_listed(cell: str) -> list[str]:
    """The times or spans that the cell lists; the cell alone if it is no such list."""
    parts = _BETWEEN_TIMES.split(cell) if len(cell) <= MAX_LENGTH else [cell]
    return parts if len(parts) > 1 and all(map(_ONE_TIME.fullmatch, parts)) else [cell]


def _days_listed(cell: str, day_first: bool | None, near: date | None) -> list[str]:
    """The days of a range or a list, each as `parse_when` reads it; the cell alone if it is neither."""
    parts, links = _parts_and_links(fold(cell)) if len(cell) <= MAX_LENGTH else ([], [])
    if not links:
        return [cell]
    try:
        last = parse_when(parts[-1], day_first, near)
        whens = [parse_when(part, day_first, last.day or near) for part in parts]  # the year is written once
    except UnsettledDatesError:
        return parts[-1:]  # which raises the question when its row is read
    except DaywiseError:
        return [cell]
    if len({when.day is None for when in whens}) > 1 or not all(map(_is_a_day, whens)):
        return [cell]  # such as "Friday - 23 July"
    days = [_spelled(whens[0], 0)]
    for (earlier, later), link in zip(pairwise(whens), links, strict=True):
        count = _days_between(earlier, later)
        if not 0 < count <= MAX_DAYS:
            return [cell]
        days += [_spelled(earlier, k) for k in range(1 if _IS_RANGE.fullmatch(link) else count, count + 1)]
    return days


def _parts_and_links(text: str) -> tuple[list[str], list[str]]:
    shared = _SHARED_MONTH.fullmatch(text)
    if shared and _names_month(shared["before"], shared["after"]):
        return [shared["before"] + day + shared["after"] for day in shared.group("first", "last")], [shared["link"]]
    pieces = _LINK.split(text)
    if len(pieces) > 1 and len({_is_numbered(part) for part in pieces[::2]}) > 1:
        return [], []  # such as "Day 2 - 23 July"
    return pieces[::2], pieces[1::2]


def _names_month(before: str, after: str) -> bool:
    if before:
        return before.strip(". ") in months() and not WORD.search(after)
    return bool(re.match(r"[./]\d", after)) or any(word in months() for word in WORD.findall(after))


def _is_numbered(part: str) -> bool:
    return any(word not in months() and word not in weekdays() for word in WORD.findall(part) if len(word) > 2)


def _is_a_day(when: When) -> bool:
    return when.wall is None and when != When()


def _days_between(earlier: When, later: When) -> int:
    if earlier.day and later.day:
        return (later.day - earlier.day).days
    return ((later.weekday or 0) - (earlier.weekday or 0)) % 7


def _spelled(when: When, days_later: int) -> str:
    if when.day:
        return (when.day + days_later * DAY).isoformat()
    return _WEEKDAYS[((when.weekday or 0) + days_later) % 7]
