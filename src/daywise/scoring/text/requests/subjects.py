"""Reads a request as a person would: which subjects it names, and which of them it rules out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from daywise.programme.lookup import plain
from daywise.scoring.algebra import TINY
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.languages import commonness
from daywise.scoring.text.lexical import LexicalMatcher
from daywise.scoring.text.requests import request_words
from daywise.scoring.text.requests.clauses import Clause, Role, Word, mark, parse, runs
from daywise.scoring.text.words import WORD, is_stop_word

# These bound the work that typed text can take.
MAX_LENGTH = 2000
MAX_SUBJECTS = 24
MAX_SUBJECT_LENGTH = 96
"""With a "not" before it, as long as a stored interest may be."""

# A phrase of a sentence is a subject by the sum of these, in Zipf units (a factor of ten in frequency).
EVERYDAY = 5.3
"""A word counts by how much rarer it is than this in the language at large, up to MAX_RARITY."""
MAX_RARITY = 1.0
DWELT_ON = 1.5
"""For a word that activities are about, rather than only use."""
INTRODUCED = 0.8
"""For what follows a word such as "about" or "love"."""
ASIDE = -1.0
"""For what stands where a verb, a place or the speaker's own affairs would."""
# Against the best phrase of the request, one counts in full down to the first share, and not at all from the second.
FULL_SHARE = 0.85
MIN_SHARE = 0.45
COMMON = 4.5
"""Only English has a list of request words. In other languages they are told by being this common."""
COMMON_IF_WANTED = 5.6
"""After a word of wanting. Words for subjects as broad as security or music are less common than this."""
UBIQUITOUS = 0.4
"""A word that more of the activities use, as they do the event's own name, tells none of them apart."""
MIN_DWELLING = 0.35
"""A request word that the programme dwells on this much can be a subject after all."""
MAX_NAME_WORDS = 5
MAX_HEADING_WORDS = 6


@dataclass(frozen=True, slots=True)
class Subject:
    """One subject of a request, in the request's own words.

    Attributes:
        keywords: Those words of it to look for: "novel published" of "getting my novel published".
        weight: Below 1 for a phrase that may be no subject.
    """

    text: str
    keywords: str
    excluded: bool = False
    weight: float = 1

    @property
    def interest(self) -> str:
        """The subject as an interest of its own."""
        return f"not {self.text}" if self.excluded else self.text


class SubjectReader:
    """Splits requests into subjects, with the programme as the judge of what is one."""

    def __init__(self, features: ItemFeatures, lexical: LexicalMatcher) -> None:
        self._features = features
        self._lexical = lexical

    def read(self, request: str) -> list[Subject]:
        """A list of subjects is taken at its word. Of a sentence, only the phrases that name one are kept."""
        clauses, language = parse(request[:MAX_LENGTH], self._features.languages)
        for clause in clauses:
            self._keep_names_whole(clause)
        if any(_is_prose(word) for clause in clauses for word in clause):
            subjects = self._subjects_of_sentences(clauses, language)
        else:
            subjects = [subject for clause in clauses for subject in _items(clause)]
        distinct = {plain(subject.interest): subject for subject in subjects if WORD.search(subject.text)}
        return list(distinct.values())[:MAX_SUBJECTS]

    def _keep_names_whole(self, clause: Clause) -> None:
        """Small words are part of a name that the programme uses: "Internet of Things", "No Man's Sky"."""
        for first in range(len(clause)):
            for last in range(first + 2, min(first + MAX_NAME_WORDS, len(clause))):
                words = clause[first : last + 1]
                if self._is_name(words):
                    for word in words:
                        word.role = Role.CONTENT

    def _is_name(self, words: list[Word]) -> bool:
        text = _text(words)
        is_capitalised = all(word.text[0].isupper() for word in words if word.role is not Role.GRAMMAR)
        if words[-1].role not in (Role.CONTENT, Role.WRAPPING) or not (is_capitalised or words[0].role is Role.CONTENT):
            return False
        if any(word.role is Role.EXCLUDING for word in words) and not is_capitalised:
            return False
        # Any two subjects may meet in a title. They are one only if a track or a whole title is called so.
        is_list = any(word.role is Role.SEPARATOR and word.text != "&" for word in words)
        return (f"\n {plain(text)}\n" if is_list else f" {plain(text)}") in self._headlines

    def _subjects_of_sentences(self, clauses: list[Clause], language: str) -> list[Subject]:
        for clause in clauses:
            if language != "en":
                self._drop_common_words(clause, language)
            _drop_verbs(clause)
            self._join_collocations(clause)
            mark(clause)
            self._promote(clause)
        if heading := _as_heading([word for clause in clauses for word in clause]):
            return [_subject(heading)]
        phrases = []
        scores = []
        for clause in clauses:
            for stretch in _lists(clause, language):
                # Phrases in one list are of one kind, so each is as likely a subject as the likeliest.
                listed = list(runs(stretch, Role.CONTENT))
                phrases += listed
                scores += [max((self._subject_score(one, language) for one in listed), default=0)] * len(listed)
        best = max((score for score, phrase in zip(scores, phrases, strict=True) if not phrase[0].excluded), default=0)
        subjects = []
        for phrase, score in zip(phrases, scores, strict=True):
            share = 1 if phrase[0].excluded or score >= best else score / max(best, TINY)
            if share > MIN_SHARE:
                subjects.append(_subject(phrase, min(1, (share - MIN_SHARE) / (FULL_SHARE - MIN_SHARE))))
        return subjects

    def _drop_common_words(self, clause: Clause, language: str) -> None:
        limit = COMMON
        for word in clause:
            if word.key in request_words.WANTING_ABROAD:
                limit = COMMON_IF_WANTED
            is_common = word.role is Role.CONTENT and commonness(word.text.lower(), language) >= limit
            if is_common and self._lexical.dwelling(word.text) < MIN_DWELLING:
                word.role = Role.WRAPPING

    def _promote(self, clause: Clause) -> None:
        """In "anything on learning", the request word is the subject."""
        for words in runs(clause, Role.CONTENT, Role.WRAPPING):
            is_alone = words[0].introduced and all(word.role is Role.WRAPPING for word in words)
            if is_alone and len(words) == 1 and self._lexical.dwelling(words[0].text) >= MIN_DWELLING:
                words[0].role = Role.CONTENT

    def _join_collocations(self, clause: Clause) -> None:
        """A request word is part of a subject if the programme uses the two together, or if it ends one in -ing."""
        for first, second in pairwise(clause):
            is_mixed = {first.role, second.role} == {Role.CONTENT, Role.WRAPPING}
            is_noun = second is clause[-1] and second.role is Role.WRAPPING and second.key.endswith("ing")
            if is_mixed and (is_noun or self._lexical.is_collocation(first.text, second.text)):
                first.role = second.role = Role.CONTENT

    def _subject_score(self, phrase: list[Word], language: str) -> float:
        def word_score(word: str) -> float:
            zipf = max(commonness(word.lower(), known) for known in (language, "en"))
            return min(EVERYDAY - zipf, MAX_RARITY) + DWELT_ON * self._lexical.dwelling(word)

        words = [word for word in WORD.findall(_text(phrase)) if not is_stop_word(word)]
        words = [word for word in words if self._lexical.prevalence(word) <= UBIQUITOUS]
        is_aside = phrase[0].aside or phrase[-1].aside
        return max(map(word_score, words), default=0) + INTRODUCED * phrase[0].introduced + ASIDE * is_aside

    @cached_property
    def _headlines(self) -> str:
        labels = ((one.title, one.block, *one.categories, *one.tags) for one in self._features.activities)
        return "".join(f"\n {label}\n" for label in {plain(label) for some in labels for label in some})


