"""Reads dates and weekdays as people write them. All texts here are folded, and hold no time of day."""

import re
from datetime import date

from daywise.formats.messages.questions import AmbiguousDateOrder, MissingYear
from daywise.programme import DaywiseError

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
YEARS = range(1901, 2200)  # outside these, a date is a placeholder or a misread number
NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4}|\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)(?!\d)")
_MONTHS = (
    ("january", "januar", "janvier", "enero"),
    ("february", "februar", "fevrier", "febrero"),
    ("march", "marz", "mars", "marzo"),
    ("april", "avril", "abril"),
    ("may", "mai", "mayo"),
    ("june", "juni", "juin", "junio"),
    ("july", "juli", "juillet", "julio"),
    ("august", "aout", "agosto"),
    ("september", "septembre", "septiembre"),
    ("october", "oktober", "octobre", "octubre"),
    ("november", "novembre", "noviembre"),
    ("december", "dezember", "decembre", "diciembre"),
)
_MONTH_BY_PREFIX = {
    name[:length]: number
    for number, spellings in reversed(list(enumerate(_MONTHS, 1)))  # so that the earlier month gets a shared prefix
    for name in spellings
    for length in range(1, len(name) + 1)
}


class UnsettledDatesError(DaywiseError):
    """The file's dates cannot be read until the user says more of them. It stops the file, not only one entry."""


def parse_day(text: str, day_first: bool | None, near: date | None) -> date | int | None:
    """A date; or a weekday (0 is Monday) if that is all there is; or None if the text says nothing.

    Raises ValueError for anything else.
    """
    words = [word for word in re.findall(r"[^\W\d]{3,}", text) if word != "the"]
    numbers = re.findall(r"\d+", text)
    month = next((_MONTH_BY_PREFIX[word] for word in words if word in _MONTH_BY_PREFIX), None)
    if month and len(numbers) == 1:
        if near is None:
            raise UnsettledDatesError(MissingYear(text.strip()))
        return _date(near.year + round((near.month - month) / 12), month, int(numbers[0]))
    if month and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return _date(int(year), month, int(day))
    if len(numbers) == 3:
        return _numeric_date(text, numbers, day_first)
    if month or numbers:
        raise ValueError
    for weekday, name in enumerate(WEEKDAYS):
        if any(map(name.startswith, words)):
            return weekday
    if text.strip(" t,@"):  # what stands between a date and its time
        raise ValueError
    return None


def _numeric_date(text: str, numbers: list[str], day_first: bool | None) -> date:
    if len(numbers[0]) == 4:
        return _date(*map(int, numbers))
    if not NUMERIC_DATE.search(text):
        raise ValueError
    first, second, year = map(int, numbers)
    if day_first is None:
        if first != second and max(first, second) <= 12:
            raise UnsettledDatesError(AmbiguousDateOrder(text.strip()))
        day_first = first > 12
    return _date(year, second, first) if day_first else _date(year, first, second)


def _date(year: int, month: int, day: int) -> date:
    if year < 100:
        year += 2000
    if year not in YEARS:
        raise ValueError
    return date(year, month, day)
