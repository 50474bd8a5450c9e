"""The events of a calendar that share a UID: versions of one event, or a series with its exceptions."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

from icalendar import vDDDLists

from daywise.formats.messages.entries import DamagedRecurrence
from daywise.formats.programmes.readers.recurrence import RuleError, occurrences
from daywise.formats.values.dates import YEARS
from daywise.formats.values.json import as_list

_ALWAYS = datetime(YEARS[0], 1, 1, tzinfo=UTC), datetime(YEARS[-1], 1, 1, tzinfo=UTC)


def sequence(event: Any) -> int:
    """Which version of the event this is."""
    number = event.get("SEQUENCE")
    return number if isinstance(number, int) else 0


def recurs(event: Any) -> bool:
    return "RRULE" in event or "RDATE" in event


def expand(event: Any, start: datetime, exceptions: Sequence[Any], last_day: date) -> list[Any]:
    """An event for each occurrence, with the `exceptions` (events with a RECURRENCE-ID) applied.

    The library gets the rules' dates, not the rules: it would follow one that never matches until the year 9999.
    """
    from recurring_ical_events import EventAdapter, Series

    starts = [moment for rule in as_list(event.get("RRULE")) for moment in occurrences(rule, start, last_day)]
    bounded = event.copy()
    bounded.pop("RRULE", None)
    try:
        dates = starts if isinstance(event["DTSTART"].dt, datetime) else [moment.date() for moment in starts]
        bounded["RDATE"] = [*as_list(event.get("RDATE")), vDDDLists(dates)]
        series = Series([EventAdapter(part) for part in (bounded, *exceptions)])
        return [occurrence.as_component(False) for occurrence in sorted(series.between(*_ALWAYS))]
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError):
        raise RuleError(DamagedRecurrence()) from None
