"""Writes a programme as Daywise's own table, which reads back as the same programme."""

import html
from collections.abc import Iterator
from datetime import datetime, timedelta

from daywise.formats.programmes.readers.listings.columns import OWN_COLUMNS
from daywise.formats.tables import Target, write_csv
from daywise.formats.values.text import names, prose
from daywise.programme import Activity, Clock, Programme, Showing

_YES_OR_NO = {True: "yes", False: "no", None: ""}
Cells = dict[str, object]


def write_programme(target: Target, programme: Programme) -> None:
    """A row for each showing. What holds for the whole event is on every row, so that any can be deleted."""
    write_csv(target, OWN_COLUMNS, _rows(programme))


def _rows(programme: Programme) -> Iterator[list[object]]:
    event = _event_cells(programme)
    for activity in programme.activities:
        shared = event | _activity_cells(activity)
        for showing in activity.showings:
            cells = shared | _showing_cells(activity, showing, programme.clock)
            yield [cells[column] for column in OWN_COLUMNS]


def _event_cells(programme: Programme) -> Cells:
    clock = programme.clock
    return {
        "programme": programme.title,
        "timezone": clock.zone,
        "day_change": f"{clock.day_change:%H:%M}",
        "zone_changes": "; ".join(f"{since.isoformat()} {zone}" for since, zone in clock.changes),
    }


def _activity_cells(activity: Activity) -> Cells:
    description = activity.description
    if prose(description) != description:  # text about HTML, which reading would take for HTML
        description = html.escape(description, quote=False)
    return {
        "id": activity.id,
        "title": activity.title,
        "categories": "; ".join(names(*activity.categories)),
        "tags": "; ".join(names(*activity.tags)),
        "people": "; ".join(names(*activity.people)),
        "block": activity.block,
        "description": description,
        "min_age": activity.min_age,
        "language": activity.language,
        "recorded": _YES_OR_NO[activity.recorded],
        "filler": _YES_OR_NO[activity.filler],
        "max_age": activity.max_age,
        "meal": activity.meal,
        "one_a_day": activity.one_a_day,
        "one_of": activity.one_of,
        "cohort": activity.cohort,
        "series": activity.series,
        "part": activity.part or None,
        "all_parts": "yes" if activity.all_parts else "",
        "plenary": "yes" if activity.plenary else "",
    }


def _showing_cells(activity: Activity, showing: Showing, clock: Clock) -> Cells:
    price = activity.price_of(showing)
    return {
        "start": _wall(showing.opens, clock),
        "end": _wall(showing.closes, clock),
        "duration": f"{showing.duration / timedelta(minutes=1):.10g}" if showing.drop_in else "",
        "room": showing.room,
        "uid": showing.uid,
        "link": activity.link_of(showing),
        "price": None if price is None else _price(price),
        "availability": showing.state.value,
        "seats": showing.seats,
        "sitting": showing.sitting,
        "spot": showing.spot,
    }


def _price(price: float) -> str:
    """Never with three decimals, which would read as thousands."""
    return f"{price:.2f}" if round(price, 2) == price else f"{price:.6f}"


def _wall(instant: datetime, clock: Clock) -> str:
    """As a spreadsheet understands it, with an offset only in an hour that the clocks show twice."""
    local = clock.local(instant)
    wall = local.replace(tzinfo=None)
    written = wall if clock.instant(wall) == instant else local
    return written.isoformat(" ", "seconds" if wall.second else "minutes")
