"""Finds the activities that are about what someone typed, by its words and, with a model, by its meaning."""

import logging
import re
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from daywise.scoring.algebra import Floats32
from daywise.scoring.signals.item_features import Catalogue
from daywise.scoring.text.words import DESCRIPTION, is_fragment, terms

LONGEST, MOST_TERMS = 300, 24
REMEMBERED = 512
WEAKEST, LOOSE = 0.03, 0.3
HALF_RANK = 40
"""An interest's match of this rank is halved, so that a broad interest does not bury a narrow one."""

log = logging.getLogger(__name__)


class Interests:
    """Both `search` and `match` give a read-only strength from 0 to 1 for each activity."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._words = catalogue, catalogue.words
        words = catalogue.words
        lengths = np.bincount(words.activity[words.field == DESCRIPTION], minlength=catalogue.size)
        # A mention counts for less in a long description.
        mention = 1 / (0.6 + 0.4 * lengths / max(lengths.mean(), 30))
        self._weights = np.where(
            words.field == DESCRIPTION, mention[words.activity], np.array([4, 3, 3, 0])[words.field]
        )
        self._uses = np.bincount(words.term, minlength=len(words.columns))
        self.search, self.match = lru_cache(REMEMBERED)(self._search), lru_cache(REMEMBERED)(self._match)

    @staticmethod
    def of(catalogue: Catalogue) -> "Interests":
        return catalogue.part(Interests, lambda: Interests(catalogue))

    def _search(self, text: str, keep: bool = False) -> Floats32:
        found = np.zeros(self._catalogue.size, np.float32)
        for part in [part.strip() for part in re.split("[,;]", text[:LONGEST]) if part.strip()][:MOST_TERMS]:
            np.maximum(found, self._strengths(part, keep), out=found)
        found.flags.writeable = False
        return found

    def _match(self, interest: str) -> Floats32:
        found = np.where(self._catalogue.offered, self._search(interest, keep=True), 0)
        if (best := found.max()) < LOOSE:
            log.warning(
                "Nothing in the programme %s the interest %r.",
                "quite matches" if best else "matches",
                interest[:LONGEST],
            )
        ranks = np.searchsorted(np.sort(-found), -found)
        matches = np.array(found / (1 + ranks / HALF_RANK), np.float32)
        matches.flags.writeable = False
        return matches

    def _strengths(self, text: str, keep: bool) -> Floats32:
        words, meaning = self._by_words(text), self._by_meaning(text, keep)
        if meaning is None:
            found: np.ndarray = words
        else:
            # Meaning confirms a match of words. It finds others by itself, the more so where the words find little.
            alone = 0.75 - 0.2 * min(1, (words > 0.6).sum() / 10)
            found = 1 - (1 - words * (0.65 + 0.3 * meaning)) * (1 - alone * meaning)
        found = (found / max(found.max(), 0.55)) ** 1.75
        return np.where(found < WEAKEST, 0, found).astype(np.float32)

    def _by_words(self, text: str) -> Floats32:
        """How much of the text each activity covers. Rare words and whole phrases count most."""
        wanted, words, size = terms(text)[:MOST_TERMS], self._words, self._catalogue.size
        forms = list(map(self._forms, wanted))
        singles = [self._strength(form[words.term]) for form in forms]
        pairs = [self._strength(np.append(one, 0)[words.follows] * two[words.term]) for one, two in pairwise(forms)]
        covered, total = np.zeros(size), 1e-9
        for k, strength in enumerate(singles + pairs):
            holders = np.count_nonzero(strength)
            weight = np.log(1 + (size + 1) / (holders + 2)) ** 2
            if k < len(wanted):
                weight *= 0.15 if is_fragment(wanted[k]) else 1
            elif not is_fragment(wanted[k - len(wanted)]):
                # Two words that the programme never puts together are no phrase.
                weight *= holders / (holders + 4)
            covered += weight * strength
            total += weight
        covered /= total
        if pairs and len(initials := terms("".join(term[0] for term in wanted).upper())) == 1:
            # "AI" stands for "artificial intelligence" only if those who spell it out use it too.
            short, spelt = self._strength(words.term == words.columns.get(initials[0], -1)), np.all(pairs, 0)
            if np.count_nonzero(short[spelt]) >= max(1, spelt.sum() / 4):
                covered = np.maximum(covered, 0.9 * short)
        return (covered / 0.8).clip(0, 1).astype(np.float32)

    def _strength(self, occurrences: np.ndarray) -> np.ndarray:
        """From a value for each word of the programme to one for each activity, where repeats add less and less."""
        counts = np.bincount(self._words.activity, occurrences * self._weights, self._catalogue.size)
        return counts / (counts + 2)

    def _forms(self, term: str) -> Floats32:
        """How well each term of the programme stands for this one: "postgres" is in PostgreSQL, and the reverse."""
        columns, uses = self._words.columns, self._uses
        forms = np.zeros(len(columns), np.float32)
        if len(term) >= 5:
            longer = rf"^{re.escape(term)}.*" if len(term) < 7 else rf"^.*{re.escape(term)}.*"
            # Far more use of the longer word marks it as another one, as "technology" is to "techno".
            most = max(2 * uses[columns[term]], self._catalogue.size / 20, 20) if term in columns else np.inf
            for word in re.findall(longer, self._vocabulary, re.MULTILINE):
                if uses[columns[word]] <= most:
                    forms[columns[word]] = 0.9 if len(term) >= min(7, 0.6 * len(word)) else 0.2
            starts = (term[:end] for end in range(max(6, len(term) - 4), len(term)))
            forms[[columns[start] for start in starts if start in columns]] = 0.6
        # Whoever asks for "go" means the name, not the verb.
        if same := [columns[form] for form in (term.upper(), term, term.lower()) if form in columns]:
            forms[same[0]] = 1
        return forms

    @cached_property
    def _vocabulary(self) -> str:
        return "\n".join(self._words.columns)

    def _by_meaning(self, text: str, keep: bool) -> Floats32 | None:
        model, meanings = self._catalogue.model, self._catalogue.meanings
        # A model makes little of a letter or two, such as R.
        if model is None or meanings is None or len(text) < 3 or (vector := model.encode([text], keep=keep)) is None:
            return None
        cosines = meanings @ vector[0]
        cosines = (cosines.max(0) + cosines[1]) / 2
        # Something is always nearest. To count, it must be near in itself, and stand out from the programme.
        floor = max(0.22, np.median(cosines) + 0.12)
        return ((cosines - floor) / max(cosines.max() - floor, 0.28)).clip(0)
