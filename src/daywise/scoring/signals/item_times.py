"""When each activity is on, as arrays."""

from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Programme


class ItemTimes:
    """Each array has an entry or a row for each activity.

    Attributes:
        first_day: The ordinal of the day of its first showing, as `last_day` is of its last.
        hour_of_day: When its first showing starts, on the event's clocks.
        hours_since_start: From the start of the event to the middle of that showing.
        minutes: Its length. `usual_minutes` is their median.
    """

    def __init__(self, programme: Programme) -> None:
        clock = programme.clock
        activities = programme.activities
        openings = {showing.opens for activity in activities for showing in activity.showings}
        day_of = {opens: clock.day_of(opens).toordinal() for opens in openings}
        days = [[day_of[showing.opens] for showing in activity.showings] for activity in activities]
        self.first_day = np.array(list(map(min, days)), np.int64)
        self.last_day = np.array(list(map(max, days)), np.int64)

        firsts = [activity.showings[0] for activity in activities]
        starts = [clock.local(showing.opens) for showing in firsts]
        self.hour_of_day = np.array([start.hour + start.minute / 60 for start in starts])
        middles = np.array([(showing.opens.timestamp() + showing.closes.timestamp()) / 2 for showing in firsts])
        self.hours_since_start = (middles - min(openings).timestamp()) / 3600
        self.minutes = np.array([showing.duration.total_seconds() / 60 for showing in firsts])
        self.usual_minutes = float(np.median(self.minutes))

    @classmethod
    def of(cls, programme: Programme) -> Self:
        """The same times for as long as the programme lives."""
        return programme.memo.get(cls, lambda: cls(programme))

    def past(self, day: date | None) -> NDArray[np.bool_]:
        """Which activities have no showing left on this day or later. Without a day, none."""
        return self.last_day < (day or date.min).toordinal()
