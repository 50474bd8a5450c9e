"""Matches typed text against the activities' words."""

import re
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from daywise.programme.lookup import plain
from daywise.scoring.algebra import TINY, Floats32
from daywise.scoring.text.languages import commonness
from daywise.scoring.text.term_index import Field, TermIndex
from daywise.scoring.text.words import MAX_ABBREVIATION, is_fragment, term_of, terms, words

Floats64 = NDArray[np.float64]

MAX_TERMS = 24
"""Bounds the work for one text: each term takes a pass over the programme."""

# Term frequencies are weighed as in BM25F: by field, by the description's length (b), and with saturation (k1).
FIELD_WEIGHTS = {Field.TITLE: 4, Field.SUBJECTS: 3, Field.FACTS: 3}
LENGTH_NORMALISATION = 0.4
MIN_USUAL_LENGTH = 30
"""In terms. Where most descriptions are empty, one that is not must not count as long."""
SATURATION = 2

FRAGMENT_WEIGHT = 0.15
"""One character of a script without spaces says little; it is the pairs that stand for words."""
PHRASE_PRIOR = 4
"""Two words count half as a phrase if this many activities put them together, and not at all if none does."""
FULL_COVERAGE = 0.8
"""Saturation keeps every strength below 1, so this much counts as a whole match."""
ACRONYM_STRENGTH = 0.9
MIN_ACRONYM_SHARE = 0.25
"""AI stands for "artificial intelligence" only if this share of those who spell it out use it too."""

# A term also matches longer words that hold it, and words that it starts with. The shorter, the likelier by chance.
MIN_PREFIX = 5
MIN_INFIX = 7
MIN_PREFIX_SHARE = 0.6
"""Of the longer word's letters, for a short prefix to be more than a weak hint."""
LONGER_WORD_STRENGTH = 0.9
WEAK_PREFIX_STRENGTH = 0.2
SHORTER_WORD_STRENGTH = 0.6
MIN_SHORTER_WORD = 6
MAX_ENDING = 4

# Far more use of a longer word marks it as another one, as "technology" is to "techno". It must pass all three.
OTHER_WORD_RATIO = 2
OTHER_WORD_SHARE = 0.05
OTHER_WORD_USES = 20

DWELLING_STRENGTH = 0.55
"""That of a word in a headline, or about three times in a description."""
DWELLING_PRIOR = 3
PREVALENCE_PRIOR = 20
COLLOCATION = 0.65
"""In summed strengths: a pair in a title, or in two or three descriptions."""
MIN_CORRECTED = 4
LETTERS_PER_EXTRA_EDIT = 8
MAX_EDITS = 2


