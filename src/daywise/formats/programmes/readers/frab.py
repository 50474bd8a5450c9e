"""The schedule of frab, pentabarf, pretalx, wafer and Indico: as XML, or as the same fields in schedule.json."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Any, BinaryIO

from daywise.formats.limits import check_showings
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import DAY, parse_duration, parse_when
from daywise.programme import DaywiseError, Room

Event = tuple[str, str, str, Mapping[str, Any]]  # where it is in the file, its day's date, its room, its fields
_FIELDS = {
    "title", "time_zone_name", "timezone", "day_change", "date", "start", "end", "duration", "room", "subtitle",
    "abstract", "description", "track", "type", "url", "language",
}  # fmt: skip
_LINES = ("id", "code", "guid", "title", "date", "start", "end", "duration", "room", "track", "type", "url", "language")


def read_xml(stream: BinaryIO) -> RawProgramme:
    from lxml import etree

    draft, events = RawProgramme(), list[Event]()
    parts = etree.iterparse(
        stream, tag=("conference", "event"), resolve_entities=False, no_network=True, load_dtd=False
    )
    try:
        for _, element in parts:
            record: dict[str, Any] = {tag: _text(child) for child in element if (tag := child.tag) in _FIELDS}
            if element.tag == "conference":
                _read_conference(draft, record)
                continue
            day, room = next(element.iterancestors("day"), None), next(element.iterancestors("room"), None)
            if day is None:
                continue
            record |= {
                "id": element.get("id") or element.get("unique_id"),
                "guid": element.get("guid"),
                "persons": [_text(person) for person in element.iter("person")],
                "do_not_record": next((optout.text for optout in element.iter("optout")), None),
            }
            room_name = "" if room is None else room.get("name", "")
            events.append((f"line {element.sourceline}", day.get("date", ""), room_name, record))
            check_showings(len(events))
            element.clear()
    except etree.XMLSyntaxError as error:
        raise DaywiseError(f"damaged XML, or an unknown format: {error.msg}") from None
    if not events:
        raise DaywiseError("unknown format: this XML has no <event> inside a <day>, as a frab schedule does")
    return _with_events(draft, events)


def _text(element: Any) -> str:
    return " ".join(element.itertext()) if len(element) else element.text or ""


def read_json(schedule: Mapping[str, Any]) -> RawProgramme:
    draft, conference = RawProgramme(), as_object(schedule.get("conference"))
    _read_conference(draft, conference)
    for room in map(as_object, as_list(conference.get("rooms"))):
        name, capacity = line(room.get("name")), room.get("capacity")
        if name and isinstance(capacity, int) and capacity > 0:
            draft.rooms[name] = Room(name, capacity=capacity)
    return _with_events(draft, list(_json_events(conference)))


def _json_events(conference: Mapping[str, Any]) -> Iterator[Event]:
    for day in map(as_object, as_list(conference.get("days"))):
        date = line(day.get("date"))
        for room, events in as_object(day.get("rooms")).items():
            for number, event in enumerate(as_list(events), 1):
                yield f"{date}, {line(room)}, event {number}", date, room, as_object(event)


def _read_conference(draft: RawProgramme, conference: Mapping[str, Any]) -> None:
    draft.title = line(conference.get("title"))
    draft.zone = line(conference.get("time_zone_name") or conference.get("timezone"))
    with suppress(ValueError):
        draft.day_change = time.fromisoformat(line(conference.get("day_change"))[:5])


def _with_events(draft: RawProgramme, events: list[Event]) -> RawProgramme:
    change = timedelta(hours=draft.day_change.hour, minutes=draft.day_change.minute)
    for where, day, room, event in events:
        draft.add(where, line(event.get("title")), _entry, event, day, room, change)
    # A day change later than a morning's first entry would put that entry under the day before.
    mornings = [entry.start.time() for entry in draft.entries if time(5) <= entry.start.time() < draft.day_change]
    if mornings:
        draft.day_change = time(5)
    return draft


def _entry(event: Mapping[str, Any], day: str, room: str, change: timedelta) -> Entry:
    text = {name: line(value) if (value := event.get(name)) is not None else "" for name in _LINES}
    start = _start(text["date"], text["start"], day, change)
    ends, end = parse_when(text["end"]), None
    if ends.wall is not None and (ends.day or text["start"]):
        if ends.day:
            end = ends.on(ends.day)
        else:  # measured from <start>, because <date> may be in UTC
            end = start + (ends.wall - (parse_when(text["start"]).wall or timedelta())) % DAY
    parts = [prose(part) for part in map(event.get, ("subtitle", "abstract", "description")) if part]
    parts = [part for k, part in enumerate(parts) if not any(part in later for later in parts[k + 1 :])]
    track, unrecorded = text["track"], parse_bool(event.get("do_not_record"))
    return Entry(
        unescape(text["title"]),
        start,
        end,
        parse_duration(text["duration"]),
        room=text["room"] or line(room),
        id=text["id"] or text["code"] or text["guid"],
        uid=text["guid"] or text["id"],
        description="\n\n".join(filter(None, parts)),
        categories=names(track),
        tags=names(text["type"], *as_list(event.get("tags"))),
        people=names(*as_list(event.get("persons"))),
        block=track,
        link=text["url"],
        language=text["language"],
        recorded=None if unrecorded is None else not unrecorded,
    )


def _start(date: str, start: str, day: str, change: timedelta) -> datetime:
    dated = parse_when(date)
    if dated.day and dated.wall is not None:
        return dated.on(dated.day)
    timed = parse_when(start)
    if timed.wall is None:
        raise DaywiseError("it has no start time")
    if own := timed.day or dated.day:
        return timed.on(own)
    if not (listed := parse_when(day).day):
        raise DaywiseError("its day has no date")
    return timed.on(listed + DAY * (timed.wall < change))
