"""One person's picks from another app: a calendar of starred items, EventFahrplan's JSON or Giggity's link."""

import io
import logging
import re
import zlib
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from urllib.parse import parse_qs

from daywise.formats.files import syntax_of
from daywise.formats.limits import check_showings, check_size
from daywise.formats.values.json import as_list, as_object, parse_json
from daywise.formats.values.text import line
from daywise.formats.values.times import parse_moment
from daywise.programme import Activity, DaywiseError, Level, Pick, Programme, Showing, fold

GIGGITY = re.compile(r"https://ggt\.gaa\.st/?[#?](\S+)")
MOST_STAR_BYTES = 10_000_000
log = logging.getLogger(__name__)


class _Star(NamedTuple):
    id: str
    title: str = ""
    link: str = ""
    start: datetime | None = None
    level: Level = Level.LIKE


def holds_stars(head: bytes) -> bool:
    """Whether a file that begins like this is another app's export, rather than a table."""
    kind = syntax_of(io.BytesIO(head))
    return kind == "calendar" or (kind == "json" and b'"lectures"' in head) or b"https://ggt.gaa.st" in head[:1000]


def parse_stars(content: bytes, programme: Programme) -> list[Pick]:
    """The picks in an export. A star on one showing of a repeated activity names that showing."""
    check_size(len(content), MOST_STAR_BYTES)
    index: dict[tuple[str, str], list[tuple[Activity, Showing]]] = {}
    for activity in programme.activities:
        for showing in activity.showings:
            keys = {"uid": showing.uid, "id": activity.id, "link": _page(activity.link), "title": fold(activity.title)}
            for key in keys.items():
                index.setdefault(key, []).append((activity, showing))
    picks, unknown = dict[Pick, None](), []
    for star in _stars(content):
        if found := _find(star, index, programme):
            activity, showing = found[0]
            named = len(found) == 1 and len(activity.showings) > 1 and star.level != Level.SKIP
            picks[Pick(activity.id, star.level, showing.opens if named else None)] = None
        else:
            unknown.append(repr((star.title or star.id)[:60]))
    if not picks:
        raise DaywiseError("none of its starred items is in this programme" if unknown else "it has no starred items")
    if unknown:
        log.warning(f"starred, but not in the programme and perhaps cancelled: {', '.join(unknown[:10])}")
    return list(picks)


def _page(link: str) -> str:
    return link.partition("://")[2].rstrip("/")


def _find(
    star: _Star, index: dict[tuple[str, str], list[tuple[Activity, Showing]]], programme: Programme
) -> list[tuple[Activity, Showing]]:
    """The showings that the star could mean, all of one activity."""
    start, title = star.start and programme.clock.instant(star.start), fold(star.title)
    short = star.id.partition("@")[0]  # FOSDEM Companion writes id@edition@app
    keys = [
        ("uid", star.id),
        ("id", star.id),
        ("link", _page(star.link)),
        ("uid", short),
        ("id", short),
        ("title", title),
    ]
    for kind, name in keys:
        found = index.get((kind, name), []) if name else []
        if kind != "link" and len(name) < 16 and title:  # another event has an id 7 too
            found = [pair for pair in found if fold(pair[0].title) == title or pair[1].opens == start]
        if start:  # and last year had a "Welcome"
            found = [pair for pair in found if abs(pair[1].opens - start).days < 30]
        found = [pair for pair in found if pair[1].opens == start] or found
        if len({activity.id for activity, _ in found}) == 1:
            return found
    return []


def _stars(content: bytes) -> Iterator[_Star]:
    kind = syntax_of(io.BytesIO(content))
    if kind == "calendar":
        from daywise.formats.programmes.readers.ical import read_calendar

        entries = read_calendar(content).entries
        yield from (_Star(entry.uid, entry.title, entry.link, entry.start) for entry in entries)
        return
    text = content.decode("utf-8-sig", "replace")
    if kind == "json":
        for lecture in map(as_object, as_list(as_object(parse_json(text)).get("lectures"))):
            start = None
            with suppress(DaywiseError):
                start = parse_moment(line(lecture.get("starts_at") or lecture.get("date")))
            yield _Star(line(lecture.get("lecture_id")), line(lecture.get("title")), line(lecture.get("url")), start)
    elif link := GIGGITY.search(text):
        parameters = parse_qs(link[1])
        for name, level in (("see", Level.LIKE), ("del", Level.SKIP)):
            yield from (_Star(id, level=level) for packed in parameters.get(name, [])[:1] for id in _unpacked(packed))
    else:
        raise DaywiseError("unknown format: give a calendar (.ics), EventFahrplan's JSON or Giggity's share link")


def _unpacked(packed: str) -> list[str]:
    """Giggity's ids: a JSON list, deflated, in URL-safe base 64."""
    try:
        text = zlib.decompressobj().decompress(urlsafe_b64decode(packed + "=="), MOST_STAR_BYTES).decode()
        ids = as_list(parse_json(text))
    except (ValueError, zlib.error):
        raise DaywiseError("the Giggity link is damaged or cut short") from None
    check_showings(len(ids))
    return list(map(line, ids))
