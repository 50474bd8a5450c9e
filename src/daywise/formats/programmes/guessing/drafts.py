"""Activities and showings while they are being worked out. The model's own are frozen, so each is built only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from daywise.formats.programmes.guessing.words import title_words
from daywise.formats.programmes.raw import Entry
from daywise.programme import State, fold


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


class Draft:
    """The bookings of one activity.

    Attributes:
        entry: What their entries say between them.
        title, words: Folded.
        fields: Of `Activity`: what the file states, to which the guesses add.
    """

    __slots__ = ("bookings", "entry", "fields", "filler", "title", "words")

    def __init__(self, entry: Entry, bookings: Sequence[Booking]) -> None:
        self.entry = entry
        self.bookings = bookings
        self.title = fold(entry.title)
        self.words = title_words(self.title)
        self.filler = bool(entry.filler)
        self.fields: dict[str, Any] = {}
