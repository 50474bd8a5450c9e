"""The programme of ConClar and KonOpas, which science-fiction conventions use: JSON, or `var program = …`."""

import json
import re
from collections.abc import Mapping
from typing import Any

from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import parse_duration, parse_moment
from daywise.programme import DaywiseError

_ASSIGNMENT = re.compile(r"\b(?:var|let|const)\s+(\w+)\s*=\s*(?=[\[{])")


def variables(script: str) -> dict[str, Any]:
    """The JSON values that a script assigns, by name. Nothing is run."""
    found, end = {}, 0
    while assignment := _ASSIGNMENT.search(script, end):
        try:
            found[assignment[1]], end = json.JSONDecoder().raw_decode(script, assignment.end())
        except (ValueError, RecursionError) as error:
            raise DaywiseError(f"the variable {assignment[1]} is not plain JSON ({error})") from None
    return found


def items_in(document: Any) -> list[Any]:
    """The programme's items; none if the document is not ConClar's."""
    items = as_list(document.get("program", document.get("schedule")) if isinstance(document, dict) else document)
    marks = (as_object(item).keys() for item in items[:100])
    return items if any("title" in keys and "loc" in keys and keys & {"datetime", "time"} for keys in marks) else []


def read_conclar(document: Any) -> RawProgramme:
    draft = RawProgramme()
    people = {line(as_object(person).get("id")): _name(person) for person in as_list(as_object(document).get("people"))}
    for number, item in enumerate(map(as_object, items_in(document)), 1):
        draft.add(f"item {number}", line(item.get("title")), _entry, item, people)
    return draft


def _name(person: Any) -> str:
    name = person.get("name") if isinstance(person, dict) else person
    return unescape(" ".join(map(line, as_list(name)[:2])))  # KonOpas has [first, last, prefix, suffix]


def _entry(item: Mapping[str, Any], people: Mapping[str, str]) -> Entry:
    def text(name: str) -> str:
        return line(item.get(name))

    tags = []
    for tag in as_list(item.get("tags")):
        kind, _, label = (
            (line(tag.get("category")), "", line(tag)) if isinstance(tag, dict) else line(tag).rpartition(":")
        )
        tags.append((kind.lower() in ("track", "area", "division"), unescape(label)))
    categories = names(*(label for is_track, label in tags if is_track))
    labels = names(*(label for is_track, label in tags if not is_track), text("format"))
    return Entry(
        line(prose(title)) if "<" in (title := text("title")) else unescape(title),
        parse_moment(text("datetime") or f"{text('date')} {text('time')}".strip()),
        length=parse_duration(text("mins")),
        room=unescape(", ".join(names(*as_list(item.get("loc"))))),
        id=text("id"),
        uid=text("id"),
        description=prose(item.get("desc")),
        categories=categories,
        tags=labels,
        people=names(*(_name(p) or people.get(line(as_object(p).get("id"))) for p in as_list(item.get("people")))),
        block=categories[0] if categories else "",
        language=text("language"),
        recorded=True if "Recorded" in labels else None,
    )
