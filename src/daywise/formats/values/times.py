"""Reads moments, times of day and durations as people and programs write them."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

from daywise.formats.messages.entries import DurationTooLong, NotDateAndTime, NotDateOrTime, NotDuration, NoTime
from daywise.formats.messages.faults import MixedDateOrders
from daywise.formats.values.dates import NUMERIC_DATE, YEARS, UnsettledDatesError, parse_day
from daywise.programme import DaywiseError, fold

DAY = timedelta(days=1)
MAX_DAYS = 366  # that one entry may last
MAX_STRAY_SHARE = 0.1  # of a column: so few cells that are written another way are slips, and stop no file
_MAX_LENGTH = 80  # of a date with its time; cutting there bounds the work of the patterns
_MAX_HOUR = 30  # 25:30 is how some write the small hours
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?|0[.,]\d{3,}")
_UNIX_TIME = re.compile(r"\d{10}(\d{3}|\.\d+)?")
_COMPACT_ISO = re.compile(r"\d{8}(t\d{4,6}z?)?")
_NOON = re.compile(r"\b(?:12(?::00)? ?)?(?:noon|midday)\b")
_MIDNIGHT = re.compile(r"\b(?:12(?::00)? ?)?midnight\b")
_TIME_OF_DAY = re.compile(
    r"(?:^|(?<=[\st,@]))(?P<hour>\d{1,2})"
    r"(?:(?:[:.u]| ?h ?)(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?=\s?(?:[ap]\.?m|(?:[aphu]|uhr|uur)$)))"
    r"\s?(?:(?P<half>[ap])\.? ?m?\.?|h|hrs?|u|uhr|uur)?"
    r"\s?(?P<utc>z|utc|gmt)?(?:(?P<sign>[-+])(?P<offset_hours>\d\d?):?(?P<offset_minutes>\d\d)?)?$"
)
_AMOUNT_AND_UNIT = re.compile(r"(\d+(?:[.,]\d+)?)\s*(d|h|m|s|$)[a-z]*[\s,]*")
_MINUTES_IN = {"d": 1440, "h": 60, "m": 1, "": 1, "s": 1 / 60}


class When(NamedTuple):
    """As much as one cell says: a date, or just a weekday (0 is Monday); a time since midnight; an offset.

    `either_half` marks a time such as 1:45, which a twelve-hour clock shows twice a day.
    """

    day: date | None = None
    wall: timedelta | None = None
    offset: timezone | None = None
    weekday: int | None = None
    either_half: bool = False

    def on(self, day: date) -> datetime:
        """This time on that day; midnight if there is no time."""
        return datetime.combine(day, time(), self.offset) + (self.wall or timedelta())


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Whether dates such as 03/04/2027 have the day first, as far as these cells show. A stray one is outvoted."""
    votes: Counter[bool] = Counter()
    examples: dict[bool, str] = {}
    for cell, count in Counter(cells).items():
        if cell[:4].isdecimal():
            continue
        found = NUMERIC_DATE.search(_TIME_OF_DAY.sub("", cell[:_MAX_LENGTH].lower()))
        if not found or len(found[1]) == 4:
            continue
        first, second = map(int, found.group(1, 2))
        if min(first, second) <= 12 < max(first, second) <= 31:
            votes[first > 12] += count
            examples.setdefault(first > 12, cell)
    if min(votes[True], votes[False]) > MAX_STRAY_SHARE * votes.total():
        raise UnsettledDatesError(MixedDateOrders(examples[True], examples[False]))
    return max(votes, key=votes.__getitem__, default=None)


@lru_cache(4096)
def parse_when(text: str, day_first: bool | None = None, near: date | None = None) -> When:
    """A date, a time or both. A date with no year takes the one that puts it closest to `near`."""
    try:
        if len(text) > len("2027-07-23") and text[:4].isdecimal() and text[4] == "-":
            with suppress(ValueError):
                return _split(datetime.fromisoformat(text))
        folded = fold(text[:_MAX_LENGTH])
        return _as_programs_write(folded) or _as_people_write(folded, day_first, near)
    except UnsettledDatesError:
        raise
    except (ValueError, OverflowError):
        raise DaywiseError(NotDateOrTime(text[:_MAX_LENGTH])) from None


