"""Gives drop-ins the time that a visit takes, as the 2019 paper did (section 3.1)."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property

from daywise.formats.files import Location
from daywise.formats.picks.pairs import examples
from daywise.formats.tables import read_table
from daywise.formats.values.times import parse_duration
from daywise.programme import SUBCATEGORY, Activity, DaywiseError, Programme, fold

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
        """The programme with these durations. Names that match nothing in it are reported."""
        known: set[str] = set()
        for activity in programme.activities:
            known.update(map(fold, (activity.id, activity.title, *_category_names(activity))))
        given = [name for name in (*self.looked_up, *self.by_category) if name not in PAPER_MINUTES]
        if unused := [name for name in given if fold(name) not in known]:
            log.warning(f"{programme.title}: {len(unused):,} durations match nothing: {examples(unused)}")
        return replace(programme, activities=tuple(map(self._timed, programme.activities)))

    @cached_property
    def _minutes_by_name(self) -> dict[str, float]:
        return {fold(name): minutes for name, minutes in self.looked_up.items()}

    @cached_property
    def _minutes_by_category(self) -> dict[str, float]:
        return {fold(name): minutes for name, minutes in self.by_category.items()}

    def _duration(self, activity: Activity) -> timedelta | None:
        stated = _STATED.search(fold(activity.description)) if self.stated else None
        if stated and (duration := parse_duration(stated[1])):
            return duration
        found = [self._minutes_by_name.get(fold(name)) for name in (activity.id, activity.title)]
        found += [self._minutes_by_category.get(fold(name)) for name in _category_names(activity)]
        return next((timedelta(minutes=minutes) for minutes in found if minutes), None)

    def _timed(self, activity: Activity) -> Activity:
        duration = self._duration(activity)
        if duration is None:
            return activity
        showings = (
            showing if showing.drop_in else replace(showing, duration=min(duration, showing.duration))
            for showing in activity.showings
        )
        return replace(activity, showings=tuple(showings))


def _category_names(activity: Activity) -> list[str]:
    """Its categories by each name that they go by, the narrowest first."""
    parts = [part for name in activity.categories for part in reversed(name.split(SUBCATEGORY))]
    return [*activity.categories, *parts]


def read_minutes(location: Location) -> dict[str, float]:
    """A table of activity (an id or a title) and minutes."""
    table = read_table(location, ("activity", "minutes"), aliases={"activity": "title id name", "minutes": "duration"})
    return dict(zip(table.text("activity"), table.numbers("minutes", marks="decimal").tolist(), strict=True))
