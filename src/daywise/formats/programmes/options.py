"""What the user can tell a reader that the file does not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from daywise.formats.files import Location


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `read_programme`. docs/formats.md says when each is needed.

    Attributes:
        zone_changes: A file of the instants at which a ship changes zone.
        ship_times: Whether, with those, times with an offset are true instants, or stand for what was typed in one
            zone. By default Sched's are as typed.
        columns: The heading of the column that holds a field, by the field's name.
        last_day: Of a trip, for a list of sights; by default the first.
        small_hours: Whether 01:00 on Friday's list is on Friday or on Saturday.
        bare_hours: Whether 1:45, with no am or pm, is 01:45 or 13:45.
        undated: Whether blocks or lists that name no day and overlap in time are one day after another.
        drop_in: Categories or activities to drop in on, as "NAME" or "NAME=MINUTES".
        whole: Categories or activities to attend from start to end.
        correct: What to set on categories, activities or rooms, as "NAME: FIELD=VALUE".
    """

    timezone: str | None = None
    zone_changes: Location | None = None
    ship_times: Literal["as-typed", "exact"] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    first_day: date | None = None
    last_day: date | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    small_hours: Literal["as-dated", "next-day"] | None = None
    bare_hours: Literal["as-written", "afternoon"] | None = None
    undated: Literal["same-day", "in-order"] | None = None
    drop_in: Sequence[str] = ()
    whole: Sequence[str] = ()
    correct: Sequence[str] = ()

    @property
    def day_first(self) -> bool | None:
        """The order of day and month, if it is given."""
        return self.date_order == "day-first" if self.date_order else None
