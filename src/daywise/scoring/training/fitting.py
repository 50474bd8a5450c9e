"""Maximum likelihood in two steps: first the order of each attendee's activities, then how many they pick."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from daywise.programme import Crowd, DaywiseError
from daywise.scoring.algebra import TINY, Floats32, row_sizes, sigmoid
from daywise.scoring.messages import OnlyFillersToFit, TooFewToFit
from daywise.scoring.model import MIN_SUITABILITY, suitability
from daywise.scoring.profiles import Profiles
from daywise.scoring.signals.user_context import USER_BIAS_SIGNALS
from daywise.scoring.training.examples import COLUMNS, Examples, examples_of
from daywise.scoring.weights import Weights

# A fit needs this many attendees with this many picks, or there is too little to hide and to predict.
MIN_ATTENDEES = 20
MIN_PICKS = 5

PRIOR_WEIGHTS = {("base", "likeness"): 1.2, ("appeal", "popularity"): 0.5}
"""What a fit from scratch shrinks towards; the other weights shrink towards 0. It owes nothing to any data."""
RIDGE = 100
"""How hard it shrinks: the signals are much alike, and would otherwise get large weights that cancel out."""
HEAVY_PICKER_DAMPING = -0.3
"""Each pick counts by this power of the attendee's number: those who pick a hundred must not drown out the rest."""
USER_BIAS_RIDGE = 10
"""Keeps a handful of attendees from moving the calibration."""
MAX_ITERATIONS = 60
TOLERANCE = 1e-5
"""The gain in log-likelihood below which a step changes no ranking."""


def fit_weights(crowds: Sequence[Crowd], start: Weights | None = None, seed: int = 0) -> Weights:
    """Weights fitted on the picks of one or more events. Only the tables that are never fitted come from `start`."""
    start = start or Weights.read()
    picks_by_crowd = [Profiles.of(crowd.programme, crowd).wanted for crowd in crowds]
    attendees = sum(int((row_sizes(picks) >= MIN_PICKS).sum()) for picks in picks_by_crowd)
    if attendees < MIN_ATTENDEES:
        raise DaywiseError(TooFewToFit(MIN_ATTENDEES, MIN_PICKS, attendees))

    random = np.random.default_rng(seed)
    parts: list[Examples] = []
    for crowd, picks in zip(crowds, picks_by_crowd, strict=True):
        parts += examples_of(crowd, picks, start, random)
    examples = Examples.joined(parts)
    if not examples.picked.any():
        raise DaywiseError(OnlyFillersToFit())

    prior = np.array([PRIOR_WEIGHTS.get(column, 0) for column in COLUMNS], np.float32)
    return fitted(examples, _with_values(start, prior, np.zeros(len(USER_BIAS_SIGNALS), np.float32)), RIDGE)


def fitted(examples: Examples, prior: Weights, ridge: float) -> Weights:
    """The likeliest weights, shrunk towards the `prior`."""
    ranking = _fit_ranking(examples, np.concatenate([prior.vector(table, [key]) for table, key in COLUMNS]), ridge)
    user_bias = _fit_user_bias(examples, ranking, prior.vector("appetite", USER_BIAS_SIGNALS))
    return _with_values(prior, ranking, user_bias)


def _with_values(weights: Weights, ranking: Floats32, user_bias: Floats32) -> Weights:
    tables: dict[str, dict[str, float]] = {"appetite": dict(zip(USER_BIAS_SIGNALS, user_bias.tolist(), strict=True))}
    for (table, key), value in zip(COLUMNS, ranking.tolist(), strict=True):
        tables.setdefault(table, {})[key] = value
    return replace(weights, **tables)


def _fit_ranking(examples: Examples, prior: Floats32, ridge: float) -> Floats32:
    """Maximises the multinomial likelihood of which activities each attendee picked, given how many."""
    attendee = examples.attendee
    picked = examples.picked * np.bincount(attendee, examples.picked).clip(1)[attendee] ** HEAVY_PICKER_DAMPING
    picks_by_attendee = np.bincount(attendee, picked)
    total = picked.sum()
    # In whitened coordinates the search takes a few dozen steps.
    gram = examples.signals.T @ examples.signals / len(attendee)
    whitening = np.linalg.inv(np.linalg.cholesky(gram + ridge / total * np.eye(len(gram)))).T

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        change = whitening @ point
        rates = suitability(examples.signals @ (prior + change).astype(np.float32))
        rate_sums = np.bincount(attendee, rates * examples.sample_weight).clip(TINY)
        loss = picks_by_attendee @ np.log(rate_sums) - picked @ np.log(rates) + ridge / 2 * change @ change

        by_rate = (picks_by_attendee / rate_sums)[attendee] * examples.sample_weight - picked / rates
        by_logit = by_rate * (rates - MIN_SUITABILITY) * (1 - rates) / (1 - MIN_SUITABILITY)
        gradient = whitening.T @ (by_logit.astype(np.float32) @ examples.signals + ridge * change)
        return loss / total, gradient / total

    return (prior + whitening @ _minimum(loss_and_gradient, len(prior))).astype(np.float32)


def _fit_user_bias(examples: Examples, ranking: Floats32, prior: Floats32) -> Floats32:
    """A logistic regression of each pick, which calibrates the probabilities and leaves their order as it is."""
    attendee = examples.attendee
    log_rates = np.log(suitability(examples.signals @ ranking))
    picked = examples.picked
    passed_over = (1 - picked) * examples.sample_weight

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        chance = sigmoid((examples.bias_signals @ (prior + point))[attendee] + log_rates).clip(TINY, 1 - TINY)
        loss = USER_BIAS_RIDGE / 2 * point @ point - picked @ np.log(chance) - passed_over @ np.log1p(-chance)
        by_attendee = np.bincount(attendee, (passed_over + picked) * chance - picked, len(examples.group_sizes))
        return loss, by_attendee @ examples.bias_signals + USER_BIAS_RIDGE * point

    return (prior + _minimum(loss_and_gradient, len(prior))).astype(np.float32)


def _minimum(loss_and_gradient: Callable[[np.ndarray], tuple[float, np.ndarray]], size: int) -> np.ndarray:
    from scipy.optimize import minimize  # Slow to import, and of no use to someone who plans without a crowd.

    options = {"maxiter": MAX_ITERATIONS, "ftol": TOLERANCE}
    return minimize(loss_and_gradient, np.zeros(size), jac=True, method="L-BFGS-B", options=options).x
