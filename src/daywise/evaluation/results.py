"""Means over attendees, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from daywise.programme import DaywiseError
from daywise.solver import Floats, Ints

CONFIDENCE = 0.95
RESAMPLES = 1000  # The usual number for a percentile interval: 25 of them lie in each tail.
RESAMPLES_PER_BLOCK = 50  # Drawn at once. A block takes memory for each attendee.
ALL = "all"
"""The part that pools all the others."""


class Key(NamedTuple):
    """Names a figure."""

    method: str
    metric: str
    part: str = ALL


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
        self.sums: dict[Key, Floats] = defaultdict(lambda: np.zeros(attendees))
        self.counts: dict[Key, Floats] = defaultdict(lambda: np.zeros(attendees))

    def add(self, method: str, metric: str, part: str, who: ArrayLike, values: ArrayLike) -> None:
        """Counts the values towards their part, if they have one, and towards the whole. NaN does not count."""
        defined = ~np.isnan(values)
        if not defined.any():
            return
        people = np.asarray(who)[defined]
        numbers = np.asarray(values, float)[defined]
        for name in dict.fromkeys([ALL, part or ALL]):
            key = Key(method, metric, name)
            np.add.at(self.sums[key], people, numbers)
            np.add.at(self.counts[key], people, 1)


class Results:
    """Iterates over its figures. `results["hybrid", "auc"]` is the one for all parts; a third key names a part.

    The bootstrap redraws whole attendees, since one person's days are not independent. All figures share the same
    draws, so that comparisons between them are paired.
    """

    def __init__(self, observations: Observations, seed: int = 0) -> None:
        keys = list(observations.sums)
        sums = np.stack([observations.sums[key] for key in keys])
        counts = np.stack([observations.counts[key] for key in keys])
        observed = counts.any(axis=0)
        sums = sums[:, observed]
        counts = counts[:, observed]

        self.methods = list(dict.fromkeys(key.method for key in keys))
        self.metrics = list(dict.fromkeys(key.metric for key in keys))
        self.parts = list(dict.fromkeys(key.part for key in keys if key.part != ALL))
        self._resampled = dict(zip(keys, _bootstrap_means(sums, counts, seed), strict=True))
        self._figures: dict[Key, Figure] = {}
        for row, key in enumerate(keys):
            mean = float(sums[row].sum() / counts[row].sum())
            low, high = _interval(self._resampled[key])
            self._figures[key] = Figure(*key, mean, low, high, attendees=int(np.count_nonzero(counts[row])))

    def __iter__(self) -> Iterator[Figure]:
        return iter(self._figures.values())

    def __str__(self) -> str:
        return "\n".join(str(figure) for figure in self if figure.part == ALL)

    def __contains__(self, key: tuple[str, ...]) -> bool:
        return Key(*key) in self._figures

    def __getitem__(self, key: tuple[str, ...]) -> Figure:
        if key not in self:
            raise DaywiseError(f"no figure for {key}: the methods are {self.methods}, the metrics {self.metrics}")
        return self._figures[Key(*key)]

    def ratio(self, above: tuple[str, ...], below: tuple[str, ...]) -> Figure:
        """One figure over another, with a paired interval. NaN where the other is zero."""
        numerator = self[above]
        denominator = self[below]
        low, high = _interval(divide_or_nan(self._resampled[Key(*above)], self._resampled[Key(*below)]))
        return Figure(
            method=_ratio_label(numerator.method, denominator.method),
            metric=_ratio_label(numerator.metric, denominator.metric),
            part=numerator.part,
            value=numerator.value / denominator.value if denominator.value else float("nan"),
            low=low,
            high=high,
            attendees=numerator.attendees,
        )

    def over(self, baseline: str) -> list[Figure]:
        """Each other method over this one, in every metric that both have, or else in the one that each has."""
        theirs = self._metrics_of(baseline)
        if not theirs:
            raise DaywiseError(f"the baseline {baseline!r} is not among the methods: {', '.join(self.methods)}")
        ratios = []
        for method in self.methods:
            own = self._metrics_of(method)
            pairs = [(metric, metric) for metric in own if metric in theirs] or list(zip(own, theirs, strict=False))
            if method != baseline:
                ratios += [self.ratio((method, above), (baseline, below)) for above, below in pairs]
        return ratios

    def _metrics_of(self, method: str) -> list[str]:
        return [metric for metric in self.metrics if (method, metric) in self]


def _bootstrap_means(sums: Floats, counts: Floats, seed: int) -> Floats:
    """(figures, resamples), from sums and counts of shape (figures, attendees)."""
    random = np.random.default_rng(seed)
    people = sums.shape[1]
    blocks = []
    for _ in range(RESAMPLES // RESAMPLES_PER_BLOCK):
        times_drawn = random.multinomial(people, np.full(people, 1 / people), RESAMPLES_PER_BLOCK).T.astype(float)
        blocks.append(divide_or_nan(sums @ times_drawn, counts @ times_drawn))
    return np.hstack(blocks)


def _interval(resampled: Floats) -> tuple[float, float]:
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return np.nan, np.nan
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(defined, [tail, 1 - tail])
    return float(low), float(high)


def divide_or_nan(above: Floats, below: Floats | Ints) -> Floats:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def _ratio_label(above: str, below: str) -> str:
    return above if above == below else f"{above} over {below}"
