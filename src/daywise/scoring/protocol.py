"""What a scorer is given, and all that the rest of Daywise may ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from daywise.machine import batched
from daywise.programme import Activity, Attendee, Crowd, Programme
from daywise.programme.messages import Message
from daywise.programme.plan import NO_REASON
from daywise.scoring.algebra import Floats32, Positions
from daywise.scoring.profiles import Profiles
from daywise.scoring.top_k import TopK, batch_size, best_positions, rule_out

MIN_CROWD = 5
"""With fewer people, what is suggested to one of them would give away the others' picks."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that a scorer may learn from.

    Attributes:
        crowd: The known picks at this event. It may be empty, and may include the attendees to be scored.
        history: The crowds of earlier editions, each with its own programme. An id names the same person in all.
        day: The first day to be predicted, if known. What was not picked before it was passed over.
    """

    crowd: Crowd
    history: tuple[Crowd, ...] = ()
    day: date | None = None

    @property
    def programme(self) -> Programme:
        return self.crowd.programme


class FittedWeight(NamedTuple):
    """One number that a scorer has fitted: for one attendee or, with "", for all."""

    attendee: str
    name: str
    value: float


class SupportsScore(Protocol):
    """The least that anyone has to write. `as_scorer` makes a whole `Scorer` of it."""

    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.floating]: ...


Method = Callable[[Evidence], SupportsScore]
"""Fits a scorer. A class whose constructor takes the evidence is one."""


class Scorer(ABC):
    """A method that has been fitted to one programme.

    Only `score` has to be written. The other answers default to those of a scorer that knows nothing but its scores.
    """

    def __init__(self, programme: Programme) -> None:
        self.programme = programme

    @abstractmethod
    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.floating]:
        """Finite scores of shape (attendees, activities), higher for better, from the picks that each one carries."""

    def reasons(self, attendee: Attendee, positions: Sequence[int]) -> list[Message]:
        """A short, true reason for each of the activities at these positions, or `NO_REASON`, which has no words."""
        return [NO_REASON] * len(positions)

    def subjects(self, attendee: Attendee) -> tuple[str, ...]:
        """The typed interests, split into those that should each get a share of a plan."""
        return attendee.interests

    def interest_matches(self, attendee: Attendee) -> Floats32 | None:
        """(interests, activities), from 0 to 1; None if the scorer does not read typed interests."""
        return None

    def top_k(self, attendees: Iterable[Attendee], k: int, excluded: Positions) -> Iterator[TopK]:
        """Batch by batch, each attendee's best `k` activities, without their picks and the `excluded` positions."""
        for batch in batched(attendees, batch_size(self.programme)):
            scores = np.array(self.score(batch), float)
            rule_out(scores, Profiles.of(self.programme, batch), excluded)
            best = best_positions(scores, k)
            reasons = []
            for attendee, row in zip(batch, best, strict=True):
                reasons += self.reasons(attendee, row[row >= 0].tolist())
            yield TopK.of(scores, best, reasons)

    def similar(self, activity_id: str, top: int = 5) -> list[Activity]:
        """More like this: at most `top` other activities, the nearest first."""
        return []

    def similarities(self, positions: Positions) -> Floats32 | None:
        """(positions, positions): how alike each two of these activities are, from 0 to 1; None if it cannot tell."""
        return None

    def fitted_weights(self, attendees: Sequence[Attendee]) -> list[FittedWeight]:
        """What it scores these attendees by, for a researcher to look at."""
        return []

    def topics(self, count: int = 12) -> list[str]:
        """At most `count` varied subjects, in the programme's own words, to offer as interests."""
        return []

    def starters(self, attendee: Attendee, count: int = 8) -> list[Activity]:
        """At most `count` activities whose like or skip would teach the scorer most about the attendee."""
        return []


class _Adapter(Scorer):
    def __init__(self, source: SupportsScore, programme: Programme) -> None:
        super().__init__(programme)
        self._source = source

    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.floating]:
        if not attendees:
            return np.zeros((0, len(self.programme.activities)))
        return np.asarray(self._source.score(attendees), float)


def as_scorer(source: SupportsScore, programme: Programme) -> Scorer:
    """The one place that asks what an object can do: past it, every scorer answers every question."""
    return source if isinstance(source, Scorer) else _Adapter(source, programme)
