"""Turns activities' text, in any script, into counts of terms."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Activity, fold

# Scripts without spaces are read a character at a time; pairs of neighbours then stand in for their words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
# To `re`, accents and Indic vowel signs are not letters.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*(?:\+\+|#(?!\w)|&\w\b)?|[{_UNSPACED}]")
_NOISE = re.compile(r"https?://\S*|\((?:R|TM)\)|\bR/W\b|['’](?:s|t|d|m|ll|re|ve)\b")
_INITIAL = re.compile(r"\b[A-Za-z]\b(?!\S*\w)")
_VERB = re.compile(r"(?=...)([a-z]*[aeiouy][a-z]*?[a-df-z])(?:ings?|ed)")
_NOUN = re.compile(r"(?<=[a-z]{3})(?:ies|es|e|y|(?<![sui])s)$")
_COMMON = frozenset(
    """a about after all also am an and any are as at be because been before being between both but by can could did do
    does during each even for from get had has have he her here him his how i if in into is it its just like may me
    more most much must my no not now of on once one only or other our out over own same she should so some such than
    that the their them then there these they this those through to too under until up us use used using very via was we
    well were what when where whether which while who whom why will with within without would you your
    aber als auch auf aus bei das dass dem den der des die diese durch ein eine einem einen einer es fur ich im ist
    mit nach nicht noch nur oder sich sie sind uber um und uns vom von werden wie wir wird zu zum zur
    au aux avec ce ces dans de du en est et il la le les nous ou par pas pour que qui se sont sur un une vous
    al como con del el las lo los para por su una y""".split()  # noqa: SIM905
)
Item = TypeVar("Item", bound=Hashable)
TITLE, LABELS, FACTS, DESCRIPTION = FIELDS = range(4)
"""Labels are the tags and block that name a subject. Facts are the others, with categories and people."""


def terms(text: str) -> list[str]:
    """The forms under which the text's words are indexed, without those that say nothing."""
    return [term for token in _TOKEN.findall(_NOISE.sub(" ", text)) if (term := _term(token))]


def is_fragment(term: str) -> bool:
    """Whether the term is a character of a script without spaces, and so most likely part of a word."""
    return bool(re.match(f"[{_UNSPACED}\u1100-\u11ff]", term))


def _term(token: str) -> str:
    word = fold(token)
    # The shortest words keep their capitals, which are all that tells Go from go and IT from it.
    if word in _COMMON:
        return token if len(token) == 2 and token.isupper() else ""
    if len(word) <= 2 and word.isalpha() and word.isascii():
        return word if token.islower() else word.upper()
    if (verb := _VERB.fullmatch(word)) and len(stem := verb[1]) > 2:
        word = stem[:-1] if stem[-1] == stem[-2] and stem[-1] in "bgmnpt" else stem
    return _NOUN.sub("", word)


_FORMATS = frozenset(
    terms(
        """talk lecture paper session track main maintrack other misc miscellaneous general info event official
        lightning lightningtalk short long devroom room stage presentation none uncategorized day part intro
        introduction workshop seminar panel meetup minute q&a"""
    )
)


@lru_cache(4096)
def names_a_subject(label: str) -> bool:
    """Whether a label says what activities are about, as "Jazz" does and "Main Track 2" does not."""
    return any(term not in _FORMATS and not term.isdigit() for term in terms(label))


class Words:
    """Every term of every activity, in reading order: its `term` (a column), its `activity` and its `field`."""

    def __init__(self, activities: Sequence[Activity], subjects: Sequence[Sequence[str]]) -> None:
        pieces = [text.split() for fields in map(_fields, activities, subjects) for text in fields]
        # Most pieces between spaces recur, so each is analysed only once.
        distinct, piece = numbered(chain.from_iterable(pieces))
        analysed = list(map(terms, distinct))
        self.columns, columns = numbered(chain.from_iterable(analysed))
        lengths = np.array(list(map(len, analysed)), np.intp)
        ends, lengths = lengths.cumsum()[piece], lengths[piece]
        self.term = columns[np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)]
        self._text = np.repeat(_owners(pieces), lengths)
        self.activity, self.field = np.divmod(self._text, len(FIELDS))
        self.shape = len(activities), len(self.columns)

    def counts(self, weights: Sequence[float]) -> csr_array:
        """(activities, terms): how often each occurs, with a weight for each field."""
        values = np.array(weights, np.float32)[self.field]
        return csr_array((values[values > 0], (self.activity[values > 0], self.term[values > 0])), self.shape)

    @cached_property
    def follows(self) -> NDArray[np.intp]:
        """For each occurrence, the term just before it in the same field, or -1."""
        return np.where(self._text == np.roll(self._text, 1), np.roll(self.term, 1), -1)


def _fields(activity: Activity, subjects: Sequence[str]) -> tuple[str, str, str, str]:
    names = (_INITIAL.sub("", name) for name in activity.people)
    others = (label for label in (*activity.tags, activity.block) if label not in subjects)
    return activity.title, " ".join(subjects), " ".join((*activity.categories, *names, *others)), activity.description


def numbered(items: Iterable[Item]) -> tuple[dict[Item, int], NDArray[np.intp]]:
    """A number for each distinct item, and the items as those numbers."""
    numbers: dict[Item, int] = defaultdict(count().__next__)
    found = np.fromiter(map(numbers.__getitem__, items), np.intp)
    return dict(numbers), found


def membership(groups: Sequence[Sequence[Hashable]]) -> csr_array:
    """(owners, distinct items): 1 where the owner has the item."""
    numbers, columns = numbered(chain.from_iterable(groups))
    found = csr_array((np.ones(len(columns), np.float32), (_owners(groups), columns)), (len(groups), len(numbers)))
    found.data[:] = 1
    return found


def term_counts(texts: Sequence[str]) -> csr_array:
    """(texts, terms): how often each term occurs in each text."""
    vocabulary, term, text = _index(texts)
    return csr_array((np.ones(len(term), np.float32), (text, term)), (len(texts), len(vocabulary)))


def _index(texts: Sequence[str]) -> tuple[dict[str, int], NDArray[np.intp], NDArray[np.intp]]:
    pieces = [text.split() for text in texts]
    distinct, piece = numbered(chain.from_iterable(pieces))
    analysed = list(map(terms, distinct))
    vocabulary, columns = numbered(chain.from_iterable(analysed))
    lengths = np.array(list(map(len, analysed)), np.intp)
    ends, lengths = lengths.cumsum()[piece], lengths[piece]
    term = columns[np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)]
    return vocabulary, term, np.repeat(_owners(pieces), lengths)


def _owners(groups: Sequence[Sequence[Hashable]]) -> NDArray[np.intp]:
    return np.repeat(np.arange(len(groups)), np.array(list(map(len, groups)), np.intp))
