"""A programme as iCalendar, which Sched, Indico, pretalx and every calendar app can export."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Calendar

from daywise.formats.limits import check_showings
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.programmes.readers.recurrence import RuleError, occurrences
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import DAY
from daywise.programme import DaywiseError, Room

DEEPEST = 32
_UTC_NAMES = re.compile(r"(Etc/)?(UTC|GMT|Z|Zulu)", re.IGNORECASE)


def read_calendar(content: bytes) -> RawProgramme:
    calendars = _parse(content)
    events = [part for calendar in calendars for part in calendar.subcomponents if part.name == "VEVENT"]
    draft = RawProgramme(line(_first(calendars[0], "X-WR-CALNAME") or _first(calendars[0], "NAME")))
    by_pretalx = "pretalx" in line(_first(calendars[0], "PRODID"))
    starts = [start for event in events if (start := _moment(_first(event, "DTSTART")))]
    zones = Counter(start.tzinfo.key for start in starts if isinstance(start.tzinfo, ZoneInfo))
    named = [line(_first(calendars[0], "X-WR-TIMEZONE")), *(zone for zone, _ in zones.most_common())]
    draft.zone = next((zone for zone in named if zone and not _UTC_NAMES.fullmatch(zone)), "")
    replaced = {(line(event.get("UID")), _moment(_first(event, "RECURRENCE-ID"))) for event in events}
    last_day = max((start.date() for start in starts), default=date.min)
    for number, event in enumerate(events, 1):
        where = f"event {number}"
        entry = draft.read(where, line(_first(event, "SUMMARY")), _entry, event, by_pretalx)
        if entry is None:
            continue
        with suppress(AttributeError, ValueError):
            if entry.room and entry.room not in draft.rooms:
                draft.rooms[entry.room] = Room(entry.room, event.get("GEO").latitude, event.get("GEO").longitude)
        try:
            repeats = [entry] if "RECURRENCE-ID" in event else list(_repeats(entry, event, last_day, replaced))
        except RuleError as error:
            draft.skip(where, entry.title, error)
        except DaywiseError as error:
            raise DaywiseError(f"{where} ({entry.title[:80]}): {error}") from None
        else:
            for repeat in repeats:
                draft.keep(repeat)
    return draft


def _parse(content: bytes) -> list[Any]:
    depth = events = 0
    for mark in re.finditer(rb"\n(?:(BEGIN):(VEVENT)?|END:)", content, re.IGNORECASE):
        depth, events = depth + (1 if mark[1] else -1), events + bool(mark[2])
        check_showings(events)
        if depth > DEEPEST:
            raise DaywiseError(f"it is nested beyond the limit of {DEEPEST} levels")
    try:
        calendars = Calendar.from_ical(content.removeprefix(b"\xef\xbb\xbf").strip(), multiple=True)
    except Exception as error:  # a damaged time zone comes through as any of a dozen kinds
        raise DaywiseError(f"damaged iCalendar ({str(error)[:200]})") from None
    if not calendars:
        raise DaywiseError("damaged iCalendar: it ends before END:VCALENDAR")
    return calendars


def _first(component: Any, name: str) -> Any:
    return next(iter(as_list(component.get(name))), None)


def _value(field: Any) -> Any:
    try:
        return field.dt
    except (AttributeError, ValueError):
        return None


def _moment(field: Any) -> datetime | None:
    value = _value(field)
    value = value[0] if isinstance(value, tuple) else value
    if isinstance(value, date) and 1900 < value.year < 2200:
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    return None


def _entry(event: Any, by_pretalx: bool) -> Entry:
    def text(name: str) -> str:
        return line(_first(event, name))

    if text("STATUS").upper() == "CANCELLED":
        raise DaywiseError("it is cancelled")
    start, end, length = (
        _moment(_first(event, "DTSTART")),
        _moment(_first(event, "DTEND")),
        _value(_first(event, "DURATION")),
    )
    if start is None:
        raise DaywiseError("it has no usable start (DTSTART)")
    length = length if isinstance(length, timedelta) and abs(length.days) < 367 else None
    all_day = not isinstance(_value(_first(event, "DTSTART")), datetime) or bool(
        parse_bool(text("X-MICROSOFT-CDO-ALLDAYEVENT"))
    )
    if all_day:  # the calendar's end is the day after the last
        end = (end or start + (length or DAY)) - DAY
    title, people = unescape(text("SUMMARY")), ""
    if by_pretalx and " - " in f"{title} ":  # it appends the speakers, even where there are none
        title, _, people = f"{title} ".rpartition(" - ")
    categories = [name for field in as_list(event.get("CATEGORIES")) for name in getattr(field, "cats", ())]
    return Entry(
        title,
        start,
        end,
        length,
        all_day=all_day,
        room=unescape(text("LOCATION")),
        id=text("UID"),
        uid=text("UID"),
        description=prose(str(_first(event, "DESCRIPTION") or "")),
        categories=names(*categories),
        people=names(*people.split(",")),
        link=text("URL"),
    )


def _repeats(entry: Entry, event: Any, last_day: date, replaced: set[tuple[str, datetime | None]]) -> Iterator[Entry]:
    """The entry at each of its dates, but for those that are excluded or have an entry of their own."""

    def listed(name: str) -> list[datetime]:
        moments = (_moment(item) for field in as_list(event.get(name)) for item in _items(field))
        return [_like(moment, entry.start) for moment in moments if moment]

    rules = as_list(event.get("RRULE"))
    starts = {
        entry.start,
        *listed("RDATE"),
        *(start for rule in rules for start in occurrences(rule, entry.start, last_day)),
    }
    for start in sorted(starts - set(listed("EXDATE"))):
        if (entry.uid, start) not in replaced:
            end = entry.end and start + (_like(entry.end, entry.start) - entry.start)
            yield entry if start == entry.start else replace(entry, start=start, end=end)


def _items(field: Any) -> list[Any]:
    try:
        return field.dts
    except (AttributeError, ValueError):
        return []


def _like(moment: datetime, model: datetime) -> datetime:
    """The moment on the same clocks as `model`, so that the two can be compared."""
    return moment.astimezone(model.tzinfo) if moment.tzinfo and model.tzinfo else moment.replace(tzinfo=model.tzinfo)
