"""A table of a report: values for CSV and JSON, and the same as text for people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from os import PathLike
from typing import Self, TextIO

from daywise.formats import write_csv

Cell = str | int | float | date | None
Record = dict[str, Cell]
"""A row, by the keys of its columns."""

BLANK = "–"
"""Stands for a figure that is unknown or hidden."""
COUNT = ","
"""The format of a whole number."""


@dataclass(frozen=True, slots=True)
class Column:
    """A column of a table.

    Attributes:
        key: Its name in CSV and JSON.
        label: Its heading for people. Without one, it is only in CSV and JSON.
        format: For numbers, as for Python's `format`.
    """

    key: str
    label: str = ""
    format: str = ""

    @property
    def numeric(self) -> bool:
        return bool(self.format)

    def text(self, cell: Cell) -> str:
        """The cell as people read it."""
        if cell is None:
            return BLANK
        if isinstance(cell, datetime):
            return f"{cell:%a} {cell.day} {cell:%H:%M}"
        if isinstance(cell, date):
            return f"{cell:%a} {cell.day} {cell:%b %Y}"
        return format(cell, self.format)


@dataclass(frozen=True, slots=True)
class Table:
    """Rows under a title. A cell is None if it is unknown or hidden.

    Attributes:
        name: Suits a file or an address.
        fields: Every column, in the order of a row's cells.
        empty: What to say if there are no rows.
        brief: How many of the first rows suit a first look.
    """

    name: str
    title: str
    fields: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    empty: str = "None."
    brief: int = 12

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        fields: Sequence[Column],
        records: Iterable[Mapping[str, Cell]],
        empty: str = "None.",
    ) -> Self:
        """From rows that give their cells by the columns' keys."""
        rows = tuple(tuple(record[column.key] for column in fields) for record in records)
        return cls(name, title, tuple(fields), rows, empty)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The fields that are for people to read."""
        return tuple(column for column in self.fields if column.label)

    def texts(self) -> list[list[str]]:
        """Each row's text under `columns`."""
        columns = self.columns
        return [[column.text(record[column.key]) for column in columns] for record in self.records()]

    def records(self) -> Iterator[Record]:
        keys = [column.key for column in self.fields]
        return (dict(zip(keys, row, strict=True)) for row in self.rows)

    def write_csv(self, target: str | PathLike[str] | TextIO) -> None:
        write_csv(target, [column.key for column in self.fields], self.rows)
