"""How well each activity serves one subject: by its words, its meaning, its track, and the activities most like it."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import SUBCATEGORY
from daywise.scoring.algebra import TINY, Floats32, Positions
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.term_index import Field, membership
from daywise.scoring.text.tf_idf import tf_idf
from daywise.scoring.text.words import names_a_subject

MIN_STRENGTH = 0.03
"""Anything weaker is no match at all."""
MIN_BEST_STRENGTH = 0.55
"""Strengths are relative to the best, or to this if that is lower, so that a poor best match stays poor."""
SHARPNESS = 1.75
"""The power that pushes partial matches down."""

# Meaning confirms a match of words. It also finds others by itself, the more so where the words find little.
WORDS_ALONE = 0.65
CONFIRMATION = 0.3
MEANING_ALONE = 0.75
MEANING_DISCOUNT = 0.2
"""Taken off MEANING_ALONE in full once the words find ENOUGH_MATCHES with a GOOD_COVERAGE."""
ENOUGH_MATCHES = 10
GOOD_COVERAGE = 0.6

MIN_EMBEDDED_LENGTH = 3
"""A model makes little of a letter or two, such as R."""
# Something is always nearest. To count, it must be near in itself, and stand out from the programme's median.
MIN_COSINE = 0.22
MIN_COSINE_MARGIN = 0.12
MIN_COSINE_RANGE = 0.28
"""How far above that threshold a cosine must be, at least, to count in full."""

TRACK_PRIOR = 4
"""A track's mean match is taken as if it had this many more activities that do not match."""

# The best matches are put in order by a weighted sum. The weights are those of a softmax fit to keywords and tracks.
RERANKED = 40
WORDS_WEIGHT = 2.8
MEANING_WEIGHT = 0.45
NEIGHBOURS_WEIGHT = 0.6
TRACK_WEIGHT = 3
NEIGHBOURS = 15
NEIGHBOUR_PRIOR = 0.2
"""In summed cosines, so that neighbours which are hardly alike count for little."""
MAX_SPREAD = 0.1
"""Cosines count in standard deviations, up to this. In a small programme, the match itself would widen them."""
NEIGHBOUR_FIELDS = {Field.TITLE: 2, Field.SUBJECTS: 2, Field.FACTS: 1, Field.DESCRIPTION: 1}


class Relevance:
    def __init__(self, features: ItemFeatures) -> None:
        self._features = features

    def of(self, subject: str, by_words: Floats32) -> Floats32:
        """From 0 to 1 for each activity, given how much of the subject its words cover."""
        cosines = self._cosines(subject)
        own = by_words if cosines is None else _fused(by_words, _by_meaning(cosines))
        by_track = self._by_track(own)
        strengths = (1 - (1 - own) * (1 - by_track)) * self._features.offered
        strengths = (strengths / max(strengths.max(), MIN_BEST_STRENGTH)) ** SHARPNESS
        strengths[strengths < MIN_STRENGTH] = 0
        if cosines is not None:
            # The same strengths, dealt out again by finer evidence, which cannot say how good a match is in itself.
            best = np.argsort(-strengths, kind="stable")[: min(RERANKED, np.count_nonzero(strengths))]
            merit = self._merit(best, by_words, cosines) + TRACK_WEIGHT * by_track[best]
            strengths[best[np.argsort(-merit, kind="stable")]] = strengths[best]
        return strengths.astype(np.float32)

    def _cosines(self, subject: str) -> Floats32 | None:
        """To each activity. None if no language model can say."""
        encoder = self._features.encoder
        embeddings = self._features.embeddings
        if encoder is None or embeddings is None or len(subject) < MIN_EMBEDDED_LENGTH:
            return None
        vector = encoder.encode_typed(subject)
        if vector is None:
            return None
        to_headline, to_whole_text = embeddings @ vector
        # A headline can only help: many are too witty to say what they are about.
        return (np.maximum(to_headline, to_whole_text) + to_whole_text) / 2

    def _by_track(self, strengths: Floats32) -> Floats32:
        """How well the best of each activity's tracks matches as a whole. A passing mention gains nothing by this."""
        tracks = self._tracks
        means = (strengths**2 @ tracks) / (tracks.sum(0) + TRACK_PRIOR)
        best = np.zeros_like(strengths)
        np.maximum.at(best, tracks.tocoo().row, means[tracks.indices])
        return best

    def _merit(self, candidates: Positions, by_words: Floats32, cosines: Floats32) -> Floats32:
        nearness = (cosines - cosines.mean()) / np.clip(cosines.std(), TINY, MAX_SPREAD)
        likeness = (self._words[candidates] @ self._words_by_term).toarray()
        likeness[np.arange(len(candidates)), candidates] = 0
        weakest = np.sort(likeness)[:, -NEIGHBOURS:][:, :1]
        likeness *= likeness >= weakest
        # By the best coverage, so that meaning decides where no activity has most of the words.
        return (
            WORDS_WEIGHT * np.sqrt(by_words[candidates] * by_words.max())
            + MEANING_WEIGHT * nearness[candidates]
            + NEIGHBOURS_WEIGHT * (likeness @ nearness) / (likeness.sum(1) + NEIGHBOUR_PRIOR)
        )

    @cached_property
    def _tracks(self) -> csr_array:
        """The categories and blocks that name a subject."""
        labels = ([*activity.categories, activity.block] for activity in self._features.activities)
        return membership([[one for one in some if names_a_subject(one.split(SUBCATEGORY)[-1])] for some in labels])

    @cached_property
    def _words(self) -> csr_array:
        return tf_idf(self._features.term_index.counts(NEIGHBOUR_FIELDS), _idf, sublinear=True)

    @cached_property
    def _words_by_term(self) -> csr_array:
        return self._words.T.tocsr()


def _idf(activities: int, frequency: np.ndarray) -> np.ndarray:
    return np.log((activities + 1) / frequency.clip(1))


def _by_meaning(cosines: Floats32) -> Floats32:
    threshold = max(MIN_COSINE, float(np.median(cosines)) + MIN_COSINE_MARGIN)
    return ((cosines - threshold) / max(cosines.max() - threshold, MIN_COSINE_RANGE)).clip(0)


def _fused(by_words: Floats32, by_meaning: Floats32) -> Floats32:
    """A noisy-or of the two kinds of match."""
    words_suffice = min(1, (by_words > GOOD_COVERAGE).sum() / ENOUGH_MATCHES)
    from_words = by_words * (WORDS_ALONE + CONFIRMATION * by_meaning)
    from_meaning = (MEANING_ALONE - MEANING_DISCOUNT * words_suffice) * by_meaning
    return 1 - (1 - from_words) * (1 - from_meaning)
