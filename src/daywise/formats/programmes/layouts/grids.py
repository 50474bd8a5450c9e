"""Reads a block that has times down the side, and rooms or days across."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from daywise.formats.programmes.guessing.fillers import is_break
from daywise.formats.programmes.guessing.words import title_words
from daywise.formats.programmes.layouts.blocks import Block
from daywise.formats.programmes.layouts.cells import Record, sessions_in
from daywise.formats.programmes.layouts.labels import start_in
from daywise.formats.programmes.layouts.lanes import Lane
from daywise.formats.values.spans import split_span
from daywise.programme import fold

_HALF_DAY = timedelta(hours=12)
_FINEST_STEP = timedelta(minutes=5)
_NOTHING = re.compile(r"[\W_]*|x|n/?a", re.IGNORECASE)
_DITTO = re.compile(r"[\"”〃↓⇩⬇|^]+|\W*(?:cont(?:'?d|inued|inues)?|ditto)\W*", re.IGNORECASE)


@dataclass
class Slot:
    """A row with a time, and the rows under it that have none."""

    rows: list[int]
    date: str
    start: str
    end: str
    duration: str
    room: str = ""


def grid_records(block: Block, lanes: Sequence[Lane], times: Mapping[str, int]) -> Iterator[tuple[str, Record]]:
    """Each session's place and fields, in the order of the rows."""
    slots = _slots(block, times)
    slots = _ruled(block, slots, lanes) or slots
    cells = [[_cell(block, slot, lane) for lane in lanes] for slot in slots]
    title_columns = {lane.columns["title"] for lane in lanes}
    # Where long sessions are merged cells, every cell is as long as it looks.
    to_scale = any((slot.rows[0], k) in block.canvas.from_above for slot in slots for k in title_columns)
    everywhere = "" if any(lane.room for lane in lanes) else block.room
    continued: set[tuple[int, int]] = set()
    for down, slot in enumerate(slots):
        rooms = _rooms(block, slot, lanes, [cell["title"] for cell in cells[down]])
        for across, lane in enumerate(lanes):
            cell = cells[down][across]
            room = rooms[across]
            if room is None or (down, across) in continued or _DITTO.fullmatch(cell["title"]):
                continue
            last = down
            while last + 1 < len(slots):
                is_merged = (slots[last + 1].rows[0], lane.columns["title"]) in block.canvas.from_above
                if not _goes_on(cell, cells[last + 1][across], slots[last], slots[last + 1], is_merged):
                    break
                last += 1
                continued.add((last, across))
            timing = _timing(slots, down, last, to_scale)
            place = block.canvas.place(slot.rows[0], lane.columns["title"])
            for session in sessions_in(cell["title"]):
                record = {"start": "", "end": ""} if "start" in session else dict(timing)
                record |= session | {name: text for name, text in cell.items() if text and name != "title"}
                record["room"] = cell.get("room") or _room_of(session, room) or slot.room or everywhere
                yield place, record | {"date": lane.day or slot.date}


def _slots(block: Block, times: Mapping[str, int]) -> list[Slot]:
    slots: list[Slot] = []
    day = block.day
    for row in block.rows:
        said = {name: block.canvas.own_text(row, k) for name, k in times.items()}
        day = said.get("date") or day
        has_no_time = not said.get("start") or (row, block.time) in block.canvas.from_above
        if slots and block.time is not None and has_no_time:
            slots[-1].rows.append(row)
        else:
            start, end = split_span(said.get("start", ""))
            slots.append(
                Slot([row], day, start, said.get("end") or end, said.get("duration", ""), said.get("room", ""))
            )
    return slots


