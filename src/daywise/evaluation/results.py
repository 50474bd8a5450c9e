"""Means over attendees, with bootstrap intervals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from daywise.programme import DaywiseError
from daywise.scoring.papers.vectors import Floats

RESAMPLES, BLOCK, CONFIDENCE = 1000, 50, 0.95
ALL = "all"
Key = tuple[str, str, str]


@dataclass(frozen=True, slots=True)
class Figure:
    """A mean over the observations of so many `attendees`, and its 95% interval."""

    method: str
    metric: str
    part: str
    value: float
    low: float
    high: float
    attendees: int

    def __str__(self) -> str:
        return f"{self.method}, {self.metric}: {self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class Observations:
    """Collects measured values. An attendee, given by their position, can have several, such as one a day."""

    def __init__(self, attendees: int) -> None:
        self.attendees = attendees
        self.totals: dict[Key, Floats] = {}

    def add(self, method: str, metric: str, part: str, who: ArrayLike, values: ArrayLike) -> None:
        """Counts the values towards their part, if they have one, and towards the whole. NaN does not count."""
        defined = ~np.isnan(values)
        if defined.any():
            people, numbers = np.asarray(who)[defined], np.asarray(values, float)[defined]
            for name in {ALL: None, part or ALL: None}:
                sums, counts = self.totals.setdefault((method, metric, name), np.zeros((2, self.attendees)))
                np.add.at(sums, people, numbers)
                np.add.at(counts, people, 1)


class Results:
    """Iterates over its figures. `results["hybrid", "auc"]` is the one for all parts; a third key names a part.

    The bootstrap redraws whole attendees, since one person's days are not independent. All figures share the same
    draws, so that comparisons between them are paired.
    """

    def __init__(self, observations: Observations, seed: int = 0) -> None:
        keys = list(observations.totals)
        totals = np.stack(list(observations.totals.values()), 1)
        totals = totals[..., totals[1].any(0)]
        people, random = totals.shape[2], np.random.default_rng(seed)
        draws = (random.multinomial(people, np.full(people, 1 / people), BLOCK) for _ in range(RESAMPLES // BLOCK))
        means = _quotient(*np.concatenate([totals @ drawn.T.astype(float) for drawn in draws], 2))
        self._resampled = dict(zip(keys, means, strict=True))
        self._figures = {
            key: Figure(*key, float(sums.sum() / counts.sum()), *_interval(resampled), int(np.count_nonzero(counts)))
            for key, sums, counts, resampled in zip(keys, totals[0], totals[1], means, strict=True)
        }
        self.methods, self.metrics, parts = (list(dict.fromkeys(names)) for names in zip(*keys, strict=True))
        self.parts = [part for part in parts if part != ALL]

    def __iter__(self) -> Iterator[Figure]:
        return iter(self._figures.values())

    def __str__(self) -> str:
        return "\n".join(str(figure) for figure in self if figure.part == ALL)

    def __contains__(self, key: tuple[str, ...]) -> bool:
        return _whole(key) in self._figures

    def __getitem__(self, key: tuple[str, ...]) -> Figure:
        if key not in self:
            raise DaywiseError(f"no figure for {key}: the methods are {self.methods}, the metrics {self.metrics}")
        return self._figures[_whole(key)]

    def ratio(self, above: tuple[str, ...], below: tuple[str, ...]) -> Figure:
        """One figure over another, with a paired interval. NaN where the other is zero."""
        first, second = self[above], self[below]
        resampled = _quotient(self._resampled[_whole(above)], self._resampled[_whole(below)])
        value = first.value / second.value if second.value else float("nan")
        names = ((first.method, second.method), (first.metric, second.metric))
        method, metric = (" over ".join(dict.fromkeys(pair)) for pair in names)
        return Figure(method, metric, first.part, value, *_interval(resampled), first.attendees)


def _whole(key: tuple[str, ...]) -> Key:
    return key[0], key[1], key[2] if len(key) > 2 else ALL


def _quotient(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def _interval(resampled: Floats) -> tuple[float, float]:
    defined, tail = resampled[~np.isnan(resampled)], (1 - CONFIDENCE) / 2
    low, high = np.quantile(defined, [tail, 1 - tail]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)
