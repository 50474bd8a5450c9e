"""A programme as iCalendar, which Sched, Indico, pretalx and every calendar app can export."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Calendar

from daywise.formats.limits import check_showings
from daywise.formats.messages.entries import CancelledEntry, NoCalendarStart
from daywise.formats.messages.faults import DamagedCalendar, NestedTooDeeply, UnfinishedCalendar
from daywise.formats.messages.feeds import Superseded
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.programmes.readers.recurrence import RuleError
from daywise.formats.programmes.readers.series import expand, recurs, sequence
from daywise.formats.values.dates import YEARS
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list
from daywise.formats.values.markdown import markdown_as_html
from daywise.formats.values.text import line, names, prose, unescape, without_controls
from daywise.formats.values.times import DAY, MAX_DAYS
from daywise.programme import DaywiseError, Room

MAX_DEPTH = 32  # real calendars nest three deep
_BEGIN_OR_END = re.compile(rb"\n(?:(?P<begin>BEGIN):(?P<event>VEVENT)?|END:)", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]")
_UTC_NAMES = re.compile(r"(Etc/)?(UTC|GMT|Z|Zulu)", re.IGNORECASE)


def read_calendar(content: bytes) -> RawProgramme:
    """The events of every calendar in the file, with an entry for each occurrence of those that recur."""
    calendars = _parse(content)
    first = calendars[0]
    events = [part for calendar in calendars for part in calendar.subcomponents if part.name == "VEVENT"]
    starts = [start for event in events if (start := _moment(_first(event, "DTSTART")))]
    raw = RawProgramme(title=_text(first, "X-WR-CALNAME") or _text(first, "NAME"), zone=_zone(first, starts))
    by_frab = _is_by_frab(first, events)
    last_day = max((start.date() for start in starts), default=date.min)
    for where, event in _occurrences(events, last_day, raw):
        entry = raw.read_or_skip(where, _text(event, "SUMMARY"), partial(_entry, event, by_frab))
        if entry is None:
            continue
        if entry.room and entry.room not in raw.rooms and "GEO" in event:
            with suppress(AttributeError, ValueError):
                raw.rooms[entry.room] = Room(entry.room, event["GEO"].latitude, event["GEO"].longitude)
        raw.keep(entry)
    return raw


def _is_by_frab(calendar: Any, events: Sequence[Any]) -> bool:
    """Or by pretalx. Both append " - " and the speakers, even where there are none; frab names only its library."""
    maker = _text(calendar, "PRODID")
    if "ri_cal" in maker or "frab" in maker:
        return all(" - " in f"{_text(event, 'SUMMARY')} " for event in events)
    return "pretalx" in maker


def _occurrences(events: Sequence[Any], last_day: date, raw: RawProgramme) -> Iterator[tuple[str, Any]]:
    """Each occurrence with its place in the file. A series that cannot be followed is listed as skipped."""
    current = _newest_versions(events, raw)
    series_ids = {_text(event, "UID") for event in current.values() if _begins_series(event)} - {""}
    exceptions = defaultdict(list)
    for where, event in list(current.items()):
        if "RECURRENCE-ID" in event and _text(event, "UID") in series_ids:
            exceptions[_text(event, "UID")].append(current.pop(where))
    for where, event in current.items():
        start = _moment(_first(event, "DTSTART"))
        if not (start and _begins_series(event)):
            yield where, event
            continue
        own_exceptions = exceptions.pop(_text(event, "UID"), [])
        try:
            repeats = expand(event, start, own_exceptions, last_day)
        except RuleError as error:
            raw.skip(where, _text(event, "SUMMARY"), error.message)
            repeats = own_exceptions
        yield from ((where, repeat) for repeat in repeats)


def _begins_series(event: Any) -> bool:
    return recurs(event) and "RECURRENCE-ID" not in event and _moment(_first(event, "DTSTART")) is not None


def _newest_versions(events: Sequence[Any], raw: RawProgramme) -> dict[str, Any]:
    """By their places. Events with the same UID and SEQUENCE all stay, since some exports reuse their UIDs."""
    keys = [(_text(event, "UID"), _moment(_first(event, "RECURRENCE-ID"))) for event in events]
    newest: dict[object, int] = defaultdict(int)
    for key, event in zip(keys, events, strict=True):
        newest[key] = max(newest[key], sequence(event))
    current = {}
    for number, (key, event) in enumerate(zip(keys, events, strict=True), 1):
        if key[0] and 0 <= sequence(event) < newest[key]:
            raw.skip(f"event {number}", _text(event, "SUMMARY"), Superseded())
        else:
            current[f"event {number}"] = event
    return current


def _parse(content: bytes) -> list[Any]:
    content = _FOLD.sub(b"", without_controls(content))  # before decoding: a fold may fall inside a character
    _check_limits(content)
    text = content.decode("utf-8-sig").strip()
    try:
        calendars = Calendar.from_ical(text.encode(), multiple=True)  # as bytes, because text may be taken for a path
    except Exception as error:  # a damaged time zone comes through as any of a dozen kinds
        raise DaywiseError(DamagedCalendar(str(error)[:200])) from None
    if not calendars:
        raise DaywiseError(UnfinishedCalendar())
    return calendars


def _check_limits(content: bytes) -> None:
    """Before parsing, which is slow."""
    depth = 0
    events = 0
    for mark in _BEGIN_OR_END.finditer(content):
        depth += 1 if mark["begin"] else -1
        if depth > MAX_DEPTH:
            raise DaywiseError(NestedTooDeeply(MAX_DEPTH))
        if mark["event"]:
            events += 1
            check_showings(events)


def _zone(calendar: Any, starts: Sequence[datetime]) -> str:
    """The calendar's own zone, else its events' commonest. UTC does not count: exports use it everywhere."""
    counts = Counter(start.tzinfo.key for start in starts if isinstance(start.tzinfo, ZoneInfo))
    named = [_text(calendar, "X-WR-TIMEZONE"), *(zone for zone, _ in counts.most_common())]
    return next((zone for zone in named if zone and not _UTC_NAMES.fullmatch(zone)), "")


def _entry(event: Any, by_frab: bool) -> Entry:
    if _text(event, "STATUS").upper() == "CANCELLED":
        raise DaywiseError(CancelledEntry())
    start = _moment(_first(event, "DTSTART"))
    if start is None:
        raise DaywiseError(NoCalendarStart())
    end = _moment(_first(event, "DTEND"))
    length = _value(_first(event, "DURATION"))
    if not isinstance(length, timedelta) or abs(length.days) > MAX_DAYS:
        length = None
    has_time = isinstance(_value(_first(event, "DTSTART")), datetime)
    all_day = not has_time or bool(parse_bool(_text(event, "X-MICROSOFT-CDO-ALLDAYEVENT")))
    if all_day:  # the calendar's end is the day after the last
        end = (end or start + (length or DAY)) - DAY
    elif end == start and "RECURRENCE-ID" in event:  # an occurrence gets this end where its series has none
        end = None
    title = unescape(_text(event, "SUMMARY"))
    people = ""
    if by_frab and " - " in f"{title} ":
        title, _, people = f"{title} ".rpartition(" - ")
    categories = [name for field in as_list(event.get("CATEGORIES")) for name in getattr(field, "cats", ())]
    uid = _text(event, "UID")
    description = str(_first(event, "DESCRIPTION") or "")
    return Entry(
        title.strip(),
        start,
        end,
        length=length,
        all_day=all_day,
        room=unescape(_text(event, "LOCATION")),
        id=uid,
        uid=uid,
        description=prose(markdown_as_html(description) if by_frab else description),
        categories=names(*categories),
        people=names(*people.split(",")),
        link=_text(event, "URL"),
    )


def _first(component: Any, name: str) -> Any:
    """A property that should occur once, but may occur several times."""
    return next(iter(as_list(component.get(name))), None)


def _text(component: Any, name: str) -> str:
    return line(_first(component, name))


def _value(field: Any) -> Any:
    """The date, time, duration or period of a property; None if it is missing or damaged."""
    try:
        return field.dt
    except (AttributeError, ValueError):
        return None


def _moment(field: Any) -> datetime | None:
    value = _value(field)
    if isinstance(value, tuple):  # a period
        value = value[0]
    if not isinstance(value, date) or value.year not in YEARS:
        return None
    return value if isinstance(value, datetime) else datetime.combine(value, time())
