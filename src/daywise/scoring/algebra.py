"""Small pieces of linear algebra that the signals share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats32 = NDArray[np.float32]
"""The default ranker works in single precision, which halves its memory and its time."""
Positions = NDArray[np.int64]

TINY = 1e-9
"""Keeps a division or a logarithm finite, and is too small to matter otherwise."""
SUBSPACE_ITERATIONS = 2
"""Few, because the factors have to capture only the strongest directions."""
MIN_RELATIVE_EIGENVALUE = 1e-6
"""Next to the largest, anything less is the rounding of single precision."""
MIN_EIGENVALUE_SCALE = 1e-3
"""Stands in for the largest eigenvalue of a matrix that is all but zero."""


def low_rank_factors(multiply: Callable[[Floats32], Floats32], size: int, rank: int) -> Floats32:
    """F, of at most `rank` columns, such that F Fᵀ is near the positive semidefinite matrix that `multiply` applies.

    Subspace iteration from a fixed random start, then Nyström's approximation.
    """
    basis = np.random.default_rng(0).standard_normal((size, min(rank, size)), np.float32)
    for _ in range(SUBSPACE_ITERATIONS):
        basis = multiply(basis)
        basis = basis @ _inverse_root(basis.T @ basis)
    image = multiply(basis)
    return image @ _inverse_root(basis.T @ image)


def _inverse_root(gram: Floats32) -> Floats32:
    values, vectors = np.linalg.eigh(gram)
    kept = values > MIN_RELATIVE_EIGENVALUE * values.max(initial=MIN_EIGENVALUE_SCALE)
    return vectors[:, kept] / np.sqrt(values[kept])


def ridge_inverse(rows: Floats32, ridge: float) -> Floats32:
    """(XᵀX + ridge · I)⁻¹"""
    return np.linalg.inv(rows.T @ rows + ridge * np.eye(rows.shape[1])).astype(np.float32)


def scaled(
    matrix: csr_array, rows: NDArray[np.floating] | None = None, columns: NDArray[np.floating] | None = None
) -> csr_array:
    """The matrix with each row and column multiplied by its factor, in its own precision."""
    data = matrix.data
    if columns is not None:
        data = data * columns[matrix.indices]
    if rows is not None:
        data = data * np.repeat(rows, row_sizes(matrix))
    return csr_array((data.astype(matrix.dtype), matrix.indices, matrix.indptr), matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    """The matrix with each row, unless it is empty, at a Euclidean length of 1."""
    lengths = np.sqrt(matrix.power(2).sum(1))
    return scaled(matrix, rows=1 / lengths.clip(TINY))


def row_sizes(matrix: csr_array) -> Positions:
    """How many entries each row stores: for a matrix of picks, each attendee's number of them."""
    return matrix.indptr[1:] - matrix.indptr[:-1]


def row_dots(left: Floats32, right: Floats32) -> Floats32:
    """The dot product of each row with the same row of the other."""
    return np.einsum("ij,ij->i", left, right)


def sigmoid(logits: Floats32) -> Floats32:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def cells(matrix: csr_array) -> tuple[Positions, Positions]:
    """The rows and columns of the stored entries, to index a dense array with."""
    return np.repeat(np.arange(matrix.shape[0]), row_sizes(matrix)), matrix.indices
