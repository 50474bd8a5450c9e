"""Reads dates and weekdays as people write them. All texts here are folded, and hold no time of day."""

import re
from datetime import date, timedelta

from daywise.formats.messages.questions import AmbiguousDateOrder, MissingYear, OnlyDayNumbers
from daywise.formats.values.languages import MIN_PREFIX, WORD, months, unit_words, weekdays
from daywise.programme import DaywiseError

YEARS = range(1901, 2200)  # outside these, a date is a placeholder or a misread number
NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4}|\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)(?!\d)")
DAY_AND_MONTH = re.compile(r"(?<![\d/.])(\d\d?)(?:/(\d\d?)(?![\d/])|\. ?(\d\d?)\.(?! ?\d))")  # 7/23 or 23.7.
_DAYS_AROUND = range(-3, 28)  # the first day, within which "Friday 23" is looked for
_MAX_DAYS_AWAY = 45  # from the first day, for a reading of "5/6" to be a likely one


class UnsettledDatesError(DaywiseError):
    """The file's dates cannot be read until the user says more of them. It stops the file, not only one entry."""


def parse_day(text: str, day_first: bool | None, near: date | None) -> date | int | None:
    """A date; or a weekday (0 is Monday) if that is all there is; or None if the text says nothing.

    `near` is the event's first day. Raises ValueError for anything else.
    """
    if not text.strip(" t,@"):  # what stands between a date and its time
        return None
    numbers = re.findall(r"\d+", text)
    words = [
        word for word in WORD.findall(text) if word != "the" and (len(word) >= MIN_PREFIX or text.startswith(word))
    ]
    month = _month(words)
    weekday = next((weekdays()[word] for word in words if word in weekdays()), None)
    if month and len(numbers) == 1:
        return _in_nearest_year(month, int(numbers[0]), _known(near, text))
    if month and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return _date(int(year), month, int(day))
    if len(numbers) == 3 and not month:
        return _numeric_date(text, numbers, day_first)
    if len(numbers) == 2 and DAY_AND_MONTH.search(text):
        return _yearless_date(text, numbers, day_first, _known(near, text))
    if len(numbers) == 1 and weekday is not None:
        return _day_of_month(int(numbers[0]), weekday, _known(near, text))
    if len(numbers) == len(words) == 1 and words[0] in unit_words("day"):
        if near is None:
            raise UnsettledDatesError(OnlyDayNumbers())
        return near + timedelta(int(numbers[0]) - 1)
    if numbers or weekday is None:
        raise ValueError
    return weekday


def _month(words: list[str]) -> int | None:
    """A word that may be a weekday is the month only if no other is: "mar. 20 juil." is a Tuesday in July."""
    named = [word for word in words if word in months()]
    return months()[min(named, key=lambda word: word in weekdays())] if named else None


def _known(near: date | None, text: str) -> date:
    if near is None:
        raise UnsettledDatesError(MissingYear(text.strip()))
    return near


def _in_nearest_year(month: int, day: int, near: date) -> date:
    return _date(near.year + round((near.month - month) / 12), month, day)


def _day_of_month(number: int, weekday: int, near: date) -> date:
    for offset in _DAYS_AROUND:
        day = near + timedelta(offset)
        if day.day == number and day.weekday() == weekday:
            return day
    raise ValueError


def _yearless_date(text: str, numbers: list[str], day_first: bool | None, near: date) -> date:
    """Of the two readings of "5/6", the one that is close to the first day."""
    first, second = map(int, numbers)
    readings = {True: (second, first), False: (first, second)}
    allowed = readings.values() if day_first is None else [readings[day_first]]
    days = [_in_nearest_year(month, day, near) for month, day in allowed if month <= 12]
    nearest = min(days, key=lambda day: abs(day - near))
    if len(set(days)) > 1 and abs(nearest - near).days > _MAX_DAYS_AWAY:
        raise UnsettledDatesError(AmbiguousDateOrder(text.strip()))
    return nearest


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
