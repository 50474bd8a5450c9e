"""The programme of ConClar and KonOpas, which science-fiction conventions use: JSON, or `var program = …`."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from daywise.formats.messages.entries import NotTakingPlace
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.details import is_off
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import parse_duration, parse_moment
from daywise.programme import DaywiseError

_ROLE = re.compile(r" ?[(\[](?:m|mod|moderator|moderating|chair|host|virtual|remote)[)\]]$", re.IGNORECASE)
_SAMPLE = 100  # items among which one must look like ConClar's; the first few may be unscheduled
_TRACK_KINDS = ("track", "area", "division")


class _Tag(NamedTuple):
    label: str
    is_track: bool


def recognises(document: Any) -> bool:
    """Whether this JSON is ConClar's."""
    samples = (item.keys() for item in _lists(document)[0][:_SAMPLE])
    return any(keys >= {"title", "loc"} and keys & {"datetime", "time"} for keys in samples)


def read_json(document: Any) -> RawProgramme:
    """From a document that `recognises` accepts."""
    raw = RawProgramme()
    items, people = _lists(document)
    names_by_id = {_id(person): _name(person) for person in people}
    tags = [*as_list(as_object(document).get("tags")), *(tag for item in items for tag in as_list(item.get("tags")))]
    tags_by_value: dict[str, dict[str, Any]] = {}
    for tag in map(as_object, tags):
        tags_by_value.setdefault(line(tag.get("value")), {}).update(tag)
    tags_by_value.pop("", None)
    for number, item in enumerate(items, 1):
        raw.add(f"item {number}", line(item.get("title")), partial(_entry, item, names_by_id, tags_by_value))
    return raw


def _lists(document: Any) -> tuple[list[dict[str, Any]], list[Any]]:
    """The items and the people: by name, as two lists in a row, or the items alone."""
    items = document
    people = None
    if isinstance(document, dict):
        items = document.get("program", document.get("schedule"))
        people = document.get("people")
    elif isinstance(document, list) and len(document) == 2 and all(isinstance(part, list) for part in document):
        items, people = document
    return list(map(as_object, as_list(items))), as_list(people)


def _id(person: Any) -> str:
    return line(as_object(person).get("id"))


def _name(person: Any) -> str:
    name = person.get("name") if isinstance(person, dict) else person
    parts = as_list(name)[:2]  # KonOpas has [first, last, prefix, suffix]
    return _ROLE.sub("", unescape(line(" ".join(map(line, parts)))))


def _tag(tag: Any, tags_by_value: Mapping[str, Any]) -> _Tag:
    """From an object with a category, from the value of one, or from text such as "Track:Science"."""
    tag = tags_by_value.get(line(tag.get("value") if isinstance(tag, dict) else tag), tag)
    if isinstance(tag, dict):
        kind = line(tag.get("category"))
        label = line(tag)
    else:
        kind, _, label = line(tag).rpartition(":")
    return _Tag(unescape(label), kind.lower() in _TRACK_KINDS)


def _entry(item: Mapping[str, Any], names_by_id: Mapping[str, str], tags_by_value: Mapping[str, Any]) -> Entry:
    def text(name: str) -> str:
        return line(item.get(name))

    if is_off(state := text("status") or text("state")):
        raise DaywiseError(NotTakingPlace(state[:40]))
    title = text("title")
    tags = [_tag(tag, tags_by_value) for tag in as_list(item.get("tags"))]
    tracks = names(*(tag.label for tag in tags if tag.is_track))
    labels = names(*(tag.label for tag in tags if not tag.is_track), text("format"))
    return Entry(
        line(prose(title)) if "<" in title else unescape(title),
        parse_moment(text("datetime") or f"{text('date')} {text('time')}".strip()),
        length=parse_duration(text("mins")) or None,  # 0 stands for an open end
        room=unescape(", ".join(names(*as_list(item.get("loc"))))),
        id=text("id"),
        uid=text("id"),
        description=prose(item.get("desc")),
        categories=tracks,
        tags=labels,
        people=names(*(_name(person) or names_by_id.get(_id(person)) for person in as_list(item.get("people")))),
        block=tracks[0] if tracks else "",
        language=text("language"),
        recorded=True if "Recorded" in labels else None,
    )
