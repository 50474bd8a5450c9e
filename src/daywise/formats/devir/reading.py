"""Reads a DEvIR folder into one crowd for each edition."""

import logging
from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from daywise.formats.devir.folder import Folder, parse_years
from daywise.formats.devir.layout import ORIGINAL_ZONE
from daywise.formats.devir.programmes import read_programmes
from daywise.formats.files import TIMEZONE_FILE, blaming
from daywise.programme import LEVELS, Clock, Crowd, Level, Programme

log = logging.getLogger(__name__)


def read_devir(path: str | PathLike[str], *, timezone: str | None = None) -> tuple[Crowd, ...]:
    """The editions, oldest first, each with its own programme. An attendee has the same id in all of them.

    Only `event` and `event-user` must be there. The zone is that of timezone.txt, else `timezone`, else San Diego's.
    """
    with blaming(str(path)):
        folder = Folder(Path(path))
        zone_file = Path(path, TIMEZONE_FILE)
        if zone_file.exists():
            timezone = zone_file.read_text("utf-8-sig", "replace").strip()
        programmes = read_programmes(folder, Clock(timezone or ORIGINAL_ZONE))
    editions = {year: _CrowdBuilder(programme) for year, programme in programmes.items()}
    _add_users(folder, editions)
    _add_picks(folder, editions)
    _add_friends(folder, editions)
    return tuple(edition.crowd() for edition in editions.values())


class _CrowdBuilder:
    def __init__(self, programme: Programme) -> None:
        self.programme = programme
        self._people: dict[str, int] = {}
        self._picks: dict[tuple[int, int], None] = {}
        self._friends: dict[str, tuple[str, ...]] = {}

    def add_person(self, person: str) -> int:
        return self._people.setdefault(person, len(self._people))

    def add_pick(self, person: str, activity: str) -> None:
        self._picks[self.add_person(person), self.programme.index[activity]] = None

    def add_friend(self, person: str, friend: str) -> None:
        friends = self._friends.get(person, ())
        if friend not in friends:
            self._friends[person] = (*friends, friend)

    def crowd(self) -> Crowd:
        who, activity = np.array(list(self._picks), np.int32).reshape(-1, 2).T.copy()
        level = np.full(len(who), LEVELS.index(Level.LIKE), np.int8)
        return Crowd(self.programme, tuple(self._people), who, activity, level, friends=self._friends)


def _add_users(folder: Folder, editions: Mapping[int, _CrowdBuilder]) -> None:
    for years, link in folder.rows("user", "year", "user_link"):
        if person := _person(link):
            for year in editions.keys() & parse_years(years):
                editions[year].add_person(person)


def _add_picks(folder: Folder, editions: Mapping[int, _CrowdBuilder]) -> None:
    year_of = cache(_first_year)
    strays = 0
    for year, event, link in folder.rows("event-user", "year", "event_id", "user_id"):
        edition = editions.get(year_of(year))
        if edition is None or event not in edition.programme.index:
            strays += 1
        elif person := _person(link):
            edition.add_pick(person, event)
    if strays:
        log.warning(f"{folder.files['event-user']}: left out {strays:,} rows whose event is not in that year")


def _add_friends(folder: Folder, editions: Mapping[int, _CrowdBuilder]) -> None:
    year_of = cache(_first_year)
    for year, link, other_link in folder.rows("user-user", "year", "user_1", "user_2"):
        edition = editions.get(year_of(year))
        person = _person(link)
        friend = _person(other_link)
        if edition and person and friend:
            edition.add_friend(person, friend)


def _first_year(cell: str) -> int:
    return next(iter(parse_years(cell)), 0)


def _person(link: str) -> str:
    """The user's id; "" for a private one. Those cannot be told apart, so the paper leaves them out."""
    person = link.strip("/")
    return "" if person.casefold() == "private" else person
