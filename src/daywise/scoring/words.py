"""Turns activities' text, in any script, into weighted terms."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Activity, fold

# Scripts without spaces are read a character at a time; pairs of neighbours then stand in for their words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
# To `re`, accents and Indic vowel signs are not letters.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[{_MARKS}]+[^\W_]*)*(?:\+\+|#(?!\w))?")
_NOISE = re.compile(r"https?://\S+|['’](?:s|t|d|m|ll|re|ve)\b")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|y|(?<![sui])s|es|e)$|(?<=[a-z]{4})(?:ings?|ed)$")
_COMMON = frozenset(
    """a about after all also am an and any are as at be because been before being between both but by can could did do
    does don during each even for from get had has have he her here him his how i if in into is it its just like may me
    more most much must my no not now of on once one only or other our out over own s same she should so some such than
    that the their them then there these they this those through to too under until up us use used using very via was we
    well were what when where whether which while who whom why will with within without would you your
    aber als auch auf aus bei das dass dem den der des die diese durch ein eine einem einen einer es fur hat ich im ist
    mit nach nicht noch nur oder sich sie sind uber um und uns vom von werden wie wir wird zu zum zur
    au aux avec ce ces dans de du en est et il la le les nous ou par pas pour que qui se sont sur un une vous
    al como con del el las lo los para por su una y""".split()  # noqa: SIM905
)
HEADLINE = 2
"""How many times a word counts in a title, tag or block, against once in a description."""


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(_NOISE.sub(" ", text))


def term(token: str) -> str:
    """The form under which a word is indexed; empty for one that says nothing.

    The shortest words keep their capitals, which are all that tells Go from go and IT from it.
    """
    word = fold(token)
    if word in _COMMON:
        return token if len(token) == 2 and token.isupper() else ""
    if len(word) <= 2 and word.isalpha() and word.isascii():
        return word if token.islower() else word.upper()
    return _ENDING.sub("", word)


class Words:
    """Counts of terms, a row for each activity, kept apart for its headline and its description."""

    def __init__(self, activities: Sequence[Activity]) -> None:
        texts = [" ".join((a.title, *a.tags, a.block)) for a in activities] + [a.description for a in activities]
        split = [tokens(text) for text in texts]
        spellings: dict[str, int] = defaultdict(count().__next__)
        spelled = np.fromiter(map(spellings.__getitem__, chain.from_iterable(split)), np.int64)
        self.columns = {"": 0}
        terms = np.array([self.columns.setdefault(term(token), len(self.columns)) for token in spellings], np.int64)
        rows, found = np.repeat(np.arange(len(texts)), [len(row) for row in split]), terms[spelled]
        self.rows, self.terms, self.size = rows[found > 0], found[found > 0], len(activities)


def counted(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
