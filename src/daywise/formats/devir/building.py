"""Prepares an organiser's export for sharing, as the 2019 paper did (section 3.1)."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from random import SystemRandom

from daywise.formats.files import Location
from daywise.formats.tables import read_table
from daywise.formats.values.times import parse_duration
from daywise.programme import SUBCATEGORY, Activity, Attendee, Crowd, DaywiseError, Level, Pick, Programme, fold

PAPER_MINUTES = {"3: Autographs": 60.0, "7: Portfolio Review": 20.0, "8: Retailers": 30.0}
_AMOUNT = r"\d{1,3}(?:\.\d\d?)? ?(?:hours?|hrs?|h|minutes?|mins?|m)\b"
_LEAD = r"\b(?:duration|run(?:ning)? ?time|length|lasts|takes)\b:? (?:of |is |about |approx\w*\.? )*"
_STATED = re.compile(rf"{_LEAD}({_AMOUNT}(?: {_AMOUNT})?)")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Durations:
    """How long each activity takes, by the first rule that applies, and never longer than its window.

    1. It is stated: as a duration in the programme or, if `stated`, in the description ("Running time: 90 min").
    2. `looked_up` has minutes for its id or title.
    3. `by_category` has minutes for one of its categories; a subcategory goes before its main one.
    4. It fills its window.
    """

    stated: bool = True
    looked_up: Mapping[str, float] = field(default_factory=dict)
    by_category: Mapping[str, float] = field(default_factory=lambda: PAPER_MINUTES)

    def __post_init__(self) -> None:
        for name, minutes in (*self.looked_up.items(), *self.by_category.items()):
            if not 1 <= minutes <= 1440:
                raise DaywiseError(f"{name!r} cannot take {minutes:g} minutes: give 1 to 1,440")

    def apply(self, programme: Programme) -> Programme:
        known = {fold(name) for a in programme.activities for name in (a.id, a.title, *_kinds(a))}
        given = (name for name in (*self.looked_up, *self.by_category) if name not in PAPER_MINUTES)
        if unused := [repr(name) for name in given if fold(name) not in known]:
            log.warning(f"{programme.title}: {len(unused):,} durations match nothing: {', '.join(unused[:3])}")
        return replace(programme, activities=tuple(map(self._timed, programme.activities)))

    @cached_property
    def _tables(self) -> list[dict[str, float]]:
        return [{fold(name): time for name, time in table.items()} for table in (self.looked_up, self.by_category)]

    def _timed(self, activity: Activity) -> Activity:
        said = _STATED.search(fold(activity.description)) if self.stated else None
        keys = zip(self._tables, ((activity.id, activity.title), _kinds(activity)), strict=True)
        listed = (timedelta(minutes=table[key]) for table, names in keys for key in map(fold, names) if key in table)
        duration = (said and parse_duration(said[1])) or next(listed, None)
        if not duration:
            return activity
        showings = (s if s.drop_in else replace(s, duration=min(duration, s.duration)) for s in activity.showings)
        return replace(activity, showings=tuple(showings))


def _kinds(activity: Activity) -> list[str]:
    """Its categories by each name that they go by, the narrowest first."""
    return [*activity.categories, *(part for name in activity.categories for part in name.split(SUBCATEGORY)[::-1])]


def read_minutes(location: Location) -> dict[str, float]:
    """A table of activity (an id or a title) and minutes."""
    table = read_table(location, ("activity", "minutes"), aliases={"activity": "title id name", "minutes": "duration"})
    return dict(zip(table.text("activity"), table.numbers("minutes", marks="decimal").tolist(), strict=True))


def read_private(location: Location, *, listed: bool = True) -> set[str]:
    """The attendees that a table's column `private` marks or, without that column and if `listed`, all of them."""
    aliases = {"attendee": "attendeeid user userid person participant", "private": "isprivate"}
    table = read_table(location, ("attendee",), ("private",), aliases)
    if "private" not in table:
        return set(table.text("attendee") if listed else ())
    # Only a plain no makes someone public: a mark that is not understood must not publish them.
    marks = zip(table.text("attendee"), table.text("private"), strict=True)
    return {name for name, mark in marks if fold(mark) not in ("", "no", "n", "false", "0", "public")}


def anonymised(editions: Sequence[Crowd], private: Iterable[str] = ()) -> tuple[Crowd, ...]:
    """The editions without the private attendees, and with a pseudonym for each other one, the same in all editions.

    Pseudonyms are dealt at random and no key is kept, so nothing leads back from one, or links two builds. What people
    typed or skipped is dropped, and rows are sorted, since their order would tell who signed up when.
    """
    hidden, everyone = set(map(fold, private)), {name for edition in editions for name in edition.attendees}
    if unknown := sorted(hidden - set(map(fold, everyone))):
        log.warning(f"{len(unknown):,} private attendees have no picks; check the spelling of {', '.join(unknown[:3])}")
    public = [name for name in everyone if fold(name) not in hidden and fold(name) != "private"]
    SystemRandom().shuffle(public)
    alias = {name: f"user{number:06}" for number, name in enumerate(public, 1)}

    def disguised(person: Attendee) -> Attendee:
        picks = sorted(activity for activity, level in person.levels.items() if level is not Level.SKIP)
        friends = sorted(alias[friend] for friend in person.friends if friend in alias)
        return Attendee(alias[person.id], picks=tuple(map(Pick, picks)), friends=tuple(friends))

    return tuple(
        Crowd.of(edition.programme, sorted((disguised(p) for p in edition if p.id in alias), key=lambda p: p.id))
        for edition in editions
    )
