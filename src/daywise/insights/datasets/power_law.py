"""Fits a discrete power law to the tail of some counts, by the method of Clauset, Shalizi and Newman."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import zeta

SHORTEST_TAIL = 10


@dataclass(frozen=True, slots=True)
class PowerLaw:
    """P(x) is proportional to x ** -alpha for the `tail` counts from `start` on. `distance` is Kolmogorov-Smirnov's."""

    alpha: float
    start: int
    tail: int
    distance: float

    def at_least(self, value: int) -> float:
        """How many of the counts should reach `value`."""
        return self.tail * zeta(self.alpha, value) / zeta(self.alpha, self.start)


def fit_power_law(counts: NDArray[np.integer], shortest: int = SHORTEST_TAIL) -> PowerLaw | None:
    """The likeliest exponent, from the start that fits best. None where no tail has `shortest` varied counts."""
    values, times = np.unique(counts[counts > 0], return_counts=True)
    fits = (_fit(values[k:], times[k:]) for k in range(len(values) - 1) if times[k:].sum() >= shortest)
    return min(fits, key=lambda fit: fit.distance, default=None)


def _fit(values: NDArray[np.integer], times: NDArray[np.integer]) -> PowerLaw:
    start, mean_log = int(values[0]), np.average(np.log(values), weights=times)
    alpha = minimize_scalar(lambda a: a * mean_log + np.log(zeta(a, start)), bounds=(1.001, 30), method="bounded").x
    # The observed distribution is a staircase: it is furthest from the law just at or just before a step.
    above = 1 - np.cumsum(times) / times.sum()
    observed = np.concatenate([above, above + times / times.sum()])
    fitted = zeta(alpha, np.concatenate([values + 1, values])) / zeta(alpha, start)
    return PowerLaw(float(alpha), start, int(times.sum()), float(abs(observed - fitted).max()))
