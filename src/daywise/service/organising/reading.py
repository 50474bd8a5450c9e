"""Reads a revision of the programme in the way that its first file was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import PurePath
from typing import Any

from daywise.formats import Upload, read_programme
from daywise.formats.files import Location, name_of
from daywise.formats.messages.places import causes
from daywise.formats.messages.questions import UnknownFormat, UnnamedColumns
from daywise.programme import DaywiseError, Programme
from daywise.store import Store
from daywise.store.documents import Document

_NO_COLUMNS = (UnnamedColumns, UnknownFormat)
_FILE_OPTIONS = {"rooms", "travel", "zone_changes"}
"""These name files, which other hosts may lack. The store carries rooms and walks from one revision to the next."""


@dataclass(frozen=True, slots=True)
class StoredReadOptions:
    """The options of `read_programme` that the server was started with, or that the organiser's answers gave.

    Attributes:
        options: Those that JSON holds as they are.
        zone_changes: The content of a file of changes of time zone.
    """

    options: Mapping[str, Any] = field(default_factory=dict)
    first_day: date | None = None
    zone_changes: str = ""
    last_day: date | None = None


READ_OPTIONS = Document("reading", StoredReadOptions)


def remember_read_options(store: Store, options: Mapping[str, Any], programme: Programme) -> None:
    """Keeps the options with which `programme` was read, for every later revision."""
    plain = {
        name: value for name, value in options.items() if name not in _FILE_OPTIONS and not isinstance(value, date)
    }
    changes = programme.clock.changes if "zone_changes" in options else ()
    zone_changes = "".join(f"{since.isoformat()},{zone}\n" for since, zone in changes)
    stored = StoredReadOptions(plain, options.get("first_day"), zone_changes, options.get("last_day"))
    READ_OPTIONS.put(store.documents, stored)


def read_revision(store: Store, location: Location, running: Programme) -> Programme:
    """The programme in a file. Where that names no time zone or no title, it takes the `running` programme's."""
    stored = READ_OPTIONS.get(store.documents)
    options = {
        "timezone": running.clock.zone,
        "first_day": stored.first_day,
        "last_day": stored.last_day,
        "zone_changes": Upload(stored.zone_changes.encode(), "zone changes") if stored.zone_changes else None,
        **stored.options,
    }
    try:
        programme = read_programme(location, **options)
    except DaywiseError as error:
        if not (options.get("columns") and any(isinstance(one, _NO_COLUMNS) for one in causes(error.message))):
            raise
        # Such as the programme's own CSV, which has other headings than its first file.
        del options["columns"]
        programme = read_programme(location, **options)
    title = running.title if _is_named_after_its_file(programme, location) else programme.title
    return replace(programme, title=title)


def _is_named_after_its_file(programme: Programme, location: Location) -> bool:
    path = name_of(location).partition("?")[0]
    return programme.title == PurePath(path).stem
