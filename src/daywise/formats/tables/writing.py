"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TextIO

from daywise.formats.values.text import defuse

ENCODING = "utf-8-sig"  # the byte-order mark tells Excel that it is UTF-8
Target = str | PathLike[str] | TextIO


def write_csv(target: Target, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes a table in which no text can become a formula. None is an empty cell."""
    if isinstance(target, str | PathLike):
        with Path(target).open("w", encoding=ENCODING, newline="") as file:
            write_csv(file, header, rows)
        return
    safe = ([defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([header], rows))
    csv.writer(target).writerows(safe)


def csv_bytes(write: Callable[[TextIO], object]) -> bytes:
    """The file that `write` would write, in memory."""
    text = io.StringIO()
    write(text)
    return text.getvalue().encode(ENCODING)
