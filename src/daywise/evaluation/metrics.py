"""Measures of scores, one value for each attendee. NaN stands where a measure is not defined."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from daywise.evaluation.results import divide_or_nan
from daywise.evaluation.splitting import Mask
from daywise.plugins import is_import_path, load_plugin
from daywise.programme import DaywiseError
from daywise.solver import Floats, Ints


@dataclass(frozen=True)
class Predictions:
    """A method's scores beside the truth.

    Attributes:
        scores: (attendees, candidates).
        truth: Likewise, true for each hidden pick.
        offered: Likewise, false for what the attendee is already known to have picked, which counts for nothing.
        picks_per_day: Each attendee's usual number of activities a day: the paper's k.
    """

    scores: Floats
    truth: Mask
    offered: Mask
    picks_per_day: Ints

    @property
    def errors(self) -> Floats:
        """The truth is 0 or 1, so a score beyond that range is taken at its end."""
        return np.where(self.offered, np.clip(self.scores, 0, 1) - self.truth, 0)

    @property
    def ranking_scores(self) -> Floats:
        """The scores, with what is not offered below all else."""
        return np.where(self.offered, self.scores, -np.inf)

    @property
    def offered_count(self) -> Ints:
        return self.offered.sum(axis=1)


def mae(predictions: Predictions) -> Floats:
    """Mean absolute error."""
    return np.abs(predictions.errors).sum(axis=1) / predictions.offered_count


def rmse(predictions: Predictions) -> Floats:
    """Root mean squared error."""
    return np.sqrt((predictions.errors**2).sum(axis=1) / predictions.offered_count)


def auc(predictions: Predictions) -> Floats:
    """The chance that a picked activity is scored above one that was not picked; a tie counts half.

    This is the Mann-Whitney U statistic, divided by the number of pairs.
    """
    from scipy.stats import rankdata  # slow to import, and the simulator's users do not need it

    not_offered = (~predictions.offered).sum(axis=1, keepdims=True)
    ranks = rankdata(predictions.ranking_scores, axis=1) - not_offered
    positives = predictions.truth.sum(axis=1)
    pairs = positives * (predictions.offered_count - positives)
    pairs_won = (ranks * predictions.truth).sum(axis=1) - positives * (positives + 1) / 2
    return divide_or_nan(pairs_won, pairs)


def precision(predictions: Predictions, k: int | Ints) -> Floats:
    """The share of the top k that was picked."""
    return _gain(predictions, k, np.ones(predictions.scores.shape[1])) / k


def recall(predictions: Predictions, k: int | Ints) -> Floats:
    """The share of the picks that is in the top k."""
    hits = _gain(predictions, k, np.ones(predictions.scores.shape[1]))
    return divide_or_nan(hits, predictions.truth.sum(axis=1))


def ndcg(predictions: Predictions, k: int | Ints) -> Floats:
    """Normalised discounted cumulative gain: a pick at rank r counts 1 / log2(r + 1), against the best order."""
    discounts = 1 / np.log2(np.arange(predictions.scores.shape[1]) + 2)
    ideal = np.append(0, discounts.cumsum())[np.minimum(k, predictions.truth.sum(axis=1))]
    return divide_or_nan(_gain(predictions, k, discounts), ideal)


def _gain(predictions: Predictions, k: int | Ints, by_rank: Floats) -> Floats:
    """What the picks in the top k earn at their ranks. Where scores tie, the mean over all their orders."""
    ranking_scores = predictions.ranking_scores
    longest = min(int(np.max(k)), ranking_scores.shape[1])
    lowest_listed = np.partition(ranking_scores, -longest, axis=1)[:, [-longest]]
    rows, picks = np.nonzero(predictions.truth & (ranking_scores >= lowest_listed))
    scores = ranking_scores[rows]
    own = scores[np.arange(len(rows)), picks, None]
    above = (scores > own).sum(axis=1)
    tied = (scores == own).sum(axis=1)
    cut = np.broadcast_to(k, len(predictions.scores))[rows]
    up_to = np.append(0, by_rank.cumsum())
    earned = (up_to[np.minimum(above + tied, cut)] - up_to[np.minimum(above, cut)]) / tied
    return np.bincount(rows, earned, len(predictions.scores)).astype(float)


Metric = Callable[[Predictions], Floats]
"""Gives a value for each attendee."""
_WHOLE_LIST: dict[str, Metric] = {"mae": mae, "rmse": rmse, "auc": auc}
_TOP_OF_LIST = {"precision": precision, "recall": recall, "ndcg": ndcg}


def metric_named(name: str) -> Metric:
    """From "auc", "ndcg@20", "precision@k" for the paper's k, or the import path of somebody's own."""
    if is_import_path(name):
        return load_plugin(name)
    if name in _WHOLE_LIST:
        return _WHOLE_LIST[name]
    measure, _, k = name.partition("@")
    if measure in _TOP_OF_LIST and k == "k":
        return lambda predictions: _TOP_OF_LIST[measure](predictions, predictions.picks_per_day)
    if measure in _TOP_OF_LIST and re.fullmatch("[1-9][0-9]{0,5}", k):
        return partial(_TOP_OF_LIST[measure], k=int(k))
    known = ", ".join([*_WHOLE_LIST, *(f"{measure}@N" for measure in _TOP_OF_LIST)])
    raise DaywiseError(f"unknown metric {name!r}: use {known} (N may be k), or module:name")
