"""What people have said: one attendee's picks, a whole crowd's, or ready-made scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from daywise.programme import faults
from daywise.programme.clock import pinned
from daywise.programme.errors import DaywiseError
from daywise.programme.lookup import find_activities, find_activity
from daywise.programme.model import Programme


class Level(StrEnum):
    """How much someone wants an activity, or that they have done it."""

    MUST = "must"
    LIKE = "like"
    ATTENDED = "attended"
    SKIP = "skip"


LEVELS = tuple(Level)
"""A crowd stores each level as its position here."""
CACHED_PICKS = 2**14
"""A crowd makes the same picks over and over, and they can share one object."""


@dataclass(frozen=True, slots=True)
class Pick:
    """What an attendee has said of an activity, by its id.

    Attributes:
        start: Names one showing, by a time at which it opens or is on.
        daily: Asks for the activity on every day.
        showing: Names one showing by its id, which counts before `start` and outlasts a change of time.
        except_days: The days on which a daily pick is not wanted after all.
    """

    activity: str
    level: Level = Level.LIKE
    start: datetime | None = None
    daily: bool = False
    showing: str = ""
    except_days: tuple[date, ...] = ()

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise DaywiseError(faults.UnknownPickLevel(self.level, LEVELS))
        if not (isinstance(self.level, Level) and isinstance(self.except_days, tuple)):
            object.__setattr__(self, "level", Level(self.level))
            object.__setattr__(self, "except_days", tuple(self.except_days))
        if self.start is not None:
            object.__setattr__(self, "start", pinned(self.start))

    @property
    def names_showing(self) -> bool:
        return bool(self.showing or self.start)


@lru_cache(CACHED_PICKS)
def _plain_pick(activity: str, level: int) -> Pick:
    return Pick(activity, LEVELS[level])


def all_matching(programme: Programme, text: str, cohort: str = "") -> tuple[Pick, ...]:
    """A like for each activity with this in its title that can be had, but for those of cohorts other than `cohort`.

    Where they are of several cohorts all the same, a plan keeps those of one.
    """
    found = find_activities(programme, text)
    return tuple(Pick(one.id) for one in found if one.available and (not cohort or one.cohort in ("", cohort)))


@dataclass(frozen=True, slots=True)
class Attendee:
    """One person. Of several picks for one activity, the last one's level counts. `friends` are attendees' ids."""

    id: str = "you"
    interests: tuple[str, ...] = ()
    picks: tuple[Pick, ...] = ()
    friends: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        programme: Programme,
        *,
        interests: Iterable[str] = (),
        like: Iterable[str] = (),
        must: Iterable[str] = (),
        skip: Iterable[str] = (),
    ) -> Self:
        """An attendee whose picks are given as ids or parts of titles."""
        if any(isinstance(given, str) for given in (interests, like, must, skip)):
            raise DaywiseError('give interests and picks as lists, such as interests=["jazz"]')
        picks: list[Pick] = []
        for level, texts in {Level.LIKE: like, Level.MUST: must, Level.SKIP: skip}.items():
            picks += (Pick(find_activity(programme, text).id, level) for text in texts)
        return cls(interests=tuple(interests), picks=tuple(picks))

    @property
    def levels(self) -> dict[str, Level]:
        """The level that counts for each picked activity."""
        return {pick.activity: pick.level for pick in self.picks}


@dataclass(frozen=True, eq=False)
class _Table:
    """Rows of (attendee, activity) as positions in `attendees` and in the programme, compact enough for millions."""

    programme: Programme
    attendees: tuple[str, ...]
    who: NDArray[np.int32]
    activity: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.attendees)

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each attendee's position, by their id."""
        return {name: position for position, name in enumerate(self.attendees)}

    @cached_property
    def _grouped(self) -> tuple[NDArray[np.intp] | None, NDArray[np.intp]]:
        """The order that sorts the rows by attendee (None if they are sorted), and where each attendee's begin."""
        in_order = bool((self.who[1:] >= self.who[:-1]).all())
        order = None if in_order else np.argsort(self.who, kind="stable")
        return order, np.searchsorted(self.who, np.arange(len(self) + 1, dtype=self.who.dtype), sorter=order)

    def rows(self, attendee: str) -> NDArray[np.intp]:
        """The numbers of one attendee's rows."""
        if attendee not in self.index:
            raise DaywiseError(faults.UnknownAttendeeId(attendee))
        order, edges = self._grouped
        position = self.index[attendee]
        rows = np.arange(edges[position], edges[position + 1])
        return rows if order is None else order[rows]


@dataclass(frozen=True, eq=False)
class Crowd(_Table):
    """Everyone's picks, a row each. The few that name a showing or are daily are also in `details`, by row."""

    level: NDArray[np.int8]
    details: Mapping[int, Pick] = field(default_factory=dict)
    interests: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    friends: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, programme: Programme, attendees: Iterable[Attendee] = ()) -> Self:
        """The crowd of these people. Picks of activities that are not in the programme carry no evidence."""
        people = list(attendees)
        index = programme.index
        rows = [(who, pick) for who, person in enumerate(people) for pick in person.picks if pick.activity in index]
        return cls(
            programme,
            attendees=tuple(person.id for person in people),
            who=np.array([who for who, _ in rows], np.int32),
            activity=np.array([index[pick.activity] for _, pick in rows], np.int32),
            level=np.array([LEVELS.index(pick.level) for _, pick in rows], np.int8),
            details={row: pick for row, (_, pick) in enumerate(rows) if pick.names_showing or pick.daily},
            interests={person.id: person.interests for person in people if person.interests},
            friends={person.id: person.friends for person in people if person.friends},
        )

    def __iter__(self) -> Iterator[Attendee]:
        return map(self.attendee, self.attendees)

    def attendee(self, id: str) -> Attendee:
        """One person, with their picks in the order of their rows."""
        rows = self.rows(id)
        ids = self.programme.ids
        columns = zip(rows.tolist(), self.activity[rows].tolist(), self.level[rows].tolist(), strict=True)
        picks = tuple(self.details.get(row) or _plain_pick(ids[activity], level) for row, activity, level in columns)
        return Attendee(id, self.interests.get(id, ()), picks, self.friends.get(id, ()))


@dataclass(frozen=True, eq=False)
class Scores(_Table):
    """Scores that were worked out elsewhere, a row each."""

    value: NDArray[np.float64]

    def of(self, attendee: str) -> NDArray[np.float64]:
        """One score for each activity of the programme; zero where none was given."""
        rows = self.rows(attendee)
        scores = np.zeros(len(self.programme.activities))
        scores[self.activity[rows]] = self.value[rows]
        return scores

    def score(self, attendees: Sequence[Attendee]) -> NDArray[np.float64]:
        """Makes the table a scorer."""
        return np.array([self.of(attendee.id) for attendee in attendees])
