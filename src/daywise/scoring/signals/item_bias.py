"""The signals that are the same for everyone: popularity, and what predicts it before anyone has picked."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.scoring.algebra import Floats32, Positions, row_sizes, scaled
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.item_times import ItemTimes

ITEM_BIAS_SIGNALS = ("popularity", "expected_popularity", "main_category", "people", "length")
"""Keys of the table `appeal`."""

DAY_PRIOR = 2
"""Each day counts as having this many more activities of the event's mean popularity."""
HALF_CONFIDENCE_DEPTH = 4
"""The mean picks per activity at which the crowd's counts are trusted as much as the guesses."""
PRIOR_PICKS = 2
PRIOR_DEPTH_SHARE = 0.25
"""Each count is raised by the prior picks and this share of its day's mean, so that a few picks prove little."""
GROUP_PRIOR = 3
"""Each category, room or speaker counts as having this many more activities of average popularity."""
MAX_PEOPLE = 6
"""A longer list of speakers or authors draws no larger audience."""


def confidence(depth: Floats32) -> Floats32:
    """From 0 to 1: how far to trust a crowd that has made this many picks per activity."""
    return depth / (depth + HALF_CONFIDENCE_DEPTH)


class ItemBias:
    """What makes an activity attractive to anyone.

    Attributes:
        pick_counts: How many of the crowd picked each activity.
        depth: For each activity, the crowd's mean picks per activity on its day.
        signals: (activities, ITEM_BIAS_SIGNALS).
    """

    def __init__(self, features: ItemFeatures, times: ItemTimes, crowd_picks: csr_array) -> None:
        self.pick_counts: Floats32 = crowd_picks.sum(0) * features.offered
        self.depth = _depth(self.pick_counts, features.offered, times.first_day)
        trust = confidence(self.depth) * features.offered
        popularity = self.popularity(np.arange(features.size))

        groupings = (features.categories, features.rooms, features.people)
        expected_popularity = np.sum([_group_means(members, popularity, trust) for members in groupings], 0)
        main_category = _largest_category_share(features.categories)
        people = np.log(row_sizes(features.people).clip(1, MAX_PEOPLE))
        length = np.log(times.minutes / times.usual_minutes).clip(0, 1)
        # Guesses give way as real picks come in.
        guesses = [
            (guess - guess.mean()) * (1 - trust) for guess in (expected_popularity, main_category, people, length)
        ]
        self.signals: Floats32 = np.column_stack([popularity, *guesses]).astype(np.float32)

    def popularity(self, positions: Positions, without: int = 0) -> Floats32:
        """The logarithm of these activities' picks, less `without`, against the mean of their day."""
        depth = self.depth[positions]
        counts = (self.pick_counts[positions] - without).clip(0)
        smoothed_counts = counts + PRIOR_PICKS + PRIOR_DEPTH_SHARE * depth
        smoothed_mean = PRIOR_PICKS + (1 + PRIOR_DEPTH_SHARE) * depth
        return np.log(smoothed_counts / smoothed_mean)


def _depth(pick_counts: Floats32, offered: NDArray[np.bool_], days: Positions) -> Floats32:
    """By the day, since people pick tomorrow's activities later than today's."""
    _, day = np.unique(days, return_inverse=True)
    overall = pick_counts.sum() / max(offered.sum(), 1)
    by_day = (np.bincount(day, pick_counts) + DAY_PRIOR * overall) / (np.bincount(day, offered) + DAY_PRIOR)
    return by_day[day].astype(np.float32)


def _largest_category_share(categories: csr_array) -> NDArray[np.floating]:
    """For each activity, the share of the programme that is in the largest of its categories."""
    activities = categories.shape[0]
    shares = scaled(categories, columns=categories.sum(0) / activities)
    return shares.max(1).toarray() if shares.nnz else np.zeros(activities)


def _group_means(members: csr_array, values: Floats32, weights: Floats32) -> Floats32:
    """For each activity, the weighted mean value of the others in its groups, shrunk towards 0."""
    groups = members.sum(1)

    def sum_of_others(amounts: Floats32) -> Floats32:
        return members @ (members.T @ amounts) - groups * amounts

    return sum_of_others(weights * values) / (sum_of_others(weights) + GROUP_PRIOR * groups.clip(1))
