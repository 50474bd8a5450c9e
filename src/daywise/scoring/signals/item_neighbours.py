"""Item-based collaborative filtering: the activities that the same people pick.

Factors catch the crowd's broad tastes. Neighbours catch the narrow ones, such as the five games of one small club.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.compiling import compiled
from daywise.scoring.algebra import Floats32, row_sizes
from daywise.scoring.signals.kernels import Pattern, pattern

MAX_NEIGHBOURS = 128
"""For each activity, so that memory grows with the programme and not with its square."""
ATTENDEE_PRIOR = 3
USUAL_PICKS = 10
DAMPING = -0.5
"""Someone who picks everything says less by each pair, which counts ((picks + prior) / usual) ** DAMPING."""
SHRINKAGE = 3
"""Added to each activity's picks in the cosine, so that one shared picker makes no close neighbours."""
MIN_VARIANCE = 1e-4
"""Standardising must not blow up a signal that is all but flat."""
LEVELS = 1024
"""Cosines are counted in this many bins to find the largest, which is quicker than sorting them."""


class ItemNeighbours:
    """Each activity's nearest neighbours, by the cosine between their pickers.

    Args:
        crowd_picks: (attendees, activities), 1 for each pick.
        trust: For each activity, from 0 to 1, how much the crowd has said about its day.
    """

    def __init__(self, crowd_picks: csr_array, trust: Floats32) -> None:
        self._trust = np.asarray(trust, np.float32)
        weights = (((row_sizes(crowd_picks) + ATTENDEE_PRIOR) / USUAL_PICKS) ** DAMPING).astype(np.float32)
        scales = (1 / np.sqrt(weights @ crowd_picks + SHRINKAGE)).astype(np.float32)
        shape = (crowd_picks.shape[1], MAX_NEIGHBOURS)
        self._neighbours = np.zeros(shape, np.uint32)
        self._cosines = np.zeros(shape, np.float32)
        pickers = pattern(crowd_picks.T.tocsr())
        _find_neighbours(pattern(crowd_picks), pickers, weights, scales, self._neighbours, self._cosines)

    def add_signal(self, picks: csr_array, weights: Floats32, total: Floats32) -> None:
        """Adds to each attendee's row the summed cosines to their picks, standardised, at their weight."""
        weights = np.ascontiguousarray(weights, np.float32)
        _add_signal(self._neighbours, self._cosines, self._trust, pattern(picks), weights, total)


@compiled
def _find_neighbours(
    picks: Pattern,
    pickers: Pattern,
    weights: Floats32,
    scales: Floats32,
    neighbours: NDArray[np.uint32],
    cosines: Floats32,
) -> None:
    """Fills the last two. Places that are not needed keep a cosine of 0."""
    together = np.zeros(len(scales), np.float32)
    met = np.empty(len(scales) + 1, np.uint32)
    histogram = np.empty(LEVELS, np.int32)
    for activity in range(len(scales)):
        met_count = np.uint64(0)
        for attendee in pickers.indices[pickers.indptr[activity] : pickers.indptr[activity + 1]]:
            weight = weights[attendee] * scales[activity]
            for pick in picks.indices[picks.indptr[attendee] : picks.indptr[attendee + 1]]:
                # Unsigned indices spare the check for a negative one, and the sum an unpredictable branch.
                other = np.uint64(pick)
                met[met_count] = other
                met_count += np.uint64(together[other] == 0)
                together[other] += weight
        together[activity] = 0

        histogram[:] = 0
        for other in met[:met_count]:
            together[other] *= scales[other]
            histogram[np.uint64(together[other] * (LEVELS - 1))] += 1
        lowest = LEVELS
        count = 0
        while lowest > 0 and count + histogram[lowest - 1] <= MAX_NEIGHBOURS:
            lowest -= 1
            count += histogram[lowest]

        count = 0
        for other in met[:met_count]:
            if together[other] * (LEVELS - 1) >= lowest:
                neighbours[activity, count] = other
                cosines[activity, count] = together[other]
                count += 1
            together[other] = 0


@compiled
def _add_signal(
    neighbours: NDArray[np.uint32],
    cosines: Floats32,
    trust: Floats32,
    picks: Pattern,
    weights: Floats32,
    total: Floats32,
) -> None:
    size = len(trust)
    sums = np.zeros(size, np.float32)
    shares = np.full(size, 1 / size, np.float32)
    for attendee in range(len(total)):
        sums[:] = 0
        for pick in picks.indices[picks.indptr[attendee] : picks.indptr[attendee + 1]]:
            others = neighbours[pick]
            values = cosines[pick]
            for place in range(MAX_NEIGHBOURS):
                sums[others[place]] += values[place]
        mean = np.dot(sums, shares)
        scale = np.float32(weights[attendee] / np.sqrt(np.dot(sums, sums) / size - mean**2 + MIN_VARIANCE))
        row = total[attendee]
        for activity in range(size):
            row[activity] += (sums[activity] - mean) * scale * trust[activity]
