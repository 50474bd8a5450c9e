"""One person's picks from another app: a calendar of starred items, EventFahrplan's share or Giggity's link."""

import io
import logging
import re
import zlib
from base64 import urlsafe_b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import parse_qs

from daywise.formats.files import syntax_of
from daywise.formats.limits import check_showings, check_size
from daywise.formats.messages.stars import DamagedGiggityLink, NoStars, OnlyForeignStars, UnknownStarFormat
from daywise.formats.values.json import as_list, as_object, parse_json
from daywise.formats.values.text import line
from daywise.formats.values.times import parse_moment
from daywise.programme import Activity, DaywiseError, Level, Pick, Programme, Showing, fold

GIGGITY = re.compile(r"https://ggt\.gaa\.st/?[#?](\S+)")
# EventFahrplan's text: a title; the time in the phone's language, "(Europe/Berlin)" and the room; perhaps a link.
_SHARED = re.compile(
    r"^(?P<title>.{1,500})\n(?P<when>.{0,60}\d[:.]\d\d\b.{0,30})\([A-Z]\w+/[\w/+-]+\), .*"
    r"(?:\n\n(?P<link>https?://\S+))?",
    re.MULTILINE,
)
MAX_STAR_BYTES = 10_000_000
MIN_UNIQUE_LENGTH = 16  # a shorter name needs a second sign, since another event has an id 7 too
MAX_SHIFT = timedelta(days=30)  # a star further from the showing is for last year's "Welcome"
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Star:
    id: str
    title: str = ""
    link: str = ""
    start: datetime | None = None
    level: Level = Level.LIKE
    when: str = ""  # a start in words, in any language


class _Match(NamedTuple):
    activity: Activity
    showing: Showing


def holds_stars(head: bytes) -> bool:
    """Whether a file that begins like this is another app's export, rather than a table."""
    syntax = syntax_of(io.BytesIO(head))
    from_fahrplan = syntax == "json" and b'"lectures"' in head
    from_giggity = b"https://ggt.gaa.st" in head[:1000]
    shared_as_text = _SHARED.match(_text(head[:2000]).lstrip()) is not None
    return syntax == "calendar" or from_fahrplan or from_giggity or shared_as_text


def parse_stars(content: bytes, programme: Programme) -> list[Pick]:
    """The picks in an export. A star on one showing of a repeated activity names that showing."""
    picks, unknown = match_stars(content, programme)
    if unknown:
        log.warning(f"starred, but not in the programme and perhaps cancelled: {', '.join(map(repr, unknown[:10]))}")
    return picks


def match_stars(content: bytes, programme: Programme) -> tuple[list[Pick], list[str]]:
    """As `parse_stars`, with the names of the stars that match nothing."""
    check_size(len(content), MAX_STAR_BYTES)
    index = _ShowingIndex(programme)
    picks: dict[Pick, None] = {}
    unknown = []
    for star in _stars(content):
        if matches := index.find(star):
            picks[_pick(star, matches)] = None
        else:
            unknown.append((star.title or star.id)[:60])
    if not picks:
        raise DaywiseError(OnlyForeignStars() if unknown else NoStars())
    return list(picks), unknown


def _pick(star: _Star, matches: list[_Match]) -> Pick:
    activity, showing = matches[0]
    one_of_several = len(matches) == 1 and len(activity.showings) > 1
    if one_of_several and star.level != Level.SKIP:
        return Pick(activity.id, star.level, showing.opens)
    return Pick(activity.id, star.level)


