"""Expands an iCalendar recurrence rule in bounded time."""

from datetime import MAXYEAR, date, datetime, time
from functools import cache
from typing import Any

from dateutil.rrule import rrulestr

from daywise.programme import DaywiseError

MOST_REPEATS, MOST_YEARS = 1000, 3


class RuleError(DaywiseError):
    """A rule that cannot be followed. Its entry is skipped."""


def occurrences(rule: Any, start: datetime, last_day: date) -> list[datetime]:
    """The starts, on the wall clock of the first. A rule with no end runs to the programme's `last_day`."""
    try:
        parts, until = _parts(rule, start)
        if until is None and "COUNT" not in parts:
            if last_day <= start.date():
                raise RuleError("it repeats without end, and no other entry shows when the event is over")
            until = datetime.combine(last_day, time.max)
        shift, found = _late_twin(start.year) - start.year, list[datetime]()
        text = ";".join(f"{name}={value}" for name, value in parts.items())
        for late in rrulestr(text, dtstart=start.replace(year=start.year + shift, tzinfo=None)):
            beyond = late.year - shift >= start.year + MOST_YEARS
            wall = late.replace(year=late.year - shift, day=1 if beyond else late.day)
            if until and wall > until:
                break
            if beyond or len(found) == MOST_REPEATS:
                raise DaywiseError(f"it repeats beyond the limit of {MOST_REPEATS:,} times or {MOST_YEARS} years")
            found.append(wall.replace(tzinfo=start.tzinfo))
    except DaywiseError:
        raise
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError):
        raise RuleError("its recurrence rule is damaged") from None
    return found


def _parts(rule: Any, start: datetime) -> tuple[dict[str, str], datetime | None]:
    """The rule's parts but for UNTIL, and that as a wall-clock time."""
    parts = dict(part.split("=") for part in rule.to_ical().decode().split(";"))
    often = parts["FREQ"] in ("HOURLY", "MINUTELY")
    if parts["FREQ"] == "SECONDLY" or (often and "BYSETPOS" in parts) or int(parts.get("INTERVAL", 1)) < 1:
        raise RuleError("its recurrence rule is not one that an event could follow")
    if not parts.pop("UNTIL", None):
        return parts, None
    until = rule["UNTIL"][0]
    if not isinstance(until, datetime):
        return parts, datetime.combine(until, time.max)
    return parts, (until.astimezone(start.tzinfo) if until.tzinfo and start.tzinfo else until).replace(tzinfo=None)


@cache
def _late_twin(year: int) -> int:
    """The last year that begins a run with the same calendars as this one's.

    dateutil looks for a rule's next date until the year 9999, so 30 February would take it seconds or hours.
    Started in the twin, it has only a few years to search.
    """

    def calendars(first: int) -> list[int]:
        return [date(first + later, 1, 1).weekday() for later in range(MOST_YEARS + 1)]

    return next(twin for twin in range(MAXYEAR - MOST_YEARS, 0, -1) if calendars(twin) == calendars(year))
