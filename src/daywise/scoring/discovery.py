"""What to ask a newcomer: the topics and activities whose answers say most about the rest of the programme."""

import re
from collections import defaultdict

import numpy as np

from daywise.programme import SUBCATEGORY
from daywise.scoring.algebra import Floats32, row_dots
from daywise.scoring.signals.item_features import Catalogue
from daywise.scoring.text.words import names_a_subject, terms

LONGEST_TOPIC = 32
_CODE = re.compile(r"^[A-Z][A-Z\d]{1,3} [-–—] ")
"""An organiser's shorthand before a label, which would make "SEM - Seminar" pass for a subject."""


def topics(catalogue: Catalogue, vectors: Floats32, count: int) -> list[str]:
    """Labels whose activities are alike, chosen in turn to cover what the earlier ones did not."""
    labelled = _groups(
        catalogue,
        [(*(n for c in a.categories for n in c.split(SUBCATEGORY)), *a.tags, a.block) for a in catalogue.activities],
    )
    found = _cover(labelled, vectors, count)
    if len(found) < count:
        worded = _groups(catalogue, [tuple(re.findall(r"[^\W\d_]{4,}", a.title)) for a in catalogue.activities])
        taken = {term for label in found for term in terms(label)}
        found += _cover(
            {word: members for word, members in worded.items() if taken.isdisjoint(terms(word))},
            vectors,
            count - len(found),
        )
    return found


def _groups(catalogue: Catalogue, labels: list[tuple[str, ...]]) -> dict[str, list[int]]:
    """The activities under each label that could serve as an interest, however it is spelt."""
    by_label, by_terms = defaultdict(set), defaultdict[tuple[str, ...], set[int]](set)
    for position in np.flatnonzero(catalogue.offered).tolist():
        for label in labels[position]:
            by_label[_CODE.sub("", label)].add(position)
    spellings: dict[tuple[str, ...], str] = {}
    for label, members in by_label.items():
        if len(label) <= LONGEST_TOPIC and names_a_subject(label):
            key = tuple(term for term in terms(label) if not term.isdigit())
            spellings.setdefault(key, label)
            by_terms[key] |= members
    return {
        spellings[key]: sorted(members)
        for key, members in by_terms.items()
        if 2 <= len(members) <= max(2, catalogue.size / 2)
    }


def _cover(groups: dict[str, list[int]], vectors: Floats32, count: int) -> list[str]:
    if not groups:
        return []
    labels = list(groups)
    centres = np.array([vectors[members].sum(0) / (len(members) + 3) ** 0.75 for members in groups.values()])
    # How strongly each label speaks for each activity.
    reach, covered, found = (centres @ vectors.T).clip(0), np.zeros(len(vectors), np.float32), list[int]()
    for _ in range(min(count, len(labels))):
        gains = (reach - covered).clip(0).sum(1)
        gains[found] = -1
        found.append(int(gains.argmax()))
        covered = np.maximum(covered, 2 * reach[found[-1]])
    return [labels[k] for k in found]


def starters(
    catalogue: Catalogue, vectors: Floats32, probabilities: Floats32, answered: list[int], count: int
) -> list[int]:
    """Greedy experimental design: each question is the one whose answer leaves the least doubt about all the rest.

    A question that is likelier to get a yes is worth more, since most answers are no. One from a category
    that is already on show is worth less.
    """
    gram, doubt = vectors.T @ vectors, np.eye(vectors.shape[1], dtype=np.float32)
    titles, categories, found = catalogue.titles, catalogue.categories, list[int]()
    worth = probabilities * ~np.isin(titles, titles[answered])

    def learn(position: int) -> None:
        direction = doubt @ vectors[position]
        doubt[:] -= np.outer(direction, direction) / (direction @ vectors[position] + 0.05)

    for position in answered:
        learn(position)
    while len(found) < count and worth.any():
        directions = vectors @ doubt
        gains = row_dots(directions @ gram, directions) / (row_dots(directions, vectors) + 1)
        found.append(int((gains.clip(1e-9) * worth).argmax()))
        worth = worth * (titles != titles[found[-1]]) / (1 + categories @ categories[found[-1:]].toarray()[0])
        learn(found[-1])
    return found
