"""What is on. Only "for you" depends on who asks."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from daywise.service import browsing, search_index
from daywise.service.look.settings import look_of
from daywise.service.organising.retention import current_retention
from daywise.web.api import views
from daywise.web.api.inputs import MAX_INTERESTS, Line, RoomName, distinct
from daywise.web.api.schemas import ActivityPage, Entry, EventJson, Listing
from daywise.web.api.session import CurrentEvent, CurrentSession
from daywise.web.api.views import json_response

router = APIRouter(prefix="/api", tags=["programme"])


@router.get("/event", response_model=EventJson)
def event(event: CurrentEvent) -> Response:
    """The event's days, rooms, categories, clock and look."""
    deletion_day = current_retention(event.store).day
    return json_response(views.event(event.snapshot(), event.now(), look_of(event.store), deletion_day))


@router.get("/showings", response_model=Listing)
def showings(
    session: CurrentSession,
    q: Annotated[str, Query(max_length=200, description="Words that must all occur.")] = "",
    day: date | None = None,
    category: Annotated[str, Query(max_length=500)] = "",
    room: RoomName = "",
    upcoming: Annotated[bool, Query(description="During the event, leave out what is over.")] = False,
    order: Literal["time", "room", "for-you"] = "time",
    offset: Annotated[int, Query(ge=0, le=10**7)] = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """Searches the programme. `for-you` lists each unpicked activity once, the best first, with a reason."""
    snapshot = session.event.snapshot()
    since = browsing.upcoming_since(snapshot, session.event.now()) if upcoming else None
    query = search_index.Query(text=q, day=day, category=category, room=room, closes_after=since)
    page = slice(offset, offset + limit)
    if order == "for-you":
        results = browsing.recommend(snapshot, query, page, session.attendee(snapshot.programme))
    else:
        results = browsing.search(snapshot, query, page, by_room=order == "room")
    return json_response(Listing(total=results.total, entries=views.entries(snapshot.programme, results.hits)))


@router.get("/activities/{id:path}", response_model=ActivityPage)
def activity(event: CurrentEvent, id: str) -> Response:
    """One activity, with all its showings and the activities most like it."""
    snapshot = event.snapshot()
    found = browsing.look_up(snapshot, id)
    similar = views.entries(snapshot.programme, browsing.similar(snapshot, found, event.now()))
    return json_response({**views.activity(snapshot.programme, found), "similar": similar})


@router.get("/starters", response_model=list[Entry])
def starters(event: CurrentEvent, interest: Annotated[list[Line], Query(max_length=MAX_INTERESTS)] = []) -> Response:  # noqa: B006
    """A few varied activities for a newcomer with these interests to react to."""
    snapshot = event.snapshot()
    hits = browsing.starters(snapshot, distinct(interest), event.now())
    return json_response(views.entries(snapshot.programme, hits))
