"""Tells which times without "am" or "pm" are in the afternoon, from the order of a day's rows."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

MORNING = range(7, 12)  # hours that are the morning's, unless they follow an afternoon
DAWN = range(5, 7)  # the afternoon's, unless they lead into a morning
MAX_HOURS_TO_EVENING = 5  # from the last start of the afternoon to the first of the evening


class Start(NamedTuple):
    """A row's hour as written, if it could be in either half of the day; `padded` as in 06:00."""

    row: int
    day: Hashable
    room: str
    hour: int
    padded: bool


def in_second_half(starts: Sequence[Start], mixed: bool) -> set[int]:
    """The rows whose start is twelve hours later than written. A `mixed` table also has times such as 14:00."""
    days = defaultdict(list)
    for start in starts:
        days[start.day].append(start)
    rows = set()
    for day in days.values():
        by_room = [list(run) for _, run in groupby(day, lambda start: start.room)]
        is_by_room = len(by_room) == len({start.room for start in day}) and len(by_room) < len(day) / 2
        for run in by_room if is_by_room else [day]:
            rows |= _later_in(run)
    after_noon = any(one.hour > two.hour and two.row in rows for one, two in pairwise(starts))
    if mixed or (all(start.padded for start in starts if start.row in rows) and not after_noon):
        return rows & {start.row for start in starts if not start.padded and start.hour not in MORNING}
    return rows


def _later_in(run: Sequence[Start]) -> set[int]:
    wraps = any(start.hour not in DAWN and start.hour not in MORNING for start in run)
    first = 0
    while first < len(run) and (
        run[first].hour in MORNING or (run[first].hour in DAWN and _is_dawn(run, first, wraps))
    ):
        first += 1
    rest = run[first:]
    afternoon = [start for start in rest if start.hour not in MORNING]
    evening = rest[len(afternoon) :]
    in_order = afternoon == rest[: len(afternoon)]
    if not (evening and in_order and evening[0].hour - afternoon[-1].hour % 12 <= MAX_HOURS_TO_EVENING):
        evening = []
    return {start.row for start in [*afternoon, *evening] if start.hour != 12}


def _is_dawn(run: Sequence[Start], position: int, wraps: bool) -> bool:
    follows_morning = position > 0 and run[position - 1].hour in MORNING
    return not follows_morning and (run[position].padded or (wraps and run[-1].hour != run[position].hour))
