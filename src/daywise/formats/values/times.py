"""Reads dates, times of day and durations as people and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

from daywise.programme import DaywiseError, fold

DAY = timedelta(days=1)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    "january januar janvier enero", "february februar fevrier febrero", "march marz mars marzo", "april avril abril",
    "may mai mayo", "june juni juin junio", "july juli juillet julio", "august aout agosto",
    "september septembre septiembre", "october oktober octobre octubre", "november novembre noviembre",
    "december dezember decembre diciembre",
)  # fmt: skip
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_TIME = re.compile(
    r"(?:^|(?<=[\st,@]))(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?=\s?[ap]\.?m|h$))"
    r"\s?(?:(?P<half>[ap])\.?m?\.?|h|uhr)?\s?(?P<utc>z|utc|gmt)?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_NUMERIC = re.compile(r"(?<!\d)(\d{4}|\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)(?!\d)")
_UNITS = re.compile(r"(\d+(?:[.,]\d+)?)\s*(d|h|m|s|$)[a-z]*[\s,]*")
_MINUTES = {"d": 1440, "h": 60, "m": 1, "": 1, "s": 1 / 60}


class When(NamedTuple):
    """As much as one cell says: a date, or just a weekday (0 is Monday); a time since midnight; an offset."""

    day: date | None = None
    wall: timedelta | None = None
    offset: timezone | None = None
    weekday: int | None = None

    def on(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.offset) + (self.wall or timedelta())


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Whether dates such as 03/04/2027 have the day first, as far as any of these cells shows."""
    shown: dict[bool, str] = {}
    for cell in cells:
        if (
            not cell[:4].isdecimal()
            and (found := _NUMERIC.search(_TIME.sub("", cell[:80].lower())))
            and len(found[1]) < 4
        ):
            first, second = int(found[1]), int(found[2])
            if (first > 12) != (second > 12) and max(first, second) < 32:
                shown.setdefault(first > 12, cell)
    if len(shown) > 1:
        raise DateError(f"{shown[True]!r} has the day first and {shown[False]!r} the month; write dates one way")
    return next(iter(shown), None)


class DateError(DaywiseError):
    """The file's dates cannot be read until the user says more of them."""


@lru_cache(4096)
def parse_when(text: str, day_first: bool | None = None, near: date | None = None) -> When:
    """A date, a time or both. A date with no year takes the one that puts it closest to `near`."""
    try:
        if len(text) > 10 and text[:4].isdecimal() and text[4] == "-":
            with suppress(ValueError):
                return _split(datetime.fromisoformat(text))
        return _parse_when(fold(text[:80]), day_first, near)
    except DateError:
        raise
    except (ValueError, OverflowError):
        raise DaywiseError(f"{text[:80]!r} is not a date or a time") from None


def _split(moment: datetime) -> When:
    if not 1900 < moment.year < 2200:
        raise ValueError
    wall = timedelta(0, 3600 * moment.hour + 60 * moment.minute + moment.second)
    return When(moment.date(), wall, moment.tzinfo if isinstance(moment.tzinfo, timezone) else None)


def _parse_when(text: str, day_first: bool | None, near: date | None) -> When:
    if not text:
        return When()
    if re.fullmatch(r"\d{10}(\d{3}|\.\d+)?", text):
        return _split(datetime.fromtimestamp(int(text[:10]), UTC))
    if re.fullmatch(r"\d{5}([.,]\d+)?|0[.,]\d{3,}", text):
        days, wall = divmod(timedelta(seconds=round(86400 * float(text.replace(",", ".")))), DAY)
        day = _split(_SPREADSHEET_EPOCH + days * DAY).day if days else None
        return When(day, None if text.isdecimal() else wall)
    if re.fullmatch(r"\d{8}(t\d{4,6}z?)?", text):
        when = _split(datetime.fromisoformat(text.upper()))
        return when if "t" in text else When(when.day)
    text = re.sub(r"^(\d\d?)(\d\d)$", r"\1:\2", text).replace("noon", "12:00").replace("midnight", "0:00")
    clock = _TIME.search(text)
    when = _parse_day(text[: clock.start()] if clock else text, day_first, near)
    if not clock:
        return when
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if minute > 59 or second > 59 or hour > (12 if clock["half"] else 30):  # 25:30 is how some write the small hours
        raise ValueError
    hour = hour % 12 + 12 * (clock["half"] == "p") if clock["half"] else hour
    offset = UTC if clock["utc"] else None
    if clock["sign"]:
        shift = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset = timezone(-shift if clock["sign"] == "-" else shift)
    return when._replace(wall=timedelta(hours=hour, minutes=minute, seconds=second), offset=offset)


