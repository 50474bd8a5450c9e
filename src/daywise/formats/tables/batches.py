"""A table's rows a few hundred at a time: few enough for the processor's cache, and for the garbage collector."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import BinaryIO

from daywise.programme import DaywiseError

ROWS, CHARACTERS = 512, 1 << 15
HEADER_ROWS = 50  # how far down the header may be; a table's first batch has at least so many rows
Row = Sequence[str]

csv.field_size_limit(max(csv.field_size_limit(), 10**7))


@dataclass(frozen=True)
class Grid:
    """Rows of one width, held as columns."""

    columns: Sequence[Row]

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Row]:
        return zip(*self.columns, strict=True)


Batch = Sequence[Row] | Grid


def batched(rows: Iterable[Row]) -> Iterator[Batch]:
    waiting = iter(rows)
    while batch := list(islice(waiting, ROWS)):
        yield batch


def first_rows(head: str, separator: str) -> list[Row]:
    """The rows among which the header must be, read leniently because `head` may stop anywhere."""
    return list(islice(csv.reader(io.StringIO(head, ""), delimiter=separator, skipinitialspace=True), HEADER_ROWS))


def csv_batches(stream: BinaryIO, separator: str) -> Iterator[Batch]:
    file, done = io.TextIOWrapper(stream, "utf-8-sig", newline=""), 0
    while text := file.read(CHARACTERS) + file.readline():
        if done and (grid := _unquoted(text, separator)):
            done += len(grid)
            yield grid
            continue
        lines, rows = io.StringIO(text, "").readlines(), []
        # A quoted cell can run on into the lines that follow.
        reader = csv.reader(chain(lines, file), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                rows.append(row)
                if reader.line_num >= len(lines) and done + len(rows) >= HEADER_ROWS:
                    break
        except csv.Error as error:
            raise DaywiseError(f"row {done + len(rows) + 1}: a quotation mark is unmatched ({error})") from None
        done += len(rows)
        yield rows


def _unquoted(text: str, separator: str) -> Grid | None:
    """Whole lines with no quotes and equally many cells, as programs write millions of. One split parses them all."""
    text = text.replace("\r\n", "\n")
    if '"' in text or "\r" in text or not text.endswith("\n"):
        return None
    width, height = text.count(separator, 0, text.index("\n")) + 1, text.count("\n")
    cells = text.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
    if len(cells) != height * (width + 1) or cells[width :: width + 1].count("\n") != height:
        return None
    return Grid([cells[k :: width + 1] for k in range(width)])
