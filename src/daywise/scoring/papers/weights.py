"""Fits one small model per attendee, for all of them in the same array operations.

Features have the shape (attendees, features, activities). Only activities that are known to an attendee count.
"""

import numpy as np
from scipy.special import expit

from daywise.scoring.papers.influences import FOLDS, History
from daywise.scoring.papers.vectors import Floats, divided

PENALTIES = (10.0, 1.0, 0.1, 0.01)
NEWTON_STEPS = 30


def cross_validated(features: Floats, history: History, prior: tuple[float, ...]) -> Floats:
    """(attendees, features): weights w that minimise |attended - w·features|² + penalty·|w - prior|².

    Each penalty is fitted on nine folds and judged on the tenth, ten times over. The result is the mean of the
    best penalty's ten fits, and not below zero, since the paper gives each term a fixed sign.
    """
    known = features * history.known[:, None]
    rest = history.attended - np.array(prior) @ features
    folds = [slice(fold, None, FOLDS) for fold in range(FOLDS)]
    gram = np.stack([known[..., fold] @ features[..., fold].mT for fold in folds], 1)
    moment = np.stack([known[..., fold] @ rest[:, fold, None] for fold in folds], 1)

    ridges = np.multiply.outer(PENALTIES, np.eye(len(prior)))[:, None, None]
    steps = np.linalg.solve(gram.sum(1, keepdims=True) - gram + ridges, moment.sum(1, keepdims=True) - moment)
    losses = (steps * (gram @ steps - 2 * moment)).sum((2, 3, 4))  # Less |rest|², which all penalties share.
    best = steps[losses.round(12).argmin(0), np.arange(len(features))]
    return np.maximum(np.array(prior) + best.mean(1)[..., 0], 0)


def logistic_regression(features: Floats, history: History, new: Floats) -> Floats:
    """Probabilities for the `new` features, by L2-regularised regression (C = 1) on standardised `features`."""
    used = history.known.any(0)
    features, known, attended = features[..., used], history.known[:, None, used], history.attended[:, None, used]
    count = known.sum(2, keepdims=True)
    mean = divided((features * known).sum(2, keepdims=True), count)
    spread = np.sqrt(divided(((features - mean) ** 2 * known).sum(2, keepdims=True), count))
    design, new = (np.insert(divided(values - mean, spread), 0, 1, axis=1) for values in (features, new))

    # The intercept's trace of a penalty keeps it finite for someone who attended nothing, or everything.
    penalty = np.diag([1e-6] + [1.0] * features.shape[1])
    weights = np.zeros((len(design), 1, len(penalty)))
    moving = np.arange(len(design))
    for _ in range(NEWTON_STEPS):
        rows, counted = design[moving], known[moving]
        chance = expit(weights[moving] @ rows)
        slope = (counted * (chance - attended[moving])) @ rows.mT + weights[moving] @ penalty
        step = np.linalg.solve((rows * (counted * chance * (1 - chance))) @ rows.mT + penalty, slope.mT).mT
        weights[moving] -= step
        moving = moving[np.abs(step).max((1, 2)) > 1e-5]
        if not len(moving):
            break
    return expit(weights @ new)[:, 0]
