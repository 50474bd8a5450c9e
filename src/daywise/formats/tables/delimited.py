"""Turns CSV into a sheet, whichever separator it has."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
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
MAX_LINES_REREAD = 10**6  # after stray quotation marks, each of which may have swallowed the rest of the file
MIN_WIDTH_OF_ROWS = 3  # a narrower line with a time in it may well be part of a cell
_TIME = re.compile(r"[\d ./T-]{1,14}[:h]\d\d")

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def csv_sheet(stream: BinaryIO, columns: Columns) -> Sheet:
    """The file's rows, split by the separator that best shows these columns."""
    head = stream.read(HEAD_BYTES).decode("utf-8-sig", "ignore")
    stream.seek(0)
    separator = _separator(head, columns)
    return Sheet(_batches(stream, separator), decimal_comma=separator == ";")


def _separator(head: str, columns: Columns) -> str:
    """The one that shows the most of these columns; in a tie, that gives the most rows of one width."""
    merits = {}
    for separator in SEPARATORS:
        # Not strict, because the head may stop anywhere.
        reader = csv.reader(io.StringIO(head, ""), delimiter=separator, skipinitialspace=True)
        rows = list(islice(reader, HEADER_ROWS))
        header = columns.find_header(rows)
        if not columns.missing(header.positions):
            return separator
        widths = Counter(len(row) for row in rows if len(row) > 1)
        merits[separator] = len(header.positions), max(widths.values(), default=0)
    return max(merits, key=merits.__getitem__)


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
    """The rows that begin in `text`. A quoted cell, or the rows that may hold the header, can run on into `rest`.

    A stray quotation mark spoils only its own line: reading starts again on the next.
    """
    waiting = deque(io.StringIO(text, ""))
    taken: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(rest, ""):
            taken.append(line)
            yield line

    rows: list[Row] = []
    lines_reread = 0
    while True:
        try:
            for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
                if len(taken) > 1 and _are_rows(taken, separator):
                    rows += (_mended(line, separator) for line in taken)
                else:
                    rows.append(row)
                taken.clear()
                if not waiting and rows_read + len(rows) >= HEADER_ROWS:
                    break
            return rows
        except csv.Error as error:
            lines_reread += len(taken)
            if lines_reread > MAX_LINES_REREAD or len(taken[0]) > MAX_CELL_CHARACTERS:
                raise DaywiseError(At(f"row {rows_read + len(rows) + 1}", UnmatchedQuote(str(error)))) from None
            rows.append(_mended(taken[0], separator))
            waiting.extendleft(reversed(taken[1:]))
            taken.clear()


def _are_rows(lines: Sequence[str], separator: str) -> bool:
    """Whether two stray quotation marks made one row of these: each is as wide, and has a time in the same column."""
    first = _mended(lines[0], separator)
    timed = {k for k, cell in enumerate(first) if _TIME.match(cell)} if len(first) >= MIN_WIDTH_OF_ROWS else set()
    for line in lines[1:]:
        cells = _mended(line, separator) if timed else []
        timed = {k for k in timed if len(cells) == len(first) and _TIME.match(cells[k])}
        if not timed:
            return False
    return True


def _mended(line: str, separator: str) -> Row:
    """The cells of a line with a stray quotation mark. One that is never closed quotes nothing."""
    [cells] = csv.reader([line.rstrip("\r\n") + "\n"], delimiter=separator, skipinitialspace=True)
    if cells and cells[-1].endswith("\n"):
        return [*cells[:-1], *cells[-1].rstrip("\n").split(separator)]
    return cells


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
