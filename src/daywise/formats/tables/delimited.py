"""Turns CSV into a sheet, whichever separator it has."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

from daywise.formats.files import HEAD_BYTES
from daywise.formats.messages.faults import UnmatchedQuote
from daywise.formats.messages.places import At
from daywise.formats.tables.columns import Columns
from daywise.formats.tables.sheets import HEADER_ROWS, Batch, ColumnBatch, Row, Sheet
from daywise.programme import DaywiseError

SEPARATORS = ",;\t|"
BATCH_CHARACTERS = 1 << 15  # about as much text as a batch of rows of picks has
MAX_CELL_CHARACTERS = 10**7  # the module's default is too small for some descriptions

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def csv_sheet(stream: BinaryIO, columns: Columns) -> Sheet:
    """The file's rows, split by the separator that best shows these columns."""
    head = stream.read(HEAD_BYTES).decode("utf-8-sig", "ignore")
    stream.seek(0)
    separator = _separator(head, columns)
    return Sheet(_batches(stream, separator), decimal_comma=separator == ";")


def _separator(head: str, columns: Columns) -> str:
    recognised = {}
    for separator in SEPARATORS:
        # Not strict, because the head may stop anywhere.
        rows = csv.reader(io.StringIO(head, ""), delimiter=separator, skipinitialspace=True)
        header = columns.find_header(list(islice(rows, HEADER_ROWS)))
        recognised[separator] = len(header.positions)
        if not columns.missing(header.positions):
            break
    # In a tie the comma wins, and otherwise the last that was tried.
    return max(reversed(recognised), key=lambda separator: (recognised[separator], separator == ","))


def _batches(stream: BinaryIO, separator: str) -> Iterator[Batch]:
    file = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    rows_read = 0
    while text := file.read(BATCH_CHARACTERS) + file.readline():
        batch: Batch | None = _split_plain(text, separator) if rows_read else None
        if batch is None:
            batch = _parse(text, file, separator, rows_read)
        rows_read += len(batch)
        yield batch


def _parse(text: str, rest: Iterator[str], separator: str, rows_read: int) -> list[Row]:
    """The rows that begin in `text`. A quoted cell, or the rows that may hold the header, can run on into `rest`."""
    lines = io.StringIO(text, "").readlines()
    reader = csv.reader(chain(lines, rest), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    try:
        for row in reader:
            rows.append(row)
            if reader.line_num >= len(lines) and rows_read + len(rows) >= HEADER_ROWS:
                break
    except csv.Error as error:
        raise DaywiseError(At(f"row {rows_read + len(rows) + 1}", UnmatchedQuote(str(error)))) from None
    return rows


def _split_plain(text: str, separator: str) -> ColumnBatch | None:
    """Whole lines with no quotes and equally many cells, as programs write millions of; None for any other text.

    One split gives their columns with no list for each row. Through `csv` alone, a large table of picks or scores
    takes about 45% more processor time.
    """
    text = text.replace("\r\n", "\n")
    if '"' in text or "\r" in text or not text.endswith("\n"):
        return None
    width = text.count(separator, 0, text.index("\n")) + 1
    height = text.count("\n")
    # Each line's end becomes a cell of its own, so the lines are equally wide if those cells are evenly spaced.
    cells = text.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
    stride = width + 1
    if len(cells) != height * stride or cells[width::stride].count("\n") != height:
        return None
    return ColumnBatch([cells[column::stride] for column in range(width)])
