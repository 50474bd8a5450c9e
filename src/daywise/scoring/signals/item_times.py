"""When each activity is on, as arrays."""

from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Programme

HARMONICS = 3
"""Waves of 24, 12 and 8 hours: enough to tell a morning from an afternoon, and too few to tell one slot."""


class ItemTimes:
    """Each array has an entry or a row for each activity.

    Attributes:
        first_day: The ordinal of the day of its first showing, as `last_day` is of its last.
        time_of_day: Fourier features of its start, whose dot products say how near two times of day are.
        minutes: Its length.
    """

    def __init__(self, programme: Programme) -> None:
        clock = programme.clock
        activities = programme.activities
        openings = {showing.opens for activity in activities for showing in activity.showings}
        day_of = {opens: clock.day_of(opens).toordinal() for opens in openings}
        days = [[day_of[showing.opens] for showing in activity.showings] for activity in activities]
        self.first_day = np.array(list(map(min, days)), np.int64)
        self.last_day = np.array(list(map(max, days)), np.int64)

        starts = [clock.local(activity.showings[0].opens) for activity in activities]
        hours = [start.hour + start.minute / 60 for start in starts]
        angles = np.outer(hours, 2 * np.pi / 24 * np.arange(1, HARMONICS + 1))
        self.time_of_day = np.hstack([np.cos(angles), np.sin(angles)], dtype=np.float32) / HARMONICS**0.5
        self.minutes = np.array([activity.showings[0].duration.total_seconds() / 60 for activity in activities])

    @classmethod
    def of(cls, programme: Programme) -> Self:
        """The same times for as long as the programme lives."""
        return programme.memo.get(cls, lambda: cls(programme))

    def past(self, day: date | None) -> NDArray[np.bool_]:
        """Which activities have no showing left on this day or later. Without a day, none."""
        return self.last_day < (day or date.min).toordinal()
