"""Expands an iCalendar recurrence rule in bounded time."""

from datetime import MAXYEAR, date, datetime, time
from functools import cache
from typing import Any

from dateutil.rrule import rrulestr

from daywise.formats.messages.entries import (
    DamagedRecurrence,
    EndlessRecurrence,
    ImplausibleRecurrence,
    TooManyRecurrences,
)
from daywise.programme import DaywiseError

# Far more than an event needs. A rule that goes further belongs to somebody's own calendar.
MAX_REPEATS = 1000
MAX_YEARS = 3


class RuleError(DaywiseError):
    """A rule that cannot be followed. Its entry is skipped."""


def occurrences(rule: Any, start: datetime, last_day: date) -> list[datetime]:
    """The starts, on the wall clock of the first. A rule with no end runs to the programme's `last_day`."""
    try:
        parts = dict(part.split("=") for part in rule.to_ical().decode().split(";"))
        _check_plausible(parts)
        until = _wall_clock(rule["UNTIL"][0], start) if parts.pop("UNTIL", None) else None
        if until is None and "COUNT" not in parts:
            if last_day <= start.date():
                raise RuleError(EndlessRecurrence())
            until = datetime.combine(last_day, time.max)
        return _expand(parts, start, until)
    except DaywiseError:
        raise
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError):
        raise RuleError(DamagedRecurrence()) from None


def _check_plausible(parts: dict[str, str]) -> None:
    """These rules could also take dateutil very long to follow."""
    picks_within_hours = parts["FREQ"] in ("HOURLY", "MINUTELY") and "BYSETPOS" in parts
    if parts["FREQ"] == "SECONDLY" or picks_within_hours or int(parts.get("INTERVAL", 1)) < 1:
        raise RuleError(ImplausibleRecurrence())


def _wall_clock(until: date, start: datetime) -> datetime:
    if not isinstance(until, datetime):
        return datetime.combine(until, time.max)
    if until.tzinfo and start.tzinfo:
        until = until.astimezone(start.tzinfo)
    return until.replace(tzinfo=None)


def _expand(parts: dict[str, str], start: datetime, until: datetime | None) -> list[datetime]:
    """`parts` are the rule's, without UNTIL."""
    years_ahead = _late_twin(start.year) - start.year
    text = ";".join(f"{name}={value}" for name, value in parts.items())
    starts: list[datetime] = []
    for late in rrulestr(text, dtstart=start.replace(year=start.year + years_ahead, tzinfo=None)):
        year = late.year - years_ahead
        beyond = year >= start.year + MAX_YEARS
        wall = late.replace(year=year, day=1 if beyond else late.day)  # leap years may differ beyond the limit
        if until and wall > until:
            break
        if beyond or len(starts) == MAX_REPEATS:
            raise RuleError(TooManyRecurrences(MAX_REPEATS, MAX_YEARS))
        starts.append(wall.replace(tzinfo=start.tzinfo))
    return starts


@cache
def _late_twin(year: int) -> int:
    """The last year that begins a run with the same calendars as this one's.

    dateutil looks for a rule's next date until the year 9999, so 30 February would take it seconds or hours.
    Started in the twin, it has only a few years to search.
    """

    def calendars(first: int) -> list[int]:
        return [date(first + later, 1, 1).weekday() for later in range(MAX_YEARS + 1)]

    return next(twin for twin in range(MAXYEAR - MAX_YEARS, 0, -1) if calendars(twin) == calendars(year))
