"""The little grammar that a request needs: its clauses, the role of each word, and what a "not" reaches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, takewhile

import stopwordsiso

from daywise.programme.lookup import plain
from daywise.scoring.text.languages import commonness
from daywise.scoring.text.requests import request_words
from daywise.scoring.text.words import is_stop_word, term_of

MAX_ACRONYM = 3
"""In capitals, a word of up to this many letters is a name, even if it spells a small word, as IT and WHO do."""

_CLAUSE_END = re.compile(r"[.!?:]+(?:\s|$)|[;\n()。]|\s[-–—]+\s")
_TOKEN = re.compile(r"[^\s,，、\"“”„«»]+|[,，、]")
_CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)$", re.IGNORECASE)
_ELISION = re.compile(r"\b([cdjlmnst]|qu)['’](?=\w{3})")
_CONTRACTION = re.compile(r"\b(?:\w+n['’]t|cannot|dont)\b", re.IGNORECASE)
_REFUSAL = re.compile(
    r"""\b(?: (?:any|every)thing\ but | (?:other|rather)\ than | apart\ from | instead\ of | (?:sick|tired|bored)\ of
            | (?: (?:I|we|s?he|but|and)\ | ^ | (?<=[,.;!]\ ) ) (?:(?:really|absolutely|just)\ )?
              (?:hates?|dislikes?|detests?|can.?t\ stand) (?!\ (?:speech|crimes?|groups?|mail|and|on|in|online)\b)
            | (?<!how\ to\ )(?:avoid|skip) )\b(?=\ )""",
    re.IGNORECASE | re.VERBOSE,
)
"""Other ways to say "except". Their words alone are not enough: "hate speech" is a subject."""
_ENGLISH = ("en",)
_WRAPPING = frozenset(term_of(word, _ENGLISH) for word in request_words.WRAPPING)
_WANTING = frozenset(term_of(word, _ENGLISH) for word in request_words.WANTING)


class Role(Enum):
    CONTENT = auto()
    WRAPPING = auto()
    GRAMMAR = auto()
    SEPARATOR = auto()
    EXCLUDING = auto()


@dataclass(slots=True)
class Word:
    """A word of a request. `mark` sets the flags.

    Attributes:
        key: The word without case or accents.
        introduced: It follows a word such as "about" or "love".
        aside: It stands where a verb, a place or the speaker's own affairs would.
    """

    text: str
    key: str
    role: Role
    excluded: bool = False
    introduced: bool = False
    aside: bool = False


Clause = list[Word]


def parse(request: str, likely_languages: Sequence[str]) -> tuple[list[Clause], str]:
    """The request's clauses, and its language."""
    request = _CONTRACTION.sub("do not", _REFUSAL.sub("except", _ELISION.sub(r"\1 ", request)))
    if request.isupper() and len(request.split()) > MAX_ACRONYM:
        request = request.lower()
    texts = [_TOKEN.findall(clause) for clause in _CLAUSE_END.split(request)]
    language = _language({token.lower() for tokens in texts for token in tokens}, ["en", *likely_languages])
    return [[Word(token, plain(token), _role(token, language)) for token in tokens] for tokens in texts], language


def _language(words: set[str], likely: Sequence[str]) -> str:
    """That which has most of these among its grammatical words. The likely ones have a start of one."""
    languages = [*likely, *sorted(stopwordsiso.langs())]
    if any(plain(word) in request_words.WANTING_ABROAD and not commonness(word, "en") for word in words):
        languages = [language for language in languages if language != "en"]  # whose list has "de", "la" and "el" too
    return max(languages, key=lambda language: len(words & stopwordsiso.stopwords(language)) + (language in likely))


def _role(token: str, language: str) -> Role:
    word = _CLITIC.sub("", token)
    key = plain(word)
    if key in request_words.EXCLUDING:
        return Role.EXCLUDING
    if word == "Go" or (word.isupper() and len(word) <= MAX_ACRONYM and key not in ("i", "a", "and", "or", "but")):
        return Role.CONTENT
    # The Spanish "sin" and the French "sans" are English words too.
    if key in request_words.EXCLUDING_ABROAD and (language != "en" or not commonness(key, "en")):
        return Role.EXCLUDING
    if language != "en" and key in request_words.WANTING_ABROAD:
        return Role.WRAPPING
    if key in request_words.JOINING or key in request_words.CONTRASTING or key in (",", "、", "&", "/"):
        return Role.SEPARATOR
    if is_stop_word(key) or (language != "en" and word.lower() in stopwordsiso.stopwords(language)):
        return Role.GRAMMAR
    return Role.WRAPPING if key.isdigit() or term_of(key, _ENGLISH) in _WRAPPING else Role.CONTENT


