"""Finds the sessions in a document, and gives each what the objects around it say: its day, its room, its time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

from daywise.formats.limits import check_showings
from daywise.formats.messages.faults import NestedTooDeeply
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.readers.feeds.cells import LISTS, cell, day_in, has_clock
from daywise.formats.programmes.readers.feeds.documents import MAX_DEPTH
from daywise.formats.programmes.readers.feeds.groups import Group, tell_apart
from daywise.formats.programmes.readers.feeds.inheriting import (
    INHERITED,
    OF_THE_EVENT,
    SLOT,
    cells_by_room,
    day_headed,
    find_title,
    from_key,
    handed_down,
    is_vaguer,
    only,
)
from daywise.formats.programmes.readers.feeds.keys import ASIDES, PARTS, PLACES, SESSIONS, SHOWINGS, stem
from daywise.formats.programmes.readers.feeds.objects import ObjectReader, Row, Session
from daywise.programme import DaywiseError

_MIN_MAP_SIZE = 6  # with fewer keys, the top of a document is a set of sections rather than a map of sessions
_SHOWING_KEYS = SHOWINGS | {"session", "show", "event", "set", "venue"}


class _Around(NamedTuple):
    """What an object takes from those that hold it.

    Attributes:
        key: The nearest key above it.
        activity: The titled object whose showings these may be.
        rooms: The day's rooms, in the order in which each slot lists its sessions.
    """

    row: Row
    key: str = ""
    depth: int = 0
    activity: Session | None = None
    rooms: tuple[str, ...] = ()


class _Found(NamedTuple):
    """The sessions in or under a node. If there are none, the node may be `partial`: it lacks a title or a time."""

    sessions: list[Session]
    partial: Session | None = None
    label: str = ""


class Finder:
    """Walks one document. `days_by_order` says that nothing but the order of its lists told its days apart."""

    def __init__(self, document: Any, options: ReadOptions) -> None:
        self._objects = ObjectReader(document, options.columns)
        self._may_number_days = options.undated != "same-day"
        self._field = self._objects.keys.field
        self._path: set[int] = set()  # objects refer to each other in circles
        self.days_by_order = False
        found = self._visit(document, _Around({}))
        self.sessions = found.sessions
        self.title = found.label

    def _visit(self, node: Any, around: _Around) -> _Found:
        if not isinstance(node, dict | list) or id(node) in self._path:
            return _Found([])
        if around.depth > MAX_DEPTH:
            raise DaywiseError(NestedTooDeeply(MAX_DEPTH))
        around = around._replace(depth=around.depth + 1)
        self._path.add(id(node))
        found = self._in_object(node, around) if isinstance(node, dict) else self._in_list(node, around)
        self._path.discard(id(node))
        return found

    def _in_list(self, items: list[Any], around: _Around) -> _Found:
        are_days = stem(around.key) == "day" and len(items) > 1
        are_by_room = "start" in around.row and len(items) == len(around.rooms)
        rooms = around.rooms
        if "start" in around.row:
            around = around._replace(rooms=())
        results = []
        above = None
        under_day: Row = {}
        are_people = self._field(around.key) in LISTS
        for position, item in enumerate(items):
            inner = around._replace(row=around.row | under_day) if under_day else around
            if are_days:
                inner = around._replace(row=around.row | {"date": f"Day {position + 1}"})
            elif are_by_room:
                inner = around._replace(row=around.row | {"room": rooms[position]})
            elif above and isinstance(item, dict) and item.get(above.keys["date"]) == "":  # left blank, as in a table
                inner = around._replace(row=around.row | {"date": above.row["date"]})
            found = self._visit(item, inner)
            if found.partial and not are_people and (day := day_headed(found.partial)):
                under_day = {"date": day}
                continue
            results.append(found)
            if found.sessions and "date" in found.sessions[0].keys:
                above = found.sessions[0]
        return _Found(self._joined(results, are_alike=True))

    def _joined(self, results: Sequence[_Found], are_alike: bool) -> list[Session]:
        """If some siblings are sessions, so are the partial ones that `are_alike`, which will be listed as skipped."""
        if not any(found.sessions for found in results):
            return []
        groups = [Group(found.label, found.sessions) for found in results]
        self.days_by_order |= tell_apart(groups, self._may_number_days)
        sessions = []
        for found in results:
            sessions += [found.partial] if found.partial and are_alike else found.sessions
        check_showings(len(sessions))
        return sessions

    def _in_object(self, node: dict[str, Any], around: _Around) -> _Found:
        own = self._objects.read(node, around.key)
        if own.children and (sessions := self._in_children(own, around)):
            return _Found(sessions, label=own.row.get("title", ""))
        if "title" not in own.row and not own.missing:
            if "start" not in own.row and "start" not in around.row:
                return _Found([])
            if "start" in own.row and (cells := cells_by_room(node, around.rooms)):
                return _Found([replace(own, row=only(around.row, *INHERITED) | own.row | more) for more in cells])
            find_title(own, around.activity)
            if "title" not in own.row and "start" not in own.row:
                return _Found([])
        for key, value in own.children:
            if isinstance(value, list) and self._field(key) == "room":  # they turned out to hold no sessions
                own.row.setdefault("room", cell("room", value))
        taken = INHERITED if "start" in own.row else (*INHERITED, *SLOT)
        own.row = only(around.row, *taken) | own.row
        if "date" in around.row and is_vaguer(own.row["date"], around.row["date"]):
            own.row["date"] = around.row["date"]
        is_whole = "start" in own.row and ("title" in own.row or own.missing)
        return _Found([own, *self._beside(own)]) if is_whole else _Found([], own)

    def _beside(self, own: Session) -> Iterator[Session]:
        """Parallel sessions that hang on this one, as under "otherTrack": they have a title and people of their own."""
        for key, value in own.children:
            if isinstance(value, dict) and not self._field(key) and stem(key) not in ASIDES | PARTS:
                other = self._objects.read(value, key)
                if other.row.keys() >= {"title", "people"}:
                    other.row = only(own.row, *OF_THE_EVENT, *SLOT) | other.row
                    yield other

    def _in_children(self, own: Session, around: _Around) -> list[Session]:
        is_session = "title" in own.row and has_clock(own.row.get("start", ""))
        children = [(key, value) for key, value in own.children if _may_hold_sessions(key, is_session)]
        if not children:
            return []
        heading = self._heading(own, around.key)
        row = around.row | heading | handed_down(own, around.depth)
        is_activity = "title" in own.row and around.depth > 1 and not heading and stem(around.key) != "day"
        rooms = self._rooms_listed(own) or around.rooms
        results = []
        for key, value in children:
            inner_row = row | from_key(key, own.map_of)
            is_detail = (is_session and stem(key) in PLACES) or self._is_detail(key, value)
            if is_detail and not own.map_of:
                inner_row = {name: text for name, text in inner_row.items() if name not in SLOT}
            activity = own if is_activity and stem(key) in _SHOWING_KEYS else None
            found = self._visit(value, _Around(inner_row, key, around.depth, activity, rooms))
            results.append(found._replace(label=key))
        is_map = not own.row and (around.depth > 1 or len(results) >= _MIN_MAP_SIZE)
        sessions = self._joined(self._without_echoes(results), is_map)
        if is_session and sessions and all(map(_is_paper, sessions)):
            titles = "\n".join(session.row.get("title", "") for session in sessions)
            own.row["description"] = f"{own.row.get('description', '')}\n\n{titles}".strip()
            return []
        return sessions

    def _rooms_listed(self, own: Session) -> tuple[str, ...]:
        """Without the heading of the times."""
        return () if "start" in own.row else tuple(name for name in own.header if self._field(name) != "start")

    def _is_detail(self, key: str, value: Any) -> bool:
        """Speakers, tags and the one room have names too, but are sessions only with times of their own."""
        kind = "" if stem(key) in PARTS else self._field(key)
        return kind in LISTS or (kind != "" and isinstance(value, dict) and not key.endswith("s"))

    def _without_echoes(self, results: list[_Found]) -> list[_Found]:
        """A list of speakers or tracks may repeat the sessions of the main list, in less detail."""
        is_aside = [self._field(found.label) in (*LISTS, "block", "room") for found in results]
        if not any(found.sessions for found in compress(results, is_aside)):
            return results
        kept = [found for found, aside in zip(results, is_aside, strict=True) if not aside]
        known = {_identity(session): session for found in kept for session in found.sessions}
        for found in compress(results, is_aside):
            for session in found.sessions:
                if original := known.get(_identity(session)):
                    original.row = session.row | original.row
            kept.append(found._replace(sessions=[new for new in found.sessions if _identity(new) not in known]))
        return kept

    def _heading(self, own: Session, key: str) -> Row:
        """What an object's name says of the sessions in it, if it is a room, a track or a day."""
        name = own.row.get("title", "")
        kind = "" if stem(key) in SESSIONS else self._field(key)
        if name and kind in ("room", "block"):
            return {kind: name}
        return {"date": day} if (day := day_in(name[:80])) else {}


def _may_hold_sessions(key: str, in_session: bool) -> bool:
    """Inside a session, only its parts do, and its parallel rooms."""
    if in_session:
        return stem(key) in PARTS or (stem(key) in PLACES and key.endswith("s"))
    return stem(key) not in ASIDES


def _identity(session: Session) -> tuple[str | None, ...]:
    return tuple(map(session.row.get, ("title", "start", "date")))


def _is_paper(session: Session) -> bool:
    """Whether it is only a line of the session around it, with no time, place or people of its own."""
    return session.keys.keys().isdisjoint(("start", "room", "block", "people")) and not session.missing
