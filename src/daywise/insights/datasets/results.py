"""The statistics of a data set, as values. Tables and figures are numbered as in the 2019 paper.

A figure is None where it would rest on too few people.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from daywise.insights.datasets.attributes import Attribute
from daywise.insights.datasets.power_law import PowerLaw
from daywise.programme import Activity, Programme


class Bin(NamedTuple):
    """In a histogram, `size` of the values lie from `low` to `high`, both included."""

    low: int
    high: int
    size: int | None

    @property
    def label(self) -> str:
        return f"{self.low:,}" if self.low == self.high else f"{self.low:,}–{self.high:,}"


@dataclass(frozen=True, slots=True)
class Distribution:
    """Some counts in outline. `most` is the largest, and each of the `bins` is twice as wide as the one before."""

    mean: float | None = None
    deviation: float | None = None
    median: float | None = None
    most: int | None = None
    bins: tuple[Bin, ...] = ()


@dataclass(frozen=True, slots=True)
class DayStatistics:
    """Tables 4 and 5. `attendees` have a pick on the day, and `returning` of them on an earlier day too."""

    day: date
    activities: int
    attendees: int | None
    returning: int | None
    picks: Distribution


@dataclass(frozen=True, slots=True)
class FriendStatistics:
    """Table 6.

    Attributes:
        attendees: Those who list a friend.
        listed: How many friends they list.
        overlap: The mean share of their picks that a friend has too.
    """

    attendees: int | None
    listed: Distribution
    overlap: float | None


@dataclass(frozen=True, slots=True)
class EditionStatistics:
    """Table 3 and the figures, for one edition of an event.

    Attributes:
        returning: Attendees of any earlier edition.
        per_attendee, per_activity: Picks.
        popular: The activities with the most picks, and how many.
        parallel: Activities on in each quarter of an hour that has any, by its local start (Figure 4).
        simultaneous: One person's picks in a quarter of an hour, on average over those in which they have any.
    """

    programme: Programme
    categories: int
    tags: int
    attendees: int | None
    friendships: int | None
    picks: int | None
    returning: int | None
    days: tuple[DayStatistics, ...]
    per_attendee: Distribution
    per_activity: Distribution
    popular: tuple[tuple[Activity, int], ...]
    power_law: PowerLaw | None
    parallel: Mapping[datetime, int]
    simultaneous: float | None
    friends: FriendStatistics


@dataclass(frozen=True, slots=True)
class Statistics:
    """A data set of one or more editions.

    Attributes:
        participation: The people who came to 1, 2, … editions (Table 7).
        friends: Over all editions.
        smallest: Groups of fewer people are hidden, and others are rounded to multiples of it.
        simulated: Whether any picks come from the simulator.
    """

    attributes: tuple[Attribute, ...]
    editions: tuple[EditionStatistics, ...]
    participation: tuple[int | None, ...]
    friends: FriendStatistics
    smallest: int
    simulated: bool
