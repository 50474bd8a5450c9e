"""Activities as the papers represent them: a row each of words, categories or quarter hours."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cache, lru_cache, partial
from math import ceil

import numpy as np
import stopwordsiso
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Activity, Programme
from daywise.scoring.text.languages import languages_of
from daywise.scoring.text.tf_idf import tf_idf
from daywise.scoring.text.words import term_of, words

Floats64 = NDArray[np.float64]

SLOT_LENGTH = timedelta(minutes=15)
SLOTS_PER_DAY = timedelta(days=1) // SLOT_LENGTH
MIN_DIVISOR = 1e-6  # Anything smaller is what rounding left of a zero.


def word_vectors(activities: Iterable[Activity]) -> csr_array:
    """TF-IDF rows of unit length. The title counts as description, since many programmes have nothing else."""
    return _text_vectors(tuple(f"{activity.title} {activity.description}" for activity in activities))


@lru_cache(maxsize=2)  # An experiment fits many scorers to one programme, alone and with its earlier editions.
def _text_vectors(texts: tuple[str, ...]) -> csr_array:
    """Stems, without the stop words of the programme's own languages."""
    languages = languages_of(texts)
    # `words` drops English ones itself. The library's English list would also take "computer" and "research".
    stop_words = stopwordsiso.stopwords([language for language in languages if language != "en"])
    stem = cache(partial(term_of, languages=languages))
    counts = [Counter(stem(word) for word in words(text) if word.lower() not in stop_words) for text in texts]
    return tf_idf(label_vectors(counts), sublinear=True)


def label_vectors(rows: Sequence[Mapping[str, float]]) -> csr_array:
    """A row for each mapping of labels to weights, and a column for each label, in order of first use."""
    column_of: dict[str, int] = {}
    columns = [column_of.setdefault(label, len(column_of)) for row in rows for label in row]
    weights = [weight for row in rows for weight in row.values()]
    row_starts = np.cumsum([0, *map(len, rows)])
    shape = (len(rows), max(1, len(column_of)))
    return csr_array((np.array(weights, float), np.array(columns, int), row_starts), shape=shape)


def equal_shares(labels: Iterable[str]) -> dict[str, float]:
    """One unit, spread evenly over the labels."""
    distinct = dict.fromkeys(labels)
    return {label: 1 / len(distinct) for label in distinct}


def slot_vectors(programme: Programme) -> Floats64:
    """(activities, 96): 1 for each quarter hour of the local clock that one of an activity's windows touches."""
    vectors = np.zeros((len(programme.activities), SLOTS_PER_DAY))
    for row, activity in zip(vectors, programme.activities, strict=True):
        for showing in activity.showings:
            opens = programme.clock.local(showing.opens)
            since = opens - opens.replace(hour=0, minute=0, second=0, microsecond=0)
            until = since + (showing.closes - showing.opens)
            row[np.arange(since // SLOT_LENGTH, ceil(until / SLOT_LENGTH)) % SLOTS_PER_DAY] = 1
    return vectors


def divide_or_zero(above: Floats64, below: Floats64) -> Floats64:
    """Zero where there is nothing to divide by, as for the cosine with an empty profile."""
    return above * np.divide(1, below, out=np.zeros(below.shape), where=below > MIN_DIVISOR)
