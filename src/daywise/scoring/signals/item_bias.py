"""The signals that are the same for everyone: popularity, and what predicts it before anyone has picked."""

from datetime import date

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import Programme
from daywise.scoring.algebra import Floats32, Positions, scaled
from daywise.scoring.signals.item_features import Catalogue

APPEALS = ("popularity", "expected_popularity", "main_category", "people", "length")


class Times:
    """When each activity is on: its `first` and `last` day as ordinals, its `hours` and its length in `minutes`."""

    def __init__(self, programme: Programme) -> None:
        clock, activities = programme.clock, programme.activities
        day_of = {opens: clock.day_of(opens).toordinal() for opens in {s.opens for a in activities for s in a.showings}}
        days = [[day_of[showing.opens] for showing in activity.showings] for activity in activities]
        self.first, self.last = (np.array(list(map(end, days)), np.int64) for end in (min, max))
        starts = [clock.local(activity.showings[0].opens) for activity in activities]
        angles = np.outer([start.hour + start.minute / 60 for start in starts], 2 * np.pi / 24 * np.arange(1, 4))
        self.hours = np.hstack([np.cos(angles), np.sin(angles)], dtype=np.float32) / 3**0.5
        self.minutes = np.array([activity.showings[0].duration.total_seconds() / 60 for activity in activities])

    def over(self, day: date | None) -> np.ndarray:
        """Which activities have no showing left on this day or later."""
        return self.last < (day or date.min).toordinal()


class Appeal:
    """`signals` is (activities, APPEALS). `depth` is the crowd's mean picks per activity on each activity's day."""

    def __init__(self, catalogue: Catalogue, times: Times, crowd: csr_array) -> None:
        offered = catalogue.offered
        self.totals: Floats32 = crowd.sum(0) * offered
        # Popularity is relative to the day, since people pick tomorrow's activities later than today's.
        day, overall = np.unique(times.first, return_inverse=True)[1], self.totals.sum() / max(offered.sum(), 1)
        depths = (np.bincount(day, self.totals) + 2 * overall) / (np.bincount(day, offered) + 2)
        self.depth: Floats32 = depths[day].astype(np.float32)
        known = self.depth / (self.depth + 4) * offered
        popularity = self.popularity(np.arange(catalogue.size))

        groups = (catalogue.categories, catalogue.rooms, catalogue.people)
        shares = scaled(catalogue.categories, columns=catalogue.categories.sum(0) / catalogue.size)
        guesses = (
            np.sum([_group_means(members, popularity, known) for members in groups], 0),
            shares.max(1).toarray() if shares.nnz else np.zeros(catalogue.size),
            np.log(np.diff(catalogue.people.indptr).clip(1, 6)),
            np.log(times.minutes / np.median(times.minutes)).clip(0, 1),
        )
        # Guesses give way as real picks come in.
        self.signals: Floats32 = np.column_stack([popularity, *((g - g.mean()) * (1 - known) for g in guesses)]).astype(
            np.float32
        )

    def popularity(self, positions: Positions, without: int = 0) -> Floats32:
        depth = self.depth[positions]
        return np.log(((self.totals[positions] - without).clip(0) + 2 + depth / 4) / (2 + 1.25 * depth))


def _group_means(members: csr_array, values: Floats32, weights: Floats32) -> Floats32:
    """For each activity, the mean value of the others in its groups, shrunk towards 0."""
    groups = members.sum(1)
    total, weight = (members @ (members.T @ v) - groups * v for v in (weights * values, weights))
    return total / (weight + 3 * groups.clip(1))