def _parse_day(text: str, day_first: bool | None, near: date | None) -> When:
    words = [word for word in re.findall(r"[^\W\d]{3,}", text) if word != "the"]
    numbers = re.findall(r"\d+", text)
    weekday = next((k for k, name in enumerate(WEEKDAYS) for word in words if name.startswith(word)), None)
    months = (k for word in words for k, all_ in enumerate(_MONTHS, 1) if f" {word}" in f" {all_}")
    month = next(months, None)
    if not numbers and not month and (weekday is not None or not text.strip(" t,@")):
        return When(weekday=weekday)
    if month and len(numbers) == 1:
        if near is None:
            raise DateError(f"the date {text.strip()!r} has no year; give the event's first date with --first-day")
        year = near.year + round((near.month - month) / 12)
        day = int(numbers[0])
    elif month and len(numbers) == 2:
        day, year = map(int, numbers[::-1] if len(numbers[0]) == 4 else numbers)
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    elif len(numbers) == 3 and _NUMERIC.search(text):
        first, second, year = map(int, numbers)
        if day_first is None and first != second and max(first, second) <= 12:
            raise DateError(
                f"the date {text.strip()!r} could have the day or the month first; "
                "write dates as 2027-07-23, or give --date-order day-first or month-first"
            )
        day, month = (first, second) if (first > 12 if day_first is None else day_first) else (second, first)
    else:
        raise ValueError
    return When(_split(datetime(year + 2000 * (year < 100), month, day)).day)


def parse_moment(text: str) -> datetime:
    """A date with a time, and with an offset if the text has one."""
    when = parse_when(text)
    if when.day is None or when.wall is None:
        raise DaywiseError(f"{text[:80]!r} is not a date with a time" if text else "it has no time")
    return when.on(when.day)


@lru_cache(1024)
def parse_duration(text: str, unit: int = 1, *, days: bool = True) -> timedelta | None:
    """From HH:MM, D:HH:MM, PT1H30M, "1h 30", "1.5 hours", or a number of `unit` minutes; None if empty.

    Three parts are HH:MM:SS where `days` is false, and where the middle one is too large for hours.
    """
    if not text:
        return None
    lower = text[:40].lower()
    if re.fullmatch(r"\d+([.,]\d+)?", lower):
        minutes = unit * float(lower.replace(",", "."))
    elif re.fullmatch(r"\d+(:\d\d?){1,2}", lower):
        parts = [int(part) for part in lower.split(":")]
        weights = (1440, 60, 1) if len(parts) == 3 and days and parts[1] < 24 else (60, 1, 1 / 60)
        minutes = sum(part * weight for part, weight in zip(parts, weights, strict=False))
    else:
        bare = re.sub(r"^pt?|(?<=d)t", "", lower)
        if not bare or _UNITS.sub("", bare):
            raise DaywiseError(f"{text[:40]!r} is not a duration")
        minutes = sum(float(number.replace(",", ".")) * _MINUTES[letter] for number, letter in _UNITS.findall(bare))
    if minutes > 366 * 1440:
        raise DaywiseError(f"a duration of {text[:40]!r} is more than a year")
    return timedelta(seconds=round(60 * minutes))
