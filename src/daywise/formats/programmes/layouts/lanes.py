"""Reads a grid's header: which columns belong to which room and day, and whether the block is a grid at all."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Literal

from daywise.formats.programmes.layouts.blocks import Block
from daywise.formats.programmes.layouts.cells import has_own_time
from daywise.formats.programmes.layouts.contents import (
    MAX_TITLE_LENGTH,
    MOST,
    is_day,
    is_text,
    is_time,
    mostly,
    room_column,
)
from daywise.formats.programmes.layouts.labels import day_in, is_room, people_in, room_in
from daywise.formats.programmes.readers.listings.columns import field_of, is_remarks
from daywise.formats.tables import column_key
from daywise.formats.tables.sheets import Row
from daywise.formats.values.text import line

MAX_SIDE_COLUMNS = 3  # of unknown meaning left of the times; more are rooms
_TIME_FIELDS = ("start", "end", "date", "duration")
_MAY_NAME_ROOMS = {"film", "show", "performance", "lecture"}  # as well as a list's titles
_MAX_LABEL_LENGTH = 200
_ROOM_AND_FIELD = re.compile(r"(.*[^\W_]\)?)[-_ :./(]+(\w+?)\)?")
Verdict = Literal["grid", "likely grid", "list"]


@dataclass
class Lane:
    """The columns of one room on one day, by the field that each holds. Either name may be empty."""

    room: str
    day: str
    columns: dict[str, int] = field(default_factory=dict)


def time_columns(block: Block) -> dict[str, int]:
    """Those that say when a whole row is; or where, if its cells have their own times."""
    if block.time is None:
        side = block.column(0)
        if any(map(has_own_time, side)):
            return {}
        return {"date" if mostly(is_day, side) else "room": 0}
    found = {"start": block.time}
    for k, heading in enumerate(block.headings):
        name = field_of(heading)
        if k != block.time and name in _TIME_FIELDS[1:]:
            found.setdefault(name, k)
        elif k < block.time and mostly(is_day, block.column(k)):
            found.setdefault("date", k)
        elif block.time < k <= block.time + 2 and mostly(is_time, block.column(k)):
            found.setdefault("end", k)
    return found


def lanes_of(block: Block, times: Mapping[str, int]) -> list[Lane]:
    others = [k for k in range(block.canvas.width) if k not in times.values()]
    headings = block.headings
    # Left of the times there is usually a slot's number, or a list's titles.
    on_left = [headings[k] for k in others if k < (block.time or 0)]
    are_rooms = is_room(" ".join(on_left)) or sum(not field_of(label) for label in on_left if label) > MAX_SIDE_COLUMNS
    first = 0 if block.time is None or are_rooms else block.time + 1
    columns = [k for k in others if k >= first]
    header = [[line(block.canvas.rows[row][k][:_MAX_LABEL_LENGTH]) for k in columns] for row in block.header]
    days, rooms, fields = _labels(header, len(columns))
    lanes: list[Lane] = []
    for k, day, room, name in zip(columns, days, rooms, fields, strict=True):
        cells = block.column(k)
        last = lanes[-1] if lanes and (lanes[-1].room, lanes[-1].day) == (room, day) else None
        if name == "remarks" or not (name or mostly(is_text, cells) or not any(cells)):
            continue
        name = name or (_field_by_contents(cells) if last else "title")
        if last is None or name in last.columns:
            lanes.append(Lane(room, day))
        lanes[-1].columns[name] = k
    return [lane for lane in lanes if "title" in lane.columns]


def _labels(header: Sequence[Row], width: int) -> tuple[Row, Row, Row]:
    """Each column's day, room and field. A heading also covers the empty ones on its right."""
    blank = [""] * width
    day_rows = [row for row in header if mostly(day_in, row)]
    field_rows = [row for row in header if _names_fields(row)]
    others = [row for row in header if row not in day_rows and row not in field_rows]
    days = max(([day_in(label) for label in row] for row in day_rows), key=lambda row: len("".join(row)), default=blank)
    rooms = max(others, key=_likeness_to_rooms, default=blank)
    if not others and day_rows:
        rooms = [room_in(label) for label in day_rows[-1]]
    if field_rows:
        return _filled(days), _filled(rooms), [field_of(label) or "remarks" for label in field_rows[-1]]
    rooms, fields = _split_labels(rooms)
    return _filled(days), _filled(rooms), fields


