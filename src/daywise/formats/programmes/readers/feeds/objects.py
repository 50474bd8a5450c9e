"""Reads what one object of a feed says of itself."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from daywise.formats.messages.feeds import TooManyValues
from daywise.formats.programmes.readers.feeds.cells import LISTS, TIMES, cell, day_in, has_clock, name_in, zone_in
from daywise.formats.programmes.readers.feeds.documents import MAX_REPEATED_VALUES
from daywise.formats.programmes.readers.feeds.keys import HEADERS, PARTS, PLACES, SESSIONS, Keys, is_reference, stem
from daywise.formats.programmes.readers.feeds.references import References
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list
from daywise.programme import DaywiseError

Row = dict[str, str]
_NAMES = ("title", "room", "block")
_CONTAINERS = (dict, list)
_MAX_PART_DEPTH = 3
_TIME = re.compile(r"\d\d?:\d\d(?: ?[ap]m)?(?: ?[-–] ?\d\d?:\d\d(?: ?[ap]m)?)?", re.IGNORECASE)
_TIME_KEY = re.compile(r"\d\d?[:.h]\d\d|\d{4}-\d\d-\d\d[T ]\d|[012]\d[0-5][05]$")
# The state that a flag stands for, and the value at which it does.
_FLAGS = {
    "cancelled": ("cancelled", True),
    "canceled": ("cancelled", True),
    "deleted": ("cancelled", True),
    "draft": ("draft", True),
    "hidden": ("draft", True),
    "accepted": ("rejected", False),
}


@dataclass(slots=True)
class Session:
    """An object that may be a session, or may hold some.

    Attributes:
        under: The nearest key above it.
        row: Its fields, as text.
        keys: The key that each of its own fields came from.
        others: The plain values of its other keys.
        children: The objects and lists of objects in it, by key.
        missing: The id of a session that it refers to and the document lacks.
        header: The names that it lists under a key such as "rooms" or "columns".
        map_of: "room" or the like, if its keys are the names of such.
    """

    under: str
    row: Row = field(default_factory=dict)
    keys: Row = field(default_factory=dict)
    others: Row = field(default_factory=dict)
    children: list[tuple[str, Any]] = field(default_factory=list)
    missing: str = ""
    header: tuple[str, ...] = ()
    map_of: str = ""


@lru_cache(4096)
def is_time_key(key: str) -> bool:
    """As in {"10:00": "Welcome"}."""
    return _TIME_KEY.match(key) is not None and has_clock(key)


@lru_cache(4096)
def _is_ordinary(key: str) -> bool:
    """Whether a plain value under this key can be neither a session nor the id of one."""
    return not (is_time_key(key) or stem(key) in SESSIONS or is_reference(key))


class ObjectReader:
    """Reads the objects of one document, in which the user has `chosen` the keys of some fields."""

    def __init__(self, document: Any, chosen: Mapping[str, str]) -> None:
        self.keys = Keys(chosen)
        self._references = References(document, self.keys)
        self._reads: Counter[int] = Counter()
        self._repeated = 0
        self._paths = [path for path in chosen.values() if "." in path]

    def read(self, node: dict[str, Any], under: str) -> Session:
        own = Session(under=under)
        values: dict[str, Any] = {}
        by_place = stem(under) in PLACES and "name" not in node and all(map(_is_container, node.values()))
        own.map_of = stem(under) if by_place else ""
        for key, value in self._items(node, 0 if by_place else _MAX_PART_DEPTH):
            if isinstance(value, bool) and self.keys.field(key) in _NAMES:
                continue  # "talk: true" says what it is, not what it is called
            if not isinstance(value, _CONTAINERS) and _is_ordinary(key):
                values.setdefault(key, value)
                continue
            if isinstance(value, str) and is_time_key(key):
                value = {"title": value}
            elif _is_bare_slot(value) and not self.keys.field(key):  # "Welcome": ["2027-07-23", "10:00", "11:00"]
                value = {"title": key} | {str(position): item for position, item in enumerate(value)}
            if isinstance(value, list) and stem(key) in HEADERS:
                own.header = own.header or tuple(map(name_in, value))
            if _is_container(value) and not self._is_detail_by_id(key, node.get(key)):
                own.children.append((key, value))
            elif stem(key) in SESSIONS:
                own.missing = own.missing or _unknown_id(key, value)
            if not (by_place or self._holds_sessions(key, value)):
                values.setdefault(key, value)
        for name, key in self.keys.fields(tuple(values)).items():
            value = values.pop(key)
            is_unknown_id = name in LISTS and is_reference(key) and not _is_container(value) and value == node.get(key)
            if name == "room" and isinstance(value, dict) and not name_in(value):
                value = node.get(key)  # a map of rooms may have their names only as its keys
            if not is_unknown_id and (text := cell(name, value)):
                own.row[name] = text
                own.keys[name] = key
            if name == "start" and (zone := zone_in(value)):
                own.row.setdefault("timezone", zone)
        own.others = {key: str(value) for key, value in values.items() if not isinstance(value, _CONTAINERS)}
        if "start" not in own.row and not own.children:
            _times_by_content(own)
        if "date" not in own.row and (day := day_in(own.others.get("data", "")[:40])):
            own.row["date"] = day  # in many languages; elsewhere the key only wraps
            own.keys["date"] = "data"
        _settle(own)
        return own

    def _is_detail_by_id(self, key: str, written: Any) -> bool:
        """A room or a speaker that is given by id is walked once, in its own list."""
        is_id = written is not None and not _is_container(written)
        return is_id and stem(key) not in PARTS and self.keys.field(key) != ""

    def _holds_sessions(self, key: str, value: Any) -> bool:
        """As "events": [...] and "eventId": 7 do, which are not the title that "event": "Yoga" is."""
        kind = self.keys.field(key)
        if _has_objects(value):
            return kind not in LISTS and (stem(key) in PARTS or kind == "date" or key.endswith("s"))
        if kind != "title":
            return False
        return isinstance(value, list) or is_reference(key) or (stem(key) in SESSIONS and isinstance(value, int))

    def _items(self, node: dict[str, Any], depth: int) -> Iterator[tuple[str, Any]]:
        """The object's filled items with ids resolved, then those of the objects that are only a part of it."""
        self._count(node)
        parts = []
        for key, written in node.items():
            if not written and written is not False and written != 0:
                continue
            value = self._references.resolved(key, written)
            if value is node:  # "sessionId" is this session's own
                value = written
            if isinstance(value, dict) and depth and self._is_part(key, value, by_id=value is not written):
                parts.append((key, value))
            else:
                yield key, value
        for _, part in sorted(parts, key=lambda part: stem(part[0]) == "session"):  # a talk before its session
            yield from self._items(part, depth - 1)
        yield from ((path, _at(node, path)) for path in self._paths if path not in node)

    def _count(self, node: dict[str, Any]) -> None:
        """Twice is usual: in its own list, and where it is referred to. A few ids can stand for billions of reads."""
        self._reads[id(node)] += 1
        if self._reads[id(node)] > 2:
            self._repeated += 1 + sum(len(value) if isinstance(value, list) else 1 for value in node.values())
            if self._repeated > MAX_REPEATED_VALUES:
                raise DaywiseError(TooManyValues(MAX_REPEATED_VALUES))

    def _is_part(self, key: str, value: dict[str, Any], by_id: bool) -> bool:
        if stem(key) not in PARTS or stem(key) == "subevent":
            is_slot = by_id and self.keys.field(key) in ("", "block")  # under whatever name
            return is_slot and self.keys.fields(tuple(value)).keys() & {"start", "title"} == {"start"}
        if value.keys() >= {"date", "time"} and self.keys.field(key) in TIMES:
            return False
        fields = self.keys.fields(tuple(inner for inner, item in value.items() if not isinstance(item, list)))
        return not fields.keys().isdisjoint(("title", "start", "room", "price"))


