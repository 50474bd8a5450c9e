"""Finds the activity or room that a person means by an id or part of a name."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from unicodedata import combining, normalize

from daywise.programme.errors import DaywiseError
from daywise.programme.model import Activity, Programme

LISTED = 6


def fold(text: str) -> str:
    """The text without differences of case, accents and spacing."""
    if not text.isascii():
        text = "".join(char for char in normalize("NFKD", text) if not combining(char))
    return " ".join(text.casefold().split())


def find_activity(programme: Programme, text: str) -> Activity:
    """The activity with this id, else the only one with this title or part of a title."""
    if text in programme.index:
        return programme.activity(text)
    labels = [f"{activity.title} (id {activity.id})" for activity in programme.activities]
    return programme.activities[_find("activity", text, [a.title for a in programme.activities], labels)]


def find_room(programme: Programme, text: str) -> str:
    """The name of the only room with this name or part of a name."""
    names = [room.name for room in programme.rooms]
    return text if text in names else names[_find("room", text, names, names)]


def _find(kind: str, text: str, names: Sequence[str], labels: Sequence[str]) -> int:
    wanted, folded = fold(text), [fold(name) for name in names]
    found = [k for k, name in enumerate(folded) if name == wanted]
    found = found or [k for k, name in enumerate(folded) if wanted and wanted in name]
    if len(found) == 1:
        return found[0]
    if found:
        heading = f"{text!r} matches more than one {kind} ({len(found)}); say which:"
    else:
        heading = f"no {kind} matches {text!r}; the nearest are:"
        found = nlargest(LISTED, range(len(names)), key=lambda k: _likeness(wanted[:100], folded[k][:200]))
    raise DaywiseError("\n  ".join([heading, *(labels[k] for k in found[:LISTED])]))


def _likeness(wanted: str, name: str) -> int:
    """Squared lengths favour a few long shared stretches over scattered letters."""
    return sum(block.size**2 for block in SequenceMatcher(None, wanted, name).get_matching_blocks())