def runs(clause: Clause, *roles: Role) -> Iterator[list[Word]]:
    """The longest stretches of words in these roles."""
    return (list(run) for is_wanted, run in groupby(clause, lambda word: word.role in roles) if is_wanted)


def mark(clause: Clause) -> None:
    """Sets each word's flags, once the roles are settled."""
    _mark_exclusions(clause)
    keys = [word.key for word in clause]
    introduced = False
    for position, word in enumerate(clause):
        before = clause[position - 1] if position else None
        word.introduced = introduced
        word.aside = _is_aside(word.key, before.key if before else "", keys[position + 1 : position + 3])
        word.aside |= _is_an_occasion(keys[max(position - 3, 0) : position])
        if word.key in request_words.INTRODUCING:
            # "Interested in" leads to a subject, and "a bank in" to a place.
            introduced = word.key != "in" or (before is not None and before.role is Role.WRAPPING)
        elif word.role is Role.GRAMMAR and is_stop_word(word.key) and word.key not in request_words.ARTICLES:
            introduced = False  # Only by English grammar: elsewhere, a small word is most often an article.


def _is_an_occasion(before: list[str]) -> bool:
    """Of what follows "on my first" or "it's our second": the event itself."""
    if len(before) < 2 or before[-2] not in request_words.POSSESSIVE:
        return False
    return before[-1] in request_words.ORDINALS and before[0] in request_words.BEFORE_OCCASION


def _is_aside(word: str, before: str, after: list[str]) -> bool:
    """Of English: "my boss", "from Leeds", "Ann is a", and the verbs in "mend my bike" and "obsessed with"."""
    is_participle = word.endswith("ed") and not request_words.INTRODUCING.isdisjoint(after[:1])
    takes_an_object = not (request_words.ARTICLES | request_words.POSSESSIVE).isdisjoint(after[:1])
    is_described = after in (["is", "a"], ["is", "an"])
    is_setting = before in request_words.POSSESSIVE or before in ("from", "at", "by")
    return is_participle or takes_an_object or is_described or is_setting


def _mark_exclusions(clause: Clause) -> None:
    for position, word in enumerate(clause):
        if word.role is not Role.EXCLUDING:
            continue
        rest = clause[position + 1 :]
        lead_in = list(takewhile(_carries_on, rest))
        rest = rest[len(lead_in) :]
        if rest:
            reached = _list_at_start(rest)
        else:  # "Jazz is not for me."
            reached = list(takewhile(lambda earlier: earlier.role is not Role.SEPARATOR, reversed(clause[:position])))
        for each in (*lead_in, *reached):
            each.excluded = True


def _carries_on(word: Word) -> bool:
    """Whether a "not" passes over the word on its way to the subject."""
    is_wanting = word.key in request_words.WANTING_ABROAD or term_of(word.key, _ENGLISH) in _WANTING
    return word.role is Role.GRAMMAR or (word.role is Role.WRAPPING and is_wanting)


def _list_at_start(words: list[Word]) -> list[Word]:
    """All of "AI, blockchain or crypto", but only the first of "AI, Rust". Nothing of "experience with Rust"."""
    stretch = list(takewhile(lambda word: word.role in (Role.CONTENT, Role.WRAPPING), words))
    if not any(word.role is Role.CONTENT for word in stretch):
        return []
    for position, word in enumerate(words):
        ends_list = word.key == "," and not any(later.key in request_words.JOINING for later in words[position:])
        is_new_thought = word.role is Role.GRAMMAR and word.key != "of" and word.key not in request_words.ARTICLES
        if ends_list or is_new_thought or word.key in request_words.CONTRASTING | request_words.LIKING:
            return words[:position]
    return words