def _times_by_content(own: Session) -> None:
    """Under keys that say nothing, the first time of day is the start and the second the end."""
    times = [key for key, text in own.others.items() if _TIME.fullmatch(text)]
    if not times:
        return
    days = [key for key, text in own.others.items() if "date" not in own.row and day_in(text[:40])]
    for name, key in [*zip(("start", "end"), times, strict=False), *zip(("date",), days, strict=False)]:
        own.row.setdefault(name, own.others[key])
        own.keys.setdefault(name, key)


def _is_bare_slot(value: Any) -> bool:
    is_short = isinstance(value, list) and len(value) <= len(TIMES) and all(isinstance(item, str) for item in value)
    return is_short and any(map(_TIME.fullmatch, value))


def _settle(own: Session) -> None:
    row = own.row
    if row.get("start", "").isdecimal() and not has_clock(row["start"]) and "slot" in stem(own.keys["start"]):
        del row["start"], own.keys["start"]  # the number of a slot, or a count of them
    if "start" not in row and has_clock(row.get("date", "")) and "T00:00" not in row["date"]:
        row["start"] = row.pop("date")
        own.keys["start"] = own.keys.pop("date")
    if "title" in row:
        own.missing = ""
    for key, text in own.others.items():
        state, when = _FLAGS.get(stem(key).removeprefix("is"), ("", None))
        if state and parse_bool(text) is when:
            row["state"] = state


def _is_container(value: Any) -> bool:
    return isinstance(value, dict) or value == [] or _has_objects(value)


def _has_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, _CONTAINERS) for item in value)


def _unknown_id(key: str, value: Any) -> str:
    """The first of the ids that a key such as "sessionIds" still holds, because the document does not explain them."""
    first = next(iter(as_list(value)), None)
    is_id = type(first) is int or (isinstance(first, str) and (is_reference(key) or key == "submission"))
    return str(first) if is_id else ""


def _at(node: Any, path: str) -> Any:
    for key in path.split("."):
        node = node.get(key) if isinstance(node, dict) else None
    return node
