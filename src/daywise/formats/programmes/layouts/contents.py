"""Finds the columns of a list whose headings are not usual ones: by a word in the heading, or by what they hold."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from statistics import median

from daywise.formats.messages.questions import ColumnGuessed
from daywise.formats.programmes.layouts.canvas import letters
from daywise.formats.programmes.layouts.labels import day_in, has_day, is_room, people_in, start_in
from daywise.formats.programmes.readers.listings.columns import field_of, heading_words
from daywise.formats.tables.sheets import Column, Row
from daywise.programme.messages import Message

SAMPLE_ROWS = 300
MOST = 0.7  # of a column's filled cells
MAX_CLASH_SHARE = 0.1  # of rows that share their room and start with another
MAX_TITLE_LENGTH = 120  # at the median; longer texts are descriptions
MAX_ROOM_LENGTH = 50
_NUMBER_WORDS = {"id", "no", "nr", "number", "code"}
_NOT_TEXT = re.compile(
    r"https?://|www\.|[\d\W]*$|(?i:true|false|yes|no)$|.+\.(?:jpe?g|png|svg|pdf|html?|md)$|[\da-f-]{20,}$"
)


def mostly(test: Callable[[str], object], cells: Column) -> bool:
    """Whether most cells pass that hold more than a dash."""
    filled = [cell for cell in cells[:SAMPLE_ROWS] if cell.strip("-–—")]
    return bool(filled) and sum(bool(test(cell)) for cell in filled) >= MOST * len(filled)


def is_time(cell: str) -> bool:
    return start_in(cell) is not None and (not cell.isdecimal() or len(cell) > len("1030"))


def is_day(cell: str) -> bool:
    return len(day_in(cell)) >= len(cell) / 4 and start_in(cell) is None


def is_text(cell: str) -> bool:
    return not _NOT_TEXT.match(cell) and not is_time(cell)


_HOLDS: dict[str, Callable[[str], bool]] = {
    "end": is_time,
    "start": is_time,
    "date": is_day,
    "room": lambda cell: is_text(cell) and len(cell) <= MAX_ROOM_LENGTH,
    "people": is_text,
    "description": is_text,
    "title": is_text,
}


def more_columns(
    headings: Row, columns: Sequence[Column], known: Mapping[str, int], say: Callable[[Message], None]
) -> dict[str, int]:
    """The columns of a list that have no usual heading. The guesses that matter are said."""
    worded = by_words(headings, columns, known)
    guessed = _by_contents(columns, {**known, **worded})
    for field, k in guessed.items():
        if field in ("title", "room"):
            heading = headings[k].strip()
            say(ColumnGuessed(heading or letters(k), field, f"{field}={heading}" if heading else ""))
    return worded | guessed


def by_words(headings: Row, columns: Sequence[Column], known: Mapping[str, int]) -> dict[str, int]:
    """More columns, whose headings have a usual one as a word, as "Heure de début" has, and whose cells agree."""
    found: dict[str, int] = {}
    fields = {k: set(map(field_of, heading_words(headings[k]))) for k in _free(columns, known)}
    fields = {k: set() if "categories" in named else named for k, named in fields.items()}  # "Type of speaker"
    for field, holds in _HOLDS.items():
        free = _free(columns, {**known, **found}) if field not in known else []
        if fitting := [k for k in free if field in fields[k] and mostly(holds, columns[k])]:
            # A job has a title too, but there are fewer of them.
            found[field] = max(fitting, key=lambda k: len(set(columns[k]))) if field == "title" else fitting[0]
    for k in _free(columns, {**known, **found}):
        words = heading_words(headings[k])
        if "room" not in known and fields[k] >= {"room"} and words[-1] in _NUMBER_WORDS:
            found.setdefault("room", k)
        elif "people" not in known and "title" in known and words == ["name"] and mostly(people_in, columns[k]):
            found.setdefault("people", k)
    return found


def _by_contents(columns: Sequence[Column], known: Mapping[str, int]) -> dict[str, int]:
    """More columns, by their cells alone. Beyond the room, only a list whose titles or starts are unnamed has any."""
    found = dict(known)

    def take(field: str, choose: Callable[[list[int]], int | None]) -> None:
        if field not in found and (position := choose(_free(columns, found))) is not None:
            found[field] = position

    def first(test: Callable[[str], object]) -> Callable[[list[int]], int | None]:
        return lambda free: next((k for k in free if mostly(test, columns[k])), None)

    take("start", first(is_time))
    if "start" not in found:
        return {}
    if "duration" not in found and "end" not in found and found["start"] + 1 in _free(columns, found):
        take("end", lambda free: _end(columns, found["start"]))
    if _free(columns, found) and not mostly(day_in, columns[found["start"]]):
        take("date", first(is_day))
    take("room", lambda free: room_column(columns, free, found))
    take("title", lambda free: _title(columns, free))
    if "title" not in known:
        take("people", first(people_in))
        take("description", first(is_text))
    return {field: position for field, position in found.items() if field not in known}


def _free(columns: Sequence[Column], taken: Mapping[str, int]) -> list[int]:
    return [k for k, column in enumerate(columns) if k not in taken.values() and any(column)]


def _end(columns: Sequence[Column], start: int) -> int | None:
    """The next column, if its times are later; durations are not."""
    pairs = [(start_in(a), start_in(b)) for a, b in zip(columns[start], columns[start + 1], strict=True)]
    later = [since < until for since, until in pairs if since is not None and until is not None]
    return start + 1 if sum(later) >= sum(map(bool, columns[start + 1])) / 2 else None


def room_column(columns: Sequence[Column], free: Sequence[int], known: Mapping[str, int]) -> int | None:
    """The column whose few values sound like rooms, or tell apart the rows that start together."""
    starts = list(zip(*(columns[known[field]] for field in ("date", "start") if field in known), strict=True))
    beside = len(starts) - len(set(starts))
    is_parallel = beside >= (1 - MOST) * len(starts) or _often_overlap(columns, known)
    is_staggered = beside >= max(2, MAX_CLASH_SHARE * len(starts))  # as a festival's stages are
    allowed_clashes = MAX_CLASH_SHARE * (len(starts) if is_parallel else beside)
    candidates = [k for k in free if mostly(_HOLDS["room"], columns[k])]
    tracks = [known[field] for field in ("block", "categories") if field in known]
    for k in [*candidates, *tracks]:
        if mostly(is_room, columns[k]) and ("title" in known or len(free) > 1):
            return k
    for k in candidates if is_parallel or is_staggered else ():
        used = [(start, room) for start, room in zip(starts, columns[k], strict=True) if room]
        repeats = len({room for _, room in used}) <= len(used) / 2
        if repeats and len(used) >= MOST * len(starts) and len(used) - len(set(used)) <= allowed_clashes:
            return k
    return None


def _often_overlap(columns: Sequence[Column], known: Mapping[str, int]) -> bool:
    if "end" not in known:
        return False
    days = columns[known["date"]] if "date" in known else [""] * len(columns[0])
    rows = zip(days, map(start_in, columns[known["start"]]), map(start_in, columns[known["end"]]), strict=True)
    spans = sorted((day, start, end) for day, start, end in rows if start is not None and end is not None)
    overlaps = sum(day == next_day and start < end for (day, _, end), (next_day, start, _) in pairwise(spans))
    return overlaps > (1 - MOST) * len(spans) and not has_day(columns[known["start"]][0])


def _title(columns: Sequence[Column], free: Sequence[int]) -> int | None:
    """Of the columns of short texts, the leftmost that is about as varied as any. Names come last."""
    texts = [k for k in free if mostly(is_text, columns[k])]
    short = [k for k in texts if median(len(cell) for cell in columns[k] if cell) <= MAX_TITLE_LENGTH]
    variety = {k: len(set(columns[k]) - {""}) for k in short}
    varied = [k for k in short if variety[k] >= MOST * max(variety.values())]
    return min(varied, key=lambda k: mostly(people_in, columns[k]), default=None)
