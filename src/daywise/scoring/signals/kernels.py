"""The scorer's inner loops, compiled. Sparse matrices arrive as their `indptr` (edges), `indices` and `data`."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.compiling import compiled
from daywise.scoring.algebra import Floats32

Ints = NDArray[np.int64]
Sparse = tuple[Ints, Ints, Floats32]
TILE = 16


def pattern(matrix: csr_array) -> tuple[Ints, Ints]:
    """Edges and indices in one integer type, so that each loop is compiled only once."""
    return np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int64)


@compiled
def add_products(total: Floats32, rows: Sparse, columns: Sparse) -> None:
    """Adds S Sᵀ to a symmetric matrix, given S by rows and by sorted columns, with no sparse result in between."""
    (row_edges, inner, left), (column_edges, outer, right) = rows, columns
    # Only the upper triangle is summed: each column is read from the present row on.
    reached = column_edges[:-1].copy()
    for row in range(len(total)):
        sums = total[row]
        for k in range(row_edges[row], row_edges[row + 1]):
            first, last, factor = reached[inner[k]], column_edges[inner[k] + 1], left[k]
            targets, values = outer[first:last], right[first:last]
            for m in range(len(targets)):
                sums[np.uint64(targets[m])] += factor * values[m]
            reached[inner[k]] += 1
    for first in range(0, len(total), TILE):
        for row in range(first, len(total)):
            for column in range(first, min(first + TILE, row)):
                total[row, column] = total[column, row]


@compiled
def sum_rows(matrix: NDArray[np.int8], edges: Ints, picks: Ints) -> Floats32:
    """For each attendee, the sum of the rows of their picks."""
    sums, running = np.empty((len(edges) - 1, matrix.shape[1]), np.float32), np.empty(matrix.shape[1], np.int32)
    for who in range(len(sums)):
        running[:] = 0
        for pick in picks[edges[who] : edges[who + 1]]:
            row = matrix[pick]
            for k in range(len(row)):
                running[k] += row[k]
        for k in range(len(running)):
            sums[who, k] = running[k]
    return sums


@compiled
def nearest_picks(matrix: NDArray[np.int8], edges: Ints, picks: Ints, who: Ints, targets: Ints) -> Ints:
    """For each (who, target), their pick that is most like the target, or -1."""
    found = np.full(len(who), -1)
    for k in range(len(who)):
        best, row = 0, matrix[targets[k]]
        for pick in picks[edges[who[k]] : edges[who[k] + 1]]:
            if row[pick] > best:
                best, found[k] = row[pick], pick
    return found


@compiled
def most_linked(factors: Floats32, edges: Ints, picks: Ints, targets: Ints) -> Ints:
    """For each row of picks, the one whose factors have the largest dot product with its target's."""
    found = np.zeros(len(targets), np.int64)
    for row in range(len(targets)):
        best, target = np.float32(-np.inf), factors[targets[row]]
        for pick in picks[edges[row] : edges[row + 1]]:
            link = np.float32(0)
            for k in range(len(target)):
                link += factors[pick, k] * target[k]
            if link > best and pick != targets[row]:
                best, found[row] = link, pick
    return found


@compiled
def shared(edges: Ints, members: Ints, firsts: Ints, seconds: Ints) -> Ints:
    """For each pair of rows, how many members the two have in common. Each row is sorted."""
    counts = np.zeros(len(firsts), np.int64)
    for k in range(len(counts)):
        a, b = edges[firsts[k]], edges[seconds[k]]
        a_end, b_end = edges[firsts[k] + 1], edges[seconds[k] + 1]
        while a < a_end and b < b_end:
            left, right = members[a], members[b]
            counts[k] += left == right
            a += left <= right
            b += left >= right
    return counts


@compiled
def best_few(scores: Floats32, titles: Ints, series: Ints, top: int, repeat: float) -> Ints:
    """The `top` positions of each row, best first, then -1s. Scores of minus infinity are never taken.

    No title is taken twice. In the choosing, a score is multiplied by `repeat` for each better one of its series.
    """
    found, size = np.full((len(scores), top), -1), 2 * top
    kept, values, worth = np.empty(size, np.int64), np.empty(size, np.float32), np.empty(size, np.float32)
    held, factor = np.zeros(len(titles), np.bool_), np.ones(len(titles), np.float32)
    for who in range(len(scores)):
        row, count, least = scores[who], 0, -np.inf
        for position in range(len(row)):
            if row[position] <= least:
                continue
            if held[titles[position]]:
                slot = 0
                while titles[kept[slot]] != titles[position]:
                    slot += 1
                if values[slot] >= row[position]:
                    continue
            elif count == size:
                slot = size - 1
                held[titles[kept[slot]]] = False
            else:
                slot, count = count, count + 1
            while slot and values[slot - 1] < row[position]:
                kept[slot], values[slot] = kept[slot - 1], values[slot - 1]
                slot -= 1
            kept[slot], values[slot], held[titles[position]] = position, row[position], True
            if count == size:
                least = values[size - 1]
        for slot in range(count):
            worth[slot] = values[slot] * factor[series[kept[slot]]]
            factor[series[kept[slot]]] *= repeat
        taken = 0
        for slot in range(count):
            held[titles[kept[slot]]], factor[series[kept[slot]]], better = False, 1, 0
            for other in range(count):
                better += worth[other] > worth[slot] or (worth[other] == worth[slot] and other < slot)
            if better < top:
                found[who, taken], taken = kept[slot], taken + 1
    return found
