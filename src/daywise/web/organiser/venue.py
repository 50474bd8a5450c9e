"""Editing rooms and the time that drop-ins take."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from daywise.formats import with_rooms, write_rooms
from daywise.formats.tables import csv_bytes
from daywise.formats.values.details import parse_floor
from daywise.formats.values.text import line
from daywise.formats.venue import ROOM_COLUMNS
from daywise.programme import Activity, DaywiseError, Programme, Room, fold
from daywise.store import Edits
from daywise.store.programmes import EDITS
from daywise.web.organiser.access import Organising, Posted
from daywise.web.organiser.context import Desk, attachment, table, text, upload, whole

log = logging.getLogger(__name__)
router = APIRouter()


@router.get("/rooms")
def rooms(desk: Organising) -> Response:
    live = desk.event.snapshot()
    by_name = sorted(live.programme.rooms, key=lambda room: fold(room.name))
    leaf = desk.leaf(by_name, lambda room: f"{room.name} {room.building}", size=60)
    showings = Counter(showing.room for _, showing in live.search_index.rows)
    return desk.page("rooms", leaf=leaf, showings=showings, edited=EDITS.get(desk.documents).rooms)


@router.post("/rooms")
def edit_rooms(desk: Organising, form: Posted) -> Response:
    def change(edits: Edits, programme: Programme) -> Edits:
        if "forget" in form:
            return replace(edits, rooms={})
        if "file" in form:
            return edits.with_rooms(programme, with_rooms(programme, upload(form)).rooms)
        rows = table(form, *ROOM_COLUMNS)
        if "adds" in form and rows and fold(rows[-1][0]) in {fold(room.name) for room in programme.rooms} - {""}:
            raise DaywiseError(f"there is a room {rows[-1][0]!r} already")
        return edits.with_rooms(programme, [_room(*row) for row in rows if any(row)])

    return _edit(desk, form, "rooms", change)


@router.get("/rooms.csv")
def download_rooms(desk: Organising) -> Response:
    return attachment("rooms.csv", csv_bytes(lambda file: write_rooms(file, desk.event.snapshot().programme)))


@router.get("/drop-ins")
def drop_ins(desk: Organising) -> Response:
    """A search finds any activity, so that one that was taken for a talk can become a drop-in."""
    edited, activities = EDITS.get(desk.documents).durations, desk.event.snapshot().programme.activities
    listed = (a for a in activities if desk.search or a.id in edited or (_minutes(a) and not a.filler))
    leaf = desk.leaf(sorted(listed, key=lambda a: a.title.casefold()), lambda a: a.title, size=40)
    return desk.page("drop-ins", leaf=leaf, edited=edited, minutes=_minutes)


@router.post("/drop-ins")
def edit_drop_ins(desk: Organising, form: Posted) -> Response:
    def change(edits: Edits, programme: Programme) -> Edits:
        durations = {} if "forget" in form else dict(edits.durations)
        for id, typed in table(form, "activity", "minutes"):
            activity = programme.activity(id)
            if typed != str(_minutes(activity) or ""):
                durations[id] = whole(typed, f"the minutes for “{activity.title}”", 1, 1440) or 0
        return replace(edits, durations=durations)

    return _edit(desk, form, "drop-ins", change)


def _edit(desk: Desk, form: FormData, page: str, change: Callable[[Edits, Programme], Edits]) -> Response:
    """A form holds the rows that were left alone too. From an old page, they would undo someone else's edits."""
    desk.store.programmes.edit(change, seen=whole(text(form, "revision"), "the revision", 1, 10**9))
    log.info("The organiser edited the %s.", page)
    return desk.to(page, "saved")


def _minutes(activity: Activity) -> int:
    """What a visit takes; 0 unless it is a drop-in."""
    return max((max(1, round(s.duration.total_seconds() / 60)) for s in activity.showings if s.drop_in), default=0)


def _room(name: str, latitude: str, longitude: str, floor: str, building: str, capacity: str) -> Room:
    if not name:
        raise DaywiseError("the new room needs a name")
    try:
        seats = whole(capacity, "the capacity", 0, 10**7)
        details = _degrees(latitude), _degrees(longitude), parse_floor(floor) if floor else None, line(building), seats
    except DaywiseError as error:
        raise DaywiseError(f"{name}: {error}") from None
    return Room(name, *details)


def _degrees(typed: str) -> float | None:
    try:
        return float(typed.replace(",", ".")) if typed else None
    except ValueError:
        raise DaywiseError(f"{typed[:40]!r} is not in decimal degrees, such as 50.8125") from None
