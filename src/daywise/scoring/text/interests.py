"""Finds the activities that are about what someone typed, by its words and, with a model, by its meaning."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from daywise.scoring.algebra import Floats32
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.lexical import LexicalMatcher
from daywise.scoring.text.subjects import Subject, SubjectReader

REMEMBERED_TEXTS = 512

MIN_STRENGTH = 0.03
"""Anything weaker is no match at all."""
MIN_BEST_STRENGTH = 0.55
"""Strengths are relative to the best, or to this if that is lower, so that a poor best match stays poor."""
SHARPNESS = 1.75
"""The power that pushes partial matches down."""
HALF_RANK = 40
"""An interest's match of this rank is halved, so that a broad interest does not bury a narrow one."""

# Meaning confirms a match of words. It also finds others by itself, the more so where the words find little.
WORDS_ALONE = 0.65
CONFIRMATION = 0.3
MEANING_ALONE = 0.75
MEANING_DISCOUNT = 0.2
"""Taken off MEANING_ALONE in full once the words find ENOUGH_MATCHES with a GOOD_COVERAGE."""
ENOUGH_MATCHES = 10
GOOD_COVERAGE = 0.6

MIN_EMBEDDED_LENGTH = 3
"""A model makes little of a letter or two, such as R."""
# Something is always nearest. To count, it must be near in itself, and stand out from the programme's median.
MIN_COSINE = 0.22
MIN_COSINE_MARGIN = 0.12
MIN_COSINE_RANGE = 0.28
"""How far above that threshold a cosine must be, at least, to count in full."""

EXCLUDING_COVERAGE = 0.6
"""What covers this much of an excluded subject is ruled out. A single mention is somewhat less."""


class InterestMatcher:
    """Matches typed interests. `subjects(interest)` and `strengths(subject's text)` remember their answers."""

    def __init__(self, features: ItemFeatures) -> None:
        self._features = features
        self.lexical = LexicalMatcher(features.term_index, features.size)
        self.subjects = lru_cache(REMEMBERED_TEXTS)(SubjectReader(features, self.lexical).read)
        self.strengths = lru_cache(REMEMBERED_TEXTS)(self._strengths)
        self.match = lru_cache(REMEMBERED_TEXTS)(self._ranked_match)
        self._coverage = lru_cache(REMEMBERED_TEXTS)(self.lexical.coverage)

    @classmethod
    def of(cls, features: ItemFeatures) -> Self:
        """Built once for each set of features."""
        return features.memo.get(cls, lambda: cls(features))

    def matches(self, interests: Sequence[str]) -> Floats32:
        """(interests, activities), from 0 to 1. What one interest excludes, none matches."""
        matches = np.array(list(map(self.match, interests)), np.float32).reshape(len(interests), self._features.size)
        return matches * self.allowed(interests)

    def allowed(self, interests: Sequence[str]) -> Floats32:
        """For each activity, from 1 down to 0 for one that is about a subject which the interests exclude."""
        allowed = np.ones(self._features.size, np.float32)
        subjects = [subject for interest in interests for subject in self.subjects(interest)]
        for subject in subjects:
            if subject.excluded:
                by_words = (self._coverage(subject.text) / EXCLUDING_COVERAGE).clip(max=1)
                # PostgreSQL is near to MySQL in meaning, so meaning rules out only what was not asked for.
                by_meaning = self.strengths(subject.text) * (self._wanted(subjects) == 0)
                allowed *= 1 - np.maximum(by_words, by_meaning)
        return allowed

    def _wanted(self, subjects: Sequence[Subject]) -> Floats32:
        """A noisy-or, so that what matches two subjects comes first."""
        missed = np.ones(self._features.size, np.float32)
        for subject in subjects:
            if not subject.excluded:
                missed *= 1 - self.strengths(subject.text)
        return 1 - missed

    def _ranked_match(self, interest: str) -> Floats32:
        strengths = self._wanted(self.subjects(interest))
        ranks = np.searchsorted(np.sort(-strengths), -strengths)
        return np.array(strengths / (1 + ranks / HALF_RANK), np.float32)

    def _strengths(self, text: str) -> Floats32:
        by_words = self._coverage(text)
        by_meaning = self._by_meaning(text)
        strengths = by_words if by_meaning is None else _fused(by_words, by_meaning)
        strengths = strengths * self._features.offered
        sharpened = (strengths / max(strengths.max(), MIN_BEST_STRENGTH)) ** SHARPNESS
        return np.where(sharpened < MIN_STRENGTH, 0, sharpened).astype(np.float32)

    def _by_meaning(self, text: str) -> Floats32 | None:
        """From 0 to 1 for each activity; None if no language model can say."""
        encoder = self._features.encoder
        embeddings = self._features.embeddings
        if encoder is None or embeddings is None or len(text) < MIN_EMBEDDED_LENGTH:
            return None
        vector = encoder.encode_typed(text)
        if vector is None:
            return None
        to_headline, to_whole_text = embeddings @ vector
        # A headline can only help: many are too witty to say what they are about.
        cosines = (np.maximum(to_headline, to_whole_text) + to_whole_text) / 2
        threshold = max(MIN_COSINE, np.median(cosines) + MIN_COSINE_MARGIN)
        return ((cosines - threshold) / max(cosines.max() - threshold, MIN_COSINE_RANGE)).clip(0)


def _fused(by_words: Floats32, by_meaning: Floats32) -> Floats32:
    """A noisy-or of the two kinds of match."""
    words_suffice = min(1, (by_words > GOOD_COVERAGE).sum() / ENOUGH_MATCHES)
    from_words = by_words * (WORDS_ALONE + CONFIRMATION * by_meaning)
    from_meaning = (MEANING_ALONE - MEANING_DISCOUNT * words_suffice) * by_meaning
    return 1 - (1 - from_words) * (1 - from_meaning)
