"""Gives the tables of a programme's sheets: as they are if they are plain lists, and otherwise block by block."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from daywise.formats.limits import check_showings
from daywise.formats.messages.places import InFile
from daywise.formats.messages.questions import ColumnGuessed, DaysInOrder, ReadAsGrid
from daywise.formats.programmes.layouts.blocks import Block, blocks
from daywise.formats.programmes.layouts.canvas import Canvas, letters
from daywise.formats.programmes.layouts.cells import Record
from daywise.formats.programmes.layouts.contents import SAMPLE_ROWS, by_contents, by_words
from daywise.formats.programmes.layouts.grids import grid_records
from daywise.formats.programmes.layouts.labels import is_bare_time, is_room, start_in
from daywise.formats.programmes.layouts.lanes import judge, lanes_of, time_columns
from daywise.formats.programmes.layouts.lists import list_records, stand_in_for_title
from daywise.formats.tables import Columns, Table, column_key
from daywise.formats.tables.columns import MAX_COLUMNS, Header
from daywise.formats.tables.reading import sheet_chunks
from daywise.formats.tables.sheets import Column, Row, Sheet
from daywise.formats.values.spans import split_span
from daywise.programme.messages import Message

log = logging.getLogger(__name__)


def programme_tables(sheets: Sequence[Sheet], name: str, columns: Columns) -> Iterable[Table]:
    """Beside a plain list, a grid is taken for another view of it, and left out."""
    tops = [list(next(sheet.batches, ())) for sheet in sheets]
    sheets = [sheet._replace(batches=chain([top], sheet.batches)) for sheet, top in zip(sheets, tops, strict=True)]
    reader = _Reader(name, columns)
    for top in tops:
        header = columns.find_header(top)
        body = _sample(top, header)
        if not columns.missing(header.positions) and _is_plain(header, body):
            more = reader.more_columns(header.cells, body, header.positions)
            return sheet_chunks(sheets, name, replace(columns, aliases=_with_headings(columns, header, more)))

    whole = [[row for batch in sheet.batches for row in batch] for sheet in sheets]
    tables: list[Table] = []
    for sheet, rows in zip(sheets, whole, strict=True):
        canvas = Canvas.of([row[:MAX_COLUMNS] for row in rows], sheet.merged, sheet.title if len(sheets) > 1 else "")
        for block in blocks(canvas, sheet.captions or [sheet.title] * bool(sheet.title)):
            tables += reader.tables(block)
    # With no block, reading them as plain lists says what they lack.
    unread = [sheet._replace(batches=iter([rows])) for sheet, rows in zip(sheets, whole, strict=True)]
    return tables or sheet_chunks(unread, name, columns)


def _sample(top: Sequence[Row], header: Header) -> list[Column]:
    rows = top[header.rows_above + 1 :][:SAMPLE_ROWS]
    return [[row[k].strip() if k < len(row) else "" for row in rows] for k in range(len(header.cells[:MAX_COLUMNS]))]


def _is_plain(header: Header, body: Sequence[Column]) -> bool:
    """Whether each row says all about one session, its day included."""
    positions = header.positions
    if "start" not in positions:
        return "date" not in positions  # a list of sights, with their opening hours
    headings = [cell.strip() for cell in header.cells]
    others = [heading for k, heading in enumerate(headings) if k not in positions.values()]
    if "room" not in positions and (sum(map(is_room, others)) > 1 or headings[positions["title"]] in others):
        return False
    starts = body[positions["start"]]
    if "date" in positions:
        days = [day for day, start in zip(body[positions["date"]], starts, strict=True) if start]
        filled = list(filter(None, days))
        return len(filled) == len(days) or len(set(filled)) < len(filled)
    timed = [start for start in starts if start_in(start) is not None]
    return not timed or any(map(_has_day, timed))


def _has_day(start: str) -> bool:
    return start_in(start) is not None and not is_bare_time(start)


def _with_headings(columns: Columns, header: Header, more: Mapping[str, int]) -> dict[str, str]:
    return {**columns.aliases, **{field: column_key(header.cells[k]) for field, k in more.items()}}


class _Reader:
    """Reads one file's blocks, and says each of its guesses once."""

    def __init__(self, name: str, columns: Columns) -> None:
        self._name = name
        self._columns = columns
        self._said: set[Message] = set()
        self._showings = 0
        self._undated_days = 1
        self._undated_starts: set[tuple[str, str]] = set()

    def tables(self, block: Block) -> Iterator[Table]:
        """The block's table, unless it holds no sessions."""
        headings = block.headings
        named = self._columns.match(headings)
        if self._columns.chosen.keys() - named.keys():
            return
        times = time_columns(block)
        lanes = lanes_of(block, times)
        verdict = "list" if "title" in self._columns.chosen else judge(block, lanes, times, named)
        if verdict == "list":
            positions = self._list_columns(block, named)
            if {"title", "start"} <= positions.keys():
                yield from self._table(list_records(block, positions), {f: headings[k] for f, k in positions.items()})
            return
        if verdict == "likely grid":
            self._say(ReadAsGrid(tuple(dict.fromkeys(lane.room for lane in lanes))))
        yield from self._table(grid_records(block, lanes, times), {})

    def more_columns(self, headings: Row, body: Sequence[Column], named: Mapping[str, int]) -> dict[str, int]:
        """The columns of a list that have no usual heading."""
        worded = by_words(headings, body, named)
        guessed = by_contents(body, {**named, **worded})
        for field, k in guessed.items():
            if field in ("title", "room"):
                heading = headings[k].strip()
                self._say(ColumnGuessed(heading or letters(k), field, f"{field}={heading}" if heading else ""))
        return worded | guessed

    def _list_columns(self, block: Block, named: Mapping[str, int]) -> dict[str, int]:
        body = [block.column(k)[:SAMPLE_ROWS] for k in range(block.canvas.width)]
        positions = {field: k for field, k in named.items() if k != block.time or field == "start"}
        if "start" in positions and not any(start_in(cell) is not None for cell in body[positions["start"]]):
            del positions["start"]  # such as a "When" that holds days
        positions |= self.more_columns(block.headings, body, positions)
        if block.time is not None:
            positions.setdefault("start", block.time)
        if "title" not in positions and (stand_in := stand_in_for_title(positions)) is not None:
            positions["title"] = stand_in
        return positions

    def _table(self, placed: Iterable[tuple[str, Record]], headings: Mapping[str, str]) -> Iterator[Table]:
        places = []
        records = []
        for place, record in placed:
            self._showings += 1
            check_showings(self._showings)
            places.append(place)
            records.append(record)
        self._number_day(records)
        filled = {field for record in records for field, text in record.items() if text}
        cells = {field: [record.get(field, "") for record in records] for field in sorted(filled)}
        if "title" in cells:
            yield Table(self._name, cells, places, {field: headings.get(field, "") for field in cells})

    def _number_day(self, records: Sequence[Record]) -> None:
        """Where no block names its day, one that uses the same rooms at the same times is the next day."""
        if any(record["date"] or _has_day(record["start"]) for record in records):
            return
        starts = {(record["room"], split_span(record["start"])[0]) for record in records if record["start"]}
        if len(starts & self._undated_starts) > len(starts) / 4:
            self._undated_days += 1
            self._undated_starts.clear()
            self._say(DaysInOrder())
        self._undated_starts |= starts
        for record in records:
            record["day_number"] = str(self._undated_days)

    def _say(self, message: Message) -> None:
        if message not in self._said:
            self._said.add(message)
            log.warning(InFile(self._name, message))
