"""Hands a feed's sessions to the reader of tables, which settles times, states and the rest as for any table."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from daywise.formats.messages.feeds import DaysByOrder, RoomsOnlyById, SessionsElsewhere
from daywise.formats.messages.places import InFile
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import RawProgramme
from daywise.formats.programmes.readers.feeds.cells import day_in, is_opaque
from daywise.formats.programmes.readers.feeds.keys import HEADERS, PARTS, is_reference, stem
from daywise.formats.programmes.readers.feeds.objects import Row, Session
from daywise.formats.programmes.readers.feeds.sessions import Finder
from daywise.formats.programmes.readers.listings.reading import read_json
from daywise.formats.tables import column_key
from daywise.formats.values.details import parse_bool
from daywise.formats.values.text import line
from daywise.programme import DaywiseError

_MAX_WRAPPERS = 8  # around a list that has no key that Daywise knows
_MAX_CLASHING_SHARE = 0.1  # of a room's sessions that start together: posters and slips do
_TRUTHS = ("True", "False")
log = logging.getLogger(__name__)


def read_document(document: Any, name: str, options: ReadOptions) -> RawProgramme:
    """From any document with sessions in it."""
    finder = Finder(document, options)
    sessions = [copy for session in finder.sessions for copy in _on_flagged_days(session)]
    if not sessions:  # the reader of tables goes by what the columns hold, or asks
        return read_json(_longest_list(document), name, options)
    missing = [session.missing for session in sessions if session.missing]
    if 2 * len(missing) > len(sessions):
        raise DaywiseError(SessionsElsewhere(missing[0][:40]))
    if "title" not in options.columns:
        _prefer_distinct_titles(sessions)
    _complete_rooms(sessions)
    if room := _room_by_id(sessions):
        log.warning(InFile(name, RoomsOnlyById(room[:60])))
    raw = read_json(list(_records(sessions)), name, replace(options, columns={}))
    if finder.days_by_order and not options.undated:
        log.warning(InFile(name, DaysByOrder()))
    return replace(raw, title=raw.title or line(finder.title))


def _on_flagged_days(session: Session) -> list[Session]:
    """A copy for each day that the session is flagged with, as by "day2: true"."""
    flags = {day: parse_bool(text) for key, text in session.others.items() if text in _TRUTHS and (day := day_in(key))}
    if "date" in session.row or not any(flags.values()):
        return [session]
    return [replace(session, row=session.row | {"date": day}) for day, is_on in flags.items() if is_on]


def _prefer_distinct_titles(sessions: Sequence[Session]) -> None:
    """Where "title" is only "Talk" or "Workshop", another key such as "fullTitle" has the real one."""
    keys = {key for session in sessions for key in session.others}
    for key in sorted(key for key in keys if column_key(key).endswith("title") and "sub" not in key.lower()):
        titled = [session for session in sessions if key in session.others]
        if len({session.others[key] for session in titled}) >= 2 * len(
            {session.row.get("title") for session in titled}
        ):
            for session in titled:
                session.row["title"] = session.others.pop(key)


def _records(sessions: Sequence[Session]) -> Iterator[Row]:
    """Under Daywise's headings, but where the feed's own key says more: a unit, or a second place."""
    keys = {field: key for session in sessions for field, key in session.keys.items()}
    headings = {"duration": f"duration ({keys.get('duration', '')})"}
    if column_key(keys.get("building", "")) != "building":
        headings["building"] = "venue"
    in_seconds = "sec" in headings["duration"].lower()
    zones = {zone for session in sessions if "/" in (zone := session.row.get("timezone", ""))}
    for session in sessions:
        row = session.row | {"timezone": next(iter(zones)) if len(zones) == 1 else ""}
        if in_seconds and row.get("duration", "").isdecimal():
            row["duration"] += "s"
        yield session.others | {headings.get(field, field): text for field, text in row.items()}


def _complete_rooms(sessions: Sequence[Session]) -> None:
    """A key that is a room on one day is one on all. If there are no rooms, parallel tracks stand for them."""
    keys = {session.under for session in sessions if session.row.get("room") == session.under}
    keys |= _parallel_keys([session for session in sessions if session.row.keys().isdisjoint(("room", "block"))])
    has_rooms = any("room" in session.row for session in sessions)
    tracks = set() if has_rooms else _parallel_tracks([session.row for session in sessions])
    for session in sessions:
        if session.under in keys:
            session.row.setdefault("room", session.under)
        elif session.row.get("block") in tracks:
            session.row["room"] = session.row["block"]


def _parallel_keys(sessions: Sequence[Session]) -> set[str]:
    """Those under which slot after slot holds its sessions, side by side."""
    in_slots = [session for session in sessions if "start" not in session.keys and stem(session.under) not in PARTS]
    uses = Counter(session.under for session in in_slots)
    return _parallel_tracks([session.row | {"block": session.under} for session in in_slots if uses[session.under] > 1])


def _parallel_tracks(rows: Sequence[Row]) -> set[str]:
    """Those that run beside others, provided that tracks have one session at a time."""
    slots = Counter((row["block"], (row.get("date"), row["start"])) for row in rows if row.keys() >= {"block", "start"})
    if slots.total() - len(slots) > _MAX_CLASHING_SHARE * len(slots):
        return set()
    tracks_at = Counter(start for _, start in slots)
    return {track for track, start in slots if tracks_at[start] > 1}


def _room_by_id(sessions: Sequence[Session]) -> str:
    """A room for which the feed has only an id. A bare number may be on the door."""
    for session in sessions:
        room = session.row.get("room", "")
        if is_opaque(room) and (len(room) < 3 or not room.isdecimal() or is_reference(session.keys.get("room", ""))):
            return room
    return ""


def _longest_list(document: Any) -> list[Any]:
    """The likeliest records: the longest list or map of objects, or rows under a row of headings."""
    lists: list[list[Any]] = []
    holders: list[dict[str, Any]] = []
    level = [document]
    for _ in range(_MAX_WRAPPERS):
        holders += (node for node in level if isinstance(node, dict))
        inner = [list(node.values()) for node in level if isinstance(node, dict)]
        inner += [node for node in level if isinstance(node, list)]
        lists += inner
        level = [item for items in inner for item in items]
    rows: list[Any] = max(
        reversed(lists), key=lambda items: sum(isinstance(item, dict | list) for item in items), default=[]
    )
    if rows and all(isinstance(row, list) for row in rows):
        if len(rows) == 1:
            return _longest_list(rows[0]) if any(isinstance(item, dict) for item in rows[0]) else []
        rows = _header_of(rows, holders) + rows
        return [dict(zip(map(line, rows[0]), row, strict=False)) for row in rows[1:]]
    return [row for row in rows if isinstance(row, dict)]


def _header_of(rows: list[Any], holders: Sequence[dict[str, Any]]) -> list[list[Any]]:
    """The row of headings that stands beside the rows, if any. It may leave out that of the times."""
    holder = next((node for node in holders if any(value is rows for value in node.values())), {})
    for key, value in holder.items():
        if stem(key) in HEADERS and isinstance(value, list) and value is not rows:
            return [["time", *value] if len(value) < max(map(len, rows)) else value]
    return []
