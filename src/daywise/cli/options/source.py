"""The options of every command that reads a programme."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.options.groups import option

if TYPE_CHECKING:
    from daywise.programme import Crowd, Programme


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class SmallHours(StrEnum):
    AS_DATED = "as-dated"
    NEXT_DAY = "next-day"


class BareHours(StrEnum):
    AS_WRITTEN = "as-written"
    AFTERNOON = "afternoon"


class Undated(StrEnum):
    SAME_DAY = "same-day"
    IN_ORDER = "in-order"


class ShipTimes(StrEnum):
    AS_TYPED = "as-typed"
    EXACT = "exact"


_option = partial(option, panel="Reading the programme")


@dataclass(frozen=True)
class SourceOptions:
    """Where the programme is, and how to read it."""

    programme: Annotated[
        str, typer.Argument(metavar="PROGRAMME", help="A file, a URL, or `example` for the built-in festival.")
    ]
    timezone: Annotated[str | None, _option("ZONE", "The event's zone, if the file names none or only UTC.")] = None
    rooms: Annotated[str | None, _option("FILE", "A table of rooms: position, floor, building, capacity.")] = None
    travel: Annotated[str | None, _option("FILE", "A table of walks: from, to, minutes.")] = None
    zone_changes: Annotated[str | None, _option("FILE", "When a ship changes to which zone.")] = None
    ship_times: Annotated[ShipTimes | None, _option(None, "Whether UTC times were all typed in one zone.")] = None
    column: Annotated[list[str] | None, _option("FIELD=HEADING", "Which column of a table holds a field.")] = None
    first_day: Annotated[str | None, _option("DATE", "The first date, for a table with only weekdays.")] = None
    last_day: Annotated[str | None, _option("DATE", "The last date of a trip, for a list of sights.")] = None
    date_order: Annotated[DateOrder | None, _option(None, "How to read 03/04/2027.")] = None
    small_hours: Annotated[SmallHours | None, _option(None, "Whether 01:00 on Friday's list is on Saturday.")] = None
    bare_hours: Annotated[BareHours | None, _option(None, "Whether 1:45, with no am or pm, is 13:45.")] = None
    undated: Annotated[Undated | None, _option(None, "Whether blocks with no day follow one another.")] = None
    drop_in: Annotated[list[str] | None, _option("NAME[=MINUTES]", "A category or activity to drop in on.")] = None
    whole: Annotated[list[str] | None, _option("NAME", "A category or activity to attend from start to end.")] = None
    correct: Annotated[list[str] | None, _option("NAME:FIELD=VALUE", "Put right a guess that inspect lists.")] = None

    def read(self) -> "Programme":
        from daywise.formats import example, read_programme

        if self.programme == "example":
            return example(**self.read_options())
        return read_programme(self.programme, **self.read_options())

    def read_crowd(self, picks: Path | None) -> "Crowd":
        """The programme with these picks, or with nobody's."""
        from daywise.formats import read_picks
        from daywise.programme import Crowd

        programme = self.read()
        return read_picks(picks, programme) if picks else Crowd.of(programme)

    def read_options(self) -> dict[str, Any]:
        """What was given, as keyword arguments of `read_programme`."""
        options = {
            "timezone": self.timezone,
            "rooms": self.rooms,
            "travel": self.travel,
            "zone_changes": self.zone_changes,
            "ship_times": self.ship_times,
            "columns": dict(map(_parse_column, self.column or ())),
            "first_day": _parse_date("--first-day", self.first_day) if self.first_day else None,
            "last_day": _parse_date("--last-day", self.last_day) if self.last_day else None,
            "date_order": self.date_order,
            "small_hours": self.small_hours,
            "bare_hours": self.bare_hours,
            "undated": self.undated,
            "drop_in": self.drop_in,
            "whole": self.whole,
            "correct": self.correct,
        }
        return {name: value for name, value in options.items() if value}


def read_history(folders: Sequence[Path] | None, current: "Programme") -> list["Crowd"]:
    """The editions of `--history`. One that names no time zone is in the current one's."""
    from daywise.formats.picks.editions import read_edition

    return [read_edition(folder, current.clock.zone) for folder in folders or ()]


def _parse_column(text: str) -> tuple[str, str]:
    from daywise.programme import DaywiseError

    field, _, heading = text.partition("=")
    if not heading:
        raise DaywiseError("--column takes a field and a heading, such as title=EventName")
    return field.strip().lower(), heading


def _parse_date(option: str, text: str) -> date:
    from daywise.formats.values.times import parse_when
    from daywise.programme import DaywiseError

    day = parse_when(text).day
    if day is None:
        raise DaywiseError(f"{option} {text!r} is not a date such as 2027-07-23")
    return day
