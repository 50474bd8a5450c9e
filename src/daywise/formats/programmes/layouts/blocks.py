"""Cuts a sheet into blocks: runs of rows with times, each with the headings and the captions above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from daywise.formats.programmes.layouts.axes import columns_of_times, side_by_side, upright, with_times_apart
from daywise.formats.programmes.layouts.canvas import Canvas
from daywise.formats.programmes.layouts.cells import MAX_ROOM_WORDS, has_own_time
from daywise.formats.programmes.layouts.labels import day_in, is_room, order_of, room_in
from daywise.formats.programmes.readers.listings.columns import field_of
from daywise.formats.tables import column_key
from daywise.formats.tables.sheets import Row

MAX_HEADER_HEIGHT = 3  # days, rooms, and the columns of each room
MAX_CAPTIONS = 10  # that a block takes over
_UNCHOSEN_TITLE = re.compile(r"(?i:sheet|table|tabelle|feuil|feuille|hoja|foglio|blad|planilha|arkusz|list|лист) ?\d+")


@dataclass
class Block:
    """Rows of a canvas, by their positions.

    Attributes:
        time: The column of starts; None where each cell has its own time.
        header: The rows of headings.
        captions: The lone texts above it, the nearest last.
        day: The last that any caption named.
    """

    canvas: Canvas
    time: int | None
    header: Sequence[int] = ()
    captions: Sequence[str] = ()
    day: str = ""
    rows: list[int] = field(default_factory=list)

    @property
    def headings(self) -> Row:
        """For each column, the lowest heading."""
        labels = [[self.canvas.rows[row][k] for row in reversed(self.header)] for k in range(self.canvas.width)]
        return [next(filter(None, column), "") for column in labels]

    @property
    def room(self) -> str:
        """The one that all of it is in, if a caption or the sheet's title says so."""
        return next(filter(None, map(room_in, reversed(self.captions))), "")

    @property
    def label(self) -> str:
        """The nearest caption that is no day, unless it is a sentence or a title that nobody chose."""
        caption = next((caption for caption in reversed(self.captions) if not day_in(caption)), "")
        return "" if caption.endswith(".") or _UNCHOSEN_TITLE.fullmatch(caption) else caption

    def column(self, position: int) -> list[str]:
        return [self.canvas.own_text(row, position) for row in self.rows]

    def start(self, row: int) -> timedelta | None:
        """The row's time, good for ordering only."""
        return None if self.time is None else order_of(self.canvas.rows[row][self.time])


def blocks(canvas: Canvas, captions: Sequence[str]) -> Iterator[Block]:
    """`captions` are those of the whole sheet, such as its title."""
    canvas = upright(canvas)
    day = _last_day(captions, "")
    times = columns_of_times(canvas)
    strips = side_by_side(canvas, times)
    if not strips:
        time = times[0] if times else None
        yield from _stacked(Block(with_times_apart(canvas, time), time, captions=captions, day=day))
        return
    above = [canvas.texts(row) for row in range(len(canvas.rows))[:MAX_HEADER_HEIGHT]]
    day = _last_day([texts[0] for texts in above if len(texts) == 1], day)
    for columns in strips:
        yield from _stacked(Block(canvas.strip(columns), 0, captions=captions, day=day))


def _stacked(block: Block) -> Iterator[Block]:
    """The blocks of one canvas, from the top. Each takes over what the one above it had and it does not replace."""
    canvas = block.canvas
    untimed: list[int] = []
    for row in range(len(canvas.rows)):
        if not _is_timed(block, row):
            untimed.append(row)
            continue
        own = _own_rows(block, untimed)
        between = untimed[len(own) :]
        block.rows += own
        if between and (not block.rows or _starts_anew(block, between, row)):
            if block.rows:
                yield block
            block = _below(block, between)
        else:
            block.rows += (k for k in between if canvas.texts(k))
        block.rows.append(row)
        untimed = []
    if block.rows:
        block.rows += _own_rows(block, untimed)
        yield block


