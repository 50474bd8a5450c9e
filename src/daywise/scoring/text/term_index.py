"""A programme's text as arrays of numbered terms, and labels as sparse matrices."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import chain, count
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import Activity
from daywise.programme.lookup import plain
from daywise.scoring.algebra import Positions
from daywise.scoring.text.words import term_of, words

Item = TypeVar("Item", bound=Hashable)
# The R of "Ann R. Lee" is not the language.
_INITIAL = re.compile(r"\b[A-Za-z]\b(?!\S*\w)")


class Field(IntEnum):
    """SUBJECTS are the tags and block that name a subject. FACTS are the others, with categories and people."""

    TITLE = 0
    SUBJECTS = 1
    FACTS = 2
    DESCRIPTION = 3


class Numbering(NamedTuple, Generic[Item]):
    """A number for each distinct item, in order of first use, and the items as those numbers."""

    numbers: dict[Item, int]
    codes: Positions


class TermIndex:
    """Every occurrence of a term in the activities, in reading order.

    Args:
        subjects: For each activity, those of its tags and block that name a subject.

    Attributes:
        vocabulary: Each term's number.
        term: For each occurrence, that number; likewise its `activity` and its `field`.
    """

    def __init__(
        self, activities: Sequence[Activity], subjects: Sequence[Sequence[str]], languages: Sequence[str]
    ) -> None:
        self.languages = languages
        texts = chain.from_iterable(map(_fields, activities, subjects))
        chunks_by_text = [text.split() for text in texts]
        # Most chunks between spaces recur, so each is analysed only once, and its terms are copied to all its uses.
        chunks = numbered(chain.from_iterable(chunks_by_text))
        words_by_chunk = list(map(words, chunks.numbers))
        self._terms = {word: term_of(word, languages) for word in dict.fromkeys(chain.from_iterable(words_by_chunk))}
        terms_by_chunk = [[self._terms[word] for word in some] for some in words_by_chunk]
        self.vocabulary, distinct_terms = numbered(chain.from_iterable(terms_by_chunk))
        distinct_sizes = _sizes(terms_by_chunk)
        sizes = distinct_sizes[chunks.codes]
        shifts = distinct_sizes.cumsum()[chunks.codes] - sizes.cumsum()
        self.term = distinct_terms[np.arange(sizes.sum()) + np.repeat(shifts, sizes)]

        self._text = np.repeat(_owners(chunks_by_text), sizes)
        self.activity, self.field = np.divmod(self._text, len(Field))
        self._shape = (len(activities), len(self.vocabulary))

    def field_weights(self, weights: Mapping[Field, float]) -> np.ndarray:
        """For each occurrence, its field's weight, or 0 if that is not given."""
        return np.array([weights.get(field, 0) for field in Field], np.float32)[self.field]

    def counts(self, weights: Mapping[Field, float]) -> csr_array:
        """(activities, terms): how often each occurs in these fields, at their weights."""
        values = self.field_weights(weights)
        counted = values > 0
        return csr_array((values[counted], (self.activity[counted], self.term[counted])), self._shape)

    @cached_property
    def spellings(self) -> dict[str, int]:
        """The number of each word's term, by the word without case or accents."""
        return {plain(word): self.vocabulary[term] for word, term in self._terms.items()}

    @cached_property
    def previous_term(self) -> Positions:
        """For each occurrence, the term just before it in the same field, or -1."""
        return np.where(self._text == np.roll(self._text, 1), np.roll(self.term, 1), -1)


def _fields(activity: Activity, subjects: Sequence[str]) -> list[str]:
    """The activity's texts, in the order of `Field`."""
    names = [_INITIAL.sub("", name) for name in activity.people]
    other_labels = [label for label in (*activity.tags, activity.block) if label not in subjects]
    facts = " ".join((*activity.categories, *names, *other_labels))
    return [activity.title, " ".join(subjects), facts, activity.description]


def numbered(items: Iterable[Item]) -> Numbering[Item]:
    numbers: dict[Item, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, items), np.int64)
    return Numbering(dict(numbers), codes)


def membership(groups: Sequence[Sequence[Hashable]]) -> csr_array:
    """(owners, distinct items): 1 where the owner has the item, however often."""
    numbers, columns = numbered(chain.from_iterable(groups))
    matrix = csr_array((np.ones(len(columns), np.float32), (_owners(groups), columns)), (len(groups), len(numbers)))
    matrix.data[:] = 1
    return matrix


def _sizes(groups: Sequence[Sequence[Hashable]]) -> Positions:
    return np.array(list(map(len, groups)), np.int64)


def _owners(groups: Sequence[Sequence[Hashable]]) -> Positions:
    """For each item of the groups laid end to end, the position of its group."""
    return np.repeat(np.arange(len(groups)), _sizes(groups))
