"""Searches and filters one programme's showings, quickly enough to follow typing."""

import re
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
from numpy.typing import NDArray

from daywise.programme import SUBCATEGORY, Activity, Programme, fold
from daywise.programme.lookup import plain

MAX_WORDS = 8
"""Each word costs a pass over the programme's text, and further ones rarely narrow a search."""
_PUNCTUATION = re.compile(r"""[,;:!?"()\[\]{}*/-]|\.(?= |$)|(?<!\w)'|'(?!\w)""")
"""That around words. What is inside or part of one stays, as in "node.js" and "C++"."""

Rows = NDArray[np.intp]
"""Positions in `SearchIndex.rows`."""


@dataclass(frozen=True, slots=True)
class Query:
    """Filters that a showing must all pass. Every word of `text` must occur."""

    text: str = ""
    day: date | None = None
    category: str = ""
    room: str = ""
    closes_after: datetime | None = None


class SearchIndex:
    """A table with a row for each showing.

    Attributes:
        rows: Every (activity, showing), in time order.
        activity: By row, the activity's position in the programme.
        categories: Both broad categories and subcategories, in alphabetical order.
    """

    def __init__(self, programme: Programme) -> None:
        self.rows = [pair for day in programme.by_day.values() for pair in day]
        self.activity = np.array([programme.index[activity.id] for activity, _ in self.rows])
        self._day = np.array([day.toordinal() for day, pairs in programme.by_day.items() for _ in pairs])
        self._closes = np.array([showing.closes.timestamp() for _, showing in self.rows])
        self._filler = np.array([activity.filler for activity, _ in self.rows])

        rooms = sorted({showing.room for _, showing in self.rows} - {""}, key=fold)
        self._room_number = {name: number for number, name in enumerate([*rooms, ""])}
        self._room = np.array([self._room_number[showing.room] for _, showing in self.rows])

        self._members = _members_by_category(programme)
        self.categories = sorted(self._members, key=fold)

        # Each text holds the one before, so that a query's words may come from several fields.
        self._titles: list[str] = []
        self._labels: list[str] = []
        self._full_texts: list[str] = []
        for activity in programme.activities:
            title = f" {_searchable(activity.title)}"
            labels = f"{title} {_searchable(_labels(activity))}"
            self._titles.append(title)
            self._labels.append(labels)
            self._full_texts.append(f"{labels} {_searchable(activity.description)}")

    def by_relevance(self, query: Query) -> Rows:
        """The best matches first, and equal ones in time order."""
        rows, relevance = self._matches(query)
        return rows[np.argsort(-relevance, kind="stable")]

    def by_room(self, query: Query) -> Rows:
        """Room by room, and in time order within each."""
        rows, _ = self._matches(query)
        return rows[np.argsort(self._room[rows], kind="stable")]

    def by_score(self, query: Query, scores: NDArray[np.floating]) -> Rows:
        """The first matching showing of each activity that scores above zero and is no filler, the best first."""
        rows, _ = self._matches(query)
        rows = rows[~self._filler[rows] & (scores[self.activity[rows]] > 0)]
        _, firsts = np.unique(self.activity[rows], return_index=True)
        rows = rows[firsts]
        return rows[np.argsort(-scores[self.activity[rows]], kind="stable")]

    def _matches(self, query: Query) -> tuple[Rows, NDArray[np.int64]]:
        """The rows that pass, and the relevance of each."""
        relevance = self._relevance(query.text)[self.activity]
        passes = relevance > 0
        if query.day:
            passes &= self._day == query.day.toordinal()
        if query.category:
            passes &= np.isin(self.activity, self._members.get(query.category, []))
        if query.room:
            passes &= self._room == self._room_number.get(query.room, -1)
        if query.closes_after:
            passes &= self._closes > query.closes_after.timestamp()
        return np.flatnonzero(passes), relevance[passes]

    def _relevance(self, text: str) -> NDArray[np.int64]:
        """By activity, how many of four ever stricter tests it passes. The first is to hold every word anywhere."""
        count = len(self._titles)
        words = _searchable(text).split()[:MAX_WORDS]
        if not words:
            return np.ones(count, np.int64)
        word_starts = [f" {word}" for word in words]
        tests = (
            (self._full_texts, words),
            (self._full_texts, word_starts),
            (self._labels, word_starts),
            (self._titles, word_starts),
        )
        relevance = np.zeros(count, np.int64)
        passing = list(range(count))
        for texts, terms in tests:
            for term in terms:
                passing = [position for position in passing if term in texts[position]]
            relevance[passing] += 1
        return relevance


def _searchable(text: str) -> str:
    return _PUNCTUATION.sub(" ", plain(text)).replace("'", "")


def _members_by_category(programme: Programme) -> dict[str, list[int]]:
    members: dict[str, list[int]] = {}
    for position, activity in enumerate(programme.activities):
        broad = (label.partition(SUBCATEGORY)[0] for label in activity.categories)
        for label in {*broad, *activity.categories}:
            members.setdefault(label, []).append(position)
    return members


def _labels(activity: Activity) -> str:
    rooms = {showing.room for showing in activity.showings}
    return " ".join((*activity.people, *activity.tags, *activity.categories, activity.block, *rooms))