class LexicalMatcher:
    """Ranks by words and phrases, for a programme of `size` activities."""

    def __init__(self, index: TermIndex, size: int) -> None:
        self._index = index
        self._size = size
        self._uses = np.bincount(index.term, minlength=len(index.vocabulary))
        in_description = index.field == Field.DESCRIPTION
        lengths = np.bincount(index.activity[in_description], minlength=size)
        relative_lengths = lengths / max(lengths.mean(), MIN_USUAL_LENGTH)
        mention = 1 / (1 - LENGTH_NORMALISATION + LENGTH_NORMALISATION * relative_lengths)
        self._weights = np.where(in_description, mention[index.activity], index.field_weights(FIELD_WEIGHTS))

    def coverage(self, text: str) -> Floats32:
        """From 0 to 1: how much of the text each activity covers. Rare words and whole phrases count most."""
        wanted = words(text)[:MAX_TERMS]
        forms = [self._forms(word) for word in wanted]
        singles = [self._strength(form[self._index.term]) for form in forms]
        phrases = [self._phrase_strength(first, second) for first, second in pairwise(forms)]

        weights = [self._word_weight(term, strength) for term, strength in zip(wanted, singles, strict=True)]
        weights += [self._phrase_weight(term, strength) for term, strength in zip(wanted, phrases, strict=False)]
        covered = np.zeros(self._size)
        for weight, strength in zip(weights, singles + phrases, strict=True):
            covered += weight * strength
        covered /= sum(weights) + TINY
        if phrases:
            covered = np.maximum(covered, self._acronym_strength(wanted, spelt_out=np.all(phrases, 0)))
        return (covered / FULL_COVERAGE).clip(0, 1).astype(np.float32)

    def dwelling(self, word: str) -> float:
        """From 0 to 1: whether many activities are about the word, and whether most that use it are."""
        strength = self._strength(np.isin(self._index.term, self._own_terms(word)))
        about = np.count_nonzero(strength >= DWELLING_STRENGTH)
        return float(about / (np.count_nonzero(strength) + 1) + about / (about + DWELLING_PRIOR)) / 2

    def prevalence(self, word: str) -> float:
        """The share of the activities that use the word; less in a small programme, where that may be chance."""
        users = np.count_nonzero(self._strength(np.isin(self._index.term, self._own_terms(word))))
        return users / (self._size + PREVALENCE_PRIOR)

    def is_collocation(self, first: str, second: str) -> bool:
        """Whether the programme makes much of these two words, one after the other."""
        follows = np.isin(self._index.previous_term, self._own_terms(first))
        return bool(self._strength(follows & np.isin(self._index.term, self._own_terms(second))).sum() >= COLLOCATION)

    def correction(self, word: str) -> str | None:
        """The programme's word for which this is probably a slip. None for any word of it or of its languages."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        typed = plain(word)
        if (
            len(typed) < MIN_CORRECTED
            or not typed.isalpha()
            or self._forms(word).max(initial=0) >= LONGER_WORD_STRENGTH
        ):
            return None
        if any(commonness(word.lower(), language) for language in ("en", *self._index.languages)):
            return None
        spellings = self._index.spellings
        candidates = [known for known in spellings if known[:1] == typed[0]]
        edits = 1 + len(typed) // LETTERS_PER_EXTRA_EDIT
        near = extract(typed, candidates, scorer=OSA.distance, score_cutoff=min(edits, MAX_EDITS), limit=None)
        best = min(near, key=lambda found: (found[1], -self._uses[spellings[found[0]]]), default=None)
        return None if best is None else self._index.as_written[best[0]]

    def _strength(self, occurrences: np.ndarray) -> Floats64:
        """From a value for each word of the programme to one for each activity, where repeats add less and less."""
        counts = np.bincount(self._index.activity, occurrences * self._weights, self._size)
        return counts / (counts + SATURATION)

    def _phrase_strength(self, first: Floats32, second: Floats32) -> Floats64:
        # The appended zero is what a previous term of -1 looks up.
        return self._strength(np.append(first, 0)[self._index.previous_term] * second[self._index.term])

    def _acronym_strength(self, wanted: list[str], spelt_out: NDArray[np.bool_]) -> Floats64 | float:
        acronym = terms("".join(term[0] for term in wanted).upper(), self._index.languages)
        if len(acronym) != 1:
            return 0
        strength = self._strength(self._index.term == self._index.vocabulary.get(acronym[0], -1))
        confirmed = np.count_nonzero(strength[spelt_out]) >= max(1, MIN_ACRONYM_SHARE * spelt_out.sum())
        return ACRONYM_STRENGTH * strength if confirmed else 0

    def _rarity(self, strength: Floats64) -> float:
        """A smoothed inverse document frequency, squared as in a cosine of two TF-IDF vectors."""
        return np.log(1 + (self._size + 1) / (np.count_nonzero(strength) + 2)) ** 2

    def _word_weight(self, term: str, strength: Floats64) -> float:
        return self._rarity(strength) * (FRAGMENT_WEIGHT if is_fragment(term) else 1)

    def _phrase_weight(self, first_term: str, strength: Floats64) -> float:
        if is_fragment(first_term):
            return self._rarity(strength)
        holders = int(np.count_nonzero(strength))
        return self._rarity(strength) * holders / (holders + PHRASE_PRIOR)

    def _forms(self, word: str) -> Floats32:
        """How well each term of the programme stands for this word: "postgres" is in PostgreSQL, and the reverse."""
        spellings = self._index.spellings
        forms = np.zeros(len(self._index.vocabulary), np.float32)
        own_terms = self._own_terms(word)
        base = min([plain(word), *(self._shortest_spellings[term] for term in own_terms)], key=len)
        for longer in self._longer_words(base, own_terms):
            is_most_of_it = len(base) >= min(MIN_INFIX, MIN_PREFIX_SHARE * len(longer))
            strength = LONGER_WORD_STRENGTH if is_most_of_it else WEAK_PREFIX_STRENGTH
            forms[spellings[longer]] = max(strength, forms[spellings[longer]])
        for length in range(max(MIN_SHORTER_WORD, len(base) - MAX_ENDING), len(base)):
            if base[:length] in spellings:
                forms[spellings[base[:length]]] = SHORTER_WORD_STRENGTH
        forms[own_terms] = 1
        return forms

    def _own_terms(self, word: str) -> list[int]:
        """The word's term, and that of the same word with accents, which may have another stem."""
        vocabulary = self._index.vocabulary
        term = term_of(word, self._index.languages)
        if len(word) <= MAX_ABBREVIATION and term.upper() in vocabulary:
            return [vocabulary[term.upper()]]  # Whoever asks for "go" means the name, not the verb.
        found = {vocabulary.get(term), self._index.spellings.get(plain(word))}
        return [number for number in found if number is not None]

    def _longer_words(self, base: str, own_terms: list[int]) -> list[str]:
        if len(base) < MIN_PREFIX:
            return []
        before = ".*" if len(base) >= MIN_INFIX else ""
        longer = re.findall(rf"^{before}{re.escape(base)}.*", self._spelling_lines, re.MULTILINE)
        if not own_terms:
            return longer
        max_uses = max(OTHER_WORD_RATIO * self._uses[own_terms].sum(), OTHER_WORD_SHARE * self._size, OTHER_WORD_USES)
        return [word for word in longer if self._uses[self._index.spellings[word]] <= max_uses]

    @cached_property
    def _shortest_spellings(self) -> list[str]:
        """By term. A stem would not do to find longer words by: that of "party" begins "participant"."""
        shortest = list(self._index.vocabulary)
        for word in sorted(self._index.spellings, key=len, reverse=True):
            shortest[self._index.spellings[word]] = word
        return shortest

    @cached_property
    def _spelling_lines(self) -> str:
        """One search of this is far quicker than a loop over the words."""
        return "\n".join(self._index.spellings)