def _lists(clause: Clause, language: str) -> Iterator[list[Word]]:
    """Other languages repeat their small words in a list of wants: "du jazz et de la danse"."""
    has_wants = language != "en" and any(word.key in request_words.WANTING_ABROAD for word in clause)
    return runs(clause, Role.CONTENT, Role.SEPARATOR, *([Role.GRAMMAR] if has_wants else []))


def _drop_verbs(clause: Clause) -> None:
    """A word after "I" or "would" is a verb, and so is one that ends in -ing after "I am"."""
    for before, word in pairwise(clause):
        is_gerund = before.key in request_words.BEING and word.key.endswith("ing")
        if (is_gerund or before.key in request_words.BEFORE_VERB) and word.role is Role.CONTENT and word.text.islower():
            word.role = Role.WRAPPING


def _as_heading(words: list[Word]) -> list[Word]:
    """The one subject of a request that reads like a title, such as "tools for teaching children". Else nothing."""
    content = [position for position, word in enumerate(words) if word.role is Role.CONTENT]
    is_personal = any(word.key in request_words.PERSONAL for word in words)
    has_parts = any(word.role in (Role.SEPARATOR, Role.EXCLUDING) for word in words)
    if is_personal or has_parts or len(content) < 2 or len(words) > MAX_HEADING_WORDS:
        return []
    is_an_aim = words[0].aside and words[0].key.endswith("ing")  # "Starting a business"
    return words[0 if is_an_aim else content[0] : content[-1] + 1]


def _is_prose(word: Word) -> bool:
    return word.role is Role.GRAMMAR or word.key in request_words.CONTRASTING


def _items(clause: Clause) -> Iterator[Subject]:
    """Of a list. An item keeps its request words, as "first aid" does."""
    mark(clause)
    for words in runs(clause, Role.CONTENT, Role.WRAPPING):
        while words and words[-1].role is Role.WRAPPING and words[-1].key in request_words.PADDING:
            words.pop()
        if words:
            yield _subject(words)


def _subject(words: list[Word], weight: float = 1) -> Subject:
    keywords = [word for word in words if word.role is Role.CONTENT] if any(map(_is_prose, words)) else words
    return Subject(_text(words), _text(keywords), words[-1].excluded, weight)


def _text(words: list[Word]) -> str:
    return " ".join(word.text for word in words).replace(" ,", ",")[:MAX_SUBJECT_LENGTH].strip("'‘’*_")
