"""Facts about a whole programme, worked out once for each revision."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time
from typing import Self

from daywise.programme import Programme

OPTIONAL_DETAILS = ("price", "min_age", "recorded")


@dataclass(frozen=True)
class Overview:
    """When the event is on, and what an attendee can choose by.

    Attributes:
        starts: The beginning of the first day.
        ends: The end of the last showing.
        hours: The earliest start and the latest end of any day, on the clock.
        languages: The most common first.
        details: Those of `OPTIONAL_DETAILS` that the programme states for some activity.
    """

    starts: datetime
    ends: datetime
    hours: tuple[time, time]
    languages: tuple[str, ...]
    details: tuple[str, ...]

    @classmethod
    def of(cls, programme: Programme) -> Self:
        activities = programme.activities
        starts, _ = programme.clock.span(programme.days[0])
        languages = Counter(activity.language for activity in activities if activity.language)
        return cls(
            starts=starts,
            ends=max(showing.closes for activity in activities for showing in activity.showings),
            hours=_opening_hours(programme),
            languages=tuple(language for language, _ in languages.most_common()),
            details=tuple(
                name for name in OPTIONAL_DETAILS if any(getattr(activity, name) is not None for activity in activities)
            ),
        )

    def is_under_way(self, now: datetime) -> bool:
        return self.starts <= now < self.ends

    def is_over(self, now: datetime) -> bool:
        return now >= self.ends


def _opening_hours(programme: Programme) -> tuple[time, time]:
    """Times are compared by how far into their day they fall, so that 01:00 is later than 23:00."""
    clock = programme.clock
    openings = []
    closings = []
    for day, pairs in programme.by_day.items():
        day_start, day_end = clock.span(day)
        first = min(showing.opens for _, showing in pairs)
        last = min(day_end, max(showing.closes for _, showing in pairs))
        openings.append((first - day_start, clock.local(first).time()))
        closings.append((last - day_start, clock.local(last).time()))
    _, earliest = min(openings)
    _, latest = max(closings)
    return earliest, latest
