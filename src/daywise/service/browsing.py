"""Looking through the programme: searches, suggestions and single activities."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from daywise.programme import Activity, Attendee, Showing
from daywise.programme.messages import Message
from daywise.programme.plan import NO_REASON
from daywise.service.errors import GoneError, NotFoundError
from daywise.service.messages import ActivityCancelled, ActivityNotListed
from daywise.service.search_index import Query
from daywise.service.snapshot import Snapshot

SIMILAR_COUNT = 5
STARTER_COUNT = 6
OVERSAMPLING = 3
"""The scorer knows no clock, so it is asked for this many times as many, of which some will be over."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A showing in a list, with the reason if it is a suggestion."""

    activity: Activity
    showing: Showing
    reason: Message = NO_REASON


@dataclass(frozen=True, slots=True)
class Results:
    """One page of hits, and how many there are on all pages."""

    total: int
    hits: list[Hit]


def search(snapshot: Snapshot, query: Query, page: slice, *, by_room: bool = False) -> Results:
    """The showings that match: the best first, or room by room."""
    index = snapshot.search_index
    rows = index.by_room(query) if by_room else index.by_relevance(query)
    return Results(len(rows), [Hit(*index.rows[row]) for row in rows[page].tolist()])


def recommend(snapshot: Snapshot, query: Query, page: slice, attendee: Attendee) -> Results:
    """Each matching activity that the attendee has not picked, once, the best first."""
    index = snapshot.search_index
    scores = snapshot.guide.scorer.score([attendee])[0].copy()
    scores[[snapshot.programme.index[id] for id in attendee.levels]] = 0
    rows = index.by_score(query, scores)
    shown = rows[page].tolist()
    reasons = snapshot.guide.scorer.reasons(attendee, index.activity[shown].tolist())
    listed = (index.rows[row] for row in shown)
    hits = [Hit(activity, showing, reason) for (activity, showing), reason in zip(listed, reasons, strict=True)]
    return Results(len(rows), hits)


def upcoming_since(snapshot: Snapshot, now: datetime) -> datetime | None:
    """The time before which showings count as over. Once the whole event is, none does, so that it can be browsed."""
    return None if snapshot.overview.is_over(now) else now


def look_up(snapshot: Snapshot, id: str) -> Activity:
    """Raises GoneError if the activity has been cancelled, and NotFoundError if there never was one."""
    if id in snapshot.cancelled:
        raise GoneError(ActivityCancelled(snapshot.cancelled[id]))
    if id not in snapshot.programme.index:
        raise NotFoundError(ActivityNotListed())
    return snapshot.programme.activity(id)


def similar(snapshot: Snapshot, activity: Activity, now: datetime) -> list[Hit]:
    """The activities most like this one that can still be done."""
    found = snapshot.guide.scorer.similar(activity.id, OVERSAMPLING * SIMILAR_COUNT)
    return _next_showings(found, upcoming_since(snapshot, now))[:SIMILAR_COUNT]


def starters(snapshot: Snapshot, interests: tuple[str, ...], now: datetime) -> list[Hit]:
    """A few varied activities for a newcomer to react to."""
    found = snapshot.guide.scorer.starters(Attendee("", interests), OVERSAMPLING * STARTER_COUNT)
    return _next_showings(found, upcoming_since(snapshot, now))[:STARTER_COUNT]


def _next_showings(activities: Iterable[Activity], since: datetime | None) -> list[Hit]:
    """The first showing of each that can still be done whole. Activities without one are left out."""
    hits = []
    for activity in activities:
        ahead = [one for one in activity.showings if since is None or since + one.duration <= one.closes]
        if ahead:
            hits.append(Hit(activity, min(ahead, key=lambda showing: showing.opens)))
    return hits
