"""Which showing a pick, a visit or an organiser's mark means.

A showing's id decides. A time is the second resort, for what people type and for what was written down under another
file's ids. `revisions` carries the ids from one version of a programme to the next.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from daywise.programme.attendees import Pick
from daywise.programme.model import Activity, Programme, Showing
from daywise.programme.plan import Visit


def showings_at(activity: Activity, start: datetime) -> tuple[Showing, ...]:
    """The activity's showings that open at `start`, or else those that are on then."""
    return _at(activity.showings, start)


def picked_showings(activity: Activity, pick: Pick) -> tuple[Showing, ...]:
    """The showings that a pick allows: all unless it names one, and none if it names one that is not there."""
    if not pick.names_showing:
        return activity.showings
    if showing := _with_id(activity, pick.showing):
        return (showing,)
    return showings_at(activity, pick.start) if pick.start else ()


def anchored(programme: Programme, pick: Pick) -> Pick:
    """The pick with the id and the present time of the showing that it names. If that is gone, any other will do."""
    if not pick.names_showing or pick.activity not in programme.index:
        return pick
    match picked_showings(programme.activity(pick.activity), pick):
        case []:
            return replace(pick, start=None, showing="")
        case [showing]:
            return pick_of(showing, pick)
        case _:  # Several rooms at one time, which is all that the attendee has asked for.
            return replace(pick, showing="")


def pick_of(showing: Showing, pick: Pick) -> Pick:
    """The pick, naming this showing. A time within a drop-in's window stays, since it tells the day."""
    inside = showing.drop_in and pick.start is not None and showing.opens <= pick.start < showing.closes
    return replace(pick, start=pick.start if inside else showing.opens, showing=showing.id)


def find_showing(programme: Programme, activity_id: str, id: str, *, room: str, start: datetime) -> Showing | None:
    """The activity's showing with this id, or else the one that is on in that room at that time."""
    if activity_id not in programme.index:
        return None
    activity = programme.activity(activity_id)
    if showing := _with_id(activity, id):
        return showing
    there = [showing for showing in activity.showings if showing.room == room]
    return next(iter(_at(there, start)), None)


def visited_showing(programme: Programme, visit: Visit) -> Showing | None:
    """What a visit's showing is in this programme, which may be a later version than the visit was planned in."""
    return find_showing(programme, visit.activity.id, visit.showing.id, room=visit.room, start=visit.start)


def marked_showings(programme: Programme, ids: Iterable[str]) -> frozenset[Showing]:
    """The showings with these ids, less the cancelled."""
    return frozenset(programme.showings[id].showing for id in ids if id in programme.showings)


def _with_id(activity: Activity, id: str) -> Showing | None:
    for showing in activity.showings:
        if showing.id == id:
            return showing
    return None


def _at(showings: Sequence[Showing], start: datetime) -> tuple[Showing, ...]:
    opening = tuple(showing for showing in showings if showing.opens == start)
    return opening or tuple(showing for showing in showings if showing.opens <= start < showing.closes)
