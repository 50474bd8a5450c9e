"""The three baselines of the 2019 paper (section 4.2)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import SUBCATEGORY, Activity, Attendee, Crowd
from daywise.scoring.papers.vectors import Floats, divided, labelled, shares, verdicts, words
from daywise.scoring.profiles import Profiles, rows_of
from daywise.scoring.protocol import Evidence

DECAY = 0.01  # α: a pick from τ years ago weighs 1 / (1 + α)^τ.


def wanted(crowd: Crowd) -> csr_array:
    """The binary matrix M of (attendees, activities)."""
    return Profiles.of(crowd.programme, crowd).wanted.astype(float)


class Popularity:
    """Pop: the share of the other attendees who picked the activity."""

    def __init__(self, evidence: Evidence) -> None:
        self.crowd, self.wanted = evidence.crowd, wanted(evidence.crowd)
        self.counts = self.wanted.sum(0)

    def score(self, attendees: Sequence[Attendee]) -> Floats:
        ids, index = [attendee.id for attendee in attendees], self.crowd.index
        others = np.array([len(index) - (id in index) for id in ids], float)
        return divided(self.counts - rows_of(self.wanted, index, ids).toarray(), others[:, None])


class _Cosine:
    """cos(u, e), where u adds up the vectors of an attendee's picks at all editions, decayed by their age."""

    def __init__(self, evidence: Evidence) -> None:
        self.programme = evidence.programme
        editions = [evidence.crowd, *evidence.history]
        profile, candidate = self.vectors([a for edition in editions for a in edition.programme.activities])
        edges = np.cumsum([len(edition.programme.activities) for edition in editions])
        self.profile, self.candidate = profile[: edges[0]], candidate[: edges[0]]
        self.earlier = [
            (edition, wanted(edition), profile[since:until] / (1 + DECAY) ** (_year(evidence.crowd) - _year(edition)))
            for edition, since, until in zip(evidence.history, edges, edges[1:], strict=False)
        ]

    def vectors(self, activities: list[Activity]) -> tuple[csr_array, csr_array]:
        """Each activity's row as part of a profile, and as a candidate."""
        raise NotImplementedError

    def score(self, attendees: Sequence[Attendee]) -> Floats:
        profiles = csr_array(verdicts(self.programme, attendees) > 0) @ self.profile
        for edition, picks, vectors in self.earlier:
            profiles += rows_of(picks, edition.index, [attendee.id for attendee in attendees]) @ vectors
        return divided((profiles @ self.candidate.T).toarray(), np.outer(_length(profiles), _length(self.candidate)))


class Content(_Cosine):
    """CB: TF-IDF vectors, with one vocabulary for all editions."""

    def vectors(self, activities: list[Activity]) -> tuple[csr_array, csr_array]:
        rows = words(activities)
        return rows, rows


class Category(_Cosine):
    """Cat: a candidate is binary. In a profile, each main category counts 1, and the subcategories share 1."""

    def vectors(self, activities: list[Activity]) -> tuple[csr_array, csr_array]:
        weighted = labelled([_two_levels(activity.categories) for activity in activities])
        return weighted, weighted.sign()


def _two_levels(categories: Sequence[str]) -> dict[str, float]:
    mains = {category.partition(SUBCATEGORY)[0]: 1.0 for category in categories}
    return mains | shares(category for category in categories if SUBCATEGORY in category)


def _length(rows: csr_array) -> Floats:
    return np.sqrt(rows.power(2).sum(1))


def _year(edition: Crowd) -> int:
    return min((day.year for day in edition.programme.days), default=0)
