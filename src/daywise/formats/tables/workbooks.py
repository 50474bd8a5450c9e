"""Turns a workbook's sheets into rows of text, so that one reader serves them and CSV."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from daywise.formats.limits import MAX_BYTES, MEGABYTE
from daywise.formats.messages.faults import DamagedWorkbook, SheetTooLarge, WorkbookTooLarge
from daywise.formats.tables.sheets import BATCH_ROWS, Batch, Column, ColumnBatch, Sheet
from daywise.programme import DaywiseError

MAX_CELLS = 30_000_000  # in the rectangle around a sheet's cells, all of which is held in memory
_HALF_SECOND = timedelta(milliseconds=500)  # times are stored as fractions of a day, a hair short
# A cell past column AZ or row 99,999. A sheet without one is within the limit.
_FAR_CELL = re.compile(rb' r="(?=[B-Z][A-Z]|[A-Z]{3}|[A-Z]*+\d{6})([A-Z]{0,8})\d')
_ROW_NUMBER = re.compile(rb' r="[A-Z]*(\d{1,12})')
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def workbook_sheets(stream: BinaryIO) -> list[Sheet]:
    """The sheets that a person sees on opening the workbook."""
    try:
        # Looking for merged cells parses each sheet twice, so it is done only if there may be some.
        any_merged = not zipfile.is_zipfile(stream)
        for part in _unpacked_parts(stream):
            _check_span(part)
            any_merged = any_merged or b"mergeCell " in part
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        return [
            _sheet(book, sheet.name, any_merged)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except DaywiseError:
        raise
    except _DAMAGE as error:
        raise DaywiseError(DamagedWorkbook(str(error))) from None


def _unpacked_parts(stream: BinaryIO) -> Iterator[bytes]:
    """The files inside a zipped workbook, within the limit of size; none for the older binary format."""
    if not zipfile.is_zipfile(stream):
        return
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise DaywiseError(WorkbookTooLarge(MAX_BYTES // MEGABYTE))
        for member in archive.infolist():
            # Reading stops at the stated size, so a member that understates it fails its checksum.
            with archive.open(member) as part:
                yield part.read(member.file_size + 1)


def _check_span(part: bytes) -> None:
    far_columns = _FAR_CELL.findall(part)
    if not far_columns:
        return
    width = max(map(_column_number, {b"AZ", *far_columns}))
    height = max(map(int, _ROW_NUMBER.findall(part)))
    if width * height > MAX_CELLS:
        raise DaywiseError(SheetTooLarge(MAX_CELLS))


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _sheet(book: Any, title: str, any_merged: bool) -> Sheet:
    """A cell that is merged down several rows, such as a day's date, counts in each."""
    sheet = book.get_sheet_by_name(title, load_merged_cells=any_merged)
    rows = sheet.to_python(skip_empty_area=False)
    merged_ranges = (sheet.merged_cell_ranges if any_merged else None) or ()
    for (top, column), (bottom, _) in merged_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return Sheet(_batches(rows), title, merged=merged_ranges)


def _batches(rows: Sequence[Sequence[Any]]) -> Iterator[Batch]:
    """The rows that may hold the header, and then the rest at once: it is all in memory already."""
    for part in filter(None, (rows[:BATCH_ROWS], rows[BATCH_ROWS:])):
        if part[0]:
            yield ColumnBatch([_column_as_text(column) for column in zip(*part, strict=True)])


def _column_as_text(column: Sequence[Any]) -> Column:
    """Columns repeat their values, so each distinct one is converted once."""
    if set(map(type, column)) == {str}:
        return column
    texts = {cell: cell if type(cell) is str else _cell_as_text(cell) for cell in set(column)}
    return list(map(texts.__getitem__, column))


def _cell_as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, datetime) and cell.year <= 1900:
        cell = cell.time()  # a column of times that was filled down past midnight
    if isinstance(cell, datetime):
        return (cell + _HALF_SECOND).isoformat(" ", "seconds")
    if isinstance(cell, time):
        return (datetime.combine(datetime.min, cell) + _HALF_SECOND).time().isoformat("seconds")
    if isinstance(cell, timedelta):
        hours, minutes = divmod(round(cell.total_seconds() / 60), 60)
        return f"{hours}:{minutes:02}"
    return str(cell)
