"""Finds the sessions in a document, and gives each what the objects around it say: its day, its room, its time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from daywise.formats.limits import check_showings
from daywise.formats.messages.faults import NestedTooDeeply
from daywise.formats.messages.feeds import TooManyValues
from daywise.formats.programmes.readers.feeds.cells import LISTS, TIMES, cell, day_in, has_clock, name_in, zone_in
from daywise.formats.programmes.readers.feeds.documents import MAX_DEPTH
from daywise.formats.programmes.readers.feeds.keys import ASIDES, SESSIONS, SHOWINGS, WRAPPERS, Keys, is_reference, stem
from daywise.formats.programmes.readers.feeds.references import References
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list
from daywise.programme import DaywiseError

MAX_OBJECTS = 1_000_000  # visited, which references can make more than the file has
Row = dict[str, str]
_WHEN = (*TIMES, "duration")
_INHERITED = ("date", "room", "building", "block", "timezone", "state")
_PARTS = SESSIONS | SHOWINGS | WRAPPERS
_TIME_KEY = re.compile(r"\d\d?[:.h]\d\d|\d{4}-\d\d-\d\d[T ]\d")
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
    """An object's fields as text, the key that each came from, and the plain values of its other keys."""

    row: Row = field(default_factory=dict)
    keys: Row = field(default_factory=dict)
    others: Row = field(default_factory=dict)
    children: list[tuple[str, Any]] = field(default_factory=list)
    missing: str = ""  # the id of a session that the document lacks


class _Around(NamedTuple):
    """What an object takes from those that hold it. `activity` is the titled one whose showings these may be."""

    row: Row
    key: str = ""
    depth: int = 0
    activity: Session | None = None


