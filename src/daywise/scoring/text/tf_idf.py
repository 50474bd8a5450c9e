"""TF-IDF, for the default ranker and the papers' methods alike."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.scoring.algebra import scaled, unit_rows

Idf = Callable[[int, NDArray[np.intp]], NDArray[np.float64]]
"""Each term's weight, from the number of documents and the number of them that hold the term."""


def smooth_idf(documents: int, document_frequency: NDArray[np.intp]) -> NDArray[np.float64]:
    """The textbook's weight, as if one more document held every term. No term counts for less than 1."""
    return np.log((1 + documents) / (1 + document_frequency)) + 1


def tf_idf(counts: csr_array, idf: Idf = smooth_idf, *, sublinear: bool = False) -> csr_array:
    """From (documents, terms) floating-point counts to rows of unit length, in the same precision.

    With `sublinear`, a count of n stands for 1 + ln n. An empty row stays empty.
    """
    documents, terms = counts.shape
    weights = idf(documents, np.bincount(counts.indices, minlength=terms))
    if sublinear:
        counts = csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)
    return unit_rows(scaled(counts, columns=weights))
