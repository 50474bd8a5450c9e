"""Finds the entries that are showings of one activity, and what they say between them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from daywise.formats.programmes.guessing.drafts import Booking, stated_fields
from daywise.formats.programmes.guessing.words import is_generic
from daywise.formats.programmes.raw import Entry
from daywise.programme import fold

OPENING_LENGTH = 50  # of two descriptions that must agree: repeats often differ in a day or a place further on
MAX_NAMES = 200  # people, tags or categories gathered from repeats, so that thousands of them take linear time


def group_repeats(bookings: Sequence[Booking], literal: bool) -> list[list[Booking]]:
    """Entries are one activity if they share a title and an id, an opening, their people, or all there is.

    In a `literal` programme, an entry that has an id goes by that alone. Groups and members keep the file's order.
    """
    folded = {title: fold(title) for title in {booking.entry.title for booking in bookings}}
    counts = Counter(folded[booking.entry.title] for booking in bookings)
    generic = {title: is_generic(title) for title, count in counts.items() if count > 1}
    sets = _DisjointSets(len(bookings))
    first_with_key: dict[Hashable, int] = {}
    for number, booking in enumerate(bookings):
        entry = booking.entry
        title = folded[entry.title]
        if literal and entry.id:
            keys: list[Hashable] = [entry.id]
        elif counts[title] > 1:
            keys = list(_keys(entry, title, generic[title]))
        else:
            continue
        for key in keys:
            earlier = first_with_key.setdefault(key, number)
            if earlier != number:
                sets.union(earlier, number)
    groups: dict[int, list[Booking]] = {}
    for number, member in enumerate(bookings):
        groups.setdefault(sets.find(number), []).append(member)
    return list(groups.values())


def _keys(entry: Entry, title: str, generic: bool) -> Iterator[Hashable]:
    """Two entries that share any of these are repeats."""
    if entry.id:
        yield title, entry.id
    if generic:
        return
    version = title, entry.language
    if entry.description:
        yield version, entry.description[:OPENING_LENGTH]
    if entry.people:
        yield version, frozenset(entry.people)
    if not (entry.description or entry.people):
        yield version, entry.block


class _DisjointSets:
    """Union-find with path halving."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def find(self, item: int) -> int:
        parents = self._parents
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    def union(self, one: int, other: int) -> None:
        low, high = sorted((self.find(one), self.find(other)))
        self._parents[high] = low


def merged(entries: Sequence[Entry]) -> Entry:
    """The first entry, with what only its repeats say.

    The highest price and age limit count, so that no filter lets the activity slip through.
    """
    if len(entries) == 1:
        return entries[0]
    whole = entries[0].copy()
    for repeat in entries[1:]:
        whole.categories = _union(whole.categories, repeat.categories)
        whole.tags = _union(whole.tags, repeat.tags)
        whole.people = _union(whole.people, repeat.people)
        whole.description = whole.description or repeat.description
        whole.block = whole.block or repeat.block
        whole.link = whole.link or repeat.link
        whole.language = whole.language or repeat.language
        if repeat.price is not None:
            whole.price = max(whole.price or 0.0, repeat.price)
        if repeat.min_age is not None:
            whole.min_age = max(whole.min_age or 0, repeat.min_age)
        for name, value in stated_fields(repeat).items():
            if getattr(whole, name) is None:
                setattr(whole, name, value)
    return whole


def _union(known: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    if known == more or len(known) >= MAX_NAMES:
        return known
    return tuple(dict.fromkeys(known + more))
