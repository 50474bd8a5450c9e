"""Recognises a file by its content and hands it to the reader for that format."""

import logging
from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath
from typing import Any, BinaryIO

from daywise.formats import frab, listing
from daywise.formats.assemble import assemble
from daywise.formats.crowds import read_pick_table
from daywise.formats.draft import Draft, Options
from daywise.formats.files import Location, Upload, kind_of, name_of, opened
from daywise.formats.tables import NoHeaderError, chunks
from daywise.formats.venue import read_zone_changes, with_rooms, with_travel
from daywise.programme import Crowd, DaywiseError, Programme

log = logging.getLogger(__name__)


def read_programme(
    location: Location, *, rooms: Location | None = None, travel: Location | None = None, **options: Any
) -> Programme:
    """The programme in a file or at a URL, in any format that Daywise knows. `options` are the fields of `Options`."""
    chosen, name = Options(**options), name_of(location)
    with opened(location) as stream:
        draft = _draft(stream, name, chosen)
        draft.title = draft.title or PurePath(name.partition("?")[0]).stem
        if chosen.zone_changes:
            draft.changes = read_zone_changes(chosen.zone_changes)
        programme = assemble(draft, chosen)
    if skipped := programme.skipped:
        first = f"{skipped[0].where}: {skipped[0].reason}"
        log.warning(
            f"{name}: skipped {first}" + f"; and {len(skipped) - 1} more (see daywise inspect)" * bool(skipped[1:])
        )
    programme = with_rooms(programme, rooms) if rooms else programme
    return with_travel(programme, travel) if travel else programme


def parse_programme(content: bytes, name: str, **options: Any) -> Programme:
    """As `read_programme`, for a file that is in memory."""
    return read_programme(Upload(content, name), **options)


def _draft(stream: BinaryIO, name: str, options: Options) -> Draft:
    kind = kind_of(stream)
    if kind == "xml":
        return frab.read_xml(stream)
    try:
        return listing.read_listing(chunks(stream, name, listing.columns(options)), options)
    except NoHeaderError as error:
        unknown = "" if error.recognised else "unknown format; as a table, it has "
        raise DaywiseError(f"{unknown}{error}; name a column with an option such as --column title=HEADING") from None


def read_picks(location: Location, programme: Programme) -> Crowd:
    """A table of everyone's picks."""
    return read_pick_table(location, programme)


def example(**options: Any) -> Programme:
    """The built-in festival, which is fictional. `options` are those of `read_programme`."""
    folder = files("daywise") / "example"
    programme, rooms = (Upload((folder / name).read_bytes(), name) for name in ("programme.csv", "rooms.csv"))
    zone = (folder / "timezone.txt").read_text(encoding="utf-8").strip()
    festival = read_programme(programme, **{"rooms": rooms, "timezone": zone} | options)
    return replace(festival, title="Wrenhaven Festival (fictional)")
