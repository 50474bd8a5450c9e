"""What is on in each room now, and the marks for rooms that are full."""

import logging
from dataclasses import replace

from fastapi import APIRouter, Response

from daywise.programme import Activity, DaywiseError, Showing, fold
from daywise.store.organisers import CONTROLS, Controls
from daywise.web.organiser.access import Organising, Posted
from daywise.web.organiser.context import text

log = logging.getLogger(__name__)
router = APIRouter()


@router.get("/doors")
def doors(desk: Organising) -> Response:
    """Each room's showings that are on, and its next. Outside the event's days, the first that are still to come."""
    live, now = desk.event.snapshot(), desk.event.now()
    ahead = [(a, s) for a, s in live.search_index.rows if s.room and s.closes > now and not a.filler]
    day = live.programme.clock.day_of(max(now, ahead[0][1].opens)) if ahead else None
    rooms: dict[str, list[tuple[Activity, Showing]]] = {}
    for activity, showing in ahead:
        listed = rooms.get(showing.room, [])
        is_next = live.programme.clock.day_of(showing.opens) == day and all(s.opens <= now for _, s in listed)
        if showing.opens <= now or is_next or showing in live.full:
            rooms[showing.room] = [*listed, (activity, showing)]
    by_name = sorted(rooms.items(), key=lambda room: fold(room[0]))
    leaf = desk.leaf(by_name, lambda room: " ".join([room[0], *(a.title for a, _ in room[1])]), size=60)
    seats = {room.name: room.capacity for room in live.programme.rooms}
    return desk.page("doors", leaf=leaf, now=now, seats=seats)


@router.post("/doors")
def mark(desk: Organising, form: Posted) -> Response:
    wanted, full = text(form, "showing"), text(form, "full") == "yes"
    showings = desk.event.snapshot().programme.showings
    if wanted not in showings:
        raise DaywiseError("that showing has been cancelled; reload the page")
    showing = showings[wanted].showing

    def marked(controls: Controls) -> Controls:
        return replace(controls, full=(*(other for other in controls.full if other != wanted), *[wanted] * full))

    CONTROLS.change(desk.documents, marked)
    log.info("The organiser marked %s as %s for %s.", showing.room, "full" if full else "open", showing.opens)
    return desk.to("doors", "saved")
