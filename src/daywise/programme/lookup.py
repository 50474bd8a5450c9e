"""Finds the activity or room that a person means by an id or part of a name."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import islice
from unicodedata import combining, normalize

from daywise.programme import faults
from daywise.programme.errors import DaywiseError
from daywise.programme.model import Activity, Programme

MAX_LISTED = 6  # candidates in an error
# Comparing two texts takes quadratic time, and their beginnings are enough to suggest by.
MAX_COMPARED_TEXT = 100
MAX_COMPARED_NAME = 200
# Unicode does not take these apart into a letter and an accent.
_ON_ANY_KEYBOARD = str.maketrans("łøđðħıŧ‘’‚ʼ“”„«»‐–—", "loddhit''''" + '"' * 5 + "---") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)


def fold(text: str) -> str:
    """The text without differences of case, accents and spacing."""
    if not text.isascii():
        text = "".join(char for char in normalize("NFKD", text) if not combining(char))
    return " ".join(text.casefold().split())


def plain(text: str) -> str:
    """As `fold`, and as it is typed on any keyboard: "lodz" for "Łódź", and straight quotes for curly ones.

    This is for searching. Ids are made with `fold`, which therefore cannot change.
    """
    folded = fold(text)
    return folded if folded.isascii() else folded.translate(_ON_ANY_KEYBOARD)


def find_activity(programme: Programme, text: str) -> Activity:
    """The activity with this id, else the only one with this title or part of a title."""
    if text in programme.index:
        return programme.activity(text)
    activities = programme.activities
    titles = [plain(activity.title) for activity in activities]
    found = _matches(plain(text), titles)
    if len(found) == 1:
        return activities[found[0]]
    candidates = (activities[position] for position in found or _nearest(plain(text), titles))
    lines = _lines(f"{activity.title} (id {activity.id})" for activity in candidates)
    if found:
        raise DaywiseError(faults.SeveralActivitiesMatch(text, len(found), lines))
    raise DaywiseError(faults.NoActivityMatches(text, lines))


def find_activities(programme: Programme, text: str) -> list[Activity]:
    """All activities with this in their title. There must be one."""
    wanted = plain(text)
    found = [activity for activity in programme.activities if wanted and wanted in plain(activity.title)]
    return found or [find_activity(programme, text)]


def find_cohort(programme: Programme, text: str) -> str:
    """The only cohort with this name or part of a name."""
    found = _matches(plain(text), [plain(name) for name in programme.cohorts])
    if len(found) != 1:
        raise DaywiseError(faults.UnknownCohort(text, programme.cohorts) if programme.cohorts else faults.NoCohorts())
    return programme.cohorts[found[0]]


def find_room(programme: Programme, text: str) -> str:
    """The name of the only room with this name or part of a name."""
    names = [room.name for room in programme.rooms]
    if text in names:
        return text
    folded = [plain(name) for name in names]
    found = _matches(plain(text), folded)
    if len(found) == 1:
        return names[found[0]]
    lines = _lines(names[position] for position in found or _nearest(plain(text), folded))
    if found:
        raise DaywiseError(faults.SeveralRoomsMatch(text, len(found), lines))
    raise DaywiseError(faults.NoRoomMatches(text, lines))


def _matches(text: str, names: Sequence[str]) -> list[int]:
    """The positions of the names that are the text, or else of those that contain it."""
    equal = [position for position, name in enumerate(names) if name == text]
    return equal or [position for position, name in enumerate(names) if text and text in name]


def _nearest(text: str, names: Sequence[str]) -> list[int]:
    """The positions of the most similar names."""

    def similarity(position: int) -> int:
        # Squared lengths favour a few long shared stretches over scattered letters.
        matcher = SequenceMatcher(None, text[:MAX_COMPARED_TEXT], names[position][:MAX_COMPARED_NAME])
        return sum(block.size**2 for block in matcher.get_matching_blocks())

    return nlargest(MAX_LISTED, range(len(names)), key=similarity)


def _lines(labels: Iterable[str]) -> str:
    return "".join(f"\n  {label}" for label in islice(labels, MAX_LISTED))
