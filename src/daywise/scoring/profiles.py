"""Attendees as sparse rows, so that thousands are scored at once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from daywise.machine import batched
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
        """A row for each attendee, in order. A crowd must be of this programme."""
        if isinstance(attendees, Crowd):
            crowd = attendees
            interests = [crowd.interests.get(id, ()) for id in crowd.attendees]
            friends = [crowd.friends.get(id, ()) for id in crowd.attendees]
        else:
            # Not by id, as a crowd holds them: two of these attendees may have the same.
            crowd = Crowd.of(programme, attendees)
            interests = [attendee.interests for attendee in attendees]
            friends = [attendee.friends for attendee in attendees]
        picks = _last_picks(crowd)
        is_skip = crowd.level[picks] == LEVELS.index(Level.SKIP)
        return cls(crowd.attendees, _matrix(crowd, picks[~is_skip]), _matrix(crowd, picks[is_skip]), interests, friends)

    @classmethod
    def batches(cls, programme: Programme, attendees: Iterable[Attendee], size: int) -> Iterator[Self]:
        """`size` attendees at a time. A crowd of this programme is sliced, without making an object of each pick."""
        if isinstance(attendees, Crowd) and attendees.programme.ids == programme.ids:
            everyone = cls.of(programme, attendees)
            return (everyone[first : first + size] for first in range(0, len(everyone), size))
        return (cls.of(programme, batch) for batch in batched(attendees, size))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(
            self.ids[rows], self.wanted[rows], self.skipped[rows], self.interests[rows], self.friends[rows]
        )


def _last_picks(crowd: Crowd) -> Positions:
    """The crowd's rows that count: the last for each attendee and activity, sorted by those two."""
    pairs = crowd.who.astype(np.int64) * len(crowd.programme.activities) + crowd.activity
    order = pairs.argsort(kind="stable")
    is_last = np.ones(len(order), bool)
    is_last[:-1] = pairs[order[1:]] != pairs[order[:-1]]
    return order[is_last]


def _matrix(crowd: Crowd, picks: Positions) -> csr_array:
    indptr = np.searchsorted(crowd.who[picks], np.arange(len(crowd) + 1))
    columns = crowd.activity[picks].astype(np.int64)
    shape = (len(crowd), len(crowd.programme.activities))
    return csr_array((np.ones(len(picks), np.float32), columns, indptr), shape)


def picks_of(picks: csr_array, index: Mapping[str, int], ids: Sequence[str]) -> tuple[Positions, Positions]:
    """The picks in these attendees' rows, as positions in `ids` and activities. Whoever has no row has none."""
    rows = np.array([index.get(id, -1) for id in ids], np.int64)
    ends = picks.indptr[rows + 1]
    counts = np.where(rows < 0, 0, ends - picks.indptr[rows])
    entries = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
    return np.repeat(np.arange(len(ids)), counts), picks.indices[entries]


def rows_of(picks: csr_array, index: Mapping[str, int], ids: Sequence[str]) -> csr_array:
    """The same picks as a matrix of ones, (ids, activities)."""
    rows, columns = picks_of(picks, index, ids)
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(ids), picks.shape[1]))
