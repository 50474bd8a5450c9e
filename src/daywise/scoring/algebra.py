"""Small pieces of linear algebra that the signals share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats32 = NDArray[np.float32]
Positions = NDArray[np.int64]
ITERATIONS = 2


def factors(times: Callable[[Floats32], Floats32], size: int, rank: int) -> Floats32:
    """F, of at most `rank` columns, such that F Fᵀ is near the positive semidefinite matrix that `times` applies.

    Subspace iteration from a fixed random start, then Nyström's approximation.
    """
    basis = np.random.default_rng(0).standard_normal((size, min(rank, size)), np.float32)
    for _ in range(ITERATIONS):
        basis = times(basis)
        basis = basis @ _inverse_root(basis.T @ basis)
    image = times(basis)
    return image @ _inverse_root(basis.T @ image)


def _inverse_root(gram: Floats32) -> Floats32:
    values, vectors = np.linalg.eigh(gram)
    kept = values > 1e-6 * values.max(initial=1e-3)
    return vectors[:, kept] / np.sqrt(values[kept])


def ridge_inverse(rows: Floats32, ridge: float) -> Floats32:
    return np.linalg.inv(rows.T @ rows + ridge * np.eye(rows.shape[1])).astype(np.float32)


def scaled(
    matrix: csr_array, rows: NDArray[np.floating] | None = None, columns: NDArray[np.floating] | None = None
) -> csr_array:
    """The matrix with each row and column multiplied by its factor."""
    data = matrix.data if columns is None else matrix.data * columns[matrix.indices]
    data = data if rows is None else data * np.repeat(rows, np.diff(matrix.indptr))
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    """The matrix with each row, unless it is empty, at a Euclidean length of 1."""
    lengths = np.sqrt(matrix.power(2).sum(1))
    return scaled(matrix, rows=1 / (lengths + 1e-9))


def row_dots(left: Floats32, right: Floats32) -> Floats32:
    return np.einsum("ij,ij->i", left, right)


def sigmoid(logits: Floats32) -> Floats32:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def cells(matrix: csr_array) -> tuple[Positions, Positions]:
    """The rows and columns of the stored entries, to index a dense array with."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr)), matrix.indices
