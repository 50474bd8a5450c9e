"""The solver's matrix of walks. In a very large venue it has only the places that matter to one attendee."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Walks
from daywise.solver import Floats, Ints

MAX_SUGGESTED_PLACES = 500  # a plan for a week takes in a hundred, and their matrix is worked out for every plan
PERIOD = 3600  # seconds. Each gets its turn on the shortlist, so that no part of a day is left without choices.


class Travel(NamedTuple):
    """The walks among some places.

    Attributes:
        row: By place, its row and column in `seconds`. One that is left out has the last, which is nowhere's.
        farthest: The seconds of the longest walk.
    """

    row: Ints
    seconds: NDArray[np.int32]
    farthest: int

    @classmethod
    def of(cls, row: Ints, seconds: NDArray[np.int32]) -> Self:
        return cls(row, seconds, int(seconds.max()))

    @classmethod
    def among(cls, walks: Walks, places: Ints) -> Self:
        nowhere = walks.place[""]
        kept = np.union1d(places, [nowhere])
        row = np.full(nowhere + 1, len(kept) - 1)
        row[kept] = np.arange(len(kept))
        return cls.of(row, walks.seconds[kept[:, None], kept])


def shortlist(places: Ints, starts: Ints, scores: Floats, is_open: NDArray[np.bool_]) -> Ints:
    """The places of the best open stop of every period, then of the second best, and so on. Arrays are by stop."""
    stops = np.flatnonzero(is_open)
    ranks = ranks_in_period(starts[stops], scores[stops])
    in_turn = places[stops[np.lexsort((-scores[stops], ranks))]]
    _, firsts = np.unique(in_turn, return_index=True)
    return in_turn[np.sort(firsts)[:MAX_SUGGESTED_PLACES]]


def ranks_in_period(starts: Ints, scores: Floats) -> Ints:
    """For each, how many of those that start in its period come before it by score."""
    order = np.lexsort((-scores, starts // PERIOD))
    periods = starts[order] // PERIOD
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(periods, periods)
    return ranks
