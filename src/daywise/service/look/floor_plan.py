"""The floor plan. Rooms' places on it are edits of the rooms, in metres, so they outlast revisions and renamings."""

import math
from collections.abc import Mapping
from dataclasses import replace

from daywise.programme import DaywiseError, Programme, Room
from daywise.programme.model import MAX_FLOOR_PLAN
from daywise.service.look import pictures
from daywise.service.look.messages import ImplausibleScale, NoFloorPlan, ScaleTooShort
from daywise.service.look.settings import Look, Point, Scale, StoredPicture, change, look_of
from daywise.store import Edits, Store

MIN_METRES = 5
"""A picture that covers less has a slip in its scale."""
MIN_SCALE = 0.02
"""Of the picture's width. On a shorter line, a click's error would spoil every walk."""


def size_in_metres(look: Look) -> tuple[float, float] | None:
    """The picture's width and height. None without a picture or a scale."""
    if look.floor_plan is None or not look.scale.metres:
        return None
    shape = look.floor_plan.height / look.floor_plan.width
    start = look.scale.start
    end = look.scale.end
    share = math.hypot(end[0] - start[0], shape * (end[1] - start[1]))
    if share < MIN_SCALE:
        raise DaywiseError(ScaleTooShort())
    width = look.scale.metres / share
    return width, shape * width


def places(look: Look, programme: Programme) -> dict[str, Point]:
    """Where on the picture the rooms are that have been placed."""
    size = size_in_metres(look)
    if size is None:
        return {}
    return {
        room.name: (min(1, room.x / size[0]), min(1, room.y / size[1]))
        for room in programme.rooms
        if room.x is not None and room.y is not None
    }


def save_picture(store: Store, upload: bytes) -> None:
    """A picture of the same shape is taken for a new edition, and keeps the scale and the places."""
    picture = pictures.floor_plan(upload)
    old = look_of(store).floor_plan
    if old and not math.isclose(old.width / old.height, picture.width / picture.height, rel_tol=0.01):
        remove(store)
    stored = StoredPicture.of("floor-plan.webp", picture)
    change(store, lambda look: replace(look, floor_plan=stored), {"floor-plan.webp": picture.content})


def remove(store: Store) -> None:
    """With the rooms' places on it."""
    _lay_over(store, {}, seen=None)
    change(store, lambda look: replace(look, floor_plan=None, scale=Scale()), {"floor-plan.webp": None})


def save_places(store: Store, scale: Scale, points: Mapping[str, Point], *, seen: int | None) -> None:
    """Places these rooms, and no others. It is refused if the programme has changed since the revision `seen`."""
    size = size_in_metres(replace(look_of(store), scale=scale))
    if size is None:
        raise DaywiseError(NoFloorPlan())
    width, height = size
    if not MIN_METRES <= max(size) <= MAX_FLOOR_PLAN:
        raise DaywiseError(ImplausibleScale(max(size), MIN_METRES, MAX_FLOOR_PLAN))
    metres = {name: (round(across * width, 2), round(down * height, 2)) for name, (across, down) in points.items()}
    _lay_over(store, metres, seen)
    change(store, lambda look: replace(look, scale=scale))


def _lay_over(store: Store, metres: Mapping[str, tuple[float, float]], seen: int | None) -> None:
    def placed(room: Room) -> Room:
        x, y = metres.get(room.name, (None, None))
        return replace(room, x=x, y=y)

    def edit(edits: Edits, programme: Programme) -> Edits:
        return edits.with_rooms(programme, map(placed, programme.rooms))

    store.programmes.edit(edit, seen=seen)
