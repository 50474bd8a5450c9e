"""Reads a block that has a row for each session, and leaves out what the row above has said."""

from collections.abc import Iterator, Mapping, Sequence

from daywise.formats.programmes.layouts.blocks import Block
from daywise.formats.programmes.layouts.cells import Record, sessions_in

_TIMES = ("start", "end", "date", "duration")
_STAND_INS = ("people", "description", "categories", "block")  # for a title, the likeliest first


def stand_in_for_title(positions: Mapping[str, int]) -> int | None:
    return next((positions[field] for field in _STAND_INS if field in positions), None)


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
