"""The organiser's promise of when the attendees' data is deleted."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from daywise.programme import DaywiseError, Programme
from daywise.programme.messages import Message
from daywise.store import Store
from daywise.store.retention import RETENTION, Retention

MAX_YEARS = 10


@dataclass(frozen=True)
class DeletionOutOfRange(Message, kind="organising.deletion-out-of-range"):
    template = "choose a date after the event and after today: from {earliest:%d %B %Y} to {latest:%d %B %Y}"
    earliest: date
    latest: date


def current_retention(store: Store) -> Retention:
    return RETENTION.get(store.documents)


def earliest_deletion(programme: Programme) -> date:
    """A slip of the finger must neither delete at once, nor while plans are in use."""
    today = programme.clock.local(datetime.now(UTC)).date()
    return max(today, programme.days[-1]) + timedelta(days=1)


def plan_deletion(store: Store, programme: Programme, day: date | None) -> None:
    """Sets the day at whose start the background worker deletes every attendee. None calls that off."""
    earliest = earliest_deletion(programme)
    latest = earliest + timedelta(days=365 * MAX_YEARS)
    if day and not earliest <= day <= latest:
        raise DaywiseError(DeletionOutOfRange(earliest, latest))
    begins = programme.clock.span(day)[0].timestamp() if day else 0
    RETENTION.change(store.documents, lambda retention: replace(retention, day=day, begins=begins))
