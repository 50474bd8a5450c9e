"""Reads any table (CSV, a workbook or a JSON list of objects) by the names of its columns, and writes CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeVar

import numpy as np
from numpy.typing import NDArray

from daywise.formats.files import HEAD_BYTES, FileError, Location, name_of, opened, syntax_of
from daywise.formats.limits import MAX_BYTES
from daywise.formats.tables.batches import HEADER_ROWS, Batch, Grid, Row, batched, csv_batches, first_rows
from daywise.formats.tables.numbers import NumberError, parse_numbers
from daywise.formats.values.json import parse_json
from daywise.formats.values.text import cell_text, defuse, line
from daywise.programme import DaywiseError, fold

MOST_COLUMNS, LONGEST_HEADING = 1000, 200
OVERLONG = "it has more cells than the header; put quotes around a cell that holds the separator"
Value = TypeVar("Value")
Target = str | PathLike[str] | TextIO
Sheet = tuple[str, Iterator[Batch]]


def column_key(heading: str) -> str:
    """The same for "Start Time", "start_time" and "startTime (local)"."""
    return re.sub(r"\([^()]*\)|\[[^][]*\]|[\W_]", "", fold(heading[:LONGEST_HEADING]))


@dataclass(frozen=True)
class Columns:
    """The columns to look for. In `required`, "end|duration" asks for either. `aliases` are other headings,
    the likeliest first; `chosen` are headings that the user has named."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    chosen: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _keys(self) -> list[tuple[str, str]]:
        wanted = [name for name in "|".join([*self.required, *self.optional]).split("|") if name not in self.chosen]
        aliases = [(name, alias) for name in wanted for alias in self.aliases.get(name, "").split()]
        return [(name, column_key(name)) for name in wanted] + aliases

    def match(self, row: Row) -> dict[str, int]:
        """The position of each column that this row would be the header of."""
        cells = [(k, cell) for k, cell in enumerate(row[:MOST_COLUMNS]) if len(cell) < LONGEST_HEADING][::-1]
        keys, exact = {column_key(cell): k for k, cell in cells}, {fold(cell): k for k, cell in cells if self.chosen}
        found = {name: exact[fold(heading)] for name, heading in self.chosen.items() if fold(heading) in exact}
        for name, key in self._keys:
            if key in keys and name not in found and keys[key] not in found.values():
                found[name] = keys[key]
        return found

    def missing(self, found: Mapping[str, int]) -> list[str]:
        lacking = [need.replace("|", " or ") for need in self.required if not found.keys() & need.split("|")]
        return [repr(heading) for name, heading in self.chosen.items() if name not in found] or lacking


class NoHeaderError(DaywiseError):
    """No row names the columns that are needed. `recognised` is how many the likeliest row did name."""

    def __init__(self, message: str, recognised: int) -> None:
        super().__init__(message)
        self.recognised = recognised


@dataclass
class Table:
    """Rows of a table, column by column.

    Attributes:
        cells: The raw cells of each column that was found.
        rows: Each row's number, as a spreadsheet shows it.
        headings: What the file calls each column.
        above: The rows above the header.
        overlong: The rows that were left out for having more cells than the header.
        comma: Whether the file may come from where the decimal mark is a comma.
    """

    name: str
    cells: Mapping[str, Row]
    rows: Sequence[int | str]
    headings: Mapping[str, str]
    above: Sequence[Row] = ()
    overlong: Sequence[int | str] = ()
    comma: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def text(self, column: str) -> list[str]:
        """The column's trimmed cells; all empty if the table lacks it."""
        return self.values(column, str)

    def values(self, column: str, convert: Callable[[str], Value]) -> list[Value]:
        """What `convert` makes of each trimmed cell. It runs once for each distinct one."""
        if column not in self:
            return [convert("")] * len(self)
        converted = {cell: convert(cell_text(cell)) for cell in dict.fromkeys(self.cells[column])}
        return list(map(converted.__getitem__, self.cells[column]))

    def numbers(self, column: str, *, blank: float | None = None, marks: str = "either") -> NDArray[np.float64]:
        """The column's finite numbers. An empty cell is an error, unless `blank` stands for it.

        `marks` says what the mark in 1,234 is known to be: "decimal", "thousands" or "either".
        """
        try:
            return parse_numbers(self.cells.get(column) or [""] * len(self), blank, marks, self.comma)
        except NumberError as error:
            raise self.error(error.position, f"the {column} {error}") from None

    def error(self, position: int, cause: object) -> DaywiseError:
        return FileError(f"{self.name}: row {self.rows[position]}: {cause}")


def read_table(
    location: Location, required: Sequence[str], optional: Sequence[str] = (), aliases: Mapping[str, str] | None = None
) -> Table:
    """A whole table. `aliases` gives a column's other headings, in lower case and run together: "lat breite"."""
    return joined(read_chunks(location, Columns(required, optional, aliases or {})))


def read_chunks(location: Location, columns: Columns, most: int = MAX_BYTES) -> Iterator[Table]:
    """A table a few hundred rows at a time, for files too large to hold as text."""
    with opened(location, most) as stream:
        yield from whole_rows(chunks(stream, name_of(location), columns))


def whole_rows(tables: Iterable[Table]) -> Iterator[Table]:
    for table in tables:
        if table.overlong:
            raise DaywiseError(f"row {table.overlong[0]}: {OVERLONG}")
        yield table


