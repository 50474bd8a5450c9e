"""The five scores of the 2017 paper. Each maps a history to an array of (attendees, activities)."""

from collections.abc import Callable

import numpy as np

from daywise.scoring.papers.influences import HELD_OUT, WHOLE, History, Influences
from daywise.scoring.papers.vectors import Floats
from daywise.scoring.papers.weights import cross_validated, logistic_regression

Model = Callable[[Influences, History], Floats]
# Where the history says little, content is the plain cosine, and the hybrid weighs its two terms alike.
CONTENT_PRIOR, HYBRID_PRIOR = (1.0, 0.0), (0.5, 0.5)


def content(influences: Influences, history: History) -> Floats:
    """α·cos(U_pos, e) - β·cos(U_neg, e)"""
    return _content(influences, history)[WHOLE]


def category(influences: Influences, history: History) -> Floats:
    return influences.category(history.attended)[WHOLE]


def time(influences: Influences, history: History) -> Floats:
    return influences.time(history.attended)[WHOLE]


def hybrid(influences: Influences, history: History) -> Floats:
    """LinC: (γ·content + δ·category)·time"""
    timing = influences.time(history.attended)
    terms = [_content(influences, history) * timing, influences.category(history.attended) * timing]
    return _weighted(terms, history, HYBRID_PRIOR)[WHOLE]


def logistic(influences: Influences, history: History) -> Floats:
    """LogR: the probability of attending, given the content, category and time scores."""
    terms = [_content(influences, history), influences.category(history.attended), influences.time(history.attended)]
    layers = np.stack(terms, 2)
    return logistic_regression(layers[HELD_OUT], history, layers[WHOLE])


def _content(influences: Influences, history: History) -> Floats:
    terms = [influences.cosine(history.attended), -influences.cosine(history.known - history.attended)]
    return _weighted(terms, history, CONTENT_PRIOR)


def _weighted(terms: list[Floats], history: History, prior: tuple[float, ...]) -> Floats:
    layers = np.stack(terms, 2)
    return (cross_validated(layers[HELD_OUT], history, prior)[:, None] @ layers)[:, :, 0]
