"""Activities as the papers represent them: a sparse row each of words, categories or quarter hours."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Activity, Attendee, Programme
from daywise.scoring.profiles import Profiles

Floats = NDArray[np.float64]
SLOTS, SLOT = 96, timedelta(minutes=15)
log = logging.getLogger(__name__)


def words(activities: Iterable[Activity]) -> csr_array:
    """TF-IDF rows of unit length. The title counts as description, since many programmes have nothing else."""
    return _tf_idf(tuple(f"{activity.title} {activity.description}" for activity in activities))


@lru_cache(maxsize=2)  # An experiment fits many scorers to one programme.
def _tf_idf(texts: tuple[str, ...]) -> csr_array:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(stop_words="english")
    if not any(map(vectorizer.build_analyzer(), texts)):
        return csr_array((len(texts), 1))
    return csr_array(vectorizer.fit_transform(texts))


def labelled(rows: Sequence[Mapping[str, float]]) -> csr_array:
    """A column for each label, in order of first use."""
    column: dict[str, int] = {}
    columns = [column.setdefault(label, len(column)) for row in rows for label in row]
    values = [value for row in rows for value in row.values()]
    edges = np.cumsum([0, *map(len, rows)])
    return csr_array((np.array(values, float), np.array(columns, int), edges), shape=(len(rows), len(column) or 1))


def shares(labels: Iterable[str]) -> dict[str, float]:
    """One unit, spread evenly over the labels."""
    distinct = dict.fromkeys(labels)
    return {label: 1 / len(distinct) for label in distinct}


def slots(programme: Programme) -> Floats:
    """(activities, 96): 1 for each quarter hour of the local clock that one of an activity's windows touches."""
    found = np.zeros((len(programme.activities), SLOTS))
    for row, activity in zip(found, programme.activities, strict=True):
        for showing in activity.showings:
            opens = programme.clock.local(showing.opens)
            since = opens - opens.replace(hour=0, minute=0, second=0, microsecond=0)
            until = since + (showing.closes - showing.opens)
            row[np.arange(since // SLOT, -(-until // SLOT)) % SLOTS] = 1
    return found


def first_days(programme: Programme) -> NDArray[np.int64]:
    """The ordinal of the day on which each activity is first shown. The papers know no repeats."""
    first = {activity.id: day for day in reversed(programme.days) for activity, _ in programme.by_day[day]}
    return np.array([first[name].toordinal() for name in programme.ids], np.int64)


def verdicts(programme: Programme, attendees: Sequence[Attendee]) -> NDArray[np.int8]:
    """(attendees, activities): 1 where wanted or attended, -1 where skipped, else 0."""
    profiles = Profiles.of(programme, attendees)
    if len(attendees) == 1 and attendees[0].interests and not attendees[0].picks:
        log.warning("The papers' methods learn from picks alone, not from typed interests: like an activity or two.")
    return (profiles.wanted - profiles.skipped).astype(np.int8).toarray()


def divided(above: Floats, below: Floats) -> Floats:
    """Zero where there is nothing to divide by, as for the cosine with an empty profile."""
    return above * np.divide(1, below, out=np.zeros(below.shape), where=below > 1e-6)
