"""A whole programme as versioned JSON, which every later release must be able to load."""

import hashlib
from contextlib import suppress
from dataclasses import Field, dataclass, fields, replace
from datetime import timedelta
from functools import cache
from itertools import dropwhile
from typing import TYPE_CHECKING, Any

import orjson

from daywise.programme import Activity, Clock, DaywiseError, Programme, Room, Showing, Skipped

if TYPE_CHECKING:
    from pydantic import TypeAdapter

VERSION = 1


@dataclass(frozen=True)
class _Header:
    daywise: int  # the version of the format


@dataclass(frozen=True)
class _Document(_Header):
    title: str
    clock: Clock
    activities: tuple[Activity, ...]
    rooms: tuple[Room, ...]
    travel: list[tuple[str, str, int | float]]
    skipped: tuple[Skipped, ...]


def dump_programme(programme: Programme) -> bytes:
    """Everything that the programme holds, so that `load_programme` gives an equal one."""
    return _dumps(_document(programme))


def _dumps(value: object) -> bytes:
    return orjson.dumps(value, default=timedelta.total_seconds, option=orjson.OPT_SERIALIZE_NUMPY)


def _document(programme: Programme) -> _Document:
    return _Document(
        daywise=VERSION,
        title=programme.title,
        clock=programme.clock,
        activities=programme.activities,
        rooms=programme.rooms,
        travel=[(origin, target, minutes) for (origin, target), minutes in programme.travel.items()],
        skipped=programme.skipped,
    )


def load_programme(content: bytes) -> Programme:
    """The programme that `dump_programme` wrote, in this release or an earlier one."""
    from pydantic import ValidationError

    try:
        document = _adapter(_Document).validate_json(content)
    except ValidationError as error:
        with suppress(ValidationError):
            _check_version(_adapter(_Header).validate_json(content))
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise DaywiseError(f"the stored programme is damaged ({place}: {first['msg']})") from None
    _check_version(document)
    travel = {(origin, target): minutes for origin, target, minutes in document.travel}
    return Programme(document.title, document.clock, document.activities, document.rooms, travel, document.skipped)


def _check_version(header: _Header) -> None:
    if header.daywise > VERSION:
        raise DaywiseError("this programme was stored by a later release of Daywise; upgrade to read it")


def fingerprint(programme: Programme) -> str:
    """A digest that tells whether a source has changed. Databases hold it, so it must stay the same across releases.

    It leaves out the showings' ids, which no source states, and any field that the first release lacked and that says
    nothing.
    """
    document = orjson.loads(_dumps(replace(_document(programme), activities=())))
    document["activities"] = list(map(_as_fingerprinted, programme.activities))
    _drop_later_defaults(document["rooms"], Room, since="online")
    return hashlib.sha256(orjson.dumps(document)).hexdigest()


def _as_fingerprinted(activity: Activity) -> orjson.Fragment:
    """One at a time, since all as dictionaries would take several times the programme's own memory."""
    record = orjson.loads(_dumps(activity))
    for showing in record["showings"]:
        del showing["id"]
    _drop_later_defaults(record["showings"], Showing, since="state")
    _drop_later_defaults([record], Activity, since="max_age")
    return orjson.Fragment(orjson.dumps(record).decode())  # As bytes, it would keep the whole buffer.


def _drop_later_defaults(records: list[dict[str, Any]], shape: type, since: str) -> None:
    for later in _fields_since(shape, since):
        for record in records:
            if record[later.name] == later.default:
                del record[later.name]


@cache
def _fields_since(shape: type, name: str) -> tuple[Field[Any], ...]:
    return tuple(dropwhile(lambda field: field.name != name, fields(shape)))


@cache
def _adapter(shape: type) -> "TypeAdapter[Any]":
    """Pydantic is slow to import, and most commands never load a stored programme."""
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
