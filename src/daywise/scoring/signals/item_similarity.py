"""How alike each two activities are, from the programme alone."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from daywise.scoring.algebra import Floats32, Positions, low_rank_factors, row_dots, scaled
from daywise.scoring.signals import kernels
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.term_index import Field, TermIndex, membership
from daywise.scoring.text.tf_idf import tf_idf

RANK = 128
"""Factors enough for the subjects of a large programme."""
QUANTISATION = 127
"""A correlation is stored in one signed byte, which keeps 20,000 activities to 400 MB."""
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
DENSITY_SLACK = 0.05
"""Added to the standard deviation of the densities, so that near-equal ones are not blown up."""
MAX_DENSITY = 2
"""In standard deviations, so that a long series of twins is no outlier."""
CHUNK_CELLS = 250_000
"""How much to smooth at a time, to stay in the processor's cache."""
MIN_CHUNK_COLUMNS = 16
"""One line of that cache."""


class ItemSimilarity:
    """A correlation for each pair of activities: 0 on average, near 1 for twins.

    Args:
        weights: The table `likeness`.

    Attributes:
        quantised: The correlations times QUANTISATION, with zeros on the diagonal.
        factors: (activities, rank), whose rows' dot products approximate the correlations.
        neighbour_factors: The correlations times `factors`.
        density: How many close neighbours each activity has, standardised.
    """

    def __init__(self, features: ItemFeatures, weights: Mapping[str, float]) -> None:
        # Every step works in place, since this one matrix is most of the ranker's memory.
        matrix = _weighted_cosines(features, weights)
        _centre(matrix)
        _normalise(matrix)
        _smooth(matrix, [(features.blocks, weights["block"]), (features.people, weights["colleagues"])])
        _normalise(matrix)
        _centre(matrix)
        self.factors = low_rank_factors(matrix.__matmul__, features.size, RANK)

        np.fill_diagonal(matrix, 0)
        self.neighbour_factors = matrix @ self.factors
        lengths = np.sqrt(row_dots(matrix, matrix))
        standardised = (lengths - lengths.mean()) / (lengths.std() + DENSITY_SLACK)
        self.density = standardised.clip(-MAX_DENSITY, MAX_DENSITY)

        matrix *= QUANTISATION
        matrix.clip(-QUANTISATION, QUANTISATION, out=matrix)
        self.quantised = np.rint(matrix, out=matrix).astype(np.int8)

    @classmethod
    def of(cls, features: ItemFeatures, weights: Mapping[str, float]) -> Self:
        """Built once for each set of features and weights."""
        return features.memo.get((cls, *weights.items()), lambda: cls(features, weights))

    def to(self, position: int) -> Floats32:
        """The similarity of each activity to this one."""
        return self.quantised[position] / np.float32(QUANTISATION)

    def sums(self, picks: csr_array) -> Floats32:
        """(attendees, activities): the similarity to all of each one's picks together."""
        sums = kernels.sum_rows(self.quantised, kernels.pattern(picks))
        sums /= QUANTISATION
        return sums

    def nearest(self, picks: csr_array, rows: Positions, targets: Positions) -> tuple[Positions, Floats32]:
        """For each (row of picks, target), the pick most like the target (-1 if none is), and how alike the two are."""
        nearest = kernels.nearest_picks(
            self.quantised, kernels.pattern(picks), rows.astype(np.int64), targets.astype(np.int64)
        )
        similarity = np.where(nearest < 0, 0, self.quantised[targets, nearest] / QUANTISATION)
        return nearest, similarity.astype(np.float32)


def _weighted_cosines(features: ItemFeatures, weights: Mapping[str, float]) -> Floats32:
    """(activities, activities): the weighted sum of the cosines in each part."""
    parts = {
        "words": features.term_index.counts(WORD_WEIGHTS),
        "spelling": _ngram_counts(features.term_index),
        "people": features.people,
        "categories": features.categories,
        "room": features.rooms,
    }
    vectors = [tf_idf(counts, _linking_idf, sublinear=True) * weights[name] ** 0.5 for name, counts in parts.items()]
    sparse = hstack(vectors, "csr", np.float32)

    is_common = np.bincount(sparse.indices, minlength=sparse.shape[1]) > DENSE_SHARE * features.size
    dense = np.hstack([_embedding_vectors(features, weights["meaning"]), sparse[:, is_common].toarray()])
    rare = sparse[:, ~is_common]
    rare_by_column = rare.T.tocsr()

    cosines = dense @ dense.T
    kernels.add_gram(cosines, kernels.pattern(rare), rare.data, kernels.pattern(rare_by_column), rare_by_column.data)
    cosines[np.diag_indices_from(cosines)] += UNIQUE_VARIANCE
    return cosines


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


def _centre(matrix: Floats32) -> None:
    """Makes each row and column add up to zero."""
    means = matrix.mean(1)
    matrix -= means
    matrix -= (means - means.mean())[:, None]


def _normalise(matrix: Floats32) -> None:
    """Turns covariances into correlations."""
    scale = 1 / np.sqrt(matrix.diagonal().clip(MIN_VARIANCE))
    matrix *= scale
    matrix *= scale[:, None]


def _smooth(matrix: Floats32, groupings: list[tuple[csr_array, float]]) -> None:
    """Lets each activity take on a share of the average of each group that it is in, such as its speakers' work."""
    means = hstack([scaled(members, columns=1 / members.sum(0)) for members, _ in groupings], "csr").T.tocsr()
    shares = hstack([scaled(members, rows=share / members.sum(1).clip(1)) for members, share in groupings], "csr")
    width = max(MIN_CHUNK_COLUMNS, CHUNK_CELLS // len(matrix))
    for side in (matrix, matrix.T):
        for first in range(0, len(matrix), width):
            chunk = side[:, first : first + width]
            chunk += shares @ (means @ chunk)
