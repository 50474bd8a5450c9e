"""Breaks: idle stretches that must each start inside a window, and can be taken at any place and in any order."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from daywise.solver.errors import TooManyBreaksError
from daywise.solver.problem import NEVER, Ints

# Each stage is a layer of the relaxation's graph. A break needs one of its own, but n overlapping windows make 2**n.
MAX_EXTRA_STAGES = 300
MAX_STAGES = 1500  # the moves grow with its square


class BreakWindow(NamedTuple):
    """A break of `length` ticks, which starts between `earliest` and `latest`."""

    earliest: int
    latest: int
    length: int


class TakenBreak(NamedTuple):
    """A break with its times. `number` is its position among the windows."""

    number: int
    start: int
    end: int


class Breaks(NamedTuple):
    """Every order in which the breaks can be taken, as a state machine that compiled code can read.

    A *stage* is a set of breaks that are over; a route goes from the first stage to the last. A *move* takes some
    breaks, or none, in one gap between two stops. However many it takes, `length`, `finish` and `latest` sum it up.

    Attributes:
        windows: One row for each `BreakWindow`.
        ready: By stage, the earliest time to be in it.
        deadline: By stage, the latest time that leaves room for the other breaks.
        moves: The moves out of stage s are numbered from `moves[s]` up to `moves[s + 1]`; the first takes no break.
        target: By move, the stage that it leads to.
        length: By move, the total length of its breaks.
        finish: By move, its earliest end.
        latest: By move, its latest start.
        last: By move, the last break that it takes, or -1 if it takes none.
        before: By move, the move that takes all its breaks but the last.
    """

    windows: Ints
    ready: Ints
    deadline: Ints
    moves: Ints
    target: Ints
    length: Ints
    finish: Ints
    latest: Ints
    last: Ints
    before: Ints

    def window(self, number: int) -> BreakWindow:
        return BreakWindow(*self.windows[number].tolist())


@dataclass(slots=True)
class _Stage:
    """`successors` gives, for each break that can come next, the stage that follows it."""

    remaining: frozenset[int]
    ready: int
    successors: dict[int, int]


class _Move(NamedTuple):
    """One move, with the fields that `Breaks` keeps as arrays."""

    target: int
    length: int
    finish: int
    latest: int
    last: int
    before: int


@lru_cache(256)
def order_breaks(windows: tuple[BreakWindow, ...], begin: int) -> Breaks | None:
    """The orders in which the breaks can be taken from `begin` on, or None if there is none.

    Raises:
        TooManyBreaksError: If the orders need too many stages.
    """
    stages = _reachable_stages(windows, begin)
    if stages[-1].remaining:
        return None

    moves: list[_Move] = []
    first_moves = [0]
    deadlines = []
    for stage in range(len(stages)):
        outgoing = _moves_from(stage, stages, windows, first_number=len(moves))
        completing = [move for move in outgoing if move.target == len(stages) - 1]
        deadlines.append(max((move.latest for move in completing), default=-NEVER))
        moves += outgoing
        first_moves.append(len(moves))
    return Breaks(
        windows=np.array(windows, np.int64).reshape(-1, len(BreakWindow._fields)),
        ready=np.array([stage.ready for stage in stages]),
        deadline=np.array(deadlines),
        moves=np.array(first_moves),
        target=np.array([move.target for move in moves]),
        length=np.array([move.length for move in moves]),
        finish=np.array([move.finish for move in moves]),
        latest=np.array([move.latest for move in moves]),
        last=np.array([move.last for move in moves]),
        before=np.array([move.before for move in moves]),
    )


def _reachable_stages(windows: tuple[BreakWindow, ...], begin: int) -> list[_Stage]:
    """Breadth first, so that each stage comes after all that lead to it."""
    first = _Stage(frozenset(range(len(windows))), begin if windows else -NEVER, {})
    stages = [first]
    stage_numbers = {first.remaining: 0}
    for stage in stages:  # the list grows on the way
        # Whichever break comes next, the most urgent of the others is one of these two.
        urgent = sorted(stage.remaining, key=lambda number: windows[number].latest)[:2]
        for number in sorted(stage.remaining):
            window = windows[number]
            if number != urgent[0] and window.earliest > windows[urgent[0]].latest:
                continue
            start = max(stage.ready, window.earliest)
            end = start + window.length
            blocks_another = any(end > windows[other].latest for other in urgent if other != number)
            if start > window.latest or blocks_another:
                continue
            remaining = stage.remaining - {number}
            target = stage_numbers.setdefault(remaining, len(stages))
            if target == len(stages):
                stages.append(_Stage(remaining, end, {}))
            stages[target].ready = min(stages[target].ready, end)
            stage.successors[number] = target
        if len(stages) > min(len(windows) + MAX_EXTRA_STAGES, MAX_STAGES):
            raise TooManyBreaksError
    return stages


def _moves_from(stage: int, stages: list[_Stage], windows: tuple[BreakWindow, ...], first_number: int) -> list[_Move]:
    """Extends the empty move break by break. A move is left out if an earlier one to its stage dominates it."""
    moves = [_Move(target=stage, length=0, finish=-NEVER, latest=NEVER, last=-1, before=-1)]
    by_target: dict[int, list[_Move]] = defaultdict(list)
    for move_number, move in enumerate(moves, first_number):  # the list grows on the way
        for number, target in stages[move.target].successors.items():
            window = windows[number]
            finish = max(move.finish, window.earliest) + window.length
            latest = min(move.latest, window.latest - move.length)
            dominated = any(other.finish <= finish and other.latest >= latest for other in by_target[target])
            if move.finish <= window.latest and not dominated:
                longer = _Move(target, move.length + window.length, finish, latest, last=number, before=move_number)
                by_target[target].append(longer)
                moves.append(longer)
    return moves


def breaks_taken(breaks: Breaks, move: int, free: int) -> Iterator[TakenBreak]:
    """The breaks of a move that begins at time `free`, in order, each as early as it can be."""
    numbers = []
    while breaks.last[move] >= 0:
        numbers.append(int(breaks.last[move]))
        move = breaks.before[move]
    for number in reversed(numbers):
        window = breaks.window(number)
        start = max(free, window.earliest)
        free = start + window.length
        yield TakenBreak(number, start, free)
