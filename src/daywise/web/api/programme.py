"""What is on. Only "for you" depends on who asks."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response

from daywise.programme import Activity, Attendee, Programme
from daywise.web.api.caller import Calling, Visiting, answer
from daywise.web.api.inputs import MOST_INTERESTS, Line, Moment, RoomName, distinct
from daywise.web.catalogue import Order
from daywise.web.documents import activity_json, entry
from daywise.web.shapes import ActivityPage, Entry, EventJson, Listing

SIMILAR, STARTERS = 5, 6
router = APIRouter(prefix="/api", tags=["programme"])


@router.get("/event", response_model=EventJson)
def event(caller: Visiting) -> Response:
    """The event's days, rooms, categories and clock."""
    live = caller.event.live()
    programme, catalogue = live.programme, live.catalogue
    facts = ("price", "min_age", "recorded")
    described: EventJson = {
        "uid": live.edition.uid,
        "title": programme.title,
        "timezone": programme.clock.zone,
        "day_change": programme.clock.day_change.isoformat("minutes"),
        "revision": live.revision,
        "simulated": live.edition.simulated,
        "now": caller.event.now().isoformat(),
        "starts": catalogue.starts.isoformat(),
        "ends": programme.clock.local(catalogue.ends).isoformat(),
        "hours": [wall.isoformat("minutes") for wall in catalogue.hours],
        "activities": len(programme.activities),
        "days": [day.isoformat() for day in programme.days],
        "categories": catalogue.categories,
        "topics": list(live.topics),
        "languages": catalogue.languages,
        "offers": [fact for fact in facts if any(getattr(one, fact) is not None for one in programme.activities)],
        "rooms": [
            {"name": r.name, "latitude": r.latitude, "longitude": r.longitude, "floor": r.floor, "building": r.building}
            for r in programme.rooms
        ],
    }
    return answer(described)


@router.get("/showings", response_model=Listing)
def showings(
    caller: Calling,
    q: Annotated[str, Query(max_length=200, description="Words that must all occur.")] = "",
    day: date | None = None,
    category: Annotated[str, Query(max_length=500)] = "",
    room: RoomName = "",
    upcoming: Annotated[bool, Query(description="During the event, leave out what is over.")] = False,
    since: Annotated[Moment | None, Query(description="With `until`: only what fits between the two.")] = None,
    until: Moment | None = None,
    order: Order = "time",
    offset: Annotated[int, Query(ge=0, le=10**7)] = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """Searches the programme. `for-you` lists each unpicked activity once, the best first, with a reason."""
    live, now, attendee, scores = caller.event.live(), caller.event.now(), Attendee(), None
    programme, catalogue = live.programme, live.catalogue
    if order == "for-you":
        attendee = caller.account().attendee(programme) if caller.token else attendee
        scores = live.ranker.score([attendee])[0].copy()
        scores[[programme.index[pick.activity] for pick in attendee.picks]] = 0
    after = now if upcoming and now < catalogue.ends else None
    between = (programme.clock.instant(since), programme.clock.instant(until)) if since and until else None
    rows = catalogue.find(
        q, day=day, category=category, room=room, after=after, between=between, order=order, scores=scores
    )
    page = rows[offset : offset + limit]
    reasons = [""] * len(page) if scores is None else live.ranker.reasons(attendee, catalogue.activity[page].tolist())
    entries = [
        entry(programme, *catalogue.rows[row], reason=why) for row, why in zip(page.tolist(), reasons, strict=True)
    ]
    return answer({"total": len(rows), "entries": entries})


@router.get("/activities/{id:path}", response_model=ActivityPage)
def activity(caller: Visiting, id: str) -> Response:
    """One activity, with all its showings and the activities most like it."""
    live = caller.event.live()
    if id in live.cancelled:
        raise HTTPException(410, f"“{live.cancelled[id]}” has been cancelled.")
    if id not in live.programme.index:
        raise HTTPException(404, "The programme has no such activity.")
    similar = _first_showings(live.programme, live.ranker.similar(id, SIMILAR))
    return answer({**activity_json(live.programme, live.programme.activity(id)), "similar": similar})


@router.get("/starters", response_model=list[Entry])
def starters(caller: Visiting, interest: Annotated[list[Line], Query(max_length=MOST_INTERESTS)] = []) -> Response:  # noqa: B006
    """A few varied activities for a newcomer with these interests to react to."""
    live = caller.event.live()
    return answer(_first_showings(live.programme, live.ranker.starters(Attendee("", distinct(interest)), STARTERS)))


def _first_showings(programme: Programme, activities: Iterable[Activity]) -> list[Entry]:
    return [entry(programme, one, min(one.showings, key=lambda showing: showing.opens)) for one in activities]
