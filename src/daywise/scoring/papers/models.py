"""The five scores of the 2017 paper. Each maps a history to an array of (attendees, activities)."""

from collections.abc import Callable

import numpy as np

from daywise.scoring.papers.influences import HELD_OUT, WHOLE, History, Influences
from daywise.scoring.papers.regression import logistic_regression, ridge_weights
from daywise.scoring.papers.vectors import Floats64

Model = Callable[[Influences, History], Floats64]

# Where the history says little, content is the plain cosine, and the hybrid weighs its two terms alike.
CONTENT_PRIOR = (1.0, 0.0)
HYBRID_PRIOR = (0.5, 0.5)
FEATURE_AXIS = 2  # In (layers, attendees, features, activities).


def content(influences: Influences, history: History) -> Floats64:
    """α·cos(U_pos, e) - β·cos(U_neg, e)"""
    return _content_layers(influences, history)[WHOLE]


def category(influences: Influences, history: History) -> Floats64:
    """The category influence alone."""
    return influences.category(history.attended)[WHOLE]


def time(influences: Influences, history: History) -> Floats64:
    """The time influence alone."""
    return influences.time(history.attended)[WHOLE]


def hybrid(influences: Influences, history: History) -> Floats64:
    """LinC: (γ·content + δ·category)·time"""
    timing = influences.time(history.attended)
    terms = [_content_layers(influences, history) * timing, influences.category(history.attended) * timing]
    return _fitted_sum(terms, history, HYBRID_PRIOR)[WHOLE]


def logistic(influences: Influences, history: History) -> Floats64:
    """LogR: the probability of attending, given the content, category and time scores."""
    terms = [
        _content_layers(influences, history),
        influences.category(history.attended),
        influences.time(history.attended),
    ]
    features = np.stack(terms, axis=FEATURE_AXIS)
    return logistic_regression(features[HELD_OUT], history, features[WHOLE])


def _content_layers(influences: Influences, history: History) -> Floats64:
    terms = [influences.cosine(history.attended), -influences.cosine(history.passed_over)]
    return _fitted_sum(terms, history, CONTENT_PRIOR)


def _fitted_sum(terms: list[Floats64], history: History, prior: tuple[float, ...]) -> Floats64:
    """Both layers of the terms' sum, under each attendee's own weights."""
    features = np.stack(terms, axis=FEATURE_AXIS)
    weights = ridge_weights(features[HELD_OUT], history, prior)
    return (weights[:, None] @ features).squeeze(FEATURE_AXIS)
