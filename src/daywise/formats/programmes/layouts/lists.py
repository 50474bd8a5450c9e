"""Reads a block that has a row for each session, and leaves out what the row above has said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from daywise.formats.messages.faults import SheetTooLarge
from daywise.formats.programmes.layouts.blocks import Block
from daywise.formats.programmes.layouts.canvas import MAX_CELLS, Canvas
from daywise.formats.programmes.layouts.cells import Record, sessions_in
from daywise.formats.programmes.layouts.contents import SAMPLE_ROWS, is_day, is_time, mostly
from daywise.formats.programmes.layouts.labels import day_in
from daywise.formats.programmes.readers.listings.ranges import times_listed
from daywise.formats.tables.sheets import HEADER_ROWS
from daywise.programme import DaywiseError

_TIMES = ("start", "end", "date", "duration")
_STAND_INS = ("people", "description", "categories", "block")  # for a title, the likeliest first


def stand_in_for_title(positions: Mapping[str, int]) -> int | None:
    return next((positions[field] for field in _STAND_INS if field in positions), None)


def blocks_by_day(canvas: Canvas) -> list[Block]:
    """A list for each day, if the days are across and their cells hold only times, as a cinema has it."""
    for header, headings in enumerate(canvas.rows[:HEADER_ROWS]):
        days = [k for k, heading in enumerate(headings) if heading and is_day(heading)]
        below = range(header + 1, len(canvas.rows))
        if len(days) > 1 and mostly(_lists_times, [canvas.rows[row][k] for row in below[:SAMPLE_ROWS] for k in days]):
            break
    else:
        return []
    if len(days) * len(canvas.rows) * canvas.width > MAX_CELLS:
        raise DaywiseError(SheetTooLarge(MAX_CELLS))
    blocks = []
    for day in days:
        others = set(days) - {day}
        alone = replace(
            canvas, rows=[["" if k in others else cell for k, cell in enumerate(row)] for row in canvas.rows]
        )
        rows = [row for row in below if canvas.rows[row][day].strip("-–—")]
        blocks.append(Block(alone, day, [header], day=day_in(headings[day]), rows=rows))
    return blocks


def _lists_times(cell: str) -> bool:
    return is_time(times_listed(cell)[0])


def list_records(block: Block, positions: Mapping[str, int]) -> Iterator[tuple[str, Record]]:
    """Each row's place and cells."""
    room = block.room
    day = block.day
    slot: Record = {}
    rooms_in_slot: set[str] = set()
    for row in block.rows:
        record = {field: block.canvas.own_text(row, position) for field, position in positions.items()}
        day = record.get("date") or day
        if record["start"]:
            slot = {field: record[field] for field in ("start", "end", "duration") if field in record}
            rooms_in_slot = set()
        elif record.get("room") and record["room"] not in rooms_in_slot:
            record |= slot  # the time is written once for the sessions that share it
        rooms_in_slot.add(record.get("room", ""))
        record = _with_title(record, block.canvas.texts(row))
        if record["title"] or any(text for field, text in record.items() if field not in _TIMES):
            yield block.canvas.place(row), record | {"date": day, "room": record.get("room") or room}


def _with_title(record: Record, texts: Sequence[str]) -> Record:
    """A break is often written in whichever column comes first, and speakers under a title in its cell."""
    title = record["title"]
    if "\n" in title and "people" not in record:
        [session, *others] = sessions_in(title)
        if not others and "start" not in session:
            return record | {
                field: text for field, text in session.items() if field == "title" or not record.get(field)
            }
    if title:
        return record
    said = [text for text in texts if text not in [record.get(field) for field in _TIMES]]
    if len(said) == 1:
        return {field: text for field, text in record.items() if field in _TIMES} | {"title": said[0]}
    return record | {"title": next(filter(None, map(record.get, _STAND_INS)), "")}
