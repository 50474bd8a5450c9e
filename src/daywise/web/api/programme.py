"""What is on. Only "for you" depends on who asks."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Annotated

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Response
from numpy.typing import NDArray

from daywise.programme import Activity, Appointment, Attendee, Level, Visit
from daywise.service.documents import activity_json, entry
from daywise.service.event import Snapshot
from daywise.service.schemas import ActivityPage, Entry, EventJson, Listing
from daywise.service.search_index import Anchor, Order
from daywise.service.wishes import applicable
from daywise.web.api.inputs import MOST_INTERESTS, Line, Moment, RoomName, distinct
from daywise.web.api.session import Calling, Visiting, answer

SIMILAR, STARTERS, ALTERNATIVES = 5, 6, 6
router = APIRouter(prefix="/api", tags=["programme"])


@router.get("/event", response_model=EventJson)
def event(caller: Visiting) -> Response:
    """The event's days, rooms, categories and clock."""
    live = caller.event.snapshot()
    programme, catalogue = live.programme, live.search_index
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
    order: Order = "time",
    offset: Annotated[int, Query(ge=0, le=10**7)] = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """Searches the programme. `for-you` lists each unpicked activity once, the best first, with a reason."""
    live, now, attendee, scores = caller.event.snapshot(), caller.event.now(), None, None
    programme, catalogue = live.programme, live.search_index
    if order == "for-you":
        attendee = caller.account().attendee(programme) if caller.token else Attendee()
        scores = _scores(live, attendee, attendee.levels)
    after = now if upcoming and now < catalogue.ends else None
    rows = catalogue.find(q, day=day, category=category, room=room, after=after, order=order, scores=scores)
    return answer({"total": len(rows), "entries": _entries(live, rows[offset : offset + limit], attendee)})


@router.get("/me/alternatives", response_model=list[Entry])
def alternatives(caller: Calling, since: Moment, until: Moment) -> Response:
    """The best things to do instead, in this stretch of the plan, that leave time to walk from and to the rest."""
    agenda = caller.agenda()
    live, programme, wishes = agenda.live, agenda.programme, agenda.account.wishes
    since, until = programme.clock.instant(since), programme.clock.instant(until)
    fixed: list[Visit | Appointment] = [*agenda.visits, *applicable(programme, wishes).appointments]
    opens, closes = programme.clock.span(programme.clock.day_of(since))
    spare = timedelta(minutes=wishes.buffer)
    before = max(
        [Anchor(agenda.now or opens), *(Anchor(one.end + spare, one.room) for one in fixed if one.end <= since)]
    )
    after = min([Anchor(closes), *(Anchor(one.start - spare, one.room) for one in fixed if one.start >= until)])
    fitting = live.search_index.fitting(
        (since, until), before, after, live.guide.planner(applicable(programme, wishes)).options.walks
    )
    attendee = agenda.account.attendee(programme)
    done = [pick.activity for pick in attendee.picks if pick.level in (Level.SKIP, Level.ATTENDED)]
    scores = _scores(live, attendee, [*done, *(visit.activity.id for visit in agenda.visits)])
    return answer(_entries(live, live.search_index.find(among=fitting, scores=scores)[:ALTERNATIVES], attendee))


@router.get("/activities/{id:path}", response_model=ActivityPage)
def activity(caller: Visiting, id: str) -> Response:
    """One activity, with all its showings and the activities most like it."""
    live = caller.event.snapshot()
    if id in live.cancelled:
        raise HTTPException(410, f"“{live.cancelled[id]}” has been cancelled.")
    if id not in live.programme.index:
        raise HTTPException(404, "The programme has no such activity.")
    similar = _still_on(live, live.ranker.similar(id, 3 * SIMILAR), caller.event.now())[:SIMILAR]
    return answer({**activity_json(live.programme, live.programme.activity(id)), "similar": similar})


@router.get("/starters", response_model=list[Entry])
def starters(caller: Visiting, interest: Annotated[list[Line], Query(max_length=MOST_INTERESTS)] = []) -> Response:  # noqa: B006
    """A few varied activities for a newcomer with these interests to react to."""
    live = caller.event.snapshot()
    found = live.ranker.starters(Attendee("", distinct(interest)), 3 * STARTERS)
    return answer(_still_on(live, found, caller.event.now())[:STARTERS])


def _still_on(live: Snapshot, activities: Iterable[Activity], now: datetime) -> list[Entry]:
    """The next showing of each that can still be done. Once the event is over, all count again."""
    entries = []
    for one in activities:
        if ahead := [s for s in one.showings if now <= s.closes - s.duration or now >= live.search_index.ends]:
            entries.append(entry(live.programme, one, min(ahead, key=lambda showing: showing.opens)))
    return entries


def _scores(live: Snapshot, attendee: Attendee, without: Iterable[str]) -> NDArray[np.floating]:
    scores = live.ranker.score([attendee])[0].copy()
    scores[[live.programme.index[id] for id in without]] = 0
    return scores


def _entries(live: Snapshot, rows: NDArray[np.intp], attendee: Attendee | None) -> list[Entry]:
    """With reasons, if they are for an attendee."""
    reasons = live.ranker.reasons(attendee, live.search_index.activity[rows].tolist()) if attendee else [""] * len(rows)
    pairs = zip(rows.tolist(), reasons, strict=True)
    return [entry(live.programme, *live.search_index.rows[row], reason=reason) for row, reason in pairs]
