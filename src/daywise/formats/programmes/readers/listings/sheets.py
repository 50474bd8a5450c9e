"""Gives the tables of a programme's sheets: as they are if they are plain lists, and otherwise block by block."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from daywise.formats.messages.places import InFile
from daywise.formats.programmes.layouts.contents import SAMPLE_ROWS, more_columns
from daywise.formats.programmes.layouts.labels import has_day, is_room, start_in
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.readers.listings.sights import columns_of_sights
from daywise.formats.tables import Columns, Table, column_key
from daywise.formats.tables.columns import MAX_COLUMNS, Header
from daywise.formats.tables.reading import sheet_chunks
from daywise.formats.tables.sheets import Column, Row, Sheet
from daywise.programme.messages import Message

log = logging.getLogger(__name__)


def programme_tables(sheets: Sequence[Sheet], name: str, columns: Columns, options: ReadOptions) -> Iterable[Table]:
    """Beside a plain list, a grid is taken for another view of it, and left out."""
    tops = [list(next(sheet.batches, ())) for sheet in sheets]
    sheets = [sheet._replace(batches=chain([top], sheet.batches)) for sheet, top in zip(sheets, tops, strict=True)]

    def say(guess: Message) -> None:
        log.warning(InFile(name, guess))

    for top in tops:
        header = columns.find_header(top)
        body = _sample(top, header)
        if of_sights := columns_of_sights(columns, header, body):
            return sheet_chunks(sheets, name, of_sights)
        if not columns.missing(header.positions) and _is_plain(header, body):
            is_timed = "start" in header.positions
            more = more_columns(header.cells, body, header.positions, say) if is_timed else {}
            return sheet_chunks(sheets, name, replace(columns, aliases=_with_headings(columns, header, more)))

    from daywise.formats.programmes.layouts.reading import block_tables

    return block_tables(sheets, name, columns, options)


def _sample(top: Sequence[Row], header: Header) -> list[Column]:
    rows = top[header.rows_above + 1 :][:SAMPLE_ROWS]
    return [[row[k].strip() if k < len(row) else "" for row in rows] for k in range(len(header.cells[:MAX_COLUMNS]))]


def _is_plain(header: Header, body: Sequence[Column]) -> bool:
    """Whether each row says all about one session, its day included."""
    positions = header.positions
    if "start" not in positions:
        return False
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
    return not timed or any(map(has_day, timed))


def _with_headings(columns: Columns, header: Header, more: Mapping[str, int]) -> dict[str, str]:
    return {**columns.aliases, **{field: column_key(header.cells[k]) for field, k in more.items()}}
