"""The organiser's edits to the time that drop-ins take. They take effect at once, and take `seen` as `rooms` does."""

import logging
from collections.abc import Mapping
from dataclasses import replace

from daywise.programme import Activity, Programme
from daywise.store import Edits, Store

WHOLE_WINDOW = 0
"""In place of a visit's minutes: people stay from start to end, so it is no drop-in."""
log = logging.getLogger(__name__)


def visit_minutes(activity: Activity) -> int:
    """What a visit to a drop-in takes, at its longest showing; for anything else, `WHOLE_WINDOW`."""
    durations = [showing.duration for showing in activity.showings if showing.drop_in]
    if not durations:
        return WHOLE_WINDOW
    return max(1, round(max(durations).total_seconds() / 60))


def drop_ins(programme: Programme, edits: Edits) -> list[Activity]:
    """The activities that are drop-ins, or were until they were edited."""
    return [
        activity
        for activity in programme.activities
        if activity.id in edits.durations or (visit_minutes(activity) != WHOLE_WINDOW and not activity.filler)
    ]


def save_visit_minutes(store: Store, minutes: Mapping[str, int], *, seen: int | None) -> None:
    """Sets what a visit takes, by the activity's id."""
    store.programmes.edit(lambda edits, _: replace(edits, durations={**edits.durations, **minutes}), seen=seen)
    log.info("The organiser edited the drop-ins.")


def forget_visit_minutes(store: Store, *, seen: int | None) -> None:
    """Goes back to the programme's own durations."""
    store.programmes.edit(lambda edits, _: replace(edits, durations={}), seen=seen)
    log.info("The organiser went back to the programme's own drop-ins.")
