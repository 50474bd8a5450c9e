"""Fits a discrete power law to the tail of some counts, by the method of Clauset, Shalizi and Newman."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import zeta

MIN_TAIL = 10
"""Counts in a tail. Any law fits a handful, so without a floor the shortest tail would tend to win."""
ALPHA_BOUNDS = (1.001, 30)
"""The zeta function diverges at 1, and by 30 nearly all of the law's weight is on its first values."""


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


def fit_power_law(counts: NDArray[np.integer], min_tail: int = MIN_TAIL) -> PowerLaw | None:
    """The likeliest exponent, from the start that fits best. None where no tail has `min_tail` varied counts."""
    values, frequencies = np.unique(counts[counts > 0], return_counts=True)
    starts = [first for first in range(len(values) - 1) if frequencies[first:].sum() >= min_tail]
    fits = [_fit_tail(values[first:], frequencies[first:]) for first in starts]
    return min(fits, key=lambda fit: fit.distance, default=None)


def _fit_tail(values: NDArray[np.integer], frequencies: NDArray[np.integer]) -> PowerLaw:
    start = int(values[0])
    size = int(frequencies.sum())
    mean_log = np.average(np.log(values), weights=frequencies)

    def negative_log_likelihood(alpha: float) -> float:
        return alpha * mean_log + np.log(zeta(alpha, start))

    alpha = minimize_scalar(negative_log_likelihood, bounds=ALPHA_BOUNDS, method="bounded").x
    # The observed distribution is a staircase: it is furthest from the law just at or just before a step.
    share_above = 1 - np.cumsum(frequencies) / size
    observed = np.concatenate([share_above, share_above + frequencies / size])
    fitted = zeta(alpha, np.concatenate([values + 1, values])) / zeta(alpha, start)
    return PowerLaw(float(alpha), start, size, distance=float(abs(observed - fitted).max()))
