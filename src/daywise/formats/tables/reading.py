"""Reads the rows below the header of every sheet that has the wanted columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

from daywise.formats.files import Location, name_of, opened, syntax_of
from daywise.formats.limits import MAX_BYTES
from daywise.formats.messages.faults import DuplicateColumn, MissingColumns, NoSheets, OverlongRow
from daywise.formats.messages.places import At
from daywise.formats.tables.columns import Columns, Header
from daywise.formats.tables.delimited import csv_sheet
from daywise.formats.tables.records import record_sheet
from daywise.formats.tables.sheets import Batch, Column, ColumnBatch, Sheet
from daywise.formats.tables.table import RowNumber, Table, joined
from daywise.formats.values.json import parse_json
from daywise.formats.values.text import line
from daywise.programme import DaywiseError, fold


class NoHeaderError(DaywiseError):
    """No row names the columns that are needed. `recognised` is how many the likeliest row did name."""

    message: MissingColumns

    def __init__(self, message: MissingColumns, recognised: int) -> None:
        super().__init__(message)
        self.recognised = recognised


class _Body(NamedTuple):
    """A batch as columns, with the numbers of the rows that were kept and of those that had too many cells."""

    columns: Sequence[Column]
    rows: Sequence[RowNumber]
    overlong: Sequence[RowNumber] = ()

    def on_sheet(self, title: str) -> "_Body":
        def named(numbers: Sequence[RowNumber]) -> list[str]:
            return [f"{number} of sheet {title!r}" for number in numbers]

        return _Body(self.columns, named(self.rows), named(self.overlong))


def read_table(
    location: Location, required: Sequence[str], optional: Sequence[str] = (), aliases: Mapping[str, str] | None = None
) -> Table:
    """A whole table. The other arguments are as in `Columns`."""
    return joined(read_chunks(location, Columns(required, optional, aliases or {})))


def read_chunks(location: Location, columns: Columns, max_bytes: int = MAX_BYTES) -> Iterator[Table]:
    """A table a few hundred rows at a time, for files too large to hold as text."""
    with opened(location, max_bytes) as stream:
        yield from whole_rows(chunks(stream, name_of(location), columns))


def whole_rows(tables: Iterable[Table]) -> Iterator[Table]:
    """The same chunks, where a row with too many cells is an error rather than left out."""
    for table in tables:
        if table.overlong:
            raise DaywiseError(At(f"row {table.overlong[0]}", OverlongRow()))
        yield table


def chunks(stream: BinaryIO, name: str, columns: Columns) -> Iterator[Table]:
    """At least one chunk, from every sheet of the file that has the columns."""
    return sheet_chunks(file_sheets(stream, columns), name, columns)


def file_sheets(stream: BinaryIO, columns: Columns) -> list[Sheet]:
    """The sheets of a file of any kind. `columns` help to tell a CSV file's separator."""
    syntax = syntax_of(stream)
    if syntax == "workbook":
        from daywise.formats.tables.workbooks import workbook_sheets

        return workbook_sheets(stream)
    if syntax == "page":
        from daywise.formats.tables.pages import page_sheets

        return page_sheets(stream.read().decode("utf-8-sig"))
    if syntax == "json":
        return [record_sheet(parse_json(stream.read().decode("utf-8-sig")))]
    return [csv_sheet(stream, columns)]


def sheet_chunks(sheets: Sequence[Sheet], name: str, columns: Columns) -> Iterator[Table]:
    """As `chunks`, for a file that has been turned into sheets."""
    if not sheets:
        raise DaywiseError(NoSheets())
    failures = []
    for sheet in sheets:
        top = list(next(sheet.batches, ()))
        header = columns.find_header(top)
        if missing := columns.missing(header.positions):
            seen = tuple(line(cell) for cell in header.cells if cell.strip())
            failures.append(NoHeaderError(MissingColumns(missing, seen, sheet.title), len(header.positions)))
            continue
        headings = _headings(header)
        above = top[: header.rows_above]
        rows_read = header.rows_above + 1
        for batch in chain([top[rows_read:]], sheet.batches):
            body = _regular_body(batch, rows_read + 1, header) or _tidied_body(batch, rows_read + 1, header)
            if len(sheets) > 1:
                body = body.on_sheet(sheet.title)
            cells = {column: body.columns[position] for column, position in header.positions.items()}
            yield Table(name, cells, body.rows, headings, above, body.overlong, sheet.decimal_comma)
            rows_read += len(batch)
    if len(failures) == len(sheets):
        raise max(failures, key=lambda failure: failure.recognised)


def _headings(header: Header) -> dict[str, str]:
    headings = {column: header.cells[position].strip() for column, position in header.positions.items()}
    folded = [fold(cell) for cell in header.cells]
    for heading in headings.values():
        if folded.count(fold(heading)) > 1:
            raise DaywiseError(At(f"row {header.rows_above + 1}", DuplicateColumn(heading)))
    return headings


def _regular_body(batch: Batch, first_row: int, header: Header) -> _Body | None:
    """The batch as it is, if one column shows that it has no empty row and no repeated header."""
    width = len(header.cells)
    if isinstance(batch, ColumnBatch):
        columns = batch.columns
    elif set(map(len, batch)) == {width}:
        columns = list(zip(*batch, strict=True))
    else:
        return None
    leftmost = min(header.positions.values())
    if (
        len(columns) == width
        and all(map(str.strip, columns[leftmost]))
        and header.cells[leftmost] not in columns[leftmost]
    ):
        return _Body(columns, range(first_row, first_row + len(batch)))
    return None


def _tidied_body(batch: Batch, first_row: int, header: Header) -> _Body:
    """The batch without empty rows, repeated headers and Markdown's fences, and with short rows filled up."""
    width = len(header.cells)
    headings = [cell.strip() for cell in header.cells]
    kept = {}
    overlong = []
    for number, cells in enumerate(batch, first_row):
        row = [cell.strip() for cell in cells]
        if not any(row) or row == headings or row[0].startswith("```"):
            continue
        if any(row[width:]):
            overlong.append(number)
        else:
            kept[number] = row[:width] + [""] * (width - len(row))
    columns = list(zip(*kept.values(), strict=True)) or [()] * width
    return _Body(columns, list(kept), overlong)
