"""The protocol for typed interests: each of the programme's own labels is typed in, and must find its activities.

The labels (tags, categories and blocks) are first taken out of the programme, so only titles and descriptions can tell.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from daywise.evaluation.splitting import Split, Splitter
from daywise.programme import SUBCATEGORY, Attendee, Crowd, Pick
from daywise.scoring import Evidence
from daywise.scoring.papers.picks import wanted_matrix

MIN_LABELLED = 3
MAX_SHARE = 0.2  # A label on more of the programme, such as "Talk", names a format and not a subject.


def label_splits(splitter: Splitter) -> Iterator[Split]:
    """One split, whose attendees are the labels. The crowd's picks play no part."""
    programme = splitter.crowd.programme
    labelled: dict[str, set[str]] = defaultdict(set)
    for activity in programme.activities:
        narrowest = [category.rpartition(SUBCATEGORY)[2] for category in activity.categories]
        for label in (*activity.tags, *narrowest, activity.block):
            if label and not activity.filler:
                labelled[label].add(activity.id)
    labels = tuple(
        label for label, ids in labelled.items() if MIN_LABELLED <= len(ids) <= MAX_SHARE * len(programme.ids)
    )

    activities = (replace(activity, tags=(), categories=(), block="") for activity in programme.activities)
    unlabelled = replace(programme, activities=tuple(activities))
    typing = Crowd.of(unlabelled, (Attendee(label, interests=(label,)) for label in labels))
    truth = Crowd.of(unlabelled, (Attendee(label, picks=tuple(map(Pick, labelled[label]))) for label in labels))
    yield Split("", Evidence(typing), labels, {None: np.flatnonzero(splitter.offered)}, {None: wanted_matrix(truth)})
