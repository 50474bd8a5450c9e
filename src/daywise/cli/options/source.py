"""The options of every command that reads a programme."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.options.groups import option

if TYPE_CHECKING:
    from daywise.programme import Programme


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class SmallHours(StrEnum):
    AS_DATED = "as-dated"
    NEXT_DAY = "next-day"


_option = partial(option, panel="Reading the programme")


@dataclass
class Source:
    programme: Annotated[
        str, typer.Argument(metavar="PROGRAMME", help="A file, a URL, or `example` for the built-in festival.")
    ]
    timezone: Annotated[str | None, _option("ZONE", "The event's zone, if the file names none or only UTC.")] = None
    rooms: Annotated[str | None, _option("FILE", "A table of rooms: position, floor, building, capacity.")] = None
    travel: Annotated[str | None, _option("FILE", "A table of walks: from, to, minutes.")] = None
    zone_changes: Annotated[str | None, _option("FILE", "When a ship changes to which zone.")] = None
    column: Annotated[list[str] | None, _option("FIELD=HEADING", "Which column of a table holds a field.")] = None
    first_day: Annotated[str | None, _option("DATE", "The first date, for a table with only weekdays.")] = None
    date_order: Annotated[DateOrder | None, _option(None, "How to read 03/04/2027.")] = None
    small_hours: Annotated[SmallHours | None, _option(None, "Whether 01:00 on Friday's list is on Saturday.")] = None
    drop_in: Annotated[list[str] | None, _option("NAME[=MINUTES]", "A category or activity to drop in on.")] = None
    whole: Annotated[list[str] | None, _option("NAME", "A category or activity to attend from start to end.")] = None

    def read(self) -> "Programme":
        from daywise.formats import example, read_programme

        options = self.options()
        return example(**options) if self.programme == "example" else read_programme(self.programme, **options)

    def options(self) -> dict[str, Any]:
        """What was given, as keyword arguments of `read_programme`."""
        from daywise.formats.values.times import parse_when
        from daywise.programme import DaywiseError

        first_day = parse_when(self.first_day or "").day
        if self.first_day and not first_day:
            raise DaywiseError(f"--first-day {self.first_day!r} is not a date such as 2027-07-23")
        pairs = [text.partition("=") for text in self.column or ()]
        if not all(heading for _, _, heading in pairs):
            raise DaywiseError("--column takes a field and a heading, such as title=EventName")
        options = {
            "timezone": self.timezone,
            "rooms": self.rooms,
            "travel": self.travel,
            "zone_changes": self.zone_changes,
            "columns": {name.strip().lower(): heading for name, _, heading in pairs},
            "first_day": first_day,
            "date_order": self.date_order,
            "small_hours": self.small_hours,
            "drop_in": self.drop_in,
            "whole": self.whole,
        }
        return {name: value for name, value in options.items() if value}
