"""The papers' measures of scores, one value for each attendee. NaN stands where a measure is not defined."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from daywise.scoring.papers.vectors import Floats


@dataclass(frozen=True)
class Answers:
    """Arrays of (attendees, activities), and each attendee's usual number of activities a day.

    `offered` is false for what the attendee is already known to have picked, which counts for nothing.
    """

    scores: Floats
    truth: NDArray[np.bool_]
    offered: NDArray[np.bool_]
    usual: NDArray[np.int64]

    @property
    def errors(self) -> Floats:
        """The truth is 0 or 1, so a score beyond that range is taken at its end."""
        return np.where(self.offered, np.clip(self.scores, 0, 1) - self.truth, 0)

    @property
    def ranked(self) -> Floats:
        return np.where(self.offered, self.scores, -np.inf)


def mae(answers: Answers) -> Floats:
    return np.abs(answers.errors).sum(1) / answers.offered.sum(1)


def rmse(answers: Answers) -> Floats:
    return np.sqrt((answers.errors**2).sum(1) / answers.offered.sum(1))


def auc(answers: Answers) -> Floats:
    """The chance that a picked activity is scored above one that was not picked; a tie counts half."""
    ranks = rankdata(answers.ranked, axis=1) - (~answers.offered).sum(1, keepdims=True)
    picked = answers.truth.sum(1)
    pairs = picked * (answers.offered.sum(1) - picked)
    won = (ranks * answers.truth).sum(1) - picked * (picked + 1) / 2
    return np.divide(won, pairs, out=np.full(len(won), np.nan), where=pairs > 0)


def precision(answers: Answers, k: int | NDArray[np.int64]) -> Floats:
    """The share of the top k that was picked. Where scores tie at the cut, the mean over all their orders."""
    scores = answers.ranked
    places = np.minimum(k, answers.offered.sum(1))
    cut = np.sort(scores, axis=1)[np.arange(len(scores)), -places, None]
    above, tied = scores > cut, scores == cut
    shared = (places - above.sum(1)) * (answers.truth & tied).sum(1) / tied.sum(1)
    return ((answers.truth & above).sum(1) + shared) / k


METRICS: dict[str, Callable[[Answers], Floats]] = {
    "mae": mae,
    "rmse": rmse,
    "auc": auc,
    "precision@k": lambda answers: precision(answers, answers.usual),
    "precision@10": lambda answers: precision(answers, 10),
}
