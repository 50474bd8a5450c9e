"""Recognises a file by its content and hands it to the reader for that format."""

import gc
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath
from typing import Any, BinaryIO

from daywise.formats.files import TIMEZONE_FILE, Fetch, Location, Upload, is_url, name_of, opened, syntax_of
from daywise.formats.messages.places import At, EntriesSkipped, EntrySkipped, InFile
from daywise.formats.programmes.assembling import assemble
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import RawProgramme
from daywise.formats.programmes.tidying import on_ships_clocks, without_doubles
from daywise.formats.venue import read_zone_changes, with_rooms, with_travel
from daywise.programme import Programme, Skipped
from daywise.programme.messages import Text

log = logging.getLogger(__name__)


def read_programme(
    location: Location, *, rooms: Location | None = None, travel: Location | None = None, **options: Any
) -> Programme:
    """The programme in a file or at a URL, in any format that Daywise knows. `options` are those of `ReadOptions`."""
    read_options = ReadOptions(**options)
    name = name_of(location)
    with opened(location, fetch=_link_follower(location)) as stream, _collector_paused():
        raw = _read_raw(stream, name, read_options)
        if not raw.title:
            raw = replace(raw, title=PurePath(name.partition("?")[0]).stem)
        if read_options.zone_changes:
            raw = replace(raw, zone_changes=read_zone_changes(read_options.zone_changes))
        programme = assemble(without_doubles(on_ships_clocks(raw, read_options)), read_options)
    if programme.skipped:
        _warn_of_skipped(name, programme.skipped)
    if rooms:
        programme = with_rooms(programme, rooms)
    if travel:
        programme = with_travel(programme, travel)
    return programme


def parse_programme(content: bytes, name: str, **options: Any) -> Programme:
    """As `read_programme`, for a file that is in memory."""
    return read_programme(Upload(content, name), **options)


def example(**options: Any) -> Programme:
    """The built-in festival, which is fictional. `options` are those of `read_programme`."""
    folder = files("daywise") / "festival"
    defaults: dict[str, Any] = {
        "rooms": Upload((folder / "rooms.csv").read_bytes(), "rooms.csv"),
        "timezone": (folder / TIMEZONE_FILE).read_text(encoding="utf-8").strip(),
    }
    festival = parse_programme((folder / "programme.csv").read_bytes(), "programme.csv", **defaults | options)
    return replace(festival, title="Wrenhaven Festival (fictional)")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and frees few, so looking for garbage among them would only take a third longer."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _link_follower(location: Location) -> Fetch | None:
    if not is_url(location):
        return None
    from daywise.formats.programmes.links import fetch

    return fetch


def _read_raw(stream: BinaryIO, name: str, options: ReadOptions) -> RawProgramme:
    """Only the reader that the file needs is imported."""
    syntax = syntax_of(stream)
    if syntax == "xml":
        from daywise.formats.programmes.readers.frab import read_xml

        return read_xml(stream)
    if syntax == "calendar":
        from daywise.formats.programmes.readers.ical import read_calendar

        return read_calendar(stream.read())
    if syntax in ("json", "yaml", "page"):
        from daywise.formats.programmes.readers.data import read_data

        if raw := read_data(stream.read(), syntax, name, options):
            return raw
        stream.seek(0)
    from daywise.formats.programmes.readers.listings.reading import read_file

    return read_file(stream, name, options)


def _warn_of_skipped(name: str, skipped: Sequence[Skipped]) -> None:
    first = At(skipped[0].where, Text(skipped[0].reason))
    others = len(skipped) - 1
    log.warning(InFile(name, EntriesSkipped(first, others) if others else EntrySkipped(first)))
