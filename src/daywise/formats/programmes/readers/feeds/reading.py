"""Hands a feed's sessions to the reader of tables, which settles times, states and the rest as for any table."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from daywise.formats.messages.feeds import RoomsOnlyById, SessionsElsewhere
from daywise.formats.messages.places import InFile
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import RawProgramme
from daywise.formats.programmes.readers import listing
from daywise.formats.programmes.readers.feeds.cells import is_opaque
from daywise.formats.programmes.readers.feeds.keys import is_reference
from daywise.formats.programmes.readers.feeds.sessions import Finder, Row, Session
from daywise.formats.tables import column_key
from daywise.formats.values.text import line
from daywise.programme import DaywiseError

_MAX_WRAPPERS = 8  # around a list that has no key that Daywise knows
_MAX_CLASHING_SHARE = 0.1  # of a room's sessions that start together: posters and slips do
log = logging.getLogger(__name__)


def read_document(document: Any, name: str, options: ReadOptions) -> RawProgramme:
    """From any document with sessions in it."""
    sessions = Finder(document, options.columns).sessions
    if not sessions:  # the reader of tables goes by what the columns hold, or asks
        return listing.read_json(_longest_list(document), name, options)
    missing = [session.missing for session in sessions if session.missing]
    if 2 * len(missing) > len(sessions):
        raise DaywiseError(SessionsElsewhere(missing[0][:40]))
    if _tracks_are_rooms([session.row for session in sessions]):
        for session in sessions:
            session.row["room"] = session.row.get("block", "")
    if room := _room_by_id(sessions):
        log.warning(InFile(name, RoomsOnlyById(room[:60])))
    return listing.read_json(list(_records(sessions)), name, replace(options, columns={}))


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


def _tracks_are_rooms(rows: Sequence[Row]) -> bool:
    """Whether a feed that names no rooms has parallel tracks, with one session at a time in each."""
    if any("room" in row for row in rows):
        return False
    slots = Counter((row["block"], row.get("date"), row["start"]) for row in rows if row.keys() >= {"block", "start"})
    are_parallel = len({slot[1:] for slot in slots}) < len(slots)
    return are_parallel and slots.total() - len(slots) <= _MAX_CLASHING_SHARE * len(slots)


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
    level = [document]
    for _ in range(_MAX_WRAPPERS):
        inner = [list(node.values()) for node in level if isinstance(node, dict)]
        inner += [node for node in level if isinstance(node, list)]
        lists += inner
        level = [item for items in inner for item in items]
    rows = max(lists, key=lambda items: sum(isinstance(item, dict | list) for item in items), default=[])
    if rows and all(isinstance(row, list) for row in rows):
        if len(rows) == 1:
            return _longest_list(rows[0]) if any(isinstance(item, dict) for item in rows[0]) else []
        return [dict(zip(map(line, rows[0]), row, strict=False)) for row in rows[1:]]
    return [row for row in rows if isinstance(row, dict)]
