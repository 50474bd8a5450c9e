"""The schedule of frab, pentabarf, pretalx, wafer and Indico: as XML, or as the same fields in schedule.json."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

from daywise.formats.limits import check_showings
from daywise.formats.messages.entries import NoStartTime, UndatedDay
from daywise.formats.messages.faults import DamagedXml, UnknownXml
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.details import parse_bool
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.markdown import markdown_as_html
from daywise.formats.values.text import line, names, prose, unescape, without_controls
from daywise.formats.values.times import DAY, parse_duration, parse_when
from daywise.programme import DaywiseError, Room
from daywise.programme.clock import USUAL_DAY_CHANGE

_XML_FIELDS = {
    "title", "time_zone_name", "timezone", "day_change", "date", "start", "end", "duration", "room", "subtitle",
    "abstract", "description", "track", "type", "url", "language",
}  # fmt: skip
_CONTROL_REFERENCE = re.compile(rb"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));", re.IGNORECASE)
_LINES = ("id", "code", "guid", "title", "date", "start", "end", "duration", "room", "track", "type", "url", "language")


class _Event(NamedTuple):
    """An event's fields as schedule.json names them, with the day and the room that it is listed under."""

    where: str
    day: str
    room: str
    fields: Mapping[str, Any]


def read_xml(stream: BinaryIO) -> RawProgramme:
    """From schedule.xml. Entities are neither expanded nor fetched."""
    from lxml import etree

    conference: dict[str, Any] = {}
    events = []
    content = _CONTROL_REFERENCE.sub(b" ", without_controls(stream.read()))  # XML forbids them, but people paste them
    elements = etree.iterparse(
        BytesIO(content), tag=("conference", "event"), resolve_entities=False, no_network=True, load_dtd=False
    )
    try:
        for _, element in elements:
            if element.tag == "conference":
                conference = _xml_fields(element)
            elif event := _xml_event(element):
                events.append(event)
                check_showings(len(events))
                element.clear()
    except etree.XMLSyntaxError as error:
        raise DaywiseError(DamagedXml(error.msg)) from None
    if not events:
        raise DaywiseError(UnknownXml())
    return _read(conference, events)


def _xml_event(element: Any) -> _Event | None:
    day = next(element.iterancestors("day"), None)
    if day is None:
        return None
    room = next(element.iterancestors("room"), None)
    fields = _xml_fields(element)
    fields["id"] = element.get("id") or element.get("unique_id")
    fields["guid"] = element.get("guid")
    fields["persons"] = [_xml_text(person) for person in element.iter("person")]
    fields["do_not_record"] = next((optout.text for optout in element.iter("optout")), None)
    room_name = "" if room is None else room.get("name", "")
    return _Event(f"line {element.sourceline}", day.get("date", ""), room_name, fields)


def _xml_fields(element: Any) -> dict[str, Any]:
    return {tag: _xml_text(child) for child in element if (tag := child.tag) in _XML_FIELDS}


def _xml_text(element: Any) -> str:
    return " ".join(element.itertext()) if len(element) else element.text or ""


def recognises(document: Any) -> bool:
    """Whether this JSON is a schedule.json."""
    return "conference" in as_object(as_object(document).get("schedule"))


def read_json(document: Any) -> RawProgramme:
    """From a document that `recognises` accepts."""
    conference = as_object(document["schedule"]["conference"])
    return _read(conference, list(_json_events(conference)))


def _json_events(conference: Mapping[str, Any]) -> Iterator[_Event]:
    for day in map(as_object, as_list(conference.get("days"))):
        date = line(day.get("date"))
        for room, events in as_object(day.get("rooms")).items():
            for number, event in enumerate(as_list(events), 1):
                yield _Event(f"{date}, {line(room)}, event {number}", date, room, as_object(event))


def _read(conference: Mapping[str, Any], events: Sequence[_Event]) -> RawProgramme:
    raw = RawProgramme(
        title=line(conference.get("title")),
        zone=line(conference.get("time_zone_name") or conference.get("timezone")),
        rooms={room.name: room for room in _rooms_with_capacity(conference)},
    )
    with suppress(ValueError):
        raw.day_change = time.fromisoformat(line(conference.get("day_change"))[: len("HH:MM")])
    day_change = timedelta(hours=raw.day_change.hour, minutes=raw.day_change.minute)
    for event in events:
        raw.add(event.where, line(event.fields.get("title")), partial(_entry, event, day_change))
    # A day change later than a morning's first entry would put that entry under the day before.
    if any(USUAL_DAY_CHANGE <= entry.start.time() < raw.day_change for entry in raw.entries):
        raw.day_change = USUAL_DAY_CHANGE
    return raw


def _rooms_with_capacity(conference: Mapping[str, Any]) -> Iterator[Room]:
    for room in map(as_object, as_list(conference.get("rooms"))):
        name = line(room.get("name"))
        capacity = room.get("capacity")
        if name and isinstance(capacity, int) and capacity > 0:
            yield Room(name, capacity=capacity)


def _entry(event: _Event, day_change: timedelta) -> Entry:
    fields = event.fields
    text = {name: line(value) if (value := fields.get(name)) is not None else "" for name in _LINES}
    start = _start(text, event.day, day_change)
    unrecorded = parse_bool(fields.get("do_not_record"))
    return Entry(
        unescape(text["title"]),
        start,
        _end(text, start),
        length=parse_duration(text["duration"]),
        room=_room(text["room"], line(event.room)),
        id=text["id"] or text["code"] or text["guid"],
        uid=text["guid"] or text["id"],
        description=_description(fields),
        categories=names(text["track"]),
        tags=names(text["type"], *as_list(fields.get("tags"))),
        people=names(*as_list(fields.get("persons"))),
        block=text["track"],
        link=text["url"],
        language=text["language"],
        recorded=None if unrecorded is None else not unrecorded,
    )


def _room(own: str, listed_under: str) -> str:
    """An event's own room may be only the slug or the id of the one that it is listed under."""
    is_slug = re.fullmatch(r"[a-z\d_.-]*", own) is not None
    return listed_under if is_slug and listed_under else own


def _start(text: Mapping[str, str], listed_under: str, day_change: timedelta) -> datetime:
    dated = parse_when(text["date"])
    if dated.day and dated.wall is not None:
        return dated.on(dated.day)
    timed = parse_when(text["start"])
    if timed.wall is None:
        raise DaywiseError(NoStartTime())
    if own_day := timed.day or dated.day:
        return timed.on(own_day)
    day = parse_when(listed_under).day
    if not day:
        raise DaywiseError(UndatedDay())
    return timed.on(day + DAY if timed.wall < day_change else day)


def _end(text: Mapping[str, str], start: datetime) -> datetime | None:
    end = parse_when(text["end"])
    if end.wall is None:
        return None
    if end.day:
        return end.on(end.day)
    if not text["start"]:
        return None
    # Measured from <start>, because <date> may be in UTC.
    starts = parse_when(text["start"]).wall or timedelta()
    return start + (end.wall - starts) % DAY


def _description(fields: Mapping[str, Any]) -> str:
    """The subtitle, the abstract and the description, without any that a later one repeats."""
    texts = map(fields.get, ("subtitle", "abstract", "description"))
    parts = [prose(markdown_as_html(text)) for text in texts if text and isinstance(text, str)]
    distinct = [part for k, part in enumerate(parts) if part and not any(part in later for later in parts[k + 1 :])]
    return "\n\n".join(distinct)
