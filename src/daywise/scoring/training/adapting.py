"""Fits the weights to the event at hand from its own picks, starting from those that were fitted elsewhere.

At one event the texts tell most about what someone will pick, and at another the crowd does. The more picks there are,
the further the weights can move.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from daywise.scoring.algebra import row_sizes
from daywise.scoring.protocol import Evidence
from daywise.scoring.signals.item_times import ItemTimes
from daywise.scoring.training.examples import Examples, event_examples
from daywise.scoring.training.fitting import MIN_ATTENDEES, MIN_PICKS, fitted
from daywise.scoring.weights import Weights

RIDGE = 15
"""How hard the weights are held to where they started. It takes some hundreds of picks to outweigh it."""


def adapt_weights(evidence: Evidence, picks: csr_array, start: Weights) -> Weights:
    """`picks` is the crowd's matrix of wanted picks. The same evidence always gives the same weights."""
    # It takes one pick to show, and one to hide.
    if (row_sizes(picks) > 1).sum() < MIN_ATTENDEES:
        return start
    parts = list(event_examples(evidence, picks, start, np.random.default_rng(0)))
    if not any(part.picked.any() for part in parts):
        return start
    weights = fitted(Examples.joined(parts), start, RIDGE)
    return weights if _shows_how_much_people_pick(evidence, picks) else replace(weights, appetite=start.appetite)


def _shows_how_much_people_pick(evidence: Evidence, picks: csr_array) -> bool:
    """Those who have only begun to pick, or have not reached the days ahead, would teach too low a calibration."""
    ahead = ~ItemTimes.of(evidence.programme).past(evidence.day)
    return bool((picks @ ahead >= MIN_PICKS).sum() >= MIN_ATTENDEES)
