"""What changed between two versions of a programme, and how picks carry across."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from typing import NamedTuple, Self

from daywise.programme.attendees import Attendee, Level, Pick
from daywise.programme.errors import DaywiseError
from daywise.programme.lookup import fold
from daywise.programme.model import Activity, Programme, Showing
from daywise.programme.plan import Visit

GUID = 16  # characters from which an identifier is too long to be given to something else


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
        successors: What became of every showing that goes on, changed or not, by its activity's old id and itself.
    """

    old: Programme
    new: Programme
    added: tuple[Change, ...]
    cancelled: tuple[Change, ...]
    retimed: tuple[Change, ...]
    moved: tuple[Change, ...]
    ids: Mapping[str, str]
    successors: Mapping[tuple[str, Showing], Change]

    def carry_pick(self, pick: Pick) -> Pick | None:
        """The pick in the new programme, or None if its activity is gone. Any showing stands in for a lost one."""
        if pick.activity not in self.ids:
            return None
        for showing in self._named(pick) if pick.start else ():
            if (change := self.successors.get((pick.activity, showing))) and change.new:
                start = pick.start if change.new.opens == showing.opens else change.new.opens
                return replace(pick, activity=change.activity.id, start=start)
        return replace(pick, activity=self.ids[pick.activity], start=None)

    def carry(self, attendee: Attendee) -> Attendee:
        """The attendee in the new programme, without the picks that `lost` lists."""
        return replace(attendee, picks=tuple(filter(None, map(self.carry_pick, attendee.picks))))

    def carry_visits(self, visits: Iterable[Visit]) -> tuple[Visit, ...]:
        """The visits whose showings keep their times, in the new programme: the start of a stable new plan."""
        changes = ((visit, self.successors.get((visit.activity.id, visit.showing))) for visit in visits)
        return tuple(
            replace(visit, activity=change.activity, showing=change.new, fallback=None)
            for visit, change in changes
            if change and change.new and _times(change.new) == _times(visit.showing)
        )

    def lost(self, attendee: Attendee) -> tuple[Activity, ...]:
        """The activities that the attendee wanted and that are cancelled altogether."""
        return tuple(self.old.activity(p.activity) for p in self._wanted(attendee) if p.activity not in self.ids)

    def touching(self, attendee: Attendee) -> Self:
        """Only the changes to what the attendee picked in the old programme, with new showings of those activities."""
        picks = self._wanted(attendee)
        showings = {(pick.activity, showing) for pick in picks for showing in self._named(pick)}
        activities = {self.ids.get(pick.activity) for pick in picks}

        def theirs(changes: Iterable[Change]) -> tuple[Change, ...]:
            return tuple(c for c in changes if ((c.was, c.old) in showings if c.old else c.activity.id in activities))

        added, cancelled, retimed, moved = map(theirs, (self.added, self.cancelled, self.retimed, self.moved))
        return replace(self, added=added, cancelled=cancelled, retimed=retimed, moved=moved)

    def _wanted(self, attendee: Attendee) -> list[Pick]:
        levels = attendee.levels
        return [p for p in attendee.picks if p.activity in self.old.index and levels[p.activity] != Level.SKIP]

    def _named(self, pick: Pick) -> list[Showing]:
        showings = self.old.activity(pick.activity).showings
        exact = [showing for showing in showings if showing.opens == pick.start]
        return exact or [s for s in showings if pick.start is None or s.opens <= pick.start < s.closes]


def _times(showing: Showing) -> tuple[datetime, datetime]:
    return showing.opens, showing.closes


class _Entry(NamedTuple):
    activity: Activity
    showing: Showing
    title: str


def _entries(programme: Programme) -> list[_Entry]:
    return [
        _Entry(activity, showing, fold(activity.title))
        for day in programme.by_day.values()
        for activity, showing in day
    ]


