"""Attendees as sparse rows, so that thousands are scored at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import LEVELS, Attendee, Crowd, Level, Programme
from daywise.scoring.algebra import Positions


@dataclass(frozen=True, slots=True)
class Profiles:
    """`wanted` and `skipped` are (attendees, activities), with 1 for each pick at the level that counts."""

    ids: Sequence[str]
    wanted: csr_array
    skipped: csr_array
    interests: Sequence[tuple[str, ...]]
    friends: Sequence[tuple[str, ...]]

    @classmethod
    def of(cls, programme: Programme, attendees: Sequence[Attendee] | Crowd) -> Self:
        if isinstance(attendees, Crowd):
            crowd = attendees
            interests, friends = (
                [said.get(id, ()) for id in crowd.attendees] for said in (crowd.interests, crowd.friends)
            )
        else:
            crowd = Crowd.of(programme, attendees)
            interests, friends = [a.interests for a in attendees], [a.friends for a in attendees]
        shape = len(crowd), len(programme.activities)
        cells = crowd.who.astype(np.int64) * shape[1] + crowd.activity
        order = np.argsort(cells, kind="stable")
        last = order[np.diff(cells[order], append=-1) != 0]
        skips = crowd.level[last] == LEVELS.index(Level.SKIP)

        def matrix(rows: np.ndarray) -> csr_array:
            edges = np.searchsorted(crowd.who[rows], np.arange(len(crowd) + 1))
            return csr_array((np.ones(len(rows), np.float32), crowd.activity[rows].astype(np.int64), edges), shape)

        return cls(crowd.attendees, matrix(last[~skips]), matrix(last[skips]), interests, friends)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(
            self.ids[rows], self.wanted[rows], self.skipped[rows], self.interests[rows], self.friends[rows]
        )


def picks_of(picks: csr_array, index: Mapping[str, int], ids: Sequence[str]) -> tuple[Positions, Positions]:
    """The picks in these attendees' rows, as positions in `ids` and activities. Whoever has no row has none."""
    rows = np.array([index.get(id, -1) for id in ids], np.int64)
    counts = np.where(rows < 0, 0, picks.indptr[rows + 1] - picks.indptr[rows])
    entries = np.arange(counts.sum()) + np.repeat(picks.indptr[rows + 1] - counts.cumsum(), counts)
    return np.repeat(np.arange(len(ids)), counts), picks.indices[entries]


def rows_of(picks: csr_array, index: Mapping[str, int], ids: Sequence[str]) -> csr_array:
    """The same picks as a matrix of ones, (ids, activities)."""
    found = picks_of(picks, index, ids)
    return csr_array((np.ones(len(found[0]), np.float32), found), (len(ids), picks.shape[1]))
