"""Record linkage: which showing of a new version of a programme is which of the old."""

from collections.abc import Callable, Hashable, Sequence
from datetime import timedelta
from difflib import SequenceMatcher
from typing import NamedTuple

from daywise.programme import faults
from daywise.programme.errors import DaywiseError
from daywise.programme.lookup import fold
from daywise.programme.model import Activity, Programme, Showing

MIN_GUID_LENGTH = 16  # from here on, an identifier is too long to be given to something else
MIN_TITLE_SIMILARITY = 0.6  # what difflib's manual calls a close match
MAX_COMPARED_LENGTH = 200  # of titles, since comparing two takes quadratic time

# Next year's edition keeps its "Welcome" and its ids, so on other dates most activities must match. On the same dates,
# a few are enough: an early version may be a sketch.
OTHER_DATES = timedelta(days=7)
MIN_SHARED_ON_OTHER_DATES = 0.7  # of the larger programme
MIN_SHARED_ON_SAME_DATES = 0.3  # of the smaller


class Entry(NamedTuple):
    """A showing with its activity, whose `title` is folded. A `former` one had left before the old version."""

    activity: Activity
    showing: Showing
    title: str
    former: bool = False


class Match(NamedTuple):
    old: Entry
    new: Entry


class _Rule(NamedTuple):
    """Two entries match if they have the same `key`, which is not empty, and `confirm` agrees."""

    key: Callable[[Entry], Hashable]
    confirm: Callable[[Entry, Entry], bool] = lambda old, new: True


def match(old: Programme, new: Programme, former: Sequence[Activity] = ()) -> list[Match]:
    """The showings that go on, in the old order of time. Raises DaywiseError for two different events.

    The `former` activities may return, and come last. They compete with the old version's from the first rule on, or
    one that returns would be taken for a namesake that has just gone.
    """
    before = _entries(old)
    for activity in former:
        for showing in activity.showings:
            before.setdefault(showing.id, Entry(activity, showing, fold(activity.title), former=True))
    unmatched = dict(before)
    candidates = _entries(new)
    successors: dict[str, Entry] = {}
    for rule in _RULES:
        for position in _POSITIONS:
            queues: dict[Hashable, list[Entry]] = {}
            for entry in candidates.values():
                if key := rule.key(entry):
                    queues.setdefault((key, position(entry.showing)), []).append(entry)
            if not queues:
                break
            for id, entry in list(unmatched.items()):
                queue = queues.get((rule.key(entry), position(entry.showing)), [])
                if found := next((other for other in queue if rule.confirm(entry, other)), None):
                    successors[id] = found
                    queue.remove(found)
                    del unmatched[id]
                    del candidates[found.showing.id]
    matches = [Match(entry, successors[id]) for id, entry in before.items() if id in successors]
    _check_same_event(old, new, matches)
    return matches


def _entries(programme: Programme) -> dict[str, Entry]:
    """By the showing's id, in order of time."""
    return {
        showing.id: Entry(activity, showing, fold(activity.title))
        for day in programme.by_day.values()
        for activity, showing in day
    }


def _guid(entry: Entry) -> str:
    return entry.showing.uid if len(entry.showing.uid) >= MIN_GUID_LENGTH else ""


def _share_content(one: Activity, other: Activity) -> bool:
    """Whether they have a person or their description in common."""
    same_description = bool(one.description) and one.description == other.description
    return same_description or not set(one.people).isdisjoint(other.people)


def in_other_tracks(one: Activity, other: Activity) -> bool:
    """Whether namesakes belong to different parts of the event, as each track's "Lightning Talks" does."""
    other_block = bool(one.block and other.block) and one.block != other.block
    other_categories = bool(one.categories and other.categories) and set(one.categories).isdisjoint(other.categories)
    return other_block or other_categories


def _same_slot(old: Entry, new: Entry) -> bool:
    return old.showing.opens == new.showing.opens and old.showing.room == new.showing.room


