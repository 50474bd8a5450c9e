"""Recognises a file by its content and hands it to the reader for that format."""

import logging
from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath
from typing import Any, BinaryIO

from daywise.formats.files import HEAD_BYTES, Location, Upload, name_of, opened, syntax_of
from daywise.formats.limits import MAX_CROWD_BYTES
from daywise.formats.picks.crowds import read_pick_table
from daywise.formats.picks.stars import GIGGITY, MAX_STAR_BYTES, holds_stars, parse_stars
from daywise.formats.programmes.assembling import assemble
from daywise.formats.programmes.raw import RawProgramme, ReadOptions
from daywise.formats.programmes.readers import conclar, frab, listing, sessionize
from daywise.formats.tables import chunks
from daywise.formats.tables.table import NoHeaderError, record_sheet, sheet_chunks
from daywise.formats.values.json import as_object, parse_json
from daywise.formats.venue import read_zone_changes, with_rooms, with_travel
from daywise.programme import Attendee, Crowd, DaywiseError, Programme

log = logging.getLogger(__name__)


def read_programme(
    location: Location, *, rooms: Location | None = None, travel: Location | None = None, **options: Any
) -> Programme:
    """The programme in a file or at a URL, in any format that Daywise knows. `options` are the fields of `ReadOptions`."""
    chosen, name = ReadOptions(**options), name_of(location)
    with opened(location) as stream:
        draft = _draft(stream, name, chosen)
        draft.title = draft.title or PurePath(name.partition("?")[0]).stem
        if chosen.zone_changes:
            draft.changes = read_zone_changes(chosen.zone_changes)
        programme = assemble(draft, chosen)
    if skipped := programme.skipped:
        others = f"; and {len(skipped) - 1} more (see daywise inspect)" if skipped[1:] else ""
        log.warning(f"{name}: skipped {skipped[0].where}: {skipped[0].reason}{others}")
    programme = with_rooms(programme, rooms) if rooms else programme
    return with_travel(programme, travel) if travel else programme


def parse_programme(content: bytes, name: str, **options: Any) -> Programme:
    """As `read_programme`, for a file that is in memory."""
    return read_programme(Upload(content, name), **options)


def _draft(stream: BinaryIO, name: str, options: ReadOptions) -> RawProgramme:
    kind, columns = syntax_of(stream), listing.columns(options)
    if kind == "xml":
        return frab.read_xml(stream)
    if kind == "calendar":
        from daywise.formats.programmes.readers.ical import read_calendar

        return read_calendar(stream.read())
    try:
        if kind != "json":
            return listing.read_listing(chunks(stream, name, columns), options)
        text = stream.read().decode("utf-8-sig")
        document = parse_json(text) if text.lstrip()[0] in "[{" else conclar.variables(text)
        if "conference" in (schedule := as_object(as_object(document).get("schedule"))):
            return frab.read_json(schedule)
        if sessionize.sessions_in(document):
            return sessionize.read_sessionize(document)
        if conclar.items_in(document) and not options.columns:
            return conclar.read_conclar(document)
        return listing.read_listing(sheet_chunks([record_sheet(document)], name, columns), options, foreign=True)
    except NoHeaderError as error:
        unknown = "" if error.recognised else "unknown format; as a table, it has "
        raise DaywiseError(f"{unknown}{error}; name a column with an option such as --column title=HEADING") from None


def read_picks(location: Location, programme: Programme) -> Crowd:
    """A table of everyone's picks; or another app's export of stars, as the picks of the one attendee "you"."""
    if isinstance(location, str) and GIGGITY.match(location):
        location = Upload(location.encode(), "the Giggity link")
    with opened(location, MAX_CROWD_BYTES) as stream:
        head = stream.read(HEAD_BYTES)
        if holds_stars(head):
            picks = parse_stars(head + stream.read(MAX_STAR_BYTES), programme)
            return Crowd.of(programme, [Attendee(picks=tuple(picks))])
        stream.seek(0)
        return read_pick_table(stream, name_of(location), programme)


def example(**options: Any) -> Programme:
    """The built-in festival, which is fictional. `options` are those of `read_programme`."""
    folder = files("daywise") / "festival"
    programme, rooms = (Upload((folder / name).read_bytes(), name) for name in ("programme.csv", "rooms.csv"))
    zone = (folder / "timezone.txt").read_text(encoding="utf-8").strip()
    defaults: dict[str, Any] = {"rooms": rooms, "timezone": zone}
    festival = read_programme(programme, **defaults | options)
    return replace(festival, title="Wrenhaven Festival (fictional)")
