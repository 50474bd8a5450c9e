"""What a grid's cell says: a title, people under it, and perhaps a time of its own or several sessions."""

import re
from collections.abc import Iterator, Sequence

from daywise.formats.programmes.layouts.labels import is_room, people_in, start_in
from daywise.formats.values.spans import CLOCK, UNTIL

MAX_LINES = 200
MAX_ROOM_WORDS = 3
_SPAN = rf"{CLOCK}(?:{UNTIL}{CLOCK})?"
_LEADING_TIME = re.compile(rf"[(\[]?({_SPAN})[)\]]?(?:$|[-–—:|, ]+)", re.IGNORECASE)
_TRAILING_TIME = re.compile(rf"(?:[(\[]({_SPAN})[)\]]|(?<= )({CLOCK} ?[-–—] ?{CLOCK}))$", re.IGNORECASE)
# What tells a time from a number, such as a session's "1.10".
_SURELY_TIME = re.compile(r"\d[:h]\d\d|\d ?[ap]\.?m|\d\.\d\d ?[-–—] ?\d\d?\.\d\d|\d ?uhr", re.IGNORECASE)
_LONGEST_TIME = 40
Record = dict[str, str]  # by Daywise's names for the columns


def has_own_time(cell: str) -> bool:
    return any(own_time(line)[0] for line in cell.splitlines()[:MAX_LINES])


def sessions_in(cell: str) -> Iterator[Record]:
    """One record; or one for each line with a time, if several have, under the lines above them as their block."""
    lines = [own_time(line.strip()) for line in cell.splitlines()[:MAX_LINES] if line.strip()]
    timed = [k for k, (time, _) in enumerate(lines) if time]
    texts = [text for _, text in lines]
    if len(timed) < 2:
        yield _session(texts) | ({"start": lines[timed[0]][0]} if timed else {})
        return
    times_stand_under = not texts[timed[-1]] and timed[-1] == len(lines) - 1
    firsts = [0, *(k + 1 for k in timed[:-1])] if times_stand_under else timed
    for k, first, stop in zip(timed, firsts, [*firsts[1:], len(lines)], strict=True):
        yield _session(texts[first:stop]) | {"start": lines[k][0], "block": " ".join(texts[: firsts[0]])}


def own_time(line: str) -> tuple[str, str]:
    """The time at either end of the line, if any, and the rest."""
    if not _SURELY_TIME.search(line):
        return "", line
    found = _LEADING_TIME.match(line) or _TRAILING_TIME.search(line, max(0, len(line) - _LONGEST_TIME))
    time = found[found.lastindex or 0] if found else ""
    if not (found and _SURELY_TIME.search(time) and start_in(time) is not None):
        return "", line
    return time, (line[: found.start()] + line[found.end() :]).strip(" -–—,|")


def _session(lines: Sequence[str]) -> Record:
    title, *rest = [line for line in lines if line and (len(lines) == 1 or not line.isdecimal())] or lines[:1] or [""]
    people: list[str] = []
    room = ""
    remarks = []
    for k, line in enumerate(rest):
        names = people_in(line)
        is_last = k == len(rest) - 1
        if k == 0 and _continues(title, line, names, is_last):
            title += f": {line}" if title[-1].isalnum() and line[0].isupper() else f" {line}"
        elif is_room(line) and len(line.split()) <= MAX_ROOM_WORDS:
            room = line.strip("()[]")
        else:
            people += names
            remarks.append(line)  # names too, since a line in capitals may only look like them
    return {"title": title, "people": ";".join(people), "description": "\n".join(remarks), "room": room}


def _continues(title: str, line: str, names: Sequence[str], is_last: bool) -> bool:
    """Whether the second line is more of the title: after "Keynote:" or "Session 2", or where it was wrapped."""
    if is_room(line) and len(line.split()) <= MAX_ROOM_WORDS:
        return False
    if title.endswith((":", "-", "–", "&", ",")) or (line[0].islower() and not names):
        return True
    is_label = re.fullmatch(r"\w+(?: \w{1,2})?", title) is not None
    return is_label and not (names and is_last)
