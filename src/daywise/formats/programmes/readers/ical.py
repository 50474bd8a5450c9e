"""A programme as iCalendar, which Sched, Indico, pretalx and every calendar app can export."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Calendar

from daywise.formats.limits import check_showings
from daywise.formats.messages.entries import CancelledEntry, NoCalendarStart
from daywise.formats.messages.faults import DamagedCalendar, NestedTooDeeply, UnfinishedCalendar
from daywise.formats.programmes.raw import Entry, RawProgramme, at_entry
from daywise.formats.programmes.readers.recurrence import RuleError, occurrences
from daywise.formats.values.dates import YEARS
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import DAY, MAX_DAYS
from daywise.programme import DaywiseError, Room

MAX_DEPTH = 32  # real calendars nest three deep
_BEGIN_OR_END = re.compile(rb"\n(?:(?P<begin>BEGIN):(?P<event>VEVENT)?|END:)", re.IGNORECASE)
_UTC_NAMES = re.compile(r"(Etc/)?(UTC|GMT|Z|Zulu)", re.IGNORECASE)


def read_calendar(content: bytes) -> RawProgramme:
    """The events of every calendar in the file, with an entry for each occurrence of those that recur."""
    calendars = _parse(content)
    first = calendars[0]
    events = [part for calendar in calendars for part in calendar.subcomponents if part.name == "VEVENT"]
    starts = [start for event in events if (start := _moment(_first(event, "DTSTART")))]
    raw = RawProgramme(title=_text(first, "X-WR-CALNAME") or _text(first, "NAME"), zone=_zone(first, starts))
    by_pretalx = "pretalx" in _text(first, "PRODID")
    replaced = {(line(event.get("UID")), _moment(_first(event, "RECURRENCE-ID"))) for event in events}
    last_day = max((start.date() for start in starts), default=date.min)
    for number, event in enumerate(events, 1):
        where = f"event {number}"
        entry = raw.read_or_skip(where, _text(event, "SUMMARY"), partial(_entry, event, by_pretalx))
        if entry is None:
            continue
        if entry.room and entry.room not in raw.rooms and "GEO" in event:
            with suppress(AttributeError, ValueError):
                raw.rooms[entry.room] = Room(entry.room, event["GEO"].latitude, event["GEO"].longitude)
        try:
            repeats = [entry] if "RECURRENCE-ID" in event else list(_repeats(entry, event, last_day, replaced))
        except RuleError as error:
            raw.skip(where, entry.title, error.message)
            continue
        except DaywiseError as error:
            raise DaywiseError(at_entry(where, entry.title, error.message)) from None
        for repeat in repeats:
            raw.keep(repeat)
    return raw


def _parse(content: bytes) -> list[Any]:
    _check_limits(content)
    try:
        calendars = Calendar.from_ical(content.removeprefix(BOM_UTF8).strip(), multiple=True)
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


def _entry(event: Any, by_pretalx: bool) -> Entry:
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
    title = unescape(_text(event, "SUMMARY"))
    people = ""
    if by_pretalx and " - " in f"{title} ":  # it appends the speakers, even where there are none
        title, _, people = f"{title} ".rpartition(" - ")
    categories = [name for field in as_list(event.get("CATEGORIES")) for name in getattr(field, "cats", ())]
    uid = _text(event, "UID")
    return Entry(
        title,
        start,
        end,
        length=length,
        all_day=all_day,
        room=unescape(_text(event, "LOCATION")),
        id=uid,
        uid=uid,
        description=prose(str(_first(event, "DESCRIPTION") or "")),
        categories=names(*categories),
        people=names(*people.split(",")),
        link=_text(event, "URL"),
    )


def _repeats(entry: Entry, event: Any, last_day: date, replaced: set[tuple[str, datetime | None]]) -> Iterator[Entry]:
    """The entry at each of its dates, but for those that are excluded or have an entry of their own."""
    starts = {entry.start, *_listed_moments(event, "RDATE", entry.start)}
    for rule in as_list(event.get("RRULE")):
        starts.update(occurrences(rule, entry.start, last_day))
    starts.difference_update(_listed_moments(event, "EXDATE", entry.start))
    for start in sorted(starts):
        if (entry.uid, start) in replaced:
            continue
        if start == entry.start:
            yield entry
        else:
            end = entry.end and start + (_on_clocks_of(entry.start, entry.end) - entry.start)
            yield replace(entry, start=start, end=end)


def _listed_moments(event: Any, name: str, start: datetime) -> Iterator[datetime]:
    for field in as_list(event.get(name)):
        try:
            items = field.dts
        except (AttributeError, ValueError):
            continue
        yield from (_on_clocks_of(start, moment) for moment in map(_moment, items) if moment)


def _on_clocks_of(model: datetime, moment: datetime) -> datetime:
    """The moment on the same clocks as `model`, so that the two can be compared."""
    return moment.astimezone(model.tzinfo) if moment.tzinfo and model.tzinfo else moment.replace(tzinfo=model.tzinfo)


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