def _namesake(old: Entry, new: Entry) -> bool:
    """Whether entries of one title are one thing. What returns needs a second sign, and so does another track's."""
    if _same_slot(old, new):
        return True
    if in_other_tracks(old.activity, new.activity):
        # Tracks get renamed too. A description alone is no sign, since namesakes often share theirs.
        stayed = old.showing.room == new.showing.room and _share_content(old.activity, new.activity)
        return stayed or not set(old.activity.people).isdisjoint(new.activity.people)
    if old.former:
        same_block = bool(old.activity.block) and old.activity.block == new.activity.block
        return same_block or _share_content(old.activity, new.activity) or old.activity.id == new.activity.id
    return True


def _same_entry(old: Entry, new: Entry) -> bool:
    """Whether entries of one guid are one thing. A file that was made from a copy has old guids on new talks."""
    if old.title == new.title or _renamed(old, new):
        return True
    return not (old.activity.people and new.activity.people)


def _recast(old: Entry, new: Entry) -> bool:
    """Whether entries of one title but not the same people are one thing, unlike two authors' "Reading"."""
    one_cast = _share_content(old.activity, new.activity) or not (old.activity.people and new.activity.people)
    return one_cast and _namesake(old, new)


def _renamed(old: Entry, new: Entry) -> bool:
    """Whether entries of two titles are one thing."""
    if _share_content(old.activity, new.activity):
        return True
    if old.title == new.title:
        return _namesake(old, new)
    if old.former:
        return False
    if _same_slot(old, new) and not old.activity.people:
        return True
    if old.title in new.title or new.title in old.title:
        return True
    similarity = SequenceMatcher(None, old.title[:MAX_COMPARED_LENGTH], new.title[:MAX_COMPARED_LENGTH]).ratio()
    return similarity > MIN_TITLE_SIMILARITY


# The surest evidence first. A showing's own id is none: a file that has just been read has only fresh ones.
_RULES = (
    _Rule(lambda entry: entry.showing.uid and (entry.showing.uid, entry.title)),
    _Rule(_guid, _same_entry),
    _Rule(lambda entry: (entry.activity.id, entry.title), _namesake),
    _Rule(lambda entry: (entry.title, frozenset(entry.activity.people)), _namesake),
    _Rule(lambda entry: entry.title, _recast),
    # Short ids come last, and need a second sign: some files number their rows afresh each time.
    _Rule(lambda entry: entry.activity.id, _renamed),
    _Rule(lambda entry: entry.activity.people and (frozenset(entry.activity.people), entry.showing.opens), _renamed),
)

# Among the entries of one key, those that stayed put are paired first, and the rest in order of time.
_POSITIONS: tuple[Callable[[Showing], Hashable], ...] = (
    lambda showing: (showing.opens, showing.room),
    lambda showing: showing.opens,
    lambda showing: showing.opens.date(),
    lambda showing: None,
)


def _check_same_event(old: Programme, new: Programme, matches: Sequence[Match]) -> None:
    sizes = [sum(not activity.filler for activity in programme.activities) for programme in (old, new)]
    if not min(sizes):
        return
    same_titles = len({was.activity.id for was, now in matches if was.title == now.title and not was.activity.filler})
    # Retitled entries count where more than their guid is the same.
    same_guids = sum(bool(_guid(was)) and _guid(was) == _guid(now) and _renamed(was, now) for was, now in matches)
    gap = max(old.days[0], new.days[0]) - min(old.days[-1], new.days[-1])
    needed = MIN_SHARED_ON_OTHER_DATES * max(sizes) if gap > OTHER_DATES else MIN_SHARED_ON_SAME_DATES * min(sizes)
    if max(same_titles, same_guids) < needed:
        raise DaywiseError(
            faults.DifferentEvents(old.title, old.days[0], new.title, new.days[0], same_titles, min(sizes))
        )
