"""What one cell is, going by its text alone: a time, a day, a room, or people's names."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from daywise.formats.values.dates import DAY_AND_MONTH
from daywise.formats.values.languages import WORD, months, unit_words, weekdays, whole_names
from daywise.formats.values.people import is_name
from daywise.formats.values.spans import MAX_LENGTH, split_span
from daywise.formats.values.times import When, parse_when
from daywise.programme import DaywiseError, fold

_MAX_CAPTION_LENGTH = 150
_EARLIEST = timedelta(hours=6)  # at which a day begins
_ANY_DAY = date(2000, 1, 1)
_MAY_BE_TIME = re.compile(r"\d\d|\d ?[-–aphu]|noon|midnight", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"(?<![\d.])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d))(?![\d:])")
_ORDINAL = r"(?<![\d:])(?P<day>\d\d?)(?![\d:])(?:st|nd|rd|th|er|o|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,})\b\.?"
_YEAR = r"(?:[-, ]+(?:de )?(?P<year>\d{4})\b|(?<=[a-z])-(?P<short_year>\d\d)\b)?"
_WORDED_DATES = (
    re.compile(rf"(?=({_ORDINAL}[- ]?(?:of |de )?{_MONTH}{_YEAR}))"),
    re.compile(rf"(?=(\b{_MONTH} ?{_ORDINAL}{_YEAR}))"),
)
_AND_OR_TO = r" ?(?:[-–—&+]|to|and|bis|und|au|et|al|y) ?"
_RANGE_BEFORE = re.compile(rf"(?P<word>[^\W\d]+ )?\d\d?(?:st|nd|rd|th|\.)?(?: [^\W\d]+)?{_AND_OR_TO}$")
_RANGE_AFTER = re.compile(rf"{_AND_OR_TO}(?:[^\W\d]+ )?\d\d?(?![\d:])")
_NUMBERED = re.compile(r"([^\W\d_]+)[ _#]*(\d\d?)\b")
_OF_THE_FILE = re.compile(
    r"\b(?:updated?|exported|generated|printed|created|revised|modified|version|as of|stand|mise? a jour|deadline)\b"
)
_ROOM_WORD = re.compile(
    r"\b(?:hall|halle|stage|track|tent|studio|salle|sala|salon|aula|scene|escenario|palco|screen|lab|floor|sal|sali"
    r"|auditori\w+|amphi\w*|theat\w+|lounge|suite|arena|cinema|kino|foyer|podium)(?![^\W\d_])"
    r"|(?:room|saal|zaal|raum|bu[e]?hne|zelt)(?![^\W\d_])"
)
_CREDIT = re.compile(
    r"(?:(?:presented |hosted |led )?by|with|mit|avec|(?:speaker|presenter|chair|host|moderator)s? ?:) +", re.IGNORECASE
)
_BETWEEN_NAMES = re.compile(r"[,;/&]| (?:and|und|et|y) ")


@lru_cache(4096)
def start_in(cell: str) -> timedelta | None:
    """The time of day at which a cell such as "10:00" or "Fri 9-10am" starts; None if it says something else."""
    if len(cell) > MAX_LENGTH or not _MAY_BE_TIME.search(cell):
        return None
    when = _when(cell)
    return when.wall if when else None


def order_of(cell: str) -> timedelta | None:
    """The start, moved so that the 1:45 of an afternoon comes after its morning, and 01:45 after its evening."""
    start = start_in(cell)
    if start is None or start >= _EARLIEST:
        return start
    is_night = cell.startswith("0") or "am" in cell.lower()
    return start + timedelta(hours=24 if is_night else 12)


def has_day(cell: str) -> bool:
    """Whether it has a day as well as a time."""
    when = _when(cell) if start_in(cell) is not None else None
    return when is not None and (when.day is not None or when.weekday is not None)


def _when(cell: str) -> When | None:
    """The date in it may be any: only its form counts here."""
    for day_first in (True, False):
        with suppress(DaywiseError):
            return parse_when(split_span(cell)[0], day_first, _ANY_DAY)
    return None


@lru_cache(4096)
def day_in(caption: str) -> str:
    """The part of a caption that names one day, as `parse_day` reads it; empty if it names none, or several."""
    text = fold(caption[:_MAX_CAPTION_LENGTH]).replace("_", " ")
    if _OF_THE_FILE.search(text):
        return ""
    words = WORD.findall(text)
    is_short = len(words) == 1
    named = [word for word in words if word in whole_names("days") or (is_short and word in weekdays())]
    if len({weekdays()[word] for word in named}) > 1:
        return ""
    if dates := _NUMERIC_DATE.findall(text):
        return dates[0] if len(dates) == 1 else ""
    for pattern in _WORDED_DATES:
        for found in pattern.finditer(text):
            if _is_date(found, text):
                return "" if _is_in_range(found, text) else " ".join([*named[:1], found[1]])
    if named:
        dated = DAY_AND_MONTH.search(text) or re.search(rf"(?<={named[0]})\W+(?:the )?{_ORDINAL}$", text)
        return f"{named[0]} {dated[0]}" if dated else named[0]
    if len(words) <= 1 and (dated := DAY_AND_MONTH.search(text)) and dated[3]:
        return dated[0]  # after a weekday in another language
    numbered = (found[0] for found in _NUMBERED.finditer(text) if found[1] in unit_words("day"))
    return next(numbered, text if DAY_AND_MONTH.fullmatch(text) else "")


def _is_date(found: re.Match[str], text: str) -> bool:
    """Not in "Day 2 May 5", where the 2 counts days, nor in "mar. 20 juil.", where "mar" is a weekday."""
    words_before = text[: found.start()].split()
    counts_days = bool(words_before) and words_before[-1] in unit_words("day") and found[1][0].isdecimal()
    return found["month"] in months() and not counts_days


def _is_in_range(found: re.Match[str], text: str) -> bool:
    before = _RANGE_BEFORE.search(text[: found.start()])
    if before and (before["word"] or "").strip() not in unit_words("day"):
        return True
    return _RANGE_AFTER.match(text, found.end(1)) is not None


def is_room(label: str) -> bool:
    """Whether it has a word such as "hall" or "stage"."""
    return _ROOM_WORD.search(fold(label[:_MAX_CAPTION_LENGTH])) is not None


def room_in(caption: str) -> str:
    """The caption if it names a room, but without the day of "Friday - Main Stage"."""
    parts = re.split(r" [-–—] |[,:/()]", caption) if day_in(caption) else [caption]
    return next((part.strip() for part in parts if is_room(part) and not day_in(part)), "")


def people_in(text: str) -> list[str]:
    """The names in a line that starts with one, or with a credit such as "by"."""
    text = re.sub(r"\([^()]*\)", "", text).strip() or text.strip("()")
    credit = _CREDIT.match(text)
    parts = [part.strip() for part in _BETWEEN_NAMES.split(text[credit.end() :] if credit else text)]
    if credit:
        return [part for part in parts if part]
    return list(filter(_is_name, parts)) if _is_name(parts[0]) else []


def _is_name(text: str) -> bool:
    return is_name(text) and not is_room(text)
