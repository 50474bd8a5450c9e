"""Reads a request as a person would: which subjects it names, and which of them it rules out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
import stopwordsiso

from daywise.programme.lookup import plain
from daywise.scoring.algebra import Floats32
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text import request_words
from daywise.scoring.text.languages import commonness
from daywise.scoring.text.lexical import LexicalMatcher
from daywise.scoring.text.words import WORD, is_stop_word, term_of

# These bound the work that typed text can take.
MAX_LENGTH = 2000
MAX_SUBJECTS = 24
MAX_SUBJECT_LENGTH = 100

# A phrase of a sentence is a subject by the sum of these, in Zipf units (a factor of ten in frequency).
EVERYDAY = 5.3
"""A word counts by how much rarer it is than this, in the language at large."""
MAX_RARITY = 1.3
DWELT_ON = 1.5
"""For a word that activities are about, rather than only use."""
INTRODUCED = 0.5
UNUSED = -0.5
MIN_SHARE_OF_BEST = 0.6
"""Phrases with less than this share of the best one's sum are left out, unless they have CLEAR_SUBJECT."""
CLEAR_SUBJECT = 1.3
MIN_SYNONYM_COSINE = 0.8
"""A word that is this near to one of the request words is one too, in whatever language the model knows."""
MAX_SYNONYM_DWELLING = 0.3

