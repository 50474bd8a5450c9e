"""Splits text in any script into terms: stems, without the words that say nothing."""

import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from Stemmer import Stemmer

from daywise.programme.lookup import plain
from daywise.scoring.text.languages import commonness

# Scripts without spaces are read a character at a time; pairs of neighbours then stand in for their words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
# To `re`, accents and Indic vowel signs are not letters.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"[^\W_{_UNSPACED}]"
# A word keeps the signs that make "C++", "C#" and "Q&A" words of their own.
WORD = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*(?:\+\+|#(?!\w)|&\w\b)?|[{_UNSPACED}]")
# Links, English clitics, and what would pass for the language R.
_NOISE = re.compile(r"https?://\S*|\((?:R|TM)\)|\bR/W\b|['’](?:s|t|d|m|ll|re|ve)\b")
# English, German, French and Spanish.
_STOP_WORDS = frozenset(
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
MAX_ABBREVIATION = 2
"""Words of up to this many letters keep their capitals, which are all that tells Go from go and IT from it."""
REMEMBERED_WORDS = 16384
REMEMBERED_LABELS = 4096


def words(text: str) -> list[str]:
    """The text's words as they are written, without those that say nothing."""
    return [word for word in WORD.findall(_NOISE.sub(" ", text)) if not is_stop_word(word)]


def terms(text: str, languages: Sequence[str] = ("en",)) -> list[str]:
    """The forms under which the words are indexed in a programme of these languages."""
    return [term_of(word, languages) for word in words(text)]


def term_of(word: str, languages: Sequence[str]) -> str:
    """The word's stem, without case or accents."""
    if len(word) <= MAX_ABBREVIATION and word.isalpha() and word.isascii():
        return word if word.islower() else word.upper()
    lower_case = normalize("NFKC", word).lower()
    stemmer = _stemmers.get(_language_of(lower_case, languages))
    return plain(stemmer.stemWord(lower_case) if stemmer else lower_case)


@lru_cache(REMEMBERED_WORDS)
def is_stop_word(word: str) -> bool:
    return plain(word) in _STOP_WORDS and not (len(word) == MAX_ABBREVIATION and word.isupper())


def is_fragment(term: str) -> bool:
    """Whether the term is a character of a script without spaces, and so most likely part of a word."""
    return bool(re.match(f"[{_UNSPACED}\u1100-\u11ff]", term))


def _language_of(word: str, languages: Sequence[str]) -> str:
    """Each word has a language of its own, because one description often holds two.

    A word that none of them lists is seldom English, which has few inflections and compounds.
    """
    if len(languages) == 1:
        return languages[0]
    return max(languages, key=lambda language: (commonness(word, language), language != "en"))


class _Stemmers(threading.local):
    """Snowball's stemmers have state, so each thread has its own."""

    def __init__(self) -> None:
        self._by_language: dict[str, Stemmer | None] = {}

    def get(self, language: str) -> Stemmer | None:
        if language not in self._by_language:
            try:
                self._by_language[language] = Stemmer(language, 0)
            except KeyError:
                self._by_language[language] = None
        return self._by_language[language]


_stemmers = _Stemmers()
_FORMAT_TERMS = frozenset(
    terms(
        """talk lecture paper session track main maintrack other misc miscellaneous general info event official
        lightning lightningtalk short long devroom room stage presentation none uncategorized day part intro
        introduction workshop seminar panel meetup minute q&a"""
    )
)


@lru_cache(REMEMBERED_LABELS)
def names_a_subject(label: str) -> bool:
    """Whether a label says what activities are about, as "Jazz" does and "Main Track 2" does not."""
    return any(term not in _FORMAT_TERMS and not term.isdigit() for term in terms(label))
