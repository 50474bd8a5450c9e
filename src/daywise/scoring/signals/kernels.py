"""The ranker's inner loops, compiled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.compiling import compiled
from daywise.scoring.algebra import Floats32, Positions

TILE = 16
"""Columns to mirror at a time: one line of the processor's cache."""
CANDIDATES_PER_PLACE = 2
"""A varied list of k is chosen from the best 2k, so that nothing poor gets in for variety's sake."""


class Pattern(NamedTuple):
    """Where a sparse matrix has entries: row r has the columns `indices[indptr[r] : indptr[r + 1]]`."""

    indptr: Positions
    indices: Positions


class Pairs(NamedTuple):
    """A value for each pair of activities, in the units of one signed byte.

    Attributes:
        within: For two of one `cluster`, at the row of one and the `column` of the other.
        across: For two of different clusters, the dot product of their rows.
    """

    within: NDArray[np.int8]
    across: Floats32
    cluster: Positions
    column: Positions


def pattern(matrix: csr_array) -> Pattern:
    """Always in one integer type, so that each loop is compiled only once."""
    return Pattern(np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int64))


@compiled
def add_gram(total: Floats32, rows: Pattern, row_data: Floats32, columns: Pattern, column_data: Floats32) -> None:
    """Adds S Sᵀ to a symmetric matrix, given S by rows and by sorted columns, with no sparse result in between."""
    # Only the upper triangle is summed: each column is read from the present row on.
    unread = columns.indptr[:-1].copy()
    for row in range(len(total)):
        sums = total[row]
        for entry in range(rows.indptr[row], rows.indptr[row + 1]):
            column = rows.indices[entry]
            factor = row_data[entry]
            end = columns.indptr[column + 1]
            other_rows = columns.indices[unread[column] : end]
            values = column_data[unread[column] : end]
            for k in range(len(other_rows)):
                # An unsigned index spares the check for a negative one.
                sums[np.uint64(other_rows[k])] += factor * values[k]
            unread[column] += 1
    for first in range(0, len(total), TILE):
        for row in range(first, len(total)):
            for column in range(first, min(first + TILE, row)):
                total[row, column] = total[column, row]


@compiled
def sum_rows(matrix: NDArray[np.int8], picks: Pattern) -> Floats32:
    """For each attendee, the sum of the rows of their picks."""
    sums = np.empty((len(picks.indptr) - 1, matrix.shape[1]), np.float32)
    running = np.empty(matrix.shape[1], np.int32)
    for attendee in range(len(sums)):
        running[:] = 0
        for pick in picks.indices[picks.indptr[attendee] : picks.indptr[attendee + 1]]:
            row = matrix[pick]
            for k in range(len(row)):
                running[k] += row[k]
        for k in range(len(running)):
            sums[attendee, k] = running[k]
    return sums


@compiled
def put_within(pairs: Pairs, rows: Positions, columns: Positions, values: Floats32) -> None:
    """Overwrites the (rows, columns) values of the pairs that are of one cluster."""
    for row, first in enumerate(rows):
        for column, second in enumerate(columns):
            if pairs.cluster[first] == pairs.cluster[second]:
                values[row, column] = pairs.within[first, pairs.column[second]]


@compiled
def nearest_picks(pairs: Pairs, picks: Pattern, attendees: Positions, targets: Positions) -> tuple[Positions, Floats32]:
    """For each (attendee, target), their pick that is most like the target, or -1; and how alike the two are."""
    nearest = np.full(len(attendees), -1)
    best = np.zeros(len(attendees), np.float32)
    for k, attendee in enumerate(attendees):
        target = targets[k]
        for pick in picks.indices[picks.indptr[attendee] : picks.indptr[attendee + 1]]:
            similarity = np.float32(0)
            if pairs.cluster[pick] == pairs.cluster[target]:
                similarity += pairs.within[target, pairs.column[pick]]
            else:
                for factor in range(pairs.across.shape[1]):
                    similarity += pairs.across[target, factor] * pairs.across[pick, factor]
            if similarity > best[k]:
                best[k] = similarity
                nearest[k] = pick
    return nearest, best


