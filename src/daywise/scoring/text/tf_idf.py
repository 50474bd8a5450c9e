"""TF-IDF, for the default ranker and the papers' methods alike."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from daywise.scoring.algebra import scaled, unit_rows
from daywise.scoring.text.words import term_counts


def tf_idf(counts: csr_array, singleton_weight: float = 1) -> csr_array:
    """Rows of (1 + ln count) · ln((rows + 1) / rows with the term), at unit length. An empty row stays empty.

    `singleton_weight` multiplies the terms that only one row has.
    """
    rows, columns = counts.shape
    document_frequency = np.bincount(counts.indices, minlength=columns)
    idf = np.log((rows + 1) / document_frequency.clip(1))
    idf *= np.where(document_frequency > 1, 1, singleton_weight)
    tf = csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)
    return unit_rows(scaled(tf, columns=idf))


def text_vectors(texts: Sequence[str]) -> csr_array:
    """(texts, terms): the TF-IDF of each text's stems, without stop words, in single precision."""
    return tf_idf(term_counts(texts))
