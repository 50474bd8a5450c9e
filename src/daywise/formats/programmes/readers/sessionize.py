"""Sessionize's JSON: the All view, with separate tables, and the grid and Sessions views, which nest them."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from daywise.formats.messages.entries import NotTakingPlace
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.values.details import is_off
from daywise.formats.values.json import as_list, as_object
from daywise.formats.values.text import line, names, prose
from daywise.formats.values.times import parse_moment
from daywise.programme import DaywiseError

# Organisers enter parties and keynotes as "service sessions" too, because those need no speaker.
_ATTRACTION = re.compile(r"keynote|party|panel|workshop|lightning|reception|concert|quiz|award|social", re.IGNORECASE)
_OWN_KEYS = {"isServiceSession", "isPlenumSession", "categoryItems", "questionAnswers", "categories"}


class _Label(NamedTuple):
    """One item of a group that the organiser has named, such as "Beginner" of "Level"."""

    group: str
    name: str


class _Lookups(NamedTuple):
    """The All view's tables, by id. The other views have none."""

    rooms: Mapping[str, str]
    speakers: Mapping[str, str]
    labels: Mapping[str, _Label]


def recognises(document: Any) -> bool:
    """Whether this JSON is any of Sessionize's views."""
    return any(
        session.keys() >= {"title", "startsAt"} and not _OWN_KEYS.isdisjoint(session) for session in _sessions(document)
    )


def read_json(document: Any) -> RawProgramme:
    """From a document that `recognises` accepts."""
    raw = RawProgramme()
    lookups = _lookups(as_object(document))
    # A session can be under several groups, or under each room if it is a plenary.
    distinct = {
        (_id(session) or position, line(session.get("startsAt"))): session
        for position, session in enumerate(_sessions(document))
    }
    for number, session in enumerate(distinct.values(), 1):
        raw.add(f"session {number}", line(session.get("title")), partial(_entry, session, lookups))
    return raw


def _sessions(document: Any) -> list[dict[str, Any]]:
    groups = [as_object(group) for group in as_list(document)]
    rooms = [as_object(room) for group in groups for room in as_list(group.get("rooms"))]
    return [as_object(session) for holder in groups + rooms for session in as_list(holder.get("sessions"))]


def _id(item: Any) -> str:
    return line(as_object(item).get("id"))


def _lookups(tables: Mapping[str, Any]) -> _Lookups:
    return _Lookups(
        rooms={_id(room): line(room) for room in as_list(tables.get("rooms"))},
        speakers={_id(speaker): line(speaker) for speaker in as_list(tables.get("speakers"))},
        labels={
            _id(item): _Label(line(group), line(item))
            for group in as_list(tables.get("categories"))
            for item in as_list(as_object(group).get("items"))
        },
    )


def _labels(session: Mapping[str, Any], lookups: _Lookups) -> list[_Label]:
    ids = map(line, as_list(session.get("categoryItems")))
    labels = [lookups.labels[label_id] for label_id in ids if label_id in lookups.labels]
    for group in as_list(session.get("categories")):
        labels += [_Label(line(group), line(item)) for item in as_list(as_object(group).get("categoryItems"))]
    return labels


def _in_groups(labels: Sequence[_Label], pattern: str) -> tuple[str, ...]:
    return names(*(label.name for label in labels if re.search(pattern, label.group, re.IGNORECASE)))


def _entry(session: Mapping[str, Any], lookups: _Lookups) -> Entry:
    def text(name: str) -> str:
        return line(session.get(name))

    if is_off(state := text("status") or text("state")):
        raise DaywiseError(NotTakingPlace(state[:40]))
    labels = _labels(session, lookups)
    categories = _in_groups(labels, "track|topic|categor|theme")
    languages = _in_groups(labels, "^(session |talk |spoken )?language")
    tracks = _in_groups(labels, "track")
    speakers = [
        speaker if isinstance(speaker, dict) else lookups.speakers.get(line(speaker))
        for speaker in as_list(session.get("speakers"))
    ]
    is_service = session.get("isServiceSession") is True and not _ATTRACTION.search(text("title"))
    return Entry(
        text("title"),
        parse_moment(text("startsAt")),
        parse_moment(text("endsAt")),
        room=text("room") or lookups.rooms.get(text("roomId"), ""),
        id=text("id"),
        uid=text("id"),
        description=prose(session.get("description")),
        categories=categories,
        tags=tuple(name for name in names(*(label.name for label in labels)) if name not in categories + languages),
        people=names(*speakers),
        block=tracks[0] if tracks else "",
        language=languages[0] if languages else "",
        recorded=True if text("recordingUrl") else None,
        filler=True if is_service else None,
        plenary=True if session.get("isPlenumSession") is True else None,
    )
