"""The best few activities for each of a batch of attendees, as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Programme
from daywise.programme.messages import Message
from daywise.scoring.algebra import Positions, cells
from daywise.scoring.profiles import Profiles

BATCH_CELLS = 1_000_000
"""How many scores a thread holds at a time: a few megabytes, whatever the size of the crowd."""


@dataclass(frozen=True, slots=True)
class TopK:
    """A batch's lists, laid end to end. `lengths` has an entry for each attendee, and the others one for each line."""

    lengths: list[int]
    positions: list[int]
    scores: list[float]
    reasons: list[Message]

    @classmethod
    def of(cls, scores: NDArray[np.floating], best: Positions, reasons: list[Message]) -> Self:
        """From (attendees, activities) scores and (attendees, k) positions, with -1 where a list runs out."""
        listed = best >= 0
        best_scores = np.take_along_axis(scores, best, axis=1)
        return cls(listed.sum(1).tolist(), best[listed].tolist(), best_scores[listed].tolist(), reasons)


def batch_size(programme: Programme) -> int:
    """How many attendees to score at a time."""
    return max(1, BATCH_CELLS // max(1, len(programme.activities)))


def rule_out(scores: NDArray[np.floating], profiles: Profiles, excluded: Positions) -> None:
    """Sets the scores of the excluded activities, and of each attendee's own picks, to minus infinity, in place."""
    scores[:, excluded] = -np.inf
    scores[cells(profiles.wanted)] = -np.inf
    scores[cells(profiles.skipped)] = -np.inf


def best_positions(scores: NDArray[np.floating], k: int) -> Positions:
    """The `k` best positions of each row, with -1 in place of what is ruled out. Of equals, the earlier wins."""
    best = np.argsort(-scores, axis=1, kind="stable")[:, :k]
    best[np.take_along_axis(scores, best, axis=1) == -np.inf] = -1
    return best
