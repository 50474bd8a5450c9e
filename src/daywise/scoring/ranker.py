"""The default scorer."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Activity, Attendee, Level
from daywise.scoring.protocol import Evidence
from daywise.scoring.words import Words, counted, term, tokens


class Ranker:
    def __init__(self, evidence: Evidence, weights: Path | str | None = None) -> None:
        self.programme = programme = evidence.programme
        self._words = words = Words(programme.activities)
        counts = counted(words.rows % words.size, words.terms, (words.size, len(words.columns))).log1p()
        counts = counts * np.log((words.size + 1) / (1 + (counts > 0).sum(0)))
        self._text = (counts / (1e-9 + np.sqrt((counts * counts).sum(1)))[:, None]).tocsr()
        self._popularity = np.log1p(np.bincount(evidence.crowd.activity, minlength=words.size))
        self._offered = np.array([not activity.filler for activity in programme.activities])

    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.float32]:
        logits = np.tile(0.5 * (self._popularity - self._popularity.mean()) - 4, (len(attendees), 1))
        for row, attendee in zip(logits, attendees, strict=True):
            row += 5 * self.interest_matches(attendee).max(0, initial=0)
            if liked := self._liked(attendee):
                row += 10 * (self._text @ self._text[liked].sum(0)) / len(liked) ** 0.5
        return (self._offered / (1 + np.exp(-logits))).astype(np.float32)

    def _liked(self, attendee: Attendee) -> list[int]:
        index = self.programme.index
        return [index[id] for id, level in attendee.levels.items() if level != Level.SKIP and id in index]

    def reasons(self, attendee: Attendee, positions: Sequence[int]) -> list[str]:
        matches = self.interest_matches(attendee)
        return [
            f"matches '{attendee.interests[matches[:, k].argmax()]}'" if matches[:, k].any() else "like your picks"
            for k in positions
        ]

    def interest_matches(self, attendee: Attendee) -> NDArray[np.float32]:
        return np.array([self.search(text) for text in attendee.interests], np.float32).reshape(-1, self._words.size)

    def search(self, text: str) -> NDArray[np.float32]:
        found = self._text[:, [self._words.columns.get(term(token), 0) for token in tokens(text)]].sum(1)
        return found / (found.max() or 1)

    def similar(self, activity_id: str, top: int = 5) -> list[Activity]:
        scores = self.score([Attendee.of(self.programme, like=[activity_id])])[0]
        found = [self.programme.activities[k] for k in np.argsort(-scores)[: top + 1]]
        return [activity for activity in found if activity.id != activity_id][:top]

    def topics(self, count: int = 12) -> list[str]:
        labels = Counter(label for a in self.programme.activities for label in (*a.tags, *a.categories))
        return [label for label, _ in labels.most_common(count)]

    def starters(self, attendee: Attendee, count: int = 8) -> list[Activity]:
        found = (self.programme.activities[k] for k in np.argsort(-self.score([attendee])[0]))
        return [activity for activity in found if activity.id not in attendee.levels][:count]
