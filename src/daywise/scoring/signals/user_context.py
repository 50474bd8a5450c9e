"""How much is known of each attendee, which decides how their signals are weighed and how much they will pick."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.scoring.algebra import Floats32, Positions, row_sizes

CONTEXTS = ("base", "many_picks", "past_days", "long_activities")
"""The tables of weights for the signals from picks. An attendee's weights are a mix of them."""
USER_BIAS_SIGNALS = ("base", "any_picks", "picks", "past_days", "past_picks", "days_over")
"""The keys of the table `appetite`."""

MANY_PICKS = 10
"""The number of picks at which the table `many_picks` counts half."""
USUAL_PICKS = 5
"""Centres the logarithm of the number of picks, so that the other weights describe a usual attendee."""
USUAL_MINUTES = (20, 120)
"""Between these the table `long_activities` comes to count in full. A short talk is chosen for its subject,
and an evening's game also for its hour, its language and its size."""
MIN_PAST_SHARE = 0.1
"""Keeps the logarithm of the share of the programme that is over finite before the event begins."""


@dataclass(frozen=True, slots=True)
class UserContext:
    """A row for each attendee. `contexts` has the columns CONTEXTS, and `bias_signals` USER_BIAS_SIGNALS."""

    pick_counts: Positions
    contexts: Floats32
    bias_signals: Floats32

    @classmethod
    def of(cls, picks: csr_array, past: NDArray[np.bool_], usual_minutes: float) -> Self:
        """From (attendees, activities) picks, which activities are over, and how long the programme's usually are."""
        counts = row_sizes(picks)
        at_least_one = np.maximum(counts, 1)
        log_count = np.log(at_least_one / USUAL_PICKS)
        past_share = picks @ past / at_least_one
        columns = {
            "base": np.ones(len(counts)),
            "many_picks": counts / (counts + MANY_PICKS),
            "long_activities": np.full(len(counts), np.interp(np.log(usual_minutes), np.log(USUAL_MINUTES), (0, 1))),
            "any_picks": counts > 0,
            "picks": log_count,
            "past_days": past_share,
            "past_picks": past_share * log_count,
            "days_over": past_share * np.log(max(past.mean(), MIN_PAST_SHARE)),
        }
        contexts = np.array([columns[name] for name in CONTEXTS], np.float32).T
        bias_signals = np.array([columns[name] for name in USER_BIAS_SIGNALS], np.float32).T
        return cls(counts, contexts, bias_signals)
