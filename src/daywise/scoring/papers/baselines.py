"""The three baselines of the 2019 paper (section 4.2)."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import SUBCATEGORY, Activity, Attendee, Crowd
from daywise.scoring.papers.picks import signed_picks, wanted_matrix
from daywise.scoring.papers.vectors import Floats64, divide_or_zero, equal_shares, label_vectors, word_vectors
from daywise.scoring.profiles import rows_of
from daywise.scoring.protocol import Evidence, Scorer

YEARLY_DECAY = 0.01  # The paper's α: a pick from τ years ago weighs 1 / (1 + α)^τ.


class Popularity(Scorer):
    """Pop: the share of the other attendees who picked the activity."""

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence.programme)
        self._index = evidence.crowd.index
        self._wanted = wanted_matrix(evidence.crowd)
        self._counts = self._wanted.sum(axis=0)

    def score(self, attendees: Sequence[Attendee]) -> Floats64:
        ids = [attendee.id for attendee in attendees]
        own_picks = rows_of(self._wanted, self._index, ids).toarray()
        others = np.array([len(self._index) - (id in self._index) for id in ids], float)
        return divide_or_zero(self._counts - own_picks, others[:, None])


class _Vectors(NamedTuple):
    """Each activity's row as a part of a profile, and as a candidate."""

    profile: csr_array
    candidate: csr_array


class _Edition(NamedTuple):
    """An earlier edition: its attendees' rows, their picks, and its activities' decayed profile vectors."""

    row_of: Mapping[str, int]
    wanted: csr_array
    vectors: csr_array


class _CosineScorer(Scorer):
    """cos(u, e), where u adds up the vectors of an attendee's picks at all editions, decayed by their age."""

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence.programme)
        editions = [evidence.crowd, *evidence.history]
        vectors = self._vectorise([activity for edition in editions for activity in edition.programme.activities])
        first = len(self.programme.activities)
        self._profile_vectors = vectors.profile[:first]
        self._candidate_vectors = vectors.candidate[:first]
        self._earlier: list[_Edition] = []
        for edition in evidence.history:
            count = len(edition.programme.activities)
            age = _year(evidence.crowd) - _year(edition)
            decayed = vectors.profile[first : first + count] / (1 + YEARLY_DECAY) ** age
            self._earlier.append(_Edition(edition.index, wanted_matrix(edition), decayed))
            first += count

    @abstractmethod
    def _vectorise(self, activities: list[Activity]) -> _Vectors:
        """For the activities of all editions at once, so that they share their columns."""

    def score(self, attendees: Sequence[Attendee]) -> Floats64:
        ids = [attendee.id for attendee in attendees]
        profiles = csr_array(signed_picks(self.programme, attendees) > 0) @ self._profile_vectors
        for edition in self._earlier:
            profiles += rows_of(edition.wanted, edition.row_of, ids) @ edition.vectors
        products = (profiles @ self._candidate_vectors.T).toarray()
        return divide_or_zero(products, np.outer(_norms(profiles), _norms(self._candidate_vectors)))


class Content(_CosineScorer):
    """CB: TF-IDF vectors, with one vocabulary for all editions."""

    def _vectorise(self, activities: list[Activity]) -> _Vectors:
        rows = word_vectors(activities)
        return _Vectors(profile=rows, candidate=rows)


class Category(_CosineScorer):
    """Cat: a candidate is binary. In a profile, each main category counts 1, and the subcategories share 1."""

    def _vectorise(self, activities: list[Activity]) -> _Vectors:
        weighted = label_vectors([_two_level_weights(activity.categories) for activity in activities])
        return _Vectors(profile=weighted, candidate=weighted.sign())


def _two_level_weights(categories: Sequence[str]) -> dict[str, float]:
    mains = {category.partition(SUBCATEGORY)[0]: 1.0 for category in categories}
    return mains | equal_shares(category for category in categories if SUBCATEGORY in category)


def _norms(rows: csr_array) -> Floats64:
    return np.sqrt(rows.power(2).sum(axis=1))


def _year(edition: Crowd) -> int:
    return min((day.year for day in edition.programme.days), default=0)
