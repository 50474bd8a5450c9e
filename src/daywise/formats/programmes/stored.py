"""A whole programme as versioned JSON, which every later release must be able to load."""

from dataclasses import asdict
from datetime import datetime, time, timedelta
from typing import Any

import orjson

from daywise.programme import Activity, Clock, DaywiseError, Programme, Room, Showing, Skipped

VERSION = 1


def dump_programme(programme: Programme) -> bytes:
    """Everything that the programme holds, so that `load_programme` gives an equal one."""
    document = {
        "daywise": VERSION,
        "title": programme.title,
        "clock": asdict(programme.clock),
        "activities": programme.activities,
        "rooms": programme.rooms,
        "travel": [[*pair, minutes] for pair, minutes in programme.travel.items()],
        "skipped": programme.skipped,
    }
    return orjson.dumps(document, default=timedelta.total_seconds, option=orjson.OPT_SERIALIZE_NUMPY)


def load_programme(content: bytes) -> Programme:
    try:
        document = orjson.loads(content)
        if document["daywise"] > VERSION:
            raise DaywiseError("this programme was stored by a later release of Daywise; upgrade to read it")
        clock = document["clock"]
        changes = tuple((datetime.fromisoformat(since), zone) for since, zone in clock["changes"])
        return Programme(
            document["title"],
            Clock(clock["zone"], changes, time.fromisoformat(clock["day_change"])),
            tuple(map(_activity, document["activities"])),
            tuple(Room(**room) for room in document["rooms"]),
            {(origin, target): minutes for origin, target, minutes in document["travel"]},
            tuple(Skipped(**skipped) for skipped in document["skipped"]),
        )
    except DaywiseError:
        raise
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise DaywiseError(f"the stored programme is damaged ({error!r})") from None


def _activity(stored: dict[str, Any]) -> Activity:
    lists: dict[str, Any] = {name: tuple(stored[name]) for name in ("categories", "tags", "people")}
    lists["showings"] = tuple(map(_showing, stored["showings"]))
    return Activity(**stored | lists)


def _showing(stored: dict[str, Any]) -> Showing:
    opens, closes = datetime.fromisoformat(stored["opens"]), datetime.fromisoformat(stored["closes"])
    return Showing(stored["room"], opens, closes, timedelta(seconds=stored["duration"]), stored["uid"], stored.get("id", ""))
