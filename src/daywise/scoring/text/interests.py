"""Finds the activities that are about what someone typed, by its words and, with a model, by its meaning."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from daywise.scoring.algebra import Floats32
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.lexical import LexicalMatcher
from daywise.scoring.text.relevance import Relevance
from daywise.scoring.text.requests.subjects import Subject, SubjectReader

REMEMBERED_TEXTS = 512

HALF_RANK = 40
"""An interest's match of this rank is halved, so that a broad interest does not bury a narrow one."""
EXCLUDING_COVERAGE = 0.6
"""What covers this much of an excluded subject is ruled out. A single mention is somewhat less."""
MIN_SURE_WEIGHT = 0.5
"""From this weight, a phrase is more likely a subject than not."""


class InterestMatcher:
    """Matches typed interests. `subjects(interest)` gives those that it names. Recent answers are kept in memory."""

    def __init__(self, features: ItemFeatures) -> None:
        self._features = features
        self.lexical = LexicalMatcher(features.term_index, features.size)
        self._relevance = Relevance(features)
        self.subjects = lru_cache(REMEMBERED_TEXTS)(SubjectReader(features, self.lexical).read)
        self._strengths = lru_cache(REMEMBERED_TEXTS)(self._relevance_of)
        self._match = lru_cache(REMEMBERED_TEXTS)(self._ranked_match)
        self._coverage = lru_cache(REMEMBERED_TEXTS)(self.lexical.coverage)

    @classmethod
    def of(cls, features: ItemFeatures) -> Self:
        """Built once for each set of features."""
        return features.memo.get(cls, lambda: cls(features))

    def matches(self, interests: Sequence[str]) -> Floats32:
        """(interests, activities), from 0 to 1. What one interest excludes, none matches."""
        matches = np.array(list(map(self._match, interests)), np.float32).reshape(len(interests), self._features.size)
        return matches * self.allowed(interests)

    def split(self, interests: Sequence[str]) -> tuple[str, ...]:
        """Each subject as an interest of its own, less those that may be none."""
        subjects = (subject for interest in interests for subject in self.subjects(interest))
        return tuple(dict.fromkeys(subject.interest for subject in subjects if subject.weight >= MIN_SURE_WEIGHT))

    def best_subject(self, interest: str, position: int) -> str:
        """That for which an activity matches the interest."""
        wanted = [subject for subject in self.subjects(interest) if not subject.excluded]
        if len(wanted) > 1:
            return max(wanted, key=lambda subject: subject.weight * self.strengths(subject)[position]).text
        return wanted[0].text if wanted else interest

    def allowed(self, interests: Sequence[str]) -> Floats32:
        """For each activity, from 1 down to 0 for one that is about a subject which the interests exclude."""
        allowed = np.ones(self._features.size, np.float32)
        subjects = [subject for interest in interests for subject in self.subjects(interest)]
        for subject in subjects:
            if subject.excluded:
                by_words = (self._coverage(subject.keywords) / EXCLUDING_COVERAGE).clip(max=1)
                # PostgreSQL is near to MySQL in meaning, so meaning rules out only what was not asked for.
                by_meaning = self.strengths(subject) * (self._wanted(subjects) == 0)
                allowed *= 1 - np.maximum(by_words, by_meaning)
        return allowed

    def strengths(self, subject: Subject) -> Floats32:
        """From 0 to 1 for each activity, whether the subject is wanted or excluded."""
        return self._strengths(subject.text, subject.keywords)

    def _wanted(self, subjects: Sequence[Subject]) -> Floats32:
        """A noisy-or, so that what matches two subjects comes first."""
        missed = np.ones(self._features.size, np.float32)
        for subject in subjects:
            if not subject.excluded:
                missed *= 1 - subject.weight * self.strengths(subject)
        return 1 - missed

    def _ranked_match(self, interest: str) -> Floats32:
        strengths = self._wanted(self.subjects(interest))
        ranks = np.searchsorted(np.sort(-strengths), -strengths)
        return np.array(strengths / (1 + ranks / HALF_RANK), np.float32)

    def _relevance_of(self, text: str, keywords: str) -> Floats32:
        return self._relevance.of(text, self._coverage(keywords))
