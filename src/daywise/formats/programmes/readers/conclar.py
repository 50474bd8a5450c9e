"""The programme of ConClar and KonOpas, which science-fiction conventions use: JSON, or `var program = …`."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from daywise.formats.messages.faults import DamagedVariable
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import parse_duration, parse_moment
from daywise.programme import DaywiseError

_ASSIGNMENT = re.compile(r"\b(?:var|let|const)\s+(\w+)\s*=\s*(?=[\[{])")
_SAMPLE = 100  # items among which one must look like ConClar's; the first few may be unscheduled
_TRACK_KINDS = ("track", "area", "division")


class _Tag(NamedTuple):
    label: str
    is_track: bool


def script_variables(script: str) -> dict[str, Any]:
    """The JSON values that a script assigns, by name. Nothing is run."""
    variables = {}
    position = 0
    while assignment := _ASSIGNMENT.search(script, position):
        name = assignment[1]
        try:
            variables[name], position = json.JSONDecoder().raw_decode(script, assignment.end())
        except (ValueError, RecursionError) as error:
            raise DaywiseError(DamagedVariable(name, str(error))) from None
    return variables


def recognises(document: Any) -> bool:
    """Whether this JSON is ConClar's."""
    samples = (as_object(item).keys() for item in _items(document)[:_SAMPLE])
    return any(keys >= {"title", "loc"} and keys & {"datetime", "time"} for keys in samples)


def read_json(document: Any) -> RawProgramme:
    """From a document that `recognises` accepts."""
    raw = RawProgramme()
    people = as_list(as_object(document).get("people"))
    names_by_id = {_id(person): _name(person) for person in people}
    for number, item in enumerate(map(as_object, _items(document)), 1):
        raw.add(f"item {number}", line(item.get("title")), partial(_entry, item, names_by_id))
    return raw


def _items(document: Any) -> list[Any]:
    return as_list(document.get("program", document.get("schedule")) if isinstance(document, dict) else document)


def _id(person: Any) -> str:
    return line(as_object(person).get("id"))


def _name(person: Any) -> str:
    name = person.get("name") if isinstance(person, dict) else person
    return unescape(" ".join(map(line, as_list(name)[:2])))  # KonOpas has [first, last, prefix, suffix]


def _tag(tag: Any) -> _Tag:
    """From an object with a category, or from text such as "Track:Science"."""
    if isinstance(tag, dict):
        kind = line(tag.get("category"))
        label = line(tag)
    else:
        kind, _, label = line(tag).rpartition(":")
    return _Tag(unescape(label), kind.lower() in _TRACK_KINDS)


def _entry(item: Mapping[str, Any], names_by_id: Mapping[str, str]) -> Entry:
    def text(name: str) -> str:
        return line(item.get(name))

    title = text("title")
    tags = [_tag(tag) for tag in as_list(item.get("tags"))]
    tracks = names(*(tag.label for tag in tags if tag.is_track))
    labels = names(*(tag.label for tag in tags if not tag.is_track), text("format"))
    return Entry(
        line(prose(title)) if "<" in title else unescape(title),
        parse_moment(text("datetime") or f"{text('date')} {text('time')}".strip()),
        length=parse_duration(text("mins")),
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
