"""Gives a new version of the source the ids of all that came before, so that no pick has to be rewritten."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from daywise.changes.rooms import renamed_rooms, with_room_names
from daywise.programme.lookup import fold
from daywise.programme.model import Activity, Programme, Showing
from daywise.programme.revisions import diff, with_venue


@dataclass(frozen=True)
class Past:
    """All the activities that an event has had.

    Attributes:
        source: The last version.
        live: The same with the organiser's changes.
        former: Those that have left the live programme, as they last were.
        titles: The titles of those, by id. Of what was cancelled under the first release, nothing more is known.
    """

    source: Programme
    live: Programme
    former: tuple[Activity, ...]
    titles: Mapping[str, str]


def first_version(programme: Programme, used: Iterable[str] = ()) -> Programme:
    """The programme with ids that any database can hold, and none of which has been `used`."""
    taken = set(used)
    ids = ((activity, _fresh_id(activity.id, taken)) for activity in programme.activities)
    activities = (activity if id == activity.id else replace(activity, id=id) for activity, id in ids)
    return replace(programme, activities=tuple(activities))


def next_version(past: Past, programme: Programme) -> Programme:
    """The programme under lasting ids, with what is known of the venue. Raises DaywiseError for another event.

    A new activity never inherits the picks of another whose id it has. One that was cancelled may return.
    """
    absent = {one.id: one for one in (*past.former, *past.live.activities) if one.id not in past.source.index}
    revision = diff(_as_taken_over(past, programme), programme, former=tuple(absent.values()))
    lasting = {new_id: old_id for old_id, new_id in reversed(list(revision.ids.items()))}
    lasting = _known_by_title(past, programme, lasting) | lasting
    taken = {*past.source.ids, *past.live.ids, *past.titles}
    for activity in programme.activities:
        if activity.id not in lasting:
            lasting[activity.id] = _fresh_id(activity.id, taken)
    version = revision.carry_ids(lasting)
    return with_venue(version, with_room_names(past.source, renamed_rooms(past.source, version)))


def _as_taken_over(past: Past, programme: Programme) -> Programme:
    """The last version with those of the organiser's moves and repeats that the new one has too."""

    def place(activity: Activity, showing: Showing) -> tuple[object, ...]:
        return fold(activity.title), showing.room, showing.opens

    changed = [
        (past.source.activity(live.id), live)
        for live in past.live.activities
        if live.id in past.source.index and live.showings != past.source.activity(live.id).showings
    ]
    if not changed:
        return past.source
    places = {place(*listed) for listed in programme.showings.values()}
    activities = {activity.id: activity for activity in past.source.activities}
    for activity, live in changed:
        showings = {showing.id: showing for showing in activity.showings}
        showings |= {showing.id: showing for showing in live.showings if place(activity, showing) in places}
        activities[activity.id] = replace(activity, showings=tuple(showings.values()))
    return replace(past.source, activities=tuple(activities.values()))


def _known_by_title(past: Past, programme: Programme, lasting: Mapping[str, str]) -> dict[str, str]:
    """Where only a title was kept, it must come with the old id, or be the only one of its kind on both sides."""
    known = {activity.id for activity in (*past.former, *past.source.activities)}
    bare = {id: title for id, title in past.titles.items() if id not in known}
    old_counts = Counter([*past.titles.values(), *(activity.title for activity in past.live.activities)])
    new_counts = Counter(activity.title for activity in programme.activities)
    unique = {title: id for id, title in bare.items() if old_counts[title] == new_counts[title] == 1}
    found = {}
    for activity in programme.activities:
        id = activity.id if bare.get(activity.id) == activity.title else unique.get(activity.title)
        if id and activity.id not in lasting:
            found[activity.id] = id
    return found


def _fresh_id(wanted: str, taken: set[str]) -> str:
    """It is then taken."""
    stem = wanted.replace("\0", "~")  # PostgreSQL holds no NUL in text
    id = stem
    count = 1
    while id in taken:
        count += 1
        id = f"{stem}~{count}"
    taken.add(id)
    return id
