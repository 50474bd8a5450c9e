"""A programme's text as arrays of numbered terms, and labels as sparse matrices."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import chain, count
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from daywise.programme.lookup import plain
from daywise.scoring.algebra import Positions
from daywise.scoring.text.words import term_of, words

Item = TypeVar("Item", bound=Hashable)


class Field(IntEnum):
    """SUBJECTS are the tags and block that name a subject. FACTS are the others, with categories and people."""

    TITLE = 0
    SUBJECTS = 1
    FACTS = 2
    DESCRIPTION = 3


class Texts(NamedTuple):
    """An activity's texts, in the order of `Field`."""

    title: str
    subjects: str
    facts: str
    description: str


class Numbering(NamedTuple, Generic[Item]):
    """A number for each distinct item, in order of first use, and the items as those numbers."""

    numbers: dict[Item, int]
    codes: Positions


class TermIndex:
    """Every occurrence of a term in the activities, in reading order.

    Attributes:
        vocabulary: Each term's number.
        term: For each occurrence, that number; likewise its `activity` and its `field`.
    """

    def __init__(self, activities: Sequence[Texts], languages: Sequence[str]) -> None:
        self.languages = languages
        texts = list(chain.from_iterable(activities))
        # Most chunks between spaces recur, so each is analysed only once, and its terms are copied to all its uses.
        chunks = numbered(chain.from_iterable(map(str.split, texts)))
        words_by_chunk = list(map(words, chunks.numbers))
        self._terms = {word: term_of(word, languages) for word in dict.fromkeys(chain.from_iterable(words_by_chunk))}
        terms_by_chunk = [[self._terms[word] for word in some] for some in words_by_chunk]
        self.vocabulary, distinct_terms = numbered(chain.from_iterable(terms_by_chunk))
        distinct_sizes = _sizes(terms_by_chunk)
        sizes = distinct_sizes[chunks.codes]
        shifts = distinct_sizes.cumsum()[chunks.codes] - sizes.cumsum()
        self.term = distinct_terms[np.arange(sizes.sum()) + np.repeat(shifts, sizes)]

        self._text = np.repeat(_owners(map(str.split, texts)), sizes)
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
    def as_written(self) -> dict[str, str]:
        """Each of the `spellings` with its accents, and with capitals if it is never without."""
        return {plain(word): word for word in sorted(self._terms)}

    @cached_property
    def previous_term(self) -> Positions:
        """For each occurrence, the term just before it in the same field, or -1."""
        return np.where(self._text == np.roll(self._text, 1), np.roll(self.term, 1), -1)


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


def _sizes(groups: Iterable[Sequence[Hashable]]) -> Positions:
    return np.array(list(map(len, groups)), np.int64)


def _owners(groups: Iterable[Sequence[Hashable]]) -> Positions:
    """For each item of the groups laid end to end, the position of its group."""
    sizes = _sizes(groups)
    return np.repeat(np.arange(len(sizes)), sizes)
