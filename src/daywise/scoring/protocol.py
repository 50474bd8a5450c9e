"""What every scorer is given, and the one thing that it must do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from daywise.programme import Attendee, Crowd, Programme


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


class Scorer(Protocol):
    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.floating]:
        """Finite scores of shape (attendees, activities), higher for better, from the picks that each one carries."""
        ...


Method = Callable[[Evidence], Scorer]
"""Fits a scorer. A class whose constructor takes the evidence is one."""
