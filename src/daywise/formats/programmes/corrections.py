"""Applies an organiser's or a user's word over what a file says and what was guessed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

from daywise.formats.messages.corrections import BadValue, NotACorrection, NotCorrectable
from daywise.formats.programmes.guessing.stays import DROP_IN_STAY
from daywise.formats.values.admission import parse_count, parse_meal, parse_state
from daywise.formats.values.details import parse_bool, parse_price
from daywise.formats.values.text import line, names, prose
from daywise.programme import MEALS, SUBCATEGORY, Activity, DaywiseError, Programme, Showing, State, fold
from daywise.programme.lookup import find_activity, find_room

WHOLE = "whole"
_NAME_AND_MINUTES = re.compile(r"(.+)=\s*([1-9]\d{0,3})")


@dataclass(frozen=True)
class Correction:
    """Sets a field to a value as people type it. An empty value clears the field.

    The target is an activity's id, a showing's id, a category, a title or part of one; for a room's field, a room.
    """

    target: str
    field: str
    value: str


@dataclass(frozen=True)
class Correctable:
    """A field that can be corrected. One of showings is set on all of an activity's, unless the target is one.

    Attributes:
        takes: What a value must be, in words.
        read: Gives None for a value that it cannot use.
        empty: What an empty value stands for.
        choices: All its values, where they are few.
    """

    of: Literal["activity", "showing", "room"]
    takes: str
    read: Callable[[str], Any]
    empty: Any = None
    choices: tuple[str, ...] = ()


def _read_stay(text: str) -> timedelta | None:
    minutes = parse_count(text)
    if minutes:
        return timedelta(minutes=minutes)
    return timedelta.max if fold(text) == WHOLE else None


_NAME = Correctable("activity", "a name", line, "")
_FLAG = Correctable("activity", "yes or no", parse_bool, False, ("yes", "no"))
_AGE = Correctable("activity", "an age in years", parse_count)
_STATES = tuple(state.value for state in State)
CORRECTABLE = {
    "title": Correctable("activity", "a title", line, ""),
    "description": Correctable("activity", "text", prose, ""),
    "people": Correctable("activity", "names with semicolons between", lambda text: names(*text.split(";")), ()),
    "filler": _FLAG,
    "plenary": _FLAG,
    "min_age": _AGE,
    "max_age": _AGE,
    "meal": Correctable("activity", f"one of {', '.join(MEALS)}", parse_meal, "", MEALS),
    "one_a_day": _NAME,
    "one_of": _NAME,
    "cohort": _NAME,
    "series": _NAME,
    "part": Correctable("activity", "a whole number", parse_count, 0),
    "all_parts": _FLAG,
    "availability": Correctable("showing", f"one of {', '.join(_STATES)}", parse_state, State.OPEN, _STATES),
    "seats": Correctable("showing", "a whole number", parse_count),
    "price": Correctable("showing", "an amount", parse_price),
    "sitting": replace(_NAME, of="showing"),
    "spot": replace(_NAME, of="showing"),
    "stay": Correctable("showing", f"minutes, or {WHOLE}", _read_stay, timedelta.max),
    "online": replace(_FLAG, of="room"),
}
"""By the names of their columns in Daywise's own table, but for `stay`, which is `duration` there."""


def parse_correction(text: str) -> Correction:
    """From "Gala: meal=dinner"."""
    parts = re.fullmatch(r"(.+?):\s*(\w+)\s*=(.*)", text, re.DOTALL)
    if not parts:
        raise DaywiseError(NotACorrection(text[:80]))
    return Correction(parts[1].strip(), parts[2].lower(), parts[3])


def stay_corrections(drop_in: Iterable[str], whole: Iterable[str]) -> list[Correction]:
    """Each name is a category or an activity, and a drop-in's may end in "=MINUTES"."""
    usual = str(DROP_IN_STAY // timedelta(minutes=1))
    stays = [timed.groups() if (timed := _NAME_AND_MINUTES.fullmatch(text)) else (text, usual) for text in drop_in]
    stays += [(name, WHOLE) for name in whole]
    return [Correction(name, "stay", stay) for name, stay in stays]


def corrected(programme: Programme, corrections: Sequence[Correction]) -> Programme:
    """The programme with the corrections made in order, except that those of a whole category come first."""
    if not corrections:
        return programme
    activities = dict(zip(programme.ids, programme.activities, strict=True))
    rooms = {room.name: room for room in programme.rooms}
    members = {correction.target: _members(programme, correction.target) for correction in corrections}
    for correction in sorted(corrections, key=lambda correction: not members[correction.target]):
        value = _value(correction)
        target = correction.target
        if CORRECTABLE[correction.field].of == "room":
            name = find_room(programme, target)
            rooms[name] = replace(rooms[name], **{correction.field: value})
        elif target in programme.showings:
            id = programme.showings[target].activity.id
            activities[id] = _with_value(activities[id], correction.field, value, only=target)
        else:
            for id in members[target] or [find_activity(programme, target).id]:
                activities[id] = _with_value(activities[id], correction.field, value)
    return replace(programme, activities=tuple(activities.values()), rooms=tuple(rooms.values()))


def _value(correction: Correction) -> Any:
    field = CORRECTABLE.get(correction.field)
    if field is None:
        raise DaywiseError(NotCorrectable(correction.field[:40], tuple(CORRECTABLE)))
    text = correction.value.strip()
    if not text:
        return field.empty
    value = field.read(text)
    if value is None:
        raise DaywiseError(BadValue(correction.field, text[:40], field.takes))
    return value


def _members(programme: Programme, target: str) -> list[str]:
    """The ids of a category's activities. One of two levels goes by its whole name and by either level."""
    if target in programme.index or target in programme.showings:
        return []
    categories = {category for activity in programme.activities for category in activity.categories}
    meant = {name for name in categories if fold(target) in map(fold, (name, *name.split(SUBCATEGORY)))}
    return [activity.id for activity in programme.activities if meant.intersection(activity.categories)]


def _with_value(activity: Activity, field: str, value: Any, only: str = "") -> Activity:
    if CORRECTABLE[field].of == "activity":
        return replace(activity, **{field: value})
    chosen = {showing.id for showing in activity.showings if only in ("", showing.id)}
    if field == "price":
        return _with_price(activity, value, chosen)
    showings = (_changed(showing, field, value) if showing.id in chosen else showing for showing in activity.showings)
    return replace(activity, showings=tuple(showings))


def _changed(showing: Showing, field: str, value: Any) -> Showing:
    if field == "stay":
        return replace(showing, duration=min(value, showing.closes - showing.opens))
    return replace(showing, **{"state" if field == "availability" else field: value})


def _with_price(activity: Activity, price: float | None, chosen: set[str]) -> Activity:
    """The activity's own price stays the highest of its showings'. One without a price would take that, so is free."""
    prices = {showing: price if showing.id in chosen else activity.price_of(showing) for showing in activity.showings}
    highest = max((amount for amount in prices.values() if amount is not None), default=None)
    showings = (
        replace(showing, price=None if amount == highest else amount or 0.0) for showing, amount in prices.items()
    )
    return replace(activity, price=highest, showings=tuple(showings))
