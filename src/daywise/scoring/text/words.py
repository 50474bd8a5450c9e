"""Splits text in any script into terms: stems, without the words that say nothing."""

import re
from functools import lru_cache

from daywise.programme import fold

# Scripts without spaces are read a character at a time; pairs of neighbours then stand in for their words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
# To `re`, accents and Indic vowel signs are not letters.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"[^\W_{_UNSPACED}]"
# A word keeps the signs that make "C++", "C#" and "Q&A" words of their own.
_TOKEN = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*(?:\+\+|#(?!\w)|&\w\b)?|[{_UNSPACED}]")
# Links, English clitics, and what would pass for the language R.
_NOISE = re.compile(r"https?://\S*|\((?:R|TM)\)|\bR/W\b|['’](?:s|t|d|m|ll|re|ve)\b")
_INFLECTED_VERB = re.compile(r"(?=...)([a-z]*[aeiouy][a-z]*?[a-df-z])(?:ings?|ed)")
_NOUN_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|es|e|y|(?<![sui])s)$")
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
_DOUBLED_BEFORE_ENDING = "bgmnpt"
MAX_ABBREVIATION = 2
"""Words of up to this many letters keep their capitals, which are all that tells Go from go and IT from it."""
MIN_STEM = 3
"""With less left, the ending was part of the word, as in "used"."""
REMEMBERED_LABELS = 4096


def terms(text: str) -> list[str]:
    """The forms under which the text's words are indexed, without those that say nothing."""
    return [term for token in _TOKEN.findall(_NOISE.sub(" ", text)) if (term := _term(token))]


def is_fragment(term: str) -> bool:
    """Whether the term is a character of a script without spaces, and so most likely part of a word."""
    return bool(re.match(f"[{_UNSPACED}\u1100-\u11ff]", term))


def _term(token: str) -> str:
    """The token's term, or "" for a stop word."""
    word = fold(token)
    if word in _STOP_WORDS:
        return token if len(token) == MAX_ABBREVIATION and token.isupper() else ""
    if len(word) <= MAX_ABBREVIATION and word.isalpha() and word.isascii():
        return word if token.islower() else word.upper()
    return _stem(word)


def _stem(word: str) -> str:
    """Strips the commonest English endings, so that "games" and "gaming" are one term."""
    verb = _INFLECTED_VERB.fullmatch(word)
    if verb and len(verb[1]) >= MIN_STEM:
        word = verb[1]
        if word[-1] == word[-2] and word[-1] in _DOUBLED_BEFORE_ENDING:
            word = word[:-1]
    return _NOUN_ENDING.sub("", word)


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
