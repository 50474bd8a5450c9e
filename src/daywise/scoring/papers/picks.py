"""Picks as the papers see them: a matrix of attendees and activities, and a day for each pick."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import LEVELS, Activity, Attendee, Crowd, Level, Pick, Programme, Showing
from daywise.programme.identity import picked_showings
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


def wanted_rows(crowd: Crowd) -> NDArray[np.bool_]:
    """Which of the crowd's rows are in that matrix: not skips, nor picks that a later skip took back."""
    if not len(crowd.who):
        return np.zeros(0, bool)
    return (wanted_matrix(crowd)[crowd.who, crowd.activity] > 0) & (crowd.level != LEVELS.index(Level.SKIP))


def showing_of(activity: Activity, pick: Pick) -> Showing:
    """The showing that dates a pick: the one that it names, or else the first."""
    return min(picked_showings(activity, pick) or activity.showings, key=lambda showing: showing.opens)


def showing_of_rows(crowd: Crowd) -> tuple[list[Showing], NDArray[np.int64]]:
    """The programme's showings, and for each of the crowd's rows the position of the one that dates it."""
    activities = crowd.programme.activities
    showings = [showing for activity in activities for showing in activity.showings]
    position = {showing.id: k for k, showing in enumerate(showings)}
    firsts = np.array([position[showing_of(activity, Pick(activity.id)).id] for activity in activities], np.int64)
    rows = firsts[crowd.activity]
    for row, pick in crowd.details.items():
        rows[row] = position[showing_of(activities[crowd.activity[row]], pick).id]
    return showings, rows


def pick_days(crowd: Crowd) -> NDArray[np.int64]:
    """For each of the crowd's rows, the ordinal of its day."""
    clock = crowd.programme.clock
    showings, rows = showing_of_rows(crowd)
    days = np.array([clock.day_of(showing.opens).toordinal() for showing in showings], np.int64)[rows]
    for row, pick in crowd.details.items():
        if pick.start and showings[rows[row]].drop_in:  # which may stay open for days
            days[row] = clock.day_of(pick.start).toordinal()
    return days


def activities_by_day(programme: Programme) -> dict[date, NDArray[np.bool_]]:
    """For each day in order, which activities have a showing on it."""
    by_day = {}
    for day, showings in programme.by_day.items():
        by_day[day] = np.zeros(len(programme.activities), bool)
        by_day[day][[programme.index[activity.id] for activity, _ in showings]] = True
    return by_day