def diff(old: Programme, new: Programme) -> Revision:
    """Matches showings by guid, by id, then by title and people. Raises DaywiseError for two different events."""
    before, after = _entries(old), _entries(new)
    matched = _match(before, after)
    _check_same_event(old, new, [(before[k], after[j]) for k, j in matched.items()])
    kept = [
        Change(after[j].activity, before[k].showing, after[j].showing, before[k].activity.id)
        for k, j in sorted(matched.items())
    ]
    ids = {change.was: change.activity.id for change in reversed(kept)}
    # A showing that was withdrawn and entered afresh is a new one, but people who liked its activity still do.
    continued = set(ids.values())
    heirs = {(fold(a.title), frozenset(a.people)): a.id for a in new.activities if a.id not in continued}
    for activity in old.activities:
        if activity.id not in ids and (heir := heirs.get((fold(activity.title), frozenset(activity.people)))):
            ids[activity.id] = heir
    taken = set(matched.values())
    return Revision(
        old,
        new,
        tuple(Change(e.activity, None, e.showing) for j, e in enumerate(after) if j not in taken),
        tuple(Change(e.activity, e.showing, None, e.activity.id) for k, e in enumerate(before) if k not in matched),
        tuple(c for c in kept if c.old and c.new and _times(c.old) != _times(c.new)),
        tuple(c for c in kept if c.old and c.new and c.old.room != c.new.room),
        ids,
        {(change.was, change.old): change for change in kept if change.old},
    )


def _match(before: list[_Entry], after: list[_Entry]) -> dict[int, int]:
    matched: dict[int, int] = {}
    left, right = dict(enumerate(before)), dict(enumerate(after))

    def pair(identity: Callable[[_Entry], Hashable], fits: Callable[[_Entry, _Entry], bool] | None = None) -> None:
        """Pairs entries of one identity: those that stayed put first, and the rest in order of time."""
        for detail in _DETAILS:
            waiting: dict[Hashable, deque[int]] = {}
            for j, entry in right.items():
                if key := identity(entry):
                    waiting.setdefault((key, detail(entry.showing)), deque()).append(j)
            for k, entry in list(left.items()):
                queue = waiting.get((identity(entry), detail(entry.showing)))
                if queue and (fits is None or fits(entry, right[queue[0]])):
                    matched[k] = queue.popleft()
                    del left[k], right[matched[k]]

    pair(lambda e: e.showing.uid and (e.showing.uid, e.title))
    pair(lambda e: len(e.showing.uid) >= GUID and e.showing.uid)
    pair(lambda e: (e.activity.id, e.title))
    pair(lambda e: (e.title, frozenset(e.activity.people)))
    pair(lambda e: e.title, _recast)
    # Short ids come last, and need a second sign: some files number their rows afresh each time.
    pair(lambda e: e.activity.id, _renamed)
    pair(lambda e: e.activity.people and (frozenset(e.activity.people), e.showing.opens), _renamed)
    return matched


_DETAILS: tuple[Callable[[Showing], Hashable], ...] = (
    lambda showing: (showing.opens, showing.room),
    lambda showing: showing.opens,
    lambda showing: showing.opens.date(),
    lambda showing: None,
)


def _recast(old: _Entry, new: _Entry) -> bool:
    """Whether entries of one title but not the same people are one thing, unlike two authors' "Reading"."""
    one, other = old.activity, new.activity
    shared = set(one.people) & set(other.people) or (one.description and one.description == other.description)
    return bool(shared) or not (one.people and other.people)


def _renamed(old: _Entry, new: _Entry) -> bool:
    one, other = old.activity, new.activity
    if set(one.people) & set(other.people) or (one.description and one.description == other.description):
        return True
    if (old.showing.opens, old.showing.room) == (new.showing.opens, new.showing.room) and not one.people:
        return True
    return (
        old.title in new.title
        or new.title in old.title
        or SequenceMatcher(None, old.title[:200], new.title[:200]).ratio() > 0.6
    )


def _check_same_event(old: Programme, new: Programme, pairs: list[tuple[_Entry, _Entry]]) -> None:
    """Next year's edition keeps its "Welcome" and its ids, so other dates call for nearly everything to match."""
    sizes = [sum(not activity.filler for activity in programme.activities) for programme in (old, new)]
    if not min(sizes):
        return
    shared = len({a.activity.id for a, b in pairs if a.title == b.title and not a.activity.filler})
    apart = max(old.days[0], new.days[0]) - min(old.days[-1], new.days[-1]) > timedelta(days=7)
    guids = sum(len(a.showing.uid) >= GUID and a.showing.uid == b.showing.uid for a, b in pairs)
    if max(shared, guids) < (0.7 * max(sizes) if apart else 0.3 * min(sizes)):
        raise DaywiseError(
            f"these look like different events, not a revision: {old.title!r} starts on {old.days[0]}, {new.title!r} "
            f"on {new.days[0]}, and they share {shared} of {min(sizes)} activities"
        )
