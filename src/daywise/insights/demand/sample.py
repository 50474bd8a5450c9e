"""The people whose plans speak for the whole crowd, and how their counts become figures."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import sqrt
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from daywise.guide import Guide
from daywise.insights.privacy import check_smallest, protect
from daywise.programme import LEVELS, Attendee, Crowd, DaywiseError, Level, Pick

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
SAMPLE, MOST_EXPECTED = 2000, 10_000_000
FEWEST_COPIES, MOST_COPIES = 4, 20  # Stand-ins for each known person. Fewer would add more noise than they remove.
Z = 1.64485  # A range of 90%.


def wants(person: Attendee) -> list[str]:
    return [name for name, level in person.levels.items() if level != Level.SKIP]


@dataclass(frozen=True, slots=True)
class Sample:
    """`real` people, drawn from those `known`, and `stand_ins` for the rest of those `expected`."""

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
        """At most `size` people in all. More may be known than were expected; then that is the crowd."""
        check_smallest(smallest)
        if size < 1 or seed < 0 or not (expected is None or 1 <= expected <= MOST_EXPECTED):
            raise DaywiseError(
                f"the expected crowd must be 1 to {MOST_EXPECTED:,}, the sample above 0, the seed from 0"
            )
        known, random = _outspoken(guide.crowd), np.random.default_rng(seed)
        names = (guide.crowd.attendees[k] for k in random.permutation(known))
        real = tuple(map(guide.crowd.attendee, islice((k for k in names if among is None or k in among), size)))
        expected = max(expected or 0, len(known))
        copies = min(MOST_COPIES, size // len(real) - 1) if len(real) >= smallest and expected > len(known) else 0
        others = stand_ins(guide, real, copies * len(real), random) if copies >= FEWEST_COPIES else ()
        return cls(len(known), expected, real, others, smallest)

    @property
    def everyone(self) -> tuple[Attendee, ...]:
        return self.real + self.stand_ins

    def changed(self, change: Callable[[Attendee], Attendee]) -> Self:
        return replace(self, real=tuple(map(change, self.real)), stand_ins=tuple(map(change, self.stand_ins)))

    def tally(self, items: Sequence[Item], keys: Callable[[Item], Iterable[Key]]) -> dict[Key, int]:
        """The expected people with each key, from an item for each of `everyone`. Small groups are absent."""
        parts = items[: len(self.real)], items[len(self.real) :]
        real, imagined = (Counter(chain.from_iterable(set(keys(item)) for item in part)) for part in parts)
        figures = {key: self.scale(real[key], imagined[key]) for key in real.keys() | imagined.keys()}
        return {key: figure for key, figure in figures.items() if figure is not None}

    def scale(self, real: int, imagined: int | None = None) -> int | None:
        """The figure for the expected crowd, from a count of real people and, if there is one, of stand-ins."""
        if (count := protect(real, self.smallest)) is None or not self.real:
            return None
        share = min(1, count / len(self.real))
        rest = imagined / len(self.stand_ins) if imagined is not None and self.stand_ins else share
        return round(self.known * share + (self.expected - self.known) * rest)

    @property
    def hidden_most(self) -> int:
        """What the largest hidden group would scale to."""
        return round(self.expected * min(1, (self.smallest - 1) / max(1, len(self.real))))

    def range(self, people: int) -> tuple[int, int]:
        """Wilson's interval. It is worked out from the published figure, so that it gives nothing more away."""
        count, share = len(self.real), people / self.expected
        middle, half = count * share + Z**2 / 2, Z * sqrt(count * share * (1 - share) + Z**2 / 4)
        low, high = (round(self.expected * (middle + side * half) / (count + Z**2)) for side in (-1, 1))
        return low, high


def _outspoken(crowd: Crowd) -> NDArray[np.intp]:
    """Those who have picked or typed something. The others' plans would only echo what is popular."""
    spoke = np.bincount(crowd.who[crowd.level != LEVELS.index(Level.SKIP)], minlength=len(crowd)) > 0
    spoke[[crowd.index[name] for name, interests in crowd.interests.items() if interests]] = True
    return np.flatnonzero(spoke)


def stand_ins(guide: Guide, known: Sequence[Attendee], count: int, random: np.random.Generator) -> tuple[Attendee, ...]:
    """People like the known ones, who swap some of their picks for others that the scorer finds as likely.

    A few people's counts are mostly chance. The less they differ from what the scorer expects, beyond Poisson
    noise, the more picks are swapped: this is the posterior mean of a gamma-Poisson model, fitted by moments.
    """
    programme = guide.programme
    picked = np.zeros((len(known), len(programme.ids)), bool)
    for row, person in zip(picked, known, strict=True):
        row[[programme.index[name] for name in wants(person)]] = True
    # A scorer that had seen the crowd would hand its chance counts back as the prior.
    blind = guide.revised(Crowd.of(programme)).scorer
    likely = np.where(picked, 0, blind.score(known).clip(0, 1))
    likely *= picked.sum(1, keepdims=True) / likely.sum(1, keepdims=True).clip(1e-9)
    counts, prior = picked.sum(0), likely.sum(0)
    spread = max(0, ((counts - prior) ** 2 - prior).sum()) / max(1e-9, (prior**2).sum())
    trust = np.where(prior > 0, 1 - 1 / (1 + spread * prior), 1)

    def imagine(number: int, model: int) -> Attendee:
        person, chance = known[model], random.random(len(trust))
        kept = (
            pick
            for pick in person.picks
            if chance[(k := programme.index[pick.activity])] < trust[k] or not picked[model, k]
        )
        added = (Pick(programme.ids[k]) for k in np.flatnonzero(chance < (1 - trust) * likely[model]))
        return Attendee(f"stand-in {number}", person.interests, (*added, *kept))

    # Drawn with replacement, so that their counts never mirror the real ones exactly.
    return tuple(imagine(number, model) for number, model in enumerate(random.integers(len(known), size=count)))
