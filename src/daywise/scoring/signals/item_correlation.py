"""What two activities share: a weighted sum of the cosines of their words, meanings, people and labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from daywise.scoring.algebra import Floats32, Positions, row_dots
from daywise.scoring.signals import kernels
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.term_index import Field, TermIndex, membership
from daywise.scoring.text.tf_idf import tf_idf

WORD_WEIGHTS = {Field.TITLE: 2, Field.SUBJECTS: 2, Field.DESCRIPTION: 1}
"""People and categories are left out, since they are parts of the similarity in their own right."""
NGRAM_WEIGHTS = {Field.TITLE: 1, Field.SUBJECTS: 1}
NGRAM_LENGTH = 4
SINGLETON_WEIGHT = 0.5
"""What only one activity has links nothing, but some of it stays: it shows how much else the activity is about."""
UNIQUE_VARIANCE = 0.05
"""What an activity shares with no other. Without it, one that says next to nothing would equal its nearest."""
MIN_VARIANCE = 1e-6
"""For an activity that centring leaves with nothing, as it does in a programme of one."""
EMBEDDING_SLACK = 1e-3
"""Added to a centred embedding's length, which is zero if all the texts are the same."""
DENSE_SHARE = 0.1
"""A column that more than this share of the activities have is quicker as part of the dense product."""


class ItemCorrelation:
    """That sum, centred over the programme and scaled to a diagonal of 1. It is never held whole.

    Args:
        weights: The table `likeness`.
    """

    def __init__(self, features: ItemFeatures, weights: Mapping[str, float]) -> None:
        parts = {
            "words": features.term_index.counts(WORD_WEIGHTS),
            "spelling": _ngram_counts(features.term_index),
            "people": features.people,
            "categories": features.categories,
            "room": features.rooms,
        }
        vectors = [
            tf_idf(counts, _linking_idf, sublinear=True) * weights[name] ** 0.5 for name, counts in parts.items()
        ]
        sparse = hstack(vectors, "csr", np.float32)

        is_common = np.bincount(sparse.indices, minlength=sparse.shape[1]) > DENSE_SHARE * features.size
        self._dense = np.hstack([_embedding_vectors(features, weights["meaning"]), sparse[:, is_common].toarray()])
        self._rare = sparse[:, ~is_common]

        self._means = self._covariance_times(np.ones((features.size, 1), np.float32))[:, 0] / features.size
        squares = row_dots(self._dense, self._dense) + self._rare.power(2).sum(1) + UNIQUE_VARIANCE
        variances = squares - 2 * self._means + self._means.mean()
        self._scales = 1 / np.sqrt(variances.clip(MIN_VARIANCE))

    @property
    def parts(self) -> list[NDArray[Any]]:
        """The arrays from which all the correlations follow."""
        return [self._dense, self._rare.data, self._rare.indices, self._rare.indptr, self._means, self._scales]

    def times(self, vectors: Floats32) -> Floats32:
        """The correlations times these columns, in time that grows only with the programme's text."""
        vectors = vectors * self._scales[:, None]
        vectors -= vectors.mean(0)
        product = self._covariance_times(vectors)
        product -= product.mean(0)
        product *= self._scales[:, None]
        return product

    def among(self, members: Positions) -> Floats32:
        """(members, members)"""
        dense = self._dense[members]
        rare = self._rare[members]
        by_column = rare.T.tocsr()
        matrix = dense @ dense.T
        kernels.add_gram(matrix, kernels.pattern(rare), rare.data, kernels.pattern(by_column), by_column.data)
        matrix[np.diag_indices_from(matrix)] += UNIQUE_VARIANCE
        matrix -= self._means[members]
        matrix -= (self._means[members] - self._means.mean())[:, None]
        matrix *= self._scales[members]
        matrix *= self._scales[members, None]
        return matrix

    def _covariance_times(self, vectors: Floats32) -> Floats32:
        product = self._dense @ (self._dense.T @ vectors)
        product += self._rare @ (self._rare.T @ vectors)
        product += UNIQUE_VARIANCE * vectors
        return product


def _linking_idf(activities: int, frequency: NDArray[np.intp]) -> NDArray[np.float64]:
    """Next to nothing for what all activities have, such as the one room of a small event."""
    return np.log((activities + 1) / frequency.clip(1)) * np.where(frequency > 1, 1, SINGLETON_WEIGHT)


def _embedding_vectors(features: ItemFeatures, weight: float) -> Floats32:
    """Each activity's two embeddings side by side, less what the whole programme is about."""
    if not weight or features.is_line_up or features.embeddings is None:
        return np.zeros((features.size, 1), np.float32)
    centred = features.embeddings - features.embeddings.mean(1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=2, keepdims=True)
    return np.hstack(centred * (weight**0.5 / (lengths + EMBEDDING_SLACK)))


def _ngram_counts(index: TermIndex) -> csr_array:
    """Counts of the headlines' runs of letters, which link a word to its relatives and compounds."""
    counts = index.counts(NGRAM_WEIGHTS)
    vocabulary = list(index.vocabulary)
    used = np.unique(counts.indices)
    padded = (f" {vocabulary[term]} " for term in used.tolist())
    ngrams = [[word[k : k + NGRAM_LENGTH] for k in range(len(word) - NGRAM_LENGTH + 1)] for word in padded]
    return counts[:, used] @ membership(ngrams)
