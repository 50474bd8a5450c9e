"""Reads the cell that says when something is: a start, perhaps an end, and the remarks that people add."""

import re
from datetime import timedelta
from functools import lru_cache

from daywise.formats.values.times import parse_when
from daywise.programme import DaywiseError

MAX_LENGTH = 100  # of such a cell, which bounds the work of the patterns
_HALF = r"[ap]\.? ?m\b\.?|[ap]\b"
CLOCK = rf"(?:\d\d?(?:(?:[:.u]| ?h ?)\d\d(?::\d\d)?|\d\d)?(?: ?(?:{_HALF}|h\b|hrs?\b|uhr|uur|u\b))?|noon|midnight)"
UNTIL = r" ?(?:[-‐‑‒–—−~～→]+|to|till?|until|bis|à|a|tot|às|alle) ?"
_SPAN = re.compile(rf"((?:[^:]{{1,40}} )??{CLOCK})(?:{UNTIL}|(?<=[:.]\d\d) (?=\d\d?[:.]\d\d))({CLOCK})", re.IGNORECASE)
_ENDS_IN_HALF = re.compile(rf"\d ?({_HALF})$", re.IGNORECASE)
_REMARKS = re.compile(
    r"\([^()]*\)|\*+|\b(?:ca|approx)[.:] ?|^(?i:from|ab|von|dès|de|à partir de|vanaf|dalle|ore|klo?\.?|ca|~) ?(?=\d)"
    rf"| (?!GMT)[A-Z]{{1,3}}T$|(?i:(?:{UNTIL}| )(?:on|onwards?|late|close|finish|(?:open )?ende?|tb[acd]))$"
    r"|(?:[-–—~+…?]|\.\.)[-–—~+…?. ]*$"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:.+Z-]+")
_BARE_HOUR = re.compile(r"(?:^|(?<= ))(\d\d?)$")


def split_span(cell: str) -> tuple[str, str]:
    """The start and the end in "10:00-11:30", each fit for `parse_when`. "5:15 on" has an empty end."""
    text = without_remarks(cell)
    span = _SPAN.fullmatch(text) if len(text) <= MAX_LENGTH else None
    if not span:
        return text, ""
    start, end = (_BARE_HOUR.sub(r"\1:00", part) for part in span.groups())
    half = _ENDS_IN_HALF.search(end)
    if half and start[-1].isdecimal():
        start += _half_of_start(start, end, "am" if half[1][0] in "aA" else "pm")
    return start, end


@lru_cache(4096)
def without_remarks(cell: str) -> str:
    """Without the likes of "from", "(30 min)" and "CET"."""
    if len(cell) > MAX_LENGTH or _ISO.fullmatch(cell):
        return cell
    return " ".join(_REMARKS.sub("", " ".join(cell.split())).split()) or cell


def _half_of_start(start: str, end: str, half: str) -> str:
    """That of the end in "2-3pm", and the other in "11-1pm"; none in "13:00-2pm"."""
    try:
        since = parse_when(start.rpartition(" ")[2] + half).wall or timedelta()
        until = parse_when(end).wall or timedelta()
    except DaywiseError:
        return ""
    other_half = "am" if half == "pm" else "pm"
    return half if since <= until else other_half
