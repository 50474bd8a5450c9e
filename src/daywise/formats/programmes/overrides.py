"""Applies the user's word on which activities are drop-ins and which are attended whole."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from daywise.formats.programmes.guessing.stays import DROP_IN_STAY
from daywise.programme import SUBCATEGORY, Activity, Programme, find_activity, fold

_NAME_AND_MINUTES = re.compile(r"(.+)=\s*([1-9]\d{0,3})")


def with_stays(programme: Programme, drop_in: Sequence[str], whole: Sequence[str]) -> Programme:
    """Each name is a category or an activity, and a drop-in's may end in "=MINUTES". An activity's own rule wins."""
    rules = [_drop_in_rule(text) for text in drop_in] + [(name, timedelta.max) for name in whole]
    if not rules:
        return programme
    by_category: dict[str, timedelta] = {}
    by_activity: dict[str, timedelta] = {}
    for name, stay in rules:
        members = [activity.id for activity in programme.activities if _in_category(activity, name)]
        if members:
            by_category |= dict.fromkeys(members, stay)
        else:
            by_activity[find_activity(programme, name).id] = stay
    stays = by_category | by_activity
    activities = (
        _with_stay(activity, stays[activity.id]) if activity.id in stays else activity
        for activity in programme.activities
    )
    return replace(programme, activities=tuple(activities))


def _drop_in_rule(text: str) -> tuple[str, timedelta]:
    if timed := _NAME_AND_MINUTES.fullmatch(text):
        return timed[1], timedelta(minutes=int(timed[2]))
    return text, DROP_IN_STAY


def _in_category(activity: Activity, name: str) -> bool:
    """A category of two levels goes by its whole name and by either level."""
    known_as = (part for category in activity.categories for part in (category, *category.split(SUBCATEGORY)))
    return fold(name) in map(fold, known_as)


def _with_stay(activity: Activity, stay: timedelta) -> Activity:
    showings = (replace(showing, duration=min(stay, showing.closes - showing.opens)) for showing in activity.showings)
    return replace(activity, showings=tuple(showings))
