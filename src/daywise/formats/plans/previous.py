"""Reads a printed plan's visits back, for replanning."""

from datetime import datetime
from pathlib import Path

import orjson

from daywise.formats.plans.records import VisitRecord
from daywise.programme import DaywiseError, Programme, Visit
from daywise.programme.identity import find_showing

MAX_BYTES = 10_000_000  # a plan for a month takes under a tenth of this


def read_visits(path: Path | str, programme: Programme) -> tuple[Visit, ...]:
    """The visits of a plan that was printed as JSON, less those that this programme no longer allows."""
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES:,} bytes")
        return tuple(visit for record in orjson.loads(content)["visits"] if (visit := _visit(programme, record)))
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise DaywiseError(f"{path}: not one plan from `daywise plan --json` ({error})") from None


def _visit(programme: Programme, record: VisitRecord[str]) -> Visit | None:
    """Needs only the fields that the first release printed."""
    clock = programme.clock
    start = clock.instant(datetime.fromisoformat(record["start"]))
    end = clock.instant(datetime.fromisoformat(record["end"]))
    showing = find_showing(programme, record["activity"], record.get("showing", ""), room=record["room"], start=start)
    if showing is None or not showing.opens <= start < end <= showing.closes:
        return None
    return Visit(
        programme.activity(record["activity"]),
        showing,
        clock.day_of(start if showing.drop_in else showing.opens),
        start,
        end,
        score=float(record["score"]),
        walk=int(record["walk"]),
        late=int(record["late"]),
        early=int(record["early"]),
    )
