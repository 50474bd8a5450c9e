"""Sessionize's JSON: the All view, with separate tables, and the grid and Sessions views, which nest them."""

import re
from collections.abc import Mapping
from typing import Any

from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.text import line, names, prose
from daywise.formats.values.times import parse_moment

# Organisers enter parties and keynotes as "service sessions" too, because those need no speaker.
_ATTRACTION = re.compile(r"keynote|party|panel|workshop|lightning|reception|concert|quiz|award|social", re.IGNORECASE)


def sessions_in(document: Any) -> list[Any]:
    """The sessions of any of the views; none if the document is not Sessionize's."""
    groups = [as_object(group) for group in as_list(document)]
    rooms = [as_object(room) for group in groups for room in as_list(group.get("rooms"))]
    sessions = [as_object(session) for holder in groups + rooms for session in as_list(holder.get("sessions"))]
    if not any("startsAt" in session for session in sessions):
        return []
    # A session can be under several groups, or under each room if it is a plenary.
    return list({(line(s.get("id")) or k, line(s.get("startsAt"))): s for k, s in enumerate(sessions)}.values())


def read_sessionize(document: Any) -> RawProgramme:
    draft, tables = RawProgramme(), as_object(document)

    def by_id(items: list[Any]) -> dict[str, str]:
        return {line(as_object(item).get("id")): line(item) for item in items}

    labels = {
        line(as_object(item).get("id")): (line(group), line(item))
        for group in as_list(tables.get("categories"))
        for item in as_list(as_object(group).get("items"))
    }
    rooms, speakers = by_id(as_list(tables.get("rooms"))), by_id(as_list(tables.get("speakers")))
    for number, session in enumerate(sessions_in(document), 1):
        draft.add(f"session {number}", line(session.get("title")), _entry, session, rooms, speakers, labels)
    return draft


def _entry(
    session: Mapping[str, Any],
    rooms: Mapping[str, str],
    speakers: Mapping[str, str],
    labels: Mapping[str, tuple[str, str]],
) -> Entry:
    def text(name: str) -> str:
        return line(session.get(name))

    def labelled(pattern: str) -> tuple[str, ...]:
        return names(*(label for group, label in found if re.search(pattern, group, re.IGNORECASE)))

    found = [labels[line(item)] for item in as_list(session.get("categoryItems")) if line(item) in labels]
    for group in as_list(session.get("categories")):
        found += [(line(group), line(item)) for item in as_list(as_object(group).get("categoryItems"))]
    categories, languages = labelled("track|topic|categor|theme"), labelled("^(session |talk |spoken )?language")
    people = [line(p) if isinstance(p, dict) else speakers.get(line(p)) for p in as_list(session.get("speakers"))]
    service = session.get("isServiceSession") is True and not _ATTRACTION.search(text("title"))
    return Entry(
        text("title"),
        parse_moment(text("startsAt")),
        parse_moment(text("endsAt")),
        room=text("room") or rooms.get(text("roomId"), ""),
        id=text("id"),
        uid=text("id"),
        description=prose(session.get("description")),
        categories=categories,
        tags=tuple(label for label in labelled("") if label not in categories + languages),
        people=names(*people),
        block=next(iter(labelled("track")), ""),
        language=next(iter(languages), ""),
        recorded=True if text("recordingUrl") else None,
        filler=service or None,
    )
