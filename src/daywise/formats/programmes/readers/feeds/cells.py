"""Turns a feed's values into the text that a table's cell would hold."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from daywise.formats.tables import column_key
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.markdown import markdown_as_html
from daywise.formats.values.text import line, unescape, unformatted
from daywise.formats.values.times import parse_when
from daywise.programme import DaywiseError

TIMES = ("start", "end", "date", "end_date")
LISTS = ("people", "moderators", "tags", "categories")
_NAME_KEYS = (
    "publicname", "fullname", "name", "displayname", "title", "label", "roomname", "rendered", "text", "value", "en",
    "who", "speaker", "person", "nom", "nome", "nombre", "naam", "namn", "navn", "nimi", "nazwa", "titel", "titre",
    "titulo", "titolo",
)  # fmt: skip
_MOMENT_KEYS = ("datetime", "iso", "utc", "local", "seconds", "timestamp", "value", "date", "name", "title")
_MAX_KEYS = 100  # among which an object has its name
_LANGUAGE = re.compile(r"(?!id$)[a-z]{2}(?:[-_][A-Za-z]{2,8})?")
_OPAQUE = re.compile(r"\d+|[0-9a-fA-F-]{20,}|https?://\S+")
# After an ISO time: "[Europe/Paris]" repeats the offset, and "ZEDT" is a local time whose Z came from a template.
_ZONE_REMARK = re.compile(r"(?<=\d)Z[A-Z]{3,4}$|\[[\w/]+\]$")
_DAY_NUMBER = re.compile(r"\bday[ _-]?(\d\d?)(?!\d)", re.IGNORECASE)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DAY_SIGN = re.compile(r"\d{5}|\d{4}-\d\d-|\d[/.]\d\d?[/.]|\d/\d|(?!uhr|noon|onwards)\b[^\W\d]{3}", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d|\d\s?[ap]\.?m\b|\dh\d\d|^\d\d?\.\d\d(?![.\d])|^\d{10}|^\d{3,4}$|\dT\d", re.IGNORECASE)


def cell(field: str, value: Any) -> str:
    """What the value says, as the field."""
    if field in TIMES:
        return _moment(value)
    if field in LISTS and not isinstance(value, str):
        items = [name for item in _items(value) if (name := name_in(item)) and not is_opaque(name)]
        return "".join(f"{name.replace(';', ',')};" for name in items)  # so that a lone name's commas part nothing
    if field in ("description", "abstract"):
        return markdown_as_html("\n".join(map(name_in, as_list(value))))
    if field == "duration":
        return re.sub(r"^\.", "0.", line(value))  # YAML's .5
    if field == "state":
        return name_in(value).rpartition("/")[2].removeprefix("Event")  # https://schema.org/EventCancelled
    if field == "title":
        title = name_in(next(iter(as_list(value)), None))
        return line(unformatted(title)) if "<" in title else title
    return ", ".join(filter(None, map(name_in, value))) if isinstance(value, list) else name_in(value)


def _items(value: Any) -> list[Any]:
    """A list's items; the values of a map by id; or the one value."""
    if isinstance(value, dict) and not name_in(value):
        return [item for item in value.values() if isinstance(item, dict)]
    return as_list(value)


def name_in(value: Any, depth: int = 3) -> str:
    """A text; an object's name; or the English, else the first, of a map of translations."""
    if isinstance(value, str):
        return value
    if not isinstance(value, dict):
        return line(value)
    if not depth:
        return ""
    keys = _naming_keys(tuple(islice(value, _MAX_KEYS)))
    if keys.family and (family := _first_filled(value, keys.family, depth)):
        given = _first_filled(value, keys.given, depth)
        return given if family in given else f"{given} {family}".strip()
    return _first_filled(value, keys.whole, depth)


class _NamingKeys(NamedTuple):
    """Those that may hold an object's name or a part of it, the likeliest first."""

    whole: list[str]
    given: list[str]
    family: list[str]


@lru_cache(1024)  # most objects of a feed have the same keys
def _naming_keys(keys: tuple[str, ...]) -> _NamingKeys:
    by_plain = {_plain(key): key for key in keys}

    def among(*wanted: str) -> list[str]:
        return [by_plain[key] for key in wanted if key in by_plain]

    translations = sorted(filter(_LANGUAGE.fullmatch, keys), key=lambda key: not key.startswith("en"))
    return _NamingKeys(
        among(*_NAME_KEYS) + translations,
        among("firstname", "givenname", "name"),
        among("lastname", "familyname", "surname"),
    )


def _first_filled(value: dict[str, Any], keys: list[str], depth: int) -> str:
    for key in keys:
        if value[key] and (name := name_in(value[key], depth - 1)):
            return name
    return ""


_plain = lru_cache(4096)(column_key)


def is_opaque(name: str) -> bool:
    """Whether this is an id or a link rather than a name."""
    return _OPAQUE.fullmatch(name) is not None


def _moment(value: Any) -> str:
    if isinstance(value, str):
        return _written_moment(value[:200])
    if isinstance(value, dict):
        parts = {_plain(key): line(part) for key, part in value.items()}
        value = next(filter(None, map(parts.get, _MOMENT_KEYS)), "")
        value = f"{value} {parts.get('time', '')}".strip() or next(filter(has_clock, parts.values()), "")
        zone = parts.get("tz") or parts.get("timezone")
        with suppress(ValueError, LookupError, OSError, OverflowError):
            moment = datetime.fromisoformat(value)
            if zone and not moment.tzinfo and has_clock(value):
                return moment.replace(tzinfo=ZoneInfo(zone)).isoformat()
    if isinstance(value, list):
        return "-".join(map(line, value[:2]))
    return _written_moment(line(value)[:200])


@lru_cache(4096)
def _written_moment(text: str) -> str:
    return _ZONE_REMARK.sub("", line(unescape(text)))


def zone_in(moment: Any) -> str:
    """The zone that a time carries, as in Indico's {"date": …, "time": …, "tz": …}."""
    parts = as_object(moment)
    return line(parts.get("tz") or parts.get("timeZone") or parts.get("timezone"))


@lru_cache(4096)
def has_clock(text: str) -> bool:
    """Whether the text has a time of day."""
    return _CLOCK.search(text[:200]) is not None


@lru_cache(4096)
def has_day(text: str) -> bool:
    """Whether a date or a time says which day it is on, by more than a bare number."""
    return _DAY_SIGN.search(text) is not None


@lru_cache(1024)
def day_in(label: str) -> str:
    """The date, weekday or "Day 2" that a heading or a key stands for; empty if it is something else."""
    if found := _ISO_DAY.search(label):
        return found[0]
    if label.isdecimal() and len(label) != len("20270723"):
        return ""
    number = _DAY_NUMBER.search(label)
    rest = _DAY_NUMBER.sub("", label).strip(" -–:,()")
    with suppress(DaywiseError):
        when = parse_when(rest, True, date(2000, 1, 1))  # any order and year will do to tell that it is a date
        if when.wall is None and (when.day or when.weekday is not None):
            return rest
    return f"Day {number[1]}" if number else ""
