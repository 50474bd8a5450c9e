"""A table's rows, column by column, with what is needed to say where a bad cell is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from daywise.formats.files import FileError
from daywise.formats.messages.places import At, InColumn, InFile, as_message
from daywise.formats.tables.numbers import Marks, NumberError, parse_numbers
from daywise.formats.tables.sheets import Column, Row
from daywise.formats.values.text import cell_text
from daywise.programme import DaywiseError
from daywise.programme.messages import Message

Value = TypeVar("Value")
RowNumber = int | str  # 7, or "7 of sheet 'Friday'"


@dataclass
class Table:
    """A whole table, or a chunk of its rows.

    Attributes:
        name: The file's.
        cells: The raw cells of each column that was found.
        rows: Each row's number, as a spreadsheet shows it.
        headings: What the file calls each column.
        above: The rows above the header.
        overlong: The rows that were left out for having more cells than the header.
        decimal_comma: Whether the file may come from where the decimal mark is a comma.
    """

    name: str
    cells: Mapping[str, Column]
    rows: Sequence[RowNumber]
    headings: Mapping[str, str]
    above: Sequence[Row] = ()
    overlong: Sequence[RowNumber] = ()
    decimal_comma: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def raw(self, column: str) -> Column:
        """The column's cells as the file has them; all empty if the table lacks it."""
        return self.cells.get(column) or [""] * len(self)

    def text(self, column: str) -> list[str]:
        """The column's trimmed cells; all empty if the table lacks it."""
        return self.values(column, str)

    def values(self, column: str, convert: Callable[[str], Value]) -> list[Value]:
        """What `convert` makes of each trimmed cell. It runs once for each distinct one."""
        if column not in self:
            return [convert("")] * len(self)
        converted = {cell: convert(cell_text(cell)) for cell in dict.fromkeys(self.cells[column])}
        return list(map(converted.__getitem__, self.cells[column]))

    def numbers(self, column: str, *, blank: float | None = None, marks: Marks = "either") -> NDArray[np.float64]:
        """The column's finite numbers. An empty cell is an error, unless `blank` stands for it.

        `marks` says what the mark in 1,234 is known to be.
        """
        try:
            return parse_numbers(self.raw(column), blank, marks, self.decimal_comma)
        except NumberError as error:
            raise self.error(error.position, InColumn(column, error.message)) from None

    def error(self, position: int, cause: Message | Exception | str) -> DaywiseError:
        """An error that names the file and the row at this position."""
        return FileError(InFile(self.name, At(f"row {self.rows[position]}", as_message(cause))))


def joined(chunks: Iterable[Table]) -> Table:
    """One table of these chunks, which may come from sheets with different columns."""
    tables = list(chunks)
    headings = {column: heading for table in reversed(tables) for column, heading in table.headings.items()}
    cells: dict[str, list[str]] = {column: [] for column in headings}
    rows: list[RowNumber] = []
    overlong: list[RowNumber] = []
    for table in tables:
        for column in cells:
            cells[column] += table.raw(column)
        rows += table.rows
        overlong += table.overlong
    return replace(tables[0], cells=cells, rows=rows, headings=headings, overlong=overlong)