def _split(moment: datetime) -> When:
    if moment.year not in YEARS:
        raise ValueError
    wall = timedelta(0, 3600 * moment.hour + 60 * moment.minute + moment.second)
    return When(moment.date(), wall, moment.tzinfo if isinstance(moment.tzinfo, timezone) else None)


def _as_programs_write(text: str) -> When | None:
    if _UNIX_TIME.fullmatch(text):
        return _split(datetime.fromtimestamp(int(text[:10]), UTC))
    if _SPREADSHEET_DAYS.fullmatch(text):
        seconds = round(DAY.total_seconds() * float(text.replace(",", ".")))
        days, wall = divmod(timedelta(seconds=seconds), DAY)
        day = _split(_SPREADSHEET_EPOCH + days * DAY).day if days else None
        return When(day, None if text.isdecimal() else wall)
    if _COMPACT_ISO.fullmatch(text):
        when = _split(datetime.fromisoformat(text.upper()))
        return when if "t" in text else When(when.day)
    return None


def _as_people_write(text: str, day_first: bool | None, near: date | None) -> When:
    text = re.sub(r"^(\d\d?)(\d\d)$", r"\1:\2", text)
    text = _MIDNIGHT.sub("0:00", _NOON.sub("12:00pm", text))
    clock = _TIME_OF_DAY.search(text)
    day = parse_day(text[: clock.start()] if clock else text, day_first, near)
    when = When(day) if isinstance(day, date) else When(weekday=day)
    if not clock:
        return when
    offset = _offset(clock)
    either_half = not clock["half"] and offset is None and 1 <= int(clock["hour"]) <= 12
    return when._replace(wall=_wall(clock), offset=offset, either_half=either_half)


def _wall(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (int(part or 0) for part in clock.group("hour", "minute", "second"))
    if minute > 59 or second > 59 or hour > (12 if clock["half"] else _MAX_HOUR):
        raise ValueError
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _offset(clock: re.Match[str]) -> timezone | None:
    if not clock["sign"]:
        return UTC if clock["utc"] else None
    shift = timedelta(hours=int(clock["offset_hours"]), minutes=int(clock["offset_minutes"] or 0))
    return timezone(-shift if clock["sign"] == "-" else shift)


def parse_moment(text: str) -> datetime:
    """A date with a time, and with an offset if the text has one."""
    when = parse_when(text)
    if when.day is None or when.wall is None:
        raise DaywiseError(NotDateAndTime(text[:_MAX_LENGTH]) if text else NoTime())
    return when.on(when.day)


@lru_cache(1024)
def parse_duration(text: str, unit: int = 1, *, days: bool = True) -> timedelta | None:
    """From HH:MM, D:HH:MM, PT1H30M, "1h 30", "1.5 hours", or a number of `unit` minutes; None if empty.

    Three parts are HH:MM:SS where `days` is false, and where the middle one is too large for hours.
    """
    if not text:
        return None
    text = text[:40]
    minutes = _minutes(text.lower(), unit, days)
    if minutes is None:
        raise DaywiseError(NotDuration(text))
    if minutes > MAX_DAYS * _MINUTES_IN["d"]:
        raise DaywiseError(DurationTooLong(text))
    return timedelta(seconds=round(60 * minutes))


def _minutes(text: str, unit: int, days: bool) -> float | None:
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return unit * float(text.replace(",", "."))
    if re.fullmatch(r"\d+(:\d\d?){1,2}", text):
        parts = [int(part) for part in text.split(":")]
        letters = "dhm" if days and len(parts) == 3 and parts[1] < 24 else "hms"
        return sum(part * _MINUTES_IN[letter] for part, letter in zip(parts, letters, strict=False))
    text = re.sub(r"^pt?|(?<=d)t", "", text)  # the marks of ISO 8601
    if not text or _AMOUNT_AND_UNIT.sub("", text):
        return None
    amounts = _AMOUNT_AND_UNIT.findall(text)
    return sum(float(amount.replace(",", ".")) * _MINUTES_IN[letter] for amount, letter in amounts)
