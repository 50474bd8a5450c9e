"""Fits the weights to the event at hand from its own picks, starting from those that were fitted elsewhere.

At one event the texts tell most about what someone will pick, and at another the crowd does. The more picks there are,
the further the weights can move.
"""

import numpy as np
from scipy.sparse import csr_array

from daywise.scoring.protocol import Evidence
from daywise.scoring.signals.item_times import ItemTimes
from daywise.scoring.training.examples import Examples, event_examples
from daywise.scoring.training.fitting import MIN_ATTENDEES, MIN_PICKS, fitted
from daywise.scoring.weights import Weights

RIDGE = 15
"""How hard the weights are held to where they started. It takes some hundreds of picks to outweigh it."""


def adapt_weights(evidence: Evidence, picks: csr_array, start: Weights) -> Weights:
    """`picks` is the crowd's matrix of wanted picks. The same evidence always gives the same weights."""
    # People who have only begun to pick, or have not reached the days ahead, teach more noise than taste.
    ahead = ~ItemTimes.of(evidence.programme).past(evidence.day)
    if (picks @ ahead >= MIN_PICKS).sum() < MIN_ATTENDEES:
        return start
    parts = list(event_examples(evidence, picks, start, np.random.default_rng(0)))
    if not any(part.picked.any() for part in parts):
        return start
    return fitted(Examples.joined(parts), start, RIDGE)
