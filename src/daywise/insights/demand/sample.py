"""The people whose plans speak for the whole crowd, and how their counts become figures."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import sqrt
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from daywise.guide import Guide
from daywise.insights.demand.stand_ins import draw_stand_ins
from daywise.insights.privacy import check_smallest, protect
from daywise.programme import LEVELS, Attendee, Crowd, DaywiseError, Level

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")

SAMPLE_SIZE = 2000
"""Plans behind a forecast, by default. The 90% range of any share is then within two points of it."""
MAX_EXPECTED = 10_000_000
MIN_STAND_INS_EACH = 4
"""For each known person. Fewer would add more noise than they remove."""
MAX_STAND_INS_EACH = 20
"""With this many, their own noise is small beside that of the known people."""
Z_90 = 1.64485
"""The normal quantile of a two-sided 90% interval."""


@dataclass(frozen=True, slots=True)
class Sample:
    """The people who are planned for a forecast.

    Attributes:
        known: How many have picked or typed something.
        expected: The size of the whole crowd.
        real: Drawn at random from the known.
        stand_ins: Synthetic people who speak for the rest of the crowd. There are none if the known are enough.
        smallest: Counts of fewer real people are hidden.
    """

    known: int
    expected: int
    real: tuple[Attendee, ...]
    stand_ins: tuple[Attendee, ...]
    smallest: int

    @classmethod
    def draw(
        cls,
        guide: Guide,
        expected: int | None,
        size: int,
        smallest: int,
        seed: int,
        among: Container[str] | None = None,
    ) -> Self:
        """At most `size` people in all. More may be known than were expected; then that is the crowd.

        With `among`, the real people are drawn from the attendees with those ids.
        """
        check_smallest(smallest)
        expected_fits = expected is None or 1 <= expected <= MAX_EXPECTED
        if not expected_fits or size < 1 or seed < 0:
            raise DaywiseError(f"the expected crowd must be 1 to {MAX_EXPECTED:,}, the sample above 0, the seed from 0")

        crowd = guide.crowd
        random = np.random.default_rng(seed)
        known = _known_rows(crowd)
        shuffled = (crowd.attendees[row] for row in random.permutation(known))
        eligible = (id for id in shuffled if among is None or id in among)
        real = tuple(crowd.attendee(id) for id in islice(eligible, size))
        expected = max(expected or 0, len(known))

        stand_ins: tuple[Attendee, ...] = ()
        if len(real) >= smallest and expected > len(known):
            each = min(MAX_STAND_INS_EACH, size // len(real) - 1)
            if each >= MIN_STAND_INS_EACH:
                stand_ins = draw_stand_ins(guide, real, each * len(real), random)
        return cls(len(known), expected, real, stand_ins, smallest)

    @property
    def everyone(self) -> tuple[Attendee, ...]:
        """The real people first. Whatever is given for each person, such as plans, is in this order."""
        return self.real + self.stand_ins

    def map(self, change: Callable[[Attendee], Attendee]) -> Self:
        """The same sample, with each person changed."""
        return replace(self, real=tuple(map(change, self.real)), stand_ins=tuple(map(change, self.stand_ins)))

    def tally(self, items: Sequence[Item], keys: Callable[[Item], Iterable[Key]]) -> dict[Key, int]:
        """The expected people with each key, from an item for each of `everyone`. Small groups are absent."""

        def count(part: Sequence[Item]) -> Counter[Key]:
            return Counter(key for item in part for key in set(keys(item)))

        real = count(items[: len(self.real)])
        stand_ins = count(items[len(self.real) :])
        figures = {key: self.scale(real[key], stand_ins[key]) for key in real.keys() | stand_ins.keys()}
        return {key: figure for key, figure in figures.items() if figure is not None}

    def scale(self, real: int, stand_ins: int | None = None) -> int | None:
        """The figure for the expected crowd, from a count of real people and, if there is one, of stand-ins."""
        count = protect(real, self.smallest)
        if count is None or not self.real:
            return None
        share_of_known = min(1, count / len(self.real))
        share_of_rest = share_of_known
        if stand_ins is not None and self.stand_ins:
            share_of_rest = stand_ins / len(self.stand_ins)
        return round(self.known * share_of_known + (self.expected - self.known) * share_of_rest)

    @property
    def max_hidden(self) -> int:
        """What the largest hidden group would scale to."""
        share = (self.smallest - 1) / max(1, len(self.real))
        return round(self.expected * min(1, share))

    def interval(self, people: int) -> tuple[int, int]:
        """Wilson's 90% interval. It is worked out from the published figure, so that it gives nothing more away."""
        size = len(self.real)
        share = people / self.expected
        centre = size * share + Z_90**2 / 2
        half_width = Z_90 * sqrt(size * share * (1 - share) + Z_90**2 / 4)
        low = self.expected * (centre - half_width) / (size + Z_90**2)
        high = self.expected * (centre + half_width) / (size + Z_90**2)
        return round(low), round(high)


def _known_rows(crowd: Crowd) -> NDArray[np.intp]:
    """Those who have picked or typed something. The others' plans would only echo what is popular."""
    pickers = crowd.who[crowd.level != LEVELS.index(Level.SKIP)]
    known = np.bincount(pickers, minlength=len(crowd)) > 0
    known[[crowd.index[id] for id, interests in crowd.interests.items() if interests]] = True
    return np.flatnonzero(known)
