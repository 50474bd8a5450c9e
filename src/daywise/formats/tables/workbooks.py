"""Turns a workbook's sheets into rows of text, so that one reader serves them and CSV."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from daywise.formats.limits import MAX_BYTES, MEGABYTE
from daywise.formats.messages.faults import WorkbookTooLarge
from daywise.formats.tables.batches import batched
from daywise.formats.tables.table import Sheet
from daywise.programme import DaywiseError

_HALF_SECOND = timedelta(milliseconds=500)  # times are stored as fractions of a day, a hair short
MOST_CELLS = 30_000_000  # in the rectangle around a sheet's cells, all of which is held in memory
_FAR_CELL = re.compile(rb' r="(?=[B-Z][A-Z]|[A-Z]{3}|[A-Z]*+\d{6})([A-Z]{0,8})(\d{1,12})')  # past AZ or row 99,999


def sheets(stream: BinaryIO) -> list[Sheet]:
    """The sheets that a person sees on opening the workbook."""
    try:
        merged = zipfile.is_zipfile(stream) and _survey(stream)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=merged), merged) for name in shown}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        if isinstance(error, DaywiseError):
            raise
        raise DaywiseError(f"the workbook is damaged, locked or in an unknown format ({error})") from None
    return [(name, batched(zip(*map(_texts, zip(*grid, strict=True)), strict=True))) for name, grid in grids.items()]


def _grid(sheet: Any, merged: bool) -> list[list[Any]]:
    """The sheet's cells. One that is merged down several rows, such as a day's date, counts in each."""
    grid = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merged else ():
        for row in grid[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = grid[top][column]
    return grid


def _survey(stream: BinaryIO) -> bool:
    """Checks the limits before anything is parsed, and tells whether any cells are merged."""
    merged = False
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise DaywiseError(WorkbookTooLarge(MAX_BYTES // MEGABYTE))
        for member in archive.infolist():
            # Reading stops at the stated size, so a member that understates it fails its checksum.
            with archive.open(member) as part:
                content = part.read(member.file_size + 1)
            far = _FAR_CELL.findall(content)
            letters = max([b"AZ", *(name for name, _ in far)], key=lambda name: (len(name), name))
            width = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
            if far and width * max(int(row) for row in re.findall(rb' r="[A-Z]*(\d{1,12})', content)) > MOST_CELLS:
                raise DaywiseError(f"a sheet spans more than the limit of {MOST_CELLS:,} cells")
            merged |= b"mergeCell " in content
    return merged


def _texts(column: Sequence[Any]) -> Iterable[str]:
    return map({cell: cell if type(cell) is str else _text(cell) for cell in set(column)}.__getitem__, column)


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, datetime):
        return (cell + _HALF_SECOND).isoformat(" ", "seconds")
    if isinstance(cell, time):
        return _text(datetime.combine(datetime.min, cell))[11:]
    if isinstance(cell, timedelta):
        return "{}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return str(cell)