def _ruled(block: Block, slots: Sequence[Slot], lanes: Sequence[Lane]) -> list[Slot]:
    """A slot for every row, if the rows are even steps of time of which only some are labelled; otherwise none."""
    starts = [start for slot in slots if not slot.end and (start := start_in(slot.start)) is not None]
    heights = {later.rows[0] - slot.rows[0] for slot, later in pairwise(slots)}
    steps = {(later - start) % _HALF_DAY for start, later in pairwise(starts)}
    if len(starts) < len(slots) or len(heights) != 1 or len(steps) != 1:
        return []
    height = heights.pop()
    step = steps.pop() / height
    lower_cells = [(row, lane.columns["title"]) for slot in slots for row in slot.rows[1:] for lane in lanes]
    if not step or step % _FINEST_STEP or not any(_opens_session(block, *cell) for cell in lower_cells):
        return []
    return [
        replace(slot, rows=[slot.rows[0] + k], start=_later(slot.start, start + k * step) if k else slot.start)
        for slot, start in zip(slots, starts, strict=True)
        for k in range(min(height, len(block.canvas.rows) - slot.rows[0]))
    ]


def _opens_session(block: Block, row: int, column: int) -> bool:
    """Whether the cell cannot be the speaker of the one above it, which is empty or a long session."""
    canvas = block.canvas
    is_new = bool(canvas.rows[row][column]) and (row, column) not in canvas.from_above
    return is_new and (not canvas.rows[row - 1][column] or (row - 1, column) in canvas.from_above)


def _later(label: str, time: timedelta) -> str:
    """The time, written on the same clock as the label before it."""
    moment = datetime.min + time
    if label.lower().rstrip(".").endswith("m"):
        return f"{moment:%I:%M}{'am' if moment.hour < 12 else 'pm'}"
    return f"{moment:%H:%M}" if label.startswith("0") else f"{moment.hour}:{moment:%M}"


def _cell(block: Block, slot: Slot, lane: Lane) -> Record:
    """What the lane's columns say in the slot's rows."""
    cell = {}
    for name, k in lane.columns.items():
        rows = slot.rows if name == "title" else [row for row in slot.rows if (row, k) not in block.canvas.from_left]
        texts = dict.fromkeys(block.canvas.rows[row][k] for row in rows)
        cell[name] = "\n".join(text for text in texts if _DITTO.fullmatch(text) or not _NOTHING.fullmatch(text))
    return cell


def _rooms(block: Block, slot: Slot, lanes: Sequence[Lane], titles: Sequence[str]) -> list[str | None]:
    """The room of each cell in a slot; None if the cell is empty, or only repeats one on its left.

    What fills a day's whole row, and a break that is alone in it, is in no room that the grid names.
    """
    rooms: list[str | None] = [None] * len(lanes)
    for _, group in groupby(range(len(lanes)), lambda across: lanes[across].day):
        day = list(group)
        filled = [across for across in day if titles[across]]
        is_alone = len(day) > 1 and len({titles[across] for across in filled}) == 1
        if is_alone and (filled == day or is_break(title_words(fold(titles[filled[0]])))):
            rooms[filled[0]] = ""
            continue
        for across in filled:
            is_merged = (slot.rows[0], lanes[across].columns["title"]) in block.canvas.from_left
            if not (is_merged and across != day[0] and titles[across - 1] == titles[across]):
                rooms[across] = lanes[across].room
    return rooms


def _room_of(session: Record, room: str) -> str:
    """A room that the cell names stands in for a missing one, or for a track."""
    return session["room"] if session["room"] and (not room or "track" in room.lower()) else room


def _goes_on(cell: Record, below: Record, slot: Slot, next_slot: Slot, is_merged: bool) -> bool:
    """After a pause, the same text is a second showing, unless it is one merged cell."""
    if slot.date != next_slot.date or slot.start == next_slot.start or slot.room != next_slot.room:
        return False
    if _DITTO.fullmatch(below["title"]):
        return True
    return below == cell and (is_merged or not slot.end or start_in(slot.end) == start_in(next_slot.start))


def _timing(slots: Sequence[Slot], first: int, last: int, to_scale: bool) -> Record:
    """With no end, where the grid shows none."""
    end = slots[last].end
    duration = slots[first].duration if first == last else ""
    following = slots[last + 1] if last + 1 < len(slots) else None
    if not (end or duration) and (to_scale or last > first) and following and following.date == slots[last].date:
        end = following.start if start_in(following.start) is not None else ""
    return {"start": slots[first].start, "end": end, "duration": duration}