class Finder:
    """Walks one document."""

    def __init__(self, document: Any, chosen: Mapping[str, str]) -> None:
        self._keys = Keys(chosen)
        self._references = References(document, self._keys)
        self._visited = 0
        self._path: set[int] = set()  # objects refer to each other in circles
        self.sessions = self._find(document, _Around({}))

    def _find(self, node: Any, around: _Around) -> list[Session]:
        """The sessions in or under the node. Beside sessions, whatever has a title or a time counts as one."""
        return self._visit(node, around)[0]

    def _visit(self, node: Any, around: _Around) -> tuple[list[Session], list[Session]]:
        """The node's sessions; or, if it has none, itself as something that lacks a title or a time."""
        if not isinstance(node, dict | list) or id(node) in self._path:
            return [], []
        self._visited += 1
        if self._visited > MAX_OBJECTS:
            raise DaywiseError(TooManyValues(MAX_OBJECTS))
        if around.depth > MAX_DEPTH:
            raise DaywiseError(NestedTooDeeply(MAX_DEPTH))
        around = around._replace(depth=around.depth + 1)
        self._path.add(id(node))
        result = self._in_object(node, around) if isinstance(node, dict) else self._in_list(node, around)
        self._path.discard(id(node))
        return result

    def _in_list(self, items: list[Any], around: _Around) -> tuple[list[Session], list[Session]]:
        results = []
        for position, item in enumerate(items):
            row = around.row
            if stem(around.key) == "day" and len(items) > 1:
                row = row | {"date": f"Day {position + 1}"}
            elif "start" in row and "rooms" in row:  # a slot with a session for each of the day's rooms
                rooms = row["rooms"].split(";")[:-1]
                row = {name: text for name, text in row.items() if name != "rooms"}
                if len(items) == len(rooms):
                    row["room"] = rooms[position]
            results.append(self._visit(item, around._replace(row=row)))
        return _joined(results)

    def _in_object(self, node: dict[str, Any], around: _Around) -> tuple[list[Session], list[Session]]:
        own = self._read(node)
        if own.children and (found := self._in_children(own, around)):
            return found, []
        if "title" not in own.row and "start" in own.row and around.activity and not own.missing:
            shared = {name: text for name, text in around.activity.row.items() if name not in TIMES}
            own.row = shared | own.row | {name: shared[name] for name in ("id", "description") if name in shared}
            own.keys = around.activity.keys | own.keys
        if "title" not in own.row and "start" not in own.row and not own.missing:
            return [], []
        taken = _INHERITED if "start" in own.row else (*_INHERITED, *_WHEN)
        own.row = {name: around.row[name] for name in taken if name in around.row} | own.row
        is_whole = "start" in own.row and ("title" in own.row or own.missing)
        return ([own], []) if is_whole else ([], [own])

    def _in_children(self, own: Session, around: _Around) -> list[Session]:
        row = around.row | self._handed_down(own, around)
        is_session = "title" in own.row and has_clock(own.row.get("start", ""))
        is_activity = "title" in own.row and around.depth > 1 and not self._heading(own, around)
        labels = sum(isinstance(value, list) and not self._keys.field(key) for key, value in own.children)
        results = []
        people = []
        for key, value in own.children:
            kind = self._keys.field(key)
            is_part = stem(key) in _PARTS
            if stem(key) in ASIDES or (is_session and not is_part):
                continue
            inner = _Around(row | _from_key(key, around.key, labels > 1), key, around.depth)
            if is_activity and stem(key) in SHOWINGS | {"session", "show", "event"}:
                inner = inner._replace(activity=own)
            if kind in LISTS and not is_part:
                people.append((value, inner))
            else:
                results.append(self._visit(value, inner))
        found, _ = _joined(results) if not own.row else _joined([(found, []) for found, _ in results])
        if not found and "start" not in row:  # a list of speakers, each with their talks
            found = [session for value, inner in people for session in self._find(value, inner)]
        if is_session and _are_parts(found):
            titles = "\n".join(session.row.get("title", "") for session in found)
            own.row["description"] = f"{own.row.get('description', '')}\n\n{titles}".strip()
            return []
        return found

    def _heading(self, own: Session, around: _Around) -> Row:
        """What an object's name says of the sessions in it, if it is a room, a track or a day."""
        name = own.row.get("title", "")
        kind = self._keys.field(around.key) if stem(around.key) not in SESSIONS else ""
        if name and kind in ("room", "block"):
            return {kind: name}
        return {"date": day} if (day := day_in(name[:80])) else {}

    def _handed_down(self, own: Session, around: _Around) -> Row:
        row = self._heading(own, around) | {name: own.row[name] for name in _INHERITED if name in own.row}
        start = own.row.get("start", "")
        end = own.row.get("end") or own.row.get("end_date", "")
        is_one_day = not (day_in(start) and day_in(end)) or day_in(start) == day_in(end)
        if start and is_one_day and day_in(start):
            row.setdefault("date", day_in(start))
        if has_clock(start) and is_one_day and around.depth > 1:
            row |= {name: own.row.get(name, "") for name in ("start", "end", "duration")}
            if "title" in own.row:
                row.setdefault("block", own.row["title"])
        for key, value in own.children:
            if isinstance(value, list) and stem(key) in ("room", "track", "stage") and "start" not in own.row:
                row["rooms"] = cell("people", value)
                row.pop("room", None)
                row.pop("block", None)
        if around.depth == 1:  # the event's own venue and state are not its sessions'
            return {name: text for name, text in row.items() if name in ("date", "timezone", "rooms")}
        return row

    def _read(self, node: dict[str, Any]) -> Session:
        own = Session()
        values: dict[str, Any] = {}
        for key, value in self._items(node, depth=3):
            if value is None or value == "" or value == []:
                continue
            if isinstance(value, str) and _TIME_KEY.match(key):  # "10:00": "Welcome"
                value = {"title": value}
            if isinstance(value, dict | list) and not _is_plain(value):
                own.children.append((key, value))
            if stem(key) in SESSIONS and (missing := _unknown_id(key, value)):
                own.missing = missing
            if self._holds_sessions(key, value):
                continue
            values.setdefault(key, value)
        for name, key in self._keys.fields(tuple(values)).items():
            value = values.pop(key)
            if text := cell(name, value):
                own.row[name] = text
                own.keys[name] = key
            if name == "start" and (zone := zone_in(value)):
                own.row.setdefault("timezone", zone)
        own.others = {key: str(value) for key, value in values.items() if not isinstance(value, dict | list)}
        _settle(own)
        return own

    def _holds_sessions(self, key: str, value: Any) -> bool:
        """As "events": [...] does, which is not the title that "event": "Yoga" is."""
        is_container = isinstance(value, list) and not _is_plain(value) and self._keys.field(key) not in LISTS
        if is_container and (stem(key) in _PARTS or self._keys.field(key) == "date" or key.endswith("s")):
            return True
        return is_reference(key) and self._keys.field(key) == "title"

    def _items(self, node: dict[str, Any], depth: int) -> Iterator[tuple[str, Any]]:
        """The object's items with ids resolved, then those of the objects that are only a part of it."""
        parts = []
        for key, written in node.items():
            value = self._references.resolved(key, written)
            if value is node:  # "sessionId" is this session's own
                value = written
            if isinstance(value, dict) and depth and self._is_part(key, value):
                parts.append((key, value))
            else:
                yield key, value
        for _, part in sorted(parts, key=lambda part: stem(part[0]) == "session"):  # a talk before its session
            yield from self._items(part, depth - 1)
        for path in self._keys.chosen.values():
            if "." in path and path not in node:
                yield path, _at(node, path)

    def _is_part(self, key: str, value: dict[str, Any]) -> bool:
        if stem(key) not in _PARTS:
            return False
        if "time" in value and self._keys.field(key) in TIMES:
            return False
        fields = self._keys.fields(tuple(inner for inner, item in value.items() if not isinstance(item, list)))
        return not fields.keys().isdisjoint(("title", "start", "room", "price"))


