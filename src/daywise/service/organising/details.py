"""The organiser's corrections of what a file says of an activity, or of what was guessed. They take effect at once."""

import logging
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from daywise.changes.operations import Correct, Operation
from daywise.formats.programmes.corrections import CORRECTABLE, Correction, corrected
from daywise.programme import Activity, DaywiseError, Programme, Showing
from daywise.service.organising.messages import AgesReversed, StaleShowing
from daywise.store import Store

log = logging.getLogger(__name__)


class Detail(NamedTuple):
    """A field with its value as one would type it, what it `takes` in words, and its choices where they are few."""

    field: str
    value: str
    takes: str
    choices: tuple[str, ...]


def activity_details(activity: Activity) -> list[Detail]:
    return [_detail(name, getattr(activity, name)) for name, field in CORRECTABLE.items() if field.of == "activity"]


def showing_details(activity: Activity, showing: Showing) -> list[Detail]:
    """Without the stay, which has the page of drop-ins."""
    derived = {"availability": showing.state.value, "price": activity.price_of(showing)}
    names = (name for name, field in CORRECTABLE.items() if field.of == "showing" and name != "stay")
    return [_detail(name, derived[name] if name in derived else getattr(showing, name)) for name in names]


def correct(store: Store, values: Mapping[tuple[str, str], str]) -> None:
    """Sets values by the id of an activity or a showing and the field. If any is refused, none is set."""

    def operations(programme: Programme) -> Iterator[Operation]:
        results: dict[str, Activity] = {}
        for (target, field), value in values.items():
            if target not in programme.index and target not in programme.showings:
                raise DaywiseError(StaleShowing())
            activity = (
                programme.showings[target].activity if target in programme.showings else programme.activity(target)
            )
            part = Programme(programme.title, programme.clock, (results.get(activity.id, activity),))
            [results[activity.id]] = corrected(part, [Correction(target, field, value)]).activities
            yield Correct(target, activity.title, field, value)
        if any(one.max_age and (one.min_age or 0) > one.max_age for one in results.values()):
            raise DaywiseError(AgesReversed())

    store.programmes.operate(operations)
    log.info("The organiser corrected %d details.", len(values))


def _detail(name: str, value: object) -> Detail:
    match value:
        case bool():
            text = "yes" if value else "no"
        case tuple():
            text = "; ".join(value)
        case float():
            text = f"{value:.2f}".removesuffix(".00")
        case _:
            text = "" if value is None else str(value)
    return Detail(name, text, CORRECTABLE[name].takes, CORRECTABLE[name].choices)
