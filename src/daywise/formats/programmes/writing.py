"""Writes a programme as Daywise's own tables, which read back as the same programme."""

import html
from collections.abc import Iterator
from datetime import datetime, timedelta

from daywise.formats.programmes.readers.listing import OWN
from daywise.formats.tables import Target, write_csv
from daywise.formats.values.text import names, prose
from daywise.formats.venue import ROOM_COLUMNS
from daywise.programme import Clock, Programme

_TRUTH = {True: "yes", False: "no", None: ""}


def write_programme(target: Target, programme: Programme) -> None:
    """A row for each showing. What holds for the whole event is on every row, so that any can be deleted."""
    write_csv(target, OWN, _rows(programme))


def _rows(programme: Programme) -> Iterator[list[object]]:
    clock = programme.clock
    changes = "; ".join(f"{since.isoformat()} {zone}" for since, zone in clock.changes)
    for activity in programme.activities:
        text, price = activity.description, activity.price
        cells = {
            "id": activity.id,
            "title": activity.title,
            **{name: "; ".join(names(*getattr(activity, name))) for name in ("categories", "tags", "people")},
            "block": activity.block,
            "description": text if prose(text) == text else html.escape(text, quote=False),  # text about HTML
            "link": activity.link,
            "price": None if price is None else f"{price:.{2 if round(price, 2) == price else 6}f}",
            "min_age": activity.min_age,
            "language": activity.language,
            "recorded": _TRUTH[activity.recorded],
            "filler": _TRUTH[activity.filler],
            "programme": programme.title,
            "timezone": clock.zone,
            "day_change": f"{clock.day_change:%H:%M}",
            "zone_changes": changes,
        }
        for showing in activity.showings:
            row = cells | {
                "start": _wall(showing.opens, clock),
                "end": _wall(showing.closes, clock),
                "duration": f"{showing.duration / timedelta(minutes=1):.10g}" if showing.drop_in else "",
                "room": showing.room,
                "uid": showing.uid,
            }
            yield [row[name] for name in OWN]


def _wall(instant: datetime, clock: Clock) -> str:
    """As a spreadsheet understands it, with an offset only in an hour that the clocks show twice."""
    local = clock.local(instant)
    wall = local.replace(tzinfo=None)
    return (wall if clock.instant(wall) == instant else local).isoformat(" ", "seconds" if wall.second else "minutes")


def write_rooms(target: Target, programme: Programme) -> None:
    """A row for each room, with what is known of it."""
    write_csv(
        target,
        ROOM_COLUMNS,
        ((r.name, r.latitude, r.longitude, r.floor, r.building, r.capacity) for r in programme.rooms),
    )


def write_travel(target: Target, programme: Programme) -> None:
    write_csv(target, ("from", "to", "minutes"), ((*pair, minutes) for pair, minutes in programme.travel.items()))
