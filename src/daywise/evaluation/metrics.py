"""The papers' measures of scores, one value for each attendee. NaN stands where a measure is not defined."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from daywise.evaluation.splitting import Mask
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
    not_offered = (~predictions.offered).sum(axis=1, keepdims=True)
    ranks = rankdata(predictions.ranking_scores, axis=1) - not_offered
    positives = predictions.truth.sum(axis=1)
    pairs = positives * (predictions.offered_count - positives)
    pairs_won = (ranks * predictions.truth).sum(axis=1) - positives * (positives + 1) / 2
    return np.divide(pairs_won, pairs, out=np.full(len(pairs), np.nan), where=pairs > 0)


def precision(predictions: Predictions, k: int | Ints) -> Floats:
    """The share of the top k that was picked. Where scores tie at the cut, the mean over all their orders."""
    scores = predictions.ranking_scores
    places = np.minimum(k, predictions.offered_count)
    cut = np.sort(scores, axis=1)[np.arange(len(scores)), -places, None]
    above = scores > cut
    tied = scores == cut
    sure_hits = (predictions.truth & above).sum(axis=1)
    places_left = places - above.sum(axis=1)
    tied_hits = places_left * (predictions.truth & tied).sum(axis=1) / tied.sum(axis=1)
    return (sure_hits + tied_hits) / k


METRICS: dict[str, Callable[[Predictions], Floats]] = {
    "mae": mae,
    "rmse": rmse,
    "auc": auc,
    "precision@k": lambda predictions: precision(predictions, predictions.picks_per_day),
    "precision@10": lambda predictions: precision(predictions, 10),
}
