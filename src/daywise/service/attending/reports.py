"""What differs between two plans. Every action and every offer is told in these terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from daywise.formats.plans.records import Stop, stop


class Move(NamedTuple):
    """One activity, at another time or place."""

    was: Stop
    now: Stop


@dataclass(frozen=True, slots=True)
class Difference:
    """The visits that came, went or moved."""

    came: tuple[Stop, ...] = ()
    went: tuple[Stop, ...] = ()
    moved: tuple[Move, ...] = ()

    @classmethod
    def between(cls, before: Sequence[Stop], after: Sequence[Stop]) -> Self:
        old = {_identity(visit): visit for visit in before}
        new = {_identity(visit): visit for visit in after}
        went = [stop(visit) for key, visit in old.items() if key not in new]
        came = [stop(visit) for key, visit in new.items() if key not in old]
        # Within a day first, so that of an every-day pick each day's visit is compared with that day's.
        moved = _take_moves(went, came, lambda visit: (visit["activity"], visit["day"]))
        moved += _take_moves(went, came, lambda visit: visit["activity"])
        return cls(tuple(came), tuple(went), tuple(moved))

    def __bool__(self) -> bool:
        return bool(self.came or self.went or self.moved)

    @property
    def disturbed(self) -> list[Stop]:
        """The earlier visits that do not stay as they were."""
        return [*self.went, *(move.was for move in self.moved)]


def _identity(visit: Stop) -> tuple[str, ...]:
    return visit["activity"], visit["room"], visit["start"], visit["end"]


def _take_moves(went: list[Stop], came: list[Stop], key: Callable[[Stop], object]) -> list[Move]:
    """Takes out of both lists the pairs that agree in `key`."""
    moves = []
    for was in list(went):
        if now := next((visit for visit in came if key(visit) == key(was)), None):
            moves.append(Move(was, now))
            went.remove(was)
            came.remove(now)
    return moves
