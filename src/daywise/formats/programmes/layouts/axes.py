"""Finds where a sheet has its times, and brings them into a column on the left of their sessions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from daywise.formats.programmes.layouts.canvas import Canvas
from daywise.formats.programmes.layouts.cells import own_time
from daywise.formats.programmes.layouts.labels import day_in, start_in
from daywise.formats.programmes.readers.listings.columns import field_of
from daywise.formats.tables.sheets import HEADER_ROWS

MAX_STRIPS = 50
MIN_TIMES_ACROSS = 3  # fewer may be one row's start and end
MIN_TIME_SHARE = 0.4  # of the times in the fullest column, for another to be a column of times too
_FOUR_DIGITS = re.compile(r"[0-2]\d[0-5][05]")


def upright(canvas: Canvas) -> Canvas:
    """The canvas with its times down the side, if they ran across the top or stood in rows of their own."""
    if _has_times_across(canvas):
        return canvas.transposed()
    rows = canvas.rows
    timed = [k for k, row in enumerate(rows[:-1]) if row and start_in(row[0]) is not None]
    alone = {k for k in timed if all(map(day_in, canvas.texts(k)[1:])) and _holds_sessions(canvas, k + 1)}
    if 2 * len(alone) <= len(timed):
        return canvas
    times = [rows[k - 1][0] if k - 1 in alone else "" for k in range(len(rows))]
    return canvas.with_first_column(times, [[""] * canvas.width if k in alone else row for k, row in enumerate(rows)])


def _holds_sessions(canvas: Canvas, row: int) -> bool:
    first = canvas.rows[row][0]
    return bool(first) and start_in(first) is None


def _count_times(cells: Sequence[str]) -> int:
    """A bare number may be a room's or a year, so it counts only under a heading of times."""
    is_headed = any(field_of(cell) in ("start", "end") for cell in cells[:HEADER_ROWS] if cell)
    return sum(start_in(cell) is not None for cell in cells if cell and (is_headed or not cell.isdecimal()))


def _has_times_across(canvas: Canvas) -> bool:
    across = max((_count_times(canvas.texts(row)) for row in range(len(canvas.rows))[:HEADER_ROWS]), default=0)
    if across < MIN_TIMES_ACROSS:
        return False
    down = max(map(_count_times, zip(*canvas.rows, strict=True)))
    return across > 2 * down


def columns_of_times(canvas: Canvas) -> list[int]:
    """From left to right, but one that is headed as the start comes first."""
    columns = [[canvas.own_text(row, k) for row in range(len(canvas.rows))] for k in range(canvas.width)]
    counts = list(map(_count_times, columns))
    if not any(counts):
        counts = [len(set(filter(_FOUR_DIGITS.fullmatch, column))) // 2 for column in columns]
    least = max(1, MIN_TIME_SHARE * max(counts, default=0))
    found = [k for k, count in enumerate(counts) if count >= least]
    return sorted(found, key=lambda k: field_of(_heading_of_times(canvas, k)) != "start")


def _heading_of_times(canvas: Canvas, column: int) -> str:
    cells = [row[column] for row in canvas.rows]
    return next((above for above, cell in pairwise(["", *cells]) if start_in(cell) is not None), "")


def side_by_side(canvas: Canvas, times: Sequence[int]) -> list[range]:
    """The columns of blocks that stand side by side, each with times of its own; none if there is one block."""
    starts = sorted(k for k in times if k - 1 not in times)
    if not 2 <= len(starts) <= MAX_STRIPS:
        return []
    fields = {field_of(_heading_of_times(canvas, k)) for k in starts}
    strips = [range(left, right) for left, right in pairwise([*starts, canvas.width])]
    all_have_text = all(
        any(len(row[k]) > 1 for row in canvas.rows for k in strip if k not in times) for strip in strips
    )
    return strips if all_have_text and fields in ({"start"}, {""}) else []


def with_times_apart(canvas: Canvas, time: int | None) -> Canvas:
    """Makes a row like any other of one that says only "12:30 Lunch", from the column of times to the right edge."""
    rows = list(canvas.rows)
    for row, cells in enumerate(rows):
        if time is not None and cells[time] and len(canvas.texts(row)) == 1:
            start, text = own_time(cells[time])
            if start and text and start_in(cells[time]) is None:
                rows[row] = [*[""] * time, start, *[text] * (canvas.width - time - 1)]
    return replace(canvas, rows=rows)
