"""What changed between two versions of a programme, and what carries across: picks, visits, ids and rooms."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from typing import Self

from daywise.programme.attendees import Attendee, Level, Pick
from daywise.programme.identity import pick_of, picked_showings
from daywise.programme.lookup import fold
from daywise.programme.matching import in_other_tracks, match
from daywise.programme.model import Activity, Listed, Programme, Room, Showing, with_ids
from daywise.programme.plan import Visit


@dataclass(frozen=True, slots=True)
class Change:
    """One showing before and after. `activity` is the new one, unless this is a cancellation; `was` is the old id."""

    activity: Activity
    old: Showing | None
    new: Showing | None
    was: str = ""


@dataclass(frozen=True)
class Revision:
    """The showings that changed; one can be both retimed and moved.

    Attributes:
        ids: The new id of every activity that goes on, by its old id.
        successors: What became of every showing that goes on, changed or not, by its old id.
    """

    old: Programme
    new: Programme
    added: tuple[Change, ...]
    cancelled: tuple[Change, ...]
    retimed: tuple[Change, ...]
    moved: tuple[Change, ...]
    ids: Mapping[str, str]
    successors: Mapping[str, Listed]

    def carry_pick(self, pick: Pick) -> Pick | None:
        """The pick in the new programme, or None if its activity is gone. Any showing stands in for a lost one."""
        if pick.activity not in self.ids:
            return None
        named = picked_showings(self.old.activity(pick.activity), pick) if pick.names_showing else ()
        for old in named:
            if old.id in self.successors:
                activity, new = self.successors[old.id]
                carried = pick_of(new, replace(pick, activity=activity.id))
                return carried if pick.showing else replace(carried, showing="")
        return replace(pick, activity=self.ids[pick.activity], start=None, showing="")

    def carry(self, attendee: Attendee) -> Attendee:
        """The attendee in the new programme, without the picks that `lost` lists."""
        return replace(attendee, picks=tuple(filter(None, map(self.carry_pick, attendee.picks))))

    def carry_visits(self, visits: Iterable[Visit]) -> tuple[Visit, ...]:
        """The visits whose showings keep their times, in the new programme: the start of a stable new plan."""
        carried = []
        for visit in visits:
            if visit.showing.id in self.successors:
                activity, showing = self.successors[visit.showing.id]
                if _same_times(visit.showing, showing):
                    carried.append(replace(visit, activity=activity, showing=showing, fallback=None))
        return tuple(carried)

    def carry_ids(self, activity_ids: Mapping[str, str]) -> Programme:
        """The new programme under lasting ids: each showing that goes on has its old one, and no other has.

        `activity_ids` gives each activity's lasting id, by its id in the new programme.
        """
        old_ids = {showing.id: old_id for old_id, (_, showing) in self.successors.items()}
        taken = {*self.old.showings, *self.successors}

        def lasting(activity_id: str, showing: Showing) -> Showing:
            if old_ids.get(showing.id) == showing.id:
                return showing
            if showing.id in old_ids:
                return replace(showing, id=old_ids[showing.id])
            [fresh] = with_ids(activity_id, [replace(showing, id="")], taken)
            return fresh

        activities = []
        for activity in self.new.activities:
            id = activity_ids[activity.id]
            showings = tuple(lasting(id, showing) for showing in activity.showings)
            is_same = id == activity.id and showings == activity.showings
            activities.append(activity if is_same else replace(activity, id=id, showings=showings))
        return replace(self.new, activities=tuple(activities))

    def lost(self, attendee: Attendee) -> tuple[Activity, ...]:
        """The activities that the attendee wanted and that are cancelled altogether."""
        gone = (pick.activity for pick in self._wanted(attendee) if pick.activity not in self.ids)
        return tuple(map(self.old.activity, gone))

    def touching(self, attendee: Attendee) -> Self:
        """Only the changes to what the attendee picked in the old programme, with new showings of those activities."""
        picks = self._wanted(attendee)
        showings = {showing for pick in picks for showing in picked_showings(self.old.activity(pick.activity), pick)}
        activities = {self.ids.get(pick.activity) for pick in picks}
        return replace(
            self,
            added=tuple(change for change in self.added if change.activity.id in activities),
            cancelled=tuple(change for change in self.cancelled if change.old in showings),
            retimed=tuple(change for change in self.retimed if change.old in showings),
            moved=tuple(change for change in self.moved if change.old in showings),
        )

    def _wanted(self, attendee: Attendee) -> list[Pick]:
        levels = attendee.levels
        known = (pick for pick in attendee.picks if pick.activity in self.old.index)
        return [pick for pick in known if levels[pick.activity] != Level.SKIP]


def diff(old: Programme, new: Programme, former: Sequence[Activity] = ()) -> Revision:
    """Matches showings by guid, by id, then by title and people. Raises DaywiseError for two different events.

    `former` holds activities that left before the old version. Those that return count as going on.
    """
    ids: dict[str, str] = {}
    successors = {}
    retimed = []
    moved = []
    for was, now in match(old, new, former):
        ids.setdefault(was.activity.id, now.activity.id)
        successors[was.showing.id] = Listed(now.activity, now.showing)
        change = Change(now.activity, was.showing, now.showing, was.activity.id)
        if not _same_times(was.showing, now.showing):
            retimed.append(change)
        if was.showing.room != now.showing.room:
            moved.append(change)
    ids |= _reentered(old, new, ids)
    continued = {showing.id for _, showing in successors.values()}
    added = (Change(activity, None, showing) for activity, showing in _other_than(continued, new))
    cancelled = (Change(activity, showing, None, activity.id) for activity, showing in _other_than(successors, old))
    return Revision(old, new, tuple(added), tuple(cancelled), tuple(retimed), tuple(moved), ids, successors)


def with_venue(programme: Programme, earlier: Programme) -> Programme:
    """Rooms and walks mostly come from tables of their own, so a revision keeps what it does not mention."""
    rooms = {room.name: room for room in earlier.rooms if room != Room(room.name)}
    for room in programme.rooms:
        stated = {name: value for name, value in asdict(room).items() if value not in (None, "")}
        rooms[room.name] = replace(rooms.get(room.name, room), **stated)
    order = dict.fromkeys(room.name for room in (*earlier.rooms, *programme.rooms) if room.name in rooms)
    travel = {**earlier.travel, **programme.travel}
    return replace(programme, rooms=tuple(rooms[name] for name in order), travel=travel)


def _same_times(one: Showing, other: Showing) -> bool:
    return one.opens == other.opens and one.closes == other.closes


def _other_than(ids: Container[str], programme: Programme) -> list[Listed]:
    """The programme's showings without those that have these ids, in order of time."""
    in_order = chain.from_iterable(programme.by_day.values())
    return [listed for listed in in_order if listed.showing.id not in ids]


def _reentered(old: Programme, new: Programme, ids: Mapping[str, str]) -> dict[str, str]:
    """More `ids`: a showing that was withdrawn and entered afresh is new, but people still like its activity."""

    def signature(activity: Activity) -> tuple[str, frozenset[str]]:
        return fold(activity.title), frozenset(activity.people)

    continued = set(ids.values())
    heirs = {signature(activity): activity for activity in new.activities if activity.id not in continued}
    ended = (activity for activity in old.activities if activity.id not in ids)
    pairs = ((activity, heirs.get(signature(activity))) for activity in ended)
    return {activity.id: heir.id for activity, heir in pairs if heir and not in_other_tracks(activity, heir)}