def _names_fields(row: Row) -> bool:
    fields = [field_of(label) for label in row if label]
    return fields.count("title") > 1 and len(set(row) - {""}) < len(fields) and mostly(field_of, row)


def _likeness_to_rooms(row: Row) -> tuple[bool, int]:
    count = len(set(row) - {""})
    return count > 1 and mostly(is_room, row), count


def _split_labels(labels: Row) -> tuple[Row, Row]:
    """Makes a room and a field of "Barn_Title". A bare "Speaker" is a field of the room on its left."""
    parts = [_ROOM_AND_FIELD.fullmatch(label) for label in labels]
    stems = Counter(part[1] if part and field_of(part[2]) else label for part, label in zip(parts, labels, strict=True))
    # "Strand" and "Session" head a list's columns, but are rooms beside others that have the same fields.
    has_rooms = any(count > 1 and stem and not field_of(stem) for stem, count in stems.items())
    may_be_rooms = ("", "block", "room") if has_rooms else ("",)
    rooms = []
    fields = []
    for label, part in zip(labels, parts, strict=True):
        room, name = label, ""
        if part and field_of(part[2]) not in ("", "room") and stems[part[1]] > 1 and field_of(part[1]) in may_be_rooms:
            room, name = part[1].replace("_", " "), field_of(part[2])
        elif is_remarks(label):
            room, name = "", "remarks"
        elif field_of(label) not in ("", "title", "room", "block"):
            room, name = "", field_of(label)
        rooms.append(room)
        fields.append(name)
    return rooms, fields


def _filled(labels: Row) -> Row:
    filled: list[str] = []
    for label in labels:
        filled.append(label or (filled[-1] if filled else ""))
    return filled


def _field_by_contents(cells: Sequence[str]) -> str:
    """What a room's further column holds, if it has no heading. More titles are sessions beside the first."""
    if mostly(people_in, cells):
        return "people"
    return "description" if median([len(cell) for cell in cells if cell] or [0]) > MAX_TITLE_LENGTH else "title"


def judge(block: Block, lanes: Sequence[Lane], times: Mapping[str, int], named: Mapping[str, int]) -> Verdict:
    """Whether the block is a grid. `named` are the columns that its headings would give a list."""
    rooms = {lane.room for lane in lanes} - {""}
    if block.time is None or len({lane.day for lane in lanes}) > 1:
        return "grid"
    headings = block.headings
    if len(rooms) == 1 and len(lanes) > 1 and len(named.keys() - set(_TIME_FIELDS)) <= 1:
        # One heading, such as "Sessions", over parallel ones. A single unheaded column is more likely a remark.
        if all(headings[lane.columns["title"]] for lane in lanes):
            return "grid"
        return "likely grid" if len(lanes) > 2 else "list"
    if len(rooms) < 2:
        return "grid" if len(lanes) == 1 and any(is_room(room) and not field_of(room) for room in rooms) else "list"
    if sum(len(lane.columns) > 1 and headings[lane.columns["title"]] != lane.room for lane in lanes) > 1:
        return "grid"
    fields = named.keys() - set(_TIME_FIELDS)
    sound_like_rooms = sum(is_room(room) and not field_of(room) for room in rooms)
    if sound_like_rooms > 1 and sound_like_rooms >= len(rooms) / 2 and not {"title", "room"} <= fields:
        return "grid"
    unnamed = [lane.columns["title"] for lane in lanes if lane.columns["title"] not in named.values()]
    has_titles = "title" in named and column_key(headings[named["title"]]) not in _MAY_NAME_ROOMS
    if has_titles or fields & {"people", "description"} or len(fields) > 1:
        return "list"
    if len(unnamed) < 2 or _has_parallel_rows(block, times):
        return "list"
    columns = [block.column(k) for k in range(block.canvas.width)]
    if room_column(columns, [lane.columns["title"] for lane in lanes], times) is not None:
        return "list"
    return "grid" if sound_like_rooms else "likely grid"


def _has_parallel_rows(block: Block, times: Mapping[str, int]) -> bool:
    canvas = block.canvas
    rows = [
        row for row in block.rows if (row, times["start"]) not in canvas.from_above and block.start(row) is not None
    ]
    days = _filled([canvas.rows[row][times["date"]] if "date" in times else "" for row in rows])
    return len({(day, canvas.rows[row][times["start"]]) for day, row in zip(days, rows, strict=True)}) < MOST * len(
        rows
    )