def _joined(results: list[tuple[list[Session], list[Session]]]) -> tuple[list[Session], list[Session]]:
    """The sessions among siblings. If some siblings are sessions, so are the rest, which will be listed as skipped."""
    if not any(found for found, _ in results):
        return [], []
    sessions = [session for found, lesser in results for session in found or lesser]
    check_showings(len(sessions))
    return sessions, []


def _are_parts(found: list[Session]) -> bool:
    """Whether these are a session's papers, with no time or place of their own, rather than parallel sessions."""
    untimed = all("start" not in session.keys for session in found)
    return bool(found) and untimed and all(session.keys.keys().isdisjoint(("room", "block")) for session in found)


def _from_key(key: str, outer_key: str, among_labels: bool) -> Row:
    """What a key says of the sessions under it, if it is a time, a day or a room."""
    if _TIME_KEY.match(key) and has_clock(key):
        return {"start": key, "end": "", "duration": ""}
    if stem(key) in _PARTS:
        return {}
    if day := day_in(key[:80]):
        return {"date": day}
    is_label = among_labels and key[:1].isupper()
    return {"room": key} if is_label or stem(outer_key) in ("room", "stage", "venue") else {}


def _settle(own: Session) -> None:
    row = own.row
    if "start" not in row and has_clock(row.get("date", "")) and "T00:00" not in row["date"]:
        row["start"] = row.pop("date")
        own.keys["start"] = own.keys["date"]
    if "title" in row and own.missing:
        own.missing = ""
    for key, text in own.others.items():
        state, when = _FLAGS.get(stem(key).removeprefix("is"), ("", None))
        if state and parse_bool(text) is when:
            row["state"] = state


def _is_plain(value: list[Any] | dict[str, Any]) -> bool:
    return isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)


def _unknown_id(key: str, value: Any) -> str:
    """The first of the ids that a key such as "sessionIds" still holds, because the document does not explain them."""
    first = next(iter(as_list(value)), None)
    is_id = isinstance(first, int) or (isinstance(first, str) and (is_reference(key) or key == "submission"))
    return name_in(first) if is_id and not isinstance(first, bool) else ""


def _at(node: Any, path: str) -> Any:
    for key in path.split("."):
        node = node.get(key) if isinstance(node, dict) else None
    return node
