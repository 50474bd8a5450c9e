"""Tells which languages a programme is written in, and how common a word is in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import log10

import stopwordsiso

MAX_TEXTS = 300
MAX_CHARACTERS = 400
"""A sample of this many texts, of this length, tells as much as all of them."""
MIN_CLUES = 2
"""The grammatical words by which a language must lead English in a text. Many short words are in several."""
MIN_SHARE = 0.08
"""Of the texts. The odd foreign title is not worth a model of twenty times the size."""
MAX_LANGUAGES = 3
UNKNOWN = "und"
"""A script other than Latin, in a language that its words do not give away."""
_WORD = re.compile(r"[^\W\d_]{2,}")
_LATIN = re.compile("[a-z\u00c0-\u024f]")


def languages_of(texts: Sequence[str]) -> tuple[str, ...]:
    """ISO 639 codes, the most used first. English, where nothing tells."""
    sample = texts[:: len(texts) // MAX_TEXTS + 1]
    votes = Counter(filter(None, (language_of(text[:MAX_CHARACTERS]) for text in sample)))
    needed = MIN_SHARE * len(sample)
    return tuple(language for language, count in votes.most_common(MAX_LANGUAGES) if count >= needed) or ("en",)


def language_of(text: str) -> str:
    """By its grammatical words; "" if it has too few."""
    words = set(_WORD.findall(text.lower()))
    clues = Counter(language for word in sorted(words) for language in _languages_by_word().get(word, ()))
    english = clues.pop("en", 0)
    for language, count in clues.most_common(1):
        if count >= english + MIN_CLUES:
            return language
    letters = "".join(words)
    if 2 * len(_LATIN.findall(letters)) < len(letters):
        return UNKNOWN
    return "en" if english >= MIN_CLUES else ""


@cache
def _languages_by_word() -> Mapping[str, list[str]]:
    languages = defaultdict(list)
    for language in sorted(stopwordsiso.langs()):
        for word in stopwordsiso.stopwords(language):
            languages[word].append(language)
    return languages


def commonness(word: str, language: str) -> float:
    """A lower-case word's Zipf frequency: 3 for once in a million words, 6 for once in a thousand, 0 if rarer."""
    frequency = _frequencies(language).get(word)
    return log10(frequency) + 9 if frequency else 0


@cache
def _frequencies(language: str) -> Mapping[str, float]:
    import wordfreq

    code = {"no": "nb", "hr": "sh", "tl": "fil"}.get(language, language)
    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}
