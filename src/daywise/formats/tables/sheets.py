"""What every kind of table is first turned into: rows of text, a few hundred at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

BATCH_ROWS = 512  # few enough for the processor's cache, and for the garbage collector
HEADER_ROWS = 50  # how far down the header may be; a sheet's first batch has at least so many rows, if the sheet does
Row = Sequence[str]
Column = Sequence[str]
Merged = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


@dataclass(frozen=True)
class ColumnBatch:
    """Rows of one width, held as columns."""

    columns: Sequence[Column]

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Row]:
        return zip(*self.columns, strict=True)


Batch = Sequence[Row] | ColumnBatch


class Sheet(NamedTuple):
    """CSV has no title. `decimal_comma` is as in `Table`, and `captions` are a page's headings above the table."""

    batches: Iterator[Batch]
    title: str = ""
    decimal_comma: bool = False
    merged: Sequence[Merged] = ()
    captions: Sequence[str] = ()


def batched(rows: Iterable[Row]) -> Iterator[Batch]:
    waiting = iter(rows)
    while batch := list(islice(waiting, BATCH_ROWS)):
        yield batch