def joined(parts: Iterable[Table]) -> Table:
    tables = list(parts)
    headings = {name: heading for table in reversed(tables) for name, heading in table.headings.items()}
    cells = {name: [*chain(*(t.cells.get(name) or [""] * len(t) for t in tables))] for name in headings}
    rows, overlong = [*chain(*(t.rows for t in tables))], [*chain(*(t.overlong for t in tables))]
    return Table(tables[0].name, cells, rows, headings, tables[0].above, overlong, tables[0].comma)


def chunks(stream: BinaryIO, name: str, columns: Columns) -> Iterator[Table]:
    """At least one chunk, from every sheet that has the columns."""
    kind = syntax_of(stream)
    if kind == "workbook":
        from daywise.formats.tables.workbooks import sheets

        return sheet_chunks(sheets(stream), name, columns)
    if kind == "json":
        return sheet_chunks([record_sheet(parse_json(stream.read().decode("utf-8-sig")))], name, columns)
    head = stream.read(HEAD_BYTES).decode("utf-8-sig", "ignore")
    stream.seek(0)
    headers = {}
    for mark in ",;\t|":
        headers[mark] = _likeliest(first_rows(head, mark), columns)[1]
        if not columns.missing(headers[mark]):
            break
    separator = max(reversed(headers), key=lambda mark: (len(headers[mark]), mark == ","))
    return sheet_chunks([("", csv_batches(stream, separator))], name, columns, comma=separator == ";")


def record_sheet(records: Any) -> Sheet:
    """A JSON list of objects as rows. The list may be wrapped in an object."""
    if isinstance(records, dict):
        records = max((value for value in records.values() if isinstance(value, list)), key=len, default=[])
    records = [record if isinstance(record, dict) else {} for record in records]
    keys = list(islice(dict.fromkeys(chain.from_iterable(records)), MOST_COLUMNS))
    return "", batched(chain([keys], ([_json_cell(record.get(key)) for key in keys] for record in records)))


def _json_cell(value: Any) -> str:
    return value if isinstance(value, str) else ";".join(map(line, value)) if isinstance(value, list) else line(value)


def _likeliest(rows: Sequence[Row], columns: Columns) -> tuple[int, dict[str, int]]:
    """The first row that has the required columns, else the row with the most columns of any kind."""
    best: tuple[int, dict[str, int]] = 0, {}
    for number, row in enumerate(rows):
        found = columns.match(row)
        if not columns.missing(found):
            return number, found
        best = max(best, (number, found), key=lambda pair: len(pair[1]))
    return best


def sheet_chunks(sheets: Sequence[Sheet], name: str, columns: Columns, comma: bool = False) -> Iterator[Table]:
    failures = []
    for title, batches in sheets:
        top = list(next(batches, ()))
        number, found = _likeliest(top[:HEADER_ROWS], columns)
        header = top[number] if top else []
        if lacking := columns.missing(found):
            seen = ", ".join(line(cell)[:30] for cell in header[:40] if cell.strip()) or "none"
            failures.append(NoHeaderError(f"no column for {', '.join(lacking)} (its columns: {seen})", len(found)))
            continue
        headings = {column: header[k].strip() for column, k in found.items()}
        for heading in headings.values():
            if [fold(cell) for cell in header].count(fold(heading)) > 1:
                raise DaywiseError(f"row {number + 1}: two columns are called {heading!r}; remove or rename one")
        done = number + 1
        for batch in chain([top[done:]], batches):
            cells, numbers, overlong = _transposed(batch, done + 1, header, min(found.values()))
            if len(sheets) > 1:
                numbers, overlong = ([f"{k} of sheet {title!r}" for k in some] for some in (numbers, overlong))
            picked = {column: cells[k] for column, k in found.items()}
            yield Table(name, picked, numbers, headings, top[:number], overlong, comma)
            done += len(batch)
    if len(failures) == len(sheets):
        raise max(failures, key=lambda failure: failure.recognised, default=NoHeaderError("it has no sheets", 0))


def _transposed(
    batch: Batch, first: int, header: Row, key: int
) -> tuple[Sequence[Row], Sequence[int | str], Sequence[int | str]]:
    """The columns, their rows' numbers and the overlong rows'; without empty rows, repeated headers or fences."""
    width = len(header)
    if isinstance(batch, Grid):
        cells = batch.columns
    else:
        cells = list(zip(*batch, strict=True)) if set(map(len, batch)) == {width} else []
    if len(cells) == width and all(map(str.strip, cells[key])) and header[key] not in cells[key]:
        return cells, range(first, first + len(batch)), ()
    heading = [cell.strip() for cell in header]
    trimmed = enumerate(([cell.strip() for cell in row] for row in batch), first)
    filled = {number: row for number, row in trimmed if any(row) and row != heading and not row[0].startswith("```")}
    kept = {k: [*row, *[""] * width][:width] for k, row in filled.items() if not any(row[width:])}
    return list(zip(*kept.values(), strict=True)) or [()] * width, list(kept), sorted(filled.keys() - kept.keys())


def write_csv(target: Target, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes a table in which no text can become a formula. None is an empty cell."""
    if isinstance(target, str | PathLike):
        with Path(target).open("w", encoding="utf-8-sig", newline="") as file:  # the mark tells Excel that it is UTF-8
            return write_csv(file, header, rows)
    safe = ([defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([header], rows))
    return csv.writer(target).writerows(safe)


def csv_bytes(write: Callable[[TextIO], object]) -> bytes:
    write(text := io.StringIO())
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel that it is UTF-8