def _is_timed(block: Block, row: int) -> bool:
    if block.time is None:
        return any(map(has_own_time, block.canvas.rows[row]))
    return block.start(row) is not None


def _own_rows(block: Block, untimed: Sequence[int]) -> Sequence[int]:
    """The rows right under a block's last time that are still its own, such as a row of speakers."""
    if not block.rows:
        return []
    for count, row in enumerate(untimed):
        if not block.canvas.texts(row) or _is_header(block, row) or _is_caption(block, row):
            return untimed[:count]
    return untimed


def _is_caption(block: Block, row: int) -> bool:
    """Whether the row holds only days, or one text that starts no further right than the times."""
    texts = block.canvas.texts(row)
    if texts and all(len(day_in(text)) >= len(text) / 2 for text in texts):
        return True
    left = range((block.time or 0) + 1)
    return len(texts) == 1 and any(block.canvas.rows[row][k] and (row, k) not in block.canvas.from_above for k in left)


def _is_header(block: Block, row: int) -> bool:
    cells = block.canvas.rows[row]
    corner = cells[block.time or 0]
    if field_of(corner) in ("start", "date") or (day_in(corner) and len(block.canvas.texts(row)) > 1):
        return True
    labels = block.canvas.texts(row)
    if (
        not corner
        and len(labels) > 1
        and all(is_room(label) and len(label.split()) <= MAX_ROOM_WORDS for label in labels)
    ):
        return not block.header  # under a grid's own header, such a row tells where the sessions above it are
    keys = list(map(column_key, cells[1:]))
    return any(keys) and any(keys == list(map(column_key, block.canvas.rows[k][1:])) for k in block.header)


def _starts_anew(block: Block, between: Sequence[int], next_row: int) -> bool:
    if any(_is_caption(block, row) or _is_header(block, row) for row in between):
        return True
    earlier = next((start for row in reversed(block.rows) if (start := block.start(row)) is not None), None)
    later = block.start(next_row)
    return earlier is not None and later is not None and later < earlier


def _below(block: Block, between: Sequence[int]) -> Block:
    """The block that these untimed rows begin."""
    canvas = block.canvas
    filled = [row for row in between if canvas.texts(row)]
    wide = [row for row in filled if len(canvas.texts(row)) > 1]
    header = _header(block, wide, filled)
    # A day may also stand in the corner of the header, above the times.
    corners = [] if block.time is None else [canvas.rows[row][block.time] for row in header]
    captions = [*(canvas.texts(row)[0] for row in filled if len(canvas.texts(row)) == 1), *corners]
    others = [text for row in header for text in canvas.texts(row) if not field_of(text)]
    if len(others) == 1 and day_in(others[0]):  # or above the only column of sessions
        captions += others
    captions = [text for text in captions if text and not field_of(text)]
    kept = block.captions[-MAX_CAPTIONS:] if not block.rows or all(map(day_in, captions)) else []
    return replace(
        block, header=header or block.header, captions=[*kept, *captions], day=_last_day(captions, block.day), rows=[]
    )


def _header(block: Block, wide: Sequence[int], filled: Sequence[int]) -> list[int]:
    """Of the rows with several texts: the last that says "Time", else the last, with those that touch it."""
    anchor = next((row for row in reversed(wide) if _is_header(block, row)), None)
    if anchor is None:
        if not wide or (len(wide) > 1 and wide[-1] != filled[-1] and wide[0] != filled[0]):
            return []  # rows between captions are sessions without times
        anchor = wide[-1]
    header = [anchor]
    for step in (1, -1):
        row = anchor + step
        while row in wide and len(header) < MAX_HEADER_HEIGHT:
            header.append(row)
            row += step
    return sorted(header)


def _last_day(captions: Sequence[str], otherwise: str) -> str:
    """A date says more than a weekday or a day's number, so among these it wins."""
    days = [day for caption in reversed(captions) if (day := day_in(caption))]
    return max(days, key=_has_year, default=otherwise)


def _has_year(day: str) -> bool:
    return sum(map(str.isdecimal, day)) > 4
