"""Picks as the papers see them: a matrix of attendees and activities, in which each activity has one day."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Attendee, Crowd, Programme
from daywise.programme.messages import Message
from daywise.scoring.profiles import Profiles

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class InterestsUnused(Message, kind="papers-interests-unused"):
    """Someone gave only typed interests, so all their scores will be equal."""

    template = "The papers' methods learn from picks alone, not from typed interests: like an activity or two."


def wanted_matrix(crowd: Crowd) -> csr_array:
    """The binary matrix M of (attendees, activities): 1 where wanted or attended."""
    return Profiles.of(crowd.programme, crowd).wanted.astype(float)


def signed_picks(programme: Programme, attendees: Sequence[Attendee]) -> NDArray[np.int8]:
    """(attendees, activities): 1 where wanted or attended, -1 where skipped, else 0."""
    profiles = Profiles.of(programme, attendees)
    if len(attendees) == 1 and attendees[0].interests and not attendees[0].picks:
        log.warning(InterestsUnused())
    return (profiles.wanted - profiles.skipped).astype(np.int8).toarray()


def first_days(programme: Programme) -> NDArray[np.int64]:
    """The ordinal of the day on which each activity is first shown. The papers know no repeats."""
    first: dict[str, int] = {}
    for day in programme.days:
        for activity, _ in programme.by_day[day]:
            first.setdefault(activity.id, day.toordinal())
    return np.array([first[id] for id in programme.ids], np.int64)
