"""The five scores of the 2017 paper. Each maps a history to scores, and to the weights that it fitted."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from daywise.scoring.papers.influences import HELD_OUT, WHOLE, History, Influences
from daywise.scoring.papers.regression import logistic_regression, ridge_weights
from daywise.scoring.papers.vectors import Floats64

# Where the history says little, content is the plain cosine. Category frequencies are some twenty times as large as
# cosines, so the hybrid's two terms start out alike.
CONTENT_PRIOR = (1.0, 0.0)
HYBRID_PRIOR = (1.0, 0.05)
FEATURE_AXIS = 2  # In (layers, attendees, features, activities).


class Fit(NamedTuple):
    """`scores` are (attendees, activities), and `weights` hold a value for each attendee under the paper's names."""

    scores: Floats64
    weights: Mapping[str, Floats64]


Model = Callable[[Influences, History], Fit]


def content(influences: Influences, history: History) -> Fit:
    """α·cos(U_pos, e) - β·cos(U_neg, e)"""
    layers, weights = _content_layers(influences, history)
    return Fit(layers[WHOLE], weights)


def category(influences: Influences, history: History) -> Fit:
    """The category influence alone."""
    return Fit(influences.category(history.attended)[WHOLE], {})


def time(influences: Influences, history: History) -> Fit:
    """The time influence alone."""
    return Fit(influences.time(history.attended)[WHOLE], {})


def hybrid(influences: Influences, history: History) -> Fit:
    """LinC: (γ·content + δ·category)·time"""
    contents, content_weights = _content_layers(influences, history)
    timing = influences.time(history.attended)
    terms = {"gamma": contents * timing, "delta": influences.category(history.attended) * timing}
    layers, weights = _fitted_sum(terms, history, HYBRID_PRIOR, HELD_OUT)
    return Fit(layers[WHOLE], content_weights | weights)


def logistic(influences: Influences, history: History) -> Fit:
    """LogR: the probability of attending, given the content, category and time scores."""
    contents, content_weights = _content_layers(influences, history)
    terms = {
        "content": contents[WHOLE],
        "category": influences.category(history.attended)[WHOLE],
        "time": influences.time(history.attended)[WHOLE],
    }
    scores, weights = logistic_regression(np.stack(list(terms.values()), axis=1), history)
    return Fit(scores, content_weights | dict(zip(("intercept", *terms), weights.T, strict=True)))


def _content_layers(influences: Influences, history: History) -> tuple[Floats64, dict[str, Floats64]]:
    terms = {"alpha": influences.cosine(history.attended), "beta": -influences.cosine(history.passed_over)}
    return _fitted_sum(terms, history, CONTENT_PRIOR, WHOLE)


def _fitted_sum(
    terms: Mapping[str, Floats64], history: History, prior: tuple[float, ...], fitted_on: int
) -> tuple[Floats64, dict[str, Floats64]]:
    """Both layers of the terms' sum under each attendee's own weights, which are fitted on one layer; and those."""
    features = np.stack(list(terms.values()), axis=FEATURE_AXIS)
    weights = ridge_weights(features[fitted_on], history, prior)
    return (weights[:, None] @ features).squeeze(FEATURE_AXIS), dict(zip(terms, weights.T, strict=True))