_CLAUSE_END = re.compile(r"[.!?:]+(?:\s|$)|[;\n()。]|\s[-–—]+\s")
_TOKEN = re.compile(r"[^\s,，、\"“”„«»]+|[,，、]")
_CONTRACTION = re.compile(r"\b(?:\w+n['’]t|cannot|dont)\b", re.IGNORECASE)
_ALL_BUT = re.compile(r"\b(?:(?:any|every)thing but|other than|apart from|instead of|rather than)\b", re.IGNORECASE)
_CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)$|^(?:[cdjlmnst]|qu)['’]", re.IGNORECASE)
_ENGLISH = ("en",)
_WRAPPING = frozenset(term_of(word, _ENGLISH) for word in request_words.WRAPPING)
_WANTING = frozenset(term_of(word, _ENGLISH) for word in request_words.WANTING)


@dataclass(frozen=True, slots=True)
class Subject:
    """One subject of a request, in the request's own words."""

    text: str
    excluded: bool = False

    @property
    def interest(self) -> str:
        """The subject as an interest of its own."""
        return f"not {self.text}" if self.excluded else self.text


class _Role(Enum):
    CONTENT = auto()
    WRAPPING = auto()
    GRAMMAR = auto()
    SEPARATOR = auto()
    EXCLUDING = auto()


@dataclass(slots=True)
class _Word:
    text: str
    role: _Role
    excluded: bool = False
    introduced: bool = False


class SubjectReader:
    """Splits requests into subjects, with the programme as the judge of what is one."""

    def __init__(self, features: ItemFeatures, lexical: LexicalMatcher) -> None:
        self._features = features
        self._lexical = lexical

    def read(self, request: str) -> list[Subject]:
        """A list of subjects is taken at its word. Of a sentence, only the phrases that name one are kept."""
        request = _ALL_BUT.sub("except", _CONTRACTION.sub("do not", request[:MAX_LENGTH]))
        texts = [_TOKEN.findall(clause) for clause in _CLAUSE_END.split(request)]
        language = self._language([token for tokens in texts for token in tokens])
        clauses = [[_Word(token, _role(token, language)) for token in tokens] for tokens in texts]
        for clause in clauses:
            self._keep_names_whole(clause)

        if any(word.role is _Role.GRAMMAR for clause in clauses for word in clause):
            phrases = self._phrases_of_sentences(clauses, language)
        else:
            phrases = [phrase for clause in clauses for phrase in _items(clause)]
        subjects = (Subject(_text(phrase), phrase[0].excluded) for phrase in phrases)
        distinct = {plain(subject.interest): subject for subject in subjects if WORD.search(subject.text)}
        return list(distinct.values())[:MAX_SUBJECTS]

    def _language(self, tokens: list[str]) -> str:
        """That with most of the request's words among its grammatical ones. A tie goes to the programme's."""
        words = {token.lower() for token in tokens}
        likely = ["en", *self._features.languages]
        return max(
            [*likely, *sorted(stopwordsiso.langs())],
            key=lambda language: len(words & stopwordsiso.stopwords(language)) + (language in likely),
        )

    def _keep_names_whole(self, clause: list[_Word]) -> None:
        """Small words are part of a name that the programme uses: "Internet of Things", "Tales without Dragons"."""
        for first in range(len(clause)):
            for last in range(first + 2, min(first + 5, len(clause))):
                words = clause[first : last + 1]
                if words[0].role is _Role.CONTENT and self._is_name(words):
                    for word in words:
                        word.role = _Role.CONTENT

    def _is_name(self, words: list[_Word]) -> bool:
        roles = {word.role for word in words[1:-1]}
        if words[-1].role not in (_Role.CONTENT, _Role.WRAPPING) or roles & {_Role.CONTENT, _Role.WRAPPING}:
            return False
        if _Role.EXCLUDING in roles and not _text(words).istitle():
            return False
        return f" {plain(_text(words))}" in self._headlines

    def _phrases_of_sentences(self, clauses: list[list[_Word]], language: str) -> list[list[_Word]]:
        for clause in clauses:
            for word in clause:
                if word.role is _Role.CONTENT and self._is_synonym_of_wrapping(word.text):
                    word.role = _Role.WRAPPING
            self._join_collocations(clause)
            _mark(clause)
        phrases = [run for clause in clauses for run in _runs(clause, _Role.CONTENT)]
        if not phrases:
            # In "anything on learning", the word is the subject after all.
            runs = (run for clause in clauses for run in _runs(clause, _Role.WRAPPING))
            return [run for run in runs if run[0].introduced and self._lexical.dwelling(run[-1].text) > 0][:1]

        scores = [self._subject_score(phrase, language) for phrase in phrases]
        best = max((score for score, phrase in zip(scores, phrases, strict=True) if not phrase[0].excluded), default=0)
        needed = min(best, MIN_SHARE_OF_BEST * best, CLEAR_SUBJECT)
        return [phrase for phrase, score in zip(phrases, scores, strict=True) if phrase[0].excluded or score >= needed]

    def _join_collocations(self, clause: list[_Word]) -> None:
        """A request word is part of a subject if the programme uses the two together."""
        for first, second in pairwise(clause):
            is_mixed = {first.role, second.role} == {_Role.CONTENT, _Role.WRAPPING}
            if is_mixed and self._lexical.is_collocation(first.text, second.text):
                first.role = second.role = _Role.CONTENT

    def _subject_score(self, phrase: list[_Word], language: str) -> float:
        def word_score(word: str) -> float:
            zipf = max(commonness(word.lower(), known) for known in (language, "en"))
            dwelling = self._lexical.dwelling(word)
            return min(EVERYDAY - zipf, MAX_RARITY) + (DWELT_ON * dwelling if self._lexical.knows(word) else UNUSED)

        words = [word for word in WORD.findall(_text(phrase)) if not is_stop_word(word)]
        return max(map(word_score, words), default=0) + INTRODUCED * phrase[0].introduced

    def _is_synonym_of_wrapping(self, word: str) -> bool:
        encoder = self._features.encoder
        if encoder is None or self._wrapping_vectors is None or self._lexical.dwelling(word) > MAX_SYNONYM_DWELLING:
            return False
        vector = encoder.encode_typed(word.lower())
        return vector is not None and np.max(self._wrapping_vectors @ vector) >= MIN_SYNONYM_COSINE

    @cached_property
    def _wrapping_vectors(self) -> Floats32 | None:
        encoder = self._features.encoder
        return None if encoder is None else encoder.encode(sorted(request_words.WRAPPING))

    @cached_property
    def _headlines(self) -> str:
        labels = ((one.title, one.block, *one.categories, *one.tags) for one in self._features.activities)
        return "\n".join(f" {plain(label)}" for some in labels for label in some)


def _role(token: str, language: str) -> _Role:
    word = _CLITIC.sub("", token)
    key = plain(word)
    is_abbreviation = len(word) <= 3 and word.isupper() and word not in ("I", "A")
    if key in request_words.EXCLUDING and not (is_abbreviation and key not in ("no", "not")):
        return _Role.EXCLUDING
    if is_abbreviation or word == "Go":
        return _Role.CONTENT
    if key in request_words.JOINING or key in request_words.CONTRASTING or key in ",、&/":
        return _Role.SEPARATOR
    if is_stop_word(key) or (language != "en" and word.lower() in stopwordsiso.stopwords(language)):
        return _Role.GRAMMAR
    return _Role.WRAPPING if key.isdigit() or term_of(key, _ENGLISH) in _WRAPPING else _Role.CONTENT


def _mark(clause: list[_Word]) -> None:
    """Notes which words a "not" reaches, and which follow a word such as "about"."""
    keys = [plain(word.text) for word in clause]
    excluded = False
    named = False
    introduced = False
    for position, (word, key) in enumerate(zip(clause, keys, strict=True)):
        if word.role is _Role.EXCLUDING:
            excluded = True
            named = False
        elif word.role is _Role.CONTENT:
            named = True
        elif key in request_words.CONTRASTING:
            excluded = False
        elif key == ",":
            # "No AI, blockchain or crypto" goes on, and "no AI, Rust" does not.
            excluded &= named and not request_words.ALTERNATIVE.isdisjoint(keys[position:])
        elif named and word.role is _Role.GRAMMAR:
            excluded &= key in ("of", "the", "a", "any")
        elif not named and word.role is _Role.WRAPPING:
            excluded &= term_of(key, _ENGLISH) in _WANTING
        word.excluded = excluded
        word.introduced = introduced
        if word.role is not _Role.SEPARATOR:
            introduced = key in request_words.INTRODUCING or (introduced and word.role is _Role.CONTENT)


def _items(clause: list[_Word]) -> Iterator[list[_Word]]:
    """Of a list. An item keeps its request words, as in "first aid"; they are only dropped around a "not"."""
    _mark(clause)
    for is_item, run in groupby(clause, lambda word: word.role in (_Role.CONTENT, _Role.WRAPPING)):
        words = list(run)
        if is_item:
            yield words


def _runs(clause: list[_Word], role: _Role) -> Iterator[list[_Word]]:
    return (list(run) for found, run in groupby(clause, lambda word: word.role) if found is role)


def _text(words: list[_Word]) -> str:
    return " ".join(word.text for word in words).replace(" ,", ",")[:MAX_SUBJECT_LENGTH].strip("'‘’*_")
