"""The people that a command is for, once its options have been read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from daywise.programme import Attendee, Crowd, Scores


@dataclass(frozen=True)
class Attendees:
    """The people named by `ids`, each built only when reached: their picks in `crowd`, plus what was `typed`."""

    ids: Sequence[str]
    crowd: "Crowd"
    typed: "Attendee"

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator["Attendee"]:
        from daywise.programme import Attendee

        for id in self.ids:
            attendee = self.crowd.attendee(id) if id in self.crowd.index else Attendee(id)
            if self._anything_typed:
                interests = attendee.interests + self.typed.interests
                attendee = replace(attendee, interests=interests, picks=attendee.picks + self.typed.picks)
            yield attendee

    def in_bulk(self) -> Iterable["Attendee"]:
        """The crowd itself where that is who they are, since it is scored without building each attendee."""
        if self.ids is self.crowd.attendees and not self._anything_typed:
            return self.crowd
        return self

    @property
    def _anything_typed(self) -> bool:
        return bool(self.typed.interests or self.typed.picks)


@dataclass(frozen=True)
class Audience:
    """The `attendees` to answer, with what to learn from, or with ready-made `scores`."""

    attendees: Attendees
    crowd: "Crowd"
    history: tuple["Crowd", ...]
    scores: "Scores | None"
