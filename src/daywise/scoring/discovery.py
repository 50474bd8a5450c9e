"""What to ask a newcomer: the topics and activities whose answers say most about the rest of the programme."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import nlargest
from math import ceil

import numpy as np

from daywise.programme import SUBCATEGORY, Activity
from daywise.scoring.algebra import TINY, Floats32, row_dots
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.words import names_a_subject, terms

MAX_TOPIC_LENGTH = 32
"""In characters, to fit on a button."""
MIN_TOPIC_SIZE = 2
MAX_TOPIC_SHARE = 0.5
"""A label on more of the programme than this tells nobody apart."""
MAX_LABELS = 1000
MAX_COVERED = 4000
"""Of a larger programme, the largest labels compete for an even sample of the activities."""
CENTROID_PRIOR = 3
CENTROID_EXPONENT = 0.75
"""A label's sum is divided by (size + prior) to this power: between a sum and a mean, which favours large labels."""
COVERAGE = 2
"""A chosen label counts as covering its activities this many times over, so that its near-synonyms gain nothing."""
ANSWER_NOISE = 0.05
"""The variance of an answer once it is chosen. It is small, so that the next question goes somewhere else."""
_CODE = re.compile(r"^[A-Z][A-Z\d]{1,3} [-–—] ")
"""An organiser's shorthand before a label, which would make "SEM - Seminar" pass for a subject."""
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")

Groups = dict[str, list[int]]
"""The positions of the activities under each label."""


def topics(features: ItemFeatures, factors: Floats32, count: int) -> list[str]:
    """Labels whose activities are alike, then words of titles if there are too few labels."""
    chosen = _greedy_cover(_groups(features, _labels), factors, count)
    if len(chosen) < count:
        taken = {term for label in chosen for term in terms(label)}
        by_word = _groups(features, lambda activity: _LONG_WORD.findall(activity.title))
        unused = {word: members for word, members in by_word.items() if taken.isdisjoint(terms(word))}
        chosen += _greedy_cover(unused, factors, count - len(chosen))
    return chosen


def _labels(activity: Activity) -> list[str]:
    categories = [name for category in activity.categories for name in category.split(SUBCATEGORY)]
    return [*categories, *activity.tags, activity.block]


def _groups(features: ItemFeatures, labels_of: Callable[[Activity], Iterable[str]]) -> Groups:
    """The labels that could serve as an interest. Those with the same terms are one, under the first spelling."""
    by_label = defaultdict(set)
    for position in np.flatnonzero(features.offered).tolist():
        for label in labels_of(features.activities[position]):
            by_label[_CODE.sub("", label)].add(position)

    spellings: dict[tuple[str, ...], str] = {}
    by_spelling: dict[str, set[int]] = defaultdict(set)
    for label, members in by_label.items():
        if len(label) <= MAX_TOPIC_LENGTH and names_a_subject(label):
            key = tuple(term for term in terms(label) if not term.isdigit())
            by_spelling[spellings.setdefault(key, label)] |= members

    max_size = max(MIN_TOPIC_SIZE, MAX_TOPIC_SHARE * features.size)
    return {
        label: sorted(members) for label, members in by_spelling.items() if MIN_TOPIC_SIZE <= len(members) <= max_size
    }


def _greedy_cover(groups: Groups, factors: Floats32, count: int) -> list[str]:
    """Labels, each chosen to cover most of what the earlier ones did not."""
    if not groups:
        return []
    largest = set(nlargest(MAX_LABELS, groups, key=lambda label: len(groups[label])))
    labels = [label for label in groups if label in largest]
    centroids = np.array(
        [factors[groups[label]].sum(0) / (len(groups[label]) + CENTROID_PRIOR) ** CENTROID_EXPONENT for label in labels]
    )
    sample = factors[:: ceil(len(factors) / MAX_COVERED)]
    # How strongly each label speaks for each activity.
    reach = (centroids @ sample.T).clip(0)
    covered = np.zeros(len(sample), np.float32)
    chosen: list[int] = []
    for _ in range(min(count, len(labels))):
        gains = (reach - covered).clip(0).sum(1)
        gains[chosen] = -1
        best = int(gains.argmax())
        chosen.append(best)
        covered = np.maximum(covered, COVERAGE * reach[best])
    return [labels[k] for k in chosen]


def starters(
    features: ItemFeatures, factors: Floats32, probabilities: Floats32, answered: list[int], count: int
) -> list[int]:
    """Greedy experimental design: each question is the one whose answer leaves the least variance in all the rest.

    A question that is likelier to get a yes is worth more, since most answers are no. One from a category
    that is already on show is worth less.
    """
    titles = features.titles
    gram = factors.T @ factors
    covariance = np.eye(factors.shape[1], dtype=np.float32)
    for position in answered:
        covariance = _after_answer(covariance, factors[position])
    worth = probabilities * ~np.isin(titles, titles[answered])

    chosen: list[int] = []
    while len(chosen) < count and worth.any():
        directions = factors @ covariance
        variance_removed = row_dots(directions @ gram, directions) / (row_dots(directions, factors) + 1)
        best = int((variance_removed.clip(TINY) * worth).argmax())
        chosen.append(best)
        shared_categories = features.categories @ features.categories[[best]].toarray()[0]
        worth = worth * (titles != titles[best]) / (1 + shared_categories)
        covariance = _after_answer(covariance, factors[best])
    return chosen


def _after_answer(covariance: Floats32, question: Floats32) -> Floats32:
    """The posterior covariance of the attendee's factors, which does not depend on what the answer is."""
    direction = covariance @ question
    learnt = np.outer(direction, direction) / (direction @ question + ANSWER_NOISE)
    return (covariance - learnt).astype(np.float32)
