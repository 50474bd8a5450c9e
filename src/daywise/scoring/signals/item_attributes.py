"""What people keep to, whatever the subject: their hours, their days, a language, a length, a size of audience.

Each attribute is a few columns for each activity, whose dot products say how alike two activities are in it. So an
attribute costs no matrix of pairs, and the event's own picks can tell how much it matters there.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Activity, Programme, fold
from daywise.scoring.algebra import TINY, Floats32
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.item_times import ItemTimes
from daywise.scoring.text.term_index import membership
from daywise.scoring.text.tf_idf import tf_idf

ATTRIBUTES = ("time_of_day", "presence", "duration", "seats", "language", "category", "tags")

HARMONICS = 3
"""Waves of 24, 12 and 8 hours: enough to tell a morning from an afternoon, and too few to tell one slot."""
MAX_COLUMNS = 16
"""For each attribute. Rarer labels are left to the item similarity."""
PRESENCE_HOURS = 4
"""A pick says that the attendee is at the event for about this long before and after it."""
SIZE_WIDTH = 0.5
"""In natural logarithms: lengths or numbers of seats within a factor of about 1.6 are alike."""
UNLIMITED_SEATS = 500
"""Stands for a showing without a limit."""


def item_attributes(programme: Programme, features: ItemFeatures) -> dict[str, Floats32]:
    """For each of ATTRIBUTES, a centred array of (activities, a few). One in which all are alike has no columns."""

    def build() -> dict[str, Floats32]:
        activities = programme.activities
        times = ItemTimes.of(programme)
        seats = [activity.showings[0].seats or UNLIMITED_SEATS for activity in activities]
        columns = {
            "time_of_day": _waves(times.hour_of_day),
            "presence": _bumps(times.hours_since_start, PRESENCE_HOURS),
            "duration": _bumps(np.log(times.minutes), SIZE_WIDTH),
            "seats": _bumps(np.log(seats), SIZE_WIDTH),
            "language": _common_labels(_languages(activities)),
            "category": _common_labels(features.categories),
            "tags": _common_labels(membership([activity.tags for activity in activities])),
        }
        return {name: _centred(columns[name]) for name in ATTRIBUTES}

    return programme.memo.get(item_attributes, build)


def _waves(hours: NDArray[np.floating]) -> NDArray[np.floating]:
    """Fourier features, since the day is a circle."""
    angles = np.outer(hours, 2 * np.pi / 24 * np.arange(1, HARMONICS + 1))
    return np.hstack([np.cos(angles), np.sin(angles)]) / HARMONICS**0.5


def _bumps(values: NDArray[np.floating], width: float) -> NDArray[np.floating]:
    """Radial basis functions over the range of the values, made wider where the range would need too many."""
    span = np.ptp(values)
    width = max(width, span / (MAX_COLUMNS - 1))
    centres = np.linspace(values.min(), values.max(), round(span / width) + 1)
    bumps = np.exp(-(((values[:, None] - centres) / width) ** 2))
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _languages(activities: Sequence[Activity]) -> csr_array:
    return membership([re.findall(r"\w+", fold(activity.language)) for activity in activities])


def _common_labels(labels: csr_array) -> NDArray[np.floating]:
    commonest = np.argsort(-labels.sum(0), kind="stable")[:MAX_COLUMNS]
    return tf_idf(labels[:, commonest]).toarray()


def _centred(columns: NDArray[np.floating]) -> Floats32:
    varying = columns[:, np.ptp(columns, axis=0) > TINY]
    return (varying - varying.mean(0)).astype(np.float32)
