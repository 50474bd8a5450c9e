"""Searches and filters one programme's showings, quickly enough to follow typing."""

from collections import Counter
from datetime import date, datetime, time
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.programme import SUBCATEGORY, Programme, Walks, fold

Order = Literal["time", "room", "for-you"]
MOST_WORDS = 8


class Anchor(NamedTuple):
    """Where someone has to be, until or from a time."""

    time: datetime
    room: str = ""


class SearchIndex:
    """`rows` holds every (activity, showing) in time order; `find` returns positions in it."""

    def __init__(self, programme: Programme) -> None:
        self.rows = [pair for day in programme.by_day.values() for pair in day]
        self.starts = programme.clock.span(programme.days[0])[0]
        self.ends = max(showing.closes for _, showing in self.rows)
        self.hours = _hours(programme)
        self.activity = np.array([programme.index[activity.id] for activity, _ in self.rows])
        self._day = np.array([day.toordinal() for day, pairs in programme.by_day.items() for _ in pairs])
        self._opens = np.array([showing.opens.timestamp() for _, showing in self.rows])
        self._length = np.array([showing.duration.total_seconds() for _, showing in self.rows])
        self._closes = np.array([showing.closes.timestamp() for _, showing in self.rows])
        self._offered = np.array([not activity.filler for activity, _ in self.rows])

        used = {showing.room for _, showing in self.rows} - {""}
        self._rooms = {name: k for k, name in enumerate([*sorted(used, key=fold), ""])}
        self._room = np.array([self._rooms[showing.room] for _, showing in self.rows])
        self._members: dict[str, list[int]] = {}
        for position, activity in enumerate(programme.activities):
            broad = (label.partition(SUBCATEGORY)[0] for label in activity.categories)
            for label in {*broad, *activity.categories}:
                self._members.setdefault(label, []).append(position)
        self.categories = sorted(self._members, key=fold)
        spoken = Counter(activity.language for activity in programme.activities if activity.language)
        self.languages = [language for language, _ in spoken.most_common()]

        # From the most telling to the least; each holds the one before, so that words may come from several fields.
        self._titles = [" " + fold(activity.title) for activity in programme.activities]
        self._labels = [
            f"{title} {fold(' '.join((*a.people, *a.tags, *a.categories, a.block, *{s.room for s in a.showings})))}"
            for title, a in zip(self._titles, programme.activities, strict=True)
        ]
        self._texts = [
            f"{head} {fold(a.description)}" for head, a in zip(self._labels, programme.activities, strict=True)
        ]

    def find(
        self,
        text: str = "",
        *,
        day: date | None = None,
        category: str = "",
        room: str = "",
        after: datetime | None = None,
        among: NDArray[np.bool_] | None = None,
        order: Order = "time",
        scores: NDArray[np.floating] | None = None,
    ) -> NDArray[np.intp]:
        """The rows that pass every filter.

        With `scores` by activity, one row for each that is above zero, the best first.
        """
        keep = np.ones(len(self.rows), bool) if among is None else among.copy()
        if day:
            keep &= self._day == day.toordinal()
        if category:
            keep &= np.isin(self.activity, self._members.get(category, []))
        if room:
            keep &= self._room == self._rooms.get(room, -1)
        if after:
            keep &= self._closes > after.timestamp()
        relevance = self._relevance(text)[self.activity]
        rows = np.flatnonzero(keep & (relevance > 0))
        if scores is not None:
            rows = rows[self._offered[rows] & (scores[self.activity[rows]] > 0)]
            rows = rows[np.unique(self.activity[rows], return_index=True)[1]]
            return rows[np.argsort(-scores[self.activity[rows]], kind="stable")]
        return rows[np.argsort(self._room[rows] if order == "room" else -relevance[rows], kind="stable")]

    def fitting(
        self, stretch: tuple[datetime, datetime], before: Anchor, after: Anchor, walks: Walks
    ) -> NDArray[np.bool_]:
        """By row, whether it overlaps the stretch and can be done whole between the anchors, with both walks."""
        places = np.array([walks.place[name] for name in self._rooms])[self._room]
        since = np.maximum(self._opens, before.time.timestamp() + walks.seconds[walks.place[before.room], places])
        until = np.minimum(self._closes, after.time.timestamp() - walks.seconds[places, walks.place[after.room]])
        return (until - since >= self._length) & (since < stretch[1].timestamp()) & (until > stretch[0].timestamp())

    def _relevance(self, text: str) -> NDArray[np.int64]:
        """By activity: zero unless it holds every word, and more where they start words of its title or labels."""
        words = fold(text).split()[:MOST_WORDS]
        if not words:
            return np.ones(len(self._texts), np.int64)
        found, relevance = list(range(len(self._texts))), np.zeros(len(self._texts), np.int64)
        for texts, lead in ((self._texts, ""), (self._texts, " "), (self._labels, " "), (self._titles, " ")):
            for word in (lead + word for word in words):
                found = [k for k in found if word in texts[k]]
            relevance[found] += 1
        return relevance


def _hours(programme: Programme) -> tuple[time, time]:
    """The earliest start and the latest end of any day, on the clock."""
    clock, firsts, lasts = programme.clock, [], []
    for day, pairs in programme.by_day.items():
        begins, ends = clock.span(day)
        first, last = pairs[0][1].opens, min(ends, max(showing.closes for _, showing in pairs))
        firsts.append((first - begins, clock.local(first).time()))
        lasts.append((last - begins, clock.local(last).time()))
    return min(firsts)[1], max(lasts)[1]