class _ShowingIndex:
    """A programme's showings, by each name that another app may know them by."""

    def __init__(self, programme: Programme) -> None:
        self._clock = programme.clock
        self._matches: dict[tuple[str, str], list[_Match]] = defaultdict(list)
        for activity in programme.activities:
            names = {"id": activity.id, "link": _page(activity.link), "title": fold(activity.title)}
            for showing in activity.showings:
                for key in (("uid", showing.uid), *names.items()):
                    self._matches[key].append(_Match(activity, showing))

    def find(self, star: _Star) -> list[_Match]:
        """The showings that the star could mean, all of one activity."""
        start = self._clock.instant(star.start) if star.start else None
        title = fold(star.title)
        bare_id = star.id.partition("@")[0]  # FOSDEM Companion writes id@edition@app
        surest_first = [
            ("uid", star.id),
            ("id", star.id),
            ("link", _page(star.link)),
            ("uid", bare_id),
            ("id", bare_id),
            ("title", title),
        ]
        for kind, name in surest_first:
            matches = self._matches.get((kind, name), []) if name else []
            if title and kind != "link" and len(name) < MIN_UNIQUE_LENGTH:
                matches = [m for m in matches if fold(m.activity.title) == title or m.showing.opens == start]
            if start:
                near = [match for match in matches if abs(match.showing.opens - start) < MAX_SHIFT]
                matches = [match for match in near if match.showing.opens == start] or near
            if star.when:
                matches = [match for match in matches if _is_at(match.showing, star.when)] or matches
            if len({match.activity.id for match in matches}) == 1:
                return matches
        return []


def _is_at(showing: Showing, when: str) -> bool:
    """Whether words such as "Friday, July 23, 2027, 3:00 PM" have the showing's day of the month and time."""
    opens = showing.opens
    hour = opens.hour % 12 or 12 if re.search(r"\b[AP]M\b", when) else opens.hour
    before, *clock = re.split(rf"\b0?{hour}[:.]{opens.minute:02}\b", when)
    other_half = "PM" if opens.hour < 12 else "AM"
    return (
        bool(clock)
        and other_half not in clock[0].split()
        and re.search(rf"(?<!\d)0?{opens.day}(?!\d)", before) is not None
    )


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _page(link: str) -> str:
    return link.partition("://")[2].rstrip("/")


def _stars(content: bytes) -> Iterator[_Star]:
    syntax = syntax_of(io.BytesIO(content))
    if syntax == "calendar":
        return _calendar_stars(content)
    text = _text(content)
    if syntax == "json":
        return _fahrplan_stars(text)
    if link := GIGGITY.search(text):
        return _giggity_stars(link[1])
    if shared := list(_SHARED.finditer(text)):
        return (_Star("", line(star["title"]), star["link"] or "", when=star["when"]) for star in shared)
    raise DaywiseError(UnknownStarFormat())


def _calendar_stars(content: bytes) -> Iterator[_Star]:
    from daywise.formats.programmes.readers.ical import read_calendar

    for entry in read_calendar(content).entries:
        yield _Star(entry.uid, entry.title, entry.link, entry.start)


def _fahrplan_stars(text: str) -> Iterator[_Star]:
    lectures = as_list(as_object(parse_json(text)).get("lectures"))
    for lecture in map(as_object, lectures):
        start = None
        with suppress(DaywiseError):
            start = parse_moment(line(lecture.get("starts_at") or lecture.get("date")))
        yield _Star(line(lecture.get("lecture_id")), line(lecture.get("title")), line(lecture.get("url")), start)


def _giggity_stars(query: str) -> Iterator[_Star]:
    parameters = parse_qs(query)
    for name, level in (("see", Level.LIKE), ("del", Level.SKIP)):
        if name in parameters:
            yield from (_Star(id, level=level) for id in _giggity_ids(parameters[name][0]))


def _giggity_ids(packed: str) -> list[str]:
    """Giggity packs them as a JSON list, deflated, in URL-safe base 64."""
    try:
        deflated = urlsafe_b64decode(packed + "==")
        text = zlib.decompressobj().decompress(deflated, MAX_STAR_BYTES).decode()
        ids = as_list(parse_json(text))
    except (ValueError, zlib.error):
        raise DaywiseError(DamagedGiggityLink()) from None
    check_showings(len(ids))
    return list(map(line, ids))
