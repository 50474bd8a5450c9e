"""Fits one small model per attendee, for all of them in the same array operations.

Features have the shape (attendees, features, activities). Only activities that are known to an attendee count.
"""

import numpy as np
from scipy.special import expit

from daywise.scoring.papers.influences import FOLDS, History
from daywise.scoring.papers.vectors import Floats64, divide_or_zero

RIDGE_PENALTIES = (10.0, 1.0, 0.1, 0.01)  # The strongest comes first, and so wins a tie.
LOSS_DECIMALS = 12  # Losses that differ by less are tied, so that rounding does not choose the penalty.
LOGISTIC_PENALTY = 1.0  # 1 / C, at the usual C = 1.
INTERCEPT_PENALTY = 1e-6  # Just keeps the intercept finite for someone who attended nothing, or everything.
MAX_NEWTON_STEPS = 30  # Enough even for those two, whose intercept moves by only about 1 a step.
NEWTON_TOLERANCE = 1e-5  # Convergence is quadratic, so the error after a step this small is negligible.


def ridge_weights(features: Floats64, history: History, prior: tuple[float, ...]) -> Floats64:
    """(attendees, features): weights w that minimise |attended - w·features|² + penalty·|w - prior|².

    Each penalty is fitted on nine folds and tested on the tenth, ten times over. The result is the mean of the
    best penalty's ten fits, and not below half the prior: the paper gives each term a fixed sign, and a few picks that
    are unlike each other must not turn one off.
    """
    known_features = features * history.known[:, None]
    residuals = history.attended - np.array(prior) @ features
    folds = [slice(fold, None, FOLDS) for fold in range(FOLDS)]
    # The two sides of the normal equations, XᵀX and Xᵀy, for each (attendee, fold).
    gram = np.stack([known_features[..., fold] @ features[..., fold].mT for fold in folds], axis=1)
    moment = np.stack([known_features[..., fold] @ residuals[:, fold, None] for fold in folds], axis=1)
    training_gram = gram.sum(axis=1, keepdims=True) - gram
    training_moment = moment.sum(axis=1, keepdims=True) - moment

    ridges = np.multiply.outer(RIDGE_PENALTIES, np.eye(len(prior)))[:, None, None]
    # w - prior, of shape (penalties, attendees, folds, features, 1).
    offsets = np.linalg.solve(training_gram + ridges, training_moment)
    # The held-out squared error, less |residuals|², which all penalties share.
    losses = (offsets * (gram @ offsets - 2 * moment)).sum(axis=(2, 3, 4))
    best_penalty = losses.round(LOSS_DECIMALS).argmin(axis=0)
    best_offsets = offsets[best_penalty, np.arange(len(features))]
    return np.maximum(np.array(prior) + best_offsets.mean(axis=1)[..., 0], np.array(prior) / 2)


def logistic_regression(features: Floats64, history: History) -> tuple[Floats64, Floats64]:
    """Probabilities by L2-regularised regression on the standardised features; and the weights, the intercept first."""
    used = history.known.any(axis=0)
    training = features[..., used]
    known = history.known[:, None, used]
    attended = history.attended[:, None, used]

    count = known.sum(axis=2, keepdims=True)
    mean = divide_or_zero((training * known).sum(axis=2, keepdims=True), count)
    variance = divide_or_zero(((training - mean) ** 2 * known).sum(axis=2, keepdims=True), count)

    standardised = divide_or_zero(features - mean, np.sqrt(variance))
    design = np.insert(standardised, 0, 1, axis=1)
    weights = _newton(design[..., used], attended, known)
    return expit(weights @ design)[:, 0], weights[:, 0]


def _newton(design: Floats64, attended: Floats64, known: Floats64) -> Floats64:
    """(attendees, 1, features): Newton's method on the penalised log loss. Attendees drop out as they converge."""
    attendee_count, feature_count, _ = design.shape
    penalty = np.diag([INTERCEPT_PENALTY] + [LOGISTIC_PENALTY] * (feature_count - 1))
    weights = np.zeros((attendee_count, 1, feature_count))
    active = np.arange(attendee_count)
    for _ in range(MAX_NEWTON_STEPS):
        rows = design[active]
        counted = known[active]
        probability = expit(weights[active] @ rows)
        gradient = (counted * (probability - attended[active])) @ rows.mT + weights[active] @ penalty
        hessian = (rows * (counted * probability * (1 - probability))) @ rows.mT + penalty
        step = np.linalg.solve(hessian, gradient.mT).mT
        weights[active] -= step
        active = active[np.abs(step).max(axis=(1, 2)) > NEWTON_TOLERANCE]
        if not len(active):
            break
    return weights
