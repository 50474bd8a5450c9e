"""Gives the tables of sheets that are not plain lists, block by block."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice, pairwise

from daywise.formats.limits import MAX_SHOWINGS, check_showings
from daywise.formats.messages.places import InFile
from daywise.formats.messages.questions import DaysInOrder, ReadAsGrid
from daywise.formats.programmes.layouts.blocks import Block, blocks
from daywise.formats.programmes.layouts.canvas import Canvas
from daywise.formats.programmes.layouts.cells import Record
from daywise.formats.programmes.layouts.contents import SAMPLE_ROWS, by_words, more_columns
from daywise.formats.programmes.layouts.grids import grid_records
from daywise.formats.programmes.layouts.labels import start_in
from daywise.formats.programmes.layouts.lanes import judge, lanes_of, time_columns
from daywise.formats.programmes.layouts.lists import blocks_by_day, list_records, stand_in_for_title
from daywise.formats.programmes.layouts.parts import Part, name_rooms, number_days
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.tables import Columns, Table
from daywise.formats.tables.columns import MAX_COLUMNS
from daywise.formats.tables.reading import sheet_chunks
from daywise.formats.tables.sheets import Sheet
from daywise.programme.messages import Message

MIN_RUN = 4  # rows
MIN_RESTART = timedelta(hours=4)  # a smaller step back is to the start of a parallel session
log = logging.getLogger(__name__)


def block_tables(sheets: Sequence[Sheet], name: str, columns: Columns, options: ReadOptions) -> Iterable[Table]:
    """A table for each block of sessions."""
    reader = _Reader(name, columns)
    whole = [[row for batch in sheet.batches for row in batch] for sheet in sheets]
    parts: list[Part] = []
    for sheet, rows in zip(sheets, whole, strict=True):
        canvas = Canvas.of([row[:MAX_COLUMNS] for row in rows], sheet.merged, sheet.title if len(sheets) > 1 else "")
        by_day = [part for block in blocks_by_day(canvas) for part in reader.list_parts(block)]
        captions = sheet.captions or [sheet.title] * bool(sheet.title)
        parts += by_day or [part for block in blocks(canvas, captions) for part in reader.parts(block)]
    name_rooms(parts)
    days = 1 if options.undated == "same-day" else number_days(parts)
    if days > 1 and not options.undated:
        log.warning(InFile(name, DaysInOrder()))
    tables = [table for part in parts if "title" in (table := _table(part, name))]
    # With no block, reading them as plain lists says what they lack.
    unread = [sheet._replace(batches=iter([rows])) for sheet, rows in zip(sheets, whole, strict=True)]
    return tables or sheet_chunks(unread, name, columns)


def _table(part: Part, name: str) -> Table:
    sessions = part.sessions
    filled = sorted({field for session in sessions for field, text in session.items() if text})
    cells = {field: [session.get(field, "") for session in sessions] for field in filled}
    places = [place for place, _ in part.records]
    return Table(name, cells, places, {field: part.headings.get(field, "") for field in filled})


def _runs(block: Block) -> list[Block]:
    """The block, cut at its empty rows or else where its times begin again, if that parts long runs: days, maybe."""
    gaps = [k for k in range(1, len(block.rows)) if block.rows[k] > block.rows[k - 1] + 1]
    timed = [(k, start) for k, row in enumerate(block.rows) if (start := block.start(row)) is not None]
    restarts = [k for (_, before), (k, start) in pairwise(timed) if before - start >= MIN_RESTART]
    for cuts in filter(None, (gaps, restarts)):
        runs = [block.rows[first:stop] for first, stop in pairwise([0, *cuts, len(block.rows)])]
        if min(map(len, runs)) >= MIN_RUN:
            return [replace(block, rows=rows) for rows in runs]
    return [block]


class _Reader:
    """Reads one file's blocks, and says each of its guesses once."""

    def __init__(self, name: str, columns: Columns) -> None:
        self._name = name
        self._columns = columns
        self._said: set[Message] = set()
        self._showings = 0

    def parts(self, block: Block) -> Iterator[Part]:
        """The block's sessions, if it holds any."""
        named = self._columns.match(block.headings)
        if self._columns.chosen.keys() - named.keys():
            return
        times = time_columns(block)
        lanes = lanes_of(block, times)
        verdict = "list" if "title" in self._columns.chosen else judge(block, lanes, times, named)
        if verdict == "list":
            yield from self.list_parts(block)
            return
        if verdict == "likely grid":
            self._say(ReadAsGrid(tuple(dict.fromkeys(lane.room for lane in lanes))))
        yield Part(self._counted(grid_records(block, lanes, times)), {}, block.label)

    def list_parts(self, block: Block) -> Iterator[Part]:
        """The sessions of a block that has a row for each."""
        headings = block.headings
        positions = self._list_columns(block, self._columns.match(headings))
        if {"title", "start"} <= positions.keys():
            by_field = {field: headings[k] for field, k in positions.items()}
            for run in [block] if "date" in positions else _runs(block):
                yield Part(self._counted(list_records(run, positions)), by_field, block.label)

    def _list_columns(self, block: Block, named: Mapping[str, int]) -> dict[str, int]:
        body = [block.column(k)[:SAMPLE_ROWS] for k in range(block.canvas.width)]
        positions = {field: k for field, k in named.items() if k != block.time or field == "start"}
        if "start" in positions and not any(start_in(cell) is not None for cell in body[positions["start"]]):
            del positions["start"]  # such as a "When" that holds days
        positions |= by_words(block.headings, body, positions)
        if block.time is not None and block.time not in positions.values():
            positions.setdefault("start", block.time)
        positions |= more_columns(block.headings, body, positions, self._say)
        if "title" not in positions and (stand_in := stand_in_for_title(positions)) is not None:
            positions["title"] = stand_in
        return positions

    def _counted(self, placed: Iterable[tuple[str, Record]]) -> list[tuple[str, Record]]:
        records = list(islice(placed, MAX_SHOWINGS + 1))
        self._showings += len(records)
        check_showings(self._showings)
        return records

    def _say(self, message: Message) -> None:
        if message not in self._said:
            self._said.add(message)
            log.warning(InFile(self._name, message))
