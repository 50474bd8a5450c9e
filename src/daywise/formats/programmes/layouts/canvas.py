"""A whole sheet as a rectangle of text, in which a merged cell's text stands in every cell that it covers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from daywise.formats.messages.faults import SheetTooLarge
from daywise.formats.tables.sheets import Merged, Row
from daywise.programme import DaywiseError

MAX_CELLS = 2_000_000  # far more than anyone lays out by hand
MAX_MERGED_LENGTH = 2000  # characters, which are looked at once for each cell that they cover
Position = tuple[int, int]  # row and column


@dataclass(frozen=True)
class Canvas:
    """The cells, trimmed.

    Attributes:
        from_left, from_above: The cells that are merged with the neighbour on that side.
        sheet: Its title, if messages need it.
        turned, first_column: Where these cells are in the sheet.
    """

    rows: Sequence[Row]
    from_left: frozenset[Position]
    from_above: frozenset[Position]
    sheet: str = ""
    turned: bool = False
    first_column: int = 0

    @classmethod
    def of(cls, rows: Sequence[Row], merged: Sequence[Merged], sheet: str) -> "Canvas":
        width = max(map(len, rows), default=0)
        areas = [
            (range(top, min(bottom + 1, len(rows))), range(left, min(right + 1, width)))
            for (top, left), (bottom, right) in merged
        ]
        if max(width * len(rows), sum(len(down) * len(across) for down, across in areas)) > MAX_CELLS:
            raise DaywiseError(SheetTooLarge(MAX_CELLS))
        cells = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
        from_left: set[Position] = set()
        from_above: set[Position] = set()
        for down, across in areas:
            text = cells[down[0]][across[0]][:MAX_MERGED_LENGTH] if down and across else ""
            for row, column in product(down, across):
                cells[row][column] = text
            from_left.update(product(down, across[1:]))
            from_above.update(product(down[1:], across))
        return cls(cells, frozenset(from_left), frozenset(from_above), sheet)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def own_text(self, row: int, column: int) -> str:
        """Empty where the cell only continues the one on its left."""
        return "" if (row, column) in self.from_left else self.rows[row][column]

    def texts(self, row: int) -> list[str]:
        """The row's distinct texts."""
        return list(dict.fromkeys(filter(None, self.rows[row])))

    def transposed(self) -> "Canvas":
        return replace(
            self,
            rows=list(zip(*self.rows, strict=True)),
            from_left=frozenset((column, row) for row, column in self.from_above),
            from_above=frozenset((column, row) for row, column in self.from_left),
            turned=True,
        )

    def strip(self, columns: range) -> "Canvas":
        """These columns alone."""

        def inside(positions: frozenset[Position], first: int) -> frozenset[Position]:
            return frozenset((row, k - columns.start) for row, k in positions if first <= k < columns.stop)

        return replace(
            self,
            rows=[row[columns.start : columns.stop] for row in self.rows],
            from_left=inside(self.from_left, columns.start + 1),
            from_above=inside(self.from_above, columns.start),
            first_column=columns.start,
        )

    def with_first_column(self, cells: Sequence[str], rows: Sequence[Row]) -> "Canvas":
        """These rows, with the cells before them as a column that the sheet does not have."""
        return replace(
            self,
            rows=[[cell, *row] for cell, row in zip(cells, rows, strict=True)],
            from_left=frozenset((row, column + 1) for row, column in self.from_left),
            from_above=frozenset((row, column + 1) for row, column in self.from_above),
            first_column=self.first_column - 1,
        )

    def place(self, row: int, column: int | None = None) -> str:
        """What follows "row" in a message: "7", or "7, column C of sheet 'Friday'"."""
        where = str(row + 1)
        if column is not None or self.turned:
            column = max(0, (column or 0) + self.first_column)
            if self.turned:
                row, column = column, row
            where = f"{row + 1}, column {letters(column)}"
        return f"{where} of sheet {self.sheet!r}" if self.sheet else where


def letters(column: int) -> str:
    """A spreadsheet's name for the column: 0 is A, and 26 is AA."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
