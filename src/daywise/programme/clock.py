"""The event's clock: what local time an instant has, and which day it belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, timezone
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from daywise.programme import faults
from daywise.programme.errors import DaywiseError

USUAL_DAY_CHANGE = time(5)
NOON = time(12)


def pinned(moment: datetime) -> datetime:
    """The same instant with a fixed offset.

    Python subtracts and compares two times in one named zone by their wall clocks, which is an hour off
    across a daylight-saving change. With fixed offsets, all arithmetic is on instants.
    """
    if isinstance(moment.tzinfo, timezone):
        return moment
    offset = moment.utcoffset()
    if offset is None:
        raise DaywiseError(faults.TimeWithoutZone(moment))
    return moment.replace(tzinfo=timezone(offset), fold=0)


@lru_cache(4096)
def _in_zone(instant: datetime, zone: str) -> datetime:
    """Every plan and listing asks for the same few times again."""
    return pinned(instant.astimezone(ZoneInfo(zone)))


@dataclass(frozen=True, slots=True)
class Clock:
    """A time zone by its IANA name, the (instant, zone) changes of a ship, and the time at which a day ends."""

    zone: str
    changes: tuple[tuple[datetime, str], ...] = ()
    day_change: time = USUAL_DAY_CHANGE

    def __post_init__(self) -> None:
        changes = sorted((pinned(since), zone) for since, zone in self.changes)
        object.__setattr__(self, "changes", tuple(changes))
        for name in (self.zone, *(zone for _, zone in self.changes)):
            try:
                ZoneInfo(name)
            except (ZoneInfoNotFoundError, ValueError, OSError):
                raise DaywiseError(faults.UnknownZoneName(name)) from None

    def local(self, instant: datetime) -> datetime:
        """The instant as the event's clocks show it."""
        zone = self.zone
        for since, later in self.changes:
            if instant >= since:
                zone = later
        return _in_zone(pinned(instant), zone)

    def instant(self, moment: datetime) -> datetime:
        """The instant that a time means: by its own offset if it has one, else by the event's clocks."""
        if moment.tzinfo is None:
            wall = moment
            moment = pinned(wall.replace(tzinfo=ZoneInfo(self.zone)))
            for since, zone in self.changes:
                if moment >= since:
                    moment = pinned(wall.replace(tzinfo=ZoneInfo(zone)))
        return self.local(moment)

    def day_of(self, instant: datetime) -> date:
        """The event's day: until the day change, still the evening before."""
        local = self.local(instant)
        return local.date() - timedelta(days=local.time() < self.day_change)

    def fitted_to(self, starts: Iterable[datetime]) -> "Clock":
        """With the usual day change in place of a later one, unless the nights really run on that long.

        Files often give the hour at which the doors open, which would put breakfast under the day before.
        """
        if self.day_change <= USUAL_DAY_CHANGE:
            return self
        if any(USUAL_DAY_CHANGE <= self.local(start).time() < self.day_change for start in starts):
            return self
        return replace(self, day_change=USUAL_DAY_CHANGE)

    def at(self, day: date, wall: time) -> datetime:
        """The instant at which the clocks show `wall` during the event's `day`."""
        return self.instant(datetime.combine(day + timedelta(days=wall < self.day_change), wall))

    def span(self, day: date, since: time | None = None, until: time | None = None) -> tuple[datetime, datetime]:
        """The stretch of `day` from one wall-clock time to the next `until`; by default the whole day.

        A stretch that reaches into the afternoon is this day's, even if it begins before the day change.
        """
        start = self.at(day, self.day_change if since is None else since)
        if since is not None and until is not None and since < self.day_change < NOON <= until:
            start = self.instant(datetime.combine(day, since))
        end = datetime.combine(start.date(), self.day_change if until is None else until)
        return start, self.instant(end + timedelta(days=end.time() <= start.time()))