@compiled
def most_linked(factors: Floats32, picks: Pattern, attendees: Positions, targets: Positions) -> Positions:
    """For each (attendee, target), their pick whose factors have the largest dot product with the target's."""
    linked = np.zeros(len(targets), np.int64)
    for row, attendee in enumerate(attendees):
        target = factors[targets[row]]
        best = np.float32(-np.inf)
        for pick in picks.indices[picks.indptr[attendee] : picks.indptr[attendee + 1]]:
            link = np.float32(0)
            for k in range(len(target)):
                link += factors[pick, k] * target[k]
            if link > best and pick != targets[row]:
                best = link
                linked[row] = pick
    return linked


@compiled
def count_shared(members: Pattern, firsts: Positions, seconds: Positions) -> Positions:
    """For each pair of rows, how many members the two have in common. Each row is sorted."""
    counts = np.zeros(len(firsts), np.int64)
    for k in range(len(counts)):
        left = members.indptr[firsts[k]]
        left_end = members.indptr[firsts[k] + 1]
        right = members.indptr[seconds[k]]
        right_end = members.indptr[seconds[k] + 1]
        # A merge without branches, which the processor could not predict.
        while left < left_end and right < right_end:
            left_member = members.indices[left]
            right_member = members.indices[right]
            counts[k] += left_member == right_member
            left += left_member <= right_member
            right += left_member >= right_member
    return counts


@compiled
def best_varied(scores: Floats32, titles: Positions, series: Positions, k: int, discount: float) -> Positions:
    """The `k` best positions of each row, best first, then -1s. Scores of minus infinity are never taken.

    No title is taken twice. In the choosing, a score is multiplied by `discount` for each better one of its series.
    """
    best = np.full((len(scores), k), -1)
    candidates = np.empty(CANDIDATES_PER_PLACE * k, np.int64)
    discounted = np.empty(len(candidates), np.float32)
    title_held = np.zeros(len(titles), np.bool_)
    series_factor = np.ones(len(titles), np.float32)
    for attendee in range(len(scores)):
        row = scores[attendee]
        count = _best_of_distinct_titles(row, titles, candidates, title_held)
        for slot in range(count):
            position = candidates[slot]
            discounted[slot] = row[position] * series_factor[series[position]]
            series_factor[series[position]] *= discount
        taken = 0
        for slot in range(count):
            position = candidates[slot]
            title_held[titles[position]] = False
            series_factor[series[position]] = 1
            rank = 0
            for other in range(count):
                wins_tie = discounted[other] == discounted[slot] and other < slot
                rank += discounted[other] > discounted[slot] or wins_tie
            if rank < k:
                best[attendee, taken] = position
                taken += 1
    return best


@compiled
def _best_of_distinct_titles(
    scores: Floats32, titles: Positions, kept: Positions, title_held: NDArray[np.bool_]
) -> int:
    """Fills `kept` with the best positions by insertion sort, marks their titles, and returns how many there are."""
    count = 0
    threshold = -np.inf
    for position in range(len(scores)):
        score = scores[position]
        if score <= threshold:
            continue
        # The slot to give up: that of the same title, else the worst, else a new one.
        if title_held[titles[position]]:
            slot = 0
            while titles[kept[slot]] != titles[position]:
                slot += 1
            if scores[kept[slot]] >= score:
                continue
        elif count == len(kept):
            slot = count - 1
            title_held[titles[kept[slot]]] = False
        else:
            slot = count
            count += 1
        while slot and scores[kept[slot - 1]] < score:
            kept[slot] = kept[slot - 1]
            slot -= 1
        kept[slot] = position
        title_held[titles[position]] = True
        if count == len(kept):
            threshold = scores[kept[count - 1]]
    return count
