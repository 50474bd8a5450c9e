"""Activities and showings while they are being worked out. The model's own are frozen, so each is built only once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any, TypeVar

from daywise.formats.programmes.guessing.words import folded_names, title_words
from daywise.formats.programmes.raw import Entry
from daywise.programme import State, fold

# The fields that an entry may state, and that are otherwise guessed.
GUESSED = ("min_age", "max_age", "one_of", "one_a_day", "meal", "cohort", "series", "part", "all_parts", "plenary")
_guessed_values = attrgetter(*GUESSED)
_NONE_STATED = (None,) * len(GUESSED)
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True)
class Booking:
    """An entry on the clock, and the showing that it will become. A `stay` of None is the whole window."""

    entry: Entry
    opens: datetime
    closes: datetime
    end_guessed: bool = False
    stay: timedelta | None = None
    state: State = State.OPEN
    sitting: str = ""

    @property
    def window(self) -> timedelta:
        return self.closes - self.opens

    def overlaps(self, opens: datetime, closes: datetime) -> bool:
        return self.opens < closes and opens < self.closes


class Draft:
    """The bookings of one activity.

    Attributes:
        entry: What their entries say between them.
        title, words, kinds: Folded. `kinds` are its categories in one text.
        fields: Those of `GUESSED` that the file states, to which the guesses add.
    """

    __slots__ = ("bookings", "entry", "fields", "filler", "kinds", "title", "words")

    def __init__(self, entry: Entry, bookings: Sequence[Booking]) -> None:
        self.entry = entry
        self.bookings = bookings
        self.title = fold(entry.title)
        self.words = title_words(self.title)
        self.kinds = folded_names(entry.categories)
        self.filler = bool(entry.filler)
        self.fields = stated_fields(entry)

    @property
    def labels(self) -> str:
        """Its categories and tags, folded. Some formats give the type of a session as a tag."""
        return folded_names(self.entry.categories + self.entry.tags)


def stated_fields(entry: Entry) -> dict[str, Any]:
    """Those of `GUESSED` that the entry gives. Most give none."""
    values = _guessed_values(entry)
    if values == _NONE_STATED:
        return {}
    return {name: value for name, value in zip(GUESSED, values, strict=True) if value is not None}


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items by their keys, in their order."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
