"""The programme as a timetable, with what was skipped and guessed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from fastapi import APIRouter, Response

from daywise.programme import Showing, Skipped
from daywise.programme.model import Listed
from daywise.service.setting_up.guesses import guessed
from daywise.service.setting_up.progress import progress
from daywise.web.organiser.access import SignedIn

SESSIONS_ON_A_PAGE = 800
"""A day of the largest festivals fits."""
MAX_LANES = 150
"""Past this, as in a hall of gaming tables, a grid shows less than a list."""
router = APIRouter()


class Grid(NamedTuple):
    """Where things go, as values of CSS's `grid-area`: rooms across, and a row from each start or end to the next."""

    rooms: dict[str, str]
    showings: dict[str, str]


@router.get("/timetable")
def timetable_page(context: SignedIn, day: str = "") -> Response:
    """One day, or what a search finds on all."""
    programme = context.programme
    shown = next((one for one in programme.days if one.isoformat() == day), programme.days[0])
    sessions = chain.from_iterable(programme.by_day.values()) if context.search else programme.by_day[shown]
    listing = context.listing(sessions, _searched_text, SESSIONS_ON_A_PAGE)
    is_whole_day = not context.search and listing.total == len(listing.rows)
    return context.render(
        "setup/timetable",
        day=shown,
        listing=listing,
        grid=_grid(listing.rows) if is_whole_day else None,
        progress=progress(context.store),
        guessed=guessed(programme),
        title_of=_title_of,
    )


def _searched_text(listed: Listed) -> str:
    return " ".join([listed.activity.title, listed.showing.room, *listed.activity.people])


def _title_of(skipped: Skipped) -> str:
    """From a place such as "row 3 (Welcome)"."""
    found = re.search(r" \((.*)\)$", skipped.where)
    return found[1] if found else ""


def _grid(sessions: Sequence[Listed]) -> Grid | None:
    """They are in order of time. A room has as many lanes as sessions at once, and a break for all spans them."""
    showings = [listed.showing for listed in sessions]
    moments = sorted({moment for showing in showings for moment in (showing.opens, showing.closes)})
    rows = {moment: row for row, moment in enumerate(moments, 2)}
    for_all = {one.id for one in showings if not one.room and _is_alone(one, showings)}
    free_from: defaultdict[str, list[datetime]] = defaultdict(list)
    lanes = {}
    for showing in showings:
        if showing.id not in for_all:
            ends = free_from[showing.room]
            lane = next((lane for lane, end in enumerate(ends) if end <= showing.opens), len(ends))
            ends[lane : lane + 1] = [showing.closes]
            lanes[showing.id] = lane

    columns = {}
    width = 0
    for room in sorted(free_from, key=lambda room: (not room, room.casefold())):
        columns[room] = width + 1
        width += len(free_from[room])
    if not 0 < width <= MAX_LANES:
        return None

    def area(showing: Showing) -> str:
        if showing.id in for_all:
            return f"{rows[showing.opens]}/1/{rows[showing.closes]}/span {width}"
        return f"{rows[showing.opens]}/{columns[showing.room] + lanes[showing.id]}/{rows[showing.closes]}"

    headings = {room: f"1/{first}/2/span {len(free_from[room])}" for room, first in columns.items()}
    return Grid(headings, {showing.id: area(showing) for showing in showings})


def _is_alone(showing: Showing, showings: Sequence[Showing]) -> bool:
    return not any(
        other is not showing and other.opens < showing.closes and showing.opens < other.closes for other in showings
    )
