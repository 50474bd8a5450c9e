"""The columns that say who can get in, and how activities relate."""

import logging
from collections.abc import Container, Sequence
from typing import Any

from daywise.formats.messages.corrections import BadValue
from daywise.formats.messages.places import At, InFile
from daywise.formats.programmes.corrections import CORRECTABLE
from daywise.formats.tables import Table
from daywise.formats.values.admission import parse_count, parse_max_age, parse_meal, parse_state
from daywise.formats.values.details import parse_bool
from daywise.formats.values.text import line
from daywise.programme import State

OWN_TERMS = (
    "max_age", "availability", "seats", "meal", "one_a_day", "one_of", "cohort", "series", "part", "all_parts",
    "sitting", "plenary", "spot",
)  # fmt: skip
TERM_ALIASES = {
    "max_age": "maximumage",
    "availability": "attendeeregistration booking bookingstatus ticketstatus registration admission",
    "seats": "capacity maximumplayers maxplayers maxattendees maxattendance maxparticipants attendees",
    "seats_left": "ticketsavailable seatsavailable ticketsleft placesleft spotsleft",
    "sold_out": "issoldout fullybooked full",
    "plenary": "isplenary isplenumsession keynote",
    "spot": "table tablenumber",
}
_NAMES = ("one_a_day", "one_of", "cohort", "series", "sitting")
log = logging.getLogger(__name__)


def terms(table: Table) -> dict[str, Sequence[Any]]:
    """A column for each of these fields of `Entry`. An empty cell is None."""
    values = table.values
    ages = zip(values("max_age", parse_count), values("min_age", parse_max_age), strict=True)
    return {
        **{name: values(name, lambda cell: line(cell) or None) for name in _NAMES},
        "max_age": [of_range if own is None else own for own, of_range in ages],
        "state": _states(table),
        "seats": values("seats", lambda cell: parse_count(cell) or None),  # exports write 0 for no limit
        "spot": values("spot", _spot),
        "meal": values("meal", parse_meal),
        "part": values("part", parse_count),
        "all_parts": values("all_parts", parse_bool),
        "plenary": values("plenary", parse_bool),
    }


def warn_of_unclear_terms(table: Table, columns: Container[str]) -> None:
    """For `columns` that bear Daywise's own names, where a word that it does not know is a slip."""
    for column in OWN_TERMS:
        if column in columns:
            field = CORRECTABLE[column]
            cells = zip(table.rows, table.text(column), table.values(column, field.read), strict=True)
            if unclear := next(((row, cell) for row, cell, value in cells if cell and value is None), None):
                row, cell = unclear
                log.warning(InFile(table.name, At(f"row {row}", BadValue(column, cell[:40], field.takes))))


def _spot(cell: str) -> str:
    """A bare number is a table's."""
    spot = line(cell).replace("--", "–")
    return f"table {spot}" if spot[:1].isdecimal() else spot


def _states(table: Table) -> list[State | None]:
    """Of the columns that can tell, the one that says most."""
    columns = (
        table.values("sold_out", lambda cell: State.SOLD_OUT if parse_bool(cell) else None),
        table.values("availability", parse_state),
        table.values("state", parse_state),
        table.values("ticketed", lambda cell: State.NEEDS_BOOKING if parse_bool(cell) else None),
    )
    states = [next(filter(None, row), None) for row in zip(*columns, strict=True)]
    none_left = table.values("seats_left", lambda cell: parse_count(cell) == 0)
    return [
        State.SOLD_OUT if is_full and state in (None, State.NEEDS_BOOKING) else state
        for state, is_full in zip(states, none_left, strict=True)
    ]
