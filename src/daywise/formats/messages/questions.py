"""What a file leaves unsaid and a read option can settle. Each interface asks for the answer in its own way."""

from dataclasses import dataclass
from datetime import time
from typing import ClassVar

from daywise.formats.messages.faults import MissingColumns
from daywise.programme.messages import Message


class Question(Message):
    """The base of these kinds. `option` is the field of `ReadOptions` that takes the answer.

    `suggestion` is the likeliest answer, written as it would be typed; empty if the file gives no hint.
    """

    option: ClassVar[str]
    suggestion: str = ""


class MissingZone(Question, kind="missing-zone"):
    option = "timezone"
    template = "it does not name the event's time zone"


@dataclass(frozen=True)
class MissingYear(Question, kind="missing-year"):
    option = "first_day"
    template = "the date {text!r} has no year"
    text: str
    suggestion: str = ""


class OnlyWeekdays(Question, kind="only-weekdays"):
    option = "first_day"
    template = "it has weekdays but no dates"


class OnlyDayNumbers(Question, kind="only-day-numbers"):
    option = "first_day"
    template = "its days have numbers but no dates"


class OnlyOpeningHours(Question, kind="only-opening-hours"):
    option = "first_day"
    template = "it has opening hours but no dates"


class OnlyTimes(Question, kind="only-times"):
    """Said of a row in a table that has no column of dates."""

    option = "first_day"
    template = "it has no date"


@dataclass(frozen=True)
class AmbiguousDateOrder(Question, kind="ambiguous-date-order"):
    option = "date_order"
    template = "the date {text!r} could have the day or the month first; write dates as 2027-07-23"
    text: str
    suggestion: str = ""


@dataclass(frozen=True)
class UnnamedColumns(Question, kind="unnamed-columns"):
    """A table has some of a programme's columns, but not all that are needed."""

    option = "columns"
    template = "{cause}"
    cause: MissingColumns


@dataclass(frozen=True)
class UnknownFormat(Question, kind="unknown-format"):
    """A file has none of a programme's columns. It may be no table at all."""

    option = "columns"
    template = "unknown format; as a table, it has {cause}"
    cause: MissingColumns


@dataclass(frozen=True)
class UnknownField(Question, kind="unknown-field"):
    option = "columns"
    template = "no column can be read as {field!r}; choose from {known}"
    field: str
    known: tuple[str, ...]


@dataclass(frozen=True)
class ColumnGuessed(Question, kind="column-guessed"):
    """`suggestion` is FIELD=HEADING."""

    option = "columns"
    template = "the column {heading!r} is read as the {field}, going by what it holds"
    heading: str
    field: str
    suggestion: str = ""


class RoomsNotFound(Question, kind="rooms-not-found"):
    option = "columns"
    template = "its sessions run side by side, but no rooms were found"


@dataclass(frozen=True)
class ReadAsGrid(Question, kind="read-as-grid"):
    """Said where the headings might also be those of a list. To name a title column makes it one."""

    option = "columns"
    template = "it is read as a grid, with the rooms {rooms}"
    rooms: tuple[str, ...]


class DaysInOrder(Question, kind="days-in-order"):
    option = "undated"
    template = "its blocks name no days, and are read as one day after another"


@dataclass(frozen=True)
class AfternoonsGuessed(Question, kind="afternoons-guessed"):
    option = "bare_hours"
    template = "times such as {example!r} have no am or pm, and are read as after noon"
    example: str


@dataclass(frozen=True)
class SmallHoursMoved(Question, kind="small-hours-moved"):
    option = "small_hours"
    suggestion = "next-day"
    template = (
        "{count} entries start before {day_change:%H:%M} and appear to carry the evening's date, so they are "
        "read as the next morning"
    )
    count: int
    day_change: time


@dataclass(frozen=True)
class SmallHoursUnsure(Question, kind="small-hours-unsure"):
    option = "small_hours"
    suggestion = "as-dated"
    template = "{count} entries start before {day_change:%H:%M} and are read as dated"
    count: int
    day_change: time
